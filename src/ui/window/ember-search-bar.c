/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-search-bar.h"

#include <glib/gi18n.h>

#include "ember-describe.h"
#include "ember-menus.h"
#include "ember-strv.h"
#include "ember-units.h"

struct _EmberSearchBar
{
  EmberPane parent_instance;

  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkToggleButton *regex_button;
  GtkLabel *status;

  char *mistake; /* why the entry's text is no search */
};

G_DEFINE_FINAL_TYPE (EmberSearchBar, ember_search_bar, EMBER_TYPE_PANE)

static char *
describe_matches (const EmberResult *result)
{
  g_autofree char *weight = NULL;
  g_autofree char *share = NULL;

  if (result == NULL || result->search == NULL
      || !ember_profile_has (result->graph->profile, EMBER_FEATURE_STACKS))
    return NULL;
  if (result->matched_change.before != 0)
    return ember_describe_sides (&result->comparison->scaling, &result->matched_change);
  if (result->matched_weight == 0)
    return g_strdup (_ ("No matches"));

  weight = ember_format_weight (result->graph->metric, result->matched_weight);
  share =
      ember_format_share (result->matched_weight, ember_callgraph_get_total (result->graph, EMBER_ROOT_NODE));

  /* Translators: a percentage, and the same as a time, a size or a count. */
  return g_strdup_printf (_ ("%s matched (%s)"), share, weight);
}

static void
update_status (EmberSearchBar *self)
{
  g_autofree char *matches = describe_matches (ember_view_get_result (ember_pane_get_view (self)));

  gtk_label_set_text (self->status, self->mistake != NULL ? _ ("Invalid expression") : matches);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), self->mistake);
  if (self->mistake != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
}

static void
edited_cb (EmberSearchBar *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  EmberSearchKind kind =
      gtk_toggle_button_get_active (self->regex_button) ? EMBER_SEARCH_REGEX : EMBER_SEARCH_TEXT;
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberSearch) search = *text != '\0' ? ember_search_new (text, kind, &error) : NULL;

  ember_str_set (&self->mistake, error != NULL ? error->message : NULL);

  /* An expression is invalid halfway through typing it, so the last good one stays. */
  if (error == NULL)
    ember_view_set_search (ember_pane_get_view (self), text, kind == EMBER_SEARCH_REGEX);

  update_status (self);
}

/* A search can also come from the command line, and goes with its document. */
static void
show_search (EmberSearchBar *self)
{
  const EmberRequest *request = ember_view_get_request (ember_pane_get_view (self));
  const char *text = request->search != NULL ? request->search : "";

  /* The entry reports at once that it is empty, which it is on the way to any new text. */
  g_signal_handlers_block_by_func (self->entry, edited_cb, self);
  g_signal_handlers_block_by_func (self->regex_button, edited_cb, self);
  if (!g_str_equal (text, gtk_editable_get_text (self->entry)))
    gtk_editable_set_text (self->entry, text);
  if (request->search != NULL)
    {
      gtk_toggle_button_set_active (self->regex_button, request->search_is_regex);
      gtk_search_bar_set_search_mode (self->bar, TRUE);
    }
  g_signal_handlers_unblock_by_func (self->regex_button, edited_cb, self);
  g_signal_handlers_unblock_by_func (self->entry, edited_cb, self);

  g_clear_pointer (&self->mistake, g_free);
  update_status (self);
}

static void
next_cb (EmberSearchBar *self)
{
  /* The entry reports an edit only after a pause. */
  edited_cb (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.find-next", NULL);
}

static void
previous_cb (EmberSearchBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.find-previous", NULL);
}

void
ember_search_bar_set_open (EmberSearchBar *self, gboolean is_open)
{
  gtk_search_bar_set_search_mode (self->bar, is_open);
  if (is_open)
    {
      /* The bar slides in from the next frame on, and until then the entry would miss what is typed. */
      gtk_widget_realize (GTK_WIDGET (gtk_editable_get_delegate (self->entry)));
      gtk_widget_grab_focus (GTK_WIDGET (self->entry));
      gtk_editable_select_region (self->entry, 0, -1);
    }
}

GtkSearchBar *
ember_search_bar_get_bar (EmberSearchBar *self)
{
  return self->bar;
}

static void
ember_search_bar_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "search-changed", G_CALLBACK (show_search));
  ember_pane_observe (pane, "result-changed", G_CALLBACK (update_status));
}

static void
ember_search_bar_finalize (GObject *object)
{
  g_free (EMBER_SEARCH_BAR (object)->mistake);

  G_OBJECT_CLASS (ember_search_bar_parent_class)->finalize (object);
}

static void
ember_search_bar_class_init (EmberSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_search_bar_finalize;
  EMBER_PANE_CLASS (klass)->attach = ember_search_bar_attach;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, EmberSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, EmberSearchBar, regex_button);
  gtk_widget_class_bind_template_child (widget_class, EmberSearchBar, status);
  ember_menu_class_bind_deferred (widget_class, (const char *[]){ "matches_menu", NULL });
  gtk_widget_class_bind_template_callback (widget_class, edited_cb);
  gtk_widget_class_bind_template_callback (widget_class, next_cb);
  gtk_widget_class_bind_template_callback (widget_class, previous_cb);
}

static void
ember_search_bar_init (EmberSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);

  /* Mirrored, ".*" would read "*.". */
  gtk_widget_set_direction (gtk_button_get_child (GTK_BUTTON (self->regex_button)), GTK_TEXT_DIR_LTR);
}
