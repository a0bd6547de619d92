/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Call traces of Erlang and Elixir. Several files are pieces of one trace, and a process goes on from one to
 * the next. */

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-erlang-markers.h"
#include "ember-erlang-stacks.h"
#include "ember-loader.h"
#include "ember-numbers.h"
#include "ember-skipped.h"

typedef struct
{
  EmberInput *input;
  EmberErlangContainer container;
  gint64 first_ns;
} Piece;

typedef struct
{
  EmberStringId pid;
  EmberBuffer events;
  gsize n_events;
  EmberErlangMarkerList markers;
  gint64 last_ns;
  const Piece *last_piece;
  guint64 n_gaps; /* of the trace, at its last event */
} Process;

typedef struct
{
  EmberBuilder *builder;
  EmberJob *job;
  EmberErlangNames names;
  EmberErlangMarkers markers;
  GArray *pieces;
  GPtrArray *processes;
  EmberStrings *pids;           /* as terms, so that the processes of different nodes stay apart */
  GPtrArray *by_pid;            /* the latest Process of each */
  GHashTable *registered_names; /* by pid */

  guint64 n_events[EMBER_ERLANG_N_KINDS];
  guint64 n_gaps;
  guint64 n_dropped;
  guint64 n_untimed;
  guint64 n_malformed;
  guint64 n_others;   /* events that are not shown, such as spawns */
  EmberDamage damage; /* the first */
  EmberInput *damaged;
} Trace;

static void
process_free (gpointer data)
{
  ember_buffer_clear (&((Process *) data)->events);
  ember_erlang_marker_list_clear (&((Process *) data)->markers);
  g_free (data);
}

static void
trace_init (Trace *self, EmberBuilder *builder)
{
  self->builder = builder;
  self->job = ember_builder_get_job (builder);
  self->pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  self->processes = g_ptr_array_new_with_free_func (process_free);
  self->pids = ember_strings_new ();
  self->by_pid = g_ptr_array_new ();
  self->registered_names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  ember_erlang_names_init (&self->names, builder);
  ember_erlang_markers_init (&self->markers, builder);
}

static void
trace_clear (Trace *self)
{
  ember_erlang_names_clear (&self->names);
  ember_erlang_markers_clear (&self->markers);
  g_array_unref (self->pieces);
  g_ptr_array_unref (self->processes);
  ember_strings_free (self->pids);
  g_ptr_array_unref (self->by_pid);
  g_hash_table_unref (self->registered_names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trace, trace_clear)

static gint64
find_first_time (Trace *self, const Piece *piece)
{
  g_autoptr (EmberErlangRecords) records =
      ember_erlang_records_new (piece->container, ember_input_peek (piece->input), self->job);
  EmberErlangRecordKind kind;
  EmberErlangRecord record;
  EmberErlangMessage message;

  while ((kind = ember_erlang_records_next (records, &record)) < EMBER_ERLANG_RECORD_END)
    if (kind == EMBER_ERLANG_RECORD_TERM
        && ember_erlang_message_decode (&self->names, piece->container, record.term, &message)
               == EMBER_ERLANG_MESSAGE_EVENT)
      return message.event.time_ns;

  return G_MAXINT64;
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  const Piece *left = a, *right = b;

  return EMBER_COMPARE (left->first_ns, right->first_ns);
}

/* Names say nothing about the order: the numbers of a wrap set go round, and a ".bak" is the older part. */
static gboolean
arrange_pieces (Trace *self, GPtrArray *inputs, GError **error)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      Piece piece = { .input = g_ptr_array_index (inputs, i) };

      piece.container = ember_erlang_container_detect (ember_input_get_head (piece.input));
      if (piece.container == EMBER_ERLANG_NO_CONTAINER)
        return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                           _ ("%s: This is no trace from dbg, fprof, eTpf or looking_glass"),
                           ember_input_get_name (piece.input));

      if (inputs->len > 1)
        piece.first_ns = find_first_time (self, &piece);
      g_array_append_val (self->pieces, piece);
    }

  g_array_sort (self->pieces, compare_pieces);
  return TRUE;
}

/* Each run of a program uses the same pids. Monotonic times are negative, and those of other clocks
 * are not. */
