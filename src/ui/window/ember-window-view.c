/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The actions that change what the view asks and how it looks. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-settings.h"
#include "ember-units.h"

/* The states of the actions, by the values of their enums. */
static const char *const cpu_ids[] = { "any", "on", "off", NULL };
static const char *const grouping_ids[] = { "all", "process", "thread", NULL };
static const char *const by_ids[] = { "function", "file", "module", "frame", NULL };
static const char *const direction_ids[] = { "top-down", "bottom-up", NULL };
static const char *const compare_mode_ids[] = { "absolute", "shares", NULL };
static const char *const side_ids[] = { "after", "before", NULL };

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
prefer_metric_with_states (EmberWindow *self)
{
  const EmberProfile *profile = ember_view_get_profile (self->view);

  if (profile->metrics[ember_query_find_metric (get_query (self), profile)].flags & EMBER_METRIC_STATES)
    return;

  for (guint32 i = 0; i < profile->n_metrics; i++)
    if (profile->metrics[i].flags & EMBER_METRIC_STATES)
      {
        ember_view_set_metric (self->view, profile->metrics[i].name);
        return;
      }
}

static void
set_mode (EmberWindow *self, GVariant *parameter)
{
  const EmberProfile *profile = ember_view_get_profile (self->view);
  EmberViewKind mode = choose (parameter, ember_view_ids);
  gboolean is_chart = mode == EMBER_VIEW_CHART;
  EmberRange selected = ember_range_clamp (get_query (self)->range, profile);
  EmberRange whole = ember_range_clamp (EMBER_RANGE_ALL, profile);

  if (mode == EMBER_VIEW_HOTCOLD)
    prefer_metric_with_states (self);

  /* The chart opens on the range that the graph showed, and the timeline goes back when it closes; unless the
   * user has zoomed elsewhere. */
  if (is_chart != (ember_view_get_mode (self->view) == EMBER_VIEW_CHART)
      && selected.start_ns < selected.end_ns
      && ember_range_equal (ember_view_get_visible (self->view), is_chart ? whole : selected))
    ember_view_set_visible (self->view, is_chart ? selected : whole);

  ember_view_set_mode (self->view, mode);
}

