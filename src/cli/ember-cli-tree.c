/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-escape.h"
#include "ember-option-value.h"
#include "ember-row-report.h"
#include "ember-text-table.h"
#include "ember-units.h"

/* Deeper rows show their depth as a number, since indenting them would take quadratic room. */
#define MAX_INDENTED_DEPTH 60

static int max_depth;
static char *min_share_text;

typedef struct
{
  guint32 node;
  guint32 parent_row; /* EMBER_NONE at depth 1 */
} Row;

typedef enum
{
  FIELD_SELF,
  FIELD_TOTAL,
  FIELD_ON_CPU,
  FIELD_OFF_CPU,
  FIELD_CALLS,
  N_FIELDS
} Field;

static const EmberColumn columns[N_FIELDS] = {
  EMBER_COLUMN_SELF, EMBER_COLUMN_TOTAL, EMBER_COLUMN_ON_CPU, EMBER_COLUMN_OFF_CPU, EMBER_COLUMN_CALLS,
};

static int
compare_lightest_first_cb (gconstpointer a, gconstpointer b, gpointer graph)
{
  guint32 node_a = ((const Row *) a)->node, node_b = ((const Row *) b)->node;
  gint64 total_a = ember_callgraph_get_total (graph, node_a),
         total_b = ember_callgraph_get_total (graph, node_b);

  if (total_a != total_b)
    return total_a < total_b ? -1 : 1;

  return strcmp (ember_callgraph_get_name (graph, node_b), ember_callgraph_get_name (graph, node_a));
}

static void
push_children (GArray *pending, EmberCallgraph *graph, guint32 parent, guint32 parent_row, double min_share)
{
  double whole = fabs ((double) ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
  guint first = pending->len;

  if (max_depth > 0 && graph->nodes[parent].depth >= (guint) max_depth)
    return;

  for (guint32 node = graph->nodes[parent].first_child; node != 0; node = graph->nodes[node].next_sibling)
    if (whole == 0 || fabs ((double) ember_callgraph_get_total (graph, node)) / whole >= min_share)
      g_array_append_vals (pending, &(Row){ node, parent_row }, 1);

  if (pending->len > first + 1)
    g_qsort_with_data (&g_array_index (pending, Row, first), pending->len - first, sizeof (Row),
                       compare_lightest_first_cb, graph);
}

/* Depth first, the heaviest child first. */
static GArray *
collect_rows (EmberCallgraph *graph, double min_share)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Row));
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  push_children (pending, graph, EMBER_ROOT_NODE, EMBER_NONE, min_share);
  while (pending->len > 0)
    {
      Row row = g_array_index (pending, Row, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      g_array_append_val (rows, row);
      push_children (pending, graph, row.node, rows->len - 1, min_share);
    }

  return rows;
}

static gboolean
has_field (const EmberCallgraph *graph, Field field)
{
  if (field == FIELD_CALLS)
    return graph->has_calls;

  return field == FIELD_SELF || field == FIELD_TOTAL || ember_callgraph_has_states (graph);
}

static gint64
get_weight (const EmberCallgraph *graph, guint32 node, Field field)
{
  switch (field)
    {
    case FIELD_SELF:
      return ember_callgraph_get_self (graph, node);
    case FIELD_ON_CPU:
      return ember_weight_get_on_cpu (&graph->nodes[node].total);
    case FIELD_OFF_CPU:
      return ember_weight_get_off_cpu (&graph->nodes[node].total);
    default:
      return ember_callgraph_get_total (graph, node);
    }
}

/* NULL where unknown. */
static char *
print_field (const EmberCallgraph *graph, guint32 node, Field field)
{
  if (!has_field (graph, field))
    return NULL;
  if (field == FIELD_CALLS)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, graph->nodes[node].own->calls.count);

  return ember_print_weight (graph->metric, get_weight (graph, node, field));
}

static void
write_json (const EmberCallgraph *graph, const GArray *rows, EmberOutput *output)
{
  EmberJsonWriter json = { output };

  ember_json_begin_object (&json, NULL);
  ember_cli_put_totals (&json, graph);
  ember_json_begin_array (&json, "rows");
  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      ember_json_begin_object (&json, NULL);
      ember_json_put_string (&json, "name", ember_callgraph_get_name (graph, row->node));
      ember_json_put_integer (&json, "depth", graph->nodes[row->node].depth);
      ember_json_put_integer_if (&json, "parent", row->parent_row != EMBER_NONE, row->parent_row);
      for (Field field = 0; field < N_FIELDS; field++)
        ember_json_take_number (&json, ember_column_get_id (columns[field]),
                                print_field (graph, row->node, field));
      ember_json_end_object (&json);
    }
  ember_json_end_array (&json);
  ember_json_end_object (&json);
}

static void
write_csv (const EmberCallgraph *graph, const GArray *rows, EmberOutput *output)
{
  ember_output_puts (output, "name,depth");
  for (Field field = 0; field < N_FIELDS; field++)
    ember_output_printf (output, ",%s", ember_column_get_id (columns[field]));
  ember_output_putc (output, '\n');

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 node = g_array_index (rows, Row, i).node;

      ember_write_cell (output, ember_callgraph_get_name (graph, node), ',');
      ember_output_printf (output, ",%u", graph->nodes[node].depth);
      for (Field field = 0; field < N_FIELDS; field++)
        {
          g_autofree char *value = print_field (graph, node, field);

          ember_output_printf (output, ",%s", value != NULL ? value : "");
        }
      ember_output_putc (output, '\n');
    }
}

