/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-pairing.h"

#include <glib/gi18n.h>

#include "ember-bisect.h"
#include "ember-numbers.h"
#include "ember-trie.h"

#define MAX_CALLS (1U << EMBER_TRACE_CALL_INDEX_BITS)
#define STILL_OPEN G_MAXINT64

/* A thread's writer is taken to write each call when it ends if callees come first so many times as often as
 * callers do. */
#define CALLEE_FIRST_RATIO 4

/* Sorting by insertion may move so many calls for each that it has placed. */
#define MOVES_PER_CALL 48

typedef struct
{
  guint32 call;
  guint32 outer_namesake; /* what Name.innermost was before this call began */
  gint64 cpu_clock_ns;
} OpenCall;

typedef struct
{
  guint32 innermost; /* the place in `open` of the last call of this name, from 1; 0 if there is none */
  guint32
      n_early_ends; /* ends that matched nothing at early_end_ns, and wait for a begin at that same time */
  gint64 early_end_ns;
} Name;

typedef struct
{
  EmberTraceCalls *result;
  gboolean has_cpu;
  gboolean drops_stray_ends;
  GArray *open; /* OpenCall; one that has ended stays until those above it have too */
  EmberTrie name_keys;
  GArray *names; /* Name, by node of name_keys */
  guint64 n_unentered;
  guint64 n_unmatched;
} Pairing;

static EmberTraceCall *
get_call (Pairing *self, gsize index)
{
  return (EmberTraceCall *) self->result->calls.data + index;
}

static OpenCall *
get_open (Pairing *self, guint32 place)
{
  return &g_array_index (self->open, OpenCall, place - 1);
}

static Name *
ensure_name (Pairing *self, EmberStringId name)
{
  guint32 node = ember_trie_ensure (&self->name_keys, 0, name);

  if (node >= self->names->len)
    g_array_set_size (self->names, node + 1);

  return &g_array_index (self->names, Name, node);
}

static void
set_cpu (Pairing *self, guint32 index, gint64 cpu_ns)
{
  if (self->has_cpu)
    ((gint64 *) self->result->cpu_ns.data)[index] = cpu_ns;
}

static guint32
add_call (Pairing *self, EmberTraceCallKind kind, const EmberTraceEvent *event, gint64 start_ns,
          gint64 end_ns)
{
  guint32 index = self->result->n_calls++;

  *get_call (self, index) = (EmberTraceCall){ start_ns, end_ns, event->name, kind, FALSE, index };
  set_cpu (self, index, -1);
  ember_trace_set_labels (&self->result->labels, index, event->labels);

  return index;
}

static void
add_complete (Pairing *self, const EmberTraceEvent *event)
{
  gint64 end_ns = event->duration_ns >= 0 ? event->time_ns + event->duration_ns : STILL_OPEN;

  set_cpu (self, add_call (self, EMBER_TRACE_CALL_COMPLETE, event, event->time_ns, end_ns), event->cpu_ns);
}

static void
begin_call (Pairing *self, const EmberTraceEvent *event)
{
  Name *name = ensure_name (self, event->name);
  guint32 call = add_call (self, EMBER_TRACE_CALL_PAIRED, event, event->time_ns, STILL_OPEN);
  OpenCall open = { call, name->innermost, event->cpu_ns };

  if (name->n_early_ends > 0 && !self->drops_stray_ends && name->early_end_ns == event->time_ns)
    {
      get_call (self, call)->end_ns = event->time_ns;
      name->n_early_ends--;
      self->n_unmatched--;
      return;
    }

  g_array_append_val (self->open, open);
  name->innermost = self->open->len;
}

static void
end_innermost (Pairing *self, Name *name, const EmberTraceEvent *event)
{
  const OpenCall *open = get_open (self, name->innermost);
  guint n_open = self->open->len;

  name->innermost = open->outer_namesake;
  get_call (self, open->call)->end_ns = event->time_ns;
  ember_trace_set_labels (&self->result->end_labels, open->call, event->labels);
  if (open->cpu_clock_ns >= 0 && event->cpu_ns >= 0)
    set_cpu (self, open->call, MAX (event->cpu_ns - open->cpu_clock_ns, 0));

  while (n_open > 0 && get_call (self, get_open (self, n_open)->call)->end_ns != STILL_OPEN)
    n_open--;
  g_array_set_size (self->open, n_open);
}

static void
end_call (Pairing *self, const EmberTraceEvent *event)
{
  Name *name;

  if (self->open->len == 0 && self->drops_stray_ends)
    {
      self->n_unmatched++;
      return;
    }

  if (self->open->len == 0)
    {
      add_call (self, EMBER_TRACE_CALL_UNENTERED, event, self->result->first_ns, event->time_ns);
      self->n_unentered++;
      return;
    }

  name = ensure_name (self, event->name != 0 ? event->name
                                             : get_call (self, get_open (self, self->open->len)->call)->name);
  if (name->innermost != 0)
    {
      end_innermost (self, name, event);
      return;
    }

  name->n_early_ends = name->early_end_ns == event->time_ns ? name->n_early_ends + 1 : 1;
  name->early_end_ns = event->time_ns;
  self->n_unmatched++;
}

