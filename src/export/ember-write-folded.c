/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A line for each stack: folded, and hot/cold. Neither format has an escape, so separators within
 * names are changed. */

#include "ember-export-private.h"

#include "ember-escape.h"
#include "ember-units.h"

#define NS_PER_MS_DIGITS 6

typedef struct
{
  char separator;
  const char *ending; /* of each stack */
  void (*append_name) (GString *stack, const char *name);
  void (*write_lines) (const EmberCallgraph *graph, guint32 node, const GString *stack, EmberOutput *output);
} Dialect;

static void
append_folded_name (GString *stack, const char *name)
{
  gsize start = stack->len;

  ember_append_printable (stack, name, "\t");
  g_strdelimit (stack->str + start, ";", ':');
}

static void
write_line (const GString *stack, const char *flag, const EmberMetric *metric, gint64 weight,
            EmberOutput *output)
{
  g_autofree char *number = NULL;

  if (weight == 0)
    return;

  number = ember_print_weight (metric, weight);
  ember_output_write (output, stack->str, stack->len);
  ember_output_printf (output, " %s%s\n", flag, number);
}

static void
write_folded_line (const EmberCallgraph *graph, guint32 node, const GString *stack, EmberOutput *output)
{
  write_line (stack, "", graph->metric, ember_callgraph_get_self (graph, node), output);
}

/* A comma separates frames unless a space follows it. */
static void
append_hotcold_name (GString *stack, const char *name)
{
  g_autoptr (GString) plain = g_string_new (NULL);

  append_folded_name (plain, name + strspn (name, " "));
  for (const char *at = plain->str; *at != '\0'; at++)
    {
      g_string_append_c (stack, *at);
      if (at[0] == ',' && at[1] != ' ')
        g_string_append_c (stack, ' ');
    }
}

static void
write_hotcold_lines (const EmberCallgraph *graph, guint32 node, const GString *stack, EmberOutput *output)
{
  const EmberMetric milliseconds = { .name = "", .scale = graph->metric->scale + NS_PER_MS_DIGITS };
  EmberWeight weight = ember_callgraph_get_self_weight (graph, node);

  write_line (stack, "1 ", &milliseconds, ember_weight_get_on_cpu (&weight), output);
  write_line (stack, "0 ", &milliseconds, ember_weight_get_off_cpu (&weight), output);
}

static gboolean
write_stacks (const EmberExport *export, const EmberCallgraph *graph, const Dialect *dialect,
              const char *prefix)
{
  g_autoptr (GString) stack = g_string_new (prefix);
  g_autofree gsize *lengths = g_new (gsize, graph->max_depth + 1);

  /* These formats have no comments, so the mark is a frame. */
  if (graph->is_estimate)
    g_string_append_printf (stack, "%s%c", EMBER_EXPORT_ESTIMATE_MARK, dialect->separator);
  lengths[0] = stack->len;

  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk) && ember_export_can_continue (export);)
    {
      guint32 depth = graph->nodes[walk.node].depth;

      if (walk.leaving)
        continue;

      g_string_truncate (stack, lengths[depth - 1]);
      if (depth > 1)
        g_string_append_c (stack, dialect->separator);
      dialect->append_name (stack,
                            ember_node_name_get_bare_text (graph->profile, graph->nodes[walk.node].name_id));
      lengths[depth] = stack->len;
      g_string_append (stack, dialect->ending);
      dialect->write_lines (graph, walk.node, stack, export->output);
    }

  return TRUE;
}

/* These formats have only names, so namesakes are one function. */
static EmberCallgraph *
dup_graph (const EmberExport *export, GError **error)
{
  EmberCallgraph *graph = export->result->graph;
  EmberQuery by_name = *graph->query;

  if (by_name.by != EMBER_BY_FUNCTION || graph->profile->namesakes->len == 0
      || ember_result_compares_calls (export->result))
    return ember_callgraph_ref (graph);

  by_name.by = EMBER_BY_NAME;
  return ember_analyzer_run (export->result->analyzer, &by_name, export->job, error);
}

static gboolean
ends_in_number (const char *name)
{
  g_autofree char *trimmed = g_strchomp (g_strdelimit (g_strdup (name), "\t", ' '));
  const char *word = strrchr (trimmed, ' ');

  return word != NULL && (g_ascii_isdigit (word[1]) || word[1] == '.')
         && word[1 + strspn (word + 1, "0123456789.eE+-")] == '\0';
}

/* Lines such as "step 1 100" would read as two columns of weights if all were like that. */
static gboolean
looks_differential (const EmberCallgraph *graph)
{
  for (guint32 node = 1; node < graph->n_nodes; node++)
    if (ember_callgraph_get_self (graph, node) != 0
        && !ends_in_number (ember_callgraph_get_name (graph, node)))
      return FALSE;

  return TRUE;
}

gboolean
ember_write_folded (const EmberExport *export, GError **error)
{
  static const Dialect dialect = { ';', "", append_folded_name, write_folded_line };

  /* Readers drop the empty frames, which keep a name apart from the weight. */
  static const Dialect guarded = { ';', ";;", append_folded_name, write_folded_line };
  g_autoptr (EmberCallgraph) graph = dup_graph (export, error);

  return graph != NULL && write_stacks (export, graph, looks_differential (graph) ? &guarded : &dialect, "");
}

gboolean
ember_write_hotcold (const EmberExport *export, GError **error)
{
  static const Dialect dialect = { ',', "", append_hotcold_name, write_hotcold_lines };
  g_autoptr (EmberCallgraph) graph = dup_graph (export, error);

  /* Without any comma the flag would read as a column of weights. Readers drop the empty frame. */
  return graph != NULL && write_stacks (export, graph, &dialect, graph->max_depth > 1 ? "" : ",");
}
