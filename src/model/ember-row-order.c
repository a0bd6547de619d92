/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-row-order.h"

#include <string.h>

#define POLL_EVERY 65536

/* What is left of some rows that are in order. */
typedef struct
{
  gint64 time_ns; /* of `next` */
  gsize next;
  gsize end;
  const EmberEpoch *epoch;
} Run;

static gboolean
is_before (const Run *a, const Run *b)
{
  return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->next < b->next;
}

static GArray *
find_runs (const EmberTrack *track, EmberJob *job)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (Run));
  const EmberEpoch *epoch = track->epochs;

  for (gsize row = 0; row < track->n_rows && (runs->len % POLL_EVERY != 0 || ember_job_poll (job));)
    {
      Run run = { .time_ns = ember_track_step_time (track, &epoch, row), .next = row };
      gint64 latest_ns = run.time_ns;

      run.epoch = epoch;
      for (; row < track->n_rows && ember_track_step_time (track, &epoch, row) >= latest_ns; row++)
        latest_ns = ember_track_step_time (track, &epoch, row);

      run.end = row;
      g_array_append_val (runs, run);
    }

  return runs;
}

/* @heap is in order, except for the run at @index. */
static void
sift_down (Run *heap, gsize n_runs, gsize index)
{
  Run run = heap[index];

  for (gsize child; (child = 2 * index + 1) < n_runs; index = child)
    {
      child += child + 1 < n_runs && is_before (&heap[child + 1], &heap[child]);
      if (!is_before (&heap[child], &run))
        break;
      heap[index] = heap[child];
    }

  heap[index] = run;
}

/* Takes rows off the first run for as long as it is the earliest. */
static EmberRowMove
take_rows (const EmberTrack *track, Run *heap, gsize n_runs)
{
  Run second = n_runs > 1 ? heap[n_runs > 2 && is_before (&heap[2], &heap[1]) ? 2 : 1] : (Run){ G_MAXINT64 };
  Run run = heap[0];
  EmberRowMove move = { .from = run.next };

  while (is_before (&run, &second) && ++run.next < run.end)
    run.time_ns = ember_track_step_time (track, &run.epoch, run.next);

  heap[0] = run;
  move.count = run.next - move.from;
  return move;
}

GArray *
ember_row_order_find (const EmberTrack *track, EmberJob *job)
{
  g_autoptr (GArray) runs = find_runs (track, job);
  g_autoptr (GArray) moves = g_array_new (FALSE, FALSE, sizeof (EmberRowMove));
  Run *heap = (gpointer) runs->data;
  gsize n_runs = runs->len;

  for (gsize i = n_runs / 2; i-- > 0;)
    sift_down (heap, n_runs, i);

  while (n_runs > 0 && (moves->len % POLL_EVERY != 0 || ember_job_poll (job)))
    {
      EmberRowMove move = take_rows (track, heap, n_runs);

      g_array_append_val (moves, move);
      if (heap[0].next == heap[0].end)
        heap[0] = heap[--n_runs];
      sift_down (heap, n_runs, 0);
    }

  return ember_job_poll (job) ? g_steal_pointer (&moves) : NULL;
}

/* Going forward, a move can overwrite only items that go to a later place. So only those are set aside. */
void
ember_row_order_apply (const GArray *moves, gpointer items, gsize size)
{
  const EmberRowMove *first = (gconstpointer) moves->data;
  const EmberRowMove *end = first + moves->len;
  g_auto (EmberBuffer) saved = { 0 };
  gsize n_saved = 0;
  gsize to = 0;

  for (const EmberRowMove *move = first; move < end; to += move++->count)
    if (move->from < to && move->count > 0)
      {
        guint8 *data = ember_buffer_ensure (&saved, (n_saved + move->count) * size);

        memcpy (data + n_saved * size, (guint8 *) items + move->from * size, move->count * size);
        n_saved += move->count;
      }

  n_saved = to = 0;
  for (const EmberRowMove *move = first; move < end; to += move++->count)
    if (move->from > to)
      memmove ((guint8 *) items + to * size, (guint8 *) items + move->from * size, move->count * size);
    else if (move->from < to && move->count > 0)
      {
        memcpy ((guint8 *) items + to * size, (guint8 *) saved.data + n_saved * size, move->count * size);
        n_saved += move->count;
      }
}
