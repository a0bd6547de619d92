/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The folder that `uftrace record` writes. */

#include <glib/gi18n.h>

#include "ember-event-writer.h"
#include "ember-folder.h"
#include "ember-loader.h"
#include "ember-numbers.h"
#include "ember-parallel.h"
#include "ember-skipped.h"
#include "ember-timing.h"
#include "ember-uftrace-calls.h"
#include "ember-uftrace-schedule.h"

typedef struct
{
  EmberBuilder *builder;
  EmberInput *folder;
  EmberUftraceInfo info;
  EmberUftraceTasks tasks;
  EmberSymbolizer *symbolizer;
  EmberUftraceModules *modules;
  EmberUftraceArguments *arguments;
  GPtrArray *threads;        /* EmberUftraceCalls */
  GPtrArray *queue;          /* the same, largest first, so that the workers end together */
  EmberLabelWriter **labels; /* by worker */
  guint64 n_events;
  guint64 n_lost;
  guint64 n_bytes;
  guint64 n_skipped_bytes;
  const EmberUftraceCalls *damaged; /* any one thread that is */
} Recording;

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
recording_clear (Recording *self)
{
  g_clear_pointer (&self->labels, g_free);
  g_clear_pointer (&self->queue, g_ptr_array_unref);
  g_clear_pointer (&self->threads, g_ptr_array_unref);
  g_clear_pointer (&self->arguments, ember_uftrace_arguments_free);
  g_clear_pointer (&self->modules, ember_uftrace_modules_free);
  g_clear_pointer (&self->symbolizer, ember_symbolizer_free);
  ember_uftrace_tasks_clear (&self->tasks);
  ember_uftrace_info_clear (&self->info);
  g_clear_pointer (&self->folder, ember_input_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recording, recording_clear)

static gboolean
detect (EmberProbe *probe)
{
  g_autoptr (EmberInput) info = NULL;

  if (!ember_input_is_folder (probe->input))
    return ember_uftrace_is_info (probe->input);

  info = ember_input_new_child (probe->input, "info", NULL);
  return info != NULL && ember_uftrace_is_info (info);
}

static void
add_thread (Recording *self, const EmberUftraceTask *task)
{
  g_autofree char *tid = g_strdup_printf ("%u", task->tid);
  g_autofree char *pid = g_strdup_printf ("%u", task->pid);
  g_autofree char *file_name = g_strconcat (tid, ".dat", NULL);
  g_autoptr (GError) error = NULL;
  EmberInput *input = ember_input_new_child (self->folder, file_name, &error);
  const char *program = ember_uftrace_task_get_program (task);
  EmberUftraceCalls *calls;
  guint32 thread;

  /* A thread that made no traced call has no file. */
  if (input == NULL)
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        {
          ember_builder_warn (self->builder, _ ("%s cannot be read: %s."), file_name, error->message);
          ember_builder_mark_damaged (self->builder);
        }
      return;
    }

  thread = ember_builder_add_thread (self->builder, tid, task->name != NULL ? task->name : program);
  ember_builder_set_thread_process (self->builder, thread, pid, program);
  ember_job_expect (ember_builder_get_job (self->builder), ember_input_get_size (input));

  calls = g_new (EmberUftraceCalls, 1);
  *calls = (EmberUftraceCalls){ task,
                                input,
                                g_steal_pointer (&file_name),
                                thread,
                                ember_call_writer_new (self->builder, thread),
                                g_array_new (FALSE, FALSE, sizeof (EmberUftraceEvent)) };
  g_ptr_array_add (self->threads, calls);
  g_ptr_array_add (self->queue, calls);
}

/* Without its line in task.txt, a thread's addresses mean nothing. */
static void
warn_of_unlisted_threads (Recording *self)
{
  g_auto (GStrv) names = ember_input_list (self->folder, NULL);

  for (gsize i = 0; names != NULL && names[i] != NULL; i++)
    {
      EmberSlice rest = { names[i], strlen (names[i]) };
      guint64 tid;

      if (ember_slice_to_unsigned (ember_slice_take_field (&rest, '.'), 10, &tid)
          && ember_slice_equal (rest, "dat") && ember_uftrace_tasks_find (&self->tasks, tid) == NULL)
        {
          ember_builder_warn (self->builder, _ ("%s is left out because task.txt does not list that thread."),
                              names[i]);
          ember_builder_mark_damaged (self->builder);
        }
    }
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  guint64 left = ember_input_get_size ((*(EmberUftraceCalls *const *) a)->input);
  guint64 right = ember_input_get_size ((*(EmberUftraceCalls *const *) b)->input);

  return EMBER_COMPARE (right, left);
}

static void
read_thread_cb (gsize item, guint worker, gpointer user_data)
{
  Recording *self = user_data;

  ember_uftrace_calls_read (g_ptr_array_index (self->queue, item), &self->info, self->arguments,
                            self->labels[worker]);
}

static void
read_threads (Recording *self)
{
  guint width;

  self->threads = g_ptr_array_new_with_free_func (calls_free);
  self->queue = g_ptr_array_new ();

  for (guint i = 0; i < self->tasks.tasks->len && ember_job_poll (ember_builder_get_job (self->builder)); i++)
    add_thread (self, g_ptr_array_index (self->tasks.tasks, i));

  g_ptr_array_sort (self->queue, compare_sizes);
  width = ember_parallel_get_width (self->queue->len);
  self->labels = g_new (EmberLabelWriter *, width);
  for (guint i = 0; i < width; i++)
    self->labels[i] = ember_label_writer_new (self->builder);

  ember_parallel_run (width, self->queue->len, read_thread_cb, self);
}