static gboolean
can_continue (const Process *process, const Piece *piece, gint64 time_ns)
{
  return process->last_piece == piece
         || (process->last_ns <= time_ns && (process->last_ns < 0) == (time_ns < 0));
}

static Process *
find_process (Trace *self, const Piece *piece, const EmberErlangMessage *message)
{
  EmberStringId pid = ember_strings_add (self->pids, message->process.text, message->process.length);
  Process *process;

  if (pid >= self->by_pid->len)
    g_ptr_array_set_size (self->by_pid, pid + 1);

  process = g_ptr_array_index (self->by_pid, pid);
  if (process != NULL && can_continue (process, piece, message->event.time_ns))
    return process;

  if (process != NULL)
    ember_builder_warn (self->builder, _ ("The times show that the files come from separate runs. "
                                          "Their processes are kept apart."));

  process = g_new (Process, 1);
  *process = (Process){ .pid = pid, .n_gaps = self->n_gaps };
  g_ptr_array_index (self->by_pid, pid) = process;
  g_ptr_array_add (self->processes, process);

  return process;
}

static void
append_event (Process *process, const EmberErlangEvent *event)
{
  EmberErlangEvent *events = ember_buffer_ensure (&process->events, (process->n_events + 1) * sizeof *event);

  events[process->n_events++] = *event;
}

static void
add_event (Trace *self, const Piece *piece, const EmberErlangMessage *message)
{
  Process *process = find_process (self, piece, message);

  if (process->n_gaps != self->n_gaps)
    {
      append_event (process, &(EmberErlangEvent){ .kind = EMBER_ERLANG_GAP });
      ember_erlang_marker_list_add_gap (&process->markers);
    }

  if (message->event.kind < EMBER_ERLANG_SEND)
    append_event (process, &message->event);
  ember_erlang_markers_add (&self->markers, &process->markers, message);

  process->n_gaps = self->n_gaps;
  process->last_piece = piece;
  process->last_ns = message->event.time_ns;
  self->n_events[message->event.kind]++;

  if (self->names.callers.n_nodes > EMBER_MAX_STACKS)
    ember_job_fail (self->job, EMBER_ERROR_LIMIT, _ ("There are more distinct stacks than the limit of %u"),
                    EMBER_MAX_STACKS);
}

static void
register_name (Trace *self, EmberErlangMessage *message)
{
  EmberStringId pid = ember_strings_add (self->pids, message->process.text, message->process.length);
  g_autoptr (GString) name = g_string_new (NULL);
  EmberAtom atom;

  if (!ember_term_read_atom (&message->argument, &atom))
    return;

  ember_atom_append (atom, name);
  g_hash_table_insert (self->registered_names, GUINT_TO_POINTER (pid), g_strdup (name->str));
}

static void
add_gap (Trace *self, guint32 n_dropped)
{
  self->n_gaps++;
  self->n_dropped += n_dropped;
}

/* NULL if it needs none, being the only piece. */
static const char *
get_piece_name (Trace *self, const Piece *piece)
{
  return self->pieces->len > 1 ? ember_input_get_name (piece->input) : NULL;
}

static void
note_damage (Trace *self, const Piece *piece, EmberDamage damage)
{
  if (self->damaged != NULL)
    return;

  self->damage = damage;
  self->damaged = piece->input;
}

static void
add_malformed (Trace *self, const Piece *piece, guint64 offset)
{
  self->n_malformed++;
  note_damage (self, piece, (EmberDamage){ EMBER_DAMAGE_GARBLED, offset });
}

static void
add_term (Trace *self, const Piece *piece, const EmberErlangRecord *record)
{
  EmberErlangMessage message;

  switch (ember_erlang_message_decode (&self->names, piece->container, record->term, &message))
    {
    case EMBER_ERLANG_MESSAGE_EVENT:
      add_event (self, piece, &message);
      break;
    case EMBER_ERLANG_MESSAGE_REGISTER:
      register_name (self, &message);
      break;
    case EMBER_ERLANG_MESSAGE_DROP:
      add_gap (self, message.n_dropped);
      break;
    case EMBER_ERLANG_MESSAGE_UNTIMED:
      self->n_untimed++;
      break;
    case EMBER_ERLANG_MESSAGE_MALFORMED:
      add_malformed (self, piece, record->offset);
      break;
    case EMBER_ERLANG_MESSAGE_OTHER:
      self->n_others++;
      break;
    }
}

