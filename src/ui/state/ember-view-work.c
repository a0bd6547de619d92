/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the view does in threads: the result first, then the time index, then the range index. */

#include "ember-view-private.h"

#include "ember-strv.h"

/* Quicker answers show no progress at all. */
#define PROGRESS_INTERVAL_MS 150

typedef struct
{
  EmberRequest *request;
  EmberDocument *base;
  EmberResult *previous;
} Task;

static Task *
task_new (EmberView *self)
{
  Task task = { ember_view_edit (self), ember_document_ref (self->now.base),
                ember_result_ref (self->result) };

  return g_memdup2 (&task, sizeof task);
}

static void
task_free (gpointer data)
{
  Task *task = data;

  ember_request_free (task->request);
  g_clear_pointer (&task->base, ember_document_unref);
  ember_result_unref (task->previous);
  g_free (task);
}

static void
set_busy (EmberView *self, gboolean is_busy)
{
  if (self->is_busy == is_busy)
    return;

  self->is_busy = is_busy;
  g_object_notify (G_OBJECT (self), "busy");
}

static gboolean
progress_cb (gpointer user_data)
{
  set_busy (user_data, TRUE);
  g_object_notify (user_data, "progress");

  return G_SOURCE_CONTINUE;
}

static void
watch_progress (EmberView *self)
{
  if (!ember_worker_is_busy (self->result_worker))
    {
      g_clear_handle_id (&self->progress_source, g_source_remove);
      set_busy (self, FALSE);
    }
  else if (self->progress_source == 0)
    self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);
}

static gpointer
build_index (gpointer result, EmberJob *job, GError **error)
{
  ember_result_build_indexes (result, job);
  return NULL;
}

static gpointer
build_time_index (gpointer input, EmberJob *job, GError **error)
{
  const EmberResult *result = input;
  EmberTimeIndex *time_index =
      ember_analyzer_dup_time_index (result->document->analyzer, result->plain->query, job);

  if (time_index == NULL)
    ember_job_check (job, error);

  return time_index;
}

static void
time_index_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberView *self = owner;
  EmberTimeIndex *old = self->time_index;

  self->time_index = output;
  if (error != NULL)
    g_signal_emit_by_name (self, "failed", error->message);
  else
    ember_worker_queue (self->range_index_worker, ember_result_ref (self->result));

  ember_view_emit (self, EMBER_CHANGED_TIME_INDEX);
  ember_clear_later (&old, ember_time_index_unref);
}

static gpointer
answer (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;
  EmberResult *result =
      ember_result_new (task->request, task->previous->document, task->base, task->previous, job, error);

  /* The panes must not have to wait for it. */
  if (result != NULL)
    ember_result_get_plain_table (result);

  return result;
}

static gboolean
shares_time_index (const EmberCallgraph *a, const EmberCallgraph *b)
{
  return g_strcmp0 (a->query->split_by, b->query->split_by) == 0 && a->query->hide_idle == b->query->hide_idle
         && ember_strv_equal (a->query->idle_patterns, b->query->idle_patterns)
         && (a->metric->name == b->metric->name || !ember_profile_has (a->profile, EMBER_FEATURE_GRAFT));
}

static gboolean
shares_index (const EmberResult *a, const EmberResult *b)
{
  return a->plain->metric == b->plain->metric && a->plain->query->cpu == b->plain->query->cpu
         && a->base == b->base;
}

static void
answer_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  g_autoptr (EmberView) self = g_object_ref (owner);

  if (output != NULL)
    {
      EmberResult *old = g_steal_pointer (&self->result);

      self->result = output;
      if (ember_profile_has (self->result->plain->profile, EMBER_FEATURE_TIMELINE)
          && !shares_time_index (old->plain, self->result->plain))
        ember_worker_queue (self->time_index_worker, ember_result_ref (self->result));
      else if (self->time_index != NULL && !shares_index (old, self->result))
        ember_worker_queue (self->range_index_worker, ember_result_ref (self->result));

      ember_view_emit (self, EMBER_CHANGED_RESULT);
      ember_clear_later (&old, ember_result_unref);
    }
  else if (!ember_worker_is_busy (self->result_worker))
    {
      ember_view_return_to_result (self);
      g_signal_emit_by_name (self, "failed", error->message);
    }

  /* The delay starts anew, so that many quick answers in a row, as in a drag, show no progress bar. */
  g_clear_handle_id (&self->progress_source, g_source_remove);
  watch_progress (self);
}

void
ember_view_init_work (EmberView *self)
{
  static const EmberWorkerFuncs result_funcs = { answer, answer_done, task_free,
                                                 (GDestroyNotify) ember_result_unref };
  static const EmberWorkerFuncs time_index_funcs = { build_time_index, time_index_done,
                                                     (GDestroyNotify) ember_result_unref,
                                                     (GDestroyNotify) ember_time_index_unref };
  static const EmberWorkerFuncs range_index_funcs = { build_index, NULL, (GDestroyNotify) ember_result_unref,
                                                      NULL };

  self->result_worker = ember_worker_new (&result_funcs, self);
  self->time_index_worker = ember_worker_new (&time_index_funcs, self);
  self->range_index_worker = ember_worker_new (&range_index_funcs, self);
}

void
ember_view_dispose_work (EmberView *self)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->result_worker, ember_worker_free);
  g_clear_pointer (&self->time_index_worker, ember_worker_free);
  g_clear_pointer (&self->range_index_worker, ember_worker_free);
}

void
ember_view_restart_work (EmberView *self)
{
  const EmberProfile *profile = ember_view_get_profile (self);

  ember_worker_cancel (self->result_worker);
  ember_worker_cancel (self->time_index_worker);
  ember_worker_cancel (self->range_index_worker);

  if (profile != NULL && ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    ember_worker_queue (self->time_index_worker, ember_result_ref (self->result));

  watch_progress (self);
}

void
ember_view_ask (EmberView *self, gboolean cancel_running)
{
  if (self->result == NULL)
    return;

  if (cancel_running)
    ember_worker_cancel (self->result_worker);

  ember_worker_queue (self->result_worker, task_new (self));
  watch_progress (self);
}

void
ember_view_cancel (EmberView *self)
{
  if (!ember_worker_is_busy (self->result_worker))
    return;

  ember_worker_cancel (self->result_worker);
  ember_view_return_to_result (self);
  watch_progress (self);
}

gboolean
ember_view_is_indexing_time (EmberView *self)
{
  return ember_worker_is_busy (self->time_index_worker);
}

gboolean
ember_view_is_settled (EmberView *self)
{
  return !ember_worker_is_busy (self->result_worker) && !ember_view_is_indexing_time (self);
}
