/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns what the builder has gathered into the profile. */

#include "ember-builder-private.h"

#include <glib/gi18n.h>

#include "ember-parallel.h"

#define PARALLEL_FROM_ROWS 100000

__extension__ typedef __int128 Wide;

static EmberDraft *
get_draft (EmberBuilder *self, guint index)
{
  return g_ptr_array_index (self->drafts, index);
}

/* Keeps the metrics that every part has. Returns the new index of each old one, or EMBER_NONE. */
static guint32 *
keep_common_metrics (EmberBuilder *self)
{
  GArray *metrics = self->store->metrics;
  guint32 *new_index = g_new (guint32, metrics->len);
  g_autoptr (GString) dropped = g_string_new (NULL);
  gint64 *weight_per_count = g_new0 (gint64, metrics->len);
  guint32 n_kept = 0;

  for (guint32 i = 0; i < metrics->len; i++)
    {
      const EmberMetricUse *use = &g_array_index (self->metric_uses, EmberMetricUse, i);
      EmberMetric metric = g_array_index (metrics, EmberMetric, i);

      new_index[i] = use->n_parts >= self->n_parts ? n_kept++ : EMBER_NONE;
      if (new_index[i] == EMBER_NONE)
        {
          g_string_append_printf (dropped, "%s%s", dropped->len > 0 ? ", " : "", metric.name);
          continue;
        }

      g_array_index (metrics, EmberMetric, new_index[i]) = metric;
      weight_per_count[new_index[i]] = use->weight_per_count;
    }

  g_array_set_size (metrics, n_kept);
  self->store->public.counts.weight_per_count = weight_per_count;

  if (n_kept == 0)
    ember_job_fail (self->job, EMBER_ERROR_MISMATCH,
                    _ ("Cannot merge: the files have no metric in common (between them they have %s)"),
                    dropped->str);
  else if (dropped->len > 0)
    ember_builder_warn (self, _ ("Metrics that only some of the files have are left out: %s."), dropped->str);

  return new_index;
}

static void
renumber_sources (EmberBuilder *self, const guint32 *new_index)
{
  for (guint i = 0; i < self->drafts->len; i++)
    {
      GArray *sources = get_draft (self, i)->sources;

      for (guint j = sources->len; j-- > 0;)
        {
          EmberDraftSource *source = &g_array_index (sources, EmberDraftSource, j);

          source->metric = new_index[source->metric];
          if (source->metric == EMBER_NONE)
            g_array_remove_index_fast (sources, j);
        }
    }
}

typedef void (*SourceFunc) (EmberDraft *draft, EmberDraftSource *source, EmberMetric *metric, Wide *sum);

static void
visit_sources (EmberBuilder *self, SourceFunc func, Wide *sums)
{
  for (guint i = 0; i < self->drafts->len; i++)
    {
      EmberDraft *draft = get_draft (self, i);

      for (guint j = 0; j < draft->sources->len; j++)
        {
          EmberDraftSource *source = &g_array_index (draft->sources, EmberDraftSource, j);

          func (draft, source, &g_array_index (self->store->metrics, EmberMetric, source->metric),
                &sums[source->metric]);
        }
    }
}

static void
describe_metric (EmberDraft *draft, EmberDraftSource *source, EmberMetric *metric, Wide *sum)
{
  metric->has_calls |= draft->kind == EMBER_TRACK_CALLS;
  metric->states |= draft->states;
  if (source->kind == EMBER_SOURCE_ELAPSED_SPLIT)
    metric->states |= 1U << EMBER_STATE_OFF_CPU;
  if (source->kind == EMBER_SOURCE_COLUMN)
    metric->scale =
        MAX (metric->scale, g_array_index (draft->columns, EmberDraftColumn, source->column).scale);
}

static Wide
magnitude (Wide value)
{
  return value < 0 ? -value : value;
}

