/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-culprits.h"

#include "ember-numbers.h"
#include "ember-traits.h"
#include "ember-trie.h"

/* Time off the CPU for no known reason may be preemption. It counts as a wait only where it is this many
 * times the running time. */
#define MIN_UNEXPLAINED_RATIO 2

/* How fit a function is to be named for the time in and under it. Of equals, the last on the stack is. */
typedef enum
{
  RANK_NONE,
  RANK_KERNEL,
  RANK_WAIT,
  RANK_UNNAMED,
  RANK_RUNTIME,
  RANK_LIBRARY,
  RANK_UNNAMED_OWN,
  RANK_OWN,
  RANK_PROFILER,
} Rank;

/* The low bits of a culprit's key; its name is above them. */
enum
{
  KEY_IS_UNNAMED = 1 << 0,
  KEY_IS_PROFILER = 1 << 1,
  N_KEY_BITS = 2
};

/* The nodes that stand for a stack; 0 where there is none. */
typedef struct
{
  guint32 culprit;
  guint32 callee; /* what that called */
  guint32 wait;   /* the first call above the culprit that is known to wait */
  Rank rank;
  gboolean is_idle_cpu; /* the kernel's idle task, which a sampler of all CPUs sees running */
} Blame;

typedef struct
{
  const EmberCallgraph *graph;
  const EmberTraits *traits;
  EmberOrigins *origins;
  EmberTrie names; /* culprits, and under each its callees */
  GArray *weights; /* EmberWeight, by node of `names` */
} Charges;

static Rank
get_rank (const Charges *self, EmberFrameId frame)
{
  EmberOrigin origin = ember_origins_get (self->origins, frame);
  guint traits = self->traits[frame].traits;

  if (traits & EMBER_TRAIT_PROFILER)
    return RANK_PROFILER;
  if (origin == EMBER_ORIGIN_OWN)
    return traits & EMBER_TRAIT_UNNAMED ? RANK_UNNAMED_OWN : RANK_OWN;
  if (origin == EMBER_ORIGIN_KERNEL)
    return RANK_KERNEL;
  if (traits & EMBER_TRAIT_UNNAMED)
    return RANK_UNNAMED;
  if (ember_traits_show_waiting (self->traits[frame]))
    return RANK_WAIT;

  return origin == EMBER_ORIGIN_LIBRARY ? RANK_LIBRARY : RANK_RUNTIME;
}

static gboolean
is_collector (const Charges *self, guint32 node)
{
  return self->graph->profile->frames[self->graph->nodes[node].frame].category == EMBER_CATEGORY_GC;
}

static Blame
extend (const Charges *self, Blame blame, guint32 node)
{
  EmberFrameId frame = self->graph->nodes[node].frame;
  guint traits = self->traits[frame].traits;
  Rank rank = get_rank (self, frame);

  /* The insides of a wait, and the phases of a garbage collection, explain nothing. */
  gboolean is_inside = blame.wait != 0 || is_collector (self, blame.culprit);

  if (blame.is_idle_cpu || (blame.rank <= RANK_KERNEL && rank == RANK_KERNEL && (traits & EMBER_TRAIT_IDLE)))
    return (Blame){ .is_idle_cpu = TRUE };
  if ((traits & EMBER_TRAIT_PART) && blame.rank == RANK_OWN)
    return blame;
  if (rank >= blame.rank && (rank >= RANK_OWN || !is_inside))
    return (Blame){ node, .rank = rank };
  if (traits & (EMBER_TRAIT_SWITCH | EMBER_TRAIT_UNNAMED))
    return blame;

  if (blame.callee == 0)
    blame.callee = node;
  if (blame.wait == 0 && (traits & (EMBER_TRAITS_WAITING | EMBER_TRAIT_FAULT)))
    blame.wait = node;

  return blame;
}

static void
add_weight (Charges *self, guint32 entry, const EmberWeight *weight)
{
  g_array_set_size (self->weights, self->names.n_nodes);
  ember_weight_merge (&g_array_index (self->weights, EmberWeight, entry), weight);
}

static void
charge (Charges *self, guint32 culprit, guint32 callee, const EmberWeight *weight)
{
  const EmberNode *nodes = self->graph->nodes;
  guint traits = self->traits[nodes[culprit].frame].traits;
  guint flags = (traits & EMBER_TRAIT_UNNAMED ? KEY_IS_UNNAMED : 0)
                | (traits & EMBER_TRAIT_PROFILER ? KEY_IS_PROFILER : 0);
  guint32 entry;

  if (ember_weight_is_zero (weight))
    return;

  entry = ember_trie_ensure (&self->names, 0, (guint64) nodes[culprit].name_id << N_KEY_BITS | flags);
  add_weight (self, entry, weight);
  if (callee != 0)
    add_weight (self, ember_trie_ensure (&self->names, entry, nodes[callee].name_id), weight);
}

