/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-summary-dialog.h"

#include <glib/gi18n.h>

#include "ember-file-summary.h"
#include "ember-plain.h"

/* Of each list; a trace can lack the symbols of thousands of modules. */
#define MAX_ROWS 100
#define MAX_LINES 8

struct _EmberSummaryDialog
{
  AdwWindow parent_instance;

  AdwPreferencesGroup *warnings;
  AdwPreferencesGroup *facts;
  AdwPreferencesGroup *advice;
};

G_DEFINE_FINAL_TYPE (EmberSummaryDialog, ember_summary_dialog, ADW_TYPE_WINDOW)

/* Both are plain text. @label may be NULL. */
static void
add_row (AdwPreferencesGroup *group, const char *label, const char *value)
{
  g_autofree char *title = ember_plain_dup_line (label != NULL ? label : "");
  g_autofree char *text = ember_plain_dup_lines (value);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 18, "css-classes",
                              (const char *[]){ "summary-line", NULL }, NULL);

  if (label != NULL)
    gtk_box_append (box,
                    g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", 20, "max-width-chars", 20,
                                  "css-classes", (const char *[]){ "dim-label", NULL }, NULL));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "hexpand",
                                     TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines",
                                     MAX_LINES, "ellipsize", PANGO_ELLIPSIZE_END, "selectable", TRUE,
                                     "can-focus", FALSE, NULL));
  adw_preferences_group_add (
      group, g_object_new (ADW_TYPE_PREFERENCES_ROW, "child", box, "activatable", FALSE, NULL));
  gtk_widget_show (GTK_WIDGET (group));
}

static void
add_rows (AdwPreferencesGroup *group, const char *label, const GPtrArray *values)
{
  guint n_more = values->len - MIN (values->len, MAX_ROWS);
  g_autofree char *more = g_strdup_printf (ngettext ("and %u more", "and %u more", n_more), n_more);

  for (guint i = 0; i < values->len - n_more; i++)
    add_row (group, label, values->pdata[i]);
  if (n_more > 0)
    add_row (group, label, more);
}

static void
ember_summary_dialog_class_init (EmberSummaryDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/emberline/Emberline/ember-summary-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryDialog, warnings);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryDialog, facts);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryDialog, advice);
}

static void
ember_summary_dialog_init (EmberSummaryDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
ember_summary_dialog_new (GtkWindow *parent, const EmberProfile *profile)
{
  static const EmberFeature features[] = { EMBER_FEATURE_STACKS, EMBER_FEATURE_TIMELINE, EMBER_FEATURE_STATES,
                                           EMBER_FEATURE_CALLS, EMBER_FEATURE_LINES };
  EmberSummaryDialog *self = g_object_new (EMBER_TYPE_SUMMARY_DIALOG, "transient-for", parent, NULL);
  g_autoptr (GArray) lines = ember_file_summary_collect (profile);

  add_rows (self->warnings, NULL, profile->warnings);
  add_rows (self->warnings, _ ("No symbols for"), profile->missing_modules);

  for (guint i = 0; i < lines->len; i++)
    add_row (self->facts, g_array_index (lines, EmberFileSummaryLine, i).label,
             g_array_index (lines, EmberFileSummaryLine, i).value);

  for (guint i = 0; i < G_N_ELEMENTS (features); i++)
    if (!ember_profile_has (profile, features[i]) && ember_profile_get_advice (profile, features[i]) != NULL)
      add_row (self->advice, NULL, ember_profile_get_advice (profile, features[i]));

  return GTK_WINDOW (self);
}
