/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-v8-samples.h"

#include <glib/gi18n.h>

#include "ember-path.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"
#include "ember-stack-table.h"
#include "ember-trie.h"
#include "ember-unread.h"

#define ROOT_NAME "(root)"
#define IDLE_NAME "(idle)"

typedef struct
{
  const EmberV8Profile *profile;
  EmberBuilder *builder;
  EmberTrie ids;   /* one level: the ids of the nodes */
  GArray *indexes; /* by node of `ids`, less one: the first node with that id */
  EmberStackTable *stacks;
  guint64 n_stackless;
} Tree;

static const EmberV8Node *
get_node (const Tree *self, guint32 index)
{
  return &g_array_index (self->profile->nodes, EmberV8Node, index);
}

static guint32
find_node (const Tree *self, gint64 id)
{
  guint32 found = id != EMBER_JSON_MISSING ? ember_trie_find (&self->ids, 0, id) : 0;

  return found != 0 ? g_array_index (self->indexes, guint32, found - 1) : EMBER_NONE;
}

static char *
dup_name (const EmberV8Node *node)
{
  if (*node->name != '\0')
    return g_strdup (node->name);
  if (*node->url == '\0')
    return g_strdup ("(anonymous)");

  return g_strdup_printf ("(anonymous %s:%u)", ember_path_get_file_name (node->url), node->line);
}

static EmberCategory
get_category (const char *name)
{
  if (g_str_equal (name, "(garbage collector)"))
    return EMBER_CATEGORY_GC;
  if (g_str_equal (name, ROOT_NAME) || g_str_equal (name, IDLE_NAME) || g_str_equal (name, "(program)"))
    return EMBER_CATEGORY_NOT_CODE;

  return EMBER_CATEGORY_CODE;
}

static EmberFrameId
add_frame (EmberBuilder *builder, const EmberV8Node *node)
{
  g_autofree char *name = dup_name (node);
  g_autofree char *path =
      g_str_has_prefix (node->url, "file:") ? g_filename_from_uri (node->url, NULL, NULL) : NULL;
  EmberFrame frame = { .first_line = *node->url != '\0' ? node->line : 0, .category = get_category (name) };

  frame.name = ember_builder_add_string (builder, name, -1);
  frame.file = ember_builder_add_string (builder, path != NULL ? path : node->url, -1);
  return ember_builder_add_frame (builder, &frame);
}

static void
tree_init (Tree *self, const EmberV8Profile *profile, EmberBuilder *builder)
{
  guint32 n_nodes = profile->nodes->len;
  g_autofree guint32 *parents = g_new (guint32, n_nodes);

  *self = (Tree){
    .profile = profile,
    .builder = builder,
    .indexes = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .stacks = ember_stack_table_new (builder),
  };
  ember_trie_init (&self->ids);

  for (guint32 i = 0; i < n_nodes; i++)
    {
      parents[i] = get_node (self, i)->parent;
      if (ember_trie_ensure (&self->ids, 0, get_node (self, i)->id) > self->indexes->len)
        g_array_append_val (self->indexes, i);
    }

  for (guint i = 0; i < profile->links->len; i++)
    {
      const EmberV8Link *link = &g_array_index (profile->links, EmberV8Link, i);
      guint32 child = find_node (self, link->child_id);

      if (child < n_nodes)
        parents[child] = find_node (self, link->parent_id);
    }

  for (guint32 i = 0; i < n_nodes; i++)
    {
      const EmberV8Node *node = get_node (self, i);
      gboolean is_root = parents[i] == EMBER_NONE && g_str_equal (node->name, ROOT_NAME);
      gboolean has_lost_caller = parents[i] == EMBER_NONE && !is_root && profile->has_mended_nodes;

      ember_stack_table_add (self->stacks, has_lost_caller ? n_nodes : parents[i],
                             is_root ? EMBER_FRAME_NONE : add_frame (builder, node));
    }

  if (profile->is_mended)
    ember_stack_table_add (self->stacks, EMBER_NONE,
                           ember_builder_add_named_frame (builder, EMBER_JSON_UNREADABLE, -1));
}

static void
tree_clear (Tree *self)
{
  ember_trie_clear (&self->ids);
  g_array_unref (self->indexes);
  ember_stack_table_free (self->stacks);
}

/* The root is a frame only where it is the whole stack. A node that is missing from well-formed JSON counts
 * for it too. */
static EmberStackId
resolve_node (Tree *self, guint32 index)
{
  static const EmberV8Node root = { .name = ROOT_NAME, .url = "" };
  EmberStackId stack = ember_stack_table_resolve (self->stacks, index);

  if (stack != EMBER_STACK_EMPTY && stack != EMBER_NONE)
    return stack;

  if (stack == EMBER_NONE && self->profile->is_mended)
    return ember_stack_table_resolve (self->stacks, self->profile->nodes->len);

  self->n_stackless += stack == EMBER_NONE;
  return ember_builder_add_stack (self->builder, EMBER_STACK_EMPTY, add_frame (self->builder, &root));
}

static EmberState
get_state (const Tree *self, guint32 index)
{
  gboolean is_idle = index != EMBER_NONE && g_str_equal (get_node (self, index)->name, IDLE_NAME);

  return is_idle ? EMBER_STATE_OFF_CPU : EMBER_STATE_RUNNING;
}

gboolean
ember_v8_is_timed (const EmberV8Profile *profile)
{
  return profile->deltas_ns->len > 0 || profile->times_ns->len > 0;
}

