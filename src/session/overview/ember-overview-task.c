/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The user's own function that an event loop or a pool ran as one task, and that kept its thread for long.
 * Its time may be spread over hundreds of callees, so that none of them stands out. */

#include "ember-overview-private.h"

#include <glib/gi18n.h>

#include "ember-calls.h"
#include "ember-origin.h"
#include "ember-traits.h"
#include "ember-units.h"
#include "ember-waiting.h"

/* A task is long if people would notice it, and if it takes this share of the range. */
#define MIN_TASK_NS 100000000
#define MIN_SHARE_OF_RANGE 0.1

/* A task that waits for more of its time is named among the waits. */
#define MAX_WAITING_SHARE 0.5

/* Of the first own frames above a frame that runs tasks, the one with the longest call; or the root. */
static guint32
find_longest_task (const EmberCallgraph *graph, gint64 *longest_ns)
{
  g_autoptr (EmberOrigins) origins = ember_origins_dup (graph->profile, graph->query);
  const EmberTraits *traits = ember_traits_get (graph->profile);
  g_autofree guint8 *begins_task = g_new0 (guint8, graph->n_nodes);
  g_auto (EmberWaiting) waiting = { 0 };
  guint32 longest = EMBER_ROOT_NODE;

  ember_waiting_init (&waiting, graph);
  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      const EmberNode *node = &graph->nodes[id];
      guint found = traits[node->frame].traits;

      if (ember_origins_get (origins, node->frame) != EMBER_ORIGIN_OWN || (found & EMBER_TRAIT_UNNAMED))
        begins_task[id] = begins_task[node->parent] || (found & EMBER_TRAIT_TASK);
      else if (begins_task[node->parent] && ember_callgraph_get_calls (graph, id).max > *longest_ns
               && ember_waiting_get_share (&waiting, id) <= MAX_WAITING_SHARE)
        {
          *longest_ns = ember_callgraph_get_calls (graph, id).max;
          longest = id;
        }
    }

  return longest;
}

void
ember_overview_find_long_task (EmberOverview *self)
{
  const EmberCallgraph *graph = self->graph;
  EmberRange range = ember_range_clamp (graph->query->range, graph->profile);
  gint64 length_ns = MAX (MIN_TASK_NS, MIN_SHARE_OF_RANGE * (double) (range.end_ns - range.start_ns));
  g_autoptr (EmberCalls) calls = NULL;
  g_auto (GStrv) path = NULL;
  g_autofree char *name = NULL;
  EmberFinding finding;
  guint32 node;

  if (!graph->has_calls || graph->metric->unit != EMBER_UNIT_NANOSECONDS
      || (node = find_longest_task (graph, &length_ns)) == EMBER_ROOT_NODE)
    return;

  path = ember_callgraph_dup_path (graph, node);
  calls =
      ember_calls_new (self->result->document->analyzer, graph->query, ember_callgraph_get_name (graph, node),
                       (const char *const *) path, self->job, NULL);
  if (calls == NULL || calls->n_slowest == 0)
    return;

  finding = ember_overview_weigh (self, EMBER_FINDING_TASK, length_ns);
  finding.name = g_strdup (ember_callgraph_get_name (graph, node));
  finding.figure = ember_format_call_weight (graph->metric, length_ns);
  finding.link.kind = EMBER_LINK_FUNCTION;
  name = ember_overview_dup_short_name (finding.name);
  /* Translators: a function, a duration, and a thread. */
  finding.text = g_strdup_printf (
      _ ("One call of %s takes %s, in which the thread “%s” can begin no other task."), name, finding.figure,
      ember_thread_get_title (&graph->profile->threads[calls->slowest[0].thread]));
  ember_overview_add (self, finding);
}
