/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-build-tree.h"

#define NOWHERE ((EmberMove){ EMBER_NONE, FALSE })
#define PREFETCH_DISTANCE 12

enum
{
  HAS_WEIGHT = 1 << 0,
  HAS_CALLS = 1 << 1,
};

/* NULL if nothing is to be folded. Without own code, every stack would be cut to its root. */
static EmberOrigins *
dup_folding (const EmberProfile *profile, const EmberQuery *query)
{
  g_autoptr (EmberOrigins) origins = query->own_code ? ember_origins_dup (profile, query) : NULL;

  return origins != NULL && ember_origins_have_own_code (origins) ? g_steal_pointer (&origins) : NULL;
}

static gboolean
focuses_on_path (const EmberQuery *query)
{
  for (guint i = 0; i < query->filters->len; i++)
    if (g_array_index (query->filters, EmberFilter, i).kind == EMBER_FILTER_FOCUS_PATH)
      return TRUE;

  return FALSE;
}

void
ember_tree_builder_init (EmberTreeBuilder *self, const EmberProfile *profile, const EmberQuery *query)
{
  gboolean has_filters = query->filters->len > 0;
  gboolean grouped = query->grouping != EMBER_GROUP_ALL;

  *self = (EmberTreeBuilder){ .query = query,
                              .folding = dup_folding (profile, query),
                              .filled = g_array_new (FALSE, FALSE, sizeof (guint32)) };

  /* Filters look at names and modules, so frames are merged and folded only after the last. But a
   * path is read off the graph that the user sees, which is folded. */
  ember_tree_init (&self->tree, profile, has_filters ? EMBER_BY_FRAME : query->by, grouped);
  ember_inserter_init (&self->inserter, &self->tree, profile->stacks, profile->n_stacks,
                       !has_filters || focuses_on_path (query) ? self->folding : NULL,
                       grouped || ember_profile_has (profile, EMBER_FEATURE_GRAFT));
}

void
ember_tree_builder_clear (EmberTreeBuilder *self)
{
  ember_tree_clear (&self->tree);
  g_clear_pointer (&self->folding, ember_origins_unref);
  ember_inserter_clear (&self->inserter);
  ember_buffer_clear (&self->contents);
  g_clear_pointer (&self->filled, g_array_unref);
}

static void
add_content (EmberTreeBuilder *self, guint32 node, guint8 content)
{
  guint8 *contents = ember_buffer_ensure (&self->contents, (gsize) node + 1);

  if (contents[node] == 0 && content != 0)
    g_array_append_val (self->filled, node);
  contents[node] |= content;
}

static inline void
move_entry (EmberStackEntry *entry, EmberMove move)
{
  /* The node says it all from here on. */
  entry->stack = move.node;
  entry->group = EMBER_FRAME_NONE;
  entry->under = EMBER_STACK_EMPTY;
  if (!move.keeps_calls)
    entry->stats.calls = (EmberDurations){ 0 };
}

static inline guint8
get_content (const EmberStackStats *stats)
{
  return (ember_weight_is_zero (&stats->self) ? 0 : HAS_WEIGHT) | (stats->calls.count > 0 ? HAS_CALLS : 0);
}

static EmberMove
place_stack (EmberTreeBuilder *self, EmberFrameId group, EmberStackId under, EmberStackId stack)
{
  guint32 base = EMBER_ROOT_NODE;

  if (group != EMBER_FRAME_NONE)
    base = ember_tree_descend (&self->tree, base, group);
  if (under != EMBER_STACK_EMPTY)
    base = ember_inserter_insert (&self->inserter, base, under);

  return (EmberMove){ ember_inserter_insert (&self->inserter, base, stack),
                      !ember_inserter_folds (&self->inserter, stack) };
}

void
ember_tree_builder_place (EmberTreeBuilder *self, EmberStackEntry *entries, guint32 n_entries)
{
  for (guint32 i = 0; i < n_entries; i++)
    {
      if (i + 3 * PREFETCH_DISTANCE < n_entries)
        ember_inserter_prefetch (&self->inserter, entries[i + PREFETCH_DISTANCE].stack,
                                 entries[i + 2 * PREFETCH_DISTANCE].stack,
                                 entries[i + 3 * PREFETCH_DISTANCE].stack);

      if (!ember_stack_entry_counts (&entries[i]))
        move_entry (&entries[i], NOWHERE);
      else if (self->inserter.is_one_to_one)
        entries[i].stack = ember_inserter_copy (&self->inserter, entries[i].stack);
      else
        move_entry (&entries[i], place_stack (self, entries[i].group, entries[i].under, entries[i].stack));
    }

  for (guint32 i = 0; i < n_entries && self->query->filters->len > 0; i++)
    if (entries[i].stack != EMBER_NONE)
      add_content (self, entries[i].stack, get_content (&entries[i].stats));
}

