/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The marks that Android's atrace writes into the kernel's trace, such as "B|1234|draw". */

#pragma once

#include "ember-kernel.h"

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

/* Makes markers and counters of the marks that are no calls. They must come in time order. */
typedef struct _EmberAtrace EmberAtrace;

EmberAtrace *ember_atrace_new (EmberKernel *kernel);
void ember_atrace_free (EmberAtrace *self);
void ember_atrace_write_mark (EmberAtrace *self, gint64 time_ns, EmberTask *task, EmberSlice text);
void ember_atrace_write_frequency (EmberAtrace *self, gint64 time_ns, guint32 cpu, guint32 khz);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAtrace, ember_atrace_free)
