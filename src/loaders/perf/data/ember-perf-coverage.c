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
  int percent = get_percent (self->stackless_ns, self->total_ns);
  int running_percent = get_percent (self->stackless_running_ns, self->running_ns);
  GString *text;

  if (self->level == EMBER_RECORD_EXACT)
    return NULL;

  text = g_string_new (NULL);
  if (self->level == EMBER_RECORD_POLLING)
    g_string_append_printf (
        text, "%s ", _ ("The program was polled without performance events, so shares are estimates."));

  if (percent > 0 || running_percent > 0)
    {
      g_string_append_printf (text,
                              _ ("%d%% of all time and %d%% of CPU time show as “[unknown]”: in the kernel, "
                                 "or too short to catch."),
                              percent, running_percent);
      g_string_append_c (text, ' ');
    }

  g_string_append (
      text, _ ("For exact results run “sudo sysctl kernel.perf_event_paranoid=1” and record again. That "
               "lets all users profile the kernel until the next restart."));
  return g_string_free (text, FALSE);
}

gboolean
ember_perf_coverage_is_poor (const EmberPerfCoverage *self)
{
  return (self->stackless_ns >= MIN_STACKLESS_NS
          && get_percent (self->stackless_ns, self->total_ns) >= POOR_PERCENT)
         || (self->stackless_running_ns >= MIN_STACKLESS_NS
             && get_percent (self->stackless_running_ns, self->running_ns) >= POOR_PERCENT);
}
