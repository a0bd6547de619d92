/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Brings the weights of all tracks to common metrics and scales, and sees that their sums fit. */

#include "ember-builder-private.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"

void
ember_builder_end_part (EmberBuilder *self)
{
  for (; self->first_track_of_part < self->track_builders->len; self->first_track_of_part++)
    {
      EmberTrackBuilder *track_builder = ember_builder_get_track (self, self->first_track_of_part);

      for (guint i = 0; i < track_builder->sources->len; i++)
        {
          EmberTrackBuilderSource *source =
              &g_array_index (track_builder->sources, EmberTrackBuilderSource, i);
          EmberMetricFlags flags =
              g_array_index (self->metric_uses, EmberMetricUse, source->metric).part_flags;

          source->is_stateless =
              track_builder->is_stateless || (flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU)) == 0;
        }
    }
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
  for (guint i = 0; i < self->track_builders->len; i++)
    {
      GArray *sources = ember_builder_get_track (self, i)->sources;

      for (guint j = sources->len; j-- > 0;)
        {
          EmberTrackBuilderSource *source = &g_array_index (sources, EmberTrackBuilderSource, j);

          source->metric = new_index[source->metric];
          if (source->metric == EMBER_NONE)
            g_array_remove_index_fast (sources, j);
        }
    }
}

typedef void (*SourceFunc) (EmberTrackBuilder *track_builder, EmberTrackBuilderSource *source,
                            EmberMetric *metric, EmberInt128 *sum);

static void
visit_sources (EmberBuilder *self, SourceFunc func, EmberInt128 *sums)
{
  for (guint i = 0; i < self->track_builders->len; i++)
    {
      EmberTrackBuilder *track_builder = ember_builder_get_track (self, i);

      for (guint j = 0; j < track_builder->sources->len; j++)
        {
          EmberTrackBuilderSource *source =
              &g_array_index (track_builder->sources, EmberTrackBuilderSource, j);

          func (track_builder, source, &g_array_index (self->store->metrics, EmberMetric, source->metric),
                &sums[source->metric]);
        }
    }
}

static void
describe_metric (EmberTrackBuilder *track_builder, EmberTrackBuilderSource *source, EmberMetric *metric,
                 EmberInt128 *sum)
{
  metric->has_calls |= track_builder->kind == EMBER_TRACK_CALLS;
  if (track_builder->has_estimated_calls)
    metric->flags |= EMBER_METRIC_ESTIMATED_CALLS;
  source->is_stateless &= (metric->flags & EMBER_METRIC_STATES) != 0;
  metric->states |= source->is_stateless ? 1U << EMBER_STATE_UNKNOWN : track_builder->states;
  if (source->kind == EMBER_SOURCE_ELAPSED_SPLIT)
    metric->states |= 1U << EMBER_STATE_OFF_CPU;
  metric->scale = MAX (metric->scale, track_builder->time_scale);
  if (source->kind == EMBER_SOURCE_COLUMN)
    metric->scale = MAX (
        metric->scale, g_array_index (track_builder->columns, EmberTrackBuilderColumn, source->column).scale);
}

static EmberInt128
magnitude (EmberInt128 value)
{
  return value < 0 ? -value : value;
}

static void
scale_and_sum (EmberTrackBuilder *track_builder, EmberTrackBuilderSource *source, EmberMetric *metric,
               EmberInt128 *sum)
{
  EmberTrack track = ember_track_builder_view (track_builder);

  if (source->kind == EMBER_SOURCE_COLUMN)
    {
      ember_track_builder_raise_scale (track_builder, source->column, metric->scale);
      *sum += g_array_index (track_builder->columns, EmberTrackBuilderColumn, source->column).magnitude;
    }
  else if (source->kind == EMBER_SOURCE_CONSTANT)
    {
      for (guint i = 0; i < metric->scale; i++)
        if (__builtin_mul_overflow (source->constant, 10, &source->constant))
          source->constant = G_MAXINT64;
      *sum += magnitude (source->constant) * track.n_rows;
    }
  else if (track_builder->time_scale != metric->scale)
    ember_job_fail (track_builder->job, EMBER_ERROR_MISMATCH,
                    _ ("Cannot merge: “%s” has fractions in one file, and whole-numbered calls in another"),
                    metric->name);
  else if (track.n_rows > 0)
    *sum += ember_track_get_time (&track, track.n_rows - 1) - ember_track_get_time (&track, 0);
}

/* The entries of all tables of counts begin with their metric. */
static void
renumber_counts (GArray *table, const guint32 *new_index)
{
  gsize size = g_array_get_element_size (table);
  guint n_kept = 0;

  for (guint i = 0; i < table->len; i++)
    {
      guint32 *metric = (gpointer) (table->data + i * size);

      *metric = new_index[*metric];
      if (*metric != EMBER_NONE)
        memmove (table->data + n_kept++ * size, metric, size);
    }

  g_array_set_size (table, n_kept);
}

/* The largest of the sums that the tables of counts can give rise to in a metric. */
static EmberInt128
sum_counts (const EmberCounts *counts, guint32 metric)
{
  EmberInt128 of_functions = 0, of_edges = 0, of_lines = 0;

  for (guint i = 0; i < counts->functions->len; i++)
    {
      const EmberFunctionCount *count = &g_array_index (counts->functions, EmberFunctionCount, i);

      if (count->metric == metric)
        of_functions += MAX (magnitude (count->self), magnitude (count->total));
    }

  for (guint i = 0; i < counts->edges->len; i++)
    if (g_array_index (counts->edges, EmberEdgeCount, i).metric == metric)
      of_edges += magnitude (g_array_index (counts->edges, EmberEdgeCount, i).weight);

  for (guint i = 0; i < counts->lines->len; i++)
    {
      const EmberLineCount *count = &g_array_index (counts->lines, EmberLineCount, i);

      if (count->metric == metric || counts->weight_per_count[metric] != 0)
        of_lines += MAX (magnitude (count->self), magnitude (count->total));
    }

  of_lines = MIN (of_lines, G_MAXINT64) * MAX (magnitude (counts->weight_per_count[metric]), 1);
  return MAX (of_functions, MAX (of_edges, of_lines));
}

void
ember_builder_settle_metrics (EmberBuilder *self)
{
  g_autofree guint32 *new_index = keep_common_metrics (self);
  const EmberCounts *counts = &self->store->public.counts;
  EmberInt128 sums[EMBER_MAX_METRICS] = { 0 };

  renumber_counts (counts->functions, new_index);
  renumber_counts (counts->edges, new_index);
  renumber_counts (counts->lines, new_index);
  renumber_sources (self, new_index);
  visit_sources (self, describe_metric, sums);
  visit_sources (self, scale_and_sum, sums);

  for (guint32 i = 0; i < self->store->metrics->len; i++)
    {
      EmberMetric *metric = &g_array_index (self->store->metrics, EmberMetric, i);
      EmberInt128 sum = MAX (sums[i], sum_counts (counts, i));

      metric->magnitude = (gint64) MIN (sums[i] > 0 ? sums[i] : sum, G_MAXINT64);
      if (sum > EMBER_MAX_MAGNITUDE)
        ember_job_fail (self->job, EMBER_ERROR_LIMIT,
                        _ ("The weights of “%s” are too large: their sum would overflow"), metric->name);
    }
}
