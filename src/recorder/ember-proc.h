/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What /proc and the clocks tell about a running program. */

#pragma once

#include <glib.h>
#include <time.h>

#define EMBER_NS_PER_US G_GINT64_CONSTANT (1000)
#define EMBER_NS_PER_MS G_GINT64_CONSTANT (1000000)
#define EMBER_NS_PER_SECOND G_GINT64_CONSTANT (1000000000)

typedef struct
{
  gint32 pid;
  gint32 tid;
} EmberTask;

gint64 ember_read_clock_ns (clockid_t clock);

/* The clock of all records. */
gint64 ember_now_ns (void);

/* The start of a file in the task's folder, as a string. FALSE if it is empty or cannot be read. */
gboolean ember_task_read (EmberTask task, const char *name, char *text, gsize size);

/* The same for a file that begins with @count decimal numbers. */
gboolean ember_task_read_numbers (EmberTask task, const char *name, gint64 *numbers, guint count);

/* The number after "@field:" in the task's file "status"; 0 if there is none. */
guint64 ember_task_read_status (EmberTask task, const char *field, guint base);

/* With the process that the thread belongs to. */
EmberTask ember_task_find (gint32 tid);

/* Asks for short turns on the CPU, so that this process wakes on time on a busy machine. Its share stays the
 * same. */
void ember_ask_for_short_turns (void);

/* @path is below /proc/sys. 0 if there is no such setting. */
int ember_read_sysctl (const char *path);