static void
add_event (Pairing *self, const EmberTraceEvent *event)
{
  if (event->phase == EMBER_TRACE_COMPLETE)
    add_complete (self, event);
  else if (event->phase == EMBER_TRACE_BEGIN)
    begin_call (self, event);
  else
    end_call (self, event);
}

/* What a first pass over the log finds. */
typedef struct
{
  gsize n_events;
  gsize n_halves; /* B and E events, which are each half of a call */
  gboolean halves_are_sorted;

  /* Of two X events in a row of which one lies within the other. */
  gsize n_callee_first;
  gsize n_caller_first;
} LogStats;

static gboolean
lies_within (const EmberTraceEvent *inner, const EmberTraceEvent *outer)
{
  return inner->duration_ns > 0 && inner->duration_ns < outer->duration_ns && inner->time_ns >= outer->time_ns
         && inner->time_ns + inner->duration_ns <= outer->time_ns + outer->duration_ns;
}

static LogStats
measure_log (EmberTraceCalls *self, EmberTraceLog *log)
{
  EmberTraceLogIter iter = ember_trace_log_iterate (log, FALSE);
  LogStats stats = { .halves_are_sorted = TRUE };
  gint64 half_ns = G_MININT64;
  EmberTraceEvent previous = { 0 };
  EmberTraceEvent event;

  for (; ember_trace_log_next (&iter, &event); stats.n_events++)
    {
      self->first_ns = MIN (self->first_ns, event.time_ns);
      self->last_ns = MAX (self->last_ns, event.time_ns + MAX (event.duration_ns, 0));
      if (event.phase == EMBER_TRACE_COMPLETE)
        {
          stats.n_callee_first += lies_within (&previous, &event);
          stats.n_caller_first += lies_within (&event, &previous);
          previous = event;
          continue;
        }

      stats.n_halves++;
      stats.halves_are_sorted &= event.time_ns >= half_ns;
      half_ns = event.time_ns;
    }

  return stats;
}

/* Makes room for one call for each event; pages that stay unused take no memory. Sorting needs a copy. */
static gboolean
reserve (EmberTraceCalls *self, const LogStats *stats, gboolean has_cpu, EmberJob *job)
{
  gsize n_likely = stats->n_events - stats->n_halves / 2;
  gsize n_sorted = stats->halves_are_sorted ? 0 : stats->n_halves;

  if (stats->n_events >= MAX_CALLS)
    ember_job_fail (job, EMBER_ERROR_LIMIT, _ ("A thread has more events than the limit of %u"), MAX_CALLS);
  if (!ember_job_reserve (job,
                          2 * (n_likely * sizeof (EmberTraceCall) + n_sorted * sizeof (EmberTraceEvent))))
    return FALSE;

  ember_buffer_ensure (&self->calls, stats->n_events * sizeof (EmberTraceCall));
  ember_buffer_ensure (&self->cpu_ns, has_cpu ? stats->n_events * sizeof (gint64) : 0);
  return TRUE;
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  const EmberTraceEvent *left = a;
  const EmberTraceEvent *right = b;

  return EMBER_COMPARE (left->time_ns, right->time_ns);
}

/* B and E events are added in time order. The sort is stable, so ties keep the order of the file. */
static void
add_events (Pairing *self, EmberTraceLog *log, gboolean halves_are_sorted)
{
  g_autoptr (GArray) halves = g_array_new (FALSE, FALSE, sizeof (EmberTraceEvent));
  EmberTraceLogIter iter = ember_trace_log_iterate (log, TRUE);
  EmberTraceEvent event;

  while (ember_trace_log_next (&iter, &event))
    if (halves_are_sorted || event.phase == EMBER_TRACE_COMPLETE)
      add_event (self, &event);
    else
      g_array_append_val (halves, event);

  g_array_sort (halves, compare_events);
  for (guint i = 0; i < halves->len; i++)
    add_event (self, &g_array_index (halves, EmberTraceEvent, i));
}

static gint64
find_last_time (const EmberTraceCalls *self)
{
  const EmberTraceCall *calls = self->calls.data;
  gint64 last_ns = -EMBER_MAX_MAGNITUDE;

  for (gsize i = 0; i < self->n_calls; i++)
    last_ns = MAX (last_ns, calls[i].end_ns != STILL_OPEN ? calls[i].end_ns : calls[i].start_ns);

  return last_ns;
}

