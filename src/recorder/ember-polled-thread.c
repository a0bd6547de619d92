/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-polled-thread.h"

/* Shorter gaps come from the polling itself. */
#define MIN_WAIT_NS (100 * EMBER_NS_PER_US)

/* A sample stands for the CPU time since the one before, unless that is from so many intervals ago. */
#define MAX_UNSAMPLED_INTERVALS 8

gboolean
ember_schedule_read (EmberSchedule *self, EmberTask task)
{
  gint64 numbers[3];

  if (!ember_task_read_numbers (task, "schedstat", numbers, G_N_ELEMENTS (numbers)))
    return FALSE;

  *self = (EmberSchedule){ numbers[0], numbers[1], numbers[2] };
  return TRUE;
}

void
ember_polled_thread_init (EmberPolledThread *self, EmberDataWriter *writer, EmberTask task)
{
  *self = (EmberPolledThread){ writer, task, { ember_now_ns () } };
  ember_schedule_read (&self->last.schedule, task);
}

/* Leaves room for the sample before the switch, which must follow the switch in at @time_ns. */
static void
begin_wait (EmberPolledThread *self, gint64 time_ns, guint16 misc, const EmberStackCopy *stack)
{
  if (stack != NULL)
    ember_data_writer_add_switch_stack (self->writer, self->task, time_ns + 1, stack);
  ember_data_writer_add_switch (self->writer, self->task, time_ns + 1, PERF_RECORD_MISC_SWITCH_OUT | misc);
}

static void
end_wait (EmberPolledThread *self, gint64 start_ns, gint64 end_ns, const EmberStackCopy *stack)
{
  ember_data_writer_add_switch (self->writer, self->task, MAX (end_ns, start_ns + 1), 0);
  ember_data_writer_count_wait (self->writer, end_ns - start_ns, stack != NULL);
}

/* Returns its end. */
static gint64
add_wait (EmberPolledThread *self, gint64 start_ns, gint64 length_ns, guint16 misc,
          const EmberStackCopy *stack)
{
  if (length_ns >= MIN_WAIT_NS)
    {
      begin_wait (self, start_ns, misc, stack);
      end_wait (self, start_ns, start_ns + length_ns, stack);
    }

  return start_ns + length_ns;
}

static void
add_work (EmberPolledThread *self, gint64 time_ns, const EmberStackCopy *stack)
{
  if (self->unsampled_ns > 0)
    ember_data_writer_add_work (self->writer, self->task, time_ns, self->unsampled_ns, stack);
  self->unsampled_ns = 0;
}

static EmberStackCopy *
get_running_stack (const EmberObservation *observation)
{
  return observation->is_asleep ? NULL : observation->stack;
}

void
ember_polled_thread_add (EmberPolledThread *self, const EmberObservation *observation, gint64 interval_ns)
{
  EmberObservation *last = &self->last;
  EmberStackCopy *work = get_running_stack (observation);
  gint64 n_runs = observation->schedule.n_runs - last->schedule.n_runs;
  gint64 running_ns = MAX (observation->schedule.running_ns - last->schedule.running_ns, 0);
  gint64 off_ns = MAX (observation->time_ns - last->time_ns - running_ns, 0);
  int n_sleeps = last->is_asleep + observation->is_asleep;
  gint64 time_ns = last->time_ns;
  gint64 queued_ns = observation->held_ns;
  gint64 sleep_ns;

  /* As at the other levels, a sleep lasts until the thread has a CPU again. */
  if (!last->is_asleep || n_runs > 1)
    queued_ns += observation->schedule.queued_ns - last->schedule.queued_ns;
  queued_ns = CLAMP (queued_ns, 0, off_ns);

  /* After more runs there may have been other sleeps, whose time must not go to those that were seen. */
  sleep_ns = n_sleeps > 0 ? (off_ns - queued_ns) / n_sleeps : 0;
  if (n_runs > 2)
    sleep_ns = MIN (sleep_ns, interval_ns);

  if (last->is_asleep)
    {
      time_ns += sleep_ns;
      end_wait (self, self->asleep_since_ns, time_ns, last->stack);
    }

  time_ns = add_wait (self, time_ns, off_ns - queued_ns - n_sleeps * sleep_ns, 0, NULL);
  time_ns = add_wait (self, time_ns, queued_ns, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT,
                      work != NULL ? work : get_running_stack (last));

  if (self->unsampled_ns > MAX_UNSAMPLED_INTERVALS * interval_ns)
    add_work (self, time_ns, NULL);
  self->unsampled_ns += running_ns;
  if (work != NULL)
    add_work (self, observation->time_ns, work);

  if (observation->is_asleep)
    {
      self->asleep_since_ns = observation->time_ns - sleep_ns;
      begin_wait (self, self->asleep_since_ns, 0, observation->stack);
    }

  last->time_ns = observation->time_ns;
  last->schedule = observation->schedule;
  last->is_asleep = observation->is_asleep;
  ember_stack_copy_set (&last->stack, observation->stack);
}

void
ember_polled_thread_finish (EmberPolledThread *self)
{
  if (self->last.is_asleep)
    end_wait (self, self->asleep_since_ns, self->last.time_ns, self->last.stack);

  add_work (self, self->last.time_ns, NULL);
  ember_stack_copy_set (&self->last.stack, NULL);
}
