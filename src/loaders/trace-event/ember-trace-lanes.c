/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-lanes.h"

/* Times are mostly rounded to microseconds, so an overlap of up to one says nothing. */
#define ROUNDING_NS 1000

/* Fewer overlaps than this are taken for mistakes in a stack. */
#define MIN_OVERLAPS 16

/* When a call ends under others, each of those needs two more rows and perhaps a new stack. */
#define MOVES_ALLOWED 4096
#define MOVES_ALLOWED_PER_CALL 4

/* A binary heap. The least key comes out first, and of equal keys the greatest value. */
typedef struct
{
  gint64 key;
  guint32 value;
} Entry;

typedef struct
{
  EmberBuffer entries;
  gsize length;
} Heap;

static void
heap_clear (Heap *self)
{
  ember_buffer_clear (&self->entries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Heap, heap_clear)

static inline gboolean
comes_before (Entry left, Entry right)
{
  return left.key < right.key || (left.key == right.key && left.value > right.value);
}

/* G_MAXINT64 if the heap is empty. */
static inline gint64
heap_get_least (const Heap *self)
{
  return self->length > 0 ? ((const Entry *) self->entries.data)->key : G_MAXINT64;
}

static inline gboolean
heap_has_at_most (const Heap *self, gint64 key)
{
  return self->length > 0 && heap_get_least (self) <= key;
}

static inline void
heap_push (Heap *self, Entry entry)
{
  Entry *entries = ember_buffer_ensure (&self->entries, (self->length + 1) * sizeof entry);
  gsize place = self->length++;

  for (; place > 0 && comes_before (entry, entries[(place - 1) / 2]); place = (place - 1) / 2)
    entries[place] = entries[(place - 1) / 2];
  entries[place] = entry;
}

static inline guint32
heap_pop (Heap *self)
{
  Entry *entries = self->entries.data;
  guint32 value = entries[0].value;
  Entry last = entries[--self->length];
  gsize place = 0;

  for (gsize child = 1; child < self->length; place = child, child = 2 * child + 1)
    {
      child += child + 1 < self->length && comes_before (entries[child + 1], entries[child]);
      if (!comes_before (entries[child], last))
        break;
      entries[place] = entries[child];
    }
  entries[place] = last;

  return value;
}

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
  g_auto (Heap) ends = { 0 };
  guint64 n_moves = 0;
  gsize n_overlaps = 0;

  for (guint32 i = 0; i <= n_calls; i++)
    {
      gint64 next_end_ns;

      while (heap_has_at_most (&ends, get_start (calls, n_calls, i)))
        {
          n_moves += remove_open (open, heap_pop (&ends));
          if (n_moves > MOVES_ALLOWED + (guint64) n_calls * MOVES_ALLOWED_PER_CALL)
            return TRUE;
        }
      if (i == n_calls)
        break;

      next_end_ns = heap_get_least (&ends);
      n_overlaps +=
          next_end_ns > calls[i].start_ns + ROUNDING_NS && next_end_ns < calls[i].end_ns - ROUNDING_NS;
      heap_push (&ends, (Entry){ calls[i].end_ns, i });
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
  g_auto (Heap) ends = { 0 };
  gsize n_begun = 0;

  for (guint32 i = 0; i <= n_calls; i++)
    {
      while (heap_has_at_most (&ends, get_start (calls, n_calls, i)))
        {
          guint32 ended = heap_pop (&ends);

          while (n_begun > 0 && calls[begun[n_begun - 1]].end_ns <= calls[ended].end_ns)
            n_begun--;
          overlaps[ended] |= n_begun > 0 && begun[n_begun - 1] > ended;
        }
      if (i == n_calls)
        break;

      overlaps[i] = heap_get_least (&ends) < calls[i].end_ns;
      heap_push (&ends, (Entry){ calls[i].end_ns, i });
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
  g_auto (Heap) busy = { 0 }; /* lanes, by the end of their call */
  g_auto (Heap) idle = { 0 }; /* lanes, by their number */
  GPtrArray *lanes;

  if (all_nest (sorted, calls->n_calls) || !needs_lanes (sorted, calls->n_calls, one_stack))
    return NULL;

  overlaps = find_overlapping (sorted, calls->n_calls);
  lanes = g_ptr_array_new_with_free_func (lane_free);
  add_lane (lanes, calls);

  for (gsize i = 0; i < calls->n_calls; i++)
    {
      guint32 lane = 0;

      while (heap_has_at_most (&busy, sorted[i].start_ns))
        {
          guint32 freed = heap_pop (&busy);

          heap_push (&idle, (Entry){ freed, freed });
        }

      if (overlaps[i])
        {
          lane = idle.length > 0 ? heap_pop (&idle) : add_lane (lanes, calls);
          heap_push (&busy, (Entry){ sorted[i].end_ns, lane });
        }
      copy_call (g_ptr_array_index (lanes, lane), calls, &sorted[i]);
    }

  return lanes;
}
