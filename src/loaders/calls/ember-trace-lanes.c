/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-lanes.h"

#include "ember-heap.h"

/* Times are mostly rounded to microseconds, so an overlap of up to one says nothing. */
#define ROUNDING_NS 1000

/* Fewer overlaps than this are taken for mistakes in a stack. */
#define MIN_OVERLAPS 16

/* When a call ends under others, each of those needs two more rows and perhaps a new stack. */
#define MOVES_ALLOWED 4096
#define MOVES_ALLOWED_PER_CALL 4

/* The usual case, which needs no heap. */
static gboolean
all_nest (const EmberTraceCall *calls, gsize n_calls)
{
  g_auto (EmberBuffer) stack = { 0 };
  gsize depth = 0;

  for (gsize i = 0; i < n_calls; i++)
    {
      gint64 *ends_ns = ember_buffer_ensure (&stack, (depth + 1) * sizeof *ends_ns);

      while (depth > 0 && ends_ns[depth - 1] <= calls[i].start_ns)
        depth--;
      if (depth > 0 && ends_ns[depth - 1] < calls[i].end_ns)
        return FALSE;
      ends_ns[depth++] = calls[i].end_ns;
    }

  return TRUE;
}

/* After the last call, all that are still open end. */
static inline gint64
get_start (const EmberTraceCall *calls, gsize n_calls, gsize index)
{
  return index < n_calls ? calls[index].start_ns : G_MAXINT64;
}

/* Takes @call out of the @open ones, and returns how many were above it. */
static guint
remove_open (GArray *open, guint32 call)
{
  guint n_above = 0;

  while (g_array_index (open, guint32, open->len - 1 - n_above) != call)
    n_above++;
  g_array_remove_index (open, open->len - 1 - n_above);

  return n_above;
}

static gboolean
needs_lanes (const EmberTraceCall *calls, gsize n_calls, gboolean one_stack)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (EmberHeap) ends = { 0 };
  guint64 n_moves = 0;
  gsize n_overlaps = 0;

  for (guint32 i = 0; i <= n_calls; i++)
    {
      gint64 next_end_ns;

      while (ember_heap_has_at_most (&ends, get_start (calls, n_calls, i)))
        {
          n_moves += remove_open (open, ember_heap_pop (&ends));
          if (n_moves > MOVES_ALLOWED + (guint64) n_calls * MOVES_ALLOWED_PER_CALL)
            return TRUE;
        }
      if (i == n_calls)
        break;

      next_end_ns = ember_heap_get_least (&ends);
      n_overlaps +=
          next_end_ns > calls[i].start_ns + ROUNDING_NS && next_end_ns < calls[i].end_ns - ROUNDING_NS;
      ember_heap_push (&ends, (EmberHeapEntry){ calls[i].end_ns, i });
      g_array_append_val (open, i);
    }

  return !one_stack && n_overlaps >= MIN_OVERLAPS && 2 * n_overlaps >= n_calls;
}

/* By call: whether it overlaps another without either lying within the other. */
static guint8 *
find_overlapping (const EmberTraceCall *calls, gsize n_calls)
{
  guint8 *overlaps = g_new0 (guint8, n_calls);
  g_autofree guint32 *begun = g_new (guint32, n_calls); /* ended calls are only taken off its top */
  g_auto (EmberHeap) ends = { 0 };
  gsize n_begun = 0;

  for (guint32 i = 0; i <= n_calls; i++)
    {
      while (ember_heap_has_at_most (&ends, get_start (calls, n_calls, i)))
        {
          guint32 ended = ember_heap_pop (&ends);

          while (n_begun > 0 && calls[begun[n_begun - 1]].end_ns <= calls[ended].end_ns)
            n_begun--;
          overlaps[ended] |= n_begun > 0 && begun[n_begun - 1] > ended;
        }
      if (i == n_calls)
        break;

      overlaps[i] = ember_heap_get_least (&ends) < calls[i].end_ns;
      ember_heap_push (&ends, (EmberHeapEntry){ calls[i].end_ns, i });
      begun[n_begun++] = i;
    }

  return overlaps;
}

static void
lane_free (gpointer lane)
{
  ember_trace_calls_clear (lane);
  g_free (lane);
}

static guint32
add_lane (GPtrArray *lanes, const EmberTraceCalls *all)
{
  EmberTraceCalls *lane = g_new (EmberTraceCalls, 1);

  *lane = (EmberTraceCalls){ .first_ns = all->first_ns, .last_ns = all->last_ns };
  g_ptr_array_add (lanes, lane);
  return lanes->len - 1;
}

static void
copy_call (EmberTraceCalls *lane, const EmberTraceCalls *all, const EmberTraceCall *call)
{
  gsize index = lane->n_calls++;
  EmberTraceCall *calls = ember_buffer_ensure (&lane->calls, lane->n_calls * sizeof *calls);

  calls[index] = *call;
  calls[index].index = index;
  ember_trace_set_labels (&lane->labels, index, ember_trace_get_labels (&all->labels, call->index));
  ember_trace_set_labels (&lane->end_labels, index, ember_trace_get_labels (&all->end_labels, call->index));

  if (all->cpu_ns.data != NULL)
    {
      gint64 *cpu_ns = ember_buffer_ensure (&lane->cpu_ns, lane->n_calls * sizeof *cpu_ns);

      cpu_ns[index] = ((const gint64 *) all->cpu_ns.data)[call->index];
    }
}

GPtrArray *
ember_trace_split_into_lanes (const EmberTraceCalls *calls, gboolean one_stack)
{
  const EmberTraceCall *sorted = calls->calls.data;
  g_autofree guint8 *overlaps = NULL;
  g_auto (EmberHeap) busy = { 0 }; /* lanes, by the end of their call */
  g_auto (EmberHeap) idle = { 0 }; /* lanes, by their number */
  GPtrArray *lanes;

  if (all_nest (sorted, calls->n_calls) || !needs_lanes (sorted, calls->n_calls, one_stack))
    return NULL;

  overlaps = find_overlapping (sorted, calls->n_calls);
  lanes = g_ptr_array_new_with_free_func (lane_free);
  add_lane (lanes, calls);

  for (gsize i = 0; i < calls->n_calls; i++)
    {
      guint32 lane = 0;

      while (ember_heap_has_at_most (&busy, sorted[i].start_ns))
        {
          guint32 freed = ember_heap_pop (&busy);

          ember_heap_push (&idle, (EmberHeapEntry){ freed, freed });
        }

      if (overlaps[i])
        {
          lane = idle.length > 0 ? ember_heap_pop (&idle) : add_lane (lanes, calls);
          ember_heap_push (&busy, (EmberHeapEntry){ sorted[i].end_ns, lane });
        }
      copy_call (g_ptr_array_index (lanes, lane), calls, &sorted[i]);
    }

  return lanes;
}
