/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-menus.h"

#include "ember-text.h"

#define POPOVER_KEY "ember-popover"
#define MAX_LABEL_BYTES 80

/* A widget has one context menu at a time. It outlives its closing, as its action runs after that. */
static void
remove_popover (GtkWidget *widget)
{
  GtkWidget *popover = g_object_steal_data (G_OBJECT (widget), POPOVER_KEY);

  if (popover != NULL)
    {
      gtk_popover_popdown (GTK_POPOVER (popover));
      gtk_widget_unparent (popover);
    }
  g_signal_handlers_disconnect_by_func (widget, remove_popover, NULL);
}

void
ember_menu_popup (GtkWidget *widget, GMenuModel *model, double x, double y)
{
  GtkWidget *popover = gtk_popover_menu_new_from_model (model);

  remove_popover (widget);
  g_object_set_data (G_OBJECT (widget), POPOVER_KEY, popover);
  g_signal_connect (widget, "unrealize", G_CALLBACK (remove_popover), NULL);

  /* The widget's tooltip would cover the menu. */
  if (gtk_widget_get_has_tooltip (widget))
    g_object_bind_property (popover, "visible", widget, "has-tooltip", G_BINDING_INVERT_BOOLEAN);

  gtk_widget_set_parent (popover, widget);
  gtk_widget_set_halign (popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &(GdkRectangle){ x, y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (popover));
}

void
ember_menu_reposition (GtkWidget *widget)
{
  GtkPopover *popover = g_object_get_data (G_OBJECT (widget), POPOVER_KEY);

  if (popover != NULL)
    gtk_popover_present (popover);
}

void
ember_menu_popup_for_selection (GtkWidget *widget, GMenuModel *extra, double x, double y)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/emberline/Emberline/selection-menu.ui");
  GMenu *menu = G_MENU (gtk_builder_get_object (builder, "selection_menu"));

  if (extra != NULL)
    g_menu_prepend_section (menu, NULL, extra);

  ember_menu_popup (widget, G_MENU_MODEL (menu), x, y);
}

void
ember_menu_append_text (GMenu *menu, const char *text, const char *action, const char *target)
{
  g_autoptr (GString) label = g_string_new (NULL);
  g_autoptr (GMenuItem) item = NULL;

  ember_text_append_line (label, text, MAX_LABEL_BYTES);

  /* A single one would mark a mnemonic. */
  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}

static void
create_menu_cb (GtkMenuButton *button, gpointer model)
{
  if (gtk_menu_button_get_menu_model (button) == NULL)
    gtk_menu_button_set_menu_model (button, model);
}

void
ember_menu_button_defer (GtkMenuButton *button, GMenuModel *model)
{
  gtk_menu_button_set_create_popup_func (button, create_menu_cb, g_object_ref (model), g_object_unref);
}

void
ember_menu_class_bind_deferred (GtkWidgetClass *widget_class, const char *const *menu_ids)
{
  gtk_widget_class_bind_template_callback (widget_class, ember_menu_button_defer);
  for (; *menu_ids != NULL; menu_ids++)
    gtk_widget_class_bind_template_child_full (widget_class, *menu_ids, FALSE, 0);
}
