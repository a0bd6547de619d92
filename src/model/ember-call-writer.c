/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-writer.h"

#include "ember-builder-private.h"
#include "ember-numbers.h"
#include "ember-open-calls.h"

#define MAX_SURVEYED_ROWS 65536
#define PREFETCH_DISTANCE 8

static void
writer_clear (gpointer data)
{
  ember_trie_clear (&((EmberCallWriter *) data)->calls);
}

EmberCallWriter *
ember_call_writer_new (EmberBuilder *builder, guint32 thread)
{
  EmberCallWriter *self =
      (EmberCallWriter *) ember_builder_add_track (builder, sizeof *self, EMBER_TRACK_CALLS, thread);

  self->track_builder.clear = writer_clear;
  self->track_builder.states = 1U << EMBER_STATE_RUNNING;
  self->builder = builder;
  self->time_ns = G_MININT64;
  ember_trie_init (&self->calls);

  return self;
}

void
ember_call_writer_add_cpu_column (EmberCallWriter *self)
{
  if (self->track_builder.columns->len == 0)
    ember_track_builder_add_column (&self->track_builder);
}

void
ember_call_writer_measure (EmberCallWriter *self, guint32 metric, EmberSourceKind kind)
{
  g_return_if_fail (kind != EMBER_SOURCE_NONE && kind != EMBER_SOURCE_CONSTANT);

  if (kind == EMBER_SOURCE_COLUMN || kind == EMBER_SOURCE_ELAPSED_SPLIT)
    ember_call_writer_add_cpu_column (self);
  ember_track_builder_add_source (&self->track_builder,
                                  &(EmberTrackBuilderSource){ .metric = metric, .kind = kind });
}

void
ember_call_writer_set_private_clock (EmberCallWriter *self, guint scale)
{
  self->track_builder.on_timeline = FALSE;
  self->track_builder.time_scale = scale;
}

void
ember_call_writer_set_stateless (EmberCallWriter *self)
{
  self->track_builder.is_stateless = TRUE;
}

void
ember_call_writer_set_estimated (EmberCallWriter *self)
{
  self->track_builder.has_estimated_calls = TRUE;
}

guint32
ember_call_writer_add_node (EmberCallWriter *self, guint64 key)
{
  if (!ember_builder_may_add_stack (self->track_builder.job, self->calls.n_nodes))
    return self->top;

  return ember_trie_add (&self->calls, self->top, key);
}

/* An event that becomes several rows is one repair, not several. */
static gint64
raise_time (EmberCallWriter *self, gint64 time_ns)
{
  self->n_raised += time_ns < self->time_ns;
  return MAX (time_ns, self->time_ns);
}

void
ember_call_writer_leave_to (EmberCallWriter *self, gint64 time_ns, guint32 depth)
{
  if (self->depth > depth)
    time_ns = raise_time (self, time_ns);

  while (self->depth > depth)
    ember_call_writer_leave (self, time_ns);
}

void
ember_call_writer_leave_under (EmberCallWriter *self, gint64 time_ns, guint32 depth)
{
  g_autofree guint64 *lifted = NULL;
  guint32 n_lifted;

  g_return_if_fail (depth >= 1 && depth <= self->depth);

  if (depth == self->depth)
    {
      ember_call_writer_leave (self, time_ns);
      return;
    }

  time_ns = raise_time (self, time_ns);
  n_lifted = self->depth - depth;
  lifted = g_new (guint64, n_lifted);

  for (guint32 i = 0; i < n_lifted; i++)
    {
      lifted[i] = ember_call_writer_get_top (self);
      ember_call_writer_pop (self);
      ember_call_writer_emit (self, time_ns, EMBER_OP_LIFT);
    }

  ember_call_writer_leave (self, time_ns);

  for (guint32 i = n_lifted; i-- > 0;)
    {
      ember_call_writer_push (self, lifted[i]);
      ember_call_writer_emit (self, time_ns, EMBER_OP_PUT_BACK);
    }
}

void
ember_call_writer_leave_unfinished (EmberCallWriter *self, gint64 time_ns)
{
  EmberTrackBuilder *track = &self->track_builder;
  gsize *rows = ember_buffer_ensure (&track->unfinished_rows, (track->n_unfinished + 1) * sizeof *rows);

  rows[track->n_unfinished++] = track->n_rows;
  ember_call_writer_leave (self, MAX (time_ns, self->time_ns));
}

/* The old root becomes the call, under a new root. Rows already written name their nodes, so they need no
 * change. */
