/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-calls-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-aggregate.h"
#include "ember-callgraph-private.h"
#include "ember-distribution.h"

static void
calls_clear (gpointer data)
{
  EmberCallsStore *self = data;

  ember_profile_unref (self->profile);
  ember_query_free (self->query);
  g_free (self->name);
  g_free (self->threads);
  g_free (self->roles);
  g_free (self->first_numbers);
  ember_buffer_clear (&self->durations);
  ember_buffer_clear (&self->labels);
}

void
ember_calls_unref (EmberCalls *self)
{
  g_atomic_rc_box_release_full (self, calls_clear);
}

/* Keeps the threads of the group that heads @path, and returns the rest of the path. */
static const char *const *
choose_group (EmberCallsStore *self, const char *const *path)
{
  const EmberProfile *profile = self->profile;

  if (self->query->grouping == EMBER_GROUP_ALL || path == NULL || path[0] == NULL)
    return path;

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      EmberFrameId group = ember_aggregate_get_group (&profile->threads[i], self->query->grouping);

      self->threads[i] &= g_str_equal (ember_profile_get_frame_name (profile, group), path[0]);
    }

  return path + 1;
}

/* Sends one call of every stack through the query's filters, and follows those that arrive. */
static gboolean
choose_stacks (EmberCallsStore *self, const char *const *path, EmberJob *job)
{
  const EmberProfile *profile = self->profile;
  EmberStringId name_id = ember_node_name_find (profile, self->name);
  g_auto (EmberStatsByStack) by_stack = { 0 };
  g_auto (EmberTree) tree = { 0 };
  g_autofree guint8 *is_target = NULL;

  if (path == NULL && self->query->filters->len == 0 && !self->query->own_code)
    {
      for (EmberStackId id = 1; id < profile->n_stacks; id++)
        if (ember_node_name_is_meant (
                profile, ember_node_name_of_frame (profile, profile->stacks[id].frame, self->query->by),
                name_id))
          self->roles[id] = EMBER_ROLE_FOLLOWED | EMBER_ROLE_SELF;
      return TRUE;
    }

  if (!ember_build_tree_of_stacks (&tree, &by_stack, profile, self->query, job))
    return FALSE;

  is_target = path != NULL ? ember_tree_dup_path_ends (&tree, path) : NULL;
  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    {
      guint32 node = by_stack.entries[id].stack;

      if (node != EMBER_NONE
          && (path != NULL ? is_target[node]
                           : ember_node_name_is_meant (profile, tree.nodes[node].name_id, name_id)))
        self->roles[id] =
            EMBER_ROLE_SELF | (by_stack.entries[id].stats.calls.count > 0 ? EMBER_ROLE_FOLLOWED : 0);
    }

  return TRUE;
}

typedef struct
{
  EmberCallWalk walk;
  EmberCallsStore *calls;
  guint n_figures;
} CallCounter;

static void
note_figure (EmberFigureStats *figure, EmberCall call, gint64 value)
{
  call.value = value;
  if (figure->stats.count == 0 || value < figure->stats.min)
    figure->shortest = call;
  if (figure->stats.count == 0 || value > figure->stats.max)
    figure->longest = call;

  ember_durations_add (&figure->stats, value);
}

static void
note_if_slow (EmberCalls *self, EmberCall call)
{
  guint place = self->n_slowest;

  for (; place > 0 && self->slowest[place - 1].value < call.value; place--)
    if (place < EMBER_CALLS_N_SLOWEST)
      self->slowest[place] = self->slowest[place - 1];

  if (place < EMBER_CALLS_N_SLOWEST)
    {
      self->slowest[place] = call;
      self->n_slowest = MIN (self->n_slowest + 1, EMBER_CALLS_N_SLOWEST);
    }
}

static void
call_ended_cb (EmberCallWalk *walk, const EmberWalkedCall *walked)
{
  CallCounter *counter = (CallCounter *) walk;
  EmberCalls *calls = &counter->calls->public;
  gint64 *durations =
      ember_buffer_ensure (&counter->calls->durations, (walked->number + 1) * sizeof (gint64));
  EmberCall call = walked->call;

  call.value = durations[walked->number] = walked->figures[EMBER_FIGURE_DURATION];
  if (ember_profile_has (walk->profile, EMBER_FEATURE_LABELS))
    ((const EmberLabels **) ember_buffer_ensure (
        &counter->calls->labels, (walked->number + 1) * sizeof (gpointer)))[walked->number] = call.labels;
  calls->count++;
  calls->n_unfinished += call.is_unfinished;
  note_if_slow (calls, call);
  for (guint i = 0; i < counter->n_figures; i++)
    note_figure (&calls->figures[i], call, walked->figures[i]);
}

static gsize
nearest_rank (guint64 count, guint percent)
{
  return (count * percent + 99) / 100 - 1;
}