static void
end_open_calls (EmberTraceCalls *self)
{
  EmberTraceCall *calls = self->calls.data;

  for (gsize i = 0; i < self->n_calls; i++)
    if (calls[i].end_ns == STILL_OPEN)
      {
        calls[i].end_ns = self->last_ns;
        calls[i].is_unfinished = TRUE;
      }
}

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  const EmberTraceCall *left = a;
  const EmberTraceCall *right = b;

  if (left->start_ns != right->start_ns)
    return left->start_ns < right->start_ns ? -1 : 1;
  if (left->end_ns != right->end_ns)
    return left->end_ns > right->end_ns ? -1 : 1;
  if (left->kind != right->kind)
    return left->kind - right->kind;

  /* Calls that were never entered are added at their E events, and the outer one has the later E. */
  return left->kind == EMBER_TRACE_CALL_UNENTERED ? right->index - left->index : left->index - right->index;
}

static gboolean
are_tied (const EmberTraceCall *left, const EmberTraceCall *right)
{
  return left->start_ns == right->start_ns && left->end_ns == right->end_ns && left->kind == right->kind;
}

/* Where calls are written when they end, as by clang, the later of two with the same start and end is the
 * caller. */
static void
reverse_tied_calls (EmberTraceCalls *self)
{
  EmberTraceCall *calls = self->calls.data;

  for (gsize first = 0, end = 0; first < self->n_calls; first = end)
    {
      while (end < self->n_calls && are_tied (&calls[first], &calls[end]))
        end++;

      for (gsize i = first, j = end - 1; i < j && calls[i].kind == EMBER_TRACE_CALL_COMPLETE; i++, j--)
        {
          EmberTraceCall swapped = calls[i];

          calls[i] = calls[j];
          calls[j] = swapped;
        }
    }
}

/* Where @call belongs among the first @end calls. The search widens, since that is mostly near their end. */
static gsize
find_place (const EmberTraceCall *calls, gsize end, const EmberTraceCall *call)
{
  gsize low = end;
  gsize high = end;

  for (gsize step = 1; low > 0 && compare_calls (&calls[low - 1], call) > 0; step *= 2)
    {
      high = low - 1;
      low -= MIN (step, low);
    }

  return low + EMBER_FIND_FIRST_NOT (i, high - low, compare_calls (&calls[low + i], call) <= 0);
}

/* A call that was written when it ended only has to move before its callees. Those are the latest of the
 * calls that have no caller yet, so the search starts from their places. */
static void
sort_calls (EmberTraceCalls *self)
{
  EmberTraceCall *calls = self->calls.data;
  g_autofree guint32 *outermost = g_new (guint32, self->n_calls);
  gsize n_outermost = 0;
  gsize n_moves = 0;

  for (gsize i = 0; i < self->n_calls; i++)
    {
      EmberTraceCall call = calls[i];
      gsize place = i;

      while (n_outermost > 0 && compare_calls (&calls[outermost[n_outermost - 1]], &call) > 0)
        place = outermost[--n_outermost];
      place = find_place (calls, place, &call);
      outermost[n_outermost++] = place;
      if (place == i)
        continue;

      n_moves += i - place;
      if (n_moves > MOVES_PER_CALL * i)
        {
          qsort (calls, self->n_calls, sizeof *calls, compare_calls);
          return;
        }

      memmove (calls + place + 1, calls + place, (i - place) * sizeof *calls);
      calls[place] = call;
    }
}

void
ember_trace_calls_init (EmberTraceCalls *self, EmberTraceLog *log, EmberBuilder *builder)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenCall));
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (Name));
  Pairing pairing = {
    .result = self,
    .has_cpu = log->has_cpu,
    .drops_stray_ends = log->drops_stray_ends,
    .open = open,
    .names = names,
  };
  LogStats stats;

  *self = (EmberTraceCalls){ .first_ns = EMBER_MAX_MAGNITUDE, .last_ns = -EMBER_MAX_MAGNITUDE };
  stats = measure_log (self, log);
  if (!reserve (self, &stats, log->has_cpu, ember_builder_get_job (builder)))
    return;

  ember_trie_init (&pairing.name_keys);
  add_events (&pairing, log, stats.halves_are_sorted);
  ember_trie_clear (&pairing.name_keys);

  if (log->drops_stray_ends)
    self->last_ns = find_last_time (self);
  end_open_calls (self);
  ember_builder_count_repairs (builder, EMBER_REPAIR_NEVER_ENTERED, pairing.n_unentered);
  self->n_unmatched = pairing.n_unmatched;

  sort_calls (self);
  if (stats.n_callee_first > CALLEE_FIRST_RATIO * stats.n_caller_first)
    reverse_tied_calls (self);
}

void
ember_trace_calls_clear (EmberTraceCalls *self)
{
  ember_buffer_clear (&self->calls);
  ember_buffer_clear (&self->cpu_ns);
  ember_buffer_clear (&self->labels);
  ember_buffer_clear (&self->end_labels);
}
