/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-calls.h"

#include "ember-ctf-process.h"
#include "ember-event-writer.h"
#include "ember-label-writer.h"
#include "ember-timing.h"

/* A writer's keys are pointers to EmberCtfFunction, or this for a call whose exit had no address. */
#define KEY_UNKNOWN 0

typedef struct
{
  guint32 pid;
  guint32 tid;
  guint32 index;        /* the builder's */
  guint32 marker_track; /* or EMBER_NONE */
  EmberCtfProcess *process;
  EmberCallWriter *writer;
  EmberWaitWatch waits;
  char name[EMBER_CTF_THREAD_NAME_SIZE];
} Thread;

struct _EmberCtfCalls
{
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer;
  EmberCtfKernel *kernel;
  GHashTable *processes; /* by pid */
  GPtrArray *threads;
  GHashTable *threads_by_ids;
  EmberLabelWriter *labels;
  guint64 n_dropped;
};

EmberCtfCalls *
ember_ctf_calls_new (EmberBuilder *builder, EmberSymbolizer *symbolizer, EmberCtfKernel *kernel)
{
  EmberCtfCalls *self = g_new (EmberCtfCalls, 1);

  *self = (EmberCtfCalls){ builder, symbolizer, kernel };
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ember_ctf_process_free);
  self->threads = g_ptr_array_new_with_free_func (g_free);
  self->threads_by_ids = g_hash_table_new (NULL, NULL);
  self->labels = ember_label_writer_new (builder);

  return self;
}

void
ember_ctf_calls_free (EmberCtfCalls *self)
{
  g_hash_table_unref (self->threads_by_ids);
  g_ptr_array_unref (self->threads);
  g_hash_table_unref (self->processes);
  g_free (self);
}

static EmberCtfProcess *
ensure_process (EmberCtfCalls *self, guint32 pid)
{
  EmberCtfProcess *process = g_hash_table_lookup (self->processes, GUINT_TO_POINTER (pid));

  if (process == NULL)
    {
      process = ember_ctf_process_new ();
      g_hash_table_insert (self->processes, GUINT_TO_POINTER (pid), process);
    }

  return process;
}

/* The table hashes the low half. */
static gpointer
join_ids (guint32 pid, guint32 tid)
{
  return GSIZE_TO_POINTER ((guint64) pid << 32 | tid);
}

static Thread *
add_thread (EmberCtfCalls *self, const EmberCtfRecord *record)
{
  g_autofree char *id = g_strdup_printf ("%u", record->tid);
  Thread *thread = g_new0 (Thread, 1);

  thread->pid = record->pid;
  thread->tid = record->tid;
  thread->index = ember_builder_add_thread (self->builder, id, NULL);
  thread->marker_track = EMBER_NONE;
  thread->process = ensure_process (self, record->pid);
  thread->writer = ember_call_writer_new (self->builder, thread->index);

  g_ptr_array_add (self->threads, thread);
  g_hash_table_insert (self->threads_by_ids, join_ids (record->pid, record->tid), thread);
  ember_ctf_kernel_watch (self->kernel, record->tid, thread->index, record->time_ns, thread->writer,
                          &thread->waits);

  return thread;
}

static EmberCtfFunction *
get_top (const Thread *thread)
{
  return GSIZE_TO_POINTER (ember_call_writer_get_top (thread->writer));
}

static void
leave_to (Thread *thread, gint64 time_ns, guint32 depth)
{
  while (ember_call_writer_get_depth (thread->writer) > depth)
    {
      /* A writer whose job has failed has calls without keys. */
      if (get_top (thread) != NULL)
        get_top (thread)->n_open--;
      ember_call_writer_leave (thread->writer, time_ns);
    }
}

/* The exit ends the innermost call of its address, and all above that. */
static void
leave_function (EmberCtfCalls *self, Thread *thread, gint64 time_ns, guint64 address)
{
  guint32 depth = ember_call_writer_get_depth (thread->writer);
  EmberCtfFunction *function = depth > 0 ? get_top (thread) : NULL;

  if (function == NULL || function->address != address)
    function = ember_ctf_process_get_function (thread->process, address);

  if (depth == 0)
    {
      ember_call_writer_leave_unentered (thread->writer, time_ns, GPOINTER_TO_SIZE (function));
      return;
    }

  /* The count spares a deep stack the search for an exit whose entry was lost. */
  depth = function->n_open > 0 ? ember_call_writer_find (thread->writer, GPOINTER_TO_SIZE (function)) : 0;
  if (depth > 0)
    leave_to (thread, time_ns, depth - 1);
  else
    {
      ember_call_writer_touch (thread->writer, time_ns);
      self->n_dropped++;
    }
}

static inline Thread *
ensure_thread (EmberCtfCalls *self, const EmberCtfRecord *record)
{
  Thread *thread = g_hash_table_lookup (self->threads_by_ids, join_ids (record->pid, record->tid));

  return thread != NULL ? thread : add_thread (self, record);
}

