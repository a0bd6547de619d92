/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-proc.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SHORTEST_TURN_NS (100 * EMBER_NS_PER_US)

gint64
ember_read_clock_ns (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * EMBER_NS_PER_SECOND + time.tv_nsec;
}

gint64
ember_now_ns (void)
{
  return ember_read_clock_ns (CLOCK_MONOTONIC);
}

static gboolean
read_start (const char *path, char *text, gsize size)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gssize length = fd >= 0 ? read (fd, text, size - 1) : 0;

  if (fd >= 0)
    close (fd);

  text[MAX (length, 0)] = '\0';
  return length > 0;
}

gboolean
ember_task_read (EmberTask task, const char *name, char *text, gsize size)
{
  char path[64];

  g_snprintf (path, sizeof path, "/proc/%d/task/%d/%s", task.pid, task.tid, name);
  return read_start (path, text, size);
}

gboolean
ember_task_read_numbers (EmberTask task, const char *name, gint64 *numbers, guint count)
{
  char text[160];
  char *rest = text;

  if (!ember_task_read (task, name, text, sizeof text))
    return FALSE;

  for (guint i = 0; i < count; i++)
    numbers[i] = g_ascii_strtoll (rest, &rest, 10);
  return TRUE;
}

guint64
ember_task_read_status (EmberTask task, const char *field, guint base)
{
  g_autofree char *label = g_strconcat ("\n", field, ":", NULL);
  char text[16384];
  const char *line = ember_task_read (task, "status", text, sizeof text) ? strstr (text, label) : NULL;

  return line != NULL ? g_ascii_strtoull (line + strlen (label), NULL, base) : 0;
}

EmberTask
ember_task_find (gint32 tid)
{
  gint32 pid = (gint32) ember_task_read_status ((EmberTask){ tid, tid }, "Tgid", 10);

  return (EmberTask){ pid != 0 ? pid : tid, tid };
}

/* Kernels before 6.12 ignore it. The struct is sched_attr, which the C library may not have. */
void
ember_ask_for_short_turns (void)
{
  struct
  {
    guint32 size, policy;
    guint64 flags;
    gint32 nice, priority;
    guint64 runtime_ns, deadline_ns, period_ns;
  } attr = { 0 };

  if (syscall (SYS_sched_getattr, 0, &attr, sizeof attr, 0) == 0 && attr.policy == SCHED_OTHER)
    {
      attr.runtime_ns = SHORTEST_TURN_NS;
      syscall (SYS_sched_setattr, 0, &attr, 0);
    }
}

int
ember_read_sysctl (const char *path)
{
  g_autofree char *whole = g_build_filename ("/proc/sys", path, NULL);
  char text[32];

  read_start (whole, text, sizeof text);
  return (int) g_ascii_strtoll (text, NULL, 10);
}
