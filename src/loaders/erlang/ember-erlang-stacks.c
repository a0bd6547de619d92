/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-stacks.h"

#include "ember-numbers.h"

#define EVENTS_PER_POLL 65536

typedef struct
{
  EmberErlangEvent *call;      /* NULL for a frame that other events imply */
  EmberErlangEvent *return_to; /* the event that implies it, while nested calls are being marked */
  EmberErlangFunction function;
  guint32 shadowed; /* the depth of the next frame of the same function, or 0 */
} Entry;

/* A line that makes calls. */
typedef struct
{
  guint32 n_open;
  gint64 since_ns;
  gint64 total_ns;
} CallSite;

struct _EmberErlangStacks
{
  EmberBuilder *builder;
  EmberErlangNames *names;
  guint32 metric;
  CallSite *sites; /* by EmberErlangCallers */
  GArray *dump;    /* EmberErlangFunction, innermost first */

  /* Body recursion makes a stack as deep as a list is long, so it is never searched. */
  EmberBuffer entries; /* Entry, by depth from 1 */
  guint32 depth;
  guint32 *topmost; /* by function: a depth, or 0 */

  /* The process at hand. Its writer has the frames of the stack, and on top of them those of a pause. */
  EmberCallWriter *writer;
  gint64 time_ns;
  gboolean is_paired;
  gboolean names_callers; /* some call says what called it */
  gboolean is_collecting;
  gboolean is_asleep;
  EmberErlangFunction stopped_in;
};

EmberErlangStacks *
ember_erlang_stacks_new (EmberBuilder *builder, EmberErlangNames *names, guint32 metric)
{
  EmberErlangStacks *self = g_new0 (EmberErlangStacks, 1);

  self->builder = builder;
  self->names = names;
  self->metric = metric;
  self->sites = g_new0 (CallSite, names->callers.n_nodes);
  self->dump = g_array_new (FALSE, FALSE, sizeof (EmberErlangFunction));
  self->topmost = g_new0 (guint32, ember_erlang_names_get_bound (names));
  ember_buffer_ensure (&self->entries, sizeof (Entry));

  return self;
}

void
ember_erlang_stacks_free (EmberErlangStacks *self)
{
  g_free (self->sites);
  g_array_unref (self->dump);
  g_free (self->topmost);
  ember_buffer_clear (&self->entries);
  g_free (self);
}

/* Depth 0 has an entry too, of no function. */
static Entry *
get_entry (EmberErlangStacks *self, guint32 depth)
{
  return (Entry *) self->entries.data + depth;
}

static Entry *
get_top (EmberErlangStacks *self)
{
  return get_entry (self, self->depth);
}

static void
push (EmberErlangStacks *self, EmberErlangFunction function, EmberErlangEvent *call)
{
  self->depth++;
  ember_buffer_ensure (&self->entries, ((gsize) self->depth + 1) * sizeof (Entry));
  *get_top (self) = (Entry){ call, NULL, function, self->topmost[function] };
  self->topmost[function] = self->depth;
}

static void
pop_to (EmberErlangStacks *self, guint32 depth)
{
  for (; self->depth > depth; self->depth--)
    self->topmost[get_top (self)->function] = get_top (self)->shadowed;
}

static guint32
get_depth_below_top (EmberErlangStacks *self)
{
  return self->depth > 0 ? self->depth - 1 : 0;
}

static guint32
find_below_top (EmberErlangStacks *self, EmberErlangFunction function)
{
  return get_top (self)->function == function ? get_top (self)->shadowed : self->topmost[function];
}

static gboolean
is_call (const EmberErlangEvent *event)
{
  return event->kind <= EMBER_ERLANG_CALL_WITH_DUMP;
}

static gboolean
empties_stack (const EmberErlangEvent *event)
{
  return event->kind == EMBER_ERLANG_EXIT || event->kind == EMBER_ERLANG_GAP
         || (event->kind == EMBER_ERLANG_RETURN_TO && event->function == 0);
}

/* Each return_to ends a traced call. If an implied frame ends with it, that call was still open beneath it.
 */
static void
confirm_implied_frames (EmberErlangStacks *self, guint32 n_kept)
{
  for (guint32 depth = self->depth; depth > n_kept; depth--)
    if (get_entry (self, depth)->return_to != NULL)
      get_entry (self, depth)->return_to->is_nested = TRUE;
}

static void
mark_return (EmberErlangStacks *self, EmberErlangEvent *event)
{
  guint32 found = find_below_top (self, event->function);
  guint32 n_kept = found != 0 ? found : get_depth_below_top (self);
  Entry *callee = found != 0 ? get_entry (self, found + 1) : get_top (self);

  if (callee->call != NULL)
    callee->call->is_nested = TRUE;

  confirm_implied_frames (self, n_kept);
  pop_to (self, n_kept);
  if (found == 0)
    {
      push (self, event->function, NULL);
      get_top (self)->return_to = event;
    }
}

