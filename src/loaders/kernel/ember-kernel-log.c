/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-kernel-log.h"

#include <glib/gi18n.h>

#define MAX_EVENTS (1U << 31)
#define EVENTS_PER_POLL 65536

void
ember_kernel_log_clear (EmberKernelLog *self)
{
  ember_buffer_clear (&self->events);
  ember_buffer_clear (&self->runs);
  *self = (EmberKernelLog){ 0 };
}

gboolean
ember_kernel_log_make_room (EmberKernelLog *self, EmberJob *job)
{
  if (self->room >= MAX_EVENTS)
    ember_job_fail (job, EMBER_ERROR_LIMIT, _ ("There are more kernel events than the limit of %u"),
                    MAX_EVENTS);
  if (!ember_job_poll (job))
    return FALSE;

  self->room += CLAMP (self->room, 64, EVENTS_PER_POLL);
  ember_buffer_ensure (&self->events, (self->room + 1) * sizeof (EmberKernelEvent));
  return TRUE;
}

void
ember_kernel_log_begin_run (EmberKernelLog *self, gint64 time_ns)
{
  EmberKernelRun *runs = ember_buffer_ensure (&self->runs, (self->n_runs + 1) * sizeof *runs);

  runs[self->n_runs++] = (EmberKernelRun){ time_ns, self->n_events };
}
