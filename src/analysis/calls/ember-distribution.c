/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-distribution.h"

#include <math.h>

static void
swap (gint64 *a, gint64 *b)
{
  gint64 first = *a;

  *a = *b;
  *b = first;
}

/* Three-way, because many calls take exactly as long as each other. */
gint64
ember_distribution_select (gint64 *values, gsize n_values, gsize rank)
{
  gsize low = 0;
  gsize high = n_values;

  for (;;)
    {
      gint64 pivot = values[low + (gsize) (g_random_double () * (high - low - 1))];
      gsize less_end = low;
      gsize greater_start = high;

      for (gsize i = low; i < greater_start;)
        {
          if (values[i] < pivot)
            swap (&values[i++], &values[less_end++]);
          else if (values[i] > pivot)
            swap (&values[i], &values[--greater_start]);
          else
            i++;
        }

      if (rank < less_end)
        high = less_end;
      else if (rank >= greater_start)
        low = greater_start;
      else
        return pivot;
    }
}

static guint
lay_out_bins (EmberBand span, EmberBin *bins)
{
  long double first = MAX (span.low, 1);
  long double ratio = (span.high + 1) / first;
  guint n_bins = 0;
  gint64 low = span.low;

  for (guint i = 1; i <= EMBER_CALLS_MAX_BINS; i++)
    {
      gint64 next = i < EMBER_CALLS_MAX_BINS
                        ? llroundl (first * powl (ratio, (long double) i / EMBER_CALLS_MAX_BINS))
                        : span.high + 1;

      if (next > low)
        {
          bins[n_bins++] = (EmberBin){ { low, next - 1 }, 0 };
          low = next;
        }
    }

  return n_bins;
}

guint
ember_distribution_count (const gint64 *values, gsize n_values, EmberBand span, EmberBin *bins)
{
  guint n_bins = lay_out_bins (span, bins);

  for (gsize i = 0; i < n_values; i++)
    {
      guint bin = 0;

      for (guint step = 1U << (g_bit_storage (EMBER_CALLS_MAX_BINS) - 1); step > 0; step /= 2)
        if (bin + step < n_bins && bins[bin + step].band.low <= values[i])
          bin += step;

      bins[bin].count++;
    }

  return n_bins;
}
