/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-build-tree.h"

#include "ember-filter.h"
#include "ember-origin.h"

/* Copies stacks, with their ancestors, into a tree, and remembers where each went. */
typedef struct
{
  EmberTree *tree;
  const EmberStack *stacks;
  const EmberOrigins *origins; /* by which runs of frames are folded, or NULL */
  EmberBuffer known;           /* by stack: its node, or 0 */
  EmberBuffer inserted;        /* the stacks that are known */
  gsize n_inserted;
  guint32 base; /* the node that stands for the empty stack */
} Inserter;

static void
inserter_init (Inserter *self, EmberTree *tree, const EmberStack *stacks, guint32 n_stacks,
               const EmberOrigins *origins)
{
  *self = (Inserter){ .tree = tree, .stacks = stacks, .origins = origins };
  ember_buffer_grow (&self->known, n_stacks * sizeof (guint32));
}

static void
inserter_clear (Inserter *self)
{
  ember_buffer_clear (&self->known);
  ember_buffer_clear (&self->inserted);
}

static void
set_base (Inserter *self, guint32 base)
{
  guint32 *known = self->known.data;

  for (; base != self->base && self->n_inserted > 0; self->n_inserted--)
    known[((EmberStackId *) self->inserted.data)[self->n_inserted - 1]] = 0;

  self->base = base;
}

static gboolean
is_foreign (const Inserter *self, EmberStackId stack)
{
  return ember_origins_get (self->origins, self->stacks[stack].frame) != EMBER_ORIGIN_OWN;
}

/* Whether the top of @stack goes into the frame below it. Only a tree's stacks have groups at their roots. */
static gboolean
is_folded (const Inserter *self, EmberStackId stack)
{
  gboolean has_groups = self->tree->grouped && self->stacks != self->tree->profile->stacks;

  return self->origins != NULL && self->stacks[stack].depth > (has_groups ? 2 : 1) && is_foreign (self, stack)
         && is_foreign (self, self->stacks[stack].parent);
}

static guint32
insert_stack (Inserter *self, guint32 base, EmberStackId stack)
{
  guint32 *known = self->known.data;
  EmberStackId *inserted;
  gsize first_new;
  guint32 node;

  set_base (self, base);
  first_new = self->n_inserted;
  inserted =
      ember_buffer_ensure (&self->inserted, (first_new + self->stacks[stack].depth) * sizeof (EmberStackId));

  for (; stack != EMBER_STACK_EMPTY && known[stack] == 0; stack = self->stacks[stack].parent)
    inserted[self->n_inserted++] = stack;

  node = stack != EMBER_STACK_EMPTY ? known[stack] : base;
  for (gsize i = self->n_inserted; i-- > first_new;)
    node = known[inserted[i]] = is_folded (self, inserted[i])
                                    ? node
                                    : ember_tree_descend (self->tree, node, self->stacks[inserted[i]].frame);

  return node;
}

static gboolean
counts (const EmberStackEntry *entry)
{
  return entry->stack != EMBER_NONE && entry->stack != EMBER_STACK_EMPTY
         && (entry->stats.calls.count > 0 || !ember_weight_is_zero (&entry->stats.self));
}

static void
insert_entries (EmberTree *tree, const EmberStack *stacks, guint32 n_stacks, const EmberOrigins *origins,
                EmberStatsByStack *by_worker, guint n_workers)
{
  Inserter inserter;

  inserter_init (&inserter, tree, stacks, n_stacks, origins);

  for (EmberStatsByStack *by_stack = by_worker; by_stack < by_worker + n_workers; by_stack++)
    for (guint32 i = 0; i < by_stack->n_entries; i++)
      {
        EmberStackEntry *entry = &by_stack->entries[i];
        guint32 base = 0;

        if (!counts (entry))
          {
            entry->stack = EMBER_NONE;
            continue;
          }

        if (entry->group != EMBER_FRAME_NONE)
          base = ember_tree_descend (tree, 0, entry->group);
        if (entry->under != EMBER_STACK_EMPTY)
          base = insert_stack (&inserter, base, entry->under);

        if (is_folded (&inserter, entry->stack))
          entry->stats.calls = (EmberDurations){ 0 };

        /* The node says it all from here on. */
        entry->stack = insert_stack (&inserter, base, entry->stack);
        entry->group = EMBER_FRAME_NONE;
        entry->under = EMBER_STACK_EMPTY;
      }

  inserter_clear (&inserter);
}

static void
filter_entries (EmberTree *tree, const EmberFilter *filter, EmberBy by, EmberStatsByStack *by_worker,
                guint n_workers, EmberJob *job)
{
  g_auto (EmberTree) before = *tree;
  g_autofree EmberMove *moves = NULL;

  ember_tree_init (tree, before.profile, EMBER_BY_FRAME, before.grouped);
  moves = ember_filter_apply (filter, by, &before, tree, job);

  for (EmberStatsByStack *by_stack = by_worker; by_stack < by_worker + n_workers; by_stack++)
    for (guint32 i = 0; i < by_stack->n_entries; i++)
      {
        EmberStackEntry *entry = &by_stack->entries[i];

        if (entry->stack == EMBER_NONE)
          continue;

        if (!moves[entry->stack].keeps_calls)
          entry->stats.calls = (EmberDurations){ 0 };
        entry->stack = moves[entry->stack].node;

        /* A hidden function that has no caller has nobody to give its weight to. */
        if (entry->stack != EMBER_NONE && !ember_tree_is_function (tree, entry->stack))
          entry->stack = EMBER_NONE;
      }
}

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

gboolean
ember_build_tree (EmberTree *tree, const EmberProfile *profile, const EmberQuery *query,
                  EmberStatsByStack *by_worker, guint n_workers, EmberJob *job)
{
  gboolean grouped = query->grouping != EMBER_GROUP_ALL;
  g_autoptr (EmberOrigins) folding = dup_folding (profile, query);
  g_auto (EmberTree) frames = { 0 };

  ember_tree_init (tree, profile, query->by, grouped);
  if (!ember_job_poll (job))
    return FALSE;

  if (query->filters->len == 0)
    {
      insert_entries (tree, profile->stacks, profile->n_stacks, folding, by_worker, n_workers);
      return ember_job_poll (job);
    }

  /* Filters look at names and modules, so frames are merged and folded only after the last. But a
   * path is read off the graph that the user sees, which is folded. */
  ember_tree_init (&frames, profile, EMBER_BY_FRAME, grouped);
  insert_entries (&frames, profile->stacks, profile->n_stacks, focuses_on_path (query) ? folding : NULL,
                  by_worker, n_workers);
  for (guint i = 0; i < query->filters->len; i++)
    filter_entries (&frames, &g_array_index (query->filters, EmberFilter, i), query->by, by_worker, n_workers,
                    job);
  insert_entries (tree, frames.nodes, frames.trie.n_nodes, folding, by_worker, n_workers);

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
  return ember_build_tree (tree, profile, ungrouped, by_stack, 1, job);
}
