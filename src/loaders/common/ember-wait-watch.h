/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gives a call writer the states that the scheduler recorded, and ends a wait whose end was lost: a thread
 * that writes a record is running. */

#pragma once

#include "ember-call-writer.h"

typedef struct
{
  guint64 n_all;
  guint64 n_unended;
} EmberWaitCounts;

/* All zero is a running thread. */
typedef struct
{
  EmberWaitCounts counts;
  gboolean is_waiting;
  gint64 changed_ns;
} EmberWaitWatch;

static inline void
ember_wait_watch_set_state (EmberWaitWatch *self, EmberCallWriter *writer, gint64 time_ns, EmberState state)
{
  self->counts.n_all += !self->is_waiting && ember_state_is_off_cpu (state);
  self->is_waiting = ember_state_is_off_cpu (state);
  self->changed_ns = time_ns;
  ember_call_writer_set_state (writer, time_ns, state);
}

/* Call it before @writer gets a record that the thread itself wrote at @time_ns. */
static inline void
ember_wait_watch_see_record (EmberWaitWatch *self, EmberCallWriter *writer, gint64 time_ns)
{
  if (G_UNLIKELY (self->is_waiting) && time_ns > self->changed_ns)
    {
      self->counts.n_unended++;
      ember_wait_watch_set_state (self, writer, time_ns, EMBER_STATE_RUNNING);
    }
}

static inline void
ember_wait_counts_add (EmberWaitCounts *self, EmberWaitCounts other)
{
  self->n_all += other.n_all;
  self->n_unended += other.n_unended;
}

void ember_wait_counts_report (EmberWaitCounts self, EmberBuilder *builder);