/* The time of the sample at @index, given that of the one before. */
static gint64
step_time (const EmberV8Profile *profile, guint index, gint64 before_ns)
{
  gint64 delta_ns;

  if (!ember_v8_is_timed (profile))
    return before_ns;
  if (index >= profile->deltas_ns->len)
    return index < profile->times_ns->len ? g_array_index (profile->times_ns, gint64, index)
                                          : EMBER_JSON_MISSING;

  delta_ns = g_array_index (profile->deltas_ns, gint64, index);
  if (delta_ns == EMBER_JSON_MISSING || ABS (before_ns + delta_ns) > EMBER_MAX_MAGNITUDE)
    return EMBER_JSON_MISSING;

  return before_ns + delta_ns;
}

/* A delta can be negative. The clock keeps the true sum, or the timeline would drift. */
GArray *
ember_v8_resolve_samples (const EmberV8Profile *profile, EmberBuilder *builder, EmberV8Counts *counts)
{
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (EmberV8Sample));
  gint64 clock_ns = profile->start_ns != EMBER_JSON_MISSING ? profile->start_ns : 0;
  EmberV8Sample sample = { .time_ns = G_MININT64, .weight = EMBER_V8_WEIGHT_ONE };
  guint n_samples = MAX (profile->sample_ids->len, profile->deltas_ns->len);
  guint64 n_raised = 0;
  Tree tree;

  if (!ember_job_reserve (ember_builder_get_job (builder), profile->sample_ids->len * sizeof sample))
    return samples;

  tree_init (&tree, profile, builder);
  for (guint i = 0; i < profile->sample_ids->len; i++)
    {
      guint32 node = find_node (&tree, g_array_index (profile->sample_ids, gint64, i));
      gint64 time_ns = step_time (profile, i, clock_ns);

      if (time_ns == EMBER_JSON_MISSING)
        continue;

      clock_ns = time_ns;
      n_raised += time_ns < sample.time_ns;
      sample.time_ns = MAX (sample.time_ns, time_ns);
      sample.stack = resolve_node (&tree, node);
      sample.state = get_state (&tree, node);
      g_array_append_val (samples, sample);
    }

  ember_builder_count_repairs (builder, EMBER_REPAIR_TIME_RAISED, n_raised);
  counts->n_samples += n_samples;
  counts->n_broken += n_samples - samples->len;
  counts->n_stackless += tree.n_stackless;
  tree_clear (&tree);
  return samples;
}

void
ember_v8_report (const EmberV8Counts *counts, EmberBuilder *builder)
{
  ember_unread_report_samples (builder, counts->n_broken, counts->n_samples);
  ember_skipped_warn (builder, "stackless_samples", _ ("Samples without a stack"), counts->n_stackless,
                      counts->n_samples,
                      _ ("They count for “(root)”. The file lacks their nodes: save or record it again."));
}

void
ember_v8_write_samples (const GArray *samples, EmberBuilder *builder, guint32 thread, EmberV8Flags flags)
{
  EmberSampleWriter *writer = ember_sample_writer_new (builder, thread, (flags & EMBER_V8_TIMED) != 0);
  EmberMetricFlags states = flags & EMBER_V8_TELLS_IDLE ? EMBER_METRIC_STATES : 0;

  if (flags & EMBER_V8_AS_WALL)
    ember_sample_writer_add_column (
        writer, ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, states));
  ember_sample_writer_measure_constant (
      writer, ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, states), 1);

  if (flags & EMBER_V8_WEIGHTED)
    {
      guint32 metric = ember_builder_add_metric (builder, "weight", EMBER_UNIT_COUNT, states);

      ember_sample_writer_raise_scale (writer, ember_sample_writer_add_column (writer, metric),
                                       flags & EMBER_V8_FRACTIONAL ? EMBER_V8_WEIGHT_DECIMALS : 0);
    }

  for (guint i = 0; i < samples->len; i++)
    {
      const EmberV8Sample *sample = &g_array_index (samples, EmberV8Sample, i);
      gint64 length_ns = i + 1 < samples->len ? sample[1].time_ns - sample->time_ns : 0;
      gint64 weight = flags & EMBER_V8_FRACTIONAL ? sample->weight : sample->weight / EMBER_V8_WEIGHT_ONE;
      gint64 columns[] = { flags & EMBER_V8_AS_WALL ? length_ns : weight, weight };

      ember_sample_writer_add (writer, sample->time_ns, sample->stack, sample->state, columns);
      if (sample->labels != NULL)
        ember_sample_writer_label (writer, sample->labels);
    }
}

guint
ember_v8_write_nodes (const EmberV8Profile *profile, EmberBuilder *builder, guint32 thread)
{
  EmberSampleWriter *writer = ember_sample_writer_new (builder, thread, FALSE);
  gboolean is_heap = profile->has_sizes;
  guint32 metric = is_heap
                       ? ember_builder_add_metric (builder, "bytes", EMBER_UNIT_BYTES, 0)
                       : ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, EMBER_METRIC_STATES);
  guint n_written = 0;
  Tree tree;

  ember_sample_writer_add_column (writer, metric);
  tree_init (&tree, profile, builder);

  for (guint32 i = 0; i < profile->nodes->len; i++)
    {
      gint64 weight = is_heap ? get_node (&tree, i)->self_bytes : get_node (&tree, i)->n_hits;

      if (weight <= 0)
        continue;

      ember_sample_writer_add (writer, 0, resolve_node (&tree, i),
                               is_heap ? EMBER_STATE_RUNNING : get_state (&tree, i), &weight);
      n_written++;
    }

  ember_v8_report (&(EmberV8Counts){ .n_samples = n_written, .n_stackless = tree.n_stackless }, builder);
  tree_clear (&tree);
  return n_written;
}