static void
charge_node (Charges *self, guint32 node, Blame blame, EmberCost cost)
{
  const EmberCallgraph *graph = self->graph;
  EmberWeight work = ember_callgraph_get_self_weight (graph, node);
  gboolean top_waits = ember_traits_show_waiting (self->traits[graph->nodes[node].frame]);
  EmberWeight wait =
      ember_weight_take (&work, ember_metric_get_off_states (graph->metric)
                                    | (top_waits ? ember_metric_get_unsure_states (graph->metric) : 0));

  /* Beside time that is known to run, the work is called CPU time, which unknown time need not be. */
  if (!(cost & EMBER_COST_WAIT) && (graph->metric->states & 1U << EMBER_STATE_RUNNING))
    work.by_state[EMBER_STATE_UNKNOWN] = 0;

  wait.by_state[EMBER_STATE_WAIT_CPU] = 0;
  if (!(cost & EMBER_COST_WORK) && blame.wait == 0 && !top_waits
      && wait.by_state[EMBER_STATE_OFF_CPU] / MIN_UNEXPLAINED_RATIO < ember_weight_get_sum (&work))
    wait.by_state[EMBER_STATE_OFF_CPU] = 0;

  /* What a sampler sees of a sleep's running time is its waking up. */
  if (cost & EMBER_COST_WORK)
    charge (self, blame.culprit,
            self->traits[graph->nodes[blame.callee].frame].traits & EMBER_TRAIT_SLEEP ? 0 : blame.callee,
            &work);
  if (cost & EMBER_COST_WAIT)
    charge (self, blame.culprit, blame.wait != 0 ? blame.wait : blame.callee, &wait);
}

static int
compare_culprits (gconstpointer a, gconstpointer b)
{
  const EmberCulprit *left = a;
  const EmberCulprit *right = b;

  return left->weight != right->weight ? EMBER_COMPARE (right->weight, left->weight)
                                       : EMBER_COMPARE (left->name_id, right->name_id);
}

static void
note_callee (EmberCulprit *culprit, EmberCallee callee)
{
  if (callee.weight > culprit->callees[0].weight)
    {
      culprit->callees[1] = culprit->callees[0];
      culprit->callees[0] = callee;
    }
  else if (callee.weight > culprit->callees[1].weight)
    culprit->callees[1] = callee;
}

static GArray *
list_culprits (const Charges *self)
{
  const EmberTrieNode *names = self->names.nodes;
  const EmberWeight *weights = (const EmberWeight *) self->weights->data;
  GArray *culprits = g_array_new (FALSE, FALSE, sizeof (EmberCulprit));

  for (guint32 entry = names[0].last_child; entry != 0; entry = names[entry].previous_sibling)
    {
      EmberCulprit culprit = { names[entry].key >> N_KEY_BITS, (names[entry].key & KEY_IS_UNNAMED) != 0,
                               (names[entry].key & KEY_IS_PROFILER) != 0,
                               ember_weight_get_sum (&weights[entry]), weights[entry] };

      for (guint32 callee = names[entry].last_child; callee != 0; callee = names[callee].previous_sibling)
        note_callee (&culprit, (EmberCallee){ names[callee].key, ember_weight_get_sum (&weights[callee]) });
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
  Charges charges = { graph, ember_traits_get (graph->profile), origins, .weights = weights };
  gboolean charges_callers = !graph->is_estimate || (cost & EMBER_COST_ESTIMATED);
  GArray *culprits;

  ember_trie_init (&charges.names);
  for (guint32 node = 1; node < graph->n_nodes; node++)
    if (graph->nodes[node].depth > graph->group_depth)
      {
        blames[node] =
            extend (&charges, blames[charges_callers ? graph->nodes[node].parent : EMBER_ROOT_NODE], node);
        if (!blames[node].is_idle_cpu && ember_callgraph_has_self (graph, node))
          charge_node (&charges, node, blames[node], cost);
      }

  culprits = list_culprits (&charges);
  ember_trie_clear (&charges.names);
  return culprits;
}

gint64
ember_culprits_get_sum (const GArray *culprits)
{
  gint64 sum = 0;

  for (guint i = 0; i < culprits->len; i++)
    sum += g_array_index (culprits, EmberCulprit, i).weight;

  return sum;
}
