/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-opener.h"

#include "ember-location.h"
#include "ember-worker.h"

#define PROGRESS_INTERVAL_MS 150

struct _EmberOpener
{
  GObject parent_instance;

  EmberView *view;
  EmberWorker *worker;
  char *title;
  guint progress_source;
  gboolean is_slow;
  GPtrArray *monitors;
  EmberDocument *previous_run;
};

G_DEFINE_FINAL_TYPE (EmberOpener, ember_opener, G_TYPE_OBJECT)

typedef enum
{
  PURPOSE_OPEN,
  PURPOSE_REOPEN,
  PURPOSE_RELOAD,
  PURPOSE_BASELINE,
} Purpose;

typedef struct
{
  Purpose purpose;
  EmberOrigin *origin;
  EmberRequest *request;  /* to open */
  EmberQuestion question; /* to reopen; its document is the old one */
} Task;

typedef struct
{
  EmberDocument *document;
  EmberResult *first; /* NULL for a baseline */
  GError *misfit;
} Loaded;

static void
task_free (gpointer data)
{
  Task *task = data;

  ember_origin_free (task->origin);
  g_clear_pointer (&task->request, ember_request_free);
  ember_question_clear (&task->question);
  g_free (task);
}

static void
loaded_free (Loaded *self)
{
  g_clear_pointer (&self->first, ember_result_unref);
  g_clear_pointer (&self->document, ember_document_unref);
  g_clear_error (&self->misfit);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Loaded, loaded_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberQuestion, ember_question_clear)

static EmberOrigin *
origin_new_requested (const EmberRequest *request, GStrv locations)
{
  return ember_origin_copy (&(EmberOrigin){ locations, request->input_format, request->symbols });
}

static gboolean
ask_as_requested (const EmberRequest *request, Loaded *loaded, EmberQuestion *question, EmberJob *job,
                  GError **error)
{
  g_autoptr (EmberDocument) base = NULL;

  if (request->base_files != NULL)
    {
      g_autoptr (EmberOrigin) origin = origin_new_requested (request, request->base_files);

      base = ember_document_load (origin, job, error);
      if (base == NULL)
        return FALSE;
    }

  ember_query_check (request->query, loaded->document->profile, &loaded->misfit);
  question->query = ember_query_copy (request->query);
  question->baseline = ember_baseline_new_requested (request, loaded->document->profile, base);
  question->compare_mode = request->shares ? EMBER_COMPARE_SHARES : EMBER_COMPARE_ABSOLUTE;
  question->side = request->side;
  question->search = ember_request_dup_search (request);

  return TRUE;
}

static gpointer
load (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;
  g_autoptr (Loaded) loaded = g_new0 (Loaded, 1);
  g_auto (EmberQuestion) question = { 0 };

  loaded->document = ember_document_load (task->origin, job, error);
  if (loaded->document == NULL)
    return NULL;
  if (task->purpose == PURPOSE_BASELINE)
    return g_steal_pointer (&loaded);

  if (task->request == NULL)
    ember_question_copy (&task->question, &question);
  else if (!ask_as_requested (task->request, loaded, &question, job, error))
    return NULL;

  g_clear_pointer (&question.document, ember_document_unref);
  question.document = ember_document_ref (loaded->document);
  ember_query_fit (question.query, loaded->document->profile);
  loaded->first = ember_result_new (&question, NULL, job, error);

  return loaded->first != NULL ? g_steal_pointer (&loaded) : NULL;
}

static void
monitor_cb (EmberOpener *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    g_signal_emit_by_name (self, "file-changed");
}

static void
monitor_free (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

/* Setting up a monitor of a remote file can block, so those go unwatched. */
static void
watch (EmberOpener *self, const EmberOrigin *origin)
{
  g_ptr_array_set_size (self->monitors, 0);
  if (!ember_origin_is_reloadable (origin))
    return;

  for (guint i = 0; origin->locations[i] != NULL; i++)
    {
      g_autoptr (GFile) file = ember_location_to_file (origin->locations[i]);
      GFileMonitor *monitor =
          g_file_is_native (file) ? g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;

      if (monitor != NULL)
        {
          g_signal_connect_object (monitor, "changed", G_CALLBACK (monitor_cb), self, G_CONNECT_SWAPPED);
          g_ptr_array_add (self->monitors, monitor);
        }
    }
}

static void
show_as_requested (EmberOpener *self, const EmberRequest *request, EmberResult *first)
{
  EmberViewOptions options = *ember_view_get_options (self->view);

  options.view = request->view.view;
  options.icicle |= request->view.icicle;
  options.order = request->view.order != 0 ? request->view.order : options.order;
  options.coloring = request->view.coloring != 0 ? request->view.coloring : options.coloring;

  ember_view_open (self->view, first, FALSE);
  ember_view_set_options (self->view, &options);
  ember_view_set_sort (self->view, (EmberSort){ request->sort, request->reverse });
  ember_view_select (self->view, request->function, (const char *const *) request->call_path);
  ember_view_set_zoom (self->view, (const char *const *) request->zoom_path);
  if (options.view == EMBER_VIEW_CHART)
    ember_view_set_visible (self->view,
                            ember_range_clamp (first->question.query->range, first->plain->profile));
}

static void
show (EmberOpener *self, const Task *task, const Loaded *loaded)
{
  if (task->purpose == PURPOSE_BASELINE)
    {
      g_autoptr (EmberBaseline) baseline = ember_baseline_new_file (loaded->document);

      ember_view_set_baseline (self->view, baseline);
      return;
    }

  ember_clear_later (&self->previous_run, ember_document_unref);
  if (task->purpose == PURPOSE_RELOAD)
    self->previous_run = ember_document_ref (task->question.document);

  if (task->purpose == PURPOSE_OPEN)
    show_as_requested (self, task->request, loaded->first);
  else
    ember_view_open (self->view, loaded->first, TRUE);

  watch (self, task->origin);
  g_signal_emit_by_name (self, "opened");
  if (loaded->misfit != NULL)
    g_signal_emit_by_name (self, "failed", loaded->misfit->message);
}

static gboolean
progress_cb (gpointer user_data)
{
  EmberOpener *self = user_data;

  self->is_slow = TRUE;
  g_signal_emit_by_name (self, "progress");

  return G_SOURCE_CONTINUE;
}

static void
watch_progress (EmberOpener *self)
{
  self->is_slow = FALSE;
  g_clear_handle_id (&self->progress_source, g_source_remove);
  if (ember_worker_is_busy (self->worker))
    self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);

  g_signal_emit_by_name (self, "progress");
}

