/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-match-density.h"

#include <math.h>

struct _EmberMatchDensity
{
  EmberMatchDensityQuestion *question;
  gint64 *bins;
};

EmberMatchDensityQuestion *
ember_match_density_question_copy (const EmberMatchDensityQuestion *question)
{
  EmberMatchDensityQuestion *self = g_memdup2 (question, sizeof *question);

  ember_time_index_ref (self->time_index);
  ember_search_ref (self->search);
  g_array_ref (self->threads);

  return self;
}

void
ember_match_density_question_free (EmberMatchDensityQuestion *self)
{
  ember_time_index_unref (self->time_index);
  ember_search_unref (self->search);
  g_array_unref (self->threads);
  g_free (self);
}

EmberMatchDensity *
ember_match_density_new (const EmberMatchDensityQuestion *question, EmberJob *job)
{
  g_autoptr (EmberMatches) matches =
      ember_matches_new (question->search, ember_time_index_get_profile (question->time_index), job);
  gint64 *bins = ember_time_index_dup_match_density (
      question->time_index, matches, question->by, (gpointer) question->threads->data, question->threads->len,
      question->range, question->n_bins, job);
  EmberMatchDensity *self;

  if (bins == NULL || !ember_job_poll (job))
    {
      g_free (bins);
      return NULL;
    }

  self = g_atomic_rc_box_new (EmberMatchDensity);
  *self = (EmberMatchDensity){ ember_match_density_question_copy (question), bins };

  return self;
}

EmberMatchDensity *
ember_match_density_ref (EmberMatchDensity *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
density_clear (gpointer data)
{
  EmberMatchDensity *self = data;

  ember_match_density_question_free (self->question);
  g_free (self->bins);
}

void
ember_match_density_unref (EmberMatchDensity *self)
{
  g_atomic_rc_box_release_full (self, density_clear);
}

static const gint64 *
find_bins (const EmberMatchDensity *self, guint32 thread)
{
  for (guint i = 0; i < self->question->threads->len; i++)
    if (g_array_index (self->question->threads, guint32, i) == thread)
      return self->bins + (gsize) i * self->question->n_bins;

  return NULL;
}

void
ember_match_density_get_shares (const EmberMatchDensity *self, guint32 thread, EmberRange range,
                                guint n_columns, float *shares)
{
  const EmberMatchDensityQuestion *question = self->question;
  const gint64 *bins = find_bins (self, thread);
  double bin_ns = (double) (question->range.end_ns - question->range.start_ns) / question->n_bins;
  double column_ns = (double) (range.end_ns - range.start_ns) / n_columns;

  for (guint column = 0; column < n_columns; column++)
    {
      double bin = floor (((double) (range.start_ns - question->range.start_ns) + (column + 0.5) * column_ns)
                          / bin_ns);

      shares[column] = bins != NULL && bin >= 0 && bin < question->n_bins
                           ? MIN (bins[(gsize) bin] / floor (bin_ns), 1)
                           : 0;
    }
}
