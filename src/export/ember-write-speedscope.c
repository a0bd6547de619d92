/* SPDX-License-Identifier: GPL-3.0-or-later */

/* speedscope JSON: a sampled profile for each thread, with one weighted sample for each stack. */

#include "ember-export-private.h"

#include "config.h"
#include "ember-json-writer.h"
#include "ember-units.h"

typedef struct
{
  const EmberExport *export;
  const EmberCallgraph *graph;
  EmberJsonWriter json;
  guint32 *frame_numbers; /* by node name: its position among the frames, plus 1 */
  GArray *frame_nodes;    /* guint32, by that position: a node of that name */
} Writer;

static guint32
number_frame (Writer *self, guint32 node)
{
  guint32 *number = &self->frame_numbers[self->graph->nodes[node].name_id];

  if (*number == 0)
    *number = g_array_append_val (self->frame_nodes, node)->len;

  return *number - 1;
}

/* Writes the stacks below @top, and collects their weights. */
static void
write_samples (Writer *self, guint32 top, GArray *weights)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (guint32));

  ember_json_begin_array (&self->json, "samples");
  for (EmberWalk walk = { top }; ember_callgraph_walk (self->graph, &walk) && walk.node != top
                                 && ember_export_can_continue (self->export);)
    {
      gint64 weight = ember_callgraph_get_self (self->graph, walk.node);
      guint32 frame = number_frame (self, walk.node);

      if (walk.leaving)
        {
          g_array_set_size (stack, stack->len - 1);
          continue;
        }

      g_array_append_val (stack, frame);
      if (weight == 0)
        continue;

      g_array_append_val (weights, weight);
      ember_json_begin_array (&self->json, NULL);
      for (guint i = 0; i < stack->len; i++)
        ember_json_put_integer (&self->json, NULL, g_array_index (stack, guint32, i));
      ember_json_end_array (&self->json);
    }
  ember_json_end_array (&self->json);
}

static void
write_profile (Writer *self, guint32 top, const char *name)
{
  static const char *const units[] = {
    [EMBER_UNIT_NANOSECONDS] = "nanoseconds",
    [EMBER_UNIT_BYTES] = "bytes",
    [EMBER_UNIT_COUNT] = "none",
  };
  const EmberMetric *metric = self->graph->metric;
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (gint64));

  ember_json_begin_object (&self->json, NULL);
  ember_json_put_string (&self->json, "type", "sampled");
  ember_json_put_string (&self->json, "name", name);
  ember_json_put_string (&self->json, "unit", units[metric->unit]);
  ember_json_put_integer (&self->json, "startValue", 0);
  ember_json_take_number (&self->json, "endValue",
                          ember_print_weight (metric, ember_callgraph_get_total (self->graph, top)));
  write_samples (self, top, weights);

  ember_json_begin_array (&self->json, "weights");
  for (guint i = 0; i < weights->len; i++)
    ember_json_take_number (&self->json, NULL,
                            ember_print_weight (metric, g_array_index (weights, gint64, i)));
  ember_json_end_array (&self->json);
  ember_json_end_object (&self->json);
}

static void
write_frames (Writer *self)
{
  const EmberProfile *profile = self->graph->profile;

  ember_json_begin_object (&self->json, "shared");
  ember_json_begin_array (&self->json, "frames");
  for (guint i = 0; i < self->frame_nodes->len; i++)
    {
      guint32 node = g_array_index (self->frame_nodes, guint32, i);
      const EmberFrame *frame = &profile->frames[self->graph->nodes[node].frame];
      EmberStringId name_id = self->graph->nodes[node].name_id;

      /* The format has no modules, so a namesake that has only that gives it as its file. */
      EmberStringId home =
          frame->file == 0 && ember_profile_is_unique_name (profile, name_id) ? frame->module : frame->file;

      ember_json_begin_object (&self->json, NULL);
      ember_json_put_string (&self->json, "name", ember_node_name_get_bare_text (profile, name_id));
      if (home != 0)
        ember_json_put_string (&self->json, "file", ember_profile_get_string (profile, home));
      if (frame->first_line != 0)
        ember_json_put_integer (&self->json, "line", frame->first_line);
      ember_json_end_object (&self->json);
    }
  ember_json_end_array (&self->json);
  ember_json_end_object (&self->json);
}

static void
write_document (Writer *self, gboolean splits_threads)
{
  const EmberNode *nodes = self->graph->nodes;
  g_autofree char *inputs = ember_export_dup_title (self->graph->profile);
  g_autofree char *title =
      g_strjoin (" ", inputs, self->graph->is_estimate ? EMBER_EXPORT_ESTIMATE_MARK : NULL, NULL);

  ember_json_begin_object (&self->json, NULL);
  ember_json_put_string (&self->json, "$schema", "https://www.speedscope.app/file-format-schema.json");
  ember_json_put_string (&self->json, "exporter", "emberline@" EMBER_VERSION);
  ember_json_put_string (&self->json, "name", title);

  ember_json_begin_array (&self->json, "profiles");
  if (splits_threads)
    for (guint32 node = nodes[EMBER_ROOT_NODE].first_child; node != 0; node = nodes[node].next_sibling)
      write_profile (self, node, ember_callgraph_get_name (self->graph, node));
  else
    write_profile (self, EMBER_ROOT_NODE, title);
  ember_json_end_array (&self->json);

  write_frames (self);
  ember_json_end_object (&self->json);
}

gboolean
ember_write_speedscope (const EmberExport *export, GError **error)
{
  const EmberCallgraph *shown = export->result->graph;
  gboolean splits_threads =
      shown->group_depth == 0 && ember_profile_has (shown->profile, EMBER_FEATURE_THREADS);
  g_autoptr (EmberCallgraph) graph = ember_result_dup_graph (
      export->result, shown->query->by, splits_threads ? EMBER_GROUP_THREAD : shown->query->grouping,
      export->job, error);
  g_autofree guint32 *frame_numbers = g_new0 (guint32, ember_strings_get_count (shown->profile->strings));
  g_autoptr (GArray) frame_nodes = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (graph == NULL)
    return FALSE;

  write_document (&(Writer){ export, graph, { export->output }, frame_numbers, frame_nodes },
                  splits_threads && graph->group_depth > 0 && graph->n_nodes > 1);
  return TRUE;
}