static void
read_piece (Trace *self, const Piece *piece)
{
  g_autoptr (EmberErlangRecords) records =
      ember_erlang_records_new (piece->container, ember_input_open (piece->input), self->job);
  EmberErlangRecordKind kind;
  EmberErlangRecord record;
  EmberDamage damage;

  while ((kind = ember_erlang_records_next (records, &record)) < EMBER_ERLANG_RECORD_END)
    if (kind == EMBER_ERLANG_RECORD_TERM)
      add_term (self, piece, &record);
    else if (kind == EMBER_ERLANG_RECORD_SKIPPED)
      add_malformed (self, piece, record.offset);
    else
      add_gap (self, record.n_dropped);

  if (kind == EMBER_ERLANG_RECORD_END)
    return;

  damage =
      (EmberDamage){ kind == EMBER_ERLANG_RECORD_CUT_SHORT ? EMBER_DAMAGE_CUT_SHORT : EMBER_DAMAGE_GARBLED,
                     record.offset };
  ember_damage_warn (damage, self->builder, get_piece_name (self, piece));
  note_damage (self, piece, damage);
}

static guint64
count_events (Trace *self, EmberErlangKind first, EmberErlangKind last)
{
  guint64 sum = 0;

  for (guint kind = first; kind <= last; kind++)
    sum += self->n_events[kind];

  return sum;
}

static gboolean
check_content (Trace *self, GError **error)
{
  const char *name = ember_input_get_name (g_array_index (self->pieces, Piece, 0).input);

  if (count_events (self, EMBER_ERLANG_CALL, EMBER_ERLANG_RETURN_TO) > 0
      || self->n_events[EMBER_ERLANG_OUT] > 0 || self->n_events[EMBER_ERLANG_GC_START] > 0)
    return TRUE;

  if (self->n_untimed > 0)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("%s: The events have no times: the trace flag “timestamp” was missing"), name);
  if (self->damaged != NULL)
    return ember_damage_fail (self->damage, ember_input_get_name (self->damaged), error);

  return ember_fail (error, EMBER_ERROR_EMPTY,
                     _ ("%s: The trace holds no calls: it needs the trace flag “call” and a trace pattern"),
                     name);
}

static guint32
add_thread (Trace *self, const Process *process)
{
  EmberCursor term = ember_cursor_over (ember_strings_get (self->pids, process->pid),
                                        ember_strings_get_length (self->pids, process->pid));
  g_autoptr (GString) node = g_string_new (NULL);
  g_autofree char *id = NULL;
  g_autofree char *name = NULL;
  EmberPid pid = { 0 };
  guint32 thread;

  ember_term_read_pid (&term, &pid);
  ember_atom_append (pid.node, node);
  id = g_strdup_printf ("0.%u.%u", pid.id, pid.serial);
  name = g_strdup_printf ("<%s>", id);

  thread = ember_builder_add_thread (self->builder, id, name);
  ember_builder_set_thread_alias (
      self->builder, thread, g_hash_table_lookup (self->registered_names, GUINT_TO_POINTER (process->pid)));
  ember_builder_set_thread_process (self->builder, thread, NULL, node->str);
  return thread;
}

static void
write_processes (Trace *self)
{
  gboolean has_states = count_events (self, EMBER_ERLANG_OUT, EMBER_ERLANG_IN) > 0;
  guint32 metric = ember_builder_add_metric (self->builder, "wall", EMBER_UNIT_NANOSECONDS,
                                             has_states ? EMBER_METRIC_STATES : 0);
  g_autoptr (EmberErlangStacks) stacks = ember_erlang_stacks_new (self->builder, &self->names, metric);

  for (guint i = 0; i < self->processes->len && ember_job_poll (self->job); i++)
    {
      Process *process = g_ptr_array_index (self->processes, i);
      guint32 thread = add_thread (self, process);

      ember_erlang_markers_write (&self->markers, &process->markers, thread);
      ember_erlang_stacks_replay (stacks, thread, process->events.data, process->n_events);
      ember_buffer_clear (&process->events);
    }

  ember_erlang_stacks_count_lines (stacks);
}

