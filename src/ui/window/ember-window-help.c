/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The actions that explain: the file's summary, the keys and the manual. */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-manual.h"
#include "ember-shortcuts.h"
#include "ember-summary-dialog.h"

/* The caller unrefs the builder, which has a "dialog". */
static GtkBuilder *
present_dialog (EmberWindow *self, const char *resource)
{
  GtkBuilder *builder = gtk_builder_new_from_resource (resource);
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));

  gtk_window_set_transient_for (dialog, GTK_WINDOW (self));
  gtk_window_present (dialog);

  return builder;
}

static void
summary (EmberWindow *self, GVariant *parameter)
{
  ember_notices_set (self->notices, EMBER_NOTICE_WARNINGS, NULL);
  gtk_window_present (ember_summary_dialog_new (GTK_WINDOW (self), ember_view_get_profile (self->view)));
}

static void
shortcuts (EmberWindow *self, GVariant *parameter)
{
  g_autoptr (GtkBuilder) builder = present_dialog (self, "/org/emberline/Emberline/shortcuts.ui");

  ember_shortcuts_list (ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, "page")));
}

static void
show_manual (EmberWindow *self, const char *page, const char *section)
{
  g_autofree char *text = ember_manual_read (page);
  g_autofree char *part = text != NULL ? ember_manual_dup_section (text, section) : NULL;
  g_autoptr (GtkBuilder) builder = NULL;

  if (text == NULL)
    {
      ember_window_report (self, _ ("The manual is not installed."));
      return;
    }

  builder = present_dialog (self, "/org/emberline/Emberline/manual.ui");
  ember_manual_append (GTK_BOX (gtk_builder_get_object (builder, "page")), part);
}

static void
help (EmberWindow *self, GVariant *parameter)
{
  show_manual (self, "window.md", "");
}

static void
how_to_record (EmberWindow *self, GVariant *parameter)
{
  show_manual (self, "recording.md", g_variant_get_string (parameter, NULL));
}

static void
toast (EmberWindow *self, GVariant *parameter)
{
  ember_window_tell (self, g_variant_get_string (parameter, NULL));
}

const EmberAction ember_window_help_actions[] = {
  { "summary", summary, EMBER_NEEDS_DOCUMENT }, { "shortcuts", shortcuts }, { "help", help },
  { "how-to-record", how_to_record, 0, "s" },   { "toast", toast, 0, "s" }, { NULL },
};
