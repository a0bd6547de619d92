/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-shape.h"

#include "ember-filter.h"

/* Copies stacks, with their ancestors, into a tree, and remembers where each went. */
typedef struct
{
  EmberTree *tree;
  const EmberStack *stacks;
  EmberSlab known;   /* by stack: its node, or 0 */
  EmberSlab planted; /* the stacks that are known */
  gsize n_planted;
  guint32 base; /* the node that stands for the empty stack */
} Planter;

static void
planter_init (Planter *self, EmberTree *tree, const EmberStack *stacks, guint32 n_stacks)
{
  *self = (Planter){ .tree = tree, .stacks = stacks };
  ember_slab_grow (&self->known, n_stacks * sizeof (guint32));
}

static void
planter_clear (Planter *self)
{
  ember_slab_clear (&self->known);
  ember_slab_clear (&self->planted);
}

static void
set_base (Planter *self, guint32 base)
{
  guint32 *known = self->known.data;

  for (; base != self->base && self->n_planted > 0; self->n_planted--)
    known[((EmberStackId *) self->planted.data)[self->n_planted - 1]] = 0;

  self->base = base;
}

static guint32
plant (Planter *self, guint32 base, EmberStackId stack)
{
  guint32 *known = self->known.data;
  EmberStackId *planted;
  gsize first_new;
  guint32 node;

  set_base (self, base);
  first_new = self->n_planted;
  planted =
      ember_slab_ensure (&self->planted, (first_new + self->stacks[stack].depth) * sizeof (EmberStackId));

  for (; stack != EMBER_STACK_EMPTY && known[stack] == 0; stack = self->stacks[stack].parent)
    planted[self->n_planted++] = stack;

  node = stack != EMBER_STACK_EMPTY ? known[stack] : base;
  for (gsize i = self->n_planted; i-- > first_new;)
    node = known[planted[i]] = ember_tree_descend (self->tree, node, self->stacks[planted[i]].frame);

  return node;
}

static gboolean
counts (const EmberEntry *entry)
{
  return entry->stack != EMBER_NONE && entry->stack != EMBER_STACK_EMPTY
         && (entry->tally.calls.count > 0 || !ember_weight_is_zero (&entry->tally.self));
}

static void
plant_entries (EmberTree *tree, const EmberStack *stacks, guint32 n_stacks, EmberLedger *ledgers,
               guint n_ledgers)
{
  Planter planter;

  planter_init (&planter, tree, stacks, n_stacks);

  for (EmberLedger *ledger = ledgers; ledger < ledgers + n_ledgers; ledger++)
    for (guint32 i = 0; i < ledger->n_entries; i++)
      {
        EmberEntry *entry = &ledger->entries[i];
        guint32 base = 0;

        if (!counts (entry))
          {
            entry->stack = EMBER_NONE;
            continue;
          }

        if (entry->group != EMBER_FRAME_NONE)
          base = ember_tree_descend (tree, 0, entry->group);
        if (entry->under != EMBER_STACK_EMPTY)
          base = plant (&planter, base, entry->under);

        /* The node says it all from here on. */
        entry->stack = plant (&planter, base, entry->stack);
        entry->group = EMBER_FRAME_NONE;
        entry->under = EMBER_STACK_EMPTY;
      }

  planter_clear (&planter);
}

static void
filter_entries (EmberTree *tree, const EmberFilter *filter, EmberLedger *ledgers, guint n_ledgers,
                EmberJob *job)
{
  g_auto (EmberTree) before = *tree;
  g_autofree EmberMove *moves = NULL;

  ember_tree_init (tree, before.profile, EMBER_BY_FRAME, before.grouped);
  moves = ember_filter_apply (filter, &before, tree, job);

  for (EmberLedger *ledger = ledgers; ledger < ledgers + n_ledgers; ledger++)
    for (guint32 i = 0; i < ledger->n_entries; i++)
      {
        EmberEntry *entry = &ledger->entries[i];

        if (entry->stack == EMBER_NONE)
          continue;

        if (!moves[entry->stack].keeps_calls)
          entry->tally.calls = (EmberDurations){ 0 };
        entry->stack = moves[entry->stack].node;

        /* A hidden function that has no caller has nobody to give its weight to. */
        if (entry->stack != EMBER_NONE && !ember_tree_is_function (tree, entry->stack))
          entry->stack = EMBER_NONE;
      }
}

gboolean
ember_shape (EmberTree *tree, const EmberProfile *profile, const EmberQuery *query, EmberLedger *ledgers,
             guint n_ledgers, EmberJob *job)
{
  gboolean grouped = query->grouping != EMBER_GROUP_ALL;
  g_auto (EmberTree) frames = { 0 };

  ember_tree_init (tree, profile, query->by, grouped);
  if (!ember_job_poll (job))
    return FALSE;

  if (query->filters->len == 0)
    {
      plant_entries (tree, profile->stacks, profile->n_stacks, ledgers, n_ledgers);
      return ember_job_poll (job);
    }

  /* Filters look at names and modules, so frames are merged only after the last. */
  ember_tree_init (&frames, profile, EMBER_BY_FRAME, grouped);
  plant_entries (&frames, profile->stacks, profile->n_stacks, ledgers, n_ledgers);
  for (guint i = 0; i < query->filters->len; i++)
    filter_entries (&frames, &g_array_index (query->filters, EmberFilter, i), ledgers, n_ledgers, job);
  plant_entries (tree, frames.nodes, frames.trie.n_nodes, ledgers, n_ledgers);

  return ember_job_poll (job);
}

gboolean
ember_shape_stacks (EmberTree *tree, EmberLedger *ledger, const EmberProfile *profile,
                    const EmberQuery *query, EmberJob *job)
{
  g_autoptr (EmberQuery) ungrouped = ember_query_copy (query);

  ember_ledger_init (ledger, profile);
  if (!ember_job_reserve (job, profile->n_stacks * sizeof (EmberEntry)))
    return FALSE;

  for (EmberStackId id = 0; id < profile->n_stacks; id++)
    ember_ledger_append (ledger, id)->tally = (EmberTally){ .self.by_state = { 1 }, .calls.count = 1 };

  ungrouped->grouping = EMBER_GROUP_ALL;
  return ember_shape (tree, profile, ungrouped, ledger, 1, job);
}
