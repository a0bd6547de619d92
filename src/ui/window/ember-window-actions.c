/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes actions of the window's tables, and keeps them enabled and in the state that the view calls for. */

#include "ember-window-private.h"

#include "ember-origin.h"
#include "ember-settings.h"

static const EmberAction *const tables[] = { ember_window_event_actions, ember_window_export_actions,
                                             ember_window_file_actions,  ember_window_help_actions,
                                             ember_window_rule_actions,  ember_window_view_actions };

static EmberNeeds
when (gboolean holds, EmberNeeds needs)
{
  return holds ? needs : 0;
}

EmberFrameId
ember_window_get_selected_frame (EmberWindow *self)
{
  const EmberTable *table = ember_result_get_plain_table (ember_view_get_result (self->view));
  const char *name = ember_view_get_selected_name (self->view);
  guint32 row = name != NULL ? ember_table_find (table, name) : EMBER_NONE;

  return row != EMBER_NONE ? table->rows[row].frame : EMBER_FRAME_NONE;
}

const char *
ember_window_get_selected_module (EmberWindow *self)
{
  const EmberProfile *profile = ember_view_get_result (self->view)->plain->profile;
  EmberStringId module = profile->frames[ember_window_get_selected_frame (self)].module;

  return module != 0 ? ember_profile_get_string (profile, module) : NULL;
}

/* Finding the frame reads the whole table, which a drag has no time for. */
static EmberNeeds
check_frame (EmberWindow *self, gboolean is_function)
{
  const EmberCallgraph *graph = ember_view_get_result (self->view)->plain;
  EmberFrameId frame =
      ember_view_is_dragging (self->view) ? EMBER_FRAME_NONE : ember_window_get_selected_frame (self);
  g_autoptr (EmberOrigins) origins = NULL;

  if (frame == EMBER_FRAME_NONE)
    return 0;

  origins = ember_origins_dup (graph->profile, graph->query);
  return when (graph->profile->frames[frame].module != 0, EMBER_NEEDS_MODULE)
         | when (is_function, ember_origins_get (origins, frame) == EMBER_ORIGIN_OWN
                                  ? EMBER_NEEDS_OWN_FUNCTION
                                  : EMBER_NEEDS_FOREIGN_FUNCTION);
}

static EmberNeeds
check_selection (EmberWindow *self, const EmberQuery *query)
{
  const char *const *path = ember_view_get_selected_path (self->view);
  gboolean is_group = path != NULL && path[1] == NULL && query->grouping != EMBER_GROUP_ALL;
  gboolean is_function = !is_group && ember_by_names_functions (query->by);
  g_autofree char *waker = ember_window_dup_selected_waker (self);

  if (ember_view_get_selected_name (self->view) == NULL)
    return 0;

  return EMBER_NEEDS_SELECTION | when (is_function, EMBER_NEEDS_FUNCTION)
         | when (is_function && path != NULL && !query->bottom_up, EMBER_NEEDS_CALL_PATH)
         | when (waker != NULL, EMBER_NEEDS_WAKER) | check_frame (self, is_function)
         | when (ember_view_get_mode (self->view) == EMBER_VIEW_CHART, EMBER_NEEDS_FIND_TARGET);
}

