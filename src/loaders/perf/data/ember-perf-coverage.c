/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-coverage.h"

#include <glib/gi18n.h>

#define POOR_PERCENT 10

/* In less time, starting the program is most of what is missed. */
#define MIN_STACKLESS_NS 20000000

const char *
ember_record_level_get_id (guint64 level)
{
  static const char *const ids[] = { NULL, "exact", "snapshots", "polling" };

  return level < G_N_ELEMENTS (ids) ? ids[level] : NULL;
}

static int
get_percent (guint64 part, guint64 whole)
{
  return whole > 0 ? (int) (0.5 + 100 * (double) MIN (part, whole) / (double) whole) : 0;
}

char *
ember_perf_coverage_dup_advice (const EmberPerfCoverage *self)
{
  g_autofree char *missed = NULL;
  const char *estimate = "";

  if (self->level == EMBER_RECORD_EXACT)
    return NULL;

  missed = g_strdup_printf (_ ("%d%% of all time and %d%% of CPU time have no stack and show as “[unknown]”: "
                               "work in the kernel, or too short to catch."),
                            get_percent (self->stackless_ns, self->total_ns),
                            get_percent (self->stackless_running_ns, self->running_ns));

  if (self->level == EMBER_RECORD_POLLING)
    estimate = _ ("The program was polled without performance events, so shares are estimates.");

  return g_strconcat (estimate, *estimate != '\0' ? " " : "", missed, " ",
                    _ ("For exact results run “sudo sysctl kernel.perf_event_paranoid=1” and record again. That "
                       "lets all users profile the kernel until the next restart."),
                    NULL);
}

gboolean
ember_perf_coverage_is_poor (const EmberPerfCoverage *self)
{
  return (self->stackless_ns >= MIN_STACKLESS_NS
          && get_percent (self->stackless_ns, self->total_ns) >= POOR_PERCENT)
         || (self->stackless_running_ns >= MIN_STACKLESS_NS
             && get_percent (self->stackless_running_ns, self->running_ns) >= POOR_PERCENT);
}
