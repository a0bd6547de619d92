/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds what samples stand for: how many lie behind the weights of each metric, which tells how much those
 * vary by chance, and how long the last ones last. */

#include "ember-builder-private.h"

#include <math.h>

#include "ember-numbers.h"

/* Weights that differ by less than this fraction are one interval, rounded. */
#define ROUNDING 1e-3

typedef struct
{
  double weight;
  double n_samples;
  double lightest; /* of one sample */
  double heaviest;
  guint states;
  gboolean has_sums; /* some rows may stand for any number of samples */
} Sampling;

static gint64
get_weight (const EmberSource *source, gsize row)
{
  return source->kind == EMBER_SOURCE_COLUMN ? source->column[row] : source->constant;
}

/* @counts has the number of samples in each row. Without it each row is one, but waits were measured. */
static void
add_track (Sampling *self, const EmberTrack *track, const EmberSource *weights, const EmberSource *counts)
{
  for (gsize row = 0; row < track->n_rows; row++)
    {
      EmberState state =
          weights->has_unknown_state ? EMBER_STATE_UNKNOWN : ember_row_get_state (track->rows[row]);
      double weight = fabs ((double) get_weight (weights, row));
      double count =
          counts != NULL ? fabs ((double) get_weight (counts, row)) : !ember_state_is_off_cpu (state);

      if (weight == 0 || count == 0)
        continue;

      self->weight += weight;
      self->n_samples += count;
      self->lightest = MIN (self->lightest, weight / count);
      self->heaviest = MAX (self->heaviest, weight / count);
      self->states |= 1U << state;
    }
}

static void
weigh_samples (const EmberProfile *profile, EmberMetric *metric, guint32 index)
{
  guint32 counter = ember_profile_find_metric (profile, "samples");
  Sampling sampling = { .lightest = INFINITY, .has_sums = (metric->flags & EMBER_METRIC_SUMS) != 0 };

  for (const EmberTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    {
      const EmberSource *weights = &track->sources[index];
      gboolean is_counted = counter != EMBER_NONE && profile->metrics[counter].scale == 0
                            && track->sources[counter].kind != EMBER_SOURCE_NONE;

      if (track->kind != EMBER_TRACK_SAMPLES || weights->kind == EMBER_SOURCE_NONE)
        continue;
      if (!is_counted && !track->on_timeline && weights->kind == EMBER_SOURCE_COLUMN)
        return;

      sampling.has_sums |= !track->on_timeline;
      add_track (&sampling, track, weights, is_counted ? &track->sources[counter] : NULL);
    }

  /* Where rows are sums, their counts are trusted only if they give every sample the same weight. */
  if (sampling.n_samples > 0
      && (!sampling.has_sums || sampling.heaviest <= sampling.lightest * (1 + ROUNDING)))
    {
      metric->weight_per_sample = sampling.weight / sampling.n_samples;
      metric->sampled_states = sampling.states;
    }
}

void
ember_builder_weigh_samples (EmberBuilder *self)
{
  const EmberProfile *profile = &self->store->public;

  for (guint32 i = 0; i < profile->n_metrics && ember_job_poll (self->job); i++)
    {
      EmberMetric *metric = &g_array_index (self->store->metrics, EmberMetric, i);
      gboolean is_count =
          metric->unit == EMBER_UNIT_COUNT && metric->scale == 0
          && (g_str_equal (metric->name, "samples") || (metric->flags & EMBER_METRIC_BASELINE) != 0);

      if (is_count || !ember_profile_has (profile, EMBER_FEATURE_STACKS))
        {
          metric->weight_per_sample = is_count ? 1 : (double) profile->counts.weight_per_count[i];
          metric->sampled_states = G_MAXUINT;
        }
      else if (!metric->has_calls)
        weigh_samples (profile, metric, i);
    }
}

/* Some formats weigh a sample by the time until the next, and some by the time since the last. A wait is
 * mostly reported when it ends. */
static gboolean
weighs_time_before (const EmberTrack *track, double weight)
{
  gsize last = track->n_rows - 1;
  double gap_ns =
      (double) ember_track_get_time (track, last) - (double) ember_track_get_time (track, last - (last > 0));

  return ember_state_is_off_cpu (ember_row_get_state (track->rows[last]))
         || fabs (weight - gap_ns) <= gap_ns / 8;
}

/* Where a weight is the time before its sample, the track need only be as long as the sum of its weights. */
static gint64
find_end (const EmberTrack *track, const EmberSource *lengths)
{
  gint64 length_ns = MAX (get_weight (lengths, track->n_rows - 1), 0);
  gint64 end_ns = ember_saturating_add (ember_track_get_time (track, track->n_rows - 1), length_ns);
  gint64 summed_end_ns = ember_track_get_time (track, 0);

  if (lengths->kind != EMBER_SOURCE_COLUMN || !weighs_time_before (track, (double) length_ns))
    return end_ns;

  for (gsize row = 0; row < track->n_rows; row++)
    summed_end_ns = ember_saturating_add (summed_end_ns, lengths->column[row]);
  return MIN (end_ns, summed_end_ns);
}

gint64
ember_builder_find_end_of_samples (EmberBuilder *self)
{
  const EmberProfile *profile = &self->store->public;
  gint64 end_ns = G_MININT64;

  for (const EmberTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    for (guint32 i = 0; track->kind == EMBER_TRACK_SAMPLES && i < profile->n_metrics; i++)
      if (profile->metrics[i].unit == EMBER_UNIT_NANOSECONDS && track->sources[i].kind != EMBER_SOURCE_NONE)
        {
          end_ns = MAX (end_ns, find_end (track, &track->sources[i]));
          break;
        }

  return MIN (end_ns, MIN (profile->start_ns, 0) + EMBER_MAX_MAGNITUDE);
}
