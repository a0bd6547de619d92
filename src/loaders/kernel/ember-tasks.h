/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads and processes of a whole system, by their numbers. What is known of them comes from several
 * places in a file, in any order. Names are strings of the builder. */

#pragma once

#include "ember-event-writer.h"
#include "ember-trace-log.h"
#include "ember-trie.h"

#define EMBER_NO_PID (-1)

/* Where a name or a pid comes from. What is listed later is trusted more. */
typedef enum
{
  EMBER_TOLD_BY_NOTHING,
  EMBER_TOLD_BY_PS,
  EMBER_TOLD_BY_EVENT,
  EMBER_TOLD_BY_SWITCH,
  EMBER_TOLD_BY_PROCESS_TREE,
  EMBER_TOLD_BY_DESCRIPTOR,
} EmberToldBy;

typedef struct
{
  guint32 index;
  guint32 thread; /* the builder's; EMBER_NONE for the idle task */
  gint64 tid;
  gint64 pid;
  gboolean is_sandboxed; /* its tid is not the kernel's */

  EmberTraceLog events; /* its other calls */
  EmberTraceLog marks;  /* the calls that it wrote with atrace */
  GArray *flow_points;  /* EmberTraceFlowPoint, or NULL */

  /*< private >*/
  EmberStringId name;
  EmberToldBy name_told_by;
  EmberToldBy pid_told_by;
  gint64 named_ns;
  guint32 marker_track;
} EmberTask;

typedef struct
{
  EmberBuilder *builder;
  GPtrArray *all; /* EmberTask, by index. The first is the idle task, which is no thread */

  /*< private >*/
  guint64 n_stray_marks;
  EmberTask *recent[256]; /* by the end of the tid: each event of a trace names a task or two */
  EmberTrie task_keys;
  EmberTrie process_keys;
  GArray *processes;
} EmberTasks;

EmberTasks *ember_tasks_new (EmberBuilder *builder);
void ember_tasks_free (EmberTasks *self);

/*< private >*/
EmberTask *ember_tasks_look_up (EmberTasks *self, gint64 tid);

/*< public >*/
static inline EmberTask *
ember_tasks_get (const EmberTasks *self, guint32 index)
{
  return g_ptr_array_index (self->all, index);
}

static inline EmberTask *
ember_tasks_ensure (EmberTasks *self, gint64 tid)
{
  EmberTask **recent = &self->recent[(guint64) tid % G_N_ELEMENTS (self->recent)];

  if (G_UNLIKELY (*recent == NULL || (*recent)->tid != tid))
    *recent = ember_tasks_look_up (self, tid);

  return *recent;
}

/* NULL if there is none. */
EmberTask *ember_tasks_find (const EmberTasks *self, gint64 tid);

/* For a thread that describes itself. In sandboxes, threads of two processes can have one tid. */
EmberTask *ember_tasks_ensure_described (EmberTasks *self, gint64 pid, gint64 tid);

static inline void
ember_task_set_pid (EmberTask *self, gint64 pid, EmberToldBy told_by)
{
  if (told_by >= self->pid_told_by && pid > 0)
    {
      self->pid = pid;
      self->pid_told_by = told_by;
    }
}

/* Of names from the same kind of place, that with the latest @time_ns stays. */
static inline void
ember_task_set_name (EmberTask *self, EmberStringId name, EmberToldBy told_by, gint64 time_ns)
{
  if (name != 0
      && (told_by > self->name_told_by || (told_by == self->name_told_by && time_ns >= self->named_ns)))
    {
      self->name = name;
      self->name_told_by = told_by;
      self->named_ns = time_ns;
    }
}

void ember_tasks_name_process (EmberTasks *self, gint64 pid, EmberStringId name, EmberToldBy told_by);

/* A tid or a pid as text, which the builder owns. */
const char *ember_tasks_get_id (EmberTasks *self, gint64 number);

/* The rest is for when the whole file has been read. A name that is not known is empty. */
const char *ember_tasks_get_name (EmberTasks *self, const EmberTask *task);

/* Gives the builder's threads their names and processes. */
void ember_tasks_name_threads (EmberTasks *self);

/* Nobody, for EMBER_NO_PID. */
EmberOwner ember_tasks_get_process (EmberTasks *self, gint64 pid);

/* The builder's tracks for the plain markers of a thread, and of a process. */
guint32 ember_tasks_get_thread_track (EmberTasks *self, EmberTask *task);
guint32 ember_tasks_get_process_track (EmberTasks *self, gint64 pid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTasks, ember_tasks_free)
