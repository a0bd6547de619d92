/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-awaited.h"

#include "ember-node-name.h"
#include "ember-numbers.h"
#include "ember-origin.h"
#include "ember-rewrite.h"
#include "ember-trie.h"

/* What the path to a node says. */
typedef struct
{
  EmberStringId waker;    /* the name of the waker's frame, or 0 */
  EmberStringId function; /* or 0 */
  guint8 origin;          /* of that function */
  guint8 is_inside;       /* the function that was asked about */
  guint8 is_settled;      /* what lies further up changes nothing */
} Place;

typedef struct
{
  EmberAwaited *awaited;
  const EmberCallgraph *graph;
  const EmberOrigins *origins;
  EmberStringId function; /* that was asked about, or EMBER_NONE */
  EmberTrie keys;         /* wakers, and their functions below them */
  GArray *weights;        /* gint64, by node of that */
} Summer;

static Place
enter (const Summer *self, Place place, const EmberNode *node, gboolean is_about_all)
{
  const EmberFrame *frame = &self->graph->profile->frames[node->frame];
  EmberOrigin origin = ember_origins_get (self->origins, node->frame);

  if (!frame->is_borrowed)
    place.is_inside |= ember_node_name_is_meant (self->graph->profile, node->name_id, self->function);
  else if (frame->category == EMBER_CATEGORY_WAKER && (is_about_all || place.waker == 0))
    place = (Place){ node->name_id, .is_inside = place.is_inside };
  else if (frame->category == EMBER_CATEGORY_WAKER)
    place.is_settled = TRUE;
  else if (!place.is_settled && (place.function == 0 || origin <= place.origin))
    {
      place.function = node->name_id;
      place.origin = origin;
    }
  return place;
}

static void
add_weight (Summer *self, guint32 key, gint64 weight)
{
  g_array_set_size (self->weights, self->keys.n_nodes);
  g_array_index (self->weights, gint64, key) += weight;
}

static void
sum_nodes (Summer *self, gboolean is_about_all)
{
  const EmberCallgraph *graph = self->graph;
  g_autofree Place *places = g_new0 (Place, graph->n_nodes);

  places[EMBER_ROOT_NODE].is_inside = is_about_all;
  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      EmberWeight own = ember_callgraph_get_self_weight (graph, id);
      Place place = places[id] =
          enter (self, places[graph->nodes[id].parent], &graph->nodes[id], is_about_all);
      guint32 key;

      if (place.is_inside && place.waker == 0)
        self->awaited->unfollowed += own.by_state[EMBER_STATE_BLOCKED] + own.by_state[EMBER_STATE_OFF_CPU];
      if (!place.is_inside || place.waker == 0 || ember_weight_is_zero (&own))
        continue;

      key = ember_trie_ensure (&self->keys, 0, place.waker);
      add_weight (self, key, ember_weight_get_sum (&own));
      add_weight (self, ember_trie_ensure (&self->keys, key, place.function), ember_weight_get_sum (&own));
    }
}

static void
add_thread (const Summer *self, guint32 key)
{
  const EmberProfile *profile = self->graph->profile;
  const EmberTrieNode *nodes = self->keys.nodes;
  const gint64 *weights = (gpointer) self->weights->data;
  guint32 heaviest = nodes[key].last_child;

  for (guint32 child = heaviest; child != 0; child = nodes[child].previous_sibling)
    heaviest = weights[child] > weights[heaviest] ? child : heaviest;

  g_array_append_vals (self->awaited->threads,
                       &(EmberAwaitedThread){
                           ember_waker_frame_dup_thread (ember_profile_get_string (profile, nodes[key].key)),
                           weights[key],
                           nodes[heaviest].key != 0
                               ? g_strdup (ember_profile_get_string (profile, nodes[heaviest].key))
                               : NULL,
                           weights[heaviest],
                       },
                       1);
  self->awaited->total += weights[key];
}

static void
thread_clear (gpointer data)
{
  g_free (((EmberAwaitedThread *) data)->thread);
  g_free (((EmberAwaitedThread *) data)->function);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberAwaitedThread *) b)->weight, ((const EmberAwaitedThread *) a)->weight);
}

static EmberCallgraph *
dup_followed_graph (EmberAnalyzer *analyzer, const EmberQuery *query, EmberJob *job, GError **error)
{
  EmberQuery followed = *query;

  followed.follow_waits = TRUE;
  followed.cpu = EMBER_CPU_ANY;
  followed.own_code = followed.bottom_up = FALSE;
  if (!ember_by_names_functions (followed.by))
    followed.by = EMBER_BY_FUNCTION;
  return ember_analyzer_run (analyzer, &followed, job, error);
}

EmberAwaited *
ember_awaited_new (EmberAnalyzer *analyzer, const EmberQuery *query, const char *function, EmberJob *job,
                   GError **error)
{
  g_autoptr (EmberCallgraph) graph = dup_followed_graph (analyzer, query, job, error);
  g_autoptr (EmberOrigins) origins = NULL;
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (gint64));
  Summer summer = { .graph = graph, .weights = weights };
  EmberAwaited *self;

  if (graph == NULL)
    return NULL;

  summer.awaited = self = g_new0 (EmberAwaited, 1);
  summer.origins = origins = ember_origins_dup (graph->profile, query);
  summer.function = function != NULL ? ember_callgraph_find_name (graph, function) : EMBER_NONE;
  self->threads = g_array_new (FALSE, FALSE, sizeof (EmberAwaitedThread));
  g_array_set_clear_func (self->threads, thread_clear);

  ember_trie_init (&summer.keys);
  sum_nodes (&summer, function == NULL);
  for (guint32 key = summer.keys.nodes[0].last_child; key != 0; key = summer.keys.nodes[key].previous_sibling)
    add_thread (&summer, key);
  ember_trie_clear (&summer.keys);

  g_array_sort (self->threads, compare_threads);
  self->total += self->unfollowed;
  return self;
}

void
ember_awaited_free (EmberAwaited *self)
{
  g_array_unref (self->threads);
  g_free (self);
}
