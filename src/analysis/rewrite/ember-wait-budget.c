/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-wait-budget.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-limits.h"
#include "ember-units.h"

/* Looks at a waker, and new stacks: for any profile, and more for each of its rows or stacks. */
#define BASE_LOOKS 2000000
#define LOOKS_PER_ROW 1
#define BASE_STACKS 200000
#define STACKS_PER_STACK 1

#define CHAIN_DIVISOR 4
#define LENGTHS_PER_DECADE 10.0
#define MAX_RAISES 3

/* Sampling plans for so many looks at each step of a wait. */
#define LOOKS_PER_STEP 4

/* The part of the stacks that an estimate may plan for. It is too low, since stacks that long waits share
 * with short ones were counted for whichever came first. */
#define ESTIMATE_SHARE 0.5

void
ember_wait_budget_init (EmberWaitBudget *self, const EmberProfile *profile)
{
  *self = (EmberWaitBudget){
    .max_chain = EMBER_WAIT_MAX_CHAIN,
    .step_ns = 1,
    .profile = profile,
    .max_looks = BASE_LOOKS + LOOKS_PER_ROW * profile->n_rows,
    .max_stacks = BASE_STACKS + STACKS_PER_STACK * profile->n_stacks,
  };
}

void
ember_wait_cost_add_stacks (EmberWaitCost *self, gint64 wait_ns, guint32 n_stacks)
{
  if (n_stacks == 0)
    return;

  self->n_stacks += n_stacks;
  self->stacks_by_length[(guint) (LENGTHS_PER_DECADE * log10 ((double) wait_ns))] += n_stacks;
}

/* The time in waits that a thread ends. */
static double
sum_waits (const EmberProfile *profile)
{
  double sum_ns = 0;

  for (const EmberSchedule *schedule = profile->events.schedules;
       schedule < profile->events.schedules + profile->n_threads; schedule++)
    for (gsize i = 1; i < schedule->n_changes; i++)
      if (schedule->changes[i].waker < EMBER_WAKER_INTERRUPT)
        sum_ns += (double) (schedule->changes[i].time_ns - schedule->changes[i - 1].time_ns);
  return sum_ns;
}

/* Keeps the longest waits whose stacks fit, if the rest of the rows cost as those that were read. FALSE if
 * that would keep none. */
static gboolean
raise_min_wait (EmberWaitBudget *self, const EmberWaitCost *cost)
{
  double room = ESTIMATE_SHARE * self->max_stacks * (double) cost->n_rows / (double) self->profile->n_rows;
  guint length = EMBER_WAIT_N_LENGTHS;
  guint32 n_kept = 0;

  while (length > 0 && n_kept + cost->stacks_by_length[length - 1] <= room)
    n_kept += cost->stacks_by_length[--length];
  if (n_kept == 0 || self->n_raises == MAX_RAISES)
    return FALSE;

  self->min_wait_ns = (gint64) ceil (pow (10, length / LENGTHS_PER_DECADE));
  self->n_raises++;
  return TRUE;
}

/* Chains that reach the limit are shortened first, since they are the likely cause. Chains of one, with one
 * look at each wait, are done whatever they cost. */
void
ember_wait_budget_relax (EmberWaitBudget *self, const EmberWaitCost *cost)
{
  gboolean has_too_many_stacks = cost->n_stacks > self->max_stacks;

  if (has_too_many_stacks && (!cost->has_cut_chain || self->max_chain == 1) && raise_min_wait (self, cost))
    return;

  if (!has_too_many_stacks && self->step_ns == 1)
    self->step_ns = (gint64) CLAMP (LOOKS_PER_STEP * sum_waits (self->profile) / (double) self->max_looks, 2,
                                    (double) EMBER_MAX_MAGNITUDE / 2);
  else if (self->max_chain > 1)
    self->max_chain /= self->max_chain > CHAIN_DIVISOR ? CHAIN_DIVISOR : 2;
  else if (has_too_many_stacks)
    self->max_stacks = G_MAXUINT32;
  else
    self->max_looks = G_MAXUINT64;
}

char *
ember_wait_budget_describe (const EmberWaitBudget *self, const EmberWaitCost *cost)
{
  g_autofree char *step = ember_format_duration ((double) self->step_ns);
  g_autofree char *min_wait = ember_format_duration ((double) self->min_wait_ns);
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_with_free_func (g_free);

  if (self->step_ns > 1)
    g_ptr_array_add (
        sentences,
        g_strdup_printf (_ ("There are too many waits to follow exactly, so the threads that end them are "
                            "sampled every %s."),
                         step));
  if (self->min_wait_ns > 0)
    g_ptr_array_add (
        sentences,
        g_strdup_printf (
            _ ("There are too many different waits, so those under %s show only which thread ended them."),
            min_wait));
  if (cost->has_cut_chain)
    g_ptr_array_add (sentences, g_strdup_printf (ngettext ("Waits are followed through at most %u thread.",
                                                           "Waits are followed through at most %u threads.",
                                                           self->max_chain),
                                                 self->max_chain));

  g_ptr_array_add (sentences, NULL);
  return sentences->len > 1 ? g_strjoinv (" ", (GStrv) sentences->pdata) : NULL;
}
