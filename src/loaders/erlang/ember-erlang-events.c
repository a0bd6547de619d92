/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-events.h"

#include "ember-erlang-dump.h"

/* The fewest elements of {trace_ts, Pid, Tag, Arg, ..., Time} and of {Tag, Pid, Time, Arg, ...}. */
#define DBG_ELEMENTS 5
#define TRACER_ELEMENTS 4

static inline gboolean
find_kind (EmberSlice tag, EmberErlangMessage *message)
{
  EmberErlangEvent *event = &message->event;

  message->tag = tag;
  if (ember_slice_equal (tag, "call"))
    event->kind = EMBER_ERLANG_CALL;
  else if (ember_slice_equal (tag, "return_to"))
    event->kind = EMBER_ERLANG_RETURN_TO;
  else if (ember_slice_equal (tag, "return_from") || ember_slice_equal (tag, "exception_from"))
    event->kind = EMBER_ERLANG_RETURN_FROM;
  else if (ember_slice_equal (tag, "out"))
    event->kind = EMBER_ERLANG_OUT;
  else if (ember_slice_equal (tag, "in"))
    event->kind = EMBER_ERLANG_IN;
  else if (ember_slice_equal (tag, "gc_minor_start") || ember_slice_equal (tag, "gc_major_start")
           || ember_slice_equal (tag, "gc_start"))
    event->kind = EMBER_ERLANG_GC_START;
  else if (ember_slice_equal (tag, "gc_minor_end") || ember_slice_equal (tag, "gc_major_end")
           || ember_slice_equal (tag, "gc_end"))
    event->kind = EMBER_ERLANG_GC_END;
  else if (ember_slice_equal (tag, "exit"))
    event->kind = EMBER_ERLANG_EXIT;
  else if (ember_slice_equal (tag, "send") || ember_slice_equal (tag, "send_to_non_existing_process"))
    event->kind = EMBER_ERLANG_SEND;
  else if (ember_slice_equal (tag, "receive"))
    event->kind = EMBER_ERLANG_RECEIVE;
  else
    return FALSE;

  return TRUE;
}

/* FALSE for the event of a port. */
static gboolean
read_process (EmberCursor *term, EmberErlangMessage *message)
{
  const char *start = (const char *) term->next;
  EmberPid pid;

  if (!ember_term_read_pid (term, &pid))
    return FALSE;

  message->process = ember_slice_between (start, (const char *) term->next);
  return TRUE;
}

static void
read_argument (EmberErlangNames *names, EmberCursor *term, EmberErlangMessage *message)
{
  EmberErlangEvent *event = &message->event;
  EmberCursor ahead = *term;

  message->argument = *term;
  if (event->kind != EMBER_ERLANG_EXIT && event->kind < EMBER_ERLANG_SEND
      && ember_term_enter_tuple (&ahead) == 3)
    event->function = ember_erlang_names_read (names, &ahead);

  if (event->function != 0)
    *term = ahead;
  else
    ember_term_skip (term, 1);
}

/* "undefined", {M, F, A} or {M, F, A, Place}. */
static gboolean
read_caller (EmberErlangNames *names, EmberCursor *term, EmberErlangCallers *callers)
{
  EmberErlangFunction function;
  guint n_elements;

  if (ember_term_take_atom (term, "undefined"))
    return TRUE;

  n_elements = ember_term_enter_tuple (term);
  function = n_elements == 3 || n_elements == 4 ? ember_erlang_names_read (names, term) : 0;
  if (function == 0)
    return FALSE;

  *callers = ember_erlang_callers_append (
      names, 0, function, n_elements == 4 ? ember_erlang_names_read_place (names, term, function) : 0);
  return TRUE;
}

/* What a match specification has attached to a call, which may be any term. */
static void
inspect_attachment (EmberErlangNames *names, EmberCursor term, EmberErlangEvent *event)
{
  EmberCursor wrapped = term;
  EmberErlangCallers callers = 0;
  EmberSlice text;

  if (ember_term_enter_tuple (&wrapped) == 2 && ember_term_take_atom (&wrapped, "cp"))
    term = wrapped;

  if (ember_term_read_binary (&term, &text))
    {
      if (ember_erlang_dump_parse (names, text, &callers))
        event->kind = EMBER_ERLANG_CALL_WITH_DUMP;
    }
  else if (read_caller (names, &term, &callers))
    event->kind = EMBER_ERLANG_CALL_FROM;

  event->callers = callers;
}

/* Multiplies @sum by @factor, and adds the next integer. */
static inline gboolean
accumulate (EmberCursor *term, gint64 factor, gint64 *sum)
{
  gint64 part;

  return ember_term_read_integer (term, &part) && !__builtin_mul_overflow (*sum, factor, sum)
         && !__builtin_add_overflow (*sum, part, sum);
}