void
ember_tree_builder_place_columns (EmberTreeBuilder *self, const EmberGroupedColumns *source, guint32 *nodes,
                                  guint32 *call_nodes)
{
  const guint32 n_stacks = source->columns->n_stacks;

  for (guint32 i = 0; i < n_stacks; i++)
    {
      if (i + 3 * PREFETCH_DISTANCE < n_stacks)
        ember_inserter_prefetch (&self->inserter, nodes[i + PREFETCH_DISTANCE],
                                 nodes[i + 2 * PREFETCH_DISTANCE], nodes[i + 3 * PREFETCH_DISTANCE]);

      if (nodes[i] == EMBER_STACK_EMPTY)
        call_nodes[i] = nodes[i] = EMBER_NONE;
      else if (self->inserter.is_one_to_one)
        call_nodes[i] = nodes[i] = ember_inserter_copy (&self->inserter, nodes[i]);
      else
        {
          EmberMove move = place_stack (self, source->group, EMBER_STACK_EMPTY, nodes[i]);

          nodes[i] = move.node;
          call_nodes[i] = move.keeps_calls ? move.node : EMBER_NONE;
        }
    }

  for (guint32 i = 0; i < n_stacks && self->query->filters->len > 0; i++)
    if (nodes[i] != EMBER_NONE)
      {
        EmberStackStats stats = { 0 };

        ember_node_stats_read (&source->columns->stats, i, &stats);
        if (call_nodes[i] == EMBER_NONE)
          stats.calls = (EmberDurations){ 0 };
        add_content (self, nodes[i], get_content (&stats));
      }
}

static void
apply_filter (EmberTreeBuilder *self, const EmberFilter *filter, EmberMove *moves, guint32 n_moves,
              EmberJob *job)
{
  g_auto (EmberTree) before = self->tree;
  g_autofree EmberMove *steps = NULL;

  ember_tree_init (&self->tree, before.profile, EMBER_BY_FRAME, before.grouped);
  steps = ember_filter_apply (filter, self->query->by, &before, &self->tree, job);

  for (EmberMove *move = moves; move < moves + n_moves; move++)
    {
      EmberMove step = move->node != EMBER_NONE ? steps[move->node] : NOWHERE;

      /* A hidden function that has no caller has nobody to give its weight to. */
      if (step.node == EMBER_NONE || !ember_tree_is_function (&self->tree, step.node))
        *move = NOWHERE;
      else
        *move = (EmberMove){ step.node, move->keeps_calls && step.keeps_calls };
    }
}

/* Merges and folds the frames that the filters have left, as far as they lead to weight or calls. A merged
 * node has the first of its frames to get either. */
static void
merge_frames (EmberTreeBuilder *self, EmberTree *tree, EmberMove *moves)
{
  const guint8 *contents = self->contents.data;
  g_autofree EmberStack *stacks = ember_tree_dup_stacks (&self->tree);
  g_auto (EmberInserter) inserter = { 0 };

  ember_tree_init (tree, self->tree.profile, self->query->by, self->tree.grouped);
  ember_inserter_init (&inserter, tree, stacks, self->tree.n_nodes, self->folding, FALSE);
  ember_tree_clear (&self->tree);

  for (guint n = 0; n < self->filled->len; n++)
    {
      guint32 i = g_array_index (self->filled, guint32, n);

      if (moves[i].node == EMBER_NONE || !(moves[i].keeps_calls || (contents[i] & HAS_WEIGHT)))
        moves[i] = NOWHERE;
      else
        moves[i] = (EmberMove){ ember_inserter_insert (&inserter, EMBER_ROOT_NODE, moves[i].node),
                                moves[i].keeps_calls && !ember_inserter_folds (&inserter, moves[i].node) };
    }
}

EmberMove *
ember_tree_builder_finish (EmberTreeBuilder *self, EmberTree *tree, EmberJob *job)
{
  const GArray *filters = self->query->filters;
  guint32 n_moves = self->tree.n_nodes;
  const guint8 *contents;
  EmberMove *moves;

  ember_inserter_clear (&self->inserter);
  if (filters->len == 0)
    {
      *tree = self->tree;
      self->tree = (EmberTree){ 0 };
      return NULL;
    }

  contents = ember_buffer_ensure (&self->contents, n_moves);
  moves = g_new0 (EmberMove, n_moves);
  for (guint32 node = 0; node < n_moves; node++)
    moves[node] = contents[node] != 0 ? (EmberMove){ node, (contents[node] & HAS_CALLS) != 0 } : NOWHERE;

  for (guint i = 0; i < filters->len; i++)
    apply_filter (self, &g_array_index (filters, EmberFilter, i), moves, n_moves, job);
  merge_frames (self, tree, moves);

  return moves;
}

gboolean
ember_build_tree (EmberTree *tree, const EmberProfile *profile, const EmberQuery *query,
                  EmberStatsByStack *by_stack, EmberJob *job)
{
  g_auto (EmberTreeBuilder) builder = { 0 };
  g_autofree EmberMove *moves = NULL;
  guint32 n_entries = by_stack->n_entries;

  ember_tree_builder_init (&builder, profile, query);
  ember_stats_by_stack_end_section (by_stack);
  ember_tree_builder_place (&builder, by_stack->entries, n_entries);

  moves = ember_tree_builder_finish (&builder, tree, job);
  for (guint32 i = 0; i < n_entries && moves != NULL; i++)
    if (by_stack->entries[i].stack != EMBER_NONE)
      move_entry (&by_stack->entries[i], moves[by_stack->entries[i].stack]);

  return ember_job_poll (job);
}

gboolean
ember_build_tree_of_stacks (EmberTree *tree, EmberStatsByStack *by_stack, const EmberProfile *profile,
                            const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberQuery) ungrouped = ember_query_copy (query);

  ember_stats_by_stack_init (by_stack, profile);
  if (!ember_job_reserve (job, profile->n_stacks * sizeof (EmberStackEntry)))
    return FALSE;

  for (EmberStackId id = 0; id < profile->n_stacks; id++)
    ember_stats_by_stack_append (by_stack, id)->stats =
        (EmberStackStats){ .self.by_state = { 1 }, .calls.count = 1 };

  ungrouped->grouping = EMBER_GROUP_ALL;
  return ember_build_tree (tree, profile, ungrouped, by_stack, job);
}
