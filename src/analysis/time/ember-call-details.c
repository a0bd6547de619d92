/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-details.h"

#include "ember-numbers.h"

#define MAX_FLOWS 20
#define MAX_TRIED_FLOWS 1000
#define MAX_TRIED_CHANGES 100000
#define MAX_CHAIN_STEPS 200

/* A shorter part of the call's time is left out of the chain. */
#define MIN_STEP_DIVISOR 1000

static gboolean
get_wait (const EmberProfile *profile, guint32 thread, gsize next, EmberWait *wait)
{
  const EmberSchedule *schedule = &profile->events.schedules[thread];
  const EmberStateChange *change = next > 0 ? &schedule->changes[next - 1] : NULL;
  gboolean has_ended = next < schedule->n_changes;

  if (change == NULL || !ember_state_is_off_cpu (change->state) || change->state == EMBER_STATE_WAIT_CPU)
    return FALSE;

  *wait = (EmberWait){ thread,
                       has_ended ? change[1].waker : EMBER_NONE,
                       { change->time_ns - profile->start_ns,
                         (has_ended ? change[1].time_ns : profile->end_ns) - profile->start_ns } };
  return TRUE;
}

gboolean
ember_wait_find (const EmberProfile *profile, guint32 thread, gint64 time_ns, EmberWait *wait)
{
  return profile->events.schedules != NULL
         && get_wait (
             profile, thread,
             ember_schedule_find_next (&profile->events.schedules[thread], profile->start_ns + time_ns),
             wait);
}

static gint64
get_length (EmberRange range)
{
  return range.end_ns - range.start_ns;
}

static EmberRange
intersect (EmberRange a, EmberRange b)
{
  return (EmberRange){ MAX (a.start_ns, b.start_ns), MIN (a.end_ns, b.end_ns) };
}

/* Appends a step for each wait of the thread that has at least @min_ns within @range. */
static void
list_waits (const EmberProfile *profile, guint32 thread, EmberRange range, gint64 min_ns, guint parent,
            gsize *n_tries, GArray *steps)
{
  const EmberSchedule *schedule = &profile->events.schedules[thread];

  for (gsize next = ember_schedule_find_next (schedule, profile->start_ns + range.start_ns);
       next <= schedule->n_changes && (*n_tries)++ < MAX_TRIED_CHANGES; next++)
    {
      EmberChainStep step = { .parent = parent };

      if (next > 0 && schedule->changes[next - 1].time_ns >= profile->start_ns + range.end_ns)
        return;
      if (get_wait (profile, thread, next, &step.wait)
          && get_length (step.part = intersect (step.wait.range, range)) >= min_ns)
        g_array_append_val (steps, step);
    }
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (get_length (((const EmberChainStep *) b)->part),
                        get_length (((const EmberChainStep *) a)->part));
}

static gboolean
is_in_chain (const GArray *chain, guint index, guint32 thread)
{
  for (; index != EMBER_NONE; index = g_array_index (chain, EmberChainStep, index).parent)
    if (g_array_index (chain, EmberChainStep, index).wait.thread == thread)
      return TRUE;
  return FALSE;
}

/* The longest first, while there is room. */
static void
extend_chain (GArray *chain, GArray *steps)
{
  g_array_sort (steps, compare_steps);
  for (guint i = 0; i < steps->len && chain->len < MAX_CHAIN_STEPS; i++)
    {
      const EmberChainStep *step = &g_array_index (steps, EmberChainStep, i);
      const EmberChainStep *first = (gpointer) chain->data;
      gboolean is_first = chain->len > 0 && step->parent == EMBER_NONE
                          && ember_range_equal (step->wait.range, first->wait.range);

      if (step->wait.waker < EMBER_WAKER_INTERRUPT && !is_first
          && !is_in_chain (chain, step->parent, step->wait.waker))
        g_array_append_vals (chain, step, 1);
    }
  g_array_set_size (steps, 0);
}

static void
find_chain (EmberCallDetails *self, const EmberProfile *profile, gint64 pointed_ns)
{
  EmberRange call = self->box.range;
  gint64 min_ns = MAX (get_length (call) / MIN_STEP_DIVISOR, 1);
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (EmberChainStep));
  gsize n_tries = 0;

  self->has_wait = pointed_ns >= call.start_ns && pointed_ns < call.end_ns
                   && ember_wait_find (profile, self->box.thread, pointed_ns, &self->wait);
  if (self->has_wait && self->wait.waker < EMBER_WAKER_INTERRUPT)
    g_array_append_vals (self->chain,
                         &(EmberChainStep){ self->wait, intersect (self->wait.range, call), EMBER_NONE }, 1);

  list_waits (profile, self->box.thread, call, min_ns, EMBER_NONE, &n_tries, steps);
  g_array_sort (steps, compare_steps);
  if (!self->has_wait && steps->len > 0)
    {
      self->has_wait = TRUE;
      self->wait = g_array_index (steps, EmberChainStep, 0).wait;
    }

  extend_chain (self->chain, steps);
  for (guint i = 0; i < self->chain->len && self->chain->len < MAX_CHAIN_STEPS; i++)
    {
      EmberChainStep step = g_array_index (self->chain, EmberChainStep, i);

      list_waits (profile, step.wait.waker, step.part, min_ns, i, &n_tries, steps);
      extend_chain (self->chain, steps);
    }
}

