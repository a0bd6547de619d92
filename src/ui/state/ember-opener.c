/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-opener.h"

#include "ember-label-keys.h"
#include "ember-last-view.h"
#include "ember-location.h"
#include "ember-poll-monitor.h"
#include "ember-prefix.h"
#include "ember-saved-view.h"
#include "ember-settings.h"
#include "ember-strv.h"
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
  EmberRequest *request;
  EmberRequest *usual; /* to open: what the window chooses */
  EmberDocument *base; /* to reopen: the baseline, which is not loaded again */
} Task;

typedef struct
{
  EmberDocument *document;
  EmberResult *first; /* NULL for a baseline */
  GError *misfit;
  char *warning;
  gboolean is_restored;
} Loaded;

static void
task_free (gpointer data)
{
  Task *task = data;

  ember_request_free (task->request);
  g_clear_pointer (&task->usual, ember_request_free);
  g_clear_pointer (&task->base, ember_document_unref);
  g_free (task);
}

static void
loaded_free (Loaded *self)
{
  g_clear_pointer (&self->first, ember_result_unref);
  g_clear_pointer (&self->document, ember_document_unref);
  g_clear_error (&self->misfit);
  g_free (self->warning);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Loaded, loaded_free)

/* Without a comparison of calls, --function and --call-path only select. */
static void
settle_selection (EmberRequest *request)
{
  if (request->selected_name == NULL && request->selected_path != NULL)
    request->selected_name = g_strdup (request->selected_path[g_strv_length (request->selected_path) - 1]);

  if (request->selected_name == NULL
      && (request->view_files == NULL || !ember_request_compares_calls (request)))
    {
      request->selected_name = g_strdup (request->function);
      request->selected_path = g_strdupv (request->call_path);
    }

  if (!ember_request_compares_calls (request))
    ember_request_set_parts (request, NULL, EMBER_REQUEST_FUNCTION | EMBER_REQUEST_CALLS);
}

/* The window's choices, under the saved or the last view, under what was given. */
static gboolean
complete_request (EmberRequest **request, const EmberRequest *usual, Loaded *loaded, GError **error)
{
  if (!ember_request_expand_view (request, EMBER_REQUEST_SAVED, &loaded->warning, error)
      || !ember_request_check (*request, error))
    return FALSE;

  /* A saved view shows what its author saw, whatever the settings here. */
  if ((*request)->view_files == NULL)
    ember_request_fill_in (*request, usual);
  settle_selection (*request);

  if ((*request)->view_files == NULL && (ember_request_get_given (*request) & EMBER_REQUEST_SHOWN) == 0)
    loaded->is_restored = ember_last_view_restore (*request);

  return TRUE;
}

static gpointer
load (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;
  g_autoptr (Loaded) loaded = g_new0 (Loaded, 1);
  g_autoptr (EmberRequest) request = ember_request_copy (task->request);
  g_autoptr (EmberDocument) base = ember_document_ref (task->base);

  if (task->purpose == PURPOSE_OPEN && !complete_request (&request, task->usual, loaded, error))
    return NULL;
  if (task->purpose == PURPOSE_BASELINE
      && !ember_request_expand_view (&request, EMBER_REQUEST_INPUT, &loaded->warning, error))
    return NULL;

  loaded->document = ember_document_load (request, (const char *const *) request->files, TRUE, job, error);
  if (loaded->document == NULL)
    return NULL;
  if (task->purpose == PURPOSE_BASELINE)
    return g_steal_pointer (&loaded);

  if (base == NULL && request->base_files != NULL
      && (base = ember_document_load (request, (const char *const *) request->base_files, TRUE, job, error))
             == NULL)
    return NULL;

  if (task->purpose == PURPOSE_OPEN && !loaded->is_restored)
    ember_query_check (request->query, loaded->document->profile, &loaded->misfit);
  if (task->purpose == PURPOSE_OPEN)
    ember_request_choose_split (request, loaded->document->profile);
  ember_query_fit (request->query, loaded->document->profile);

  /* The menus must not wait for these. */
  ember_label_keys_get (loaded->document->profile);

  loaded->first = ember_result_new (request, loaded->document, base, NULL, job, error);
  if (loaded->first == NULL)
    return NULL;

  ember_result_get_plain_table (loaded->first);
  return g_steal_pointer (&loaded);
}

static void
monitor_cb (EmberOpener *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    g_signal_emit_by_name (self, "file-changed");
}

static GFileMonitor *
monitor_new (GFile *file)
{
  return ember_prefix_is_flatpak () ? ember_poll_monitor_new (file)
                                    : g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL);
}

