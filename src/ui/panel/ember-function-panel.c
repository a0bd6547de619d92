/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-function-panel.h"

#include <glib/gi18n.h>

#include "ember-callers-page.h"
#include "ember-durations-page.h"
#include "ember-plain.h"
#include "ember-source-page.h"

struct _EmberFunctionPanel
{
  EmberPane parent_instance;

  GtkWidget *content;
  GtkWidget *empty_label;
  GtkLabel *name_label;
  GtkLabel *place_label;
  GtkStack *pages;
};

G_DEFINE_FINAL_TYPE (EmberFunctionPanel, ember_function_panel, EMBER_TYPE_PANE)

static const char *
get_last_component (const EmberProfile *profile, EmberStringId path)
{
  const char *text = ember_profile_get_string (profile, path);
  const char *slash = strrchr (text, '/');

  return slash != NULL && slash[1] != '\0' ? slash + 1 : text;
}

static char *
describe_place (const EmberSubject *subject)
{
  const EmberProfile *profile = subject->result->plain->profile;
  const EmberFrame *frame = &profile->frames[subject->row.frame];
  GString *text = g_string_new (subject->is_selected ? "" : _ ("Heaviest by itself"));

  if (subject->row.frame == EMBER_FRAME_NONE)
    ember_plain_append_part (text, _ ("Not in this view"));
  else if (ember_by_names_functions (subject->result->plain->query->by))
    {
      ember_plain_append_part (
          text, frame->category != EMBER_CATEGORY_CODE ? ember_category_get_label (frame->category) : "");
      ember_plain_append_part (text, get_last_component (profile, frame->module));
      ember_plain_append_part (text, get_last_component (profile, frame->file));
      if (frame->file != 0 && frame->first_line > 0)
        g_string_append_printf (text, ":%u", frame->first_line);
    }

  return g_string_free (text, FALSE);
}

static void
update_heading (EmberFunctionPanel *self)
{
  g_autoptr (EmberSubject) subject = ember_subject_new (ember_pane_get_view (self));
  g_autofree char *place = subject != NULL ? describe_place (subject) : NULL;

  gtk_widget_set_visible (self->content, subject != NULL);
  gtk_widget_set_visible (self->empty_label, subject == NULL);
  if (subject == NULL)
    return;

  ember_plain_set_line (self->name_label, subject->name);
  ember_plain_set_line (self->place_label, place);
}

static void
ember_function_panel_attach (EmberPane *pane)
{
  GtkWidget *pages = GTK_WIDGET (EMBER_FUNCTION_PANEL (pane)->pages);

  ember_pane_observe (pane, "result-changed", G_CALLBACK (update_heading));
  ember_pane_observe (pane, "selection-changed", G_CALLBACK (update_heading));

  for (GtkWidget *page = gtk_widget_get_first_child (pages); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    g_object_set (page, "view", ember_pane_get_view (pane), NULL);
}

static void
ember_function_panel_class_init (EmberFunctionPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = ember_function_panel_attach;

  g_type_ensure (EMBER_TYPE_CALLERS_PAGE);
  g_type_ensure (EMBER_TYPE_DURATIONS_PAGE);
  g_type_ensure (EMBER_TYPE_SOURCE_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-function-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberFunctionPanel, content);
  gtk_widget_class_bind_template_child (widget_class, EmberFunctionPanel, empty_label);
  gtk_widget_class_bind_template_child (widget_class, EmberFunctionPanel, name_label);
  gtk_widget_class_bind_template_child (widget_class, EmberFunctionPanel, place_label);
  gtk_widget_class_bind_template_child (widget_class, EmberFunctionPanel, pages);
}

static void
ember_function_panel_init (EmberFunctionPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
