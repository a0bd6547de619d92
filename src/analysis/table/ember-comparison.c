/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-comparison.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "ember-error.h"
#include "ember-trie.h"
#include "ember-union.h"

static guint32 *
new_unmatched (guint32 count)
{
  return memset (g_new (guint32, count), 0xff, count * sizeof (guint32));
}

/* The same nodes under the same ids, where a child can be found by its name. */
static void
index_children (EmberTrie *trie, const EmberCallgraph *graph)
{
  ember_trie_init (trie);
  for (guint32 id = 1; id < graph->n_nodes; id++)
    ember_trie_add (trie, graph->nodes[id].parent, graph->nodes[id].name_id);
}

static void
match_nodes (EmberComparison *self, const EmberPairing *pairing)
{
  const EmberCallgraph *before = self->graphs[EMBER_SIDE_BEFORE];
  const EmberCallgraph *after = self->graphs[EMBER_SIDE_AFTER];

  guint32 *of_after = self->counterparts[EMBER_SIDE_AFTER] = new_unmatched (after->n_nodes);
  guint32 *of_before = self->counterparts[EMBER_SIDE_BEFORE] = new_unmatched (before->n_nodes);
  g_auto (EmberTrie) children = { 0 };

  index_children (&children, before);
  of_after[EMBER_ROOT_NODE] = of_before[EMBER_ROOT_NODE] = EMBER_ROOT_NODE;

  for (guint32 id = 1; id < after->n_nodes; id++)
    {
      const EmberNode *node = &after->nodes[id];
      guint32 match;

      if (of_after[node->parent] == EMBER_NONE)
        continue;

      match = ember_trie_find (
          &children, of_after[node->parent],
          ember_pairing_get (pairing, node->name_id,
                             node->depth == after->group_depth ? EMBER_BY_NAME : after->query->by));
      if (match != 0)
        {
          of_after[id] = match;
          of_before[match] = id;
        }
    }
}

static long double
find_largest_change (const EmberComparison *self)
{
  long double largest = 0;

  for (EmberSide side = EMBER_SIDE_AFTER; side <= EMBER_SIDE_BEFORE; side++)
    for (guint32 id = 0; id < self->graphs[side]->n_nodes; id++)
      if (side == EMBER_SIDE_AFTER || self->counterparts[side][id] == EMBER_NONE)
        largest = MAX (largest, fabsl (ember_comparison_get_change (self, side, id, TRUE).change));

  return largest;
}

EmberComparison *
ember_comparison_new_scaled (EmberCallgraph *before, EmberCallgraph *after, const EmberPairing *pairing,
                             EmberScaling scaling)
{
  EmberComparison *self = g_atomic_rc_box_new0 (EmberComparison);
  g_autoptr (EmberTable) before_table = ember_table_new (before);
  g_autoptr (EmberTable) after_table = ember_table_new (after);

  self->graphs[EMBER_SIDE_BEFORE] = ember_callgraph_ref (before);
  self->graphs[EMBER_SIDE_AFTER] = ember_callgraph_ref (after);
  self->scaling = scaling;
  self->table = ember_table_new_compared (before_table, after_table, pairing, scaling);
  self->pairing = pairing != NULL ? ember_pairing_ref ((EmberPairing *) pairing) : NULL;
  match_nodes (self, pairing);
  self->largest_change = find_largest_change (self);

  return self;
}

/* By how many factors of two the sums of two metrics differ. */
static double
get_distance (const EmberMetric *a, const EmberMetric *b)
{
  return fabs (log2 (a->magnitude / pow (10, a->scale)) - log2 (b->magnitude / pow (10, b->scale)));
}

/* Numbers without a unit, as in folded stacks, may have been exported from any metric. Returns another metric
 * of @graph's profile if they are far from its own and nearer to that one. */
