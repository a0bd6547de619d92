/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-waker.h"

/* So many steps forward are tried before a search. */
#define MAX_STEPS 4

void
ember_waker_init (EmberWaker *self, const EmberProfile *profile, guint32 thread, guint32 metric)
{
  const EmberTrack *first = profile->tracks + profile->threads[thread].first_track;

  *self = (EmberWaker){ .schedule = &profile->events.schedules[thread] };
  for (const EmberTrack *track = first; track < first + profile->threads[thread].n_tracks; track++)
    {
      if (track->sources[metric].kind == EMBER_SOURCE_NONE)
        continue;

      if (track->kind == EMBER_TRACK_SAMPLES)
        self->samples = track;
      else if (self->lasting == NULL || track->kind == EMBER_TRACK_CALLS)
        self->lasting = track;
    }

  if (self->lasting != NULL && self->lasting->kind == EMBER_TRACK_CALLS)
    self->samples = NULL;
}

/* The change is mostly a little after the last one, so strides double from there until they pass it. */
static void
seek_change (EmberWaker *self, gint64 time_ns)
{
  const EmberStateChange *changes = self->schedule->changes;
  gsize n_changes = self->schedule->n_changes;
  gsize first =
      self->next_change > 0 && changes[self->next_change - 1].time_ns > time_ns ? 0 : self->next_change;
  gsize end = first;

  for (gsize stride = 1; end < n_changes && changes[end].time_ns <= time_ns; stride *= 2)
    {
      first = end + 1;
      end = MIN (end + stride, n_changes);
    }

  self->next_change = first;
  if (first < end)
    self->next_change += ember_schedule_find_next (&(EmberSchedule){ changes + first, end - first }, time_ns);
}

EmberDoing
ember_waker_get_state (EmberWaker *self, gint64 time_ns)
{
  EmberDoing doing = { EMBER_STACK_EMPTY, EMBER_STATE_RUNNING, EMBER_NONE, G_MAXINT64 };
  const EmberStateChange *changes = self->schedule->changes;

  seek_change (self, time_ns);
  if (self->next_change > 0)
    doing.state = changes[self->next_change - 1].state;

  if (self->next_change < self->schedule->n_changes)
    {
      doing.until_ns = changes[self->next_change].time_ns;
      if (changes[self->next_change].waker < EMBER_WAKER_INTERRUPT && ember_state_is_off_cpu (doing.state)
          && doing.state != EMBER_STATE_WAIT_CPU)
        {
          doing.waker = changes[self->next_change].waker;
          doing.wait_ns = doing.until_ns - changes[self->next_change - 1].time_ns;
        }
    }
  return doing;
}

/* Returns when the next row begins. */
static gint64
seek_row (EmberWaker *self, gint64 time_ns)
{
  const EmberTrack *track = self->lasting;

  if (self->next_row > 0 && ember_track_step_time (track, &self->epoch, self->next_row - 1) <= time_ns)
    for (guint step = 0; step < MAX_STEPS && self->next_row < track->n_rows; step++, self->next_row++)
      {
        const EmberEpoch *epoch = self->epoch;
        gint64 next_ns = ember_track_step_time (track, &epoch, self->next_row);

        if (next_ns > time_ns)
          return next_ns;
      }

  self->next_row = ember_track_find_row (track, time_ns + 1);
  self->epoch = ember_track_get_epoch (track, MAX (self->next_row, 1) - 1);
  return self->next_row < track->n_rows ? ember_track_get_time (track, self->next_row) : G_MAXINT64;
}

/* A sample stands for the time since the one before, but only within one stay on the CPU. The last sample of
 * a stay also stands for the rest of it. */
static void
take_sample (const EmberWaker *self, gint64 time_ns, EmberDoing *doing)
{
  const EmberTrack *track = self->samples;
  gint64 since_ns =
      self->next_change > 0 ? self->schedule->changes[self->next_change - 1].time_ns : G_MININT64;
  gint64 stay_end_ns = self->next_change < self->schedule->n_changes
                           ? self->schedule->changes[self->next_change].time_ns
                           : G_MAXINT64;
  gsize next = ember_track_find_row (track, time_ns + 1);

  if (next < track->n_rows && ember_track_get_time (track, next) <= stay_end_ns)
    {
      doing->stack = ember_row_get_stack (track->rows[next]);
      doing->until_ns = MIN (doing->until_ns, ember_track_get_time (track, next));
    }
  else if (next > 0 && ember_track_get_time (track, next - 1) >= since_ns)
    doing->stack = ember_row_get_stack (track->rows[next - 1]);
}

EmberDoing
ember_waker_get_doing (EmberWaker *self, gint64 time_ns)
{
  EmberDoing doing = ember_waker_get_state (self, time_ns);

  if (self->lasting != NULL)
    {
      gint64 next_ns = seek_row (self, time_ns);
      EmberRow row = self->next_row > 0 ? self->lasting->rows[self->next_row - 1] : (EmberRow){ 0 };

      doing.until_ns = MIN (doing.until_ns, next_ns);
      doing.stack = ember_row_get_stack (row);

      /* The track may know that it was in a system call or an interrupt. */
      if (doing.stack != EMBER_STACK_EMPTY && ember_state_is_on_cpu (doing.state)
          && ember_state_is_on_cpu (ember_row_get_state (row)))
        doing.state = ember_row_get_state (row);
    }

  if (doing.stack == EMBER_STACK_EMPTY && self->samples != NULL && ember_state_is_on_cpu (doing.state))
    take_sample (self, time_ns, &doing);
  return doing;
}
