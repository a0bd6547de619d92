/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An action for each choice and switch in the table of options, named after it. Its state is the option's
 * value. */

#include "ember-window-private.h"

#include "ember-settings.h"

/* What an option needs of the view, besides the features of the profile that its row names. */
static const struct
{
  const char *name;
  EmberNeeds needs;
} extra_needs[] = {
  { "state", EMBER_NEEDS_STATES },        { "hide-scheduler", EMBER_NEEDS_STATES },
  { "follow-waits", EMBER_NEEDS_STATES }, { "rest", EMBER_NEEDS_PART },
  { "base-rest", EMBER_NEEDS_PART },      { "shares", EMBER_NEEDS_TOTALS },
  { "side", EMBER_NEEDS_BASELINE },
};

static gboolean
has_action (const EmberOption *option)
{
  return (option->part & EMBER_REQUEST_SHOWN)
         && (option->kind == &ember_value_choice || option->kind == &ember_value_switch);
}

static GVariant *
get_state (EmberWindow *self, const EmberOption *option)
{
  guint value = *(guint *) ember_option_get_field (option, ember_view_get_request (self->view));

  return option->kind == &ember_value_switch ? g_variant_new_boolean (value)
                                             : g_variant_new_string (option->choices[value]);
}

static void
prefer_metric_with_states (EmberQuery *query, const EmberProfile *profile)
{
  for (guint32 i = 0;
       i < profile->n_metrics
       && !(profile->metrics[ember_query_find_metric (query, profile)].flags & EMBER_METRIC_STATES);
       i++)
    if (profile->metrics[i].flags & EMBER_METRIC_STATES)
      ember_query_set_metric (query, i > 0 || query->graft ? profile->metrics[i].name : NULL);
}

/* The chart opens on the range that the graph showed, and that zoom ends when it closes; unless the
 * user has zoomed elsewhere. */
static void
follow_mode (EmberRequest *edited, EmberViewKind old_mode, const EmberProfile *profile)
{
  gboolean is_chart = edited->view.view == EMBER_VIEW_CHART;
  EmberRange selected = ember_range_clamp (edited->query->range, profile);
  EmberRange whole = ember_range_clamp (EMBER_RANGE_ALL, profile);

  if (edited->view.view == EMBER_VIEW_HOTCOLD && old_mode != EMBER_VIEW_HOTCOLD)
    prefer_metric_with_states (edited->query, profile);

  if (is_chart != (old_mode == EMBER_VIEW_CHART) && selected.start_ns < selected.end_ns
      && ember_range_equal (edited->visible, is_chart ? whole : selected))
    edited->visible = is_chart ? selected : whole;
}

static void
activate_cb (GSimpleAction *action, GVariant *parameter, EmberWindow *self)
{
  const EmberOption *option = ember_option_find (g_action_get_name (G_ACTION (action)));
  g_autoptr (EmberRequest) request = ember_view_edit (self->view);
  gboolean *field = ember_option_get_field (option, request);

  if (option->kind == &ember_value_switch)
    *field = !*field;
  else if (!ember_option_parse (option, request, g_variant_get_string (parameter, NULL), NULL))
    return;

  follow_mode (request, ember_view_get_mode (self->view), ember_view_get_profile (self->view));
  ember_settings_keep_option (option, request);

  /* Other programs can activate any action, also to a request that contradicts itself. */
  if (ember_request_check (request, NULL))
    ember_view_apply (self->view, g_steal_pointer (&request));
}

void
ember_window_init_options (EmberWindow *self)
{
  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (has_action (option))
      {
        g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
            option->name, option->kind == &ember_value_switch ? NULL : G_VARIANT_TYPE_STRING,
            get_state (self, option));

        g_signal_connect_object (action, "activate", G_CALLBACK (activate_cb), self, 0);
        g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
      }
}

void
ember_window_update_options (EmberWindow *self, EmberNeeds met)
{
  const EmberProfile *profile = ember_view_get_profile (self->view);

  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (has_action (option))
      {
        GSimpleAction *action =
            G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), option->name));
        gboolean is_enabled = profile != NULL && (option->needs & ~profile->features) == 0;

        for (gsize i = 0; i < G_N_ELEMENTS (extra_needs); i++)
          if (g_str_equal (extra_needs[i].name, option->name) && (extra_needs[i].needs & ~met) != 0)
            is_enabled = FALSE;

        g_simple_action_set_enabled (action, is_enabled);
        g_simple_action_set_state (action, get_state (self, option));
      }
}
