/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-log.h"

#define MAX_EVENT_SIZE 56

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

static inline gboolean
has_room (const EmberTraceLog *self)
{
  return self->current.size + MAX_EVENT_SIZE <= self->current.bytes.capacity;
}

static void
make_room (EmberTraceLog *self)
{
  if (self->current.size + MAX_EVENT_SIZE > MAX_RUN_SIZE)
    take_run (self, &self->current);

  ember_buffer_ensure (&self->current.bytes, self->current.size + MAX_EVENT_SIZE);
}

/* There must be room. */
G_ALWAYS_INLINE static inline void
add_event (EmberTraceLog *self, const EmberTraceEvent *event)
{
  EmberTraceRun *run = &self->current;
  guint8 *start = run->bytes.data;
  guint8 *next = start + run->size;
  guint flags =
      (event->cpu_ns >= 0 ? EMBER_TRACE_HAS_CPU : 0) | (event->labels != NULL ? EMBER_TRACE_HAS_LABELS : 0);

  next = ember_pack_number (next, (guint64) event->name << EMBER_TRACE_NAME_SHIFT | flags | event->phase);
  next = ember_pack_step (next, event->time_ns - run->last_ns);
  if (event->phase == EMBER_TRACE_COMPLETE)
    next = ember_pack_number (next, event->duration_ns + 1);
  if (event->cpu_ns >= 0)
    next = ember_pack_number (next, event->cpu_ns);
  if (event->labels != NULL)
    {
      next = ember_pack_step (next, (gintptr) ((guintptr) event->labels - run->last_labels));
      run->last_labels = (guintptr) event->labels;
    }

  self->has_cpu |= event->cpu_ns >= 0;
  self->may_need_pairing |= (event->time_ns < self->last_ns) | (event->phase == EMBER_TRACE_COMPLETE)
                            | ((event->phase == EMBER_TRACE_END) & (event->name != 0));
  self->last_ns = run->last_ns = event->time_ns;
  run->size = next - start;
}

void
ember_trace_log_add (EmberTraceLog *self, const EmberTraceEvent *event)
{
  if (G_UNLIKELY (!has_room (self)))
    make_room (self);
  add_event (self, event);
}

void
ember_trace_log_add_bare (EmberTraceLog *self, gint64 time_ns, gboolean is_end, EmberStringId name)
{
  EmberTracePhase phase = is_end ? EMBER_TRACE_END : EMBER_TRACE_BEGIN;

  if (G_LIKELY (has_room (self)))
    add_event (self, &(EmberTraceEvent){ .time_ns = time_ns, .cpu_ns = -1, .name = name, .phase = phase });
  else
    ember_trace_log_add (
        self, &(EmberTraceEvent){ .time_ns = time_ns, .cpu_ns = -1, .name = name, .phase = phase });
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

gboolean
ember_trace_log_start_next_run (EmberTraceLogIter *iter)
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