static gint64 *
dup_durations (const EmberCallsStore *self)
{
  return g_memdup2 (self->durations.data, self->public.count * sizeof (gint64));
}

static void
describe_distribution (EmberCallsStore *self)
{
  EmberCalls *calls = &self->public;
  const EmberDurations *stats = &calls->figures[EMBER_FIGURE_DURATION].stats;
  g_autofree gint64 *values = dup_durations (self);
  gsize middle = nearest_rank (calls->count, 50);

  calls->n_bins =
      ember_distribution_count (values, calls->count, (EmberBand){ stats->min, stats->max }, calls->bins);
  calls->p50 = ember_distribution_select (values, calls->count, middle);
  calls->p90 = ember_distribution_select (values + middle, calls->count - middle,
                                          nearest_rank (calls->count, 90) - middle);
  calls->p99 = ember_distribution_select (values + middle, calls->count - middle,
                                          nearest_rank (calls->count, 99) - middle);
}

static EmberCallsStore *
calls_new (EmberProfile *profile, const EmberQuery *query, const char *name)
{
  EmberCallsStore *self = g_atomic_rc_box_new0 (EmberCallsStore);

  self->public.metric = &profile->metrics[ember_query_find_metric (query, profile)];
  self->profile = ember_profile_ref (profile);
  self->query = ember_query_copy (query);
  self->query->bottom_up = FALSE;
  self->name = g_strdup (name);
  self->threads = ember_query_choose_threads (query, profile);
  self->roles = g_new0 (guint8, profile->n_stacks);
  self->first_numbers = g_new0 (guint64, profile->n_tracks);

  return self;
}

static gboolean
count_calls (EmberCallsStore *self, const char *const *path, EmberJob *job)
{
  gboolean knows_cpu = (self->public.metric->flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU)) != 0;
  CallCounter counter = { ember_calls_make_walk (self), self,
                          knows_cpu ? EMBER_N_FIGURES : EMBER_FIGURE_CPU };

  counter.walk.end = call_ended_cb;
  if (!choose_stacks (self, choose_group (self, path), job))
    return FALSE;

  ember_job_expect (job, self->profile->n_rows);
  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    {
      self->first_numbers[i] = counter.walk.n_calls;
      ember_call_walk_run (&counter.walk, &self->profile->tracks[i], job);
    }

  if (!ember_job_poll (job))
    return FALSE;
  if (self->public.count > 0)
    describe_distribution (self);

  return TRUE;
}

EmberCalls *
ember_calls_new (EmberAnalyzer *analyzer, const EmberQuery *query, const char *name, const char *const *path,
                 EmberJob *job, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_analyzer_dup_profile (analyzer, query, job, error);
  g_autoptr (EmberCalls) self = NULL;

  if (profile == NULL)
    return NULL;

  for (gsize i = 0; path != NULL && path[i] != NULL; i++)
    name = path[i];

  self = &calls_new (profile, query, name != NULL ? name : "")->public;
  if (!self->metric->has_calls)
    {
      ember_fail (
          error, EMBER_ERROR_USAGE,
          ember_profile_has (profile, EMBER_FEATURE_STACKS) || self->metric->weight_per_sample > 0
              ? _ ("The metric “%s” of this profile comes from samples, which do not show single calls.")
              : _ ("This profile has only totals of “%s”, which do not show single calls."),
          self->metric->name);
      return NULL;
    }

  if (!count_calls ((EmberCallsStore *) self, path, job))
    {
      ember_job_check (job, error);
      return NULL;
    }

  return g_steal_pointer (&self);
}

EmberBand
ember_calls_get_slowest_band (const EmberCalls *self, double share)
{
  /* 5% of 100 calls is 5, although 0.05 * 100 is a little more. */
  double wanted = ceil (CLAMP (share, 0, 1) * self->count - 1e-9);
  const EmberDurations *stats = &self->figures[EMBER_FIGURE_DURATION].stats;
  EmberBand band = { 0, stats->max };
  guint64 n_chosen = 0;
  g_autofree gint64 *values = NULL;

  if (self->count == 0)
    return band;

  values = dup_durations ((const EmberCallsStore *) self);
  band.low = ember_distribution_select (values, self->count, self->count - (guint64) MAX (wanted, 1));

  /* A coarse clock gives many calls one duration. If they would swamp the slower ones, they count as
   * typical. */
  for (guint64 i = 0; i < self->count; i++)
    n_chosen += values[i] >= band.low;
  if (n_chosen > 2 * MAX (wanted, 1) && band.low < band.high)
    band.low++;

  return band;
}

EmberDurations
ember_calls_sum_band (const EmberCalls *self, EmberBand band)
{
  const gint64 *durations = ((const EmberCallsStore *) self)->durations.data;
  EmberDurations sum = { 0 };

  for (guint64 i = 0; i < self->count; i++)
    if (durations[i] >= band.low && durations[i] <= band.high)
      ember_durations_add (&sum, durations[i]);

  return sum;
}