static GVariant *
get_mode (EmberWindow *self)
{
  return g_variant_new_string (ember_view_ids[ember_view_get_mode (self->view)]);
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
set_cpu (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_cpu (self->view, choose (parameter, cpu_ids));
}

static GVariant *
get_cpu (EmberWindow *self)
{
  return g_variant_new_string (cpu_ids[get_query (self)->cpu]);
}

static void
set_grouping (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_grouping (self->view, choose (parameter, grouping_ids));
}

static GVariant *
get_grouping (EmberWindow *self)
{
  return g_variant_new_string (grouping_ids[get_query (self)->grouping]);
}

static void
set_by (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_by (self->view, choose (parameter, by_ids));
}

static GVariant *
get_by (EmberWindow *self)
{
  return g_variant_new_string (by_ids[get_query (self)->by]);
}

static void
set_direction (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_bottom_up (self->view, choose (parameter, direction_ids));
}

static GVariant *
get_direction (EmberWindow *self)
{
  return g_variant_new_string (direction_ids[get_query (self)->bottom_up != FALSE]);
}

static void
flip_direction (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_bottom_up (self->view, !get_query (self)->bottom_up);
}

static void
toggle_graft (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_graft (self->view, !get_query (self)->graft);
}

static GVariant *
get_graft (EmberWindow *self)
{
  return g_variant_new_boolean (get_query (self)->graft);
}

static void
set_coloring (EmberWindow *self, GVariant *parameter)
{
  EmberViewOptions options = *ember_view_get_options (self->view);

  options.coloring = choose (parameter, ember_coloring_ids);
  g_settings_set_enum (ember_settings_get (), "coloring", options.coloring);
  ember_view_set_options (self->view, &options);
}

static GVariant *
get_coloring (EmberWindow *self)
{
  return g_variant_new_string (ember_coloring_ids[ember_view_get_options (self->view)->coloring]);
}

static void
set_order (EmberWindow *self, GVariant *parameter)
{
  EmberViewOptions options = *ember_view_get_options (self->view);

  options.order = choose (parameter, ember_order_ids);
  g_settings_set_enum (ember_settings_get (), "order", options.order);
  ember_view_set_options (self->view, &options);
}

static GVariant *
get_order (EmberWindow *self)
{
  return g_variant_new_string (ember_order_ids[ember_view_get_options (self->view)->order]);
}

static void
toggle_icicle (EmberWindow *self, GVariant *parameter)
{
  EmberViewOptions options = *ember_view_get_options (self->view);

  options.icicle = !options.icicle;
  g_settings_set_boolean (ember_settings_get (), "icicle", options.icicle);
  ember_view_set_options (self->view, &options);
}

static GVariant *
get_icicle (EmberWindow *self)
{
  return g_variant_new_boolean (ember_view_get_options (self->view)->icicle);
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
  const EmberSearch *search = ember_view_get_search (self->view);
  const char *text = ember_search_get_text (search);
  g_autofree char *escaped = g_regex_escape_string (text, -1);
  g_autofree char *pattern = g_strdup_printf (
      g_str_equal (g_variant_get_string (parameter, NULL), "focus") ? "(?i).*(?:%s).*" : "(?i)%s",
      ember_search_get_kind (search) == EMBER_SEARCH_REGEX ? text : escaped);

  ember_view_add_filter (self->view, kinds[choose (parameter, kind_ids)], pattern);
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
  if (g_variant_get_uint32 (parameter) < get_query (self)->filters->len)
    ember_view_remove_filter (self->view, g_variant_get_uint32 (parameter));
}

static void
clear_range (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_range (self->view, EMBER_RANGE_ALL);
}

static void
take_baseline (EmberWindow *self, EmberBaseline *baseline)
{
  ember_view_set_baseline (self->view, baseline);
  ember_baseline_unref (baseline);
}

static void
pin_range (EmberWindow *self, GVariant *parameter)
{
  take_baseline (self, ember_baseline_new_range (get_query (self)->range));
}

static void
pin_threads (EmberWindow *self, GVariant *parameter)
{
  take_baseline (self, ember_baseline_new_threads ((const char *const *) get_query (self)->threads));
}

static void
compare_previous (EmberWindow *self, GVariant *parameter)
{
  take_baseline (self, ember_baseline_new_previous_run (ember_opener_get_previous_run (self->opener)));
}

static void
compare_own (EmberWindow *self, GVariant *parameter)
{
  const char *metric = ember_comparison_find_own_baseline (ember_view_get_profile (self->view));

  take_baseline (self, ember_baseline_new_metric (metric));
}

static void
stop_comparing (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_baseline (self->view, NULL);
}

static void
set_compare_mode (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_compare_mode (self->view, choose (parameter, compare_mode_ids));
}

static GVariant *
get_compare_mode (EmberWindow *self)
{
  return g_variant_new_string (compare_mode_ids[ember_view_get_question (self->view)->compare_mode]);
}

static void
set_side (EmberWindow *self, GVariant *parameter)
{
  ember_view_set_side (self->view, choose (parameter, side_ids));
}

static GVariant *
get_side (EmberWindow *self)
{
  return g_variant_new_string (side_ids[ember_view_get_question (self->view)->side]);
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
  { "mode", set_mode, EMBER_NEEDS_DOCUMENT, "s", get_mode },
  { "metric", set_metric, EMBER_NEEDS_DOCUMENT, "s", get_metric },
  { "cpu", set_cpu, EMBER_NEEDS_STATES, "s", get_cpu },
  { "grouping", set_grouping, EMBER_NEEDS_THREADS, "s", get_grouping },
  { "by", set_by, EMBER_NEEDS_DOCUMENT, "s", get_by },
  { "direction", set_direction, EMBER_NEEDS_STACKS, "s", get_direction },
  { "flip-direction", flip_direction, EMBER_NEEDS_STACKS },
  { "graft", toggle_graft, EMBER_NEEDS_GRAFT, NULL, get_graft },
  { "coloring", set_coloring, EMBER_NEEDS_STACKS, "s", get_coloring },
  { "order", set_order, EMBER_NEEDS_STACKS, "s", get_order },
  { "icicle", toggle_icicle, EMBER_NEEDS_STACKS, NULL, get_icicle },
  { "focus", focus, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "focus-path", focus_path, EMBER_NEEDS_STACKS | EMBER_NEEDS_CALL_PATH },
  { "hide", hide, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "hide-module", hide_module, EMBER_NEEDS_STACKS | EMBER_NEEDS_MODULE },
  { "drop", drop, EMBER_NEEDS_STACKS | EMBER_NEEDS_FUNCTION },
  { "filter-matches", filter_matches, EMBER_NEEDS_STACKS | EMBER_NEEDS_SEARCH, "s" },
  { "collapse-recursion", collapse_recursion, EMBER_NEEDS_STACKS },
  { "remove-filter", remove_filter, EMBER_NEEDS_DOCUMENT, "u" },
  { "clear-range", clear_range, EMBER_NEEDS_RANGE },
  { "pin-range", pin_range, EMBER_NEEDS_TIMELINE },
  { "pin-threads", pin_threads, EMBER_NEEDS_THREADS },
  { "compare-previous", compare_previous, EMBER_NEEDS_PREVIOUS_RUN },
  { "compare-own", compare_own, EMBER_NEEDS_OWN_BASELINE },
  { "stop-comparing", stop_comparing, EMBER_NEEDS_BASELINE },
  { "compare-mode", set_compare_mode, EMBER_NEEDS_TOTALS, "s", get_compare_mode },
  { "side", set_side, EMBER_NEEDS_BASELINE, "s", get_side },
  { "search", search, EMBER_NEEDS_DOCUMENT },
  { "find-next", find_next, EMBER_NEEDS_PICTURE | EMBER_NEEDS_SOUGHT },
  { "find-previous", find_previous, EMBER_NEEDS_PICTURE | EMBER_NEEDS_SOUGHT },
  { "back", go_back, EMBER_NEEDS_BACK },
  { "forward", go_forward, EMBER_NEEDS_FORWARD },
  { NULL },
};
