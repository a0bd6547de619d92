/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-threads.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-parallel.h"
#include "ember-skipped.h"
#include "ember-uftrace-calls.h"

typedef struct
{
  EmberBuilder *builder;
  const EmberUftraceFolder *folder;
  const EmberUftraceInfo *info;
  EmberUftraceModules *modules;
  GPtrArray *threads; /* EmberUftraceCalls */
} Threads;

typedef struct
{
  const Threads *threads;
  GPtrArray *queue; /* the threads, largest first, so that the workers end together */
  EmberUftraceArguments *arguments;
  EmberLabelWriter **labels; /* by worker */
} Reading;

typedef struct
{
  guint64 n_records;
  guint64 n_unread;
  guint64 n_lost;
  EmberWaitCounts waits;
  guint64 n_bytes;
  guint64 n_skipped_bytes;
  const EmberUftraceCalls *damaged; /* any one thread that is */
} Totals;

static void
calls_free (gpointer data)
{
  EmberUftraceCalls *calls = data;

  ember_input_unref (calls->input);
  g_array_unref (calls->events);
  g_free (calls->file_name);
  g_free (calls);
}

static void
add_thread (Threads *self, const EmberUftraceTask *task)
{
  g_autofree char *tid = g_strdup_printf ("%u", task->tid);
  g_autofree char *pid = g_strdup_printf ("%u", task->pid);
  g_autofree char *file_name = g_strconcat (tid, ".dat", NULL);
  EmberInput *input = ember_uftrace_folder_open_records (self->folder, file_name);
  const char *program = ember_uftrace_task_get_program (task);
  EmberUftraceCalls *calls;

  /* A thread that made no traced call has no file. */
  if (input == NULL)
    return;

  calls = g_new0 (EmberUftraceCalls, 1);
  calls->task = task;
  calls->input = input;
  calls->file_name = g_steal_pointer (&file_name);
  calls->thread = ember_builder_add_thread (self->builder, tid, task->name != NULL ? task->name : program);
  calls->writer = ember_call_writer_new (self->builder, calls->thread);
  calls->events = g_array_new (FALSE, FALSE, sizeof (EmberUftraceEvent));
  g_ptr_array_add (self->threads, calls);

  ember_builder_set_thread_process (self->builder, calls->thread, pid, program);
  ember_job_expect (ember_builder_get_job (self->builder), ember_input_get_size (input));
}

static int
compare_largest_first (gconstpointer a, gconstpointer b)
{
  guint64 left = ember_input_get_size ((*(EmberUftraceCalls *const *) a)->input);
  guint64 right = ember_input_get_size ((*(EmberUftraceCalls *const *) b)->input);

  return EMBER_COMPARE (right, left);
}

/* The item after the threads is for the first worker that has none left. */
static void
read_cb (gsize item, guint worker, gpointer user_data)
{
  const Reading *reading = user_data;
  const EmberUftraceCalls *largest = g_ptr_array_index (reading->queue, 0);

  if (item < reading->queue->len)
    ember_uftrace_calls_read (g_ptr_array_index (reading->queue, item), reading->threads->info,
                              reading->arguments, reading->labels[worker]);
  else
    ember_uftrace_modules_prepare (reading->threads->modules,
                                   ember_uftrace_task_get_last_image (largest->task));
}

static void
read_threads (const Threads *self)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();
  gsize n_items = self->threads->len + 1;
  guint width = ember_parallel_get_width (n_items);
  g_autofree EmberLabelWriter **labels = g_new (EmberLabelWriter *, width);
  Reading reading = { self, queue, .labels = labels };

  g_ptr_array_extend (queue, self->threads, NULL, NULL);
  g_ptr_array_sort (queue, compare_largest_first);
  for (guint i = 0; i < width; i++)
    labels[i] = ember_label_writer_new (self->builder);

  reading.arguments =
      ember_uftrace_arguments_new (self->info, self->modules, ember_builder_get_job (self->builder));
  ember_parallel_run (width, n_items, read_cb, &reading);
  ember_uftrace_arguments_free (reading.arguments);
}

static const char *
get_unread_cause (void)
{
  return _ ("The size of a function’s arguments is unknown, as when its .sym or .dbg file is missing.");
}