static void
scale_and_sum (EmberDraft *draft, EmberDraftSource *source, EmberMetric *metric, Wide *sum)
{
  EmberTrack track = ember_draft_view (draft);

  if (source->kind == EMBER_SOURCE_COLUMN)
    {
      const gint64 *weights = ember_draft_get_column (draft, source->column);

      ember_draft_raise_scale (draft, source->column, metric->scale);
      for (gsize i = 0; i < track.n_rows; i++)
        *sum += magnitude (weights[i]);
    }
  else if (source->kind == EMBER_SOURCE_CONSTANT)
    {
      for (guint i = 0; i < metric->scale; i++)
        if (__builtin_mul_overflow (source->constant, 10, &source->constant))
          source->constant = G_MAXINT64;
      *sum += magnitude (source->constant) * track.n_rows;
    }
  else if (track.n_rows > 0)
    *sum += ember_track_get_time (&track, track.n_rows - 1) - ember_track_get_time (&track, 0);
}

/* The largest of the sums that the tables of counts can give rise to. */
static Wide
sum_counts (const EmberCounts *counts)
{
  const GArray *tables[] = { counts->functions, counts->lines };
  Wide largest = 0;

  for (guint i = 0; i < counts->edges->len; i++)
    largest += magnitude (g_array_index (counts->edges, EmberEdgeCount, i).count);

  for (gsize t = 0; t < G_N_ELEMENTS (tables); t++)
    {
      Wide sum = 0;

      for (guint i = 0; i < tables[t]->len; i++)
        sum += MAX (magnitude (g_array_index (tables[t], EmberCount, i).self),
                    magnitude (g_array_index (tables[t], EmberCount, i).total));
      largest = MAX (largest, sum);
    }

  return MIN (largest, G_MAXINT64);
}

static void
settle_metrics (EmberBuilder *self)
{
  g_autofree guint32 *new_index = keep_common_metrics (self);
  const EmberCounts *counts = &self->store->public.counts;
  Wide counted = sum_counts (counts);
  Wide sums[EMBER_MAX_METRICS] = { 0 };

  renumber_sources (self, new_index);
  visit_sources (self, describe_metric, sums);
  visit_sources (self, scale_and_sum, sums);

  for (guint32 i = 0; i < self->store->metrics->len; i++)
    if (MAX (sums[i], counted * magnitude (counts->weight_per_count[i])) > EMBER_MAX_MAGNITUDE)
      ember_job_fail (self->job, EMBER_ERROR_LIMIT,
                      _ ("The weights of “%s” are too large: their sum would overflow"),
                      g_array_index (self->store->metrics, EmberMetric, i).name);
}

static void
seal_draft (gsize item, guint worker, gpointer user_data)
{
  ember_draft_seal (get_draft (user_data, item));
}

static int
compare_drafts (gconstpointer a, gconstpointer b)
{
  const EmberDraft *left = *(EmberDraft *const *) a;
  const EmberDraft *right = *(EmberDraft *const *) b;

  return (int) left->thread - (int) right->thread;
}

static void
seal_drafts (EmberBuilder *self)
{
  EmberProfile *profile = &self->store->public;

  g_ptr_array_sort (self->drafts, compare_drafts);
  for (guint i = 0; i < self->drafts->len; i++)
    profile->n_rows += get_draft (self, i)->n_rows;

  if (profile->n_rows >= PARALLEL_FROM_ROWS)
    ember_parallel_for (self->drafts->len, seal_draft, self);
  else
    for (guint i = 0; i < self->drafts->len; i++)
      seal_draft (i, 0, self);
}

