/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "ember-cli.h"
#include "ember-file-summary.h"
#include "ember-row-report.h"
#include "ember-text-table.h"

static const struct
{
  EmberFeature feature;
  const char *id;
} features[] = {
  { EMBER_FEATURE_STACKS, "stacks" },   { EMBER_FEATURE_TIMELINE, "timeline" },
  { EMBER_FEATURE_THREADS, "threads" }, { EMBER_FEATURE_CALLS, "calls" },
  { EMBER_FEATURE_STATES, "states" },   { EMBER_FEATURE_LINES, "lines" },
  { EMBER_FEATURE_GRAFT, "graft" },     { EMBER_FEATURE_LABELS, "labels" },
  { EMBER_FEATURE_MARKERS, "markers" }, { EMBER_FEATURE_COUNTERS, "counters" },
  { EMBER_FEATURE_WAKEUPS, "wakeups" },
};

static guint32
count_listed_threads (const EmberProfile *profile)
{
  return ember_profile_has (profile, EMBER_FEATURE_THREADS) ? profile->n_threads : 0;
}

static void
put_threads (const EmberProfile *profile, EmberJsonWriter *json)
{
  ember_json_begin_array (json, "threads");
  for (guint32 i = 0; i < count_listed_threads (profile); i++)
    {
      const EmberThread *thread = &profile->threads[i];

      ember_json_begin_object (json, NULL);
      ember_json_put_known (json, "id", thread->id);
      ember_json_put_string (json, "name", thread->name);
      ember_json_put_known (json, "alias", thread->alias);
      ember_json_put_known (json, "process_id", thread->process_id);
      ember_json_put_known (json, "process_name", thread->process_name);
      ember_json_end_object (json);
    }
  ember_json_end_array (json);
}

static void
put_metrics (const EmberProfile *profile, EmberJsonWriter *json)
{
  ember_json_begin_array (json, "metrics");
  for (guint32 i = 0; i < profile->n_metrics; i++)
    {
      const EmberMetric *metric = &profile->metrics[i];

      ember_json_begin_object (json, NULL);
      ember_json_put_string (json, "name", metric->name);
      ember_json_put_string (json, "unit", ember_unit_get_id (metric->unit));
      ember_json_put_boolean (json, "has_calls", metric->has_calls);
      ember_json_put_boolean (json, "has_states", metric->flags & EMBER_METRIC_STATES);
      ember_json_put_boolean (json, "calls_estimated", metric->flags & EMBER_METRIC_ESTIMATED_CALLS);
      ember_json_end_object (json);
    }
  ember_json_end_array (json);
}

static void
put_facts (const EmberProfile *profile, EmberJsonWriter *json)
{
  ember_json_begin_array (json, "facts");
  for (guint i = 0; i < profile->facts->len; i++)
    {
      const EmberFact *fact = &g_array_index (profile->facts, EmberFact, i);

      ember_json_begin_object (json, NULL);
      ember_json_put_string (json, "id", fact->id);
      ember_json_put_string (json, "value", fact->value);
      ember_json_end_object (json);
    }
  ember_json_end_array (json);
}

static void
put_counts (const EmberProfile *profile, EmberJsonWriter *json)
{
  gboolean has_stacks = ember_profile_has (profile, EMBER_FEATURE_STACKS);

  ember_json_begin_object (json, "counts");
  ember_json_put_integer (json, "functions", ember_file_summary_count_functions (profile));
  ember_json_put_integer_if (json, "call_paths", has_stacks, profile->n_stacks - 1);
  ember_json_put_integer_if (json, "events", has_stacks, profile->n_rows);
  ember_json_end_object (json);

  ember_json_begin_object (json, "repairs");
  for (EmberRepair repair = 0; repair < EMBER_N_REPAIRS; repair++)
    ember_json_put_integer (json, ember_repair_get_id (repair), profile->repairs[repair]);
  ember_json_end_object (json);
}

