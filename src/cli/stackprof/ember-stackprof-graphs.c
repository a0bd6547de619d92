/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call graph for other tools: --callgrind and --graphviz. */

#include <math.h>

#include "ember-escape.h"
#include "ember-stackprof-report.h"

static void
print_callgrind_frame (EmberStackprofReport *self, const EmberStackprofFrame *frame)
{
  ember_stackprof_put (self, "fl=", frame->file, "\n");
  ember_stackprof_put (self, "fn=", frame->name, "\n");

  for (guint i = 0; i < ember_stackprof_count (frame->lines); i++)
    {
      const EmberStackprofLine *line = &g_array_index (frame->lines, EmberStackprofLine, i);

      ember_output_printf (self->output, "%ld %ld\n", (glong) line->number, (glong) line->self);
    }

  for (guint i = 0; i < ember_stackprof_count (frame->edges); i++)
    {
      const EmberStackprofEdge *edge = &g_array_index (frame->edges, EmberStackprofEdge, i);
      const EmberStackprofFrame *callee = ember_stackprof_dump_get_frame (self->dump, edge->callee);

      if (!g_str_equal (callee->file, frame->file))
        ember_stackprof_put (self, "cfl=", callee->file, "\n");
      ember_stackprof_put (self, "cfn=", callee->name, "\n");
      ember_output_printf (self->output, "calls=%ld %ld\n%ld %ld\n", (glong) edge->count, (glong) frame->line,
                           (glong) callee->line, (glong) edge->count);
    }

  ember_output_putc (self->output, '\n');
}

gboolean
ember_stackprof_print_callgrind (EmberStackprofReport *self, GError **error)
{
  const EmberStackprofDump *dump = self->dump;
  g_autoptr (GArray) ranks = ember_stackprof_rank_frames (dump, FALSE);
  g_autofree char *modeline = ember_stackprof_dup_modeline (dump);

  ember_output_puts (self->output, "version: 1\ncreator: stackprof\npid: 0\ncmd: ruby\npart: 1\n");
  ember_stackprof_put (self, "desc: mode: ", modeline, "\n");
  ember_output_printf (self->output,
                       "desc: missed: %ld)\npositions: line\nevents: Instructions\nsummary: %ld\n",
                       (glong) dump->missed_samples, (glong) dump->samples);

  for (guint i = 0; i < ranks->len; i++)
    print_callgrind_frame (self,
                           ember_stackprof_dump_get_frame (dump, ember_stackprof_get_ranked (ranks, i)));

  ember_output_printf (self->output, "totals: %ld\n", (glong) dump->samples);
  return TRUE;
}

/* The gem escapes nothing, so a quote in a name ends its string and the rest is taken for syntax. */
static void
put_dot_text (EmberStackprofReport *self, const char *before, const char *text, const char *after)
{
  g_autofree char *printable = ember_dup_printable (text);
  g_autoptr (GString) escaped = g_string_new (NULL);

  for (const char *next = printable; *next != '\0'; next++)
    {
      if (*next == '"' || *next == '\\')
        g_string_append_c (escaped, '\\');
      g_string_append_c (escaped, *next);
    }

  ember_stackprof_put (self, before, escaped->str, after);
}

static void
put_dot_id (EmberStackprofReport *self, const char *before, guint index)
{
  g_autofree char *id = ember_ruby_dup_text (ember_stackprof_dump_get_frame (self->dump, index)->id);

  ember_output_puts (self->output, before);
  put_dot_text (self, "\"", id, "\"");
}

static EmberNumeral
scale_share (gint64 part, gint64 whole, double factor, double least)
{
  return ember_ruby_format_float ((double) part / (double) whole * factor + least);
}

static EmberNumeral
get_pen_width (EmberStackprofReport *self, gint64 count)
{
  return scale_share (count, self->dump->samples, 2.0, 0.5);
}

static void
print_node (EmberStackprofReport *self, guint index, gint64 largest_self)
{
  const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, index);
  EmberNumeral size = get_pen_width (self, frame->total);

  put_dot_id (self, "  ", index);
  ember_output_printf (self->output, " [size=%s] [fontsize=%s] [penwidth=\"%s\"] [shape=box]", size.text,
                       scale_share (frame->self, largest_self, 28, 10).text, size.text);
  put_dot_text (self, " [label=\"", frame->name, "\\n");

  if (frame->self < frame->total)
    ember_output_printf (self->output, "%ld %s\\rof ", (glong) frame->self,
                         ember_stackprof_format_share (self, frame->self).text);
  ember_output_printf (self->output, "%ld %s\\r\"];\n", (glong) frame->total,
                       ember_stackprof_format_share (self, frame->total).text);
}

static void
print_edges (EmberStackprofReport *self, guint index, const gboolean *included)
{
  const GArray *edges = ember_stackprof_dump_get_frame (self->dump, index)->edges;

  for (guint i = 0; i < ember_stackprof_count (edges); i++)
    {
      const EmberStackprofEdge *edge = &g_array_index (edges, EmberStackprofEdge, i);

      if (!included[edge->callee])
        continue;

      put_dot_id (self, "  ", index);
      put_dot_id (self, " -> ", edge->callee);
      ember_output_printf (self->output, " [label=\"%ld\"] [weight=\"%ld\"] [penwidth=\"%s\"];\n",
                           (glong) edge->count, (glong) edge->count, get_pen_width (self, edge->count).text);
    }
}

gboolean
ember_stackprof_print_graphviz (EmberStackprofReport *self, GError **error)
{
  const EmberStackprofDump *dump = self->dump;
  g_autoptr (GArray) ranks = ember_stackprof_rank_frames (dump, TRUE);
  g_autofree gboolean *included = g_new0 (gboolean, ranks->len);
  gint64 least = ceil (self->node_fraction * dump->samples);
  gint64 largest_self = 0;
  guint n_nodes = 0;

  for (guint i = 0; i < dump->frames->len; i++)
    largest_self = MAX (largest_self, ember_stackprof_dump_get_frame (dump, i)->self);

  ember_output_puts (self->output,
                     "digraph profile {\nLegend [shape=box,fontsize=24,shape=plaintext,label=\"\n");
  ember_output_printf (self->output, "Total samples: %ld\\l", (glong) dump->samples);
  if (self->limit > 0)
    ember_output_printf (self->output, "Showing top %u nodes\\l", self->limit);
  ember_output_printf (self->output, "Dropped nodes with < %ld samples\\l\"];\n", (glong) least);

  while (n_nodes < ranks->len && ember_stackprof_has_room (self, n_nodes)
         && g_array_index (ranks, EmberStackprofRank, n_nodes).weight >= least)
    {
      guint32 index = ember_stackprof_get_ranked (ranks, n_nodes++);

      print_node (self, index, largest_self);
      included[index] = TRUE;
    }

  for (guint i = 0; i < n_nodes; i++)
    print_edges (self, ember_stackprof_get_ranked (ranks, i), included);

  ember_output_puts (self->output, "}\n");
  return TRUE;
}
