/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ftrace-text.h"

#include "ember-ftrace-line.h"
#include "ember-words.h"

#define SECONDS_TO_NS 9

static EmberStringId
add_name (EmberFtraceText *self, EmberSlice name)
{
  return ember_builder_add_string (self->kernel->tasks->builder, name.text, name.length);
}

/* Letters such as "R+" or "D|K", or the kernel's bits. */
static EmberKernelEventKind
classify_switch (EmberSlice state)
{
  guint64 bits;

  if (ember_slice_to_unsigned (state, 10, &bits))
    return ember_kernel_classify_switch (bits);

  switch (*state.text)
    {
    case 'R':
      return EMBER_KERNEL_PREEMPT;
    case 'D':
      return memchr (state.text, 'N', state.length) == NULL ? EMBER_KERNEL_BLOCK : EMBER_KERNEL_SLEEP;
    case 'X':
    case 'x':
    case 'Z':
      return EMBER_KERNEL_EXIT;
    default:
      return EMBER_KERNEL_SLEEP;
    }
}

static gboolean
add_switch (EmberFtraceText *self, const EmberFtraceLine *line)
{
  EmberTasks *tasks = self->kernel->tasks;
  EmberFtraceSwitch change;
  EmberTask *next;

  if (!ember_ftrace_parse_switch (&change, line->body))
    return FALSE;

  next = ember_tasks_ensure (tasks, change.next_tid);
  ember_task_set_name (next, add_name (self, change.next_name), EMBER_TOLD_BY_SWITCH, line->time_ns);
  ember_kernel_add_switch (self->kernel, line->time_ns, classify_switch (change.state),
                           ember_tasks_ensure (tasks, change.previous_tid), next);
  return TRUE;
}

static gboolean
add_wakeup (EmberFtraceText *self, const EmberFtraceLine *line, EmberTask *waker)
{
  guint32 tid;

  if (!ember_ftrace_parse_wakeup (line->body, &tid))
    return FALSE;

  ember_kernel_add_wakeup (self->kernel, line->time_ns, waker, line->is_in_interrupt,
                           ember_tasks_ensure (self->kernel->tasks, tid));
  return TRUE;
}

/* "pid=7 iowait=1 caller=folio_wait+0x34/0x90" */
static gboolean
add_reason (EmberFtraceText *self, const EmberFtraceLine *line)
{
  EmberSlice caller = ember_ftrace_find_value (line->body, " caller=");
  guint32 tid;

  if (!ember_ftrace_find_number (line->body, "pid=", &tid))
    return FALSE;

  ember_kernel_add_reason (self->kernel, line->time_ns, ember_tasks_ensure (self->kernel->tasks, tid),
                           ember_slice_equal (ember_ftrace_find_value (line->body, " iowait="), "1"),
                           add_name (self, ember_slice_take_field (&caller, '+')));
  return TRUE;
}

static gboolean
add_frequency (EmberFtraceText *self, const EmberFtraceLine *line)
{
  guint32 cpu, khz;

  if (!ember_ftrace_find_number (line->body, "cpu_id=", &cpu)
      || !ember_ftrace_find_number (line->body, "state=", &khz))
    return FALSE;

  ember_kernel_add_frequency (self->kernel, line->time_ns, cpu, khz);
  return TRUE;
}

static void
add_mark (EmberFtraceText *self, const EmberFtraceLine *line, EmberTask *task)
{
  EmberSlice mark = line->body;
  gint64 parent_ns;

  /* The event "print" names the function that wrote it. */
  ember_take_prefix (&mark, "tracing_mark_write: ");

  if (!ember_take_prefix (&mark, "trace_event_clock_sync: parent_ts="))
    ember_kernel_add_mark (self->kernel, line->time_ns, task, mark);
  else if (!self->has_clock_offset
           && ember_slice_to_scaled (ember_slice_trim (mark), SECONDS_TO_NS, &parent_ns) && parent_ns > 0
           && parent_ns <= EMBER_MAX_MAGNITUDE)
    {
      self->clock_offset_ns = parent_ns - line->time_ns;
      self->has_clock_offset = TRUE;
    }
}

