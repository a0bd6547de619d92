/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-tasks.h"

#define ID_SIZE 24

typedef struct
{
  EmberStringId name;
  EmberToldBy name_told_by;
  guint32 marker_track;
} Process;

static void
task_free (gpointer data)
{
  EmberTask *task = data;

  ember_trace_log_clear (&task->marks);
  ember_trace_log_clear (&task->events);
  g_clear_pointer (&task->flow_points, g_array_unref);
  g_free (task);
}

static EmberTask *
append_task (EmberTasks *self, gint64 tid, guint32 thread)
{
  EmberTask *task = g_new (EmberTask, 1);

  *task = (EmberTask){
    .index = self->all->len,
    .thread = thread,
    .tid = tid,
    .pid = EMBER_NO_PID,
    .marker_track = EMBER_NONE,
  };
  g_ptr_array_add (self->all, task);
  return task;
}

EmberTasks *
ember_tasks_new (EmberBuilder *builder)
{
  EmberTasks *self = g_new0 (EmberTasks, 1);

  self->builder = builder;
  self->all = g_ptr_array_new_with_free_func (task_free);
  self->processes = g_array_new (FALSE, FALSE, sizeof (Process));
  ember_trie_init (&self->task_keys);
  ember_trie_init (&self->process_keys);
  append_task (self, 0, EMBER_NONE);

  return self;
}

void
ember_tasks_free (EmberTasks *self)
{
  g_ptr_array_unref (self->all);
  g_array_unref (self->processes);
  ember_trie_clear (&self->task_keys);
  ember_trie_clear (&self->process_keys);
  g_free (self);
}

const char *
ember_tasks_get_id (EmberTasks *self, gint64 number)
{
  char id[ID_SIZE];

  g_snprintf (id, sizeof id, "%" G_GINT64_FORMAT, number);
  return ember_builder_get_string (self->builder, ember_builder_add_string (self->builder, id, -1));
}

static EmberTask *
add_task (EmberTasks *self, guint32 parent, guint64 key, gint64 tid)
{
  guint32 thread = ember_builder_add_thread (self->builder, ember_tasks_get_id (self, tid), NULL);

  /* The job has failed, but the packet at hand may name millions more. */
  if (self->all->len > EMBER_MAX_THREADS)
    return ember_tasks_get (self, 1);

  ember_trie_add (&self->task_keys, parent, key);
  return append_task (self, tid, thread);
}

EmberTask *
ember_tasks_find (const EmberTasks *self, gint64 tid)
{
  guint32 index = tid != 0 ? ember_trie_find (&self->task_keys, 0, tid) : 0;

  return index != 0 || tid == 0 ? ember_tasks_get (self, index) : NULL;
}

EmberTask *
ember_tasks_look_up (EmberTasks *self, gint64 tid)
{
  EmberTask *task = ember_tasks_find (self, tid);

  return task != NULL ? task : add_task (self, 0, tid, tid);
}

static EmberTask *
add_twin (EmberTasks *self, const EmberTask *first, guint64 key)
{
  EmberTask *twin = add_task (self, first->index, key, first->tid);

  twin->is_sandboxed = TRUE;
  ember_builder_set_thread_twin (self->builder, twin->thread);
  if (first->thread != EMBER_NONE)
    ember_builder_set_thread_twin (self->builder, first->thread);

  return twin;
}

EmberTask *
ember_tasks_ensure_described (EmberTasks *self, gint64 pid, gint64 tid)
{
  EmberTask *task = ember_tasks_ensure (self, tid);

  if (tid == 0 || (task->pid_told_by == EMBER_TOLD_BY_DESCRIPTOR && task->pid != pid && pid > 0))
    {
      /* The children of the idle task's key are the tids, which these keys must not meet. */
      guint64 key = ~(guint64) pid;
      guint32 index = ember_trie_find (&self->task_keys, task->index, key);

      task = index != 0 ? ember_tasks_get (self, index) : add_twin (self, task, key);
    }

  ember_task_set_pid (task, pid, EMBER_TOLD_BY_DESCRIPTOR);
  return task;
}

static Process *
ensure_process (EmberTasks *self, gint64 pid)
{
  guint32 index = ember_trie_ensure (&self->process_keys, 0, pid) - 1;

  if (index == self->processes->len)
    g_array_append_vals (self->processes, &(Process){ .marker_track = EMBER_NONE }, 1);

  return &g_array_index (self->processes, Process, index);
}

void
ember_tasks_name_process (EmberTasks *self, gint64 pid, EmberStringId name, EmberToldBy told_by)
{
  Process *process = ensure_process (self, pid);

  if (name != 0 && told_by >= process->name_told_by)
    {
      process->name = name;
      process->name_told_by = told_by;
    }
}

const char *
ember_tasks_get_name (EmberTasks *self, const EmberTask *task)
{
  gboolean takes_process_name = task->name == 0 && task->tid == task->pid;

  return ember_builder_get_string (self->builder,
                                   takes_process_name ? ensure_process (self, task->pid)->name : task->name);
}

EmberOwner
ember_tasks_get_process (EmberTasks *self, gint64 pid)
{
  const EmberTask *main_thread = ember_tasks_find (self, pid);
  EmberStringId name = ensure_process (self, pid)->name;

  if (pid <= 0)
    return *EMBER_OWNED_BY_NOBODY;

  if (name == 0 && main_thread != NULL && (main_thread->pid == pid || main_thread->pid == EMBER_NO_PID))
    name = main_thread->name;

  return *EMBER_OWNED_BY_PROCESS (ember_tasks_get_id (self, pid),
                                  ember_builder_get_string (self->builder, name));
}

void
ember_tasks_name_threads (EmberTasks *self)
{
  for (guint32 i = 1; i < self->all->len; i++)
    {
      EmberTask *task = ember_tasks_get (self, i);
      EmberOwner process;

      /* Lists of threads leave out the main thread of each process. */
      if (task->pid == EMBER_NO_PID && ember_trie_find (&self->process_keys, 0, task->tid) != 0)
        task->pid = task->tid;

      process = ember_tasks_get_process (self, task->pid);
      ember_builder_set_thread_name (self->builder, task->thread, ember_tasks_get_name (self, task));
      ember_builder_set_thread_process (self->builder, task->thread, process.process_id,
                                        process.process_name);
    }
}

guint32
ember_tasks_get_thread_track (EmberTasks *self, EmberTask *task)
{
  if (task->marker_track == EMBER_NONE)
    task->marker_track =
        ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_THREAD (task->thread), NULL);

  return task->marker_track;
}

guint32
ember_tasks_get_process_track (EmberTasks *self, gint64 pid)
{
  if (ensure_process (self, pid)->marker_track == EMBER_NONE)
    {
      EmberOwner owner = ember_tasks_get_process (self, pid);

      ensure_process (self, pid)->marker_track = ember_builder_add_marker_track (self->builder, &owner, NULL);
    }

  return ensure_process (self, pid)->marker_track;
}
