/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Completes a writer's calls, and joins its own tree to the profile's. */

#include "ember-call-writer.h"

#include "ember-bisect.h"
#include "ember-builder-private.h"
#include "ember-numbers.h"
#include "ember-open-calls.h"
#include "ember-sort.h"

#define PREFETCH_DISTANCE 8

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
compare_rows (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberRowLabels *) a)->row, ((const EmberRowLabels *) b)->row);
}

/* A call that ends is mostly the last that began. */
static EmberRowLabels *
find_entry (EmberRowLabels *entries, gsize n_entries, gsize row)
{
  gsize index = n_entries > 0 && entries[n_entries - 1].row <= row
                    ? n_entries - 1
                    : EMBER_FIND_FIRST_NOT (i, n_entries, entries[i].row < row);

  return index < n_entries && entries[index].row == row ? &entries[index] : NULL;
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
  ember_sort (entries, track->n_labels, sizeof *entries, compare_rows, NULL);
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
