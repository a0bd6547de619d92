/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-labeled-stacks.h"

#include "ember-aggregate.h"
#include "ember-idle.h"
#include "ember-open-calls.h"
#include "ember-row-weigher.h"
#include "ember-waiters.h"

#define ROWS_PER_POLL 16384

typedef struct
{
  EmberLabeledStacks *result;
  EmberJob *job;
  EmberWaiters waiters;
  EmberTrie
      places; /* what tells entries apart: the group and the grafted calls, then the chain and the stack */
  GArray *place_entries; /* guint32, by node of `places`: its entry plus 1, or 0 */

  /* The track at hand. */
  EmberRowWeigher weigher;
  EmberRowRange row_range;
  EmberFrameId group;
  const EmberTrack *graft_onto; /* or NULL */
} Collector;

static guint32
extend_chain (Collector *self, guint32 chain, gsize row)
{
  EmberTrie *chains = &self->result->chains;
  guintptr labels = (guintptr) ember_track_get_labels (self->weigher.track, row);

  return labels == 0 || labels == chains->nodes[chain].key ? chain
                                                           : ember_trie_ensure (chains, chain, labels);
}

static EmberStackId
find_calls_under (const Collector *self, gsize row)
{
  gsize after =
      self->graft_onto != NULL
          ? ember_track_find_row (self->graft_onto, ember_track_get_time (self->weigher.track, row) + 1)
          : 0;

  return after > 0 ? ember_row_get_stack (self->graft_onto->rows[after - 1]) : EMBER_STACK_EMPTY;
}

static void
add_weight (Collector *self, gsize row, guint32 chain, EmberStackId stack, const EmberWeight *weight)
{
  EmberStatsByStack *weights = &self->result->weights;
  EmberStackId under;
  guint32 place, *entry;

  if (ember_weight_is_zero (weight))
    return;

  under = find_calls_under (self, row);
  place = ember_trie_ensure (&self->places, 0, (guint64) self->group << 32 | under);
  place = ember_trie_ensure (&self->places, place, (guint64) chain << 32 | stack);
  g_array_set_size (self->place_entries, self->places.n_nodes);
  entry = &g_array_index (self->place_entries, guint32, place);

  if (*entry == 0)
    {
      *ember_stats_by_stack_append (weights, stack) =
          (EmberStackEntry){ .stack = stack, .under = under, .group = self->group };
      g_array_append_val (self->result->entry_chains, chain);
      *entry = weights->n_entries;
    }
  ember_weight_merge (&weights->entries[*entry - 1].stats.self, weight);
}

static void
add_row (Collector *self, gsize row, guint32 chain)
{
  const EmberRowWeigher *weigher = &self->weigher;
  EmberStackId stack = ember_row_get_stack (weigher->track->rows[row]);
  guint moved_states = ember_waiters_get_moved_states (&self->waiters, stack);
  EmberWeight weight = { 0 };

  if (weigher->track->kind == EMBER_TRACK_SAMPLES)
    ember_row_weigher_weigh (weigher, weigher->source.kind, row,
                             ember_row_get_state (weigher->track->rows[row]), 0, &weight);
  else
    ember_row_weigher_weigh_clipped (weigher, &self->row_range, row, &weight);
  ember_weight_drop (&weight, ember_row_weigher_get_idle_states (weigher, stack));

  if (moved_states != 0)
    {
      EmberWeight wait = ember_weight_take (&weight, moved_states);

      add_weight (self, row, chain, self->waiters.by_stack[stack], &wait);
    }
  add_weight (self, row, chain, stack, &weight);
}

static gboolean
can_continue (const Collector *self, gsize row)
{
  return row < self->row_range.end && (row % ROWS_PER_POLL != 0 || ember_job_poll (self->job));
}

