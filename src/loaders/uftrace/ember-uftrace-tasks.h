/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The file `task.txt`: the threads, and which program image each ran at what time. */

#pragma once

#include "ember-uftrace-folder.h"

/* One that dlopen() loaded. */
typedef struct _EmberUftraceLibrary EmberUftraceLibrary;
struct _EmberUftraceLibrary
{
  guint64 base;
  char *path;
  const EmberUftraceLibrary *previous; /* the one that its process had loaded before, or NULL */
};

/* A program from its start or exec. Forked processes share it. */
typedef struct
{
  char *id;
  char *program;
  GPtrArray *libraries; /* EmberUftraceLibrary: those of all its processes, in time order */
} EmberUftraceSession;

/* What addresses mean in a process from some time on. */
typedef struct
{
  gint64 since_ns;
  const EmberUftraceSession *session;
  const EmberUftraceLibrary *last_library; /* or NULL */
} EmberUftraceImage;

typedef struct
{
  gint64 time_ns;
  EmberState state;
} EmberUftraceSwitch;

typedef struct
{
  guint32 tid;
  guint32 pid;
  const GArray *images; /* EmberUftraceImage, in time order; shared by the threads of a process */
  GArray *switches;     /* EmberUftraceSwitch */
  char *name;           /* or NULL */
  gint64 named_at_ns;
} EmberUftraceTask;

typedef struct
{
  GPtrArray *tasks;

  /*< private >*/
  GHashTable *tasks_by_tid;
  GHashTable *sessions; /* by id */
  GHashTable *images;   /* by pid */
} EmberUftraceTasks;

gboolean ember_uftrace_tasks_read (EmberUftraceTasks *self, const EmberUftraceFolder *folder, GError **error);
void ember_uftrace_tasks_clear (EmberUftraceTasks *self);

/* NULL if there is none. */
EmberUftraceTask *ember_uftrace_tasks_find (const EmberUftraceTasks *self, guint32 tid);

/* The process's image at @index, or the last one; NULL if there is none. */
const EmberUftraceImage *ember_uftrace_task_get_image (const EmberUftraceTask *self, guint index);
const EmberUftraceImage *ember_uftrace_task_get_last_image (const EmberUftraceTask *self);

/* The file name of the last program that the task's process ran, or NULL. */
const char *ember_uftrace_task_get_program (const EmberUftraceTask *self);