static void
load_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  g_autoptr (EmberOpener) self = g_object_ref (owner);

  if (output != NULL)
    show (self, input, output);
  else
    g_signal_emit_by_name (self, "failed", error->message);

  ember_clear_later (&output, loaded_free);
  watch_progress (self);
}

static void
start (EmberOpener *self, Task task)
{
  g_free (self->title);
  self->title = ember_origin_dup_title (task.origin);
  ember_worker_restart (self->worker, g_memdup2 (&task, sizeof task));
  watch_progress (self);
}

void
ember_opener_open (EmberOpener *self, const EmberRequest *request)
{
  start (self, (Task){ PURPOSE_OPEN, origin_new_requested (request, request->files),
                       ember_request_copy (request) });
}

void
ember_opener_reopen (EmberOpener *self, const EmberOrigin *origin)
{
  Task task = { PURPOSE_REOPEN, ember_origin_copy (origin) };

  ember_question_copy (ember_view_get_question (self->view), &task.question);
  start (self, task);
}

void
ember_opener_reload (EmberOpener *self, gboolean compare)
{
  EmberDocument *document = ember_view_get_document (self->view);
  EmberBaseline *baseline = ember_view_get_baseline (self->view);
  Task task = { PURPOSE_RELOAD, ember_origin_copy (document->origin) };

  ember_question_copy (ember_view_get_question (self->view), &task.question);
  if (compare || (baseline != NULL && baseline->kind == EMBER_BASELINE_PREVIOUS_RUN))
    {
      g_clear_pointer (&task.question.baseline, ember_baseline_unref);
      task.question.baseline = ember_baseline_new_previous_run (document);
    }

  start (self, task);
}

void
ember_opener_open_baseline (EmberOpener *self, const EmberOrigin *origin)
{
  start (self, (Task){ PURPOSE_BASELINE, ember_origin_copy (origin) });
}

void
ember_opener_cancel (EmberOpener *self)
{
  ember_worker_cancel (self->worker);
  watch_progress (self);
}

void
ember_opener_close (EmberOpener *self)
{
  g_ptr_array_set_size (self->monitors, 0);
  ember_clear_later (&self->previous_run, ember_document_unref);
  ember_view_open (self->view, NULL, FALSE);
  ember_opener_cancel (self);
}

EmberDocument *
ember_opener_get_previous_run (EmberOpener *self)
{
  return self->previous_run;
}

gboolean
ember_opener_is_loading (EmberOpener *self)
{
  return ember_worker_is_busy (self->worker);
}

gboolean
ember_opener_is_slow (EmberOpener *self)
{
  return self->is_slow;
}

double
ember_opener_get_fraction (EmberOpener *self)
{
  return ember_worker_get_fraction (self->worker);
}

const char *
ember_opener_get_title (EmberOpener *self)
{
  return self->title;
}

static void
ember_opener_finalize (GObject *object)
{
  EmberOpener *self = EMBER_OPENER (object);

  g_clear_handle_id (&self->progress_source, g_source_remove);
  ember_worker_free (self->worker);
  g_ptr_array_unref (self->monitors);
  ember_clear_later (&self->previous_run, ember_document_unref);
  g_object_unref (self->view);
  g_free (self->title);

  G_OBJECT_CLASS (ember_opener_parent_class)->finalize (object);
}

static void
ember_opener_class_init (EmberOpenerClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_opener_finalize;

  g_signal_new ("progress", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("opened", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("file-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_opener_init (EmberOpener *self)
{
  static const EmberWorkerFuncs funcs = { load, load_done, task_free, (GDestroyNotify) loaded_free };

  self->worker = ember_worker_new (&funcs, self);
  self->monitors = g_ptr_array_new_with_free_func (monitor_free);
}

EmberOpener *
ember_opener_new (EmberView *view)
{
  EmberOpener *self = g_object_new (EMBER_TYPE_OPENER, NULL);

  self->view = g_object_ref (view);

  return self;
}