static int
compare_to_end (const EmberFlow *flow, gboolean by_target, guint32 thread, gint64 time_ns)
{
  guint32 own = by_target ? flow->to_thread : flow->from_thread;

  return own != thread ? EMBER_COMPARE (own, thread)
                       : EMBER_COMPARE (by_target ? flow->to_ns : flow->from_ns, time_ns);
}

static int
compare_targets (gconstpointer a, gconstpointer b, gpointer flows)
{
  const EmberFlow *other = (const EmberFlow *) flows + *(const guint32 *) b;

  return compare_to_end ((const EmberFlow *) flows + *(const guint32 *) a, TRUE, other->to_thread,
                         other->to_ns);
}

/* The positions of the flows, by the thread and time that they lead to. */
static gpointer
sort_by_target (const EmberProfile *profile, gconstpointer unused)
{
  guint32 *order = g_atomic_rc_box_alloc ((profile->events.n_flows + 1) * sizeof *order);

  for (gsize i = 0; i < profile->events.n_flows; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) profile->events.n_flows, sizeof *order, compare_targets,
                     (gpointer) profile->events.flows);
  return order;
}

static const guint32 *
get_order_by_target (const EmberProfile *profile)
{
  return ember_profile_get_derived (ember_profile_get_loaded (profile), "flows by target", sort_by_target,
                                    NULL);
}

void
ember_call_details_prepare (const EmberProfile *profile)
{
  get_order_by_target (profile);
}

/* @order is NULL for the flows that lead out. */
static void
find_flows (EmberCallDetails *self, const EmberProfile *profile, const guint32 *order)
{
  const EmberBox *box = &self->box;
  const EmberFlow *flows = profile->events.flows;
  guint n_before = self->flows->len;
  gsize first = 0;

  for (gsize high = profile->events.n_flows; first < high;)
    {
      gsize middle = first + (high - first) / 2;

      if (compare_to_end (&flows[order != NULL ? order[middle] : middle], order != NULL, box->thread,
                          profile->start_ns + box->range.start_ns)
          < 0)
        first = middle + 1;
      else
        high = middle;
    }

  for (gsize i = first;
       i < MIN (first + MAX_TRIED_FLOWS, profile->events.n_flows) && self->flows->len - n_before < MAX_FLOWS;
       i++)
    {
      EmberFlow flow = flows[order != NULL ? order[i] : i];
      EmberBox innermost;

      if (compare_to_end (&flow, order != NULL, box->thread, profile->start_ns + box->range.end_ns) >= 0)
        return;

      flow.from_ns -= profile->start_ns;
      flow.to_ns -= profile->start_ns;
      if (ember_time_index_find_innermost (self->time_index, box->thread,
                                           order != NULL ? flow.to_ns : flow.from_ns, &innermost)
          && innermost.stack == box->stack)
        g_array_append_val (self->flows, flow);
    }
}

EmberCallDetails *
ember_call_details_new (EmberTimeIndex *time_index, const EmberBox *box, gint64 pointed_ns)
{
  const EmberProfile *profile = ember_time_index_get_profile (time_index);
  EmberCallDetails *self = g_atomic_rc_box_new0 (EmberCallDetails);

  self->time_index = ember_time_index_ref (time_index);
  self->box = *box;
  self->labels = ember_time_index_get_labels (time_index, box);
  self->flows = g_array_new (FALSE, FALSE, sizeof (EmberFlow));
  self->chain = g_array_new (FALSE, FALSE, sizeof (EmberChainStep));

  find_flows (self, profile, NULL);
  self->n_flows_out = self->flows->len;
  find_flows (self, profile, get_order_by_target (profile));
  if (ember_profile_has (profile, EMBER_FEATURE_WAKEUPS))
    find_chain (self, profile, pointed_ns);
  return self;
}

EmberCallDetails *
ember_call_details_ref (EmberCallDetails *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
details_clear (gpointer data)
{
  EmberCallDetails *self = data;

  g_array_unref (self->flows);
  g_array_unref (self->chain);
  ember_time_index_unref (self->time_index);
}

void
ember_call_details_unref (EmberCallDetails *self)
{
  g_atomic_rc_box_release_full (self, details_clear);
}

gboolean
ember_call_details_follow (const EmberCallDetails *self, gboolean forward, guint32 *thread, gint64 *time_ns)
{
  const EmberFlow *flows = (gpointer) self->flows->data;

  if (forward && self->n_flows_out > 0)
    {
      *thread = flows[0].to_thread;
      *time_ns = flows[0].to_ns;
    }
  else if (!forward && self->flows->len > self->n_flows_out)
    {
      *thread = flows[self->n_flows_out].from_thread;
      *time_ns = flows[self->n_flows_out].from_ns;
    }
  else
    return FALSE;
  return TRUE;
}
