/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-panel.h"

#include <glib/gi18n.h>

#include "ember-call-section.h"
#include "ember-callers-page.h"
#include "ember-durations-page.h"
#include "ember-name.h"
#include "ember-overview-page.h"
#include "ember-plain.h"
#include "ember-source-page.h"

struct _EmberPanel
{
  EmberPane parent_instance;

  GtkWidget *content;
  GtkWidget *overview;
  GtkLabel *name_label;
  GtkLabel *place_label;
  GtkStack *pages;
};

G_DEFINE_FINAL_TYPE (EmberPanel, ember_panel, EMBER_TYPE_PANE)

static const char *
get_last_component (const EmberProfile *profile, EmberStringId path)
{
  const char *text = ember_profile_get_string (profile, path);
  const char *slash = strrchr (text, '/');

  return slash != NULL && slash[1] != '\0' ? slash + 1 : text;
}

static char *
describe_place (const EmberSubject *subject, const char *qualifier)
{
  const EmberProfile *profile = subject->result->plain->profile;
  const EmberFrame *frame = &profile->frames[subject->row.frame];
  GString *text = g_string_new (NULL);

  if (subject->row.frame == EMBER_FRAME_NONE)
    ember_plain_append_part (text, !ember_weight_is_zero (&subject->before.total) ? _ ("Only in the baseline")
                                                                                  : _ ("Not in this view"));
  ember_plain_append_part (text, qualifier);

  if (ember_by_names_functions (subject->result->plain->query->by))
    {
      const char *module = get_last_component (profile, frame->module);

      ember_plain_append_part (
          text, frame->category != EMBER_CATEGORY_CODE ? ember_category_get_label (frame->category) : "");
      ember_plain_append_part (text, g_str_has_prefix (qualifier, module) ? "" : module);
      ember_plain_append_part (text, get_last_component (profile, frame->file));
      if (frame->file != 0 && frame->first_line > 0)
        g_string_append_printf (text, ":%u", frame->first_line);
    }

  return g_string_free (text, FALSE);
}

static void
add_page (EmberPanel *self, GType type, const char *name, const char *title)
{
  GtkWidget *page = g_object_new (type, NULL);

  g_object_set (page, "view", ember_pane_get_view (self), NULL);
  gtk_stack_add_titled (self->pages, page, name, title);
}

/* Only when a function is first selected: the source view alone would add a tenth to the launch. */
static void
ensure_pages (EmberPanel *self)
{
  if (gtk_stack_get_visible_child (self->pages) != NULL)
    return;

  add_page (self, EMBER_TYPE_CALLERS_PAGE, "callers", _ ("Callers"));
  add_page (self, EMBER_TYPE_DURATIONS_PAGE, "durations", _ ("Durations"));
  add_page (self, EMBER_TYPE_SOURCE_PAGE, "source", _ ("Source"));
}

static void
update_heading (EmberPanel *self)
{
  g_autoptr (EmberSubject) subject = ember_subject_new (ember_pane_get_view (self));
  gboolean has_selection = subject != NULL && subject->name != NULL;
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL
                       && gtk_widget_get_visible (self->content) != has_selection;
  g_auto (EmberName) name = { 0 };
  g_autofree char *place = NULL;
  gboolean is_function;

  if (has_selection)
    ensure_pages (self);
  gtk_widget_set_visible (self->content, has_selection);
  gtk_widget_set_visible (self->overview, !has_selection);

  /* The button that was pressed is gone. */
  if (had_focus)
    gtk_widget_child_focus (has_selection ? self->content : self->overview, GTK_DIR_TAB_FORWARD);
  if (!has_selection)
    return;

  is_function = ember_by_names_functions (subject->result->plain->query->by) && !subject->row.is_group;
  ember_name_init (&name, is_function ? subject->name : "");
  place = describe_place (subject, name.qualifier);
  ember_plain_set_line (self->name_label, is_function ? name.own : subject->name);
  ember_plain_set_tooltip (self->name_label, subject->name);
  ember_plain_set_line (self->place_label, place);
}

static void
show_overview_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_view_follow (ember_pane_get_view (widget), NULL);
}

static void
ember_panel_attach (EmberPane *pane)
{

  ember_pane_observe (pane, "result-changed", G_CALLBACK (update_heading));
  ember_pane_observe (pane, "selection-changed", G_CALLBACK (update_heading));

  g_object_set (EMBER_PANEL (pane)->overview, "view", ember_pane_get_view (pane), NULL);
}

static void
ember_panel_class_init (EmberPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = ember_panel_attach;

  g_type_ensure (EMBER_TYPE_CALL_SECTION);

  g_type_ensure (EMBER_TYPE_OVERVIEW_PAGE);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberPanel, content);
  gtk_widget_class_bind_template_child (widget_class, EmberPanel, overview);
  gtk_widget_class_bind_template_child (widget_class, EmberPanel, name_label);
  gtk_widget_class_bind_template_child (widget_class, EmberPanel, place_label);
  gtk_widget_class_bind_template_child (widget_class, EmberPanel, pages);
  gtk_widget_class_install_action (widget_class, "panel.show-overview", NULL, show_overview_action);
}

static void
ember_panel_init (EmberPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