static char *
indent_name (const EmberCallgraph *graph, guint32 node)
{
  guint32 depth = graph->nodes[node].depth;
  const char *name = ember_callgraph_get_name (graph, node);

  if (depth > MAX_INDENTED_DEPTH)
    return g_strdup_printf ("%*s[%u] %s", 2 * MAX_INDENTED_DEPTH, "", depth, name);

  return g_strdup_printf ("%*s%s", 2 * (int) (depth - 1), "", name);
}

static void
add_row (EmberTextTable *text_table, const EmberCallgraph *graph, guint32 node)
{
  gint64 total = ember_callgraph_get_total (graph, node);

  ember_text_table_take_number (text_table, ember_format_weight (graph->metric, total));
  ember_text_table_take_number (
      text_table, ember_format_share (total, ember_callgraph_get_total (graph, EMBER_ROOT_NODE)));
  ember_text_table_take_number (text_table,
                                ember_format_weight (graph->metric, get_weight (graph, node, FIELD_SELF)));
  if (has_field (graph, FIELD_OFF_CPU))
    ember_text_table_take_number (
        text_table, ember_format_weight (graph->metric, get_weight (graph, node, FIELD_OFF_CPU)));
  if (has_field (graph, FIELD_CALLS))
    ember_text_table_take_number (text_table, ember_format_count (graph->nodes[node].own->calls.count));

  ember_text_table_take_text (text_table, indent_name (graph, node));
  ember_text_table_end_row (text_table);
}

static void
write_text (EmberCli *cli, const EmberCallgraph *graph, const GArray *rows, guint n_left_out)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  EmberBy by = graph->query->by;

  ember_text_table_add_number (text_table, ember_column_get_title (EMBER_COLUMN_TOTAL, by));
  ember_text_table_add_number (text_table, "");
  ember_text_table_add_number (text_table, ember_column_get_title (EMBER_COLUMN_SELF, by));
  for (Field field = FIELD_OFF_CPU; field < N_FIELDS; field++)
    if (has_field (graph, field))
      ember_text_table_add_number (text_table, ember_column_get_title (columns[field], by));
  ember_text_table_add_text (text_table, ember_column_get_title (EMBER_COLUMN_NAME, by));
  ember_text_table_end_row (text_table);

  for (guint i = 0; i < rows->len; i++)
    add_row (text_table, graph, g_array_index (rows, Row, i).node);

  ember_cli_print_totals (cli, graph);
  ember_output_putc (cli->output, '\n');
  ember_text_table_write (text_table, cli->output);
  ember_row_report_note_left_out (cli, n_left_out);
}

static gboolean
parse_bounds (double *min_share, GError **error)
{
  if (max_depth < 0)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("--max-depth cannot be negative"));
  if (min_share_text == NULL || ember_value_share.parse (min_share_text, min_share, error))
    return TRUE;

  g_prefix_error (error, "--min-share: ");
  return FALSE;
}

static gboolean
run (EmberCli *cli, GError **error)
{
  g_autoptr (GArray) rows = NULL;
  EmberCallgraph *graph;
  double min_share = 0;
  guint limit, n_left_out;

  cli->request->no_compare = TRUE;
  if (!parse_bounds (&min_share, error) || !ember_cli_open_report (cli, EMBER_REPORT_CSV, error)
      || !ember_row_report_get_limit (cli, &limit, error) || !ember_cli_answer (cli, error))
    return FALSE;

  graph = cli->answer->graph;
  if (!ember_export_check_features (graph->profile, EMBER_FEATURE_STACKS, error))
    return FALSE;

  ember_cli_warn_if_pruned (cli);
  rows = collect_rows (graph, min_share);
  n_left_out = rows->len - MIN (rows->len, limit);
  g_array_set_size (rows, rows->len - n_left_out);

  if (cli->format == EMBER_REPORT_JSON)
    write_json (graph, rows, cli->output);
  else if (cli->format == EMBER_REPORT_CSV)
    write_csv (graph, rows, cli->output);
  else
    write_text (cli, graph, rows, n_left_out);
  return TRUE;
}

static const GOptionEntry entries[] = {
  { "max-depth", 0, 0, G_OPTION_ARG_INT, &max_depth, N_ ("Stop at this depth"), "N" },
  { "min-share", 0, 0, G_OPTION_ARG_FILENAME, &min_share_text,
    N_ ("Leave out paths whose total is below this share"), "P%" },
  EMBER_ROW_REPORT_LIMIT_ENTRY,
  G_OPTION_ENTRY_NULL,
};

const EmberCliCommand ember_cli_tree = {
  .name = "tree",
  .operands = N_ ("FILE…"),
  .summary = N_ ("List the call tree, top-down or bottom-up"),
  .details = N_ ("Rows come depth first, the heaviest child first.\n\n"
                 "Examples:\n"
                 "  emberline-cli tree app.trace --min-share 1%\n"
                 "  emberline-cli tree perf.data --bottom-up --max-depth 3\n"),
  .formats = N_ ("text, csv or json"),
  .parts = EMBER_COMMAND_COMMON_PARTS,
  .entries = entries,
  .run = run,
};
