/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-calls.h"

#include "ember-numbers.h"
#include "ember-trace-flows.h"
#include "ember-trace-lanes.h"

/* How deep a stack is searched to show that an end belongs to no call. */
#define MAX_SEARCH_DEPTH 256

/* A thread's states. All zero is none. */
typedef struct
{
  gboolean is_scheduled;
  gboolean has_kernel_times;
  EmberSchedule schedule; /* the changes that are still to come */
  EmberWaitWatch waits;
} States;

static gboolean
may_be_open (const EmberStringId *names, gsize depth, EmberStringId name)
{
  for (gsize i = 0; i < depth; i++)
    if (names[i] == name || i == MAX_SEARCH_DEPTH)
      return TRUE;

  return FALSE;
}

/* Whether the log has only begins and ends, in time order, and each end belongs to the innermost call or to
 * none. The largest files are like that, and need no pairing and no sorting. */
static gboolean
is_sorted_and_nested (EmberTraceLog *log)
{
  g_auto (EmberBuffer) stack = { 0 };
  EmberTraceLogIter iter = ember_trace_log_iterate (log, FALSE);
  gint64 earliest_ns = G_MININT64;
  EmberTraceEvent event;
  gsize depth = 0;

  while (ember_trace_log_next (&iter, &event))
    {
      EmberStringId *names = ember_buffer_ensure (&stack, (depth + 1) * sizeof *names);

      if (event.phase == EMBER_TRACE_COMPLETE || event.time_ns < earliest_ns)
        return FALSE;

      earliest_ns = event.time_ns;
      if (event.phase == EMBER_TRACE_BEGIN)
        names[depth++] = event.name;
      else if (depth == 0 || event.name == 0 || event.name == names[depth - 1])
        depth -= depth > 0;
      else if (may_be_open (names, depth, event.name))
        return FALSE;
      else
        earliest_ns++; /* A begin at the same time might be its partner. */
    }

  return TRUE;
}

/* Gives @writer the changes up to @time_ns. */
static inline void
follow (States *self, gint64 time_ns, EmberCallWriter *writer)
{
  EmberSchedule *schedule = &self->schedule;

  for (; schedule->n_changes > 0 && schedule->changes->time_ns <= time_ns;
       schedule->changes++, schedule->n_changes--)
    ember_wait_watch_set_state (&self->waits, writer, schedule->changes->time_ns, schedule->changes->state);
}

/* A program can give its events any time, or use a clock that is a little off. So those end only a wait that
 * would last for ever. */
static inline void
see_record (States *self, gint64 time_ns, EmberCallWriter *writer)
{
  if (self->has_kernel_times || self->schedule.n_changes == 0)
    ember_wait_watch_see_record (&self->waits, writer, time_ns);
}

static EmberTraceCallsSummary
write_in_file_order (EmberTraceLog *log, States states, EmberCallWriter *writer)
{
  EmberTraceLogIter iter = ember_trace_log_iterate (log, TRUE);
  EmberTraceCallsSummary summary = { 0 };
  gint64 previous_ns = G_MAXINT64;
  EmberTraceEvent event;

  while (ember_trace_log_next (&iter, &event))
    {
      guint32 depth = ember_call_writer_get_depth (writer);

      if (log->drops_stray_ends && event.phase == EMBER_TRACE_END
          && (depth == 0 || (event.name != 0 && event.name != ember_call_writer_get_top (writer))))
        {
          summary.n_unmatched++;
          continue;
        }

      follow (&states, event.time_ns, writer);
      see_record (&states, event.time_ns, writer);
      summary.has_length |= event.time_ns > previous_ns && (depth > 0 || event.phase == EMBER_TRACE_END);
      summary.n_calls += event.phase == EMBER_TRACE_BEGIN || depth == 0;

      if (event.phase == EMBER_TRACE_BEGIN)
        ember_call_writer_enter (writer, event.time_ns, event.name);
      else if (depth == 0)
        ember_call_writer_leave_unentered (writer, event.time_ns, event.name);
      else if (event.name == 0 || event.name == ember_call_writer_get_top (writer))
        ember_call_writer_leave (writer, event.time_ns);
      else
        {
          ember_call_writer_touch (writer, event.time_ns);
          summary.n_unmatched++;
        }

      if (event.labels != NULL)
        ember_call_writer_label (writer, event.labels);
      previous_ns = event.time_ns;
    }

  summary.last_ns = previous_ns;
  summary.waits = states.waits.counts;
  summary.timing = states.is_scheduled ? EMBER_TIMING_SCHEDULED : EMBER_TIMING_WALL;
  return summary;
}

