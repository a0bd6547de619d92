/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of the list of labels: for each key and value, the weight of the samples that have it and of the
 * time inside the calls that do. Calls within calls of the same label count their time once. */

#include "ember-event-list-private.h"

#include "ember-open-calls.h"
#include "ember-row-weigher.h"
#include "ember-stack-map.h"

typedef struct
{
  EmberLabel label; /* first, since it is the key of the table */
  gint64 total;     /* while calls that have it are open, less the clock at the first one's start */
  guint64 count;
  guint n_open;
} Sum;

typedef struct
{
  EmberLister *lister;
  GHashTable *sums;
  const EmberStackMap *map; /* NULL without filters */
  EmberRowWeigher weigher;
  EmberRowRange row_range;
  gint64 clock; /* the weight of the track's rows so far */
} LabelLister;

typedef void (*SumFunc) (LabelLister *self, Sum *sum);

static void
visit_sums (LabelLister *self, const EmberLabels *labels, SumFunc func)
{
  const char *key = self->lister->options->key;
  Sum fresh = { 0 };

  while (ember_labels_next (&labels, &fresh.label))
    if (key == NULL || g_str_equal (fresh.label.key, key))
      {
        Sum *sum = g_hash_table_lookup (self->sums, &fresh.label);

        if (sum == NULL
            && (ember_lister_finds (self->lister, fresh.label.value)
                || (key == NULL && ember_lister_finds (self->lister, fresh.label.key))))
          g_hash_table_add (self->sums, sum = g_memdup2 (&fresh, sizeof fresh));
        if (sum != NULL)
          func (self, sum);
      }
}

static void
open_sum (LabelLister *self, Sum *sum)
{
  sum->total -= sum->n_open++ == 0 ? self->clock : 0;
}

static void
close_sum (LabelLister *self, Sum *sum)
{
  sum->total += --sum->n_open == 0 ? self->clock : 0;
}

static void
count_sum (LabelLister *self, Sum *sum)
{
  sum->count++;
}

static gboolean
is_dropped (const LabelLister *self, gsize row)
{
  EmberStackId stack = ember_row_get_stack (self->weigher.track->rows[row]);

  return (self->map != NULL ? self->map->places[stack] : stack) == EMBER_STACK_EMPTY;
}

static void
advance_clock (LabelLister *self, gsize row)
{
  const EmberRowWeigher *weigher = &self->weigher;
  EmberRow step = weigher->track->rows[row];
  EmberWeight weight = { 0 };

  if (is_dropped (self, row))
    return;

  if (weigher->track->kind == EMBER_TRACK_SAMPLES)
    ember_row_weigher_weigh (weigher, weigher->source.kind, row, ember_row_get_state (step), 0, &weight);
  else
    ember_row_weigher_weigh_clipped (weigher, &self->row_range, row, &weight);
  ember_weight_drop (&weight, ember_row_weigher_get_idle_states (weigher, ember_row_get_stack (step)));
  self->clock += ember_weight_get_sum (&weight);
}

static void
begin_call (LabelLister *self, gsize entry_row)
{
  visit_sums (self, ember_track_get_labels (self->weigher.track, entry_row), open_sum);
}

static void
end_call (LabelLister *self, gsize entry_row, gboolean is_counted)
{
  const EmberLabels *labels = ember_track_get_labels (self->weigher.track, entry_row);

  visit_sums (self, labels, close_sum);
  if (is_counted && !is_dropped (self, entry_row))
    visit_sums (self, labels, count_sum);
}

/* As in the table, a call that began before the range and ends as that starts is outside it. */
static void
sum_calls (LabelLister *self)
{
  const EmberTrack *track = self->weigher.track;
  g_auto (EmberOpenCalls) calls = { 0 };
  gsize row = self->row_range.first;

  ember_open_calls_init (&calls);
  ember_open_calls_run (&calls, track, row);
  for (guint i = 0; i < calls.open->len; i++)
    begin_call (self, g_array_index (calls.open, gsize, i));
  if (row > 0)
    advance_clock (self, row - 1);

  for (; row < self->row_range.end
         && (row % EMBER_LISTER_ITEMS_PER_POLL != 0 || ember_job_poll (self->lister->job));
       row++)
    {
      EmberOp op = ember_row_get_op (track->rows[row]);
      gsize entry_row = ember_open_calls_step (&calls, row, op);

      if (op == EMBER_OP_ENTER)
        begin_call (self, row);
      else if (op == EMBER_OP_LEAVE)
        end_call (self, entry_row,
                  entry_row >= self->row_range.first
                      || ember_track_get_time (track, row) > self->row_range.start_ns);
      advance_clock (self, row);
    }

  for (guint i = 0; i < calls.open->len; i++)
    end_call (self, g_array_index (calls.open, gsize, i), TRUE);
}

/* One that has no weight in the query, as in a state that it leaves out, is not counted. */
static void
sum_samples_or_spans (LabelLister *self)
{
  const EmberTrack *track = self->weigher.track;
  gsize first = self->row_range.first;

  /* The span before may reach into the range. */
  if (track->kind == EMBER_TRACK_SPANS && first > 0)
    first--;

  for (gsize i = ember_track_find_labels (track, first);
       i < track->n_labels && track->labels[i].row < self->row_range.end; i++)
    {
      gint64 began = self->clock;

      if (i % EMBER_LISTER_ITEMS_PER_POLL == 0 && !ember_job_poll (self->lister->job))
        return;
      begin_call (self, track->labels[i].row);
      advance_clock (self, track->labels[i].row);
      end_call (self, track->labels[i].row, self->clock != began);
    }
}

static void
add_rows (const LabelLister *self)
{
  GHashTableIter iter;
  gpointer key;

  g_hash_table_iter_init (&iter, self->sums);
  while (g_hash_table_iter_next (&iter, &key, NULL))
    {
      const Sum *sum = key;

      if (sum->count > 0 || sum->total != 0)
        ember_lister_add (self->lister, &(EmberEventRow){ .name = sum->label.key,
                                                          .value = sum->label.value,
                                                          .total = sum->total,
                                                          .count = sum->count });
    }
}

void
ember_lister_add_labels (EmberLister *self)
{
  const EmberProfile *profile = self->profile;
  const EmberQuery *query = self->query;
  guint32 metric = ember_query_find_metric (query, profile);
  g_autoptr (GHashTable) sums = g_hash_table_new_full (ember_label_hash, ember_label_equal, g_free, NULL);
  g_autoptr (EmberIdle) idle = ember_idle_dup (profile, query);
  EmberStackMap *map = query->filters->len > 0 ? ember_stack_map_new (profile, query, self->job) : NULL;
  LabelLister labels = { self, sums, map };

  for (const EmberTrack *track = profile->tracks;
       track < profile->tracks + profile->n_tracks && ember_job_poll (self->job); track++)
    if (track->n_labels > 0 && self->chosen[track->thread]
        && ember_row_weigher_init (&labels.weigher, track, metric, query->cpu)
        && ember_row_range_init (&labels.row_range, profile, track, query->range))
      {
        labels.weigher.idle = ember_idle_get_states (idle, track->thread);
        if (track->kind == EMBER_TRACK_CALLS)
          sum_calls (&labels);
        else
          sum_samples_or_spans (&labels);
      }

  g_clear_pointer (&map, ember_stack_map_free);
  add_rows (&labels);
}