static EmberTrack
adopt_draft (EmberProfileStore *store, EmberDraft *draft)
{
  EmberTrack track = ember_draft_view (draft);
  g_autofree const gint64 **columns = g_new0 (const gint64 *, draft->columns->len + 1);
  gsize sources_size = store->metrics->len * sizeof (EmberSource);
  EmberSlab source_slab = { 0 };
  EmberSource *sources = ember_slab_ensure (&source_slab, sources_size);

  for (guint i = 0; i < draft->columns->len; i++)
    columns[i] = ember_profile_store_adopt (
        store, &g_array_index (draft->columns, EmberDraftColumn, i).weights, track.n_rows * sizeof (gint64));

  for (guint i = 0; i < draft->sources->len; i++)
    {
      const EmberDraftSource *source = &g_array_index (draft->sources, EmberDraftSource, i);

      sources[source->metric] = (EmberSource){ source->kind, columns[source->column], source->constant };
    }

  track.rows = ember_profile_store_adopt (store, &draft->row_slab, track.n_rows * sizeof (EmberRow));
  track.epochs =
      ember_profile_store_adopt (store, &draft->epochs, (track.n_epochs + 1) * sizeof (EmberEpoch));
  track.sources = ember_profile_store_adopt (store, &source_slab, sources_size);

  return track;
}

static EmberFrameId
add_marker_frame (EmberBuilder *self, const char *name)
{
  EmberFrame frame = { .name = ember_builder_add_string (self, name, -1), .category = EMBER_CATEGORY_MARKER };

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
  thread->frame = add_marker_frame (self, thread->name);
  thread->process_frame = add_marker_frame (self, thread->process_name);
}

/* Drafts are in the order of their threads, so the threads that have rows close up in place. */
static void
adopt_tracks (EmberBuilder *self)
{
  EmberProfileStore *store = self->store;
  EmberThread *threads = (EmberThread *) (gpointer) store->threads->data;
  guint32 previous = EMBER_NONE;
  guint32 n_threads = 0;

  for (guint i = 0; i < self->drafts->len; i++)
    {
      EmberDraft *draft = get_draft (self, i);
      EmberTrack track;

      if (draft->n_rows == 0)
        continue;

      if (draft->thread != previous)
        {
          previous = draft->thread;
          threads[n_threads] = threads[previous];
          threads[n_threads].first_track = store->tracks->len;
          name_thread (self, &threads[n_threads++]);
        }

      track = adopt_draft (store, draft);
      track.thread = n_threads - 1;
      threads[track.thread].n_tracks++;
      g_array_append_val (store->tracks, track);

      ember_builder_include_time (self, ember_track_get_time (&track, 0));
      ember_builder_include_time (self, ember_track_get_time (&track, track.n_rows - 1));
    }

  g_array_set_size (store->threads, n_threads);
}

static void
adopt_stacks (EmberBuilder *self)
{
  EmberProfile *profile = &self->store->public;
  gsize size = self->stacks.n_nodes * sizeof (EmberStack);
  EmberSlab slab = { 0 };
  EmberStack *stacks = ember_slab_ensure (&slab, size);

  for (guint32 id = 1; id < self->stacks.n_nodes; id++)
    {
      const EmberTrieNode *node = &self->stacks.nodes[id];

      stacks[id] = (EmberStack){ node->parent, node->key, stacks[node->parent].depth + 1 };
    }

  profile->n_stacks = self->stacks.n_nodes;
  profile->stacks = ember_profile_store_adopt (self->store, &slab, size);
}

static EmberFeature
find_features (const EmberProfile *profile)
{
  EmberFeature features = profile->counts.functions->len == 0 ? EMBER_FEATURE_STACKS : 0;

  if (profile->n_tracks > 0)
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
  profile->features = find_features (profile);

  if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    {
      profile->start_ns = self->first_ns;
      profile->end_ns = self->last_ns;
      if (profile->end_ns - profile->start_ns > EMBER_MAX_MAGNITUDE)
        ember_job_fail (self->job, EMBER_ERROR_LIMIT,
                        _ ("The timeline is longer than the limit of 146 years"));
    }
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
  g_clear_pointer (&self->warning_prefix, g_free);

  if (!ember_job_check (self->job, error))
    return NULL;

  seal_drafts (self);
  if (!ember_job_check (self->job, error) || !check_content (self, error))
    return NULL;

  settle_metrics (self);
  if (!ember_job_check (self->job, error))
    return NULL;

  adopt_tracks (self);
  adopt_stacks (self);
  publish (self);

  return ember_job_check (self->job, error) ? ember_profile_ref (&self->store->public) : NULL;
}
