/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stackprof-summary.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-skipped.h"
#include "ember-stackprof-dump.h"
#include "ember-unread.h"

/* StackProf keeps only so many of the innermost frames. */
#define MAX_DEPTH 2048

/* So many samples are enough to judge the interval by, and so few are not. */
#define MAX_DELTAS 8192
#define MIN_DELTAS 20

static int
compare_deltas (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
add_interval (EmberBuilder *builder, const EmberStackprofDump *dump)
{
  if (g_str_equal (dump->mode, "object"))
    ember_builder_add_fact (builder, "interval", _ ("Interval"),
                            ngettext ("%ld allocation", "%ld allocations", dump->interval),
                            (glong) dump->interval);
  else
    ember_builder_add_fact (builder, "interval", _ ("Interval"), _ ("%ld µs"), (glong) dump->interval);
}

/* In the mode "cpu" a sample weighs the interval, but the kernel's timer may be too coarse for that. A
 * program that waits has long deltas too, so nearly all must be long, and about equally so. */
static void
check_cpu_interval (EmberBuilder *builder, const EmberStackprofDump *dump)
{
  g_autoptr (GArray) deltas = NULL;
  gint64 low_us, median_us;

  if (dump->deltas_us == NULL || dump->interval == 0 || dump->n_raw_samples < MIN_DELTAS)
    return;

  deltas = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (gint64 i = 0; i < dump->n_raw_samples; i += dump->n_raw_samples / MAX_DELTAS + 1)
    g_array_append_vals (deltas, &(gint64){ ember_stackprof_dump_get_delta (dump, i) }, 1);
  g_array_sort (deltas, compare_deltas);

  low_us = g_array_index (deltas, gint64, deltas->len / 4);
  median_us = g_array_index (deltas, gint64, deltas->len / 2);
  if (low_us > dump->interval + dump->interval / 2 && median_us - low_us < median_us / 4)
    ember_builder_warn (builder,
                        _ ("The samples are about %.3g ms apart, though the interval is %g ms. CPU times may "
                           "be too low by up to that factor, since the kernel’s timer can be coarser than "
                           "the interval. The shares are not affected. Record with an interval of 10 ms."),
                        (double) median_us / 1000, (double) dump->interval / 1000);
}

static void
report_stacks (const GPtrArray *dumps, EmberBuilder *builder)
{
  guint64 n_samples = 0;
  guint64 n_stackless = 0;
  guint64 n_broken = 0;
  guint64 n_rootless = 0;

  for (guint i = 0; i < dumps->len; i++)
    {
      const EmberStackprofDump *dump = g_ptr_array_index (dumps, i);

      n_samples += MAX (dump->samples, dump->n_raw_samples);
      if (dump->runs != NULL && !dump->is_cut)
        *(dump->flaw != NULL ? &n_broken : &n_stackless) += MAX (dump->samples - dump->n_raw_samples, 0);

      for (guint j = 0; j < ember_stackprof_count (dump->runs); j++)
        {
          const EmberStackprofRun *run = &g_array_index (dump->runs, EmberStackprofRun, j);

          n_broken += run->is_broken ? run->repeats : 0;
          n_rootless += run->depth == MAX_DEPTH ? run->repeats : 0;
        }
    }

  ember_unread_report_samples (builder, n_broken, n_samples);
  ember_skipped_report (builder, "stackless_samples", _ ("Samples without a stack"), n_stackless, n_samples,
                        _ ("StackProf counted them but kept no stacks for them, so they are left out."));
  ember_skipped_report (
      builder, "rootless_samples", _ ("Samples whose stacks lack their roots"), n_rootless, n_samples,
      _ ("StackProf keeps only the 2048 innermost frames, so their outer callers are missing. "
         "Self times are not affected."));
}

void
ember_stackprof_summarize (const GPtrArray *dumps, EmberBuilder *builder)
{
  const char *mode = ((const EmberStackprofDump *) dumps->pdata[0])->mode;
  gint64 samples = 0;
  gint64 gc_samples = 0;
  gint64 missed_samples = 0;

  ember_builder_add_fact (builder, "mode", _ ("Mode"), "%s", mode);
  for (guint i = 0; i < dumps->len; i++)
    {
      const EmberStackprofDump *dump = g_ptr_array_index (dumps, i);

      if (dump->interval != 0)
        add_interval (builder, dump);
      if (g_str_equal (mode, "cpu"))
        check_cpu_interval (builder, dump);
      samples = ember_saturating_add (samples, dump->samples);
      gc_samples = ember_saturating_add (gc_samples, dump->gc_samples);
      missed_samples = ember_saturating_add (missed_samples, dump->missed_samples);
    }

  if (MAX (MAX (samples, gc_samples), missed_samples) > EMBER_MAX_MAGNITUDE)
    ember_job_fail (ember_builder_get_job (builder), EMBER_ERROR_LIMIT,
                    _ ("The counts are too large: their sum would overflow"));

  ember_builder_add_count (builder, "samples", _ ("Samples"), samples);
  ember_builder_add_count (builder, "gc_samples", _ ("Samples in garbage collection"), gc_samples);
  ember_builder_add_count (builder, "missed_samples",
                           g_str_equal (mode, "object") ? _ ("Allocations skipped") : _ ("Missed samples"),
                           missed_samples);

  if (g_str_equal (mode, "wall") || g_str_equal (mode, "cpu"))
    ember_skipped_report (
        builder, "lost_samples", _ ("Timer signals that gave no sample"), missed_samples,
        (guint64) samples + missed_samples,
        g_str_equal (mode, "wall") && ((const EmberStackprofDump *) dumps->pdata[0])->deltas_us != NULL
            ? _ ("Ruby could not be interrupted in time, as in long C calls. That time counts for the next "
                 "sample.")
            : _ ("Ruby could not be interrupted in time, as in long C calls, so such code has too few "
                 "samples. Record with a longer interval, or use wall time with “raw: true”."));
  report_stacks (dumps, builder);

  ember_builder_advise (builder, EMBER_FEATURE_STACKS,
                        _ ("StackProf keeps only totals unless it is asked for stacks. Record with "
                           "StackProf.run(mode: :wall, raw: true, out: \"app.dump\") { … }."));
  ember_builder_advise (
      builder, EMBER_FEATURE_TIMELINE,
      _ ("To get the time of each sample, record with “raw: true” and StackProf 0.2.11 or later."));
}
