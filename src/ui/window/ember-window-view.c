/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The actions that change what the view asks and how it looks. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-settings.h"
#include "ember-units.h"

/* Other programs can activate actions, so an unknown word is the first. */
static guint
choose (GVariant *parameter, const char *const *ids)
{
  guint index;

  return ember_parse_choice (g_variant_get_string (parameter, NULL), ids, &index, NULL) ? index : 0;
}

static const EmberQuery *
get_query (EmberWindow *self)
{
  return ember_view_get_query (self->view);
}

static void
set_metric (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_metric (self->view, g_variant_get_string (parameter, NULL));
}

static GVariant *
get_metric (EmberWindow *self)
{
  const EmberProfile *profile = ember_view_get_profile (self->view);
  guint32 metric = profile != NULL ? ember_query_find_metric (get_query (self), profile) : EMBER_NONE;

  return g_variant_new_string (metric != EMBER_NONE ? profile->metrics[metric].name : "");
}

static void
focus (EmberWindow *self, GVariant *parameter)
{
  g_autofree char *pattern = ember_pattern_for_name (ember_view_get_selected_name (self->view));

  ember_view_add_filter (self->view, EMBER_FILTER_FOCUS, pattern);
}

static void
focus_path (EmberWindow *self, GVariant *parameter)
{
  guint n_groups = get_query (self)->grouping != EMBER_GROUP_ALL;
  g_autofree char *path = ember_path_join (ember_view_get_selected_path (self->view) + n_groups);

  ember_view_add_filter (self->view, EMBER_FILTER_FOCUS_PATH, path);
}

static void
filter_out (EmberWindow *self, EmberFilterKind kind, const char *name)
{
  g_autofree char *pattern = name != NULL ? ember_pattern_for_name (name) : NULL;

  if (pattern == NULL)
    return;

  ember_view_add_filter (self->view, kind, pattern);
  ember_view_select (self->view, NULL, NULL);
}

static void
hide (EmberWindow *self, GVariant *parameter)
{
  filter_out (self, EMBER_FILTER_HIDE, ember_view_get_selected_name (self->view));
}

static void
hide_module (EmberWindow *self, GVariant *parameter)
{
  filter_out (self, EMBER_FILTER_HIDE_MODULE, ember_window_get_selected_module (self));
}

static void
drop (EmberWindow *self, GVariant *parameter)
{
  filter_out (self, EMBER_FILTER_DROP, ember_view_get_selected_name (self->view));
}

static void
filter_matches (EmberWindow *self, GVariant *parameter)
{
  static const char *const kind_ids[] = { "focus", "hide", "drop", NULL };
  static const EmberFilterKind kinds[] = { EMBER_FILTER_FOCUS, EMBER_FILTER_HIDE, EMBER_FILTER_DROP };
  const EmberRequest *request = ember_view_get_request (self->view);
  EmberFilterKind kind = kinds[choose (parameter, kind_ids)];
  g_autofree char *pattern =
      ember_pattern_for_search (request->search, request->search_is_regex, kind == EMBER_FILTER_FOCUS);

  ember_view_add_filter (self->view, kind, pattern);
  ember_search_bar_set_open (self->search_bar, FALSE);
}

static void
collapse_recursion (EmberWindow *self, GVariant *parameter)
{
  ember_view_add_filter (self->view, EMBER_FILTER_COLLAPSE_RECURSION, NULL);
}

static void
remove_filter (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  if (g_variant_get_uint32 (parameter) < request->query->filters->len)
    g_array_remove_index (request->query->filters, g_variant_get_uint32 (parameter));

  ember_view_apply (self->view, request);
}

/* Sets an option back to the command line's default. */
static void
turn_off (EmberWindow *self, GVariant *parameter)
{
  const EmberOption *option = ember_option_find (g_variant_get_string (parameter, NULL));
  g_autoptr (EmberRequest) defaults = ember_request_new ();
  EmberRequest *request = ember_view_edit (self->view);

  if (option != NULL && option->part == EMBER_REQUEST_QUERY)
    ember_option_copy (option, request, defaults);

  ember_view_apply (self->view, request);
}

static void
clear_range (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_range (self->view, EMBER_RANGE_ALL);
}

