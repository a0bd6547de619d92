/* SPDX-License-Identifier: GPL-3.0-or-later */

/* pprof's profile.proto, gzipped, with the query's metric as its one sample type. Fields may come in any
 * order, so each string, function and location is written when it is first needed. */

#include "ember-export-private.h"

#include "ember-labeled-stacks.h"

enum
{
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE,
  PROFILE_MAPPING,
  PROFILE_LOCATION,
  PROFILE_FUNCTION,
  PROFILE_STRING,
  PROFILE_DURATION_NANOS = 10,
  PROFILE_COMMENT = 13,
};

enum
{
  SAMPLE_LOCATION_ID = 1,
  SAMPLE_VALUE,
  SAMPLE_LABEL
};
enum
{
  MAPPING_ID = 1,
  MAPPING_START,
  MAPPING_LIMIT,
  MAPPING_FILENAME = 5,
  MAPPING_HAS_FUNCTIONS = 7
};
enum
{
  LOCATION_ID = 1,
  LOCATION_MAPPING_ID,
  LOCATION_LINE = 4
};
enum
{
  FUNCTION_ID = 1,
  FUNCTION_NAME,
  FUNCTION_FILENAME = 4,
  FUNCTION_START_LINE
};
enum
{
  WIRE_VARINT = 0,
  WIRE_BYTES = 2
};

/* pprof merges mappings that look alike or lie side by side, so each gets addresses of its own. */
#define MAPPING_SPACING ((guint64) 1 << 32)

typedef struct
{
  const EmberExport *export;
  const EmberCallgraph *graph;
  EmberStrings *strings;
  EmberTrie functions;  /* unique name and file, then first line; a leaf's number is the function's id */
  guint8 *has_location; /* by frame, which is its id */
  guint8 *has_mapping;  /* by the module's string, which is its id */

  /* Of the samples being written. */
  GString *locations;
  GArray *labels; /* EmberLabel */
} Writer;

static void
put_varint (GString *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (message, (char) (value | 0x80));
  g_string_append_c (message, (char) value);
}

static void
put_integer (GString *message, guint field, guint64 value)
{
  put_varint (message, field << 3 | WIRE_VARINT);
  put_varint (message, value);
}

static void
put_bytes (GString *message, guint field, const char *bytes, gsize size)
{
  put_varint (message, field << 3 | WIRE_BYTES);
  put_varint (message, size);
  g_string_append_len (message, bytes, size);
}

/* A message of two numbers: a ValueType (type, unit), a Label (key, text) or a Line (function, line). */
static void
put_pair (GString *message, guint field, guint64 first, guint64 second)
{
  g_autoptr (GString) pair = g_string_new (NULL);

  put_integer (pair, 1, first);
  put_integer (pair, 2, second);
  put_bytes (message, field, pair->str, pair->len);
}

static void
write_field (Writer *self, guint field, const char *bytes, gsize size)
{
  g_autoptr (GString) message = g_string_new (NULL);

  put_bytes (message, field, bytes, size);
  ember_output_write (self->export->output, message->str, message->len);
}

static guint32
ensure_text (Writer *self, const char *text)
{
  guint32 count = ember_strings_get_count (self->strings);
  guint32 index = ember_strings_add (self->strings, text, strlen (text));

  if (index == count)
    write_field (self, PROFILE_STRING, text, strlen (text));
  return index;
}

static guint32
ensure_string (Writer *self, EmberStringId id)
{
  return ensure_text (self, ember_profile_get_string (self->graph->profile, id));
}

