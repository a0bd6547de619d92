/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns what the builder has gathered into the profile. */

#include "ember-builder-private.h"

#include <glib/gi18n.h>

#include "ember-parallel.h"

static void
seal_track_builder (gsize item, guint worker, gpointer user_data)
{
  ember_track_builder_seal (ember_builder_get_track (user_data, item));
}

static int
compare_track_builders (gconstpointer a, gconstpointer b)
{
  const EmberTrackBuilder *left = *(EmberTrackBuilder *const *) a;
  const EmberTrackBuilder *right = *(EmberTrackBuilder *const *) b;

  return (int) left->thread - (int) right->thread;
}

static void
seal_track_builders (EmberBuilder *self)
{
  EmberProfile *profile = &self->store->public;

  g_ptr_array_sort (self->track_builders, compare_track_builders);
  for (guint i = 0; i < self->track_builders->len; i++)
    profile->n_rows += ember_builder_get_track (self, i)->n_rows;

  ember_parallel_run (ember_parallel_get_width_for_rows (self->track_builders->len, profile->n_rows),
                      self->track_builders->len, seal_track_builder, self);
}

static EmberTrack
adopt_track_builder (EmberProfileStore *store, EmberTrackBuilder *track_builder)
{
  EmberTrack track = ember_track_builder_view (track_builder);
  g_autofree const gint64 **columns = g_new0 (const gint64 *, track_builder->columns->len + 1);
  EmberSource *sources = ember_profile_store_allocate (store, store->metrics->len * sizeof *sources);

  for (guint i = 0; i < track_builder->columns->len; i++)
    columns[i] = ember_profile_store_adopt (
        store, &g_array_index (track_builder->columns, EmberTrackBuilderColumn, i).weights,
        track.n_rows * sizeof (gint64));

  for (guint i = 0; i < track_builder->sources->len; i++)
    {
      const EmberTrackBuilderSource *source =
          &g_array_index (track_builder->sources, EmberTrackBuilderSource, i);

      sources[source->metric] =
          (EmberSource){ source->kind, columns[source->column], source->constant, source->is_stateless };
    }

  track.sources = sources;
  ember_profile_store_adopt_rows (store, track_builder, &track);

  return track;
}

static EmberFrameId
add_root_frame (EmberBuilder *self, const char *name)
{
  EmberFrame frame = { .name = ember_builder_add_string (self, name, -1),
                       .category = EMBER_CATEGORY_NOT_CODE };

  return ember_builder_add_frame (self, &frame);
}

/* These names become frames, which scripts see, so they are not translated. */
static const char *
name_or_default (EmberBuilder *self, const char *name, const char *kind, const char *id)
{
  g_autofree char *fallback = NULL;

  if (*name != '\0')
    return name;

  fallback = g_strconcat (kind, *id != '\0' ? " " : NULL, id, NULL);
  return ember_profile_store_keep (self->store, fallback);
}

static void
name_thread (EmberBuilder *self, EmberThread *thread)
{
  thread->name = name_or_default (self, thread->name, "thread", thread->id);
  thread->process_name = name_or_default (self, thread->process_name, "process", thread->process_id);
  thread->frame = add_root_frame (self, thread->name);
  thread->process_frame = add_root_frame (self, thread->process_name);
}

/* Leaves out the threads that have nothing. Returns the new index of each, or EMBER_NONE. */
static guint32 *
adopt_threads (EmberBuilder *self)
{
  GArray *threads = self->store->threads;
  g_autofree gboolean *is_used = g_new0 (gboolean, threads->len + 1);
  guint32 *map = g_new (guint32, threads->len + 1);
  guint32 n_kept = 0;

  for (guint i = 0; i < self->track_builders->len; i++)
    if (ember_builder_get_track (self, i)->n_rows > 0)
      is_used[ember_builder_get_track (self, i)->thread] = TRUE;
  ember_builder_mark_threads_with_events (self, is_used);

  for (guint i = 0; i < threads->len; i++)
    {
      map[i] = is_used[i] ? n_kept++ : EMBER_NONE;
      if (!is_used[i])
        continue;

      g_array_index (threads, EmberThread, map[i]) = g_array_index (threads, EmberThread, i);
      name_thread (self, &g_array_index (threads, EmberThread, map[i]));
    }

  g_array_set_size (threads, n_kept);
  return map;
}

/* Track builders are in the order of their threads. */
static void
adopt_tracks (EmberBuilder *self, const guint32 *thread_map)
{
  EmberProfileStore *store = self->store;

  for (guint i = 0; i < self->track_builders->len; i++)
    {
      EmberTrackBuilder *track_builder = ember_builder_get_track (self, i);
      EmberThread *thread;
      EmberTrack track;

      if (track_builder->n_rows == 0)
        continue;

      track = adopt_track_builder (store, track_builder);
      track.thread = thread_map[track_builder->thread];
      thread = &g_array_index (store->threads, EmberThread, track.thread);
      if (thread->n_tracks++ == 0)
        thread->first_track = store->tracks->len;
      g_array_append_val (store->tracks, track);

      ember_builder_include_time (self, ember_track_get_time (&track, 0));
      ember_builder_include_time (self, ember_track_get_time (&track, track.n_rows - 1));
    }
}