static const EmberMetric *
find_likelier_meaning (const EmberMetric *unitless, const EmberCallgraph *graph)
{
  const EmberProfile *profile = graph->profile;
  const EmberMetric *nearest = graph->metric;

  if (!(unitless->flags & EMBER_METRIC_UNITLESS) || (nearest->flags & EMBER_METRIC_UNITLESS))
    return NULL;

  for (const EmberMetric *metric = profile->metrics; metric < profile->metrics + profile->n_metrics; metric++)
    if (get_distance (unitless, metric) < get_distance (unitless, nearest))
      nearest = metric;

  return get_distance (unitless, nearest) + 1 < get_distance (unitless, graph->metric) ? nearest : NULL;
}

/* Counts of two files share a unit even where they count different things. */
static gboolean
check_counts (const EmberCallgraph *before, const EmberCallgraph *after, GError **error)
{
  const EmberMetric *a = before->metric;
  const EmberMetric *b = after->metric;
  const EmberMetric *likelier = find_likelier_meaning (a, after);
  gboolean has_events = a->event != NULL && b->event != NULL;
  const char *a_meaning = has_events ? a->event : a->name;
  const char *b_meaning = has_events ? b->event : b->name;

  if (likelier == NULL)
    likelier = find_likelier_meaning (b, before);
  if (likelier != NULL)
    return ember_fail (error, EMBER_ERROR_MISMATCH,
                       _ ("Cannot compare: one file does not say what it counts, and its numbers look like "
                          "the other’s “%s”. "
                          "Export both in the same metric, or compare their shares"),
                       likelier->name);

  return ((a->flags | b->flags) & EMBER_METRIC_UNITLESS) != 0 || g_str_equal (a_meaning, b_meaning)
         || ember_fail (error, EMBER_ERROR_MISMATCH,
                        _ ("Cannot compare counts of “%s” with counts of “%s”. Choose a metric that both "
                           "files have, or compare their shares"),
                        a_meaning, b_meaning);
}

EmberComparison *
ember_comparison_new (EmberCallgraph *before, EmberCallgraph *after, const EmberPairing *pairing,
                      EmberCompareMode mode, GError **error)
{
  if (before->metric->unit != after->metric->unit)
    {
      ember_fail (error, EMBER_ERROR_MISMATCH,
                  _ ("Cannot compare “%s” (%s) with “%s” (%s): their units differ"), before->metric->name,
                  ember_unit_get_id (before->metric->unit), after->metric->name,
                  ember_unit_get_id (after->metric->unit));
      return NULL;
    }

  if (mode == EMBER_COMPARE_ABSOLUTE && before->profile->strings != after->profile->strings
      && after->metric->unit == EMBER_UNIT_COUNT && !check_counts (before, after, error))
    return NULL;

  return ember_comparison_new_scaled (before, after, pairing, ember_scaling_make (before, after, mode, 0, 0));
}