/* {Mega, Seconds, Micro}, {Nanoseconds, Unique} or nanoseconds. */
static gboolean
read_dbg_time (EmberCursor *term, gint64 *time_ns)
{
  gint64 time_us;

  if (ember_term_enter_tuple (term) != 3)
    return ember_term_read_integer (term, time_ns);

  return ember_term_read_integer (term, &time_us) && accumulate (term, 1000000, &time_us)
         && accumulate (term, 1000000, &time_us) && !__builtin_mul_overflow (time_us, 1000, time_ns);
}

static EmberErlangMessageKind
check_event (const EmberCursor *term, gboolean has_time, const EmberErlangEvent *event)
{
  gboolean needs_function =
      event->kind <= EMBER_ERLANG_CALL_WITH_DUMP || event->kind == EMBER_ERLANG_RETURN_FROM;

  if (term->overrun || !has_time || event->time_ns < -EMBER_MAX_MAGNITUDE
      || event->time_ns > EMBER_MAX_MAGNITUDE || (needs_function && event->function == 0))
    return EMBER_ERLANG_MESSAGE_MALFORMED;

  return EMBER_ERLANG_MESSAGE_EVENT;
}

/* {trace_ts, Pid, Tag, Arg [, Message] [, SchedulerId], Time}, after its first element. */
static EmberErlangMessageKind
decode_dbg (EmberErlangNames *names, EmberCursor *term, guint n_elements, EmberErlangMessage *message)
{
  EmberErlangEvent *event = &message->event;
  EmberAtom tag;

  if (n_elements < DBG_ELEMENTS || !read_process (term, message) || !ember_term_read_atom (term, &tag))
    return EMBER_ERLANG_MESSAGE_OTHER;

  if (!find_kind (tag.text, message))
    {
      message->argument = *term;
      return ember_slice_equal (tag.text, "register") ? EMBER_ERLANG_MESSAGE_REGISTER
                                                      : EMBER_ERLANG_MESSAGE_OTHER;
    }

  read_argument (names, term, message);
  if (event->kind == EMBER_ERLANG_CALL && n_elements > DBG_ELEMENTS)
    inspect_attachment (names, *term, event);
  ember_term_skip (term, n_elements - DBG_ELEMENTS);

  return check_event (term, read_dbg_time (term, &event->time_ns), event);
}

/* {Tag, Pid, Time, Arg [, Extra] [, Message]} from the tracer of looking_glass or eTpf, after its tag. */
static EmberErlangMessageKind
decode_tracer (EmberErlangNames *names, EmberCursor *term, guint n_elements, gint64 tick_ns,
               EmberErlangMessage *message)
{
  EmberErlangEvent *event = &message->event;
  gboolean has_time;
  gint64 ticks;

  if (n_elements < TRACER_ELEMENTS || !read_process (term, message))
    return EMBER_ERLANG_MESSAGE_OTHER;

  has_time =
      ember_term_read_integer (term, &ticks) && !__builtin_mul_overflow (ticks, tick_ns, &event->time_ns);
  read_argument (names, term, message);
  if (event->kind == EMBER_ERLANG_CALL && n_elements > TRACER_ELEMENTS)
    {
      ember_term_skip (term, n_elements - TRACER_ELEMENTS - 1);
      inspect_attachment (names, *term, event);
    }

  return check_event (term, has_time, event);
}

EmberErlangMessageKind
ember_erlang_message_decode (EmberErlangNames *names, EmberErlangContainer container, EmberCursor term,
                             EmberErlangMessage *message)
{
  guint n_elements = ember_term_enter_tuple (&term);
  EmberErlangMessageKind kind = EMBER_ERLANG_MESSAGE_OTHER;
  gint64 n_dropped;
  EmberAtom first;

  message->event = (EmberErlangEvent){ 0 };
  if (n_elements == 0 || !ember_term_read_atom (&term, &first))
    return EMBER_ERLANG_MESSAGE_OTHER;

  if (ember_slice_equal (first.text, "trace_ts"))
    kind = decode_dbg (names, &term, n_elements, message);
  else if (ember_slice_equal (first.text, "trace"))
    kind = EMBER_ERLANG_MESSAGE_UNTIMED;
  else if (container != EMBER_ERLANG_DBG && find_kind (first.text, message))
    kind = decode_tracer (names, &term, n_elements, container == EMBER_ERLANG_ETPF ? 1 : 1000, message);
  else if (ember_slice_equal (first.text, "drop") && ember_term_read_integer (&term, &n_dropped))
    {
      message->n_dropped = CLAMP (n_dropped, 0, G_MAXUINT32);
      kind = EMBER_ERLANG_MESSAGE_DROP;
    }

  return term.overrun ? EMBER_ERLANG_MESSAGE_MALFORMED : kind;
}
