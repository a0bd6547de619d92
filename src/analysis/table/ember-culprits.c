/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-culprits.h"

#include "ember-numbers.h"
#include "ember-traits.h"
#include "ember-trie.h"

/* The nodes that stand for a stack; 0 where there is none. */
typedef struct
{
  guint32 owner;  /* its last own function */
  guint32 callee; /* what that called */
  guint32 wait;   /* the first call above the owner that is known to wait */
} Blame;

typedef struct
{
  const EmberCallgraph *graph;
  const EmberTraits *traits;
  EmberOrigins *origins;
  EmberTrie names; /* culprits, and under each its callees */
  GArray *weights; /* EmberWeight, by node of `names` */
} Ledger;

static Blame
extend (const Ledger *self, Blame blame, guint32 node)
{
  EmberFrameId frame = self->graph->nodes[node].frame;
  EmberTraits traits = self->traits[frame];

  if (ember_origins_get (self->origins, frame) == EMBER_ORIGIN_OWN)
    return (Blame){ node };

  /* The scheduler's frames say only that the owner waited. */
  if (blame.callee == 0 && !(traits.traits & EMBER_TRAIT_SWITCH))
    blame.callee = node;
  if (blame.wait == 0 && (traits.traits & (EMBER_TRAITS_WAITING | EMBER_TRAIT_FAULT))
      && !(traits.traits & EMBER_TRAIT_SWITCH))
    blame.wait = node;

  return blame;
}

static void
add_weight (Ledger *self, guint32 entry, const EmberWeight *weight)
{
  g_array_set_size (self->weights, self->names.n_nodes);
  ember_weight_merge (&g_array_index (self->weights, EmberWeight, entry), weight);
}

static void
charge (Ledger *self, guint32 culprit, guint32 callee, const EmberWeight *weight)
{
  const EmberNode *nodes = self->graph->nodes;
  gboolean is_own = ember_origins_get (self->origins, nodes[culprit].frame) == EMBER_ORIGIN_OWN;
  guint32 entry;

  if (ember_weight_is_zero (weight))
    return;

  entry = ember_trie_ensure (&self->names, 0, (guint64) nodes[culprit].name_id << 1 | is_own);
  add_weight (self, entry, weight);
  if (callee != 0 && is_own)
    add_weight (self, ember_trie_ensure (&self->names, entry, nodes[callee].name_id), weight);
}

static void
charge_node (Ledger *self, guint32 node, Blame blame, EmberCost cost)
{
  const EmberCallgraph *graph = self->graph;
  EmberWeight weight = graph->nodes[node].own->self;
  guint waiting_states = ember_metric_get_off_states (graph->metric);
  EmberWeight waited;

  if (ember_traits_show_waiting (self->traits[graph->nodes[node].frame]))
    waiting_states |= ember_metric_get_unsure_states (graph->metric);

  weight.by_state[EMBER_STATE_WAIT_CPU] = 0;
  waited = ember_weight_take (&weight, waiting_states);

  if (cost & EMBER_COST_WORK)
    charge (self, blame.owner != 0 ? blame.owner : node, blame.callee, &weight);
  if (cost & EMBER_COST_WAIT)
    charge (self, blame.owner != 0 ? blame.owner : node, blame.wait != 0 ? blame.wait : blame.callee,
            &waited);
}

static int
compare_culprits (gconstpointer a, gconstpointer b)
{
  const EmberCulprit *left = a;
  const EmberCulprit *right = b;

  return left->weight != right->weight ? EMBER_COMPARE (right->weight, left->weight)
                                       : EMBER_COMPARE (left->name_id, right->name_id);
}

static GArray *
list_culprits (const Ledger *self)
{
  const EmberTrieNode *names = self->names.nodes;
  const EmberWeight *weights = (const EmberWeight *) self->weights->data;
  GArray *culprits = g_array_new (FALSE, FALSE, sizeof (EmberCulprit));

  for (guint32 entry = names[0].last_child; entry != 0; entry = names[entry].previous_sibling)
    {
      EmberCulprit culprit = { names[entry].key >> 1, names[entry].key & 1,
                               ember_weight_get_sum (&weights[entry]), weights[entry] };

      for (guint32 callee = names[entry].last_child; callee != 0; callee = names[callee].previous_sibling)
        if (ember_weight_get_sum (&weights[callee]) > culprit.callee_weight)
          {
            culprit.callee_id = names[callee].key;
            culprit.callee_weight = ember_weight_get_sum (&weights[callee]);
          }

      g_array_append_val (culprits, culprit);
    }

  g_array_sort (culprits, compare_culprits);
  return culprits;
}

GArray *
ember_culprits_new (const EmberCallgraph *graph, EmberCost cost)
{
  g_autoptr (EmberOrigins) origins = ember_origins_dup (graph->profile, graph->query);
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (EmberWeight));
  g_autofree Blame *blames = g_new0 (Blame, graph->n_nodes);
  Ledger ledger = { graph, ember_traits_get (graph->profile), origins, .weights = weights };
  GArray *culprits;

  ember_trie_init (&ledger.names);
  for (guint32 node = 1; node < graph->n_nodes; node++)
    if (graph->nodes[node].depth > graph->group_depth)
      {
        blames[node] = extend (&ledger, blames[graph->nodes[node].parent], node);
        if (!ember_weight_is_zero (&graph->nodes[node].own->self))
          charge_node (&ledger, node, blames[node], cost);
      }

  culprits = list_culprits (&ledger);
  ember_trie_clear (&ledger.names);
  return culprits;
}