static EmberNeeds
check_document (EmberWindow *self)
{
  const EmberRequest *request = ember_view_get_request (self->view);
  const EmberDocument *document = ember_view_get_document (self->view);
  const EmberDocument *base = ember_view_get_base (self->view);
  const EmberProfile *profile = document->profile;
  EmberBaselineKind baseline = ember_view_get_baseline_kind (self->view);

  return EMBER_NEEDS_DOCUMENT | check_selection (self, request->query)
         | when (ember_document_is_reloadable (document), EMBER_NEEDS_RELOADABLE)
         | when (ember_profile_has (profile, EMBER_FEATURE_STACKS), EMBER_NEEDS_STACKS)
         | when (ember_profile_has (profile, EMBER_FEATURE_THREADS), EMBER_NEEDS_THREADS)
         | when (ember_document_is_reloadable (document)
                     && (base == NULL || ember_document_is_reloadable (base)),
                 EMBER_NEEDS_FILES)
         | when (ember_callgraph_has_states (ember_view_get_result (self->view)->plain), EMBER_NEEDS_STATES)
         | when (ember_view_can_draw (self->view), EMBER_NEEDS_PICTURE)
         | when (!ember_range_is_all (request->query->range), EMBER_NEEDS_RANGE)
         | when (ember_profile_has (profile, EMBER_FEATURE_TIMELINE), EMBER_NEEDS_TIMELINE)
         | when (ember_query_keeps_part (request->query), EMBER_NEEDS_PART)
         | when (request->search != NULL, EMBER_NEEDS_FIND_TARGET)
         | when (request->search != NULL && ember_by_names_functions (request->query->by), EMBER_NEEDS_SEARCH)
         | when (baseline != EMBER_BASELINE_NONE, EMBER_NEEDS_BASELINE)
         | when (baseline != EMBER_BASELINE_NONE && baseline != EMBER_BASELINE_CALLS, EMBER_NEEDS_TOTALS)
         | when (ember_opener_get_previous_run (self->opener) != NULL, EMBER_NEEDS_PREVIOUS_RUN)
         | when (ember_comparison_find_own_baseline (profile) != NULL, EMBER_NEEDS_OWN_BASELINE)
         | when (request->query->idle_patterns != NULL, EMBER_NEEDS_IDLE_MARKS)
         | when (request->query->own_patterns != NULL || request->query->library_patterns != NULL,
                 EMBER_NEEDS_ORIGIN_MARKS)
         | when (ember_view_can_go_back (self->view), EMBER_NEEDS_BACK)
         | when (ember_view_can_go_forward (self->view), EMBER_NEEDS_FORWARD);
}

void
ember_window_update_actions (EmberWindow *self)
{
  EmberNeeds met = when (ember_opener_is_loading (self->opener), EMBER_NEEDS_LOADING)
                   | when (!ember_worker_is_busy (self->exporter), EMBER_NEEDS_NO_EXPORT);

  if (ember_view_get_document (self->view) != NULL)
    met |= check_document (self);

  ember_window_update_options (self, met);

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const EmberAction *entry = tables[i]; entry->name != NULL; entry++)
      {
        GSimpleAction *action =
            G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), entry->name));

        g_simple_action_set_enabled (action, (entry->needs & ~met) == 0);
        if (entry->get_state != NULL)
          g_simple_action_set_state (action, entry->get_state (self));
      }
}

static void
activate_cb (GSimpleAction *action, GVariant *parameter, EmberWindow *self)
{
  const EmberAction *entry = g_object_get_data (G_OBJECT (action), "entry");

  entry->activate (self, parameter);
}

static void
add_action (EmberWindow *self, const EmberAction *entry)
{
  const GVariantType *type = entry->parameter_type != NULL ? G_VARIANT_TYPE (entry->parameter_type) : NULL;
  g_autoptr (GSimpleAction) action =
      entry->get_state != NULL ? g_simple_action_new_stateful (entry->name, type, entry->get_state (self))
                               : g_simple_action_new (entry->name, type);

  g_object_set_data (G_OBJECT (action), "entry", (gpointer) entry);
  g_signal_connect_object (action, "activate", G_CALLBACK (activate_cb), self, 0);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
}

void
ember_window_init_actions (EmberWindow *self)
{
  static const char *const signals[] = { "query-changed",   "baseline-changed", "search-changed",
                                         "result-changed",  "mode-changed",     "selection-changed",
                                         "listing-changed", "drag-ended",       "history-changed" };
  g_autoptr (GAction) show_panel = g_settings_create_action (ember_settings_get (), "show-panel");

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const EmberAction *entry = tables[i]; entry->name != NULL; entry++)
      add_action (self, entry);
  g_action_map_add_action (G_ACTION_MAP (self), show_panel);
  ember_window_init_options (self);

  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_swapped (self->view, signals[i], G_CALLBACK (ember_window_update_actions), self);
}
