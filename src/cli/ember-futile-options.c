/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-futile-options.h"

#include <glib/gi18n.h>

#include "ember-formats.h"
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

static gboolean
has_modules (const EmberProfile *profile)
{
  for (EmberFrameId frame = 1; frame < profile->n_frames; frame++)
    if (profile->frames[frame].module != 0)
      return TRUE;

  return FALSE;
}

static gboolean
filter_matches (const EmberFilter *filter, const EmberProfile *profile, EmberJob *job)
{
  gboolean found = FALSE;
  EmberPattern pattern;

  ember_pattern_init (&pattern, filter->argument, profile, filter->kind == EMBER_FILTER_FOCUS, job);
  for (EmberFrameId frame = 1; frame < profile->n_frames && !found; frame++)
    found = filter->kind == EMBER_FILTER_HIDE_MODULE
                ? ember_pattern_test (&pattern, profile->frames[frame].module)
                : ember_pattern_test_frame (&pattern, frame);
  ember_pattern_clear (&pattern);

  return found;
}

static void
check_filter (EmberCli *cli, const EmberFilter *filter, const EmberProfile *profile)
{
  static const char *const options[] = {
    [EMBER_FILTER_FOCUS] = "focus",
    [EMBER_FILTER_HIDE] = "hide",
    [EMBER_FILTER_HIDE_MODULE] = "hide-module",
    [EMBER_FILTER_DROP] = "drop",
  };
  const char *option = filter->kind < G_N_ELEMENTS (options) ? options[filter->kind] : NULL;

  if (option == NULL || filter_matches (filter, profile, cli->job)
      || (cli->base != NULL && filter_matches (filter, cli->base->profile, cli->job)))
    return;

  if (filter->kind == EMBER_FILTER_FOCUS)
    ember_cli_warn (cli, _ ("--focus leaves nothing here. No function of this profile has that whole name."));
  else if (filter->kind == EMBER_FILTER_HIDE_MODULE && !has_modules (profile))
    warn (cli, option, _ ("This profile names no modules."));
  else
    warn (cli, option, _ ("Nothing in this profile matches it."));
}

void
ember_cli_warn_of_futile_options (EmberCli *cli)
{
  const EmberQuery *query = cli->request->query;
  const EmberCallgraph *graph = cli->result->plain;

  check_waits (cli, query, graph);
  for (guint i = 0; i < query->filters->len; i++)
    check_filter (cli, &g_array_index (query->filters, EmberFilter, i), graph->profile);
  if (query->own_code)
    check_own_code (cli, query, graph->profile);

  check_patterns (cli, "idle", query->idle_patterns, EMBER_MATCHES_NAME);
  check_patterns (cli, "own", query->own_patterns, EMBER_MATCHES_NAME | EMBER_MATCHES_HOME);
  check_patterns (cli, "library", query->library_patterns, EMBER_MATCHES_NAME | EMBER_MATCHES_HOME);
}

static gboolean
takes_symbols (const EmberDocument *document)
{
  g_auto (GStrv) ids = g_strsplit (document->profile->format_id, "+", -1);

  for (gsize i = 0; ids[i] != NULL; i++)
    if (ember_formats_find (ids[i], NULL)->takes_symbols)
      return TRUE;

  return FALSE;
}

void
ember_cli_warn_of_futile_symbols (EmberCli *cli)
{
  if (cli->request->symbols != NULL && !takes_symbols (cli->document)
      && (cli->base == NULL || !takes_symbols (cli->base)))
    warn (cli, "symbols", _ ("This format brings its own names."));
}
