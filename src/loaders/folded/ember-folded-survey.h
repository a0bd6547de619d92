/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The text has no header, so what it is must be told from its lines. */

#pragma once

#include "ember-builder.h"
#include "ember-folded-line.h"
#include "ember-input.h"

/* Whether most of the first lines are stacks: any text has some line that ends in a number. Unless
 * @is_strict, a title above them does not count. */
gboolean ember_folded_recognize (EmberInput *input, gboolean is_strict);

/* One variant for the whole file: by itself, "thread 4100 6" could be either of two. Warns of a close
 * call. */
EmberFoldedVariant ember_folded_survey (EmberInput *input, EmberBuilder *builder);