typedef struct
{
  gint64 earliest_end_ns; /* of this call and those under it */
  const EmberTraceCall *call;
  guint32 measured; /* the index of the innermost call up to here that has CPU time, or EMBER_NONE */
} Level;

/* A call's time, less that of its callees. */
typedef struct
{
  gint64 wall_ns;
  gint64 cpu_ns;
} SelfTime;

/* A walk over the calls in time order. The file does not say when within a call the CPU was used, so a call's
 * own CPU time is spread evenly over its own stretches: a first walk without a writer measures them. */
typedef struct
{
  const EmberTraceCalls *calls;
  EmberCallWriter *writer;
  States states;
  SelfTime *self_times; /* by the calls' index; NULL without CPU time */
  EmberBuffer levels;
  guint32 depth;
  gint64 time_ns;
} Walk;

static Level *
get_level (Walk *self, guint32 depth)
{
  return (Level *) self->levels.data + (depth - 1);
}

/* Negative if unknown. */
static gint64
get_cpu (const EmberTraceCalls *calls, guint32 index)
{
  return calls->cpu_ns.data != NULL ? ((const gint64 *) calls->cpu_ns.data)[index] : -1;
}

static void
push_level (Walk *self, const EmberTraceCall *call)
{
  Level under = self->depth > 0 ? *get_level (self, self->depth) : (Level){ G_MAXINT64, NULL, EMBER_NONE };

  ember_buffer_ensure (&self->levels, (self->depth + 1) * sizeof (Level));
  *get_level (self, ++self->depth) =
      (Level){ MIN (call->end_ns, under.earliest_end_ns), call,
               get_cpu (self->calls, call->index) >= 0 ? (guint32) call->index : under.measured };
}

static void
spend_cpu (EmberCallWriter *writer, SelfTime *left, gint64 length_ns)
{
  gint64 share_ns = length_ns < left->wall_ns
                        ? (gint64) ((EmberInt128) left->cpu_ns * length_ns / left->wall_ns)
                        : left->cpu_ns;

  ember_call_writer_add_cpu (writer, share_ns);
  left->wall_ns -= length_ns;
  left->cpu_ns -= share_ns;
}

/* Gives the stretch up to @time_ns to the innermost call. */
static void
advance (Walk *self, gint64 time_ns)
{
  if (self->self_times != NULL && self->depth > 0)
    {
      guint32 top = get_level (self, self->depth)->call->index;

      if (self->writer == NULL)
        self->self_times[top].wall_ns += time_ns - self->time_ns;
      else if (get_cpu (self->calls, top) >= 0)
        spend_cpu (self->writer, &self->self_times[top], time_ns - self->time_ns);
      else if (time_ns > self->time_ns)
        ember_call_writer_add_unknown_cpu (self->writer);
    }

  follow (&self->states, time_ns, self->writer);
  self->time_ns = time_ns;
}

static inline void
label (Walk *self, const EmberBuffer *column, const EmberTraceCall *call)
{
  const EmberLabels *labels = ember_trace_get_labels (column, call->index);

  if (labels != NULL && self->writer != NULL)
    ember_call_writer_label (self->writer, labels);
}

static void
enter (Walk *self, const EmberTraceCall *call)
{
  advance (self, call->start_ns);
  see_record (&self->states, call->start_ns, self->writer);

  if (self->writer != NULL)
    ember_call_writer_enter (self->writer, call->start_ns, call->name);
  else if (self->self_times != NULL)
    {
      gint64 cpu_ns = MAX (get_cpu (self->calls, call->index), 0);

      self->self_times[call->index].cpu_ns = cpu_ns;
      if (self->depth > 0 && get_level (self, self->depth)->measured != EMBER_NONE)
        {
          SelfTime *caller = &self->self_times[get_level (self, self->depth)->measured];

          caller->cpu_ns = MAX (caller->cpu_ns - cpu_ns, 0);
        }
    }

  label (self, &self->calls->labels, call);
  push_level (self, call);
}

