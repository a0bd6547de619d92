/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The index that a flame chart is drawn from. A track of calls is read through the map of stacks, so it costs
 * no memory for each row; samples and spans are joined into a new track. */

#include "ember-time-index-private.h"

#include "ember-parallel.h"

typedef struct
{
  EmberTimeIndex *time_index;
  EmberJob *job;
} Build;

EmberQuery *
ember_time_index_dup_chart_query (const EmberQuery *query)
{
  EmberQuery *self = ember_query_copy (query);

  self->range = EMBER_RANGE_ALL;
  self->cpu = EMBER_CPU_ANY;
  self->grouping = EMBER_GROUP_ALL;
  self->by = EMBER_BY_FUNCTION;
  self->bottom_up = self->graft = self->follow_waits = FALSE;
  ember_query_set_threads (self, NULL);
  ember_query_set_metric (self, NULL);

  return self;
}

static gboolean
has_calls (const EmberThreadTimeIndex *thread_index)
{
  return thread_index->tracks[0].track->kind == EMBER_TRACK_CALLS;
}

static void
join_tracks (const Build *build, guint32 thread)
{
  const EmberTimeIndex *self = build->time_index;
  const EmberThreadTimeIndex *recorded = &self->recorded->by_thread[thread];
  EmberThreadTimeIndex *shown = &self->by_thread[thread];
  EmberTrackTimeIndex mapped[G_N_ELEMENTS (recorded->tracks)];
  const EmberTrackTimeIndex *samples = NULL;
  const EmberTrackTimeIndex *spans = NULL;

  for (guint i = 0; i < recorded->n_tracks; i++)
    {
      mapped[i] = ember_track_time_index_map (&recorded->tracks[i], self->map, self->jumps);
      *(mapped[i].track->kind == EMBER_TRACK_SAMPLES ? &samples : &spans) = &mapped[i];
    }

  if (ember_joined_track_init (&shown->joined, samples, spans, build->job))
    shown->tracks[shown->n_tracks++] =
        (EmberTrackTimeIndex){ .track = &shown->joined.track, .stacks = self->stacks, .jumps = self->jumps };
}

static void
map_calls (const EmberTimeIndex *self, guint32 thread)
{
  const EmberTrackTimeIndex *recorded = &self->recorded->by_thread[thread].tracks[0];
  const EmberTrack *track = recorded->track;
  EmberThreadTimeIndex *shown = &self->by_thread[thread];
  EmberUnfinishedCall *unfinished = g_new (EmberUnfinishedCall, track->n_unfinished);
  gsize count = 0;

  /* Each lies within the one before. One that takes its stack no further has no box of its own. */
  for (gsize i = 0; i < track->n_unfinished; i++)
    {
      EmberStackId stack = self->map->places[track->unfinished[i].stack];

      if (stack > (count > 0 ? unfinished[count - 1].stack : EMBER_STACK_EMPTY))
        unfinished[count++] = (EmberUnfinishedCall){ stack, track->unfinished[i].first_row };
    }

  shown->calls = *track;
  shown->calls.unfinished = unfinished;
  shown->calls.n_unfinished = count;
  shown->tracks[0] = ember_track_time_index_map (recorded, self->map, self->jumps);
  shown->tracks[0].track = &shown->calls;
  shown->n_tracks = 1;
}

/* The time with a stack, counted no further than @limit_ns. */
static gint64
measure_shown_time (const EmberTrackTimeIndex *track_index, gint64 limit_ns)
{
  const EmberTrack *track = track_index->track;
  const EmberEpoch *epoch = track->epochs;
  gint64 sum_ns = 0;

  for (gsize row = 0; row + 1 < track->n_rows && sum_ns < limit_ns; row++)
    if (ember_track_time_index_get_stack (track_index, row) != EMBER_STACK_EMPTY)
      {
        gint64 start_ns = ember_track_step_time (track, &epoch, row);

        sum_ns += ember_track_step_time (track, &epoch, row + 1) - start_ns;
      }

  return MIN (sum_ns, limit_ns);
}

