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
} Hunt;

static void
free_hunt (gpointer data)
{
  Hunt *hunt = data;

  ember_time_index_unref (hunt->time_index);
  g_clear_pointer (&hunt->matches, ember_matches_unref);
  g_free (hunt->name);
  g_free (hunt->chosen);
  g_free (hunt);
}

static EmberMatches *
dup_matches (const Hunt *hunt, GError **error)
{
  g_autoptr (EmberSearch) search = NULL;

  if (hunt->matches != NULL)
    return ember_matches_ref (hunt->matches);

  search = ember_search_new (hunt->name, EMBER_SEARCH_NAME, error);
  return search != NULL ? ember_matches_new (search, ember_time_index_get_profile (hunt->time_index)) : NULL;
}

static gpointer
run_hunt (gpointer input, EmberJob *job, GError **error)
{
  const Hunt *hunt = input;
  g_autoptr (EmberMatches) matches = dup_matches (hunt, error);
  EmberBox call;

  if (matches != NULL
      && (ember_time_index_find_match (hunt->time_index, matches, hunt->chosen, &hunt->from, hunt->forward,
                                       job, &call)
          || ember_time_index_find_match (hunt->time_index, matches, hunt->chosen, &hunt->wrapped_from,
                                          hunt->forward, job, &call)))
    return g_memdup2 (&call, sizeof call);

  return NULL;
}

static void
hunt_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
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
  static const EmberWorkerFuncs funcs = { run_hunt, hunt_done_cb, free_hunt, g_free };

  return ember_worker_new (&funcs, self);
}

/* What lies just outside @range, on the side where a search in that direction enters it. */
static EmberBox
get_threshold (EmberRange range, gboolean forward)
{
  gint64 time_ns = forward ? range.start_ns : range.end_ns + 1;

  return (EmberBox){ .range = { time_ns, time_ns } };
}

void
ember_flame_chart_find (EmberFlameChart *self, gboolean forward)
{
  Hunt hunt = { .forward = forward };

  if (self->time_index == NULL || (self->chart.matches == NULL && self->selected_name == NULL))
    return;

  hunt.time_index = ember_time_index_ref (self->time_index);
  hunt.matches = self->chart.matches != NULL ? ember_matches_ref (self->matches) : NULL;
  hunt.name = g_strdup (self->selected_name);
  hunt.chosen = g_memdup2 (self->chosen, ember_time_index_get_profile (self->time_index)->n_threads);
  hunt.from =
      self->chart.selected != NULL ? self->selected_call : get_threshold (self->chart.axis.range, forward);
  hunt.wrapped_from = get_threshold ((EmberRange){ 0, ember_flame_chart_get_duration (self) }, forward);

  ember_worker_restart (self->finder, g_memdup2 (&hunt, sizeof hunt));
}
