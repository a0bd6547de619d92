/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-pairing.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-trie.h"

#define MAX_CALLS (1U << EMBER_TRACE_CALL_INDEX_BITS)
#define STILL_OPEN G_MAXINT64

typedef struct
{
  guint32 call;
  guint32 outer_namesake; /* as Name.innermost */
  gint64 cpu_clock_ns;
} OpenCall;

typedef struct
{
  guint32 innermost; /* the place in `open` of the last call of this name, from 1; 0 if there is none */
  guint32 n_strays;  /* ends that matched nothing at stray_ns, and wait for a begin at that same time */
  gint64 stray_ns;
} Name;

typedef struct
{
  EmberTraceCalls *result;
  gboolean has_cpu;
  GArray *open; /* OpenCall; one that has ended stays until those above it have too */
  EmberTrie name_keys;
  GArray *names; /* Name, by node of name_keys */
  guint64 n_unentered;
  guint64 n_dropped;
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
add_call (Pairing *self, EmberTraceCallKind kind, EmberStringId name, gint64 start_ns, gint64 end_ns)
{
  guint32 index = self->result->n_calls++;

  *get_call (self, index) = (EmberTraceCall){ start_ns, end_ns, name, kind, index };
  set_cpu (self, index, -1);

  return index;
}

static void
add_complete (Pairing *self, const EmberTraceEvent *event)
{
  gint64 end_ns = event->duration_ns >= 0 ? event->time_ns + event->duration_ns : STILL_OPEN;

  set_cpu (self, add_call (self, EMBER_TRACE_CALL_COMPLETE, event->name, event->time_ns, end_ns),
           event->cpu_ns);
}

static void
begin_call (Pairing *self, const EmberTraceEvent *event)
{
  Name *name = ensure_name (self, event->name);
  guint32 call = add_call (self, EMBER_TRACE_CALL_PAIRED, event->name, event->time_ns, STILL_OPEN);
  OpenCall open = { call, name->innermost, event->cpu_ns };

  if (name->n_strays > 0 && name->stray_ns == event->time_ns)
    {
      get_call (self, call)->end_ns = event->time_ns;
      name->n_strays--;
      self->n_dropped--;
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

  if (self->open->len == 0)
    {
      add_call (self, EMBER_TRACE_CALL_UNENTERED, event->name, self->result->first_ns, event->time_ns);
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

  name->n_strays = name->stray_ns == event->time_ns ? name->n_strays + 1 : 1;
  name->stray_ns = event->time_ns;
  self->n_dropped++;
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
  gsize n_edges; /* B and E */
  gboolean edges_are_sorted;
} Survey;

static Survey
survey_log (EmberTraceCalls *self, EmberTraceLog *log)
{
  EmberTraceLogIter iter = ember_trace_log_iterate (log, FALSE);
  Survey survey = { .edges_are_sorted = TRUE };
  gint64 edge_ns = G_MININT64;
  EmberTraceEvent event;

  for (; ember_trace_log_next (&iter, &event); survey.n_events++)
    {
      self->first_ns = MIN (self->first_ns, event.time_ns);
      self->last_ns = MAX (self->last_ns, event.time_ns + MAX (event.duration_ns, 0));
      if (event.phase == EMBER_TRACE_COMPLETE)
        continue;

      survey.n_edges++;
      survey.edges_are_sorted &= event.time_ns >= edge_ns;
      edge_ns = event.time_ns;
    }

  return survey;
}

/* Makes room for a call from every event; what stays unwritten costs nothing. A sort needs a second copy. */
static gboolean
reserve (EmberTraceCalls *self, const Survey *survey, gboolean has_cpu, EmberJob *job)
{
  gsize n_likely = survey->n_events - survey->n_edges / 2;
  gsize n_sorted = survey->edges_are_sorted ? 0 : survey->n_edges;

  if (survey->n_events >= MAX_CALLS)
    ember_job_fail (job, EMBER_ERROR_LIMIT, _ ("A thread has more events than the limit of %u"), MAX_CALLS);
  if (!ember_job_reserve (job,
                          2 * (n_likely * sizeof (EmberTraceCall) + n_sorted * sizeof (EmberTraceEvent))))
    return FALSE;

  ember_buffer_ensure (&self->calls, survey->n_events * sizeof (EmberTraceCall));
  ember_buffer_ensure (&self->cpu_ns, has_cpu ? survey->n_events * sizeof (gint64) : 0);
  return TRUE;
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  const EmberTraceEvent *left = a;
  const EmberTraceEvent *right = b;

  return EMBER_COMPARE (left->time_ns, right->time_ns);
}

/* Edges go in by time; the sort is stable, so file order settles ties. */
static void
add_events (Pairing *self, EmberTraceLog *log, gboolean edges_are_sorted)
{
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (EmberTraceEvent));
  EmberTraceLogIter iter = ember_trace_log_iterate (log, TRUE);
  EmberTraceEvent event;

  while (ember_trace_log_next (&iter, &event))
    if (edges_are_sorted || event.phase == EMBER_TRACE_COMPLETE)
      add_event (self, &event);
    else
      g_array_append_val (edges, event);

  g_array_sort (edges, compare_events);
  for (guint i = 0; i < edges->len; i++)
    add_event (self, &g_array_index (edges, EmberTraceEvent, i));
}

static guint64
end_open_calls (EmberTraceCalls *self)
{
  EmberTraceCall *calls = self->calls.data;
  guint64 n_open = 0;

  for (gsize i = 0; i < self->n_calls; i++)
    if (calls[i].end_ns == STILL_OPEN)
      {
        calls[i].end_ns = self->last_ns;
        n_open++;
      }

  return n_open;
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

  /* These are known by their ends, and the outer one ends later. */
  return left->kind == EMBER_TRACE_CALL_UNENTERED ? right->index - left->index : left->index - right->index;
}

static void
sort_calls (EmberTraceCalls *self)
{
  EmberTraceCall *calls = self->calls.data;

  for (gsize i = 1; i < self->n_calls; i++)
    if (compare_calls (&calls[i - 1], &calls[i]) > 0)
      {
        qsort (calls, self->n_calls, sizeof *calls, compare_calls);
        return;
      }
}

void
ember_trace_calls_init (EmberTraceCalls *self, EmberTraceLog *log, EmberBuilder *builder)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenCall));
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (Name));
  Pairing pairing = { .result = self, .has_cpu = log->has_cpu, .open = open, .names = names };
  Survey survey;

  *self = (EmberTraceCalls){ .first_ns = EMBER_MAX_MAGNITUDE, .last_ns = -EMBER_MAX_MAGNITUDE };
  survey = survey_log (self, log);
  if (!reserve (self, &survey, log->has_cpu, ember_builder_get_job (builder)))
    return;

  ember_trie_init (&pairing.name_keys);
  add_events (&pairing, log, survey.edges_are_sorted);
  ember_trie_clear (&pairing.name_keys);

  ember_builder_count_repairs (builder, EMBER_REPAIR_NEVER_LEFT, end_open_calls (self));
  ember_builder_count_repairs (builder, EMBER_REPAIR_NEVER_ENTERED, pairing.n_unentered);
  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, pairing.n_dropped);
  sort_calls (self);
}

void
ember_trace_calls_clear (EmberTraceCalls *self)
{
  ember_buffer_clear (&self->calls);
  ember_buffer_clear (&self->cpu_ns);
}
