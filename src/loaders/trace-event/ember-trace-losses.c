/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-losses.h"

/* So many of the innermost open calls can end at one place. */
#define MAX_SEARCH_DEPTH 256

/* The search for the end of an open call passes so many places. */
#define MAX_PLACES_AHEAD 16
#define MAX_ENDS_COMPARED 16

typedef struct
{
  EmberTraceLog result;
  GArray *open;  /* EmberStringId: the calls that are open, the outermost first */
  GArray *ends;  /* EmberStringId: the ends behind a place that lack their begins, the innermost first */
  GArray *begun; /* EmberStringId: while those are collected, the calls that began behind the place */
  EmberTraceEvent latest; /* B or E */
} Repair;

void
ember_trace_losses_clear (EmberTraceLosses *self)
{
  g_clear_pointer (&self->places, g_array_unref);
}

static void
append_place (EmberTraceLosses *self, guint64 place)
{
  if (self->places == NULL)
    self->places = g_array_new (FALSE, FALSE, sizeof place);
  if (self->places->len == 0 || g_array_index (self->places, guint64, self->places->len - 1) < place)
    g_array_append_val (self->places, place);
}

void
ember_trace_losses_add_place (EmberTraceLosses *self, guint64 n_malformed)
{
  append_place (self, self->n_events);
  self->n_malformed = n_malformed;
}

void
ember_trace_losses_absorb (EmberTraceLosses *self, const EmberTraceLosses *later, guint64 n_malformed)
{
  if (later->n_events == 0)
    return;

  if (self->n_malformed != n_malformed)
    append_place (self, self->n_events);
  for (guint i = 0; later->places != NULL && i < later->places->len; i++)
    append_place (self, self->n_events + g_array_index (later->places, guint64, i));

  self->n_events += later->n_events;
  self->n_malformed = n_malformed + later->n_malformed;
}

/* The depth of the innermost of @calls that an end of that @name can end, or 0. */
static guint
find_call (const GArray *calls, EmberStringId name)
{
  for (guint depth = calls->len; depth > 0 && calls->len - depth < MAX_SEARCH_DEPTH; depth--)
    if (name == 0 || name == g_array_index (calls, EmberStringId, depth - 1))
      return depth;

  return 0;
}

/* Among the next @n_events. Returns the first B or E of them, or a complete event if there is none. */
static EmberTraceEvent
collect_ends (Repair *self, EmberTraceLogIter iter, guint64 n_events)
{
  EmberTraceEvent first = { .phase = EMBER_TRACE_COMPLETE };
  EmberTraceEvent event;

  g_array_set_size (self->ends, 0);
  g_array_set_size (self->begun, 0);
  for (; n_events > 0 && ember_trace_log_next (&iter, &event); n_events--)
    {
      guint depth = event.phase == EMBER_TRACE_END ? find_call (self->begun, event.name) : 0;

      if (first.phase == EMBER_TRACE_COMPLETE)
        first = event;

      if (event.phase == EMBER_TRACE_BEGIN)
        g_array_append_val (self->begun, event.name);
      else if (depth > 0)
        g_array_set_size (self->begun, depth - 1);
      else if (event.phase == EMBER_TRACE_END
               && (self->begun->len == 0 || find_call (self->open, event.name) > 0))
        g_array_append_val (self->ends, event.name);
    }

  return first;
}

static gboolean
can_end (const Repair *self, guint end, guint call)
{
  EmberStringId name = g_array_index (self->ends, EmberStringId, end);

  return name == 0 || name == g_array_index (self->open, EmberStringId, call);
}

static guint
count_unsearched (const Repair *self)
{
  return self->open->len - MIN (self->open->len, MAX_SEARCH_DEPTH);
}

/* These two return how many calls stay open, and set how many of the ends are of new calls.
 *
 * Behind the last place all ends are known, so they are matched from the outside, which also counts the
 * levels of a recursion. */
static guint
match_outermost_first (const Repair *self, guint *n_new)
{
  guint n_unsearched = count_unsearched (self);

  for (guint end = self->ends->len - MIN (self->ends->len, n_unsearched); end > 0; end--)
    for (guint call = n_unsearched; call < self->open->len; call++)
      if (can_end (self, end - 1, call))
        {
          for (*n_new = end; *n_new > 0 && call < self->open->len && can_end (self, *n_new - 1, call); call++)
            (*n_new)--;
          return call;
        }

  *n_new = n_unsearched == 0 ? self->ends->len : 0;
  return n_unsearched == 0 ? 0 : self->open->len;
}

