/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-log.h"

#include "ember-cursor.h"

/* An event is up to five numbers: its name with these bits below it, the step in time, the duration of a
 * complete event, the CPU time, and the step in the address of its labels. */
#define PHASE_MASK 3
#define HAS_CPU 4
#define HAS_LABELS 8
#define NAME_SHIFT 4
#define MAX_EVENT_SIZE 56

/* A number has its count of bytes, less 1, in its lowest bits, so that it is written and read as one word,
 * without a branch. With the highest count, a whole word follows the first byte. */
#define COUNT_BITS 3
#define WHOLE_WORD 7
#define MAX_SHORT_BITS (8 * WHOLE_WORD - COUNT_BITS)

/* A long log is cut into runs, so that it can be freed while it is read. */
#define MAX_RUN_SIZE ((gsize) 8 << 20)

static void
run_clear (gpointer data)
{
  ember_buffer_clear (&((EmberTraceRun *) data)->bytes);
}

void
ember_trace_log_clear (EmberTraceLog *self)
{
  run_clear (&self->current);
  g_clear_pointer (&self->runs, g_array_unref);
  *self = (EmberTraceLog){ 0 };
}

static void
take_run (EmberTraceLog *self, EmberTraceRun *run)
{
  if (run->size == 0)
    return;

  if (self->runs == NULL)
    {
      self->runs = g_array_new (FALSE, FALSE, sizeof (EmberTraceRun));
      g_array_set_clear_func (self->runs, run_clear);
    }

  ember_buffer_trim (&run->bytes, run->size + sizeof (guint64));
  g_array_append_val (self->runs, *run);
  *run = (EmberTraceRun){ 0 };
}

static guint
count_runs (const EmberTraceLog *self)
{
  return self->runs != NULL ? self->runs->len : 0;
}

static inline guint8 *
put_number (guint8 *next, guint64 value)
{
  guint n_more = (63 - __builtin_clzll (value << COUNT_BITS | 1)) / 8;
  guint64 word = value << COUNT_BITS | n_more;

  if (G_UNLIKELY (value >> MAX_SHORT_BITS != 0))
    {
      *next++ = WHOLE_WORD;
      n_more = WHOLE_WORD;
      word = value;
    }

  word = GUINT64_TO_LE (word);
  memcpy (next, &word, sizeof word);
  return next + 1 + n_more;
}

static inline guint64
take_number (const guint8 **next)
{
  guint64 word = ember_load_le (*next, sizeof word);
  guint n_more = word & WHOLE_WORD;

  if (G_UNLIKELY (n_more == WHOLE_WORD))
    {
      word = ember_load_le (*next + 1, sizeof word);
      *next += 1 + sizeof word;
      return word;
    }

  *next += 1 + n_more;
  return (word & G_MAXUINT64 >> 8 * (WHOLE_WORD - n_more)) >> COUNT_BITS;
}

static inline guint8 *
put_step (guint8 *next, gint64 step)
{
  return put_number (next, (guint64) ABS (step) << 1 | (step < 0));
}

static inline gint64
take_step (const guint8 **next)
{
  guint64 step = take_number (next);

  return step & 1 ? -(gint64) (step >> 1) : (gint64) (step >> 1);
}

void
ember_trace_log_add (EmberTraceLog *self, const EmberTraceEvent *event)
{
  EmberTraceRun *run = &self->current;
  guint8 *start = ember_buffer_ensure (&run->bytes, run->size + MAX_EVENT_SIZE);
  guint8 *next = start + run->size;
  guint flags = (event->cpu_ns >= 0 ? HAS_CPU : 0) | (event->labels != NULL ? HAS_LABELS : 0);

  next = put_number (next, (guint64) event->name << NAME_SHIFT | flags | event->phase);
  next = put_step (next, event->time_ns - run->last_ns);
  if (event->phase == EMBER_TRACE_COMPLETE)
    next = put_number (next, event->duration_ns + 1);
  if (event->cpu_ns >= 0)
    next = put_number (next, event->cpu_ns);
  if (event->labels != NULL)
    {
      next = put_step (next, (gintptr) ((guintptr) event->labels - run->last_labels));
      run->last_labels = (guintptr) event->labels;
    }

  self->has_cpu |= event->cpu_ns >= 0;
  self->may_need_pairing |= (event->time_ns < self->last_ns) | (event->phase == EMBER_TRACE_COMPLETE)
                            | ((event->phase == EMBER_TRACE_END) & (event->name != 0));
  self->last_ns = run->last_ns = event->time_ns;
  run->size = next - start;

  if (G_UNLIKELY (run->size + MAX_EVENT_SIZE > MAX_RUN_SIZE))
    take_run (self, run);
}

void
ember_trace_log_absorb (EmberTraceLog *self, EmberTraceLog *later, const EmberStringId *names)
{
  take_run (self, &self->current);
  take_run (later, &later->current);

  for (guint i = 0; i < count_runs (later); i++)
    {
      EmberTraceRun *run = &g_array_index (later->runs, EmberTraceRun, i);

      run->names = names;
      take_run (self, run);
    }

  self->has_cpu |= later->has_cpu;
  self->may_need_pairing = TRUE;
  self->is_one_stack |= later->is_one_stack;
}

EmberTraceLogIter
ember_trace_log_iterate (EmberTraceLog *self, gboolean consumes)
{
  take_run (self, &self->current);
  return (EmberTraceLogIter){ .log = self, .consumes = consumes };
}

static gboolean
start_next_run (EmberTraceLogIter *iter)
{
  const EmberTraceRun *run;

  if (iter->consumes && iter->next_run > 0)
    run_clear (&g_array_index (iter->log->runs, EmberTraceRun, iter->next_run - 1));
  if (iter->next_run == count_runs (iter->log))
    return FALSE;

  run = &g_array_index (iter->log->runs, EmberTraceRun, iter->next_run++);
  iter->next = run->bytes.data;
  iter->end = iter->next + run->size;
  iter->names = run->names;
  iter->time_ns = 0;
  iter->labels = 0;

  return TRUE;
}

static inline gboolean
decode_next (EmberTraceLogIter *iter, EmberTraceEvent *event)
{
  guint64 head;

  if (G_UNLIKELY (iter->next == iter->end) && !start_next_run (iter))
    return FALSE;

  head = take_number (&iter->next);
  iter->time_ns += take_step (&iter->next);

  event->time_ns = iter->time_ns;
  event->phase = head & PHASE_MASK;
  event->name = iter->names != NULL ? iter->names[head >> NAME_SHIFT] : head >> NAME_SHIFT;
  event->duration_ns = event->phase == EMBER_TRACE_COMPLETE ? (gint64) take_number (&iter->next) - 1 : 0;
  event->cpu_ns = head & HAS_CPU ? (gint64) take_number (&iter->next) : -1;
  event->labels = NULL;
  if (head & HAS_LABELS)
    {
      iter->labels += take_step (&iter->next);
      event->labels = GSIZE_TO_POINTER (iter->labels);
    }

  return TRUE;
}

gboolean
ember_trace_log_next (EmberTraceLogIter *iter, EmberTraceEvent *event)
{
  while (decode_next (iter, event))
    if (G_LIKELY (event->time_ns != 0 || !iter->log->hides_time_zero))
      return TRUE;

  return FALSE;
}
