/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "figures.h"

#include <sys/resource.h>

void
bench_print (const char *name, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_print ("%s %s\n", name, g_ascii_formatd (text, sizeof text, "%.12g", value));
}

void
bench_print_peak (const char *name)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  bench_print (name, (double) usage.ru_maxrss * 1024);
}

double
bench_get_ms_since (gint64 began_us)
{
  return (double) (g_get_monotonic_time () - began_us) / G_TIME_SPAN_MILLISECOND;
}

GArray *
bench_times_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (double));
}

void
bench_times_add_since (GArray *times_ms, gint64 began_us)
{
  double time_ms = bench_get_ms_since (began_us);

  g_array_append_val (times_ms, time_ms);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  double left = *(const double *) a;
  double right = *(const double *) b;

  return (left > right) - (left < right);
}

/* By nearest rank. */
static void
print_percentile (const char *name, const char *suffix, GArray *sorted_ms, guint percent)
{
  g_autofree char *full_name = g_strconcat (name, suffix, NULL);

  bench_print (full_name, g_array_index (sorted_ms, double, (sorted_ms->len * percent + 99) / 100 - 1));
}

void
bench_times_print (const char *name, GArray *times_ms)
{
  if (times_ms->len == 0)
    return;

  g_array_sort (times_ms, compare_times);
  print_percentile (name, "_median_ms", times_ms, 50);
  print_percentile (name, "_p95_ms", times_ms, 95);
  print_percentile (name, "_max_ms", times_ms, 100);
}