static void
write_json (const EmberProfile *profile, EmberOutput *output)
{
  EmberJsonWriter json = { output };

  ember_json_begin_object (&json, NULL);
  ember_json_put_strings (&json, "files", profile->inputs);
  ember_json_put_string (&json, "format", profile->format_id);
  ember_json_put_integer_if (&json, "duration", ember_profile_has (profile, EMBER_FEATURE_TIMELINE),
                             profile->tracks_end_ns - profile->start_ns);

  ember_json_begin_object (&json, "has");
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    ember_json_put_boolean (&json, features[i].id, ember_profile_has (profile, features[i].feature));
  ember_json_end_object (&json);

  put_facts (profile, &json);
  put_metrics (profile, &json);
  put_threads (profile, &json);
  put_counts (profile, &json);
  ember_json_put_strings (&json, "missing_modules", profile->missing_modules);
  ember_json_put_boolean (&json, "damaged", profile->is_damaged);
  ember_json_put_strings (&json, "warnings", profile->warnings);
  ember_json_end_object (&json);
}

static void
print_summary (EmberCli *cli, const EmberProfile *profile)
{
  g_autoptr (GArray) lines = ember_file_summary_collect (profile);
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();

  for (guint i = 0; i < lines->len; i++)
    {
      ember_text_table_add_text (text_table, g_array_index (lines, EmberFileSummaryLine, i).label);
      ember_text_table_add_text (text_table, g_array_index (lines, EmberFileSummaryLine, i).value);
      ember_text_table_end_row (text_table);
    }

  for (guint i = 0; i < profile->warnings->len; i++)
    {
      ember_text_table_add_text (text_table, _ ("Warning"));
      ember_text_table_add_text (text_table, g_ptr_array_index (profile->warnings, i));
      ember_text_table_end_row (text_table);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    {
      const char *advice = ember_profile_get_advice (profile, features[i].feature);

      if (advice == NULL || ember_profile_has (profile, features[i].feature))
        continue;

      ember_text_table_add_text (text_table, _ ("Advice"));
      ember_text_table_add_text (text_table, advice);
      ember_text_table_end_row (text_table);
    }

  ember_text_table_write (text_table, cli->output);
}

static void
print_threads (EmberCli *cli, const EmberProfile *profile, guint limit)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  guint32 n_shown = MIN (profile->n_threads, limit);
  gboolean has_processes = FALSE;

  for (guint32 i = 0; i < n_shown; i++)
    has_processes |= *profile->threads[i].process_id != '\0';

  ember_text_table_add_number (text_table, _ ("Thread"));
  ember_text_table_add_text (text_table, _ ("Name"));
  ember_text_table_add_text (text_table, has_processes ? _ ("Process") : "");
  ember_text_table_end_row (text_table);

  for (const EmberThread *thread = profile->threads; thread < profile->threads + n_shown; thread++)
    {
      ember_text_table_add_number (text_table, thread->id);
      ember_text_table_add_text (text_table, ember_thread_get_title (thread));
      if (*thread->process_id != '\0')
        ember_text_table_take_text (text_table,
                                    g_strjoin (" ", thread->process_id, thread->process_name, NULL));
      ember_text_table_end_row (text_table);
    }

  ember_output_putc (cli->output, '\n');
  ember_text_table_write (text_table, cli->output);
  ember_row_report_note_left_out (cli, profile->n_threads - n_shown);
}

static gboolean
run (EmberCli *cli, GError **error)
{
  const EmberProfile *profile;
  guint limit;

  if (!ember_cli_open_report (cli, EMBER_REPORT_JSON, error)
      || !ember_row_report_get_limit (cli, &limit, error))
    return FALSE;

  cli->reports_warnings = cli->format == EMBER_REPORT_TEXT && ember_cli_writes_to_terminal (cli);
  if (!ember_cli_load (cli, error))
    return FALSE;

  profile = cli->document->profile;
  if (cli->format == EMBER_REPORT_JSON)
    {
      write_json (profile, cli->output);
      return TRUE;
    }

  print_summary (cli, profile);
  if (count_listed_threads (profile) > 0)
    print_threads (cli, profile, limit);
  return TRUE;
}

static const GOptionEntry entries[] = { EMBER_ROW_REPORT_LIMIT_ENTRY, G_OPTION_ENTRY_NULL };

const EmberCliCommand ember_cli_info = {
  .name = "info",
  .operands = N_ ("FILE…"),
  .summary = N_ ("Describe a profile: format, duration, threads, metrics, repairs and warnings"),
  .details = N_ ("The threads and metrics that it lists are those that --thread and --metric take.\n"),
  .formats = N_ ("text or json"),
  .parts = EMBER_REQUEST_INPUT | EMBER_REQUEST_MEMORY,
  .entries = entries,
  .run = run,
};
