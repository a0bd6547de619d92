/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-query-bar.h"

#include <glib/gi18n.h>

#include "ember-label-keys.h"
#include "ember-menus.h"
#include "ember-plain.h"

/* In the Group menu, the labels' section follows those of the template. */
#define N_FIXED_SECTIONS 2

/* The table of labels offers the others. */
#define MAX_MENU_KEYS 12

struct _EmberQueryBar
{
  EmberPane parent_instance;

  GtkLabel *metric_label;
  GtkLabel *group_label;
  GtkWidget *follow_button;
  GMenu *metrics;
  GMenu *group_menu;
};

G_DEFINE_FINAL_TYPE (EmberQueryBar, ember_query_bar, EMBER_TYPE_PANE)

static void
update_offers (EmberQueryBar *self)
{
  const EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));

  gtk_widget_set_visible (self->follow_button,
                          profile != NULL && ember_profile_has (profile, EMBER_FEATURE_WAKEUPS));
  g_menu_remove_all (self->metrics);
  for (guint32 i = 0; profile != NULL && i < profile->n_metrics; i++)
    ember_menu_append_text (self->metrics, ember_metric_get_label (&profile->metrics[i]), "win.metric",
                            profile->metrics[i].name);
}

static void
list_label_keys (EmberQueryBar *self)
{
  const EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));
  const EmberLabelKeys *keys = profile != NULL ? ember_label_keys_get (profile) : NULL;
  g_autoptr (GMenu) items = g_menu_new ();

  if (g_menu_model_get_n_items (G_MENU_MODEL (self->group_menu)) > N_FIXED_SECTIONS)
    g_menu_remove (self->group_menu, N_FIXED_SECTIONS);
  if (keys == NULL || keys->n_keys == 0)
    return;

  g_menu_append (items, _ ("_Nothing"), "win.split-by::");
  for (guint i = 0; i < MIN (keys->n_keys, MAX_MENU_KEYS); i++)
    ember_menu_append_text (items, keys->keys[i].name, "win.split-by", keys->keys[i].name);
  g_menu_append_section (self->group_menu, _ ("Split By Label"), G_MENU_MODEL (items));
}

/* The button's accessible label says what it chooses, so its description says what is chosen. */
static void
set_choice (GtkLabel *label, const char *text)
{
  if (ember_label_update_text (label, text))
    gtk_accessible_update_property (
        GTK_ACCESSIBLE (gtk_widget_get_ancestor (GTK_WIDGET (label), GTK_TYPE_MENU_BUTTON)),
        GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

/* The buttons spell out all that differs from the plain view, as their menus hide it. */
static void
update_labels (EmberQueryBar *self)
{
  const EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));
  const EmberQuery *query = ember_view_get_query (ember_pane_get_view (self));

  const char *grouping[] = { NULL, _ ("By Process"), _ ("By Thread") };
  const char *by[] = { NULL, _ ("Files"), _ ("Modules"), _ ("Names") };
  guint32 metric = profile != NULL ? ember_query_find_metric (query, profile) : EMBER_NONE;
  g_autoptr (GString) text = NULL;

  if (metric == EMBER_NONE)
    return;

  text = g_string_new (NULL);
  ember_plain_append_part (text, ember_metric_get_label (&profile->metrics[metric]));

  set_choice (self->metric_label, text->str);

  g_string_truncate (text, 0);
  ember_plain_append_part (text, by[query->by]);
  ember_plain_append_part (text, grouping[query->grouping]);
  ember_plain_append_part (text, query->graft ? _ ("Grafted") : NULL);
  set_choice (self->group_label, text->len > 0 ? text->str : _ ("Group"));
}

static void
ember_query_bar_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "document-changed", G_CALLBACK (update_offers));
  ember_pane_observe (pane, "document-changed", G_CALLBACK (list_label_keys));
  ember_pane_observe (pane, "query-changed", G_CALLBACK (update_labels));
}

static void
ember_query_bar_class_init (EmberQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = ember_query_bar_attach;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, metric_label);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, group_label);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, metrics);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, follow_button);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryBar, group_menu);
  ember_menu_class_bind_deferred (widget_class,
                                  (const char *[]){ "filter_menu", "compare_menu", "looks_menu", NULL });
}

static void
ember_query_bar_init (EmberQueryBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