static const char *
describe_stacks (Trace *self)
{
  if (self->n_events[EMBER_ERLANG_CALL_WITH_DUMP] > 0)
    return _ ("from process dumps");
  if (self->n_events[EMBER_ERLANG_CALL_FROM] > 0)
    return _ ("rebuilt from calls and their callers");

  return _ ("rebuilt from the order of events");
}

static void
report_skipped (Trace *self)
{
  guint64 n_all = count_events (self, EMBER_ERLANG_CALL, EMBER_ERLANG_RECEIVE) + self->n_malformed
                  + self->n_untimed + self->n_others;
  g_autofree char *place = NULL;

  if (self->damaged != NULL)
    place = g_strdup_printf (_ ("They are left out. The first damage is at byte %1$lu of %2$s."),
                             (gulong) self->damage.n_read, ember_input_get_name (self->damaged));

  ember_skipped_lose (
      self->builder, "dropped_events", _ ("Events that the tracer dropped"),
      MAX (self->n_dropped, self->n_gaps), n_all + self->n_dropped,
      _ ("All stacks start again after each gap. Trace fewer functions, or give the tracer a longer queue."));
  ember_skipped_lose (self->builder, "malformed_events", _ ("Malformed events"), self->n_malformed, n_all,
                      place);
  ember_skipped_lose (self->builder, "untimed_events", _ ("Events without a timestamp"), self->n_untimed,
                      n_all, _ ("They are left out. Give every process the trace flag “timestamp”."));
  ember_skipped_note (self->builder, "other_events", _ ("Events that are not shown"), self->n_others, n_all);
}

static void
summarize (Trace *self)
{
  EmberBuilder *builder = self->builder;

  for (guint i = 0; i < self->pieces->len; i++)
    ember_builder_add_fact (
        builder, "tracer", _ ("Tracer"), "%s",
        ember_erlang_container_get_name (g_array_index (self->pieces, Piece, i).container));
  ember_builder_add_count (builder, "trace_events", _ ("Trace events"),
                           count_events (self, EMBER_ERLANG_CALL, EMBER_ERLANG_GC_END));
  ember_builder_add_fact (builder, "stack_source", _ ("Stacks"), "%s", describe_stacks (self));
  ember_builder_add_count (builder, "garbage_collections", _ ("Garbage collections"),
                           self->n_events[EMBER_ERLANG_GC_START]);
  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, self->n_malformed + self->n_untimed);

  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("Add the trace flag “running” to see where processes wait."));
  ember_builder_advise (
      builder, EMBER_FEATURE_LINES,
      _ ("Trace calls with the match specification [{'_', [], [{message, {caller_line}}]}], "
         "which needs OTP 25."));

  report_skipped (self);
  if (count_events (self, EMBER_ERLANG_CALL, EMBER_ERLANG_CALL_WITH_DUMP) > 0
      && count_events (self, EMBER_ERLANG_RETURN_TO, EMBER_ERLANG_RETURN_FROM) == 0)
    ember_builder_warn (builder,
                        _ ("The trace has no returns, so each call lasts until the next. Trace local "
                           "calls, with the flag “return_to”."));
}

static gboolean
detect (EmberProbe *probe)
{
  return ember_erlang_container_detect (ember_input_get_head (probe->input)) != EMBER_ERLANG_NO_CONTAINER;
}

static gboolean
load_set (EmberBuilder *builder, GPtrArray *inputs, const EmberLoadOptions *options, GError **error)
{
  g_auto (Trace) trace = { 0 };

  trace_init (&trace, builder);
  if (!arrange_pieces (&trace, inputs, error))
    return FALSE;

  for (guint i = 0; i < trace.pieces->len; i++)
    read_piece (&trace, &g_array_index (trace.pieces, Piece, i));

  if (!ember_job_check (trace.job, error) || !check_content (&trace, error))
    return FALSE;

  write_processes (&trace);
  summarize (&trace);
  return TRUE;
}

const EmberLoader ember_erlang_loader = {
  .id = "erlang",
  .label = N_ ("Erlang call trace"),
  .detect = detect,
  .load_set = load_set,
};
