/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells folded stacks from other text whose lines end in numbers. */

#pragma once

#include "ember-input.h"

/* Whether most of the first lines are stacks. Unless @is_strict, a title above them does not count. */
gboolean ember_folded_recognize (EmberInput *input, gboolean is_strict);

/* A first line such as "Run 3", which is a title but would pass for a stack. */
typedef struct
{
  guint64 line;      /* its number, or 0 if there is none */
  gboolean is_apart; /* a line without a weight follows, so there is little doubt */
} EmberFoldedTitle;

EmberFoldedTitle ember_folded_find_title (EmberInput *input);
