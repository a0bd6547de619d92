/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-outline-private.h"

#include <string.h>

#include "ember-numbers.h"
#include "ember-parallel.h"

typedef struct
{
  EmberOutline *outline;
  EmberJob *job;
} Build;

static void
add_strand (EmberLane *lane, const Build *build, const EmberTrack *track)
{
  EmberStrand *strand = &lane->strands[lane->n_strands];
  EmberStrandCursor cursor = { 0 };
  EmberWeight total;

  if (track == NULL)
    return;

  lane->n_strands++;
  if (!ember_strand_init (strand, build->outline->profile, track, build->outline->jumps, build->job))
    return;

  total = ember_strand_sum_until (strand, &cursor, build->outline->profile->end_ns);
  lane->on_cpu_ns += ember_weight_get_on_cpu (&total);
}

/* Of a thread's several kinds of samples, those that the default metric counts. */
static const EmberTrack *
find_samples (const EmberProfile *profile, guint32 thread)
{
  const EmberThread *owner = &profile->threads[thread];

  for (guint32 i = owner->first_track; i < owner->first_track + owner->n_tracks; i++)
    if (profile->tracks[i].kind == EMBER_TRACK_SAMPLES
        && profile->tracks[i].sources[0].kind != EMBER_SOURCE_NONE)
      return &profile->tracks[i];

  return ember_profile_find_track (profile, thread, EMBER_TRACK_SAMPLES);
}

static void
build_lane (gsize thread, guint worker, gpointer user_data)
{
  const Build *build = user_data;
  const EmberProfile *profile = build->outline->profile;
  const EmberTrack *calls = ember_profile_find_track (profile, thread, EMBER_TRACK_CALLS);
  EmberLane *lane = &build->outline->lanes[thread];

  if (calls != NULL)
    {
      add_strand (lane, build, calls);
      return;
    }

  add_strand (lane, build, find_samples (profile, thread));
  add_strand (lane, build, ember_profile_find_track (profile, thread, EMBER_TRACK_SPANS));
}

static int
compare_busy (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberLane *lanes = user_data;
  gint64 left = lanes[*(const guint32 *) a].on_cpu_ns;
  gint64 right = lanes[*(const guint32 *) b].on_cpu_ns;

  return EMBER_COMPARE (right, left);
}

EmberOutline *
ember_outline_new (EmberProfile *profile, EmberJob *job)
{
  g_autoptr (EmberOutline) self = NULL;

  g_return_val_if_fail (ember_profile_has (profile, EMBER_FEATURE_TIMELINE), NULL);

  self = g_atomic_rc_box_new0 (EmberOutline);
  self->profile = ember_profile_ref (profile);
  self->lanes = g_new0 (EmberLane, profile->n_threads);
  self->busiest = g_new (guint32, profile->n_threads);

  for (guint32 i = 0; i < profile->n_tracks && self->jumps == NULL; i++)
    if (profile->tracks[i].kind != EMBER_TRACK_CALLS)
      self->jumps = ember_strand_make_jumps (profile);

  ember_job_expect (job, profile->n_rows);
  ember_parallel_for (profile->n_threads, build_lane, &(Build){ self, job });

  for (guint32 i = 0; i < profile->n_threads; i++)
    self->busiest[i] = i;
  g_qsort_with_data (self->busiest, (int) profile->n_threads, sizeof (guint32), compare_busy, self->lanes);

  return ember_job_poll (job) ? g_steal_pointer (&self) : NULL;
}

EmberOutline *
ember_outline_ref (EmberOutline *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
outline_clear (gpointer data)
{
  EmberOutline *self = data;

  for (guint32 thread = 0; thread < self->profile->n_threads; thread++)
    for (guint i = 0; i < self->lanes[thread].n_strands; i++)
      ember_strand_clear (&self->lanes[thread].strands[i]);

  g_free (self->lanes);
  g_free (self->busiest);
  g_free (self->jumps);
  ember_profile_unref (self->profile);
}

void
ember_outline_unref (EmberOutline *self)
{
  g_atomic_rc_box_release_full (self, outline_clear);
}

EmberProfile *
ember_outline_get_profile (const EmberOutline *self)
{
  return self->profile;
}

gsize
ember_outline_get_size (const EmberOutline *self)
{
  gsize size = 0;

  for (guint32 thread = 0; thread < self->profile->n_threads; thread++)
    size += self->lanes[thread].strands[0].size + self->lanes[thread].strands[1].size;

  return size;
}

const guint32 *
ember_outline_get_busiest (const EmberOutline *self)
{
  return self->busiest;
}

guint32
ember_outline_get_max_depth (const EmberOutline *self, guint32 thread)
{
  return MAX (self->lanes[thread].strands[0].max_depth, self->lanes[thread].strands[1].max_depth);
}

void
ember_outline_get_activity (const EmberOutline *self, guint32 thread, EmberRange range, guint n_bins,
                            EmberWeight *bins)
{
  const EmberLane *lane = &self->lanes[thread];
  EmberRuler ruler = ember_outline_make_ruler (self, range, n_bins);

  memset (bins, 0, n_bins * sizeof (EmberWeight));

  for (const EmberStrand *strand = lane->strands; strand < lane->strands + lane->n_strands; strand++)
    {
      EmberStrandCursor cursor = { 0 };
      EmberWeight before = ember_strand_sum_until (strand, &cursor, ruler.start_ns);

      for (guint bin = 0; bin < n_bins; bin++)
        {
          EmberWeight after =
              ember_strand_sum_until (strand, &cursor, ember_ruler_get_edge (&ruler, bin + 1));

          for (guint state = 0; state < EMBER_N_STATES; state++)
            bins[bin].by_state[state] += after.by_state[state] - before.by_state[state];
          before = after;
        }
    }
}

EmberBox
ember_outline_make_box (const EmberOutline *self, const EmberStrand *strand, gsize row, guint32 depth)
{
  EmberBox box = { .thread = strand->track->thread,
                   .stack = ember_strand_climb (strand, ember_strand_get_stack (strand, row), depth) };

  ember_strand_find_ends (strand, row, depth, &box.range.start_ns, &box.range.end_ns);
  box.range.end_ns = MIN (box.range.end_ns, self->profile->end_ns) - self->profile->start_ns;
  box.range.start_ns -= self->profile->start_ns;

  return box;
}

gboolean
ember_outline_find_box (const EmberOutline *self, guint32 thread, gint64 time_ns, guint32 depth,
                        EmberBox *box)
{
  const EmberLane *lane = &self->lanes[thread];
  gint64 clock_ns = ember_outline_to_clock (self, time_ns);

  /* Spans are measured, and samples only stand for a while, so spans lie on top. */
  for (guint i = lane->n_strands; depth > 0 && i-- > 0;)
    {
      const EmberStrand *strand = &lane->strands[i];
      gsize row = ember_strand_find_row (strand, clock_ns);

      if (ember_track_get_time (strand->track, row) <= clock_ns
          && clock_ns < ember_strand_get_end (strand, row)
          && strand->stacks[ember_strand_get_stack (strand, row)].depth >= depth)
        {
          *box = ember_outline_make_box (self, strand, row, depth);
          return TRUE;
        }
    }

  return FALSE;
}
