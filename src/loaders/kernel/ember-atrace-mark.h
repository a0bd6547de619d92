/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The marks that Android's atrace writes into the kernel's trace, such as "B|1234|draw". */

#pragma once

#include "ember-slice.h"

typedef struct
{
  char kind;
  guint32 pid;
  EmberSlice name;
  EmberSlice track; /* of G, H and N */
  gint64 cookie;    /* of S, F, G and H */
  double value;     /* of C */
} EmberAtraceMark;

/* FALSE for any other text. Only the members that the kind has are set. */
gboolean ember_atrace_parse (EmberAtraceMark *mark, EmberSlice text);