void
ember_call_writer_leave_unentered (EmberCallWriter *self, gint64 time_ns, guint64 key)
{
  guint32 call = self->root;

  time_ns = raise_time (self, time_ns);
  ember_call_writer_leave_to (self, time_ns, 0);

  if (!ember_builder_may_add_stack (self->track_builder.job, self->calls.n_nodes))
    return;

  self->root = self->top = ember_trie_add_root (&self->calls);
  self->calls.nodes[call].parent = self->root;
  self->calls.nodes[call].key = key;
  self->n_unentered++;
  ember_call_writer_emit (self, time_ns, EMBER_OP_LEAVE);
}

void
ember_call_writer_label (EmberCallWriter *self, const EmberLabels *labels)
{
  const EmberRow *rows = self->track_builder.rows;
  gsize row = self->n_event_rows;

  if (labels == NULL || row == 0)
    return;

  do
    row--;
  while (row > 0 && ember_row_get_op (rows[row]) == EMBER_OP_PUT_BACK);

  if (ember_row_get_op (rows[row]) == EMBER_OP_NONE)
    return;
  self->has_exit_labels |= ember_row_get_op (rows[row]) == EMBER_OP_LEAVE;
  ember_track_builder_label (&self->track_builder, row, labels);
}

void
ember_call_writer_touch (EmberCallWriter *self, gint64 time_ns)
{
  ember_call_writer_emit (self, time_ns, EMBER_OP_NONE);
}

void
ember_call_writer_set_state (EmberCallWriter *self, gint64 time_ns, EmberState state)
{
  if (state == self->state)
    return;

  self->state = state;
  self->track_builder.states |= 1U << state;
  if (self->track_builder.n_rows == 0)
    return;

  self->time_ns = MAX (time_ns, self->time_ns);
  ember_track_builder_append (&self->track_builder, self->time_ns,
                              ember_row_pack (self->top, state, EMBER_OP_NONE));
}

void
ember_call_writer_add_unknown_cpu (EmberCallWriter *self)
{
  EmberRow *row;

  if (self->n_event_rows == 0)
    return;

  row = &self->track_builder.rows[self->n_event_rows - 1];
  row->word = ember_row_pack (ember_row_get_stack (*row), EMBER_STATE_UNKNOWN, ember_row_get_op (*row));
  self->track_builder.states |= 1U << EMBER_STATE_UNKNOWN;
}

void
ember_call_writer_survey (const EmberCallWriter *self, EmberEventTiming *timing)
{
  const EmberRow *rows = self->track_builder.rows;

  for (gsize i = 1; i < MIN (self->n_event_rows, MAX_SURVEYED_ROWS); i++)
    {
      gboolean is_simultaneous = rows[i].time_low == rows[i - 1].time_low;
      gboolean ends_leaf =
          ember_row_get_op (rows[i]) == EMBER_OP_LEAVE && ember_row_get_op (rows[i - 1]) == EMBER_OP_ENTER;

      timing->n_events++;
      timing->n_simultaneous += is_simultaneous;
      timing->n_leaves += ends_leaf;
      timing->n_empty_leaves += ends_leaf && is_simultaneous;
    }
}

guint32
ember_call_writer_find (const EmberCallWriter *self, guint64 key)
{
  guint32 depth = self->depth;

  for (guint32 node = self->top; depth > 0 && self->calls.nodes[node].key != key; depth--)
    node = self->calls.nodes[node].parent;

  return depth;
}

/* Gives the calls that were never entered their entries, outermost first, so that the track balances. */
static void
enter_unentered (EmberCallWriter *self)
{
  guint32 node = 0;

  if (self->n_unentered == 0 || !ember_track_builder_prepend (&self->track_builder, self->n_unentered))
    return;

  for (guint32 i = self->n_unentered; i-- > 0; node = self->calls.nodes[node].parent)
    self->track_builder.rows[i].word =
        ember_row_pack (node, ember_row_get_state (self->track_builder.rows[i]), EMBER_OP_ENTER);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return EMBER_COMPARE (((const EmberRowLabels *) a)->row, ((const EmberRowLabels *) b)->row);
}

/* A call that ends is mostly the last that began. */
static EmberRowLabels *
find_entry (EmberRowLabels *entries, gsize n_entries, gsize row)
{
  gsize low = n_entries > 0 && entries[n_entries - 1].row <= row ? n_entries - 1 : 0;

  for (gsize high = n_entries; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (entries[middle].row < row)
        low = middle + 1;
      else
        high = middle;
    }

  return low < n_entries && entries[low].row == row ? &entries[low] : NULL;
}

