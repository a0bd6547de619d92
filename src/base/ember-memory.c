/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-memory.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number at @position among those in a small file, or 0. */
static guint64
read_number (const char *path, guint position)
{
  g_autofree char *text = NULL;
  guint64 number = 0;
  char *next;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return 0;

  next = text;
  for (guint i = 0; i <= position; i++)
    number = g_ascii_strtoull (next, &next, 10);

  return number;
}

guint64
ember_memory_get_used (void)
{
  return read_number ("/proc/self/statm", 1) * (guint64) sysconf (_SC_PAGESIZE);
}

static guint64
measure_budget (void)
{
  guint64 available = (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);
  guint64 group_limit = read_number ("/sys/fs/cgroup/memory.max", 0);
  struct rlimit address_space;

  if (group_limit > 0)
    available = MIN (available, group_limit);

  /* Growing arrays reserve up to twice the addresses that they fill, and libraries and stacks take more. */
  if (getrlimit (RLIMIT_AS, &address_space) == 0)
    available = MIN (available, address_space.rlim_cur / 3);

  return MAX (available / 5 * 4, 1);
}

guint64
ember_memory_get_default_budget (void)
{
  static gsize budget;

  if (g_once_init_enter (&budget))
    g_once_init_leave (&budget, measure_budget ());

  return budget;
}

void
ember_memory_release (void)
{
  malloc_trim (0);
}
