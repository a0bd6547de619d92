/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-batch.h"

void
ember_perf_batch_init (EmberPerfBatch *self)
{
  *self = (EmberPerfBatch){
    .records = g_array_new (FALSE, FALSE, sizeof (EmberPerfRecord)),
    .tracepoints = g_array_new (FALSE, FALSE, sizeof (EmberPerfTracepoint)),
    .stacks = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberPerfStack)), 1),
    .comms = ember_strings_new (),
    .events = ember_strings_new (),
  };
}

void
ember_perf_batch_clear (EmberPerfBatch *self)
{
  g_clear_pointer (&self->records, g_array_unref);
  g_clear_pointer (&self->tracepoints, g_array_unref);
  g_clear_pointer (&self->stacks, g_array_unref);
  g_clear_pointer (&self->comms, ember_strings_free);
  g_clear_pointer (&self->events, ember_strings_free);
}

guint32
ember_perf_batch_add_tracepoint (EmberPerfBatch *self, const EmberPerfTracepoint *tracepoint)
{
  return g_array_append_vals (self->tracepoints, tracepoint, 1)->len;
}