static void
close_threads (const Threads *self, EmberTiming timing)
{
  g_autoptr (GHashTable) event_names = ember_uftrace_read_event_names (self->folder);

  for (guint i = 0; i < self->threads->len; i++)
    {
      EmberUftraceCalls *calls = g_ptr_array_index (self->threads, i);

      ember_uftrace_add_markers (self->builder, calls->thread, calls->events, event_names);
      ember_timing_apply (timing, self->builder, calls->writer);
      ember_uftrace_calls_close (calls, self->modules);
      ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, calls->n_dropped);
      ember_damage_warn (calls->damage, self->builder, calls->file_name);
      if (calls->ends_unread)
        ember_damage_report (self->builder, calls->file_name, get_unread_cause ());
    }
}

static Totals
sum_threads (const Threads *self)
{
  Totals totals = { 0 };

  for (guint i = 0; i < self->threads->len; i++)
    {
      const EmberUftraceCalls *calls = g_ptr_array_index (self->threads, i);

      totals.n_records += calls->n_records;
      totals.n_unread += calls->n_unread;
      totals.n_lost += calls->n_lost;
      ember_wait_counts_add (&totals.waits, calls->waits.counts);
      totals.n_bytes += ember_input_get_size (calls->input);
      totals.n_skipped_bytes += calls->n_skipped_bytes;
      if (calls->damage.kind != EMBER_DAMAGE_NONE)
        totals.damaged = calls;
    }

  return totals;
}

static void
report_totals (EmberBuilder *builder, const Totals *totals)
{
  ember_builder_add_count (builder, "function_events", _ ("Entries and exits"), totals->n_records);
  ember_skipped_lose (builder, "lost_records", _ ("Records that uftrace lost"), totals->n_lost,
                      totals->n_lost + totals->n_records,
                      _ ("Some calls are missing or too long. Record with a larger --buffer."));
  ember_wait_counts_report (totals->waits, builder);
  ember_skipped_lose (builder, "damaged_bytes", _ ("Damaged bytes"), totals->n_skipped_bytes, totals->n_bytes,
                      _ ("They are skipped, so calls near them may be missing or too long."));
  ember_skipped_report (builder, "unread_values", _ ("Entries and exits whose values are left out"),
                        totals->n_unread, totals->n_records, get_unread_cause ());
}

static gboolean
fail_without_calls (const EmberUftraceTasks *tasks, const EmberUftraceCalls *damaged, GError **error)
{
  if (tasks->tasks->len == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("This uftrace recording has no function calls: task.txt lists no thread"));
  if (damaged != NULL)
    return ember_damage_fail (damaged->damage, damaged->file_name, error);

  return ember_fail (error, EMBER_ERROR_EMPTY,
                     _ ("This uftrace recording has no function calls: its .dat files are missing or empty. "
                        "Build the program with -pg, or record it with “-P .”"));
}

/* Without its line in task.txt, a thread's addresses mean nothing. */
static void
warn_of_unlisted_threads (const EmberUftraceFolder *folder, const EmberUftraceTasks *tasks)
{
  for (GStrv name = folder->names; *name != NULL; name++)
    {
      EmberSlice rest = { *name, strlen (*name) };
      guint64 tid;

      if (ember_slice_to_unsigned (ember_slice_take_field (&rest, '.'), 10, &tid)
          && ember_slice_equal (rest, "dat") && ember_uftrace_tasks_find (tasks, tid) == NULL)
        {
          ember_builder_warn (folder->builder,
                              _ ("%s is left out because task.txt does not list that thread."), *name);
          ember_builder_mark_damaged (folder->builder);
        }
    }
}

gboolean
ember_uftrace_load_threads (const EmberUftraceFolder *folder, const EmberUftraceInfo *info,
                            const EmberUftraceTasks *tasks, EmberUftraceModules *modules, EmberTiming timing,
                            GError **error)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new_with_free_func (calls_free);
  Threads self = { folder->builder, folder, info, modules, threads };
  Totals totals;

  for (guint i = 0; i < tasks->tasks->len && ember_job_poll (ember_builder_get_job (self.builder)); i++)
    add_thread (&self, g_ptr_array_index (tasks->tasks, i));

  if (threads->len > 0)
    read_threads (&self);
  close_threads (&self, timing);

  totals = sum_threads (&self);
  if (totals.n_records == 0)
    return fail_without_calls (tasks, totals.damaged, error);

  report_totals (self.builder, &totals);
  warn_of_unlisted_threads (folder, tasks);
  return TRUE;
}
