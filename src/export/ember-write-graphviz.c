/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Who calls whom, in Graphviz's dot language. Labels are for people; the attributes "self" and "total" hold
 * the exact weights for programs. */

#include "ember-export-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-edges.h"
#include "ember-escape.h"
#include "ember-units.h"

/* Longer names make a useless drawing, and dot refuses a string past 16 KiB. */
#define MAX_LABEL_CHARS 120
#define MAX_TOOLTIP_CHARS 600

#define MIN_FONT_SIZE_PT 10
#define FONT_SIZE_SPAN_PT 24
#define PEN_WIDTH_SPAN_PT 5

typedef struct
{
  const EmberExport *export;
  const EmberTable *table;
  GArray *edges;
  guint8 *is_kept; /* by name id */
} Writer;

static EmberStringId
get_name_id (const Writer *self, guint32 row)
{
  return ember_callgraph_find_name (self->table->graph, self->table->rows[row].name);
}

/* A backslash would begin an escape such as \N, and an ampersand an entity. */
static void
write_text (EmberOutput *output, const char *text, glong max_chars)
{
  g_autofree char *printable = ember_dup_printable (text);
  const char *at = printable;

  for (; *at != '\0' && max_chars > 0; at = g_utf8_next_char (at), max_chars--)
    {
      if (*at == '"' || *at == '\\')
        ember_output_putc (output, '\\');
      ember_output_write (output, at, g_utf8_next_char (at) - at);
      if (*at == '&')
        ember_output_puts (output, "amp;");
    }

  if (*at != '\0')
    ember_output_puts (output, "…");
}

static double
get_share (const Writer *self, gint64 weight)
{
  return self->table->total != 0 ? MIN (fabs ((double) weight / self->table->total), 1) : 0;
}

static char *
describe_weight (const Writer *self, gint64 weight)
{
  g_autofree char *amount = ember_format_weight (self->table->graph->metric, weight);
  g_autofree char *share = ember_format_share (weight, self->table->total);

  return g_strdup_printf ("%s (%s)", amount, share);
}

static void
write_exact (const Writer *self, const char *attribute, gint64 weight)
{
  g_autofree char *number = ember_print_weight (self->table->graph->metric, weight);

  ember_output_printf (self->export->output, " %s=\"%s\"", attribute, number);
}

static void
write_node (const Writer *self, guint32 row)
{
  EmberOutput *output = self->export->output;
  const EmberTableRow *entry = &self->table->rows[row];
  gint64 self_weight = ember_weight_get_sum (&entry->self), total = ember_weight_get_sum (&entry->total);
  g_autofree char *self_text = describe_weight (self, self_weight);
  g_autofree char *total_text = describe_weight (self, total);
  double heat = sqrt (get_share (self, total));

  ember_output_printf (output, "  n%u [label=\"", get_name_id (self, row));
  write_text (output, entry->name, MAX_LABEL_CHARS);
  ember_output_printf (output, "\\n%s\\n", self_text);
  /* Translators: a function's total, below its self weight. */
  ember_output_printf (output, _ ("of %s"), total_text);
  ember_output_puts (output, "\" tooltip=\"");
  write_text (output, entry->name, MAX_TOOLTIP_CHARS);
  ember_output_printf (output, "\" fontsize=%d fillcolor=\"#ff%02x%02x\"",
                       (int) (MIN_FONT_SIZE_PT + FONT_SIZE_SPAN_PT * sqrt (get_share (self, self_weight))),
                       (guint) (250 - 80 * heat), (guint) (240 - 150 * heat));
  write_exact (self, "self", self_weight);
  write_exact (self, "total", total);
  ember_output_puts (output, "];\n");
}

static void
write_edge (const Writer *self, const EmberEdge *edge)
{
  g_autofree char *amount = ember_format_weight (self->table->graph->metric, edge->weight);

  ember_output_printf (self->export->output, "  n%u -> n%u [label=\" %s\" penwidth=%d", edge->caller,
                       edge->callee, amount, (int) (1 + PEN_WIDTH_SPAN_PT * get_share (self, edge->weight)));
  write_exact (self, "total", edge->weight);
  ember_output_puts (self->export->output, "];\n");
}

