/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-futile-options.h"

#include <glib/gi18n.h>

#include "ember-origin.h"
#include "ember-pattern.h"
#include "ember-traits.h"

static void
warn (EmberCli *cli, const char *option, const char *reason)
{
  /* Translators: an option, and a sentence that says why. */
  g_autofree char *text = g_strdup_printf (_ ("--%s changes nothing here. %s"), option, reason);

  ember_cli_warn (cli, text);
}

/* CPU time is what remains without waits, so there the user has what was asked for. */
static void
check_waits (EmberCli *cli, const EmberQuery *query, const EmberCallgraph *graph)
{
  gboolean can_wait = ember_metric_can_wait (graph->metric);
  gboolean is_cpu_time = (graph->metric->flags & EMBER_METRIC_ON_CPU) != 0;
  g_autofree char *no_waits = g_strdup_printf (_ ("The metric “%s” has no waits."), graph->metric->name);

  if (query->hide_idle && !can_wait && (!is_cpu_time || query->idle_patterns != NULL))
    warn (cli, "hide-idle", no_waits);
  if (query->follow_waits && (is_cpu_time || !ember_callgraph_has_states (graph)))
    warn (cli, "follow-waits", no_waits);
  if (query->hide_scheduler && !ember_profile_has (graph->profile, EMBER_FEATURE_STACKS))
    warn (cli, "hide-scheduler", _ ("This profile has no stacks."));
}

static void
check_own_code (EmberCli *cli, const EmberQuery *query, const EmberProfile *profile)
{
  g_autoptr (EmberOrigins) origins = ember_origins_dup (profile, query);

  if (!ember_profile_has (profile, EMBER_FEATURE_STACKS))
    warn (cli, "own-code", _ ("This profile has no stacks."));
  else if (!ember_origins_have_own_code (origins))
    warn (cli, "own-code", _ ("No function counts as your own. Name some with --own."));
  else if (!ember_origins_are_told_apart (origins))
    warn (cli, "own-code", _ ("All functions count as your own. Name the others with --library."));
}

static gboolean
has_match (const EmberProfile *profile, GStrv patterns, EmberFrameMatch wanted, EmberJob *job)
{
  g_autoptr (EmberFrameMatches) matches = ember_frame_matches_dup (profile, patterns, job);

  for (EmberFrameId frame = 1; frame < profile->n_frames; frame++)
    if (ember_frame_matches_have (matches, frame, wanted))
      return TRUE;

  return FALSE;
}

/* In a comparison, a name may be on one side only. */
static void
check_patterns (EmberCli *cli, const char *option, GStrv patterns, EmberFrameMatch wanted)
{
  if (patterns != NULL && !has_match (cli->result->plain->profile, patterns, wanted, cli->job)
      && (cli->base == NULL || !has_match (cli->base->profile, patterns, wanted, cli->job)))
    warn (cli, option, _ ("Nothing in this profile matches it."));
}

static void
check_homes (EmberCli *cli, const EmberQuery *query, const EmberProfile *profile)
{
  for (EmberFrameId frame = 1; frame < profile->n_frames; frame++)
    if (profile->frames[frame].module != 0)
      return;

  for (guint i = 0; i < query->filters->len; i++)
    if (g_array_index (query->filters, EmberFilter, i).kind == EMBER_FILTER_HIDE_MODULE)
      {
        warn (cli, "hide-module", _ ("This profile names no modules."));
        return;
      }
}

void
ember_cli_warn_of_futile_options (EmberCli *cli)
{
  const EmberQuery *query = cli->request->query;
  const EmberCallgraph *graph = cli->result->plain;

  check_waits (cli, query, graph);
  check_homes (cli, query, graph->profile);
  if (query->own_code)
    check_own_code (cli, query, graph->profile);

  check_patterns (cli, "idle", query->idle_patterns, EMBER_MATCHES_NAME);
  check_patterns (cli, "own", query->own_patterns, EMBER_MATCHES_NAME | EMBER_MATCHES_HOME);
  check_patterns (cli, "library", query->library_patterns, EMBER_MATCHES_NAME | EMBER_MATCHES_HOME);
}
