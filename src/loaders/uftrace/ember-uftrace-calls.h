/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The file `TID.dat`: the entries and exits of one thread. */

#pragma once

#include "ember-call-writer.h"
#include "ember-damage.h"
#include "ember-uftrace-arguments.h"

typedef struct
{
  const EmberUftraceTask *task;
  EmberInput *input;
  char *file_name;
  EmberCallWriter *writer;

  /* What reading found. */
  guint64 n_events;
  guint64 n_dropped;       /* exits that matched nothing */
  guint64 n_lost;          /* by uftrace */
  guint64 n_user_events;   /* such as those of read= triggers, which are not shown */
  guint64 n_skipped_bytes; /* of damage that whole records follow */
  EmberDamage damage;      /* at which reading ended */
  gboolean lacks_layout;   /* the damage is that a function's arguments cannot be skipped */
} EmberUftraceCalls;

/* Feeds the writer. Threads can be read in parallel. */
void ember_uftrace_calls_read (EmberUftraceCalls *self, const EmberUftraceInfo *info,
                               EmberUftraceArguments *arguments);

/* Closes the writer, once all threads are read. */
void ember_uftrace_calls_close (EmberUftraceCalls *self, EmberUftraceModules *modules);
