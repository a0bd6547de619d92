/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-neighbors.h"

#include <math.h>

#include "ember-edges.h"
#include "ember-numbers.h"

static const EmberCallgraph *
get_graph (const EmberResult *result, EmberSide side)
{
  return result->comparison != NULL ? result->comparison->graphs[side] : result->plain;
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer scaling)
{
  const gint64 *left = ((const EmberNeighborWeights *) a)->weights;
  const gint64 *right = ((const EmberNeighborWeights *) b)->weights;

  return EMBER_COMPARE (
      fabsl (ember_scaling_compare_sums (scaling, right[EMBER_SIDE_BEFORE], right[EMBER_SIDE_AFTER]).change),
      fabsl (ember_scaling_compare_sums (scaling, left[EMBER_SIDE_BEFORE], left[EMBER_SIDE_AFTER]).change));
}

/* Returns its position plus 1. */
static guint
append_neighbor (GArray *neighbors, const EmberProfile *profile, EmberStringId name)
{
  EmberNeighborWeights neighbor = { ember_node_name_get_text (profile, name),
                                    ember_node_name_get_bare_text (profile, name) };

  return g_array_append_val (neighbors, neighbor)->len;
}

/* @edges and @own, the function's name, are by side. */
static GArray *
collect (const EmberResult *result, GArray *const *edges, const EmberStringId *own, gboolean of_callers)
{
  g_autoptr (GHashTable) by_name_before = g_hash_table_new (NULL, NULL); /* the position, plus 1 */
  GArray *neighbors = g_array_new (FALSE, FALSE, sizeof (EmberNeighborWeights));

  for (EmberSide side = EMBER_SIDE_AFTER; side <= EMBER_SIDE_BEFORE; side++)
    for (guint i = 0; edges[side] != NULL && i < edges[side]->len; i++)
      {
        const EmberEdge *edge = &g_array_index (edges[side], EmberEdge, i);
        EmberStringId other = of_callers ? edge->caller : edge->callee;
        guint position = 0;

        if ((of_callers ? edge->callee : edge->caller) != own[side])
          continue;

        if (side == EMBER_SIDE_BEFORE)
          position = GPOINTER_TO_UINT (g_hash_table_lookup (by_name_before, GUINT_TO_POINTER (other)));
        if (position == 0)
          position = append_neighbor (neighbors, get_graph (result, side)->profile, other);
        g_array_index (neighbors, EmberNeighborWeights, position - 1).weights[side] = edge->weight;

        if (side == EMBER_SIDE_AFTER)
          {
            EmberStringId before = ember_pairing_get (result->pairing, other, result->plain->query->by);

            g_hash_table_insert (by_name_before, GUINT_TO_POINTER (before), GUINT_TO_POINTER (position));
            g_array_index (neighbors, EmberNeighborWeights, position - 1).calls = edge->calls;
          }
      }

  if (result->comparison != NULL)
    g_array_sort_with_data (neighbors, compare_changes, &result->comparison->scaling);

  return neighbors;
}

EmberNeighbors *
ember_neighbors_new (const EmberResult *result, const char *name)
{
  const EmberCallgraph *after = get_graph (result, EMBER_SIDE_AFTER);
  const EmberCallgraph *before = get_graph (result, EMBER_SIDE_BEFORE);
  EmberStringId own[2] = { ember_callgraph_find_name (after, name),
                           ember_callgraph_find_name (before, name) };
  GArray *edges[2] = { ember_edges_collect (after, name) };
  EmberNeighbors *self = g_new (EmberNeighbors, 1);

  if (own[EMBER_SIDE_AFTER] != EMBER_NONE)
    own[EMBER_SIDE_BEFORE] = ember_pairing_get (result->pairing, own[EMBER_SIDE_AFTER], after->query->by);
  if (result->comparison != NULL && own[EMBER_SIDE_BEFORE] != EMBER_NONE)
    edges[EMBER_SIDE_BEFORE] =
        ember_edges_collect (before, ember_node_name_get_text (before->profile, own[EMBER_SIDE_BEFORE]));

  *self = (EmberNeighbors){ collect (result, edges, own, TRUE), collect (result, edges, own, FALSE) };
  g_array_unref (edges[EMBER_SIDE_AFTER]);
  g_clear_pointer (&edges[EMBER_SIDE_BEFORE], g_array_unref);
  return self;
}

void
ember_neighbors_free (EmberNeighbors *self)
{
  g_array_unref (self->callers);
  g_array_unref (self->callees);
  g_free (self);
}