static void
build_thread (gsize thread, guint worker, gpointer user_data)
{
  const Build *build = user_data;
  const EmberTimeIndex *self = build->time_index;
  const EmberThreadTimeIndex *recorded = &self->recorded->by_thread[thread];
  EmberThreadTimeIndex *shown = &self->by_thread[thread];

  if (recorded->n_tracks == 0)
    return;

  if (has_calls (recorded))
    map_calls (self, thread);
  else
    join_tracks (build, thread);

  /* A thread of which the filters leave little is not busy, whatever it did in the rest of its time. */
  if (shown->n_tracks > 0 && ember_track_time_index_summarize (&shown->tracks[0], build->job))
    shown->busy_ns = measure_shown_time (&shown->tracks[0], recorded->busy_ns);
}

static gboolean
shows_as_recorded (const EmberTimeIndex *self, const EmberQuery *query)
{
  for (guint32 thread = 0; thread < self->profile->n_threads; thread++)
    if (self->by_thread[thread].n_tracks > 0 && !has_calls (&self->by_thread[thread]))
      return FALSE;

  return !ember_stack_map_is_needed (self->profile, query);
}

EmberTimeIndex *
ember_time_index_new_for_chart (EmberTimeIndex *recorded, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberQuery) chart_query = ember_time_index_dup_chart_query (query);
  EmberProfile *profile = recorded->profile;
  g_autoptr (EmberTimeIndex) self = NULL;
  EmberStackMap *map;

  ember_query_set_metric (chart_query, ember_stack_map_pick_metric (profile));
  if (shows_as_recorded (recorded, chart_query))
    return ember_time_index_ref (recorded);

  map = ember_stack_map_new (profile, chart_query, job);
  if (map == NULL)
    return NULL;

  self = g_atomic_rc_box_new0 (EmberTimeIndex);
  *self = (EmberTimeIndex){
    .profile = ember_profile_ref (profile),
    .stacks = map->stacks,
    .n_stacks = map->n_stacks,
    .jumps = ember_track_time_index_make_jumps (map->stacks, map->n_stacks),
    .by_thread = g_new0 (EmberThreadTimeIndex, profile->n_threads),
    .recorded = ember_time_index_ref (recorded),
    .map = map,
  };
  ember_parallel_for (profile->n_threads, build_thread, &(Build){ self, job });
  ember_time_index_order_threads (self);

  return ember_job_poll (job) ? g_steal_pointer (&self) : NULL;
}

gboolean
ember_time_index_find_recorded_call (const EmberTimeIndex *self, guint32 thread, gint64 time_ns,
                                     guint32 depth, EmberBox *box)
{
  EmberBox call;

  if (!ember_time_index_find_box (ember_time_index_get_recorded (self), thread, time_ns, depth, &call))
    return FALSE;
  if (self->map == NULL)
    {
      *box = call;
      return TRUE;
    }

  return ember_time_index_find_box (self, thread, time_ns, self->stacks[self->map->places[call.stack]].depth,
                                    box);
}

/* Whether the frame at @depth stays on the recorded stack from @inside_ns to @outside_ns, where it is not
 * shown. */
static gboolean
goes_on_unseen (const EmberTimeIndex *self, guint32 thread, guint32 depth, gint64 inside_ns,
                gint64 outside_ns)
{
  const EmberTrackTimeIndex *recorded = &self->recorded->by_thread[thread].tracks[0];
  gsize inside = ember_track_time_index_find_row (recorded, ember_time_index_to_clock (self, inside_ns));
  gsize outside = ember_track_time_index_find_row (recorded, ember_time_index_to_clock (self, outside_ns));
  EmberStackId common =
      ember_track_time_index_find_common_stack (recorded, ember_track_time_index_get_stack (recorded, inside),
                                                ember_track_time_index_get_stack (recorded, outside));

  return ember_track_time_index_get_stack (&self->by_thread[thread].tracks[0], outside) == EMBER_STACK_EMPTY
         && self->stacks[self->map->places[common]].depth >= depth;
}

gboolean
ember_time_index_is_part_of_call (const EmberTimeIndex *self, const EmberBox *box)
{
  guint32 depth = self->stacks[box->stack].depth;
  EmberRange range = box->range;

  return self->map != NULL && has_calls (&self->by_thread[box->thread])
         && (goes_on_unseen (self, box->thread, depth, range.start_ns, range.start_ns - 1)
             || goes_on_unseen (self, box->thread, depth, range.end_ns - 1, range.end_ns));
}