/* The request without any comparison but the file's own. */
static EmberRequest *
edit_comparison (EmberWindow *self)
{
  EmberRequest *request = ember_view_edit (self->view);

  ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
  return request;
}

static void
pin_range (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = edit_comparison (self);

  request->base_range = request->query->range;
  ember_view_apply (self->view, request);
}

static void
pin_threads (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = edit_comparison (self);

  request->base_threads = g_strdupv (request->query->threads);
  request->base_all_threads = request->base_threads == NULL;
  ember_view_apply (self->view, request);
}

static void
compare_previous (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_base (self->view, ember_opener_get_previous_run (self->opener));
}

static void
compare_own (EmberWindow *self, GVariant *parameter)
{
  ember_view_apply (self->view, edit_comparison (self));
}

static void
stop_comparing (EmberWindow *self, GVariant *parameter)
{
  EmberRequest *request = ember_view_edit (self->view);

  ember_baseline_remove (request, ember_view_get_profile (self->view));
  ember_view_apply (self->view, request);
}

static void
reset_view (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (EmberRequest) usual = ember_settings_dup_usual_request ();
  EmberRequest *request = ember_view_edit (self->view);

  ember_request_set_parts (request, usual, EMBER_REQUEST_SHOWN);
  ember_request_choose_split (request, ember_view_get_profile (self->view));
  ember_query_fit (request->query, ember_view_get_profile (self->view));
  request->visible = EMBER_RANGE_ALL;
  ember_view_apply (self->view, request);
}

static void
search (EmberWindow *self, GVariant *parameter)
{
  ember_search_bar_set_open (self->search_bar, TRUE);
}

static void
find_next (EmberWindow *self, GVariant *parameter)
{
  ember_graph_pane_find (ember_workspace_get_graph_pane (self->workspace), TRUE);
}

static void
find_previous (EmberWindow *self, GVariant *parameter)
{
  ember_graph_pane_find (ember_workspace_get_graph_pane (self->workspace), FALSE);
}

static void
go_back (EmberWindow *self, GVariant *parameter)
{
  ember_view_go_back (self->view);
}

static void
go_forward (EmberWindow *self, GVariant *parameter)
{
  ember_view_go_forward (self->view);
}

const EmberAction ember_window_view_actions[] = {
  { "metric", set_metric, EMBER_NEEDS_DOCUMENT, "s", get_metric },
  { "focus", focus, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "focus-path", focus_path, EMBER_NEEDS_STACKS | EMBER_NEEDS_CALL_PATH },
  { "hide", hide, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "hide-module", hide_module, EMBER_NEEDS_STACKS | EMBER_NEEDS_MODULE },
  { "drop", drop, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "filter-matches", filter_matches, EMBER_NEEDS_STACKS | EMBER_NEEDS_SEARCH, "s" },
  { "collapse-recursion", collapse_recursion, EMBER_NEEDS_STACKS },
  { "remove-filter", remove_filter, EMBER_NEEDS_DOCUMENT, "u" },
  { "reset-view", reset_view, EMBER_NEEDS_DOCUMENT },
  { "turn-off", turn_off, EMBER_NEEDS_DOCUMENT, "s" },
  { "clear-range", clear_range, EMBER_NEEDS_RANGE },
  { "pin-range", pin_range, EMBER_NEEDS_TIMELINE },
  { "pin-threads", pin_threads, EMBER_NEEDS_THREADS },
  { "compare-previous", compare_previous, EMBER_NEEDS_PREVIOUS_RUN },
  { "compare-own", compare_own, EMBER_NEEDS_OWN_BASELINE },
  { "stop-comparing", stop_comparing, EMBER_NEEDS_BASELINE },
  { "search", search, EMBER_NEEDS_DOCUMENT },
  { "find-next", find_next, EMBER_NEEDS_PICTURE | EMBER_NEEDS_FIND_TARGET },
  { "find-previous", find_previous, EMBER_NEEDS_PICTURE | EMBER_NEEDS_FIND_TARGET },
  { "back", go_back, EMBER_NEEDS_BACK },
  { "forward", go_forward, EMBER_NEEDS_FORWARD },
  { NULL },
};
