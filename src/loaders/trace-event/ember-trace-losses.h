/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes up for the B and E events that were lost with malformed JSON. A call whose end is lost would
 * otherwise seem to be the caller of all that follows it. */

#pragma once

#include "ember-trace-log.h"

/* Where events may be missing from a thread's log. All zero is an empty log. */
typedef struct
{
  guint64 n_events;
  guint64 n_malformed; /* events of any thread, before the last of the log */
  GArray *places;      /* guint64: how many events come before each; or NULL */
} EmberTraceLosses;

void ember_trace_losses_clear (EmberTraceLosses *self);

/*< private >*/
void ember_trace_losses_add_place (EmberTraceLosses *self, guint64 n_malformed);

/*< public >*/
/* Call it for each event of the log, with the number of malformed events so far. */
static inline void
ember_trace_losses_count_event (EmberTraceLosses *self, guint64 n_malformed)
{
  if (G_UNLIKELY (n_malformed != self->n_malformed))
    ember_trace_losses_add_place (self, n_malformed);
  self->n_events++;
}

/* Adds those of the next part of the file, before which @n_malformed events were malformed. */
void ember_trace_losses_absorb (EmberTraceLosses *self, const EmberTraceLosses *later, guint64 n_malformed);

/* At each place, ends the open calls that no later event ends, and begins those that only have an end. A @log
 * whose B and E events are not in time order stays as it is. */
void ember_trace_losses_repair (const EmberTraceLosses *self, EmberTraceLog *log);