/* A call is nested, and no tail call, if the function before it runs again later. */
static void
mark_nested_calls (EmberErlangStacks *self, EmberErlangEvent *events, gsize n_events)
{
  for (EmberErlangEvent *event = events; event < events + n_events; event++)
    if (is_call (event))
      push (self, event->function, event);
    else if (empties_stack (event))
      {
        if (event->kind == EMBER_ERLANG_RETURN_TO)
          confirm_implied_frames (self, get_depth_below_top (self));
        pop_to (self, 0);
      }
    else if (event->kind == EMBER_ERLANG_RETURN_TO)
      mark_return (self, event);

  pop_to (self, 0);
}

static CallSite *
find_site (EmberErlangStacks *self, const EmberErlangEvent *call)
{
  return call != NULL && ember_erlang_callers_get_line (self->names, call->callers) != 0
             ? &self->sites[call->callers]
             : NULL;
}

static void
enter (EmberErlangStacks *self, EmberErlangFunction function, EmberErlangEvent *call)
{
  CallSite *site = find_site (self, call);

  if (site != NULL && site->n_open++ == 0)
    site->since_ns = self->time_ns;

  push (self, function, call);
  ember_call_writer_enter (self->writer, self->time_ns, function);
}

static void
end_call_sites_and_pop (EmberErlangStacks *self, guint32 depth)
{
  for (guint32 i = self->depth; i > depth; i--)
    {
      CallSite *site = find_site (self, get_entry (self, i)->call);

      if (site != NULL && --site->n_open == 0)
        site->total_ns = ember_saturating_add (site->total_ns, self->time_ns - site->since_ns);
    }

  pop_to (self, depth);
}

static void
leave_to (EmberErlangStacks *self, guint32 depth)
{
  end_call_sites_and_pop (self, depth);
  ember_call_writer_leave_to (self->writer, self->time_ns, depth);
}

static void
set_stack_from_dump (EmberErlangStacks *self, EmberErlangCallers callers)
{
  guint32 shared = 0;
  guint left;

  g_array_set_size (self->dump, 0);
  for (; callers != 0; callers = ember_erlang_callers_get_outer (self->names, callers))
    {
      EmberErlangFunction function = ember_erlang_callers_get_function (self->names, callers);

      g_array_append_val (self->dump, function);
    }

  for (left = self->dump->len; left > 0 && shared < self->depth; left--, shared++)
    if (get_entry (self, shared + 1)->function != g_array_index (self->dump, EmberErlangFunction, left - 1))
      break;

  leave_to (self, shared);
  while (left-- > 0)
    enter (self, g_array_index (self->dump, EmberErlangFunction, left), NULL);
}

static void
set_stack_from_caller (EmberErlangStacks *self, EmberErlangFunction caller)
{
  guint32 depth = self->depth;

  if (caller == 0 || self->topmost[caller] != 0)
    {
      leave_to (self, caller != 0 ? self->topmost[caller] : 0);
      return;
    }

  while (depth > 0 && get_entry (self, depth)->call == NULL)
    depth--;

  leave_to (self, depth);
  enter (self, caller, NULL);
}

/* Leaves on the stack what lies beneath the called function. */
static void
prepare_call (EmberErlangStacks *self, const EmberErlangEvent *call)
{
  EmberErlangFunction caller = ember_erlang_callers_get_function (self->names, call->callers);

  /* In a function that has called itself, the caller is the same for a tail call and for a nested one. */
  gboolean is_ambiguous = self->depth >= 2 && get_top (self)->function == caller
                          && get_entry (self, self->depth - 1)->function == caller;

  if (call->kind == EMBER_ERLANG_CALL_WITH_DUMP)
    set_stack_from_dump (self, call->callers);
  else if (call->kind == EMBER_ERLANG_CALL_FROM && !is_ambiguous)
    set_stack_from_caller (self, caller);
  else if (!call->is_nested)
    leave_to (self, get_depth_below_top (self));
}

/* A function that is not on the stack is either an untraced one above the open calls, or the caller of them
 * all, if they ended in tail calls. It is the former only if the trace shows one of them going on later. */
static void
return_to (EmberErlangStacks *self, const EmberErlangEvent *event)
{
  guint32 found = find_below_top (self, event->function);

  if (found != 0)
    leave_to (self, found);
  else if (get_top (self)->function != event->function)
    {
      leave_to (self, event->is_nested || self->names_callers ? get_depth_below_top (self) : 0);
      enter (self, event->function, NULL);
    }
}

