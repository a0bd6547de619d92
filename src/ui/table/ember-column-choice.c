/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-column-choice.h"

#include <glib/gi18n.h>

#include "ember-settings.h"

static char *
dup_action_name (EmberColumn column)
{
  return g_strdelimit (g_strdup (ember_column_get_id (column)), "_", '-');
}

/* A comparison brings many columns, so most others make way. */
static gboolean
is_usual (EmberColumn column, const EmberTable *table)
{
  if (ember_column_is_text (column) || column == EMBER_COLUMN_CALLS)
    return TRUE;
  if (column == EMBER_COLUMN_TOTAL_BEFORE || column == EMBER_COLUMN_TOTAL_AFTER)
    return table->lists_nodes;
  if (table->lists_nodes && table->baseline != NULL)
    return ember_column_has (column, EMBER_COLUMN_IS_COMPARED)
           && ember_column_has (column, EMBER_COLUMN_IS_OF_TOTAL);

  return !ember_column_has (column, EMBER_COLUMN_IS_DETAIL)
         && ember_column_has (column, EMBER_COLUMN_IS_COMPARED) == (table->baseline != NULL);
}

static void
change_state_cb (GSimpleAction *action, GVariant *state, gpointer column)
{
  g_autoptr (GVariant) stored = g_settings_get_value (ember_settings_get (), EMBER_COLUMN_CHOICE_KEY);
  const char *changed = ember_column_get_id (GPOINTER_TO_UINT (column));
  GVariantBuilder builder;
  GVariantIter iter;
  gboolean is_wanted;
  const char *id;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a{sb}"));
  for (g_variant_iter_init (&iter, stored); g_variant_iter_next (&iter, "{&sb}", &id, &is_wanted);)
    if (!g_str_equal (id, changed))
      g_variant_builder_add (&builder, "{sb}", id, is_wanted);

  g_variant_builder_add (&builder, "{sb}", changed, g_variant_get_boolean (state));
  g_settings_set_value (ember_settings_get (), EMBER_COLUMN_CHOICE_KEY, g_variant_builder_end (&builder));
}

GActionGroup *
ember_column_choice_new_actions (void)
{
  GSimpleActionGroup *actions = g_simple_action_group_new ();

  for (const EmberColumn *next = ember_columns_for_people + 1; *next != EMBER_COLUMN_NONE; next++)
    {
      EmberColumn column = *next;
      g_autofree char *name = dup_action_name (column);
      g_autoptr (GSimpleAction) action =
          g_simple_action_new_stateful (name, NULL, g_variant_new_boolean (TRUE));

      g_signal_connect (action, "change-state", G_CALLBACK (change_state_cb), GUINT_TO_POINTER (column));
      g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
    }

  return G_ACTION_GROUP (actions);
}

void
ember_column_choice_apply (GActionGroup *actions, const EmberTable *table, gboolean has_waits,
                           EmberColumnWish *wishes)
{
  g_autoptr (GVariant) stored = g_settings_get_value (ember_settings_get (), EMBER_COLUMN_CHOICE_KEY);

  for (const EmberColumn *next = ember_columns_for_people + 1; *next != EMBER_COLUMN_NONE; next++)
    {
      EmberColumn column = *next;
      g_autofree char *name = dup_action_name (column);
      GSimpleAction *action = G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (actions), name));
      gboolean is_wanted = is_usual (column, table) && (has_waits || column != EMBER_COLUMN_OFF_CPU);
      gboolean is_chosen = g_variant_lookup (stored, ember_column_get_id (column), "b", &is_wanted);
      g_simple_action_set_state (action, g_variant_new_boolean (is_wanted));
      g_simple_action_set_enabled (action, ember_table_has_column (table, column));
      if (is_wanted)
        wishes[column] = is_chosen ? EMBER_WISH_CHOSEN : EMBER_WISH_USUAL;
    }
}

GMenuModel *
ember_column_choice_new_menu (void)
{
  GMenu *menu = g_menu_new ();

  for (const EmberColumn *next = ember_columns_for_people + 1; *next != EMBER_COLUMN_NONE; next++)
    {
      EmberColumn column = *next;
      g_autofree char *name = dup_action_name (column);
      g_autofree char *action = g_strconcat ("column.", name, NULL);
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (ember_columns[column].title), action);

      g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
      g_menu_append_item (menu, item);
    }

  return G_MENU_MODEL (menu);
}