/* Ends the call at @depth. Those above it go on. */
static void
leave (Walk *self, guint32 depth, gint64 time_ns)
{
  guint32 top = self->depth;

  advance (self, time_ns);
  if (!get_level (self, depth)->call->is_unfinished)
    see_record (&self->states, time_ns, self->writer);

  /* Nothing outlasts an unfinished call, so it is the innermost. */
  if (self->writer != NULL && get_level (self, depth)->call->is_unfinished)
    ember_call_writer_leave_unfinished (self->writer, time_ns);
  else if (self->writer != NULL)
    ember_call_writer_leave_under (self->writer, time_ns, depth);
  label (self, &self->calls->end_labels, get_level (self, depth)->call);

  for (self->depth = depth - 1; depth < top; depth++)
    push_level (self, get_level (self, depth + 1)->call);
}

static void
leave_until (Walk *self, gint64 time_ns)
{
  while (self->depth > 0 && get_level (self, self->depth)->earliest_end_ns <= time_ns)
    {
      gint64 end_ns = get_level (self, self->depth)->earliest_end_ns;
      guint32 depth = self->depth;

      while (get_level (self, depth)->call->end_ns != end_ns)
        depth--;

      leave (self, depth, end_ns);
    }
}

static EmberWaitCounts
walk_calls (const EmberTraceCalls *calls, States states, EmberCallWriter *writer, SelfTime *self_times)
{
  const EmberTraceCall *sorted = calls->calls.data;
  Walk self = { .calls = calls, .writer = writer, .states = states, .self_times = self_times };

  for (gsize i = 0; i < calls->n_calls; i++)
    {
      leave_until (&self, sorted[i].start_ns);
      enter (&self, &sorted[i]);
    }
  leave_until (&self, calls->last_ns);

  ember_buffer_clear (&self.levels);
  return self.states.waits.counts;
}

static gboolean
has_cpu (const EmberTraceCalls *calls)
{
  for (gsize i = 0; calls->cpu_ns.data != NULL && i < calls->n_calls; i++)
    if (get_cpu (calls, i) >= 0)
      return TRUE;

  return FALSE;
}

static EmberTraceCallsSummary
write_calls (const EmberTraceCalls *calls, States states, EmberCallWriter *writer)
{
  const EmberTraceCall *sorted = calls->calls.data;
  g_autofree SelfTime *self_times = NULL;
  EmberTraceCallsSummary summary = { .n_calls = calls->n_calls, .last_ns = calls->last_ns };

  for (gsize i = 0; i < calls->n_calls && !summary.has_length; i++)
    summary.has_length = sorted[i].end_ns > sorted[i].start_ns;

  if (states.is_scheduled)
    summary.timing = EMBER_TIMING_SCHEDULED;
  else if (has_cpu (calls))
    {
      summary.timing = EMBER_TIMING_DUAL;
      self_times = g_new0 (SelfTime, calls->n_calls);
      walk_calls (calls, states, NULL, self_times);
    }

  summary.waits = walk_calls (calls, states, writer, self_times);
  return summary;
}

EmberTraceCallsSummary
ember_trace_write_lane (const EmberTraceCalls *calls, EmberCallWriter *writer)
{
  return write_calls (calls, (States){ 0 }, writer);
}

EmberTraceCallsSummary
ember_trace_write_log (EmberTraceLog *log, GArray *flow_points, const EmberSchedule *schedule,
                       EmberCallWriter *writer, EmberBuilder *builder)
{
  States states = schedule != NULL ? (States){ TRUE, log->has_kernel_times, *schedule } : (States){ 0 };
  g_auto (EmberTraceCalls) calls = { 0 };
  EmberTraceCallsSummary summary;
  const EmberTraceCalls *stack;
  GPtrArray *lanes;

  if ((schedule != NULL || !log->has_cpu) && flow_points == NULL
      && (!log->may_need_pairing || is_sorted_and_nested (log)))
    return write_in_file_order (log, states, writer);

  ember_trace_calls_init (&calls, log, builder);
  lanes = ember_trace_split_into_lanes (&calls, log->is_one_stack);
  stack = lanes != NULL ? g_ptr_array_index (lanes, 0) : &calls;
  if (flow_points != NULL)
    ember_trace_bind_flow_points (flow_points, stack);

  summary = write_calls (stack, states, writer);
  summary.n_calls = calls.n_calls;
  summary.n_unmatched = calls.n_unmatched;

  if (lanes != NULL)
    {
      g_ptr_array_remove_index (lanes, 0);
      summary.has_length = TRUE;
      summary.lanes = lanes;
    }

  return summary;
}
