/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The file `TID.dat`: the entries, exits and events of one thread. */

#pragma once

#include "ember-damage.h"
#include "ember-uftrace-arguments.h"
#include "ember-uftrace-events.h"
#include "ember-wait-watch.h"

typedef struct
{
  const EmberUftraceTask *task;
  EmberInput *input;
  char *file_name;
  guint32 thread;
  EmberCallWriter *writer;

  /* What reading found. */
  GArray *events;    /* EmberUftraceEvent */
  guint64 n_records; /* entries and exits */
  guint64 n_dropped; /* exits that matched nothing */
  guint64 n_unread;  /* arguments and return values of unknown size */
  guint64 n_lost;    /* by uftrace */
  EmberWaitWatch waits;
  guint64 n_skipped_bytes; /* of damage that whole records follow */
  EmberDamage damage;      /* at which reading ended */
  gboolean ends_unread;    /* that damage is one of `n_unread` */
} EmberUftraceCalls;

/* Feeds the writer. Threads can be read in parallel. */
void ember_uftrace_calls_read (EmberUftraceCalls *self, const EmberUftraceInfo *info,
                               EmberUftraceArguments *arguments, EmberLabelWriter *labels);

/* Closes the writer, once all threads are read. */
void ember_uftrace_calls_close (EmberUftraceCalls *self, EmberUftraceModules *modules);