static void
add_event (EmberFtraceText *self, const EmberFtraceLine *line)
{
  EmberKernelCounts *counts = &self->kernel->counts;
  EmberTask *task = ember_tasks_ensure (self->kernel->tasks, line->tid);
  EmberSlice event = line->event;

  ember_task_set_pid (task, line->pid, EMBER_TOLD_BY_SWITCH);
  ember_task_set_name (task, add_name (self, line->task), EMBER_TOLD_BY_EVENT, line->time_ns);
  counts->n_events += 1 + self->n_other_lines;
  counts->n_unread += self->n_other_lines;
  self->n_other_lines = 0;

  if (ember_slice_equal (event, "tracing_mark_write") || ember_slice_equal (event, "0")
      || ember_slice_equal (event, "print"))
    add_mark (self, line, task);
  else if (ember_slice_equal (event, "sched_switch"))
    counts->n_malformed += !add_switch (self, line);
  else if (ember_slice_equal (event, "sched_waking") || ember_slice_equal (event, "sched_wakeup")
           || ember_slice_equal (event, "sched_wakeup_new"))
    counts->n_malformed += !add_wakeup (self, line, task);
  else if (ember_slice_equal (event, "sched_blocked_reason"))
    counts->n_malformed += !add_reason (self, line);
  else if (ember_slice_equal (event, "cpu_frequency"))
    counts->n_malformed += !add_frequency (self, line);
  else
    counts->n_unread++;
}

/* "USER PID PPID ... NAME", or "USER PID TID CMD". */
static void
read_dump_heading (EmberFtraceText *self, EmberSlice heading)
{
  gboolean names_state = FALSE;

  self->name_column = 0;
  for (guint column = 1; heading.length > 0 && self->name_column == 0; column++)
    {
      EmberSlice word = ember_take_word (&heading);

      /* An old ps has no heading for the state. */
      names_state |= ember_slice_equal (word, "S");
      self->lists_threads = ember_slice_equal (word, "CMD");
      if (self->lists_threads || ember_slice_equal (word, "NAME"))
        self->name_column = column + (!self->lists_threads && !names_state);
    }
}

static gboolean
add_dump_line (EmberFtraceText *self, EmberSlice text)
{
  EmberTasks *tasks = self->kernel->tasks;
  guint64 pid, tid;

  if (ember_slice_equal (ember_take_word (&text), "USER"))
    {
      read_dump_heading (self, text);
      return TRUE;
    }

  if (self->name_column == 0 || !ember_slice_to_unsigned (ember_take_word (&text), 10, &pid)
      || !ember_slice_to_unsigned (ember_take_word (&text), 10, &tid) || MAX (pid, tid) > G_MAXINT32)
    return FALSE;

  for (guint column = 3; column < self->name_column && text.length > 0; column++)
    ember_take_word (&text);

  if (self->lists_threads)
    {
      EmberTask *task = ember_tasks_ensure (tasks, tid);

      ember_task_set_pid (task, pid, EMBER_TOLD_BY_PS);
      ember_task_set_name (task, add_name (self, text), EMBER_TOLD_BY_PS, 0);
    }
  else
    ember_tasks_name_process (tasks, pid, add_name (self, ember_take_word (&text)), EMBER_TOLD_BY_PS);

  return TRUE;
}

/* "# entries-in-buffer/entries-written: 250/1000   #P:8" */
static void
add_comment (EmberFtraceText *self, EmberSlice text)
{
  guint64 n_kept, n_written;

  if (ember_take_prefix (&text, "# entries-in-buffer/entries-written: ")
      && ember_slice_to_unsigned (ember_slice_take_field (&text, '/'), 10, &n_kept)
      && ember_slice_to_unsigned (ember_take_word (&text), 10, &n_written))
    self->kernel->counts.has_lost_events |= n_written > n_kept;
}

/* JSON, which a web page can hold too, has these words only within quotes. */
static gboolean
names_event (EmberSlice text)
{
  static const char *const names[] = { "tracing_mark_write:", "sched_switch:", "sched_waking:",
                                       "sched_wakeup:" };
  EmberSlice unquoted = ember_slice_take_field (&text, '"');

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (memmem (unquoted.text, unquoted.length, names[i], strlen (names[i])) != NULL)
      return TRUE;

  return FALSE;
}

static gboolean
add_other_line (EmberFtraceText *self, EmberSlice text)
{
  EmberKernelCounts *counts = &self->kernel->counts;

  if (ember_slice_has_prefix (text, "CPU:") && ember_slice_has_suffix (text, "EVENTS]"))
    counts->has_lost_events = TRUE;
  else if (ember_slice_equal (text, "PROCESS DUMP"))
    self->is_in_dump = TRUE;
  else if (names_event (text))
    {
      counts->n_events++;
      counts->n_malformed++;
      return FALSE;
    }
  else if (text.length > 0 && !(self->is_in_dump && add_dump_line (self, text)))
    {
      self->n_other_lines += counts->n_events > 0;
      return FALSE;
    }

  return TRUE;
}

gboolean
ember_ftrace_text_add_line (EmberFtraceText *self, EmberSlice text)
{
  EmberFtraceLine line;

  if (ember_slice_has_prefix (text, "#"))
    add_comment (self, text);
  else if (ember_ftrace_line_parse (&line, text))
    add_event (self, &line);
  else
    return add_other_line (self, ember_slice_trim (text));

  self->is_in_dump = FALSE;
  return TRUE;
}