static void
add_markers (Recording *self, const EmberUftraceCalls *calls, GHashTable *names)
{
  guint32 track = ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_THREAD (calls->thread), NULL);

  for (guint i = 0; i < calls->events->len; i++)
    {
      const EmberUftraceEvent *event = &g_array_index (calls->events, EmberUftraceEvent, i);
      EmberStringId name = ember_uftrace_add_event_name (names, event->id, self->builder);

      ember_builder_add_marker (self->builder, track,
                                &(EmberMarker){ event->time_ns, event->time_ns, event->labels, name, FALSE });
    }
}

static void
close_threads (Recording *self, EmberTiming timing)
{
  g_autoptr (GHashTable) event_names = ember_uftrace_read_event_names (self->folder);

  for (guint i = 0; i < self->threads->len; i++)
    {
      EmberUftraceCalls *calls = g_ptr_array_index (self->threads, i);

      if (calls->events->len > 0)
        add_markers (self, calls, event_names);
      ember_timing_apply (timing, self->builder, calls->writer);
      ember_uftrace_calls_close (calls, self->modules);
      ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, calls->n_dropped);
      ember_damage_warn (calls->damage, self->builder, calls->file_name);
      if (calls->lacks_layout)
        ember_damage_report (
            self->builder, calls->file_name,
            _ ("The size of a function’s arguments is unknown, as when its .sym or .dbg file is missing."));
      if (calls->damage.kind != EMBER_DAMAGE_NONE)
        self->damaged = calls;
      self->n_events += calls->n_events;
      self->n_lost += calls->n_lost;
      self->n_bytes += ember_input_get_size (calls->input);
      self->n_skipped_bytes += calls->n_skipped_bytes;
    }
}

static gboolean
check_for_calls (Recording *self, GError **error)
{
  if (self->n_events > 0)
    return TRUE;
  if (self->tasks.tasks->len == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("This uftrace recording has no function calls: task.txt lists no thread"));
  if (self->damaged != NULL)
    return ember_damage_fail (self->damaged->damage, self->damaged->file_name, error);

  return ember_fail (error, EMBER_ERROR_EMPTY,
                     _ ("This uftrace recording has no function calls: its .dat files are missing or empty. "
                        "Build the program with -pg, or record it with “-P .”"));
}

static void
report_skipped (Recording *self)
{
  ember_skipped_lose (self->builder, "lost_records", _ ("Records that uftrace lost"), self->n_lost,
                      self->n_lost + self->n_events,
                      _ ("Some calls are missing or too long. Record with a larger --buffer."));
  ember_skipped_lose (self->builder, "damaged_bytes", _ ("Damaged bytes"), self->n_skipped_bytes,
                      self->n_bytes, _ ("They are skipped, so calls near them may be missing or too long."));

  ember_damage_report (self->builder, NULL, ember_input_get_damage (self->folder));
}

static void
summarize (Recording *self)
{
  static const struct
  {
    const char *key;
    const char *id;
    const char *label;
  } facts[] = {
    { "exename", "program", N_ ("Program") },
    { "cmdline", "command", N_ ("Command") },
    { "record_date", "recorded", N_ ("Recorded") },
    { "uftrace_version", "recorder_version", N_ ("Recorder version") },
  };

  ember_builder_add_count (self->builder, "function_events", _ ("Entries and exits"), self->n_events);
  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      const char *value = ember_uftrace_info_get (&self->info, facts[i].key);

      if (*value != '\0')
        ember_builder_add_fact (self->builder, facts[i].id, _ (facts[i].label), "%s", value);
    }

  report_skipped (self);
  warn_of_unlisted_threads (self);
  if (self->info.has_estimated_returns)
    ember_builder_warn (self->builder, _ ("uftrace did not record when calls ended, so all their lengths are "
                                          "estimates. Record without --estimate-return."));
  if (self->info.has_kernel_calls)
    ember_builder_warn (self->builder, _ ("The kernel functions in this recording are not shown."));

  ember_builder_advise (
      self->builder, EMBER_FEATURE_STATES,
      _ ("Record without --no-sched or --no-event, and with the sysctl kernel.perf_event_paranoid "
         "at 2 or lower, so that uftrace sees the scheduler’s switches."));
  ember_symbolizer_report (self->symbolizer);
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_auto (Recording) self = { .builder = builder };
  gboolean has_states;

  self.folder = ember_open_folder_of (input, error);
  if (self.folder == NULL || !ember_uftrace_info_read (&self.info, self.folder, error)
      || !ember_uftrace_tasks_read (&self.tasks, self.folder, error))
    return FALSE;

  self.symbolizer = ember_symbolizer_new (builder, options->symbols, EMBER_ADDRESS_INSIDE, error);
  if (self.symbolizer == NULL)
    return FALSE;

  self.modules = ember_uftrace_modules_new (builder, self.symbolizer, self.folder, &self.info);
  self.arguments = ember_uftrace_arguments_new (&self.info, self.modules, ember_builder_get_job (builder));
  has_states = ember_uftrace_read_schedule (builder, self.folder, &self.info, &self.tasks);
  read_threads (&self);

  close_threads (&self, has_states ? EMBER_TIMING_SCHEDULED : EMBER_TIMING_WALL);
  if (!check_for_calls (&self, error))
    return FALSE;

  summarize (&self);
  return TRUE;
}

const EmberLoader ember_uftrace_loader = {
  .id = "uftrace",
  .label = N_ ("uftrace recording"),
  .shape = EMBER_SHAPE_FOLDER,
  .detect = detect,
  .load = load,
};