static void
add_calls (Collector *self, gsize first)
{
  g_autoptr (GArray) chains = g_array_new (FALSE, TRUE, sizeof (guint32)); /* by depth */
  g_auto (EmberOpenCalls) calls = { 0 };

  ember_open_calls_init (&calls);
  ember_open_calls_run (&calls, self->weigher.track, first);
  g_array_set_size (chains, 1);

  for (gsize row = first; can_continue (self, row); row++)
    {
      ember_open_calls_step (&calls, row, ember_row_get_op (self->weigher.track->rows[row]));
      while (chains->len <= calls.open->len)
        {
          guint32 chain = extend_chain (self, g_array_index (chains, guint32, chains->len - 1),
                                        g_array_index (calls.open, gsize, chains->len - 1));

          g_array_append_val (chains, chain);
        }

      g_array_set_size (chains, calls.open->len + 1);
      add_row (self, row, g_array_index (chains, guint32, calls.open->len));
    }
}

static void
add_track (Collector *self)
{
  EmberTrackKind kind = self->weigher.track->kind;
  gsize first = self->row_range.first - (kind != EMBER_TRACK_SAMPLES && self->row_range.first > 0);

  if (kind == EMBER_TRACK_CALLS)
    add_calls (self, first);
  else
    for (gsize row = first; can_continue (self, row); row++)
      add_row (self, row, extend_chain (self, 0, row));
}

gboolean
ember_labeled_stacks_init (EmberLabeledStacks *self, const EmberProfile *profile, const EmberQuery *query,
                           EmberJob *job)
{
  g_autoptr (GArray) place_entries = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autofree guint8 *chosen = ember_query_choose_threads (query, profile);
  g_autoptr (EmberIdle) idle = ember_idle_dup (profile, query);
  guint32 metric = ember_query_find_metric (query, profile);
  Collector collector = { self, job, ember_waiters_get (profile, query), .place_entries = place_entries };

  self->entry_chains = g_array_new (FALSE, FALSE, sizeof (guint32));
  ember_stats_by_stack_init (&self->weights, profile);
  ember_trie_init (&self->chains);
  ember_trie_init (&collector.places);

  for (const EmberTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (chosen[track->thread] && ember_row_weigher_init (&collector.weigher, track, metric, query->cpu)
        && ember_row_range_init (&collector.row_range, profile, track, query->range))
      {
        collector.weigher.idle = ember_idle_get_states (idle, track->thread);
        collector.group = ember_aggregate_get_group (&profile->threads[track->thread], query->grouping);
        collector.graft_onto = query->graft && track->kind == EMBER_TRACK_SAMPLES
                                   ? ember_profile_find_track (profile, track->thread, EMBER_TRACK_CALLS)
                                   : NULL;
        add_track (&collector);
      }

  ember_trie_clear (&collector.places);
  return ember_build_tree (&self->tree, profile, query, &self->weights, job);
}

void
ember_labeled_stacks_clear (EmberLabeledStacks *self)
{
  ember_tree_clear (&self->tree);
  ember_stats_by_stack_clear (&self->weights);
  ember_trie_clear (&self->chains);
  g_clear_pointer (&self->entry_chains, g_array_unref);
}

static gboolean
has_key (const GArray *labels, const char *key)
{
  for (guint i = 0; i < labels->len; i++)
    if (g_str_equal (g_array_index (labels, EmberLabel, i).key, key))
      return TRUE;

  return FALSE;
}

void
ember_labeled_stacks_list_labels (const EmberLabeledStacks *self, guint32 entry, GArray *labels)
{
  g_array_set_size (labels, 0);

  for (guint32 chain = g_array_index (self->entry_chains, guint32, entry); chain != 0;
       chain = self->chains.nodes[chain].parent)
    {
      const EmberLabels *rest = GSIZE_TO_POINTER (self->chains.nodes[chain].key);
      EmberLabel label;

      while (labels->len < EMBER_MAX_LABELS && ember_labels_next (&rest, &label))
        if (!has_key (labels, label.key))
          g_array_append_val (labels, label);
    }
}