/* Whether the ends from @first up to @end are those of the open calls from @depth down. */
static gboolean
can_end_all (const Repair *self, guint first, guint end, guint depth)
{
  for (guint i = 0; i < MIN (MIN (end - first, depth), MAX_ENDS_COMPARED); i++)
    if (!can_end (self, first + i, depth - 1 - i))
      return FALSE;

  return TRUE;
}

/* The first @n_sure ends come before the next place. If none fits up to the last event, all calls have ended.
 */
static guint
match_innermost_first (const Repair *self, guint n_sure, gboolean has_all_ends, guint *n_new)
{
  for (*n_new = 0; *n_new < self->ends->len; (*n_new)++)
    for (guint depth = self->open->len; depth > count_unsearched (self); depth--)
      if (can_end_all (self, *n_new, MAX (n_sure, *n_new + 1), depth))
        return depth;

  return has_all_ends ? count_unsearched (self) : self->open->len;
}

static void
add_event (Repair *self, const EmberTraceEvent *event)
{
  guint depth = event->phase == EMBER_TRACE_END ? find_call (self->open, event->name) : 0;

  ember_trace_log_add (&self->result, event);
  if (event->phase == EMBER_TRACE_COMPLETE)
    return;

  if (event->phase == EMBER_TRACE_BEGIN)
    g_array_append_val (self->open, event->name);
  else if (depth > 0)
    g_array_remove_index (self->open, depth - 1);
  self->latest = *event;
}

/* At the time and CPU clock of a @neighbour. */
static void
add_lost_event (Repair *self, EmberTraceEvent neighbour, EmberTracePhase phase, EmberStringId name)
{
  add_event (self,
             &(EmberTraceEvent){
                 .time_ns = neighbour.time_ns, .cpu_ns = neighbour.cpu_ns, .name = name, .phase = phase });
}

/* How many events come before the place at @index, or all of them. */
static guint64
get_place (const EmberTraceLosses *losses, guint index)
{
  return index < losses->places->len ? g_array_index (losses->places, guint64, index) : losses->n_events;
}

/* @iter is at the place. An end behind a later place only shows which calls go on: its begin may be lost
 * there. */
static void
repair_place (Repair *self, EmberTraceLogIter iter, const EmberTraceLosses *losses, guint index)
{
  guint64 place = get_place (losses, index);
  EmberTraceEvent next = collect_ends (self, iter, get_place (losses, index + 1) - place);
  guint n_own_ends = self->ends->len;
  guint n_kept, n_new;

  if (next.phase == EMBER_TRACE_COMPLETE)
    return;

  if (index + 1 == losses->places->len)
    n_kept = match_outermost_first (self, &n_new);
  else
    {
      collect_ends (self, iter, get_place (losses, index + MAX_PLACES_AHEAD) - place);
      n_kept =
          match_innermost_first (self, n_own_ends, index + MAX_PLACES_AHEAD >= losses->places->len, &n_new);
    }

  while (self->open->len > n_kept)
    add_lost_event (self, self->latest, EMBER_TRACE_END,
                    g_array_index (self->open, EmberStringId, self->open->len - 1));
  for (guint i = MIN (n_new, n_own_ends); i-- > 0;)
    add_lost_event (self, next, EMBER_TRACE_BEGIN, g_array_index (self->ends, EmberStringId, i));
}

/* FALSE if the B and E events are out of order. */
static gboolean
copy_events (Repair *self, EmberTraceLogIter *iter, guint64 n_events)
{
  EmberTraceEvent event;

  for (; n_events > 0 && ember_trace_log_next (iter, &event); n_events--)
    if (event.phase == EMBER_TRACE_COMPLETE || event.time_ns >= self->latest.time_ns)
      add_event (self, &event);
    else
      return FALSE;

  return TRUE;
}

void
ember_trace_losses_repair (const EmberTraceLosses *self, EmberTraceLog *log)
{
  g_autoptr (GArray) open = NULL;
  g_autoptr (GArray) ends = NULL;
  g_autoptr (GArray) begun = NULL;
  EmberTraceLogIter iter;
  gboolean is_sorted;
  Repair repair;

  if (self->places == NULL)
    return;

  open = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  ends = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  begun = g_array_new (FALSE, FALSE, sizeof (EmberStringId));
  repair = (Repair){ { .is_one_stack = log->is_one_stack }, open, ends, begun, { .time_ns = G_MININT64 } };
  iter = ember_trace_log_iterate (log, FALSE);
  is_sorted = copy_events (&repair, &iter, get_place (self, 0));

  for (guint i = 0; i < self->places->len && is_sorted; i++)
    {
      repair_place (&repair, iter, self, i);
      is_sorted = copy_events (&repair, &iter, get_place (self, i + 1) - get_place (self, i));
    }

  ember_trace_log_clear (is_sorted ? log : &repair.result);
  if (is_sorted)
    *log = repair.result;
}