static guint32
ensure_function (Writer *self, const EmberFrame *frame)
{
  guint32 named = ember_trie_ensure (
      &self->functions, 0,
      (guint64) self->graph->profile->functions[frame - self->graph->profile->frames] << 32 | frame->file);
  guint32 id = ember_trie_find (&self->functions, named, frame->first_line);
  g_autoptr (GString) message = NULL;

  if (id != 0)
    return id;

  id = ember_trie_add (&self->functions, named, frame->first_line);
  message = g_string_new (NULL);
  put_integer (message, FUNCTION_ID, id);
  put_integer (message, FUNCTION_NAME, ensure_string (self, frame->name));
  put_integer (message, FUNCTION_FILENAME, ensure_string (self, frame->file));
  put_integer (message, FUNCTION_START_LINE, frame->first_line);
  write_field (self, PROFILE_FUNCTION, message->str, message->len);
  return id;
}

static guint32
ensure_mapping (Writer *self, EmberStringId module)
{
  g_autoptr (GString) message = NULL;

  if (module == 0 || self->has_mapping[module])
    return module;

  self->has_mapping[module] = TRUE;
  message = g_string_new (NULL);
  put_integer (message, MAPPING_ID, module);
  put_integer (message, MAPPING_START, module * MAPPING_SPACING);
  put_integer (message, MAPPING_LIMIT, module * MAPPING_SPACING + 1);
  put_integer (message, MAPPING_FILENAME, ensure_string (self, module));
  put_integer (message, MAPPING_HAS_FUNCTIONS, TRUE);
  write_field (self, PROFILE_MAPPING, message->str, message->len);
  return module;
}

static guint32
ensure_location (Writer *self, EmberFrameId id)
{
  const EmberFrame *frame = &self->graph->profile->frames[id];
  g_autoptr (GString) message = NULL;

  if (self->has_location[id])
    return id;

  self->has_location[id] = TRUE;
  message = g_string_new (NULL);
  put_integer (message, LOCATION_ID, id);
  put_integer (message, LOCATION_MAPPING_ID, ensure_mapping (self, frame->module));
  put_pair (message, LOCATION_LINE, ensure_function (self, frame), frame->line);
  write_field (self, PROFILE_LOCATION, message->str, message->len);
  return id;
}

static void
put_label (Writer *self, GString *message, const char *key, const char *value)
{
  guint32 key_index = ensure_text (self, key);

  put_pair (message, SAMPLE_LABEL, key_index, ensure_text (self, value));
}

static void
write_sample (Writer *self, EmberState state, gint64 weight)
{
  gboolean has_states = ember_callgraph_has_states (self->graph);
  g_autoptr (GString) message = g_string_new (NULL);

  put_bytes (message, SAMPLE_LOCATION_ID, self->locations->str, self->locations->len);
  put_integer (message, SAMPLE_VALUE, weight);
  if (has_states)
    put_label (self, message, "state", ember_state_get_id (state));

  for (guint i = 0; i < self->labels->len; i++)
    {
      const EmberLabel *label = &g_array_index (self->labels, EmberLabel, i);

      put_label (self, message, has_states && g_str_equal (label->key, "state") ? "label.state" : label->key,
                 label->value);
    }

  write_field (self, PROFILE_SAMPLE, message->str, message->len);
}

static void
write_samples (Writer *self, const EmberNode *nodes, guint32 leaf, const EmberWeight *weight)
{
  g_string_truncate (self->locations, 0);
  for (guint32 node = leaf; node != EMBER_ROOT_NODE; node = nodes[node].parent)
    put_varint (self->locations, ensure_location (self, nodes[node].frame));

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (weight->by_state[state] != 0)
      write_sample (self, state, weight->by_state[state]);
}

static void
write_graph (Writer *self)
{
  for (guint32 leaf = 1; leaf < self->graph->n_nodes && ember_export_can_continue (self->export); leaf++)
    if (ember_callgraph_has_self (self->graph, leaf))
      {
        EmberWeight weight = ember_callgraph_get_self_weight (self->graph, leaf);

        write_samples (self, self->graph->nodes, leaf, &weight);
      }
}