static void
monitor_free (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

/* Setting up a monitor of a remote file can block, so those go unwatched. */
static void
watch (EmberOpener *self, const EmberDocument *document)
{
  g_ptr_array_set_size (self->monitors, 0);
  if (!ember_document_is_reloadable (document))
    return;

  for (guint i = 0; document->locations[i] != NULL; i++)
    {
      g_autoptr (GFile) file = ember_location_to_file (document->locations[i]);
      GFileMonitor *monitor = g_file_is_native (file) ? monitor_new (file) : NULL;

      if (monitor != NULL)
        {
          g_signal_connect_object (monitor, "changed", G_CALLBACK (monitor_cb), self, G_CONNECT_SWAPPED);
          g_ptr_array_add (self->monitors, monitor);
        }
    }
}

static void
show (EmberOpener *self, const Task *task, const Loaded *loaded)
{
  if (task->purpose == PURPOSE_BASELINE)
    {
      ember_view_set_base (self->view, loaded->document);
      if (loaded->warning != NULL)
        g_signal_emit_by_name (self, "warned", loaded->warning);
      return;
    }

  ember_clear_later (&self->previous_run, ember_document_unref);
  if (task->purpose == PURPOSE_RELOAD)
    self->previous_run = ember_document_ref (ember_view_get_document (self->view));

  ember_view_open (self->view, loaded->first);
  watch (self, loaded->document);
  g_signal_emit_by_name (self, "opened");

  if (loaded->is_restored)
    g_signal_emit_by_name (self, "restored");
  if (loaded->warning != NULL)
    g_signal_emit_by_name (self, "warned", loaded->warning);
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
  self->title = ember_locations_dup_title ((const char *const *) task.request->files);
  ember_worker_restart (self->worker, g_memdup2 (&task, sizeof task));
  watch_progress (self);
}

static void
remember_view (EmberOpener *self)
{
  const EmberResult *result = ember_view_get_result (self->view);
  g_autoptr (EmberRequest) request = NULL;
  g_autoptr (EmberRequest) usual = NULL;

  if (result == NULL || !ember_document_is_reloadable (result->document))
    return;

  request = ember_view_dup_painted_request (self->view);
  usual = ember_settings_dup_usual_request ();
  ember_request_choose_split (usual, result->document->profile);
  ember_query_fit (usual->query, result->document->profile);

  /* The previous run is no longer on disk. */
  if (ember_baseline_get_kind (request, result->document->profile) == EMBER_BASELINE_PREVIOUS_RUN)
    ember_baseline_remove (request, result->document->profile);

  ember_last_view_remember (request, usual, result->document,
                            request->base_files != NULL ? result->base : NULL);
}

void
ember_opener_open (EmberOpener *self, const EmberRequest *request)
{
  remember_view (self);
  start (self, (Task){ PURPOSE_OPEN, ember_request_copy (request), ember_settings_dup_usual_request () });
}

/* All of the old recording stays all of the new one, however long that is. */
static void
restart (EmberOpener *self, Purpose purpose, EmberRequest *request, EmberDocument *base)
{
  if (ember_range_equal (request->visible,
                         ember_range_clamp (EMBER_RANGE_ALL, ember_view_get_profile (self->view))))
    request->visible = EMBER_RANGE_ALL;

  start (self, (Task){ purpose, request, NULL, ember_document_ref (base) });
}

void
ember_opener_reopen (EmberOpener *self, EmberRequest *edited)
{
  restart (self, PURPOSE_REOPEN, edited, ember_view_get_base (self->view));
}

void
ember_opener_reload (EmberOpener *self, gboolean compare)
{
  EmberRequest *request = ember_view_edit (self->view);
  gboolean compares_runs = ember_view_get_baseline_kind (self->view) == EMBER_BASELINE_PREVIOUS_RUN;

  if (compare && !compares_runs)
    {
      ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
      request->base_files = g_strdupv (request->files);
    }

  restart (self, PURPOSE_RELOAD, request,
           compare || compares_runs ? ember_view_get_document (self->view)
                                    : ember_view_get_base (self->view));
}

void
ember_opener_open_baseline (EmberOpener *self, const char *const *locations)
{
  EmberRequest *request = ember_request_new ();

  ember_request_set_parts (request, ember_view_get_request (self->view), EMBER_REQUEST_INPUT);
  ember_strv_set (&request->files, locations);
  start (self, (Task){ PURPOSE_BASELINE, request });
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
  remember_view (self);
  ember_view_open (self->view, NULL);
  ember_opener_cancel (self);
}

EmberView *
ember_opener_get_view (EmberOpener *self)
{
  return self->view;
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
  g_signal_new ("warned", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("restored", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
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
