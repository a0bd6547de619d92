/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the view does in threads: the result first, then the time index, then the range index. */

#include "ember-view-private.h"

/* Quicker answers show no progress at all. */
#define PROGRESS_INTERVAL_MS 150

typedef struct
{
  EmberQuestion question;
  EmberResult *previous;
} Task;

static Task *
task_new (EmberView *self, EmberResult *previous)
{
  Task *task = g_new0 (Task, 1);

  ember_question_copy (&self->place.question, &task->question);
  task->previous = ember_result_ref (previous);

  return task;
}

static void
task_free (gpointer data)
{
  Task *task = data;

  ember_question_clear (&task->question);
  g_clear_pointer (&task->previous, ember_result_unref);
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
  if (!ember_worker_is_busy (self->asker))
    {
      g_clear_handle_id (&self->progress_source, g_source_remove);
      set_busy (self, FALSE);
    }
  else if (self->progress_source == 0)
    self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);
}

static gpointer
build_index (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;
  const EmberQuestion *question = &task->question;

  ember_analyzer_build_index (question->document->analyzer, question->query, job);

  /* A drag moves the range in the other file too. */
  if (question->baseline != NULL && question->baseline->document != NULL)
    {
      g_autoptr (EmberQuery) before =
          ember_baseline_dup_query (question->baseline, question->query, question->document->profile);

      ember_analyzer_build_index (question->baseline->document->analyzer, before, job);
    }

  return NULL;
}

static gpointer
build_time_index (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;
  EmberTimeIndex *time_index = ember_time_index_new (task->question.document->profile, job);

  if (time_index == NULL)
    ember_job_check (job, error);

  return time_index;
}

static void
time_index_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberView *self = owner;

  self->time_index = output;
  if (error != NULL)
    g_signal_emit_by_name (self, "failed", error->message);
  else
    ember_worker_queue (self->indexer, task_new (self, NULL));

  ember_view_emit (self, EMBER_CHANGED_TIME_INDEX);
}

static gpointer
answer (gpointer input, EmberJob *job, GError **error)
{
  const Task *task = input;

  return ember_result_new (&task->question, task->previous, job, error);
}

static gboolean
shares_index (const EmberResult *a, const EmberResult *b)
{
  return a->plain->metric == b->plain->metric && a->question.query->cpu == b->question.query->cpu
         && a->question.baseline == b->question.baseline;
}

static void
answer_done (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  g_autoptr (EmberView) self = g_object_ref (owner);

  if (output != NULL)
    {
      EmberResult *old = g_steal_pointer (&self->result);

      self->result = output;
      if (self->time_index != NULL && !shares_index (old, self->result))
        ember_worker_queue (self->indexer, task_new (self, NULL));

      ember_view_emit (self, EMBER_CHANGED_RESULT);
      ember_clear_later (&old, ember_result_unref);
    }
  else if (!ember_worker_is_busy (self->asker))
    {
      ember_view_return_to_result (self);
      g_signal_emit_by_name (self, "failed", error->message);
    }

  /* A stream of quick answers, as in a drag, is no wait. */
  g_clear_handle_id (&self->progress_source, g_source_remove);
  watch_progress (self);
}

void
ember_view_init_work (EmberView *self)
{
  static const EmberWorkerFuncs asker = { answer, answer_done, task_free,
                                          (GDestroyNotify) ember_result_unref };
  static const EmberWorkerFuncs time_indexer = { build_time_index, time_index_done, task_free,
                                                 (GDestroyNotify) ember_time_index_unref };
  static const EmberWorkerFuncs indexer = { build_index, NULL, task_free, NULL };

  self->asker = ember_worker_new (&asker, self);
  self->time_indexer = ember_worker_new (&time_indexer, self);
  self->indexer = ember_worker_new (&indexer, self);
}

void
ember_view_dispose_work (EmberView *self)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->asker, ember_worker_free);
  g_clear_pointer (&self->time_indexer, ember_worker_free);
  g_clear_pointer (&self->indexer, ember_worker_free);
}

void
ember_view_restart_work (EmberView *self)
{
  const EmberProfile *profile = ember_view_get_profile (self);

  ember_worker_cancel (self->asker);
  ember_worker_cancel (self->time_indexer);
  ember_worker_cancel (self->indexer);

  if (profile != NULL && ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    ember_worker_queue (self->time_indexer, task_new (self, NULL));

  watch_progress (self);
}

void
ember_view_ask (EmberView *self, gboolean cancel_running)
{
  if (self->result == NULL)
    return;

  if (cancel_running)
    ember_worker_cancel (self->asker);

  ember_worker_queue (self->asker, task_new (self, self->result));
  watch_progress (self);
}

gboolean
ember_view_is_indexing_time (EmberView *self)
{
  return ember_worker_is_busy (self->time_indexer);
}

gboolean
ember_view_is_settled (EmberView *self)
{
  return !ember_worker_is_busy (self->asker) && !ember_view_is_indexing_time (self);
}