/* A collection hides a sleep for as long as it lasts. */
static void
set_pause (EmberErlangStacks *self, gboolean is_collecting, gboolean is_asleep)
{
  gboolean looks_the_same =
      is_collecting == self->is_collecting && (is_collecting || is_asleep == self->is_asleep);

  self->is_collecting = is_collecting;
  self->is_asleep = is_asleep;
  if (looks_the_same)
    return;

  ember_call_writer_leave_to (self->writer, self->time_ns, self->depth);
  ember_call_writer_set_state (self->writer, self->time_ns,
                               is_asleep && !is_collecting ? EMBER_STATE_OFF_CPU : EMBER_STATE_RUNNING);

  if (is_collecting)
    ember_call_writer_enter (self->writer, self->time_ns, self->names->garbage_collection);
  else if (is_asleep)
    {
      if (self->stopped_in != 0 && self->stopped_in != get_top (self)->function)
        ember_call_writer_enter (self->writer, self->time_ns, self->stopped_in);
      ember_call_writer_enter (self->writer, self->time_ns, self->names->sleep);
    }
}

static void
change_stack (EmberErlangStacks *self, EmberErlangEvent *event)
{
  set_pause (self, FALSE, FALSE);

  if (is_call (event))
    {
      if (!self->is_paired)
        prepare_call (self, event);
      enter (self, event->function, event);
    }
  else if (empties_stack (event))
    leave_to (self, 0);
  else if (event->kind == EMBER_ERLANG_RETURN_TO)
    return_to (self, event);
  else if (self->topmost[event->function] != 0)
    leave_to (self, self->topmost[event->function] - 1);
}

static void
apply (EmberErlangStacks *self, EmberErlangEvent *event)
{
  switch (event->kind)
    {
    case EMBER_ERLANG_OUT:
      if (!self->is_asleep)
        self->stopped_in = event->function;
      set_pause (self, self->is_collecting, TRUE);
      break;
    case EMBER_ERLANG_IN:
      set_pause (self, self->is_collecting, FALSE);
      break;
    case EMBER_ERLANG_GC_START:
    case EMBER_ERLANG_GC_END:
      set_pause (self, event->kind == EMBER_ERLANG_GC_START, self->is_asleep);
      break;
    default:
      change_stack (self, event);
    }
}

/* With return_from and no return_to, each call has its own end, and tail calls stay on the stack. */
static gboolean
is_paired (const EmberErlangEvent *events, gsize n_events)
{
  gboolean has_return_from = FALSE;

  for (gsize i = 0; i < n_events; i++)
    {
      if (events[i].kind == EMBER_ERLANG_RETURN_TO)
        return FALSE;
      has_return_from |= events[i].kind == EMBER_ERLANG_RETURN_FROM;
    }

  return has_return_from;
}

static gboolean
names_callers (const EmberErlangEvent *events, gsize n_events)
{
  for (gsize i = 0; i < n_events; i++)
    if (is_call (&events[i]) && events[i].kind != EMBER_ERLANG_CALL)
      return TRUE;

  return FALSE;
}

static void
apply_all (EmberErlangStacks *self, EmberErlangEvent *events, gsize n_events)
{
  guint64 n_raised = 0;

  for (gsize i = 0; i < n_events; i++)
    {
      if (i % EVENTS_PER_POLL == 0 && !ember_job_poll (ember_builder_get_job (self->builder)))
        break;
      if (events[i].kind == EMBER_ERLANG_RETURN_FROM && !self->is_paired)
        continue;

      if (events[i].kind != EMBER_ERLANG_GAP)
        {
          n_raised += events[i].time_ns < self->time_ns;
          self->time_ns = MAX (self->time_ns, events[i].time_ns);
        }

      apply (self, &events[i]);
    }

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_TIME_RAISED, n_raised);
}

static EmberFrameId
resolve_cb (guint64 key, gpointer user_data)
{
  return ember_erlang_names_add_frame (user_data, key);
}

void
ember_erlang_stacks_replay (EmberErlangStacks *self, guint32 thread, EmberErlangEvent *events, gsize n_events)
{
  self->writer = ember_call_writer_new (self->builder, thread);
  self->time_ns = G_MININT64;
  self->is_paired = is_paired (events, n_events);
  self->names_callers = names_callers (events, n_events);
  self->is_collecting = self->is_asleep = FALSE;

  if (!self->is_paired)
    mark_nested_calls (self, events, n_events);
  apply_all (self, events, n_events);
  end_call_sites_and_pop (self, 0);

  if (ember_call_writer_get_depth (self->writer) > 0)
    ember_call_writer_touch (self->writer, self->time_ns);

  ember_call_writer_measure (self->writer, self->metric, EMBER_SOURCE_ELAPSED);
  ember_call_writer_close (self->writer, resolve_cb, self->names);
}

void
ember_erlang_stacks_count_lines (EmberErlangStacks *self)
{
  for (EmberErlangCallers id = 1; id < self->names->callers.n_nodes; id++)
    if (self->sites[id].total_ns > 0)
      {
        EmberErlangFunction caller = ember_erlang_callers_get_function (self->names, id);

        ember_builder_set_weight_per_count (self->builder, self->metric, 1);
        ember_builder_count_line (self->builder,
                                  &(EmberLineCount){ self->metric,
                                                     ember_erlang_names_add_frame (self->names, caller),
                                                     .line = ember_erlang_callers_get_line (self->names, id),
                                                     .total = self->sites[id].total_ns });
      }
}
