/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-source-page.h"

#include <glib/gi18n.h>

#include "ember-annotation.h"
#include "ember-chooser.h"
#include "ember-heat-gutter.h"
#include "ember-plain.h"
#include "ember-settings.h"
#include "ember-strv.h"

#define ROOTS_KEY "source-roots"

/* A profile does not say where a function ends. */
#define LINES_AFTER_LAST_COUNTED 3
#define LINES_WITHOUT_COUNTS 40

struct _EmberSourcePage
{
  EmberPanelPage parent_instance;

  GtkWidget *listing;
  GtkWidget *notice;
  GtkLabel *notice_label;
  GtkWidget *choose_button;
  GtkLabel *caption;
  GtkToggleButton *whole_button;
  GtkTextView *source_view;

  EmberHeatGutter *gutter;
  char *shown_text;
  char *shown_name;
};

G_DEFINE_FINAL_TYPE (EmberSourcePage, ember_source_page, EMBER_TYPE_PANEL_PAGE)

static GtkSourceBuffer *
get_buffer (EmberSourcePage *self)
{
  return GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (self->source_view));
}

static GtkSourceGutter *
get_left_gutter (EmberSourcePage *self)
{
  return gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->source_view), GTK_TEXT_WINDOW_LEFT);
}

static void
update_scheme (EmberSourcePage *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default ();

  gtk_source_buffer_set_style_scheme (get_buffer (self), gtk_source_style_scheme_manager_get_scheme (
                                                             schemes, is_dark ? "Adwaita-dark" : "Adwaita"));
}

/* Lowers @last_line to the last that there is. */
static char *
dup_lines (const char *text, guint32 first_line, guint32 *last_line)
{
  const char *start = text;
  const char *end = text;
  guint32 line = 0;

  for (; line < *last_line && *end != '\0'; line++)
    {
      if (line + 1 == first_line)
        start = end;
      end = strchrnul (end, '\n');
      end += *end == '\n';
    }

  *last_line = line;
  return line >= first_line ? g_strndup (start, end - start - (end[-1] == '\n')) : g_strdup ("");
}

static void
scroll_to_line (EmberSourcePage *self, guint32 index)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (get_buffer (self));
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (buffer, &iter, (int) MIN (index, G_MAXINT));
  gtk_text_buffer_place_cursor (buffer, &iter);
  gtk_text_view_scroll_to_mark (self->source_view, gtk_text_buffer_get_insert (buffer), 0, TRUE, 0, 0.4);
}

static const char *
choose_caption (const EmberAnnotation *annotation, const EmberQuery *query)
{
  if (annotation->lines->lines->len == 0)
    return _ ("There are no weights by line");
  if (annotation->lines->is_whole_profile && (!ember_range_is_all (query->range) || query->filters->len > 0))
    return _ ("Total and self, of the whole profile");

  return _ ("Total and self by line");
}

/* While only the weights change, the text and its scrolling stay. */
static void
show_source (EmberSourcePage *self, const EmberSubject *subject, const EmberAnnotation *annotation)
{
  gboolean can_cut =
      annotation->first_line > 0 && ember_by_names_functions (subject->result->plain->query->by);
  gboolean is_cut = can_cut && !gtk_toggle_button_get_active (self->whole_button);
  guint64 after = annotation->last_line > 0 ? (guint64) annotation->last_line + LINES_AFTER_LAST_COUNTED
                                            : (guint64) annotation->first_line + LINES_WITHOUT_COUNTS;
  guint32 first_line = is_cut ? annotation->first_line : 1;
  guint32 last_line = is_cut ? MIN (after, G_MAXUINT32) : G_MAXUINT32;
  g_autofree char *text = dup_lines (annotation->source->text, first_line, &last_line);
  guint32 focus_line = annotation->hot_line > 0 ? annotation->hot_line : annotation->first_line;

  gtk_widget_set_visible (GTK_WIDGET (self->whole_button), can_cut);
  gtk_label_set_text (self->caption, choose_caption (annotation, subject->result->request->query));
  ember_plain_set_tooltip (self->caption, annotation->file);
  ember_heat_gutter_show (self->gutter, annotation->lines, first_line, last_line);

  if (g_strcmp0 (text, self->shown_text) == 0 && g_strcmp0 (subject->name, self->shown_name) == 0)
    return;

  gtk_source_buffer_set_language (get_buffer (self),
                                  gtk_source_language_manager_guess_language (
                                      gtk_source_language_manager_get_default (), annotation->file, NULL));
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (get_buffer (self)), text, -1);
  scroll_to_line (self, MAX (focus_line, first_line) - first_line);

  g_free (self->shown_text);
  self->shown_text = g_steal_pointer (&text);
  ember_str_set (&self->shown_name, subject->name);
}

