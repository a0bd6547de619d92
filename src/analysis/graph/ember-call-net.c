/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-net.h"

#include "ember-numbers.h"
#include "ember-trie.h"

#define POLL_EVERY_FUNCTIONS 1024

/* A function that has no position yet. */
typedef struct
{
  const EmberNetFunction *function;
  gint64 reached; /* the weight of the edges to it from functions that have a position */
  GSequenceIter *place;
} Candidate;

/* @ids is by name, and 0 at first. */
static guint32
ensure_function (GArray *functions, guint32 *ids, const EmberProfile *profile, EmberFrameId frame)
{
  guint32 *id = &ids[profile->functions[frame]];

  if (*id == 0)
    {
      *id = functions->len;
      g_array_append_vals (functions, &(EmberNetFunction){ frame }, 1);
    }

  return *id;
}

static void
add_counts (EmberCallNet *self, const EmberProfile *profile, guint32 metric)
{
  GArray *functions = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberNetFunction)), 1);
  GArray *edges = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberNetEdge)), 1);
  g_autofree guint32 *ids = g_new0 (guint32, ember_strings_get_count (profile->strings));
  g_auto (EmberTrie) pairs = { 0 };

  ember_trie_init (&pairs);

  for (guint i = 0; i < profile->counts.functions->len; i++)
    {
      const EmberFunctionCount *count = &g_array_index (profile->counts.functions, EmberFunctionCount, i);
      guint32 id;

      if (count->metric != metric)
        continue;

      id = ensure_function (functions, ids, profile, count->frame);
      g_array_index (functions, EmberNetFunction, id).self += count->self;
      g_array_index (functions, EmberNetFunction, id).total += count->total;
    }

  for (guint i = 0; i < profile->counts.edges->len; i++)
    {
      const EmberEdgeCount *count = &g_array_index (profile->counts.edges, EmberEdgeCount, i);
      EmberNetEdge edge = { 0 };
      guint32 id;

      if (count->metric != metric || count->weight <= 0
          || profile->functions[count->caller] == profile->functions[count->callee])
        continue;

      edge.caller = ensure_function (functions, ids, profile, count->caller);
      edge.callee = ensure_function (functions, ids, profile, count->callee);
      id = ember_trie_ensure (&pairs, 0, (guint64) edge.caller << 32 | edge.callee);
      if (id == edges->len)
        g_array_append_val (edges, edge);
      g_array_index (edges, EmberNetEdge, id).weight += count->weight;
    }

  self->n_functions = functions->len;
  self->functions = (gpointer) g_array_free (functions, FALSE);
  self->n_edges = edges->len;
  self->edges = (gpointer) g_array_free (edges, FALSE);
}

static void
link_edges (EmberCallNet *self)
{
  for (guint32 id = 1; id < self->n_edges; id++)
    {
      EmberNetEdge *edge = &self->edges[id];

      edge->next_in = self->functions[edge->callee].first_in;
      edge->next_out = self->functions[edge->caller].first_out;
      self->functions[edge->callee].first_in = self->functions[edge->caller].first_out = id;
      self->functions[edge->callee].called += edge->weight;
    }
}

static void
put (EmberCallNet *self, guint32 function, guint32 position)
{
  self->functions[function].position = position;
  self->order[position] = function;
}

/* Functions from which no cycle can be reached go last, each after all its callers. */
static void
order_leaves (EmberCallNet *self)
{
  g_autofree guint32 *n_callees = g_new0 (guint32, self->n_functions);
  guint32 first = self->n_functions;

  for (guint32 id = 1; id < self->n_edges; id++)
    n_callees[self->edges[id].caller]++;
  for (guint32 id = 1; id < self->n_functions; id++)
    if (n_callees[id] == 0)
      put (self, id, --first);

  for (guint32 position = self->n_functions; position-- > first;)
    for (guint32 id = self->functions[self->order[position]].first_in; id != 0; id = self->edges[id].next_in)
      if (--n_callees[self->edges[id].caller] == 0)
        put (self, self->edges[id].caller, --first);
}

/* The part of its total that is a root's, or comes from callers that have a position. Above 1 if it has no
 * others. */
static double
get_readiness (const Candidate *self)
{
  const EmberNetFunction *function = self->function;
  gint64 as_root = MAX (function->total - function->called, 0);

  if (self->reached == function->called)
    return 2;

  return MIN ((double) (self->reached + as_root) / (double) MAX (function->total, 1), 1);
}

static int
compare_candidates (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Candidate *left = a;
  const Candidate *right = b;
  int order = EMBER_COMPARE (get_readiness (right), get_readiness (left));

  if (order == 0)
    order = EMBER_COMPARE (right->function->total, left->function->total);

  return order != 0 ? order : EMBER_COMPARE (left, right);
}

/* A cycle is entered at the function that the calls from outside explain best. */
static gboolean
order_rest (EmberCallNet *self, EmberJob *job)
{
  g_autofree Candidate *candidates = g_new0 (Candidate, self->n_functions);
  g_autoptr (GSequence) queue = g_sequence_new (NULL);

  for (guint32 id = 1; id < self->n_functions; id++)
    if (self->functions[id].position == 0)
      {
        candidates[id].function = &self->functions[id];
        candidates[id].place = g_sequence_insert_sorted (queue, &candidates[id], compare_candidates, NULL);
      }

  for (guint32 position = 1; !g_sequence_is_empty (queue); position++)
    {
      Candidate *next = g_sequence_get (g_sequence_get_begin_iter (queue));

      if (position % POLL_EVERY_FUNCTIONS == 0 && !ember_job_poll (job))
        return FALSE;

      g_clear_pointer (&next->place, g_sequence_remove);
      put (self, next - candidates, position);

      for (guint32 id = next->function->first_out; id != 0; id = self->edges[id].next_out)
        {
          Candidate *callee = &candidates[self->edges[id].callee];

          if (callee->place == NULL)
            continue;

          callee->reached += self->edges[id].weight;
          g_sequence_sort_changed (callee->place, compare_candidates, NULL);
        }
    }

  return TRUE;
}

gboolean
ember_call_net_init (EmberCallNet *self, const EmberProfile *profile, guint32 metric, EmberJob *job)
{
  add_counts (self, profile, metric);
  link_edges (self);

  self->order = g_new0 (guint32, self->n_functions);
  order_leaves (self);
  return order_rest (self, job) && ember_job_poll (job);
}

void
ember_call_net_clear (EmberCallNet *self)
{
  g_clear_pointer (&self->functions, g_free);
  g_clear_pointer (&self->edges, g_free);
  g_clear_pointer (&self->order, g_free);
}
