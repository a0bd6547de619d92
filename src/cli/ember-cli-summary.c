/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "ember-cli.h"
#include "ember-overview.h"
#include "ember-progress.h"
#include "ember-text-table.h"
#include "ember-units.h"

#define SHARE_DECIMALS 4
#define VALUE_DECIMALS 3

static void
put_finding (EmberJsonWriter *json, const EmberFinding *finding)
{
  ember_json_begin_object (json, NULL);
  ember_json_put_string (json, "kind", ember_finding_kind_get_id (finding->kind));
  ember_json_put_string (json, "name", finding->name);
  ember_json_take_number (json, "value", ember_print_decimal (finding->value, VALUE_DECIMALS));
  ember_json_put_string (json, "unit", ember_unit_get_id (finding->unit));
  ember_json_take_number (json, "share", ember_print_decimal (finding->share, SHARE_DECIMALS));
  ember_json_put_string (json, "text", finding->text);
  ember_json_end_object (json);
}

static void
write_json (EmberCli *cli, const GArray *findings)
{
  const EmberCallgraph *graph = cli->result->plain;
  EmberJsonWriter json = { cli->output };

  ember_json_begin_object (&json, NULL);
  ember_cli_put_totals (&json, graph);
  ember_json_take_number (&json, "hidden_idle", ember_print_weight (graph->metric, graph->idle_weight));

  ember_json_begin_array (&json, "findings");
  for (guint i = 0; i < findings->len; i++)
    put_finding (&json, &g_array_index (findings, EmberFinding, i));
  ember_json_end_array (&json);

  ember_cli_put_warnings (cli, &json);
  ember_json_end_object (&json);
}

static void
write_text (EmberCli *cli, const GArray *findings)
{
  const EmberCallgraph *graph = cli->result->plain;
  g_autoptr (EmberTextTable) table = ember_text_table_new ();
  g_autofree char *idle = ember_format_weight (graph->metric, graph->idle_weight);
  const EmberFinding *first = (const EmberFinding *) findings->data;
  gboolean has_headline =
      findings->len > 0 && first->kind == EMBER_FINDING_CHANGE && !cli->result->request->base_rest;

  if (has_headline)
    ember_cli_print_line (cli, "%s: %s", ember_metric_get_label (graph->metric), first->figure);
  else
    ember_cli_print_totals (cli, graph);
  if (graph->idle_weight != 0)
    ember_cli_print_line (cli, _ ("Idle hidden: %s"), idle);
  ember_output_putc (cli->output, '\n');

  for (guint i = 0; i < findings->len; i++)
    {
      gboolean repeats = i > 0 && first[i].kind == first[i - 1].kind;

      ember_text_table_add_text (table, repeats ? "" : ember_finding_get_heading (&first[i]));
      ember_text_table_add_text (table, first[i].text);
      ember_text_table_end_row (table);
    }

  if (findings->len > 0)
    ember_text_table_write (table, cli->output);
  else
    ember_cli_print_line (cli, "%s", _ ("Nothing stands out."));
}

static gboolean
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProgress) progress = NULL;
  g_autoptr (GArray) findings = NULL;

  if (!ember_cli_open_report (cli, EMBER_REPORT_JSON, error) || !ember_cli_answer (cli, error))
    return FALSE;

  progress = ember_progress_start (cli->job, _ ("Analyzing"));
  findings = ember_overview_new (cli->result, FALSE, cli->job, error);
  g_clear_pointer (&progress, ember_progress_stop);
  if (findings == NULL)
    return FALSE;

  if (cli->format == EMBER_REPORT_JSON)
    write_json (cli, findings);
  else
    write_text (cli, findings);
  return TRUE;
}

const EmberCliCommand ember_cli_summary = {
  .name = "summary",
  .operands = N_ ("FILE…"),
  .summary = N_ ("Say where most CPU time goes, what waits longest, and which calls stand out"),
  .details =
      N_ ("Time in libraries counts for the function of your own that called them. Waiting for work is\n"
          "never reported as a wait. With a baseline, it says what grew and shrank most.\n\n"
          "Examples:\n"
          "  emberline-cli summary perf.data\n"
          "  emberline-cli summary after.data --base before.data --format json\n"),
  .formats = N_ ("text or json"),
  .parts = EMBER_COMMAND_COMMON_PARTS | EMBER_REQUEST_COMPARISON,
  .run = run,
};