/* Moves the labels of each exit to the row that entered its call. */
static void
move_exit_labels (EmberCallWriter *self)
{
  EmberTrackBuilder *track = &self->track_builder;
  EmberBuilder *builder = self->builder;
  EmberRowLabels *entries = track->labels.data;
  g_autoptr (GArray) exit_only = g_array_new (FALSE, FALSE, sizeof *entries);
  g_auto (EmberOpenCalls) calls = { 0 };
  gsize n_kept = 0;

  if (builder->own_label_writer == NULL)
    builder->own_label_writer = ember_label_writer_new (builder);

  ember_open_calls_init (&calls);
  for (gsize row = 0, next = 0; next < track->n_labels; row++)
    {
      EmberRowLabels moved = { .row =
                                   ember_open_calls_step (&calls, row, ember_row_get_op (track->rows[row])) };
      EmberRowLabels *entry;

      if (entries[next].row != row)
        continue;

      moved.labels = entries[next++].labels;
      if (moved.row == row)
        entries[n_kept++] = moved;
      else if ((entry = find_entry (entries, n_kept, moved.row)) != NULL)
        entry->labels = ember_label_writer_join (builder->own_label_writer, entry->labels, moved.labels);
      else if (moved.row != EMBER_NO_ROW)
        g_array_append_val (exit_only, moved);
    }

  track->n_labels = n_kept + exit_only->len;
  if (exit_only->len == 0)
    return;

  memcpy (entries + n_kept, exit_only->data, exit_only->len * sizeof *entries);
  g_qsort_with_data (entries, track->n_labels, sizeof *entries, compare_rows, NULL);
}

typedef struct
{
  EmberCallWriter *writer;
  EmberResolveFunc resolve;
  gpointer user_data;
  EmberTrie keys; /* one level: the keys met so far */
  GArray *frames; /* by node of `keys` */
} Resolver;

static EmberFrameId
resolve_once (Resolver *resolver, guint64 key)
{
  guint32 index;

  if (resolver->resolve == NULL)
    return key;

  index = ember_trie_ensure (&resolver->keys, 0, key) - 1;
  if (index == resolver->frames->len)
    {
      EmberFrameId frame = resolver->resolve (key, resolver->user_data);

      g_array_append_val (resolver->frames, frame);
    }

  return g_array_index (resolver->frames, EmberFrameId, index);
}

static void
map_node (Resolver *resolver, guint32 id)
{
  EmberCallWriter *self = resolver->writer;
  const EmberTrieNode *node = &self->calls.nodes[id];
  guint32 *map = self->track_builder.stack_map;

  map[id] = ember_builder_add_stack (self->builder, map[node->parent], resolve_once (resolver, node->key));
}

/* In a tree of millions, many a parent is long out of the cache. GCC drops a function that only prefetches,
 * unless it is inlined first. */
G_ALWAYS_INLINE static inline void
prefetch_parents (const EmberCallWriter *self, guint32 id)
{
  const EmberTrieNode *nodes = self->calls.nodes;
  const guint32 *map = self->track_builder.stack_map;

  if (id + 2 * PREFETCH_DISTANCE >= self->calls.n_nodes)
    return;

  __builtin_prefetch (&map[nodes[id + 2 * PREFETCH_DISTANCE].parent]);
  __builtin_prefetch (&self->builder->stacks.nodes[map[nodes[id + PREFETCH_DISTANCE].parent]]);
}

static void
map_nodes (EmberCallWriter *self, EmberResolveFunc resolve, gpointer user_data)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));
  Resolver resolver = { .writer = self, .resolve = resolve, .user_data = user_data, .frames = frames };
  const EmberTrieNode *nodes = self->calls.nodes;

  ember_trie_init (&resolver.keys);
  self->track_builder.stack_map = g_new0 (guint32, self->calls.n_nodes);

  /* Former roots are the only nodes that are older than their parents. */
  for (guint32 id = self->root; id-- > 0;)
    if (nodes[id].parent > id)
      map_node (&resolver, id);

  for (guint32 id = 0; id < self->calls.n_nodes; id++)
    {
      prefetch_parents (self, id);
      if (id != self->root && nodes[id].parent < id)
        map_node (&resolver, id);
    }

  ember_trie_clear (&resolver.keys);
}

void
ember_call_writer_close (EmberCallWriter *self, EmberResolveFunc resolve, gpointer user_data)
{
  g_return_if_fail (self->track_builder.stack_map == NULL);

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_NEVER_ENTERED, self->n_unentered);
  ember_builder_count_repairs (self->builder, EMBER_REPAIR_TIME_RAISED, self->n_raised);

  ember_track_builder_truncate (&self->track_builder, self->n_event_rows);
  if (self->n_event_rows > 0)
    self->state = ember_row_get_state (self->track_builder.rows[self->n_event_rows - 1]);
  self->time_ns = self->last_event_ns;

  while (self->depth > 0)
    ember_call_writer_leave_unfinished (self, self->last_event_ns);
  ember_builder_count_repairs (self->builder, EMBER_REPAIR_NEVER_LEFT, self->track_builder.n_unfinished);

  enter_unentered (self);
  if (self->has_exit_labels)
    move_exit_labels (self);
  map_nodes (self, resolve, user_data);
  ember_trie_clear (&self->calls);
}
