/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-interval.h"

#include "ember-numbers.h"

/* So many gaps between samples are enough to judge by, and so few are not. */
#define MAX_GAPS 8192
#define MIN_GAPS 4

/* Two lengths agree if the longer is at most this many times the shorter. */
#define TOLERANCE 1.25

/* The time from the sample at @row to the next, divided by the number of samples that it stands for. */
static gint64
get_gap (const EmberGeckoTable *samples, guint32 row)
{
  gint64 from_ns = ember_gecko_table_get (samples, EMBER_GECKO_TIME, row);
  gint64 to_ns = ember_gecko_table_get (samples, EMBER_GECKO_TIME, row + 1);
  gint64 weight = ember_gecko_table_get (samples, EMBER_GECKO_WEIGHT, row);
  gint64 gap_ns = from_ns != EMBER_JSON_MISSING && to_ns != EMBER_JSON_MISSING
                      ? to_ns - from_ns
                      : ember_gecko_table_get (samples, EMBER_GECKO_TIME_DELTA, row + 1);

  if (weight == EMBER_JSON_MISSING)
    return gap_ns;

  return weight > 0 && gap_ns > 0 ? ember_saturate ((EmberInt128) gap_ns * EMBER_GECKO_ONE / weight) : 0;
}

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* An even selection from all threads, sorted. */
static GArray *
collect_gaps (const EmberGeckoProcess *process)
{
  GArray *gaps = g_array_new (FALSE, FALSE, sizeof (gint64));
  guint64 n_rows = 0;
  guint64 step;

  for (guint i = 0; i < process->threads->len; i++)
    n_rows += ((const EmberGeckoThread *) process->threads->pdata[i])->samples.n_rows;

  /* An odd step, since samply writes the samples of a wait in pairs. */
  step = (n_rows / MAX_GAPS) | 1;

  for (guint i = 0; i < process->threads->len; i++)
    {
      const EmberGeckoTable *samples = &((const EmberGeckoThread *) process->threads->pdata[i])->samples;

      for (guint64 row = 0; samples->weighing == EMBER_GECKO_WEIGHS_SAMPLES && row + 1 < samples->n_rows;
           row += step)
        {
          gint64 gap_ns = get_gap (samples, row);

          if (gap_ns > 0)
            g_array_append_val (gaps, gap_ns);
        }
    }

  g_array_sort (gaps, compare_gaps);
  return gaps;
}

static gint64
get_percentile (const GArray *gaps, guint percent)
{
  return g_array_index (gaps, gint64, (gsize) gaps->len * percent / 100);
}

static gboolean
is_clearly_less (gint64 shorter_ns, gint64 longer_ns)
{
  return (double) shorter_ns * TOLERANCE < (double) longer_ns;
}

/* A sampler of running threads leaves long gaps wherever they wait. So the interval is only taken to be
 * longer than stated if nearly all gaps are. */
static gboolean
contradicts (const GArray *gaps, gint64 stated_ns)
{
  if (gaps->len < MIN_GAPS || is_clearly_less (get_percentile (gaps, 25), get_percentile (gaps, 75)))
    return FALSE;

  return is_clearly_less (get_percentile (gaps, 50), stated_ns)
         || is_clearly_less (stated_ns, get_percentile (gaps, 5));
}

gint64
ember_gecko_check_interval (const EmberGeckoProcess *process, gint64 stated_ns, gboolean is_untrusted)
{
  g_autoptr (GArray) gaps = collect_gaps (process);

  if (is_untrusted)
    return gaps->len > 0 ? get_percentile (gaps, 50) : 0;

  return contradicts (gaps, MAX (stated_ns, 0)) ? get_percentile (gaps, 50) : stated_ns;
}