static inline void
set_name (Thread *thread, EmberSlice name)
{
  gsize length = MIN (name.length, sizeof thread->name - 1);

  memcpy (thread->name, name.text, length);
  thread->name[length] = '\0';
}

void
ember_ctf_calls_add_call (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice thread_name)
{
  Thread *thread = ensure_thread (self, record);

  set_name (thread, thread_name);
  ember_wait_watch_see_record (&thread->waits, thread->writer, record->time_ns);
  if (record->kind == EMBER_CTF_ENTRY)
    {
      EmberCtfFunction *function = ember_ctf_process_get_function (thread->process, record->values[0]);

      function->n_open++;
      ember_call_writer_enter (thread->writer, record->time_ns, GPOINTER_TO_SIZE (function));
    }
  else if (record->kind == EMBER_CTF_EXIT)
    leave_function (self, thread, record->time_ns, record->values[0]);
  else if (ember_call_writer_get_depth (thread->writer) > 0)
    leave_to (thread, record->time_ns, ember_call_writer_get_depth (thread->writer) - 1);
  else
    ember_call_writer_leave_unentered (thread->writer, record->time_ns, KEY_UNKNOWN);
}

static guint32
ensure_marker_track (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice thread_name)
{
  Thread *thread;

  if (record->tid == EMBER_CTF_ABSENT)
    {
      g_autofree char *pid = record->pid != EMBER_CTF_ABSENT ? g_strdup_printf ("%u", record->pid) : NULL;

      return ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_PROCESS (pid, NULL), NULL);
    }

  thread = ensure_thread (self, record);
  if (*thread->name == '\0')
    set_name (thread, thread_name);
  if (thread->marker_track == EMBER_NONE)
    thread->marker_track =
        ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_THREAD (thread->index), NULL);

  return thread->marker_track;
}

void
ember_ctf_calls_add_marker (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice text)
{
  EmberSlice name = ember_slice_take_field (&text, '\0');
  guint32 track = ensure_marker_track (self, record, ember_slice_take_field (&text, '\0'));
  EmberMarker marker = { record->time_ns, record->time_ns };

  while (text.length > 0)
    {
      EmberSlice key = ember_slice_take_field (&text, '\0');
      EmberSlice value = ember_slice_take_field (&text, '\0');

      ember_label_writer_add (self->labels, key.text, key.length, value.text, value.length);
    }

  marker.labels = ember_label_writer_finish (self->labels);
  marker.name = ember_builder_add_string (self->builder, name.text, name.length);
  ember_builder_add_marker (self->builder, track, &marker);
}

void
ember_ctf_calls_add_module (EmberCtfCalls *self, const EmberCtfRecord *record, EmberSlice text)
{
  EmberCtfProcess *process = ensure_process (self, record->pid);

  if (record->kind == EMBER_CTF_LOAD)
    ember_ctf_process_load (process, record->values[0], record->values[1], text);
  else if (record->kind == EMBER_CTF_BUILD_ID)
    ember_ctf_process_set_build_id (process, record->values[0], text);
  else
    ember_ctf_process_unload (process, record->values[0]);
}

static EmberFrameId
resolve_cb (guint64 key, gpointer user_data)
{
  EmberCtfCalls *self = user_data;

  if (key == KEY_UNKNOWN)
    return ember_builder_add_named_frame (self->builder, "[unknown]", -1);

  return ember_ctf_function_get_frame (GSIZE_TO_POINTER (key), self->symbolizer, self->builder);
}

/* A process goes by the name of its main thread. */
static void
name_thread (EmberCtfCalls *self, const Thread *thread)
{
  const Thread *main_thread = g_hash_table_lookup (self->threads_by_ids, join_ids (thread->pid, thread->pid));
  g_autofree char *pid = g_strdup_printf ("%u", thread->pid);

  ember_builder_set_thread_name (self->builder, thread->index, thread->name);
  if (thread->pid != EMBER_CTF_ABSENT)
    ember_builder_set_thread_process (self->builder, thread->index, pid,
                                      main_thread != NULL ? main_thread->name : NULL);
}

void
ember_ctf_calls_finish (EmberCtfCalls *self)
{
  EmberTiming timing =
      ember_ctf_kernel_has_switches (self->kernel) ? EMBER_TIMING_SCHEDULED : EMBER_TIMING_WALL;
  EmberWaitCounts waits = { 0 };

  for (guint i = 0; i < self->threads->len; i++)
    {
      const Thread *thread = g_ptr_array_index (self->threads, i);

      name_thread (self, thread);
      ember_timing_apply (timing, self->builder, thread->writer);
      ember_call_writer_close (thread->writer, resolve_cb, self);
      ember_wait_counts_add (&waits, thread->waits.counts);
    }

  ember_wait_counts_report (waits, self->builder);
  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, self->n_dropped);
}
