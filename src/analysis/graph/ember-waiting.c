/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-waiting.h"

static gpointer
find_waiting_frame (const EmberProfile *profile, gconstpointer unused)
{
  const EmberTraits *traits = ember_traits_get (profile);
  gboolean *found = g_atomic_rc_box_new0 (gboolean);

  for (EmberFrameId frame = 1; frame < profile->n_frames && !*found; frame++)
    *found = ember_traits_show_waiting (traits[frame]);

  return found;
}

const EmberTraits *
ember_waiting_find_traits (const EmberProfile *profile, const EmberMetric *metric)
{
  const gboolean *has_waiting_frame;

  if ((metric->flags & EMBER_METRIC_STATES) || !ember_metric_can_wait (metric))
    return NULL;

  has_waiting_frame = ember_profile_get_derived (profile, "waiting frame", find_waiting_frame, NULL);
  return *has_waiting_frame ? ember_traits_get (profile) : NULL;
}

const EmberTraits *
ember_waiting_get_traits (const EmberCallgraph *graph)
{
  return ember_by_names_functions (graph->query->by)
             ? ember_waiting_find_traits (graph->profile, graph->metric)
             : NULL;
}

static void
sum_top_down (const EmberCallgraph *graph, const EmberTraits *traits, gint64 *weights)
{
  for (guint32 id = graph->n_nodes; id-- > 1;)
    {
      if (ember_traits_show_waiting (traits[graph->nodes[id].frame]))
        weights[id] += ember_callgraph_get_self (graph, id);
      weights[graph->nodes[id].parent] += weights[id];
    }
}

/* All the callers of a function that waits have their weight from it. */
static void
sum_bottom_up (const EmberCallgraph *graph, const EmberTraits *traits, gint64 *weights)
{
  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      const EmberNode *node = &graph->nodes[id];

      if (node->depth == graph->group_depth + 1 ? ember_traits_show_waiting (traits[node->frame])
                                                : weights[node->parent] != 0)
        weights[id] = ember_callgraph_get_total (graph, id);
    }
}

void
ember_waiting_init (EmberWaiting *self, const EmberCallgraph *graph)
{
  const EmberTraits *traits = ember_waiting_get_traits (graph);

  *self = (EmberWaiting){ graph };
  if (traits == NULL)
    return;

  self->in_waiting_calls = g_new0 (gint64, graph->n_nodes);
  (graph->top_down == NULL ? sum_top_down : sum_bottom_up) (graph, traits, self->in_waiting_calls);
}

void
ember_waiting_clear (EmberWaiting *self)
{
  g_clear_pointer (&self->in_waiting_calls, g_free);
}

double
ember_waiting_get_share (const EmberWaiting *self, guint32 node)
{
  EmberWeight total = ember_callgraph_get_total_weight (self->graph, node);
  gint64 waiting, whole;

  total.by_state[EMBER_STATE_WAIT_CPU] = 0;
  waiting = self->in_waiting_calls != NULL ? self->in_waiting_calls[node] : ember_weight_get_off_cpu (&total);
  whole = ember_weight_get_sum (&total);

  return whole > 0 ? CLAMP ((double) waiting / (double) whole, 0, 1) : 0;
}