EmberComparison *
ember_comparison_ref (EmberComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
comparison_clear (gpointer data)
{
  EmberComparison *self = data;

  for (gsize side = 0; side < G_N_ELEMENTS (self->graphs); side++)
    {
      ember_callgraph_unref (self->graphs[side]);
      g_free (self->counterparts[side]);
    }

  g_clear_pointer (&self->both, ember_union_free);
  g_clear_pointer (&self->pairing, ember_pairing_unref);
  ember_table_unref (self->table);
}

void
ember_comparison_unref (EmberComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}

static const EmberUnion *
get_union (const EmberComparison *self)
{
  EmberUnion **both = (EmberUnion **) &self->both;

  if (g_once_init_enter (both))
    g_once_init_leave (both, ember_union_new (self));

  return *both;
}

EmberCallgraph *
ember_comparison_get_graph (const EmberComparison *self, EmberSide side)
{
  return side == EMBER_SIDE_BOTH ? get_union (self)->graph : self->graphs[side];
}

guint32
ember_comparison_find_node (const EmberComparison *self, EmberSide side, guint32 node, EmberSide wanted)
{
  if (side == EMBER_SIDE_BOTH)
    return get_union (self)->nodes[wanted][node];

  return side == wanted ? node : self->counterparts[side][node];
}

/* What the path of a node of @side weighs on the @wanted side. */
static EmberWeight
weigh (const EmberComparison *self, EmberSide side, guint32 node, EmberSide wanted, gboolean of_total)
{
  const EmberCallgraph *graph = self->graphs[wanted];
  guint32 found = ember_comparison_find_node (self, side, node, wanted);

  if (found == EMBER_NONE)
    return (EmberWeight){ 0 };

  return of_total ? ember_callgraph_get_total_weight (graph, found)
                  : ember_callgraph_get_self_weight (graph, found);
}

EmberChange
ember_comparison_get_change (const EmberComparison *self, EmberSide side, guint32 node, gboolean of_total)
{
  EmberWeight before = weigh (self, side, node, EMBER_SIDE_BEFORE, of_total);
  EmberWeight after = weigh (self, side, node, EMBER_SIDE_AFTER, of_total);

  return ember_scaling_compare (&self->scaling, &before, &after);
}

EmberChange
ember_comparison_weigh_matches (const EmberComparison *self, EmberSide side, const EmberMatches *matches)
{
  const EmberCallgraph *graph = ember_comparison_get_graph (self, side);
  EmberWeight before = { 0 };
  EmberWeight after = { 0 };

  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    if (!walk.leaving && ember_matches_has (matches, graph->nodes[walk.node].name_id))
      {
        EmberWeight node_before = weigh (self, side, walk.node, EMBER_SIDE_BEFORE, TRUE);
        EmberWeight node_after = weigh (self, side, walk.node, EMBER_SIDE_AFTER, TRUE);

        ember_weight_merge (&before, &node_before);
        ember_weight_merge (&after, &node_after);
        walk.leaving = TRUE;
      }

  return ember_scaling_compare (&self->scaling, &before, &after);
}

EmberScaling
ember_comparison_get_totals_scaling (const EmberComparison *self)
{
  if (self->scaling.mode != EMBER_COMPARE_SHARES)
    return self->scaling;

  return ember_scaling_make (self->graphs[EMBER_SIDE_BEFORE], self->graphs[EMBER_SIDE_AFTER],
                             EMBER_COMPARE_ABSOLUTE, 0, 0);
}

char *
ember_comparison_dup_headline (const EmberComparison *self)
{
  EmberScaling scaling = ember_comparison_get_totals_scaling (self);
  EmberChange change = ember_scaling_compare_totals (&scaling);
  g_autofree char *before = ember_scaling_format (&scaling, change.before, FALSE);
  g_autofree char *after = ember_scaling_format (&scaling, change.after, FALSE);
  g_autofree char *growth = ember_format_growth (ember_change_get_growth (&change));
  g_autofree char *sides = scaling.mode == EMBER_COMPARE_PER_CALL
                               ? g_strdup_printf (_ ("Typical %s → Slow %s"), before, after)
                               : g_strdup_printf ("%s → %s", before, after);

  if (self->graphs[EMBER_SIDE_BEFORE]->query->takes_rest != self->graphs[EMBER_SIDE_AFTER]->query->takes_rest)
    return g_strdup_printf (_ ("This part has %s, and the rest %s."), after, before);
  if (change.change == 0)
    return g_steal_pointer (&sides);

  return g_strdup_printf (change.is_noise ? _ ("%s, %s, within sampling noise") : "%s, %s", sides, growth);
}

const char *
ember_comparison_get_side_label (const EmberComparison *self, EmberSide side)
{
  if (self->scaling.mode == EMBER_COMPARE_PER_CALL)
    return side == EMBER_SIDE_BEFORE ? _ ("Typical") : _ ("Slow");

  return side == EMBER_SIDE_BEFORE ? _ ("Before") : _ ("After");
}

const char *
ember_comparison_pick_metric (const EmberProfile *baseline, const EmberMetric *metric)
{
  guint32 namesake = ember_profile_find_metric (baseline, metric->name);

  if (namesake != EMBER_NONE)
    return baseline->metrics[namesake].name;

  for (guint32 i = 0; i < baseline->n_metrics; i++)
    if (baseline->metrics[i].unit == metric->unit)
      return baseline->metrics[i].name;

  return NULL;
}

const char *
ember_comparison_find_own_baseline (const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_metrics; i++)
    if (profile->metrics[i].flags & EMBER_METRIC_BASELINE)
      return profile->metrics[i].name;

  return NULL;
}