static char *
explain_absence (const EmberAnnotation *annotation, const EmberProfile *profile)
{
  g_autofree char *hot = g_strdup_printf (_ ("Its heaviest line is line %u."), annotation->hot_line);

  if (annotation->file == NULL)
    return g_strjoin (" ", _ ("The profile names no source file for this."),
                      ember_profile_has (profile, EMBER_FEATURE_LINES)
                          ? NULL
                          : ember_profile_get_advice (profile, EMBER_FEATURE_LINES),
                      NULL);

  return g_strjoin ("\n\n", annotation->source_error->message, annotation->hot_line > 0 ? hot : NULL, NULL);
}

static gpointer
annotate_run (gpointer input, EmberJob *job, GError **error)
{
  return ember_annotation_new (input, job, error);
}

static void
annotate_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberSourcePage *self = owner;
  const EmberSubject *subject = input;
  g_autoptr (EmberAnnotation) annotation = output;
  gboolean has_source = annotation != NULL && annotation->source != NULL;
  g_autofree char *notice = NULL;

  gtk_widget_set_visible (self->listing, has_source);
  gtk_widget_set_visible (self->notice, !has_source);
  if (has_source)
    {
      show_source (self, subject, annotation);
      return;
    }

  notice = annotation != NULL ? explain_absence (annotation, subject->result->plain->profile)
                              : g_strdup (error->message);
  ember_plain_set_lines (self->notice_label, notice);
  gtk_widget_set_visible (self->choose_button, annotation != NULL && annotation->file != NULL);
}

static const EmberWorkerFuncs annotate_funcs = {
  annotate_run,
  annotate_done_cb,
  (GDestroyNotify) ember_subject_free,
  (GDestroyNotify) ember_annotation_free,
};

/* After the remembered folders comes the profile's own, where relative names often lead. */
static void
ember_source_page_prepare (EmberPanelPage *page, EmberSubject *subject)
{
  g_auto (GStrv) remembered = g_settings_get_strv (ember_settings_get (), ROOTS_KEY);
  const char *location = subject->result->document->locations[0];
  g_autoptr (GStrvBuilder) roots = g_strv_builder_new ();
  g_autofree char *folder =
      location != NULL && g_path_is_absolute (location) ? g_path_get_dirname (location) : NULL;

  g_strv_builder_addv (roots, (const char **) remembered);
  if (folder != NULL)
    g_strv_builder_add (roots, folder);

  subject->source_roots = g_strv_builder_end (roots);
}

static void
folder_chosen (gpointer window, const char *const *locations)
{
  ember_settings_add_source_root (locations[0]);
}

static void
choose_folder_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GtkFileChooser *chooser =
      ember_chooser_new (GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Choose Source Folder"),
                         GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, folder_chosen);

  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

/* A source view is held by its renderers, and by the lines that its gutter painted last. The gutter lets go
 * of those only when it paints again, which without renderers is all that it does. */
static void
empty_gutter (EmberSourcePage *self)
{
  GtkWidget *gutter = GTK_WIDGET (get_left_gutter (self));
  g_autoptr (GtkSnapshot) snapshot = gtk_snapshot_new ();

  gtk_source_gutter_remove (GTK_SOURCE_GUTTER (gutter),
                            GTK_SOURCE_GUTTER_RENDERER (g_steal_pointer (&self->gutter)));
  GTK_WIDGET_GET_CLASS (gutter)->snapshot (gutter, snapshot);
}

static void
ember_source_page_dispose (GObject *object)
{
  EmberSourcePage *self = EMBER_SOURCE_PAGE (object);

  if (self->gutter != NULL)
    empty_gutter (self);

  g_clear_pointer (&self->shown_text, g_free);
  g_clear_pointer (&self->shown_name, g_free);

  G_OBJECT_CLASS (ember_source_page_parent_class)->dispose (object);
}

static void
ember_source_page_class_init (EmberSourcePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_source_page_dispose;
  EMBER_PANEL_PAGE_CLASS (klass)->funcs = &annotate_funcs;
  EMBER_PANEL_PAGE_CLASS (klass)->prepare = ember_source_page_prepare;

  gtk_source_init ();
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-source-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, listing);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, notice);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, notice_label);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, choose_button);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, caption);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, whole_button);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePage, source_view);
  gtk_widget_class_bind_template_callback (widget_class, ember_panel_page_refresh);

  gtk_widget_class_install_action (widget_class, "source.choose-folder", NULL, choose_folder_action);
}

static void
ember_source_page_init (EmberSourcePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->gutter = g_object_new (EMBER_TYPE_HEAT_GUTTER, NULL);
  gtk_source_gutter_insert (get_left_gutter (self), GTK_SOURCE_GUTTER_RENDERER (self->gutter), 0);
  gtk_source_buffer_set_highlight_matching_brackets (get_buffer (self), FALSE);
  gtk_widget_set_direction (GTK_WIDGET (self->source_view), GTK_TEXT_DIR_LTR);

  update_scheme (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (update_scheme), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (ember_settings_get (), "changed::" ROOTS_KEY,
                           G_CALLBACK (ember_panel_page_refresh), self, G_CONNECT_SWAPPED);
}