static void
write_labeled_stacks (Writer *self, const EmberLabeledStacks *stacks)
{
  const EmberStackEntry *entries = stacks->weights.entries;

  for (guint32 i = 0; i < stacks->weights.n_entries && ember_export_can_continue (self->export); i++)
    if (entries[i].stack != EMBER_NONE)
      {
        ember_labeled_stacks_list_labels (stacks, i, self->labels);
        write_samples (self, stacks->tree.nodes, entries[i].stack, &entries[i].stats.self);
      }
}

static void
write_header (Writer *self)
{
  static const char *const units[] = {
    [EMBER_UNIT_NANOSECONDS] = "nanoseconds",
    [EMBER_UNIT_BYTES] = "bytes",
    [EMBER_UNIT_COUNT] = "count",
  };
  const EmberCallgraph *graph = self->graph;
  EmberRange range = ember_range_clamp (graph->query->range, graph->profile);
  g_autofree char *name = ember_export_dup_scaled_metric_name (graph->metric);
  g_autoptr (GString) fields = g_string_new (NULL);
  guint32 type;

  write_field (self, PROFILE_STRING, "", 0);
  type = ensure_text (self, name);
  put_pair (fields, PROFILE_SAMPLE_TYPE, type, ensure_text (self, units[graph->metric->unit]));
  put_integer (fields, PROFILE_DURATION_NANOS, range.end_ns - range.start_ns);
  if (graph->is_estimate)
    put_integer (fields, PROFILE_COMMENT, ensure_text (self, EMBER_EXPORT_ESTIMATE_MARK));
  ember_output_write (self->export->output, fields->str, fields->len);
}

/* @stacks take the place of the graph's nodes, or are NULL. */
static void
write_profile (const EmberExport *export, const EmberCallgraph *graph, const EmberLabeledStacks *stacks)
{
  g_autoptr (EmberStrings) strings = ember_strings_new ();
  g_autofree guint8 *has_location = g_new0 (guint8, graph->profile->n_frames);
  g_autofree guint8 *has_mapping = g_new0 (guint8, ember_strings_get_count (graph->profile->strings));
  g_autoptr (GString) locations = g_string_new (NULL);
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (EmberLabel));
  Writer self = { export,
                  graph,
                  strings,
                  .has_location = has_location,
                  .has_mapping = has_mapping,
                  .locations = locations,
                  .labels = labels };

  ember_trie_init (&self.functions);
  ember_output_begin_gzip (export->output);
  write_header (&self);

  if (stacks != NULL)
    write_labeled_stacks (&self, stacks);
  else
    write_graph (&self);

  ember_trie_clear (&self.functions);
}

static gboolean
has_labeled_rows (const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i].n_labels > 0)
      return TRUE;

  return FALSE;
}

static gboolean
write_with_labels (const EmberExport *export, const EmberCallgraph *graph, GError **error)
{
  g_auto (EmberLabeledStacks) stacks = { 0 };
  guint64 n_frames = 0;

  if (!ember_labeled_stacks_init (&stacks, graph->profile, graph->query, export->job))
    return ember_job_check (export->job, error);

  for (guint32 i = 0; i < stacks.weights.n_entries; i++)
    if (stacks.weights.entries[i].stack != EMBER_NONE)
      n_frames += stacks.tree.nodes[stacks.weights.entries[i].stack].depth;
  if (!ember_export_check_listed_frames (n_frames, error))
    return FALSE;

  write_profile (export, graph, &stacks);
  return TRUE;
}

gboolean
ember_write_pprof (const EmberExport *export, GError **error)
{
  g_autoptr (EmberCallgraph) graph = ember_result_dup_graph (
      export->result, EMBER_BY_FRAME, export->result->graph->query->grouping, export->job, error);

  if (graph == NULL)
    return FALSE;

  if (has_labeled_rows (graph->profile) && !ember_result_compares_calls (export->result))
    return write_with_labels (export, graph, error);

  write_profile (export, graph, NULL);
  return TRUE;
}