static void
adopt_stacks (EmberBuilder *self)
{
  EmberProfile *profile = &self->store->public;
  gsize size = self->stacks.n_nodes * sizeof (EmberStack);
  EmberBuffer buffer = { 0 };
  EmberStack *stacks = ember_buffer_ensure (&buffer, size);

  for (guint32 id = 1; id < self->stacks.n_nodes; id++)
    {
      const EmberTrieNode *node = &self->stacks.nodes[id];

      stacks[id] = (EmberStack){ node->parent, node->key, stacks[node->parent].depth + 1 };
    }

  profile->n_stacks = self->stacks.n_nodes;
  profile->stacks = ember_profile_store_adopt (self->store, &buffer, size);
}

static EmberFeature
find_event_features (const EmberEvents *events)
{
  return (events->n_marker_tracks > 0 ? EMBER_FEATURE_MARKERS : 0)
         | (events->n_counters > 0 ? EMBER_FEATURE_COUNTERS : 0)
         | (events->n_flows > 0 ? EMBER_FEATURE_FLOWS : 0)
         | (events->schedules != NULL ? EMBER_FEATURE_WAKEUPS : 0);
}

static EmberFeature
find_features (const EmberProfile *profile)
{
  EmberFeature features = profile->counts.functions->len == 0 ? EMBER_FEATURE_STACKS : 0;

  features |= find_event_features (&profile->events);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i].n_labels > 0)
      features |= EMBER_FEATURE_LABELS;

  if (profile->n_tracks > 0 || (features & (EMBER_FEATURE_MARKERS | EMBER_FEATURE_COUNTERS)))
    features |= EMBER_FEATURE_TIMELINE;
  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (!profile->tracks[i].on_timeline)
      features &= ~EMBER_FEATURE_TIMELINE;

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      if (*profile->threads[i].id != '\0')
        features |= EMBER_FEATURE_THREADS;
      if (ember_profile_find_track (profile, i, EMBER_TRACK_CALLS) != NULL
          && ember_profile_find_track (profile, i, EMBER_TRACK_SAMPLES) != NULL)
        features |= EMBER_FEATURE_GRAFT;
    }

  for (guint32 i = 0; i < profile->n_metrics; i++)
    {
      if (profile->metrics[i].has_calls)
        features |= EMBER_FEATURE_CALLS;
      if (profile->metrics[i].flags & EMBER_METRIC_STATES)
        features |= EMBER_FEATURE_STATES;
    }

  if (profile->counts.lines->len > 0)
    features |= EMBER_FEATURE_LINES;
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (profile->frames[i].line != 0 && profile->frames[i].file != 0)
      features |= EMBER_FEATURE_LINES;

  return features;
}

static void
publish (EmberBuilder *self)
{
  EmberProfileStore *store = self->store;
  EmberProfile *profile = &store->public;

  profile->frames = (gpointer) store->frames->data;
  profile->n_frames = store->frames->len;
  profile->metrics = (gpointer) store->metrics->data;
  profile->n_metrics = store->metrics->len;
  profile->threads = (gpointer) store->threads->data;
  profile->n_threads = store->threads->len;
  profile->tracks = (gpointer) store->tracks->data;
  profile->n_tracks = store->tracks->len;
  profile->features = find_features (profile) | (self->events.has_labels ? EMBER_FEATURE_LABELS : 0);

  if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    {
      profile->start_ns =
          profile->n_tracks > 0 ? self->first_ns : MIN (self->first_ns, self->events.first_ns);
      profile->tracks_end_ns = MAX (self->last_ns, profile->start_ns);
      profile->end_ns =
          MAX (MAX (self->last_ns, self->events.last_ns), ember_builder_find_end_of_samples (self));
      if (profile->end_ns - profile->start_ns > EMBER_MAX_MAGNITUDE)
        ember_job_fail (self->job, EMBER_ERROR_LIMIT,
                        _ ("The timeline is longer than the limit of 146 years"));
    }
}

static void
explain_estimates (EmberBuilder *self)
{
  for (guint i = 0; i < self->store->metrics->len; i++)
    if (g_array_index (self->store->metrics, EmberMetric, i).flags & EMBER_METRIC_ESTIMATED_CALLS)
      ember_builder_set_fact (self, "estimated_calls", _ ("Calls"),
                              _ ("Estimated from samples, and marked with ≈"));
}

static gboolean
check_content (EmberBuilder *self, GError **error)
{
  const EmberProfile *profile = &self->store->public;
  gboolean has_counts = profile->counts.functions->len > 0;

  if (self->store->metrics->len == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("There are no events or samples to show"));

  if (has_counts && profile->n_rows > 0)
    return ember_fail (error, EMBER_ERROR_MISMATCH,
                       _ ("Cannot merge a profile that has stacks with one that has only totals"));

  return TRUE;
}

EmberProfile *
ember_builder_finish (EmberBuilder *self, GError **error)
{
  g_autofree guint32 *thread_map = NULL;

  g_clear_pointer (&self->warning_prefix, g_free);

  if (!ember_job_check (self->job, error))
    return NULL;

  ember_builder_end_part (self);
  seal_track_builders (self);
  if (!ember_job_check (self->job, error) || !check_content (self, error))
    return NULL;

  ember_builder_settle_metrics (self);
  if (!ember_job_check (self->job, error))
    return NULL;

  explain_estimates (self);
  thread_map = adopt_threads (self);
  adopt_tracks (self, thread_map);
  ember_builder_adopt_events (self, thread_map);
  ember_builder_find_unfinished (self);
  adopt_stacks (self);
  ember_builder_identify_functions (self);
  publish (self);
  ember_builder_weigh_samples (self);

  return ember_job_check (self->job, error) ? ember_profile_ref (&self->store->public) : NULL;
}
