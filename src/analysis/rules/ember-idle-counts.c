/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-idle-counts.h"

#include <glib/gi18n.h>

#include "ember-estimate.h"
#include "ember-pattern.h"
#include "ember-place.h"
#include "ember-rewriter.h"
#include "ember-traits.h"
#include "ember-trie.h"

/* The idle weights that are still to be taken out. */
typedef struct
{
  gint64 *self; /* by function's name */
  gint64 *total;
  EmberTrie pairs; /* one level, keyed by the names of caller and callee */
  gint64 *by_pair;
} Idle;

static void
idle_clear (Idle *self)
{
  g_free (self->self);
  g_free (self->total);
  ember_trie_clear (&self->pairs);
  g_free (self->by_pair);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Idle, idle_clear)

char *
ember_idle_counts_dup_key (const EmberProfile *profile, const EmberQuery *query)
{
  guint32 metric = ember_query_find_metric (query, profile);
  g_autofree char *patterns = NULL;

  if (!query->hide_idle || ember_profile_has (profile, EMBER_FEATURE_STACKS) || metric == EMBER_NONE
      || !ember_metric_can_wait (&profile->metrics[metric]))
    return NULL;

  patterns = ember_patterns_dup_key (query->idle_patterns);
  return g_strdup_printf ("idle %u %s", metric, patterns);
}

/* By node: its self weight if it is idle, and otherwise 0. */
static gint64 *
dup_idle_weights (const EmberCallgraph *graph, GStrv idle_patterns)
{
  const EmberTraits *traits = ember_traits_get (graph->profile);
  g_autoptr (EmberFrameMatches) marked = ember_frame_matches_dup (graph->profile, idle_patterns, NULL);
  g_autofree EmberPlace *places = g_new0 (EmberPlace, graph->n_nodes);
  gint64 *weights = g_new0 (gint64, graph->n_nodes);

  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      EmberFrameId frame = graph->nodes[id].frame;

      places[id] = ember_place_enter (places[graph->nodes[id].parent], traits[frame],
                                      ember_frame_matches_have (marked, frame, EMBER_MATCHES_NAME));
      if ((places[id].is_idle || places[id].is_marked) && places[id].top_waits)
        weights[id] = MAX (ember_callgraph_get_self (graph, id), 0);
    }

  return weights;
}

/* A function is on an estimated path only once, so nothing counts twice. FALSE if nothing is idle. */
static gboolean
idle_init (Idle *self, const EmberCallgraph *graph, GStrv idle_patterns)
{
  g_autofree gint64 *weights = dup_idle_weights (graph, idle_patterns);

  self->self = g_new0 (gint64, ember_strings_get_count (graph->profile->strings));
  self->total = g_new0 (gint64, ember_strings_get_count (graph->profile->strings));
  self->by_pair = g_new0 (gint64, graph->n_nodes);
  ember_trie_init (&self->pairs);

  for (guint32 id = 1; id < graph->n_nodes; id++)
    self->self[graph->nodes[id].name_id] += weights[id];

  for (guint32 id = graph->n_nodes; id-- > 1;)
    {
      const EmberNode *node = &graph->nodes[id];
      guint64 pair = (guint64) graph->nodes[node->parent].name_id << 32 | node->name_id;

      weights[node->parent] += weights[id];
      self->total[node->name_id] += weights[id];
      if (node->parent != EMBER_ROOT_NODE && weights[id] > 0)
        self->by_pair[ember_trie_ensure (&self->pairs, 0, pair)] += weights[id];
    }

  return weights[EMBER_ROOT_NODE] > 0;
}

/* Several entries may be about one function or edge. Each gives what it has above @floor. */
static void
take_out (gint64 *weight, gint64 floor, gint64 *idle)
{
  gint64 taken = MIN (MAX (*weight - floor, 0), *idle);

  *weight -= taken;
  *idle -= taken;
}

static GArray *
dup_functions (Idle *self, const EmberProfile *profile, guint32 metric)
{
  GArray *counts = g_array_copy (profile->counts.functions);

  for (guint i = 0; i < counts->len; i++)
    {
      EmberFunctionCount *count = &g_array_index (counts, EmberFunctionCount, i);

      if (count->metric != metric)
        continue;

      take_out (&count->self, 0, &self->self[profile->functions[count->frame]]);
      take_out (&count->total, MAX (count->self, 0), &self->total[profile->functions[count->frame]]);
    }

  return counts;
}

static GArray *
dup_edges (Idle *self, const EmberProfile *profile, guint32 metric)
{
  GArray *counts = g_array_copy (profile->counts.edges);

  for (guint i = 0; i < counts->len; i++)
    {
      EmberEdgeCount *count = &g_array_index (counts, EmberEdgeCount, i);
      guint64 pair = (guint64) profile->functions[count->caller] << 32 | profile->functions[count->callee];

      if (count->metric == metric)
        take_out (&count->weight, 0, &self->by_pair[ember_trie_find (&self->pairs, 0, pair)]);
    }

  return counts;
}

EmberProfile *
ember_idle_counts_drop (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  guint32 metric = ember_query_find_metric (query, profile);
  g_autoptr (EmberQuery) plain = ember_query_new ();
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberRewriter) rewriter = NULL;
  g_auto (Idle) idle = { 0 };

  ember_query_set_metric (plain, query->metric);
  graph = ember_estimate_graph (profile, plain, job);
  if (graph == NULL)
    return NULL;
  if (!idle_init (&idle, graph, query->idle_patterns))
    return ember_profile_ref (profile);

  rewriter = ember_rewriter_new (profile, job);
  ember_rewriter_take_counts (rewriter, dup_functions (&idle, profile, metric),
                              dup_edges (&idle, profile, metric));
  return ember_rewriter_finish (
      rewriter, _ ("The file has no stacks, so idle time is left out along estimated call paths."));
}

static gint64
sum_self (const EmberProfile *profile, guint32 metric)
{
  gint64 sum = 0;

  for (guint i = 0; i < profile->counts.functions->len; i++)
    if (g_array_index (profile->counts.functions, EmberFunctionCount, i).metric == metric)
      sum += g_array_index (profile->counts.functions, EmberFunctionCount, i).self;

  return sum;
}

gint64
ember_idle_counts_get_dropped (const EmberProfile *profile, guint32 metric)
{
  return profile->original != NULL
             ? sum_self (ember_profile_get_loaded (profile), metric) - sum_self (profile, metric)
             : 0;
}
