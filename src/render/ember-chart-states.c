/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-chart-states.h"

#include <math.h>

#include "ember-bisect.h"

#define MIN_WAIT_PX 3

void
ember_chart_states_init (EmberChartStates *self, const EmberChart *chart, double left_px)
{
  guint n_pixels = (guint) chart->axis.width_px + 1;

  *self = (EmberChartStates){
    .stretches = g_array_new (FALSE, FALSE, sizeof (EmberStretch)),
    .chart = chart,
    .left_px = left_px,
    .waits = g_array_new (FALSE, FALSE, sizeof (EmberStretch)),
    .box_waits = g_array_new (FALSE, FALSE, sizeof (EmberStretch)),
    .n_pixels = n_pixels,
    .innermost = g_new (guint32, n_pixels),
  };
}

void
ember_chart_states_clear (EmberChartStates *self)
{
  g_clear_pointer (&self->stretches, g_array_unref);
  g_clear_pointer (&self->waits, g_array_unref);
  g_clear_pointer (&self->box_waits, g_array_unref);
  g_clear_pointer (&self->innermost, g_free);
}

/* First decides between on and off the CPU, then picks the longest state of that kind. EMBER_N_STATES if the
 * weight is zero. */
static EmberState
get_main_state (const EmberWeight *weight)
{
  gboolean on_cpu = ember_weight_get_on_cpu (weight) >= ember_weight_get_off_cpu (weight);
  EmberState main_state = EMBER_N_STATES;
  gint64 most = 0;

  if (2 * weight->by_state[EMBER_STATE_UNKNOWN] > ember_weight_get_sum (weight))
    return EMBER_STATE_UNKNOWN;

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (ember_state_is_on_cpu (state) == on_cpu && weight->by_state[state] > most)
      {
        most = weight->by_state[state];
        main_state = state;
      }

  return main_state;
}

static void
find_stretches (EmberChartStates *self, guint32 thread)
{
  const EmberAxis *axis = &self->chart->axis;
  guint n_bins = CLAMP (axis->range.end_ns - axis->range.start_ns, 1, (gint64) axis->width_px);
  g_autofree EmberWeight *bins = g_new0 (EmberWeight, n_bins);
  double bin_px = axis->width_px / n_bins;

  ember_time_index_get_rough_activity (self->chart->lanes->time_index, thread, axis->range, n_bins, bins);
  g_array_set_size (self->stretches, 0);
  g_array_set_size (self->waits, 0);

  for (guint start = 0, end; start < n_bins; start = end)
    {
      EmberState state = get_main_state (&bins[start]);
      EmberStretch stretch;

      for (end = start + 1; end < n_bins && get_main_state (&bins[end]) == state;)
        end++;

      if (state == EMBER_N_STATES)
        continue;

      stretch = (EmberStretch){ self->left_px + start * bin_px, self->left_px + end * bin_px, state };
      g_array_append_val (self->stretches, stretch);
      if (!ember_state_is_on_cpu (state) && (end - start) * bin_px >= MIN_WAIT_PX)
        g_array_append_val (self->waits, stretch);
    }
}

/* The whole pixels whose middle lies in the box. */
static void
find_pixels (const EmberChartStates *self, const EmberBox *box, guint *first, guint *end)
{
  EmberRect rect = ember_chart_get_rect (self->chart, box->range, 0, 0);

  *first = (guint) round (rect.x);
  *end = MIN ((guint) round (rect.x + rect.width), self->n_pixels);
}

static void
find_innermost (const EmberChartStates *self, const GArray *boxes)
{
  memset (self->innermost, 0, self->n_pixels * sizeof (guint32));

  for (guint i = 0; i < boxes->len && self->waits->len > 0; i++)
    {
      const EmberBox *box = &g_array_index (boxes, EmberBox, i);
      guint32 depth = ember_box_get_depth (box, self->chart->lanes->time_index);
      guint x, end;

      for (find_pixels (self, box, &x, &end); x < end; x++)
        self->innermost[x] = MAX (self->innermost[x], depth);
    }
}

void
ember_chart_states_read (EmberChartStates *self, guint32 thread, const GArray *boxes)
{
  find_stretches (self, thread);
  find_innermost (self, boxes);
}

/* The index of the first wait that ends after @x. */
static guint
find_wait (const EmberChartStates *self, double x)
{
  return EMBER_FIND_FIRST_NOT (i, self->waits->len, g_array_index (self->waits, EmberStretch, i).end_px <= x);
}

void
ember_chart_states_mark_waits (const EmberChartStates *self, const EmberBox *box, EmberTile *tile)
{
  GArray *parts = g_array_set_size (self->box_waits, 0);
  guint32 depth = ember_box_get_depth (box, self->chart->lanes->time_index);
  guint first, end;

  find_pixels (self, box, &first, &end);
  for (guint i = find_wait (self, self->left_px + first); i < self->waits->len; i++)
    {
      const EmberStretch *wait = &g_array_index (self->waits, EmberStretch, i);
      guint x = MAX (first, (guint) round (wait->start_px - self->left_px));
      guint stop = MIN (end, (guint) round (wait->end_px - self->left_px));

      if (x >= end)
        break;

      for (guint start = x; x < stop; start = ++x)
        {
          while (x < stop && self->innermost[x] == depth)
            x++;
          if (x - start >= MIN_WAIT_PX)
            g_array_append_vals (parts,
                                 &(EmberStretch){ self->left_px + start, self->left_px + x, wait->state }, 1);
        }
    }

  tile->stretches = (gpointer) parts->data;
  tile->n_stretches = parts->len;
}
