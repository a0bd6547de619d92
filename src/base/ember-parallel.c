/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks the kernel which processors the process may use: before 2.80, g_get_num_processors() counts the others
 * too. */

#include "ember-parallel.h"

#include <sched.h>
#include <stdatomic.h>

/* Beyond this the work waits for memory, and each worker only adds its buffers. */
#define MAX_WORKERS 16

/* Below this, starting a thread costs more than it saves. */
#define PARALLEL_FROM_ROWS 100000

typedef struct
{
  EmberParallelFunc func;
  gpointer user_data;
  gsize n_items;
  gsize divisor; /* a worker takes one item, and this part of those that are left */
  _Atomic gsize next_item;
  _Atomic guint next_worker;
} Loop;

static guint
count_processors (void)
{
  cpu_set_t allowed;

  return sched_getaffinity (0, sizeof allowed, &allowed) == 0 ? (guint) CPU_COUNT (&allowed)
                                                              : g_get_num_processors ();
}

guint
ember_parallel_get_width (gsize n_items)
{
  guint n_processors = count_processors ();

  return CLAMP (n_items, 1, MIN (n_processors, MAX_WORKERS));
}

guint
ember_parallel_get_width_for_rows (gsize n_items, guint64 n_rows)
{
  return n_rows >= PARALLEL_FROM_ROWS ? ember_parallel_get_width (n_items) : 1;
}

static gpointer
work (gpointer data)
{
  Loop *loop = data;
  guint worker = loop->next_worker++;

  for (gsize first = loop->next_item; first < loop->n_items;)
    {
      gsize end = first + 1 + (loop->n_items - first - 1) / loop->divisor;

      if (!atomic_compare_exchange_weak (&loop->next_item, &first, end))
        continue;

      for (gsize item = first; item < end; item++)
        loop->func (item, worker, loop->user_data);
      first = loop->next_item;
    }

  return NULL;
}

static void
run (guint width, Loop *loop)
{
  guint n_helpers = CLAMP (width, 1, MAX_WORKERS) - 1;
  GThread *helpers[MAX_WORKERS];

  /* A thread that cannot start leaves its share to the others. */
  for (guint i = 0; i < n_helpers; i++)
    helpers[i] = g_thread_try_new ("ember-worker", work, loop, NULL);

  work (loop);

  for (guint i = 0; i < n_helpers; i++)
    if (helpers[i] != NULL)
      g_thread_join (helpers[i]);
}

void
ember_parallel_run (guint width, gsize n_items, EmberParallelFunc func, gpointer user_data)
{
  run (width, &(Loop){ func, user_data, n_items, G_MAXSIZE });
}

void
ember_parallel_run_in_spans (guint width, gsize n_items, EmberParallelFunc func, gpointer user_data)
{
  run (width, &(Loop){ func, user_data, n_items, 2 * (gsize) MAX (width, 1) });
}

void
ember_parallel_for (gsize n_items, EmberParallelFunc func, gpointer user_data)
{
  ember_parallel_run (ember_parallel_get_width (n_items), n_items, func, user_data);
}
