/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shorthands that change one part of the view's request. */

#include "ember-view-private.h"

#include "ember-options.h"
#include "ember-strv.h"

/* A call that is shown has this share of its length as room on either side. */
#define CALL_MARGIN_DIVISOR 8

void
ember_view_set_option (EmberView *self, const char *name, const char *value)
{
  g_autoptr (EmberRequest) request = ember_view_edit (self);

  if (ember_option_parse (ember_option_find (name), request, value, NULL))
    ember_view_apply (self, g_steal_pointer (&request));
}

void
ember_view_set_range (EmberView *self, EmberRange range)
{
  EmberRequest *request = ember_view_edit (self);

  request->query->range = range;
  ember_view_apply (self, request);
}

void
ember_view_set_range_between (EmberView *self, gint64 a_ns, gint64 b_ns)
{
  const EmberProfile *profile = ember_view_get_profile (self);
  gint64 duration_ns = profile != NULL ? profile->end_ns - profile->start_ns : 0;
  EmberRange range = { CLAMP (MIN (a_ns, b_ns), 0, duration_ns), CLAMP (MAX (a_ns, b_ns), 0, duration_ns) };

  if (range.start_ns == range.end_ns)
    return;

  /* A half-open range up to the last instant would leave out the last sample. */
  if (range.end_ns == duration_ns)
    range.end_ns = EMBER_RANGE_OPEN_END;

  ember_view_set_range (self, range);
}

void
ember_view_set_chosen_threads (EmberView *self, const guint8 *chosen)
{
  EmberRequest *request = ember_view_edit (self);

  if (chosen != NULL)
    ember_query_set_chosen_threads (request->query, ember_view_get_profile (self), chosen);
  else
    ember_query_set_threads (request->query, NULL);

  ember_view_apply (self, request);
}

void
ember_view_set_metric (EmberView *self, const char *metric)
{
  EmberRequest *request = ember_view_edit (self);
  const EmberProfile *profile = ember_view_get_profile (self);

  ember_query_set_metric (request->query, metric);
  if (profile != NULL)
    {
      /* The new metric may know nothing of states. */
      ember_query_fit (request->query, profile);
      if (!request->query->graft && ember_query_find_metric (request->query, profile) == 0)
        ember_query_set_metric (request->query, NULL);
    }

  ember_view_apply (self, request);
}

void
ember_view_add_filter (EmberView *self, EmberFilterKind kind, const char *argument)
{
  const GArray *filters = ember_view_get_query (self)->filters;
  const EmberFilter *last = filters->len > 0 ? &g_array_index (filters, EmberFilter, filters->len - 1) : NULL;
  EmberRequest *request;

  if (last != NULL && last->kind == kind && g_strcmp0 (last->argument, argument) == 0)
    return;

  request = ember_view_edit (self);
  ember_query_add_filter (request->query, kind, argument);
  ember_view_apply (self, request);
}

void
ember_view_set_zoom (EmberView *self, const char *const *path)
{
  EmberRequest *request = ember_view_edit (self);

  ember_strv_set (&request->zoom_path, path);
  ember_view_apply (self, request);
}

void
ember_view_set_visible (EmberView *self, EmberRange range)
{
  EmberRequest *request = ember_view_edit (self);

  request->visible = range;
  ember_view_apply (self, request);
}

void
ember_view_set_search (EmberView *self, const char *text, gboolean is_regex)
{
  EmberRequest *request = ember_view_edit (self);

  ember_str_set (&request->search, text != NULL && *text != '\0' ? text : NULL);
  request->search_is_regex = is_regex && request->search != NULL;
  ember_view_apply (self, request);
}

void
ember_view_set_base (EmberView *self, EmberDocument *base)
{
  EmberRequest *request = ember_view_edit (self);

  ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
  request->base_files = g_strdupv (base->locations);
  ember_view_change (self, request, base, TRUE);
}

void
ember_view_compare_calls (EmberView *self, const char *function, const char *const *path, double share,
                          EmberRange band)
{
  EmberRequest *request = ember_view_edit (self);

  ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
  request->function = g_strdup (function);
  ember_strv_set (&request->call_path, path);
  request->slowest = share;
  request->band = share > 0 ? EMBER_RANGE_UNSET : band;
  ember_view_apply (self, request);
}

static EmberRequest *
edit_selection (EmberView *self, const char *name, const char *const *path)
{
  EmberRequest *request = ember_view_edit (self);

  ember_str_set (&request->selected_name, name);
  ember_strv_set (&request->selected_path, name != NULL ? path : NULL);
  return request;
}

void
ember_view_select (EmberView *self, const char *name, const char *const *path)
{
  ember_view_apply (self, edit_selection (self, name, path));
}

void
ember_view_follow (EmberView *self, const char *name)
{
  ember_view_change (self, edit_selection (self, name, NULL), NULL, TRUE);
}

void
ember_view_show_call (EmberView *self, const EmberCall *call)
{
  EmberCall copy = *call; /* a handler may free the caller's */
  EmberRequest *request = ember_view_edit (self);
  gint64 margin_ns = (copy.range.end_ns - copy.range.start_ns) / CALL_MARGIN_DIVISOR;

  request->view.view = EMBER_VIEW_CHART;
  request->visible = (EmberRange){ copy.range.start_ns - margin_ns,
                                   MIN (copy.range.end_ns, G_MAXINT64 - margin_ns) + margin_ns };
  ember_view_change (self, request, NULL, TRUE);
  g_signal_emit_by_name (self, "show-call", &copy);
}

void
ember_view_go_to_instant (EmberView *self, guint32 thread, gint64 time_ns)
{
  EmberRequest *request = ember_view_edit (self);
  const EmberProfile *profile = ember_view_get_profile (self);
  g_autofree guint8 *chosen = ember_query_choose_threads (request->query, profile);
  gint64 length_ns = request->visible.end_ns - request->visible.start_ns;

  request->view.view = EMBER_VIEW_CHART;
  if (time_ns < request->visible.start_ns || time_ns > request->visible.end_ns)
    request->visible =
        (EmberRange){ MAX (time_ns - length_ns / 2, 0), MAX (time_ns - length_ns / 2, 0) + length_ns };
  if (thread != EMBER_NONE && !chosen[thread])
    {
      chosen[thread] = TRUE;
      ember_query_set_chosen_threads (request->query, profile, chosen);
    }

  ember_view_step (self, request);
  if (thread != EMBER_NONE)
    g_signal_emit_by_name (self, "go-to-instant", thread, time_ns);
}

void
ember_view_show_marker (EmberView *self, const EmberOwner *owner, EmberRange range)
{
  if (range.start_ns < range.end_ns)
    ember_view_set_range_between (self, range.start_ns, range.end_ns);
  else
    ember_view_go_to_instant (self, owner->thread, range.start_ns);
}

void
ember_view_show_thread (EmberView *self, const char *name, const char *function)
{
  EmberRequest *request = edit_selection (self, function, NULL);

  ember_query_set_threads (request->query, (const char *[]){ name, NULL });
  ember_strv_set (&request->zoom_path, NULL);
  ember_view_step (self, request);
}