/* Marks all that calls what is marked, directly or not. */
static void
keep_callers (Writer *self, GArray *pending, guint32 n_names)
{
  const EmberEdge *edges = (const EmberEdge *) self->edges->data;
  g_autofree guint *first_in = g_new0 (guint, n_names); /* lists of edges by callee, counted from 1 */
  g_autofree guint *next_in = g_new0 (guint, self->edges->len + 1);

  for (guint i = 0; i < self->edges->len; i++)
    {
      next_in[i + 1] = first_in[edges[i].callee];
      first_in[edges[i].callee] = i + 1;
    }

  for (guint i = 0; i < pending->len; i++)
    for (guint in = first_in[g_array_index (pending, EmberStringId, i)]; in != 0; in = next_in[in])
      if (!self->is_kept[edges[in - 1].caller])
        {
          self->is_kept[edges[in - 1].caller] = TRUE;
          g_array_append_val (pending, edges[in - 1].caller);
        }
}

static gboolean
keep_by_name (Writer *self, guint32 n_names, GError **error)
{
  const char *pattern = self->export->request->node_filter;
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  g_autoptr (EmberSearch) search = NULL;

  if (pattern == NULL)
    {
      memset (self->is_kept, TRUE, n_names);
      return TRUE;
    }

  search = ember_search_new (pattern, EMBER_SEARCH_REGEX, error);
  if (search == NULL)
    return FALSE;

  for (guint32 row = 0; row < self->table->n_rows; row++)
    if (ember_search_test (search, self->table->rows[row].name, self->export->job))
      {
        EmberStringId name_id = get_name_id (self, row);

        self->is_kept[name_id] = TRUE;
        g_array_append_val (matches, name_id);
      }

  keep_callers (self, matches, n_names);
  return ember_job_check (self->export->job, error);
}

static void
write_nodes (Writer *self)
{
  const EmberRequest *request = self->export->request;
  g_autofree guint32 *order = ember_table_dup_order (self->table, EMBER_COLUMN_TOTAL, TRUE);
  guint n_written = 0;

  for (guint32 i = 0; i < self->table->n_rows; i++)
    {
      guint8 *is_kept = &self->is_kept[get_name_id (self, order[i])];

      if ((request->max_nodes > 0 && n_written == request->max_nodes)
          || get_share (self, ember_weight_get_sum (&self->table->rows[order[i]].total)) < request->min_share)
        *is_kept = FALSE;
      if (!*is_kept)
        continue;

      write_node (self, order[i]);
      n_written++;
    }
}

static void
write_header (const Writer *self)
{
  const EmberCallgraph *graph = self->table->graph;
  EmberOutput *output = self->export->output;
  g_autofree char *files = ember_export_dup_title (graph->profile);
  g_autofree char *total = ember_format_weight (graph->metric, self->table->total);
  g_autofree char *range = ember_range_is_all (graph->query->range)
                               ? NULL
                               : ember_format_range (graph->query->range, graph->profile);
  g_autofree char *title =
      g_strjoin (" · ", files, ember_metric_get_label (graph->metric), total, range, NULL);

  ember_output_puts (output, "digraph profile {\n  graph [label=\"");
  write_text (output, title, MAX_TOOLTIP_CHARS);
  ember_output_puts (output, "\" labelloc=t fontname=sans");
  write_exact (self, "total", self->table->total);
  ember_output_puts (
      output, "];\n  node [shape=box style=filled fontname=sans];\n  edge [fontname=sans fontsize=10];\n");
}

static gboolean
write_graph (const EmberExport *export, EmberCallgraph *graph, GError **error)
{
  guint32 n_names = ember_strings_get_count (graph->profile->strings);
  g_autoptr (EmberTable) table = ember_table_new (graph);
  g_autoptr (GArray) edges = ember_edges_collect (graph, NULL);
  g_autofree guint8 *is_kept = g_new0 (guint8, n_names);
  Writer self = { export, table, edges, is_kept };

  if (!keep_by_name (&self, n_names, error))
    return FALSE;

  write_header (&self);
  write_nodes (&self);
  for (guint i = 0; i < edges->len; i++)
    {
      const EmberEdge *edge = &g_array_index (edges, EmberEdge, i);

      if (is_kept[edge->caller] && is_kept[edge->callee])
        write_edge (&self, edge);
    }

  ember_output_puts (export->output, "}\n");
  return TRUE;
}

gboolean
ember_write_graphviz (const EmberExport *export, GError **error)
{
  g_autoptr (EmberCallgraph) graph = ember_result_dup_graph (export->result, export->result->graph->query->by,
                                                             EMBER_GROUP_ALL, export->job, error);

  return graph != NULL && write_graph (export, graph, error);
}
