/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Next and previous match, which can take a scan of the whole trace. */

#include "ember-flame-chart-private.h"

typedef struct
{
  EmberTimeIndex *time_index;
  EmberMatches *matches; /* or NULL, to look for `name` */
  char *name;
  guint8 *chosen;
  EmberBox from;
  EmberBox wrapped_from;
  gboolean forward;
} FindTask;

static void
free_task (gpointer data)
{
  FindTask *task = data;

  ember_time_index_unref (task->time_index);
  g_clear_pointer (&task->matches, ember_matches_unref);
  g_free (task->name);
  g_free (task->chosen);
  g_free (task);
}

static EmberMatches *
dup_matches (const FindTask *task, EmberJob *job, GError **error)
{
  g_autoptr (EmberSearch) search = NULL;

  if (task->matches != NULL)
    return ember_matches_ref (task->matches);

  search = ember_search_new (task->name, EMBER_SEARCH_NAME, error);
  return search != NULL ? ember_matches_new (search, ember_time_index_get_profile (task->time_index), job)
                        : NULL;
}

static gpointer
run_task (gpointer input, EmberJob *job, GError **error)
{
  const FindTask *task = input;
  g_autoptr (EmberMatches) matches = dup_matches (task, job, error);
  EmberBox call;

  if (matches != NULL
      && (ember_time_index_find_match (task->time_index, matches, task->chosen, &task->from, task->forward,
                                       job, &call)
          || ember_time_index_find_match (task->time_index, matches, task->chosen, &task->wrapped_from,
                                          task->forward, job, &call)))
    return g_memdup2 (&call, sizeof call);

  return NULL;
}

static void
task_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberFlameChart *self = owner;
  g_autofree EmberBox *call = output;

  if (call != NULL)
    {
      ember_flame_chart_select (self, call);
      ember_flame_chart_reveal_selection (self, TRUE);
    }

  g_signal_emit_by_name (self, "search-finished", call != NULL);
}

EmberWorker *
ember_flame_chart_make_finder (EmberFlameChart *self)
{
  static const EmberWorkerFuncs funcs = { run_task, task_done_cb, free_task, g_free };

  return ember_worker_new (&funcs, self);
}

/* What lies just outside @range, on the side where a search in that direction enters it. */
static EmberBox
get_entry_point (EmberRange range, gboolean forward)
{
  gint64 time_ns = forward ? range.start_ns : range.end_ns + 1;

  return (EmberBox){ .range = { time_ns, time_ns } };
}

void
ember_flame_chart_find (EmberFlameChart *self, gboolean forward)
{
  FindTask task = { .forward = forward };

  if (self->time_index == NULL || (self->chart.matches == NULL && self->selected_name == NULL))
    return;

  task.time_index = ember_time_index_ref (self->time_index);
  task.matches = self->chart.matches != NULL ? ember_matches_ref (self->matches) : NULL;
  task.name = g_strdup (self->selected_name);
  task.chosen = g_memdup2 (self->chosen, ember_time_index_get_profile (self->time_index)->n_threads);
  task.from =
      self->chart.selected != NULL ? self->selected_call : get_entry_point (self->chart.axis.range, forward);
  task.wrapped_from = get_entry_point ((EmberRange){ 0, ember_flame_chart_get_duration (self) }, forward);

  ember_worker_restart (self->finder, g_memdup2 (&task, sizeof task));
}
