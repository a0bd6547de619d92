/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-preview.h"
#include "ember-settings.h"
#include "ember-window-test.h"

typedef struct
{
  EmberWindow *window;
  GtkWindow *dialog;
  GtkPicture *picture;
} Fixture;

/* The height of the preview, once it is drawn. */
static int
get_preview_height (Fixture *fixture)
{
  ember_ui_wait_idle ();
  g_assert_nonnull (gtk_picture_get_paintable (fixture->picture));

  return gdk_paintable_get_intrinsic_height (gtk_picture_get_paintable (fixture->picture));
}

static gpointer
find_row (Fixture *fixture, const char *title)
{
  GtkWidget *label = ember_ui_find_text (fixture->dialog, title);

  return label != NULL ? gtk_widget_get_ancestor (label, ADW_TYPE_PREFERENCES_ROW) : NULL;
}

static void
choose_format (Fixture *fixture, const char *id)
{
  adw_combo_row_set_selected (find_row (fixture, "Format"),
                              ember_export_find_format (id, NULL) - ember_export_get_formats ());
  ember_ui_wait_idle ();
  ember_ui_wait_painted (GTK_WIDGET (fixture->dialog));
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = ember_window_test_write_trace ("export.json", 10, 200);

  g_settings_reset (ember_settings_get (), "export-format");
  fixture->window = ember_window_test_new (path);
  ember_window_test_activate (fixture->window, "export");
  fixture->dialog = ember_window_test_find_dialog (fixture->window);
  fixture->picture =
      ember_ui_find (ember_ui_find (fixture->dialog, EMBER_TYPE_EXPORT_PREVIEW), GTK_TYPE_PICTURE);
  ember_ui_focus_window (fixture->dialog);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  ember_ui_close (fixture->dialog);
  ember_ui_close (GTK_WINDOW (fixture->window));
}

static void
test_preview_follows (Fixture *fixture, gconstpointer data)
{
  int with_timeline = get_preview_height (fixture);
  int without_timeline;

  ember_ui_click_on (find_row (fixture, "Timeline"));
  ember_ui_wait_until (get_preview_height (fixture) < with_timeline);
  without_timeline = get_preview_height (fixture);

  /* Of several quick changes, the last one shows. */
  gtk_editable_set_text (ember_ui_find (find_row (fixture, "Note"), GTK_TYPE_ENTRY), "one\ntwo\nthree");
  gtk_editable_set_text (ember_ui_find (find_row (fixture, "Note"), GTK_TYPE_ENTRY), "");
  g_assert_cmpint (get_preview_height (fixture), ==, without_timeline);

  gtk_editable_set_text (ember_ui_find (find_row (fixture, "Note"), GTK_TYPE_ENTRY), "Look at this");
  g_assert_cmpint (get_preview_height (fixture), >, without_timeline);

  /* The dialog closes while this is drawn. */
  gtk_editable_set_text (ember_ui_find (find_row (fixture, "Title"), GTK_TYPE_ENTRY), "Checkout");
}

static void
test_formats (Fixture *fixture, gconstpointer data)
{
  for (const EmberExportFormat *format = ember_export_get_formats (); format->id != NULL; format++)
    {
      gboolean is_picture = (format->flags & EMBER_EXPORT_PICTURE) != 0;
      AdwStatusPage *status = ember_ui_find (fixture->dialog, ADW_TYPE_STATUS_PAGE);

      choose_format (fixture, format->id);
      g_assert_cmpint (gtk_widget_get_mapped (GTK_WIDGET (fixture->picture)), ==, is_picture);
      g_assert_cmpint (find_row (fixture, "Note") != NULL, ==, is_picture);
      if (!is_picture)
        g_assert_cmpstr (adw_status_page_get_description (status), !=, "");

      g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (fixture->dialog)), <=, 1024);
      g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (fixture->dialog)), <=, 600);
    }
}

static void
test_defaults (Fixture *fixture, gconstpointer data)
{
  g_autofree char *command = NULL;

  g_assert_null (find_row (fixture, "Mark the Selection"));
  ember_window_test_activate (fixture->window, "copy-picture-command");
  command = ember_ui_dup_clipboard ();
  g_assert_nonnull (strstr (command, " --timeline "));
  g_assert_null (strstr (command, "--max-depth"));
}

static void
test_quotes_overview (Fixture *fixture, gconstpointer data)
{
  GtkEditable *note = ember_ui_find_id (fixture->dialog, "note");

  gtk_widget_activate_action (GTK_WIDGET (fixture->dialog), "dialog.quote-overview", NULL);
  ember_ui_wait_until (strstr (gtk_editable_get_text (note), " accounts for ") != NULL);
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add ("/export-dialog/preview-follows", Fixture, NULL, set_up, test_preview_follows, tear_down);
  g_test_add ("/export-dialog/formats", Fixture, NULL, set_up, test_formats, tear_down);
  g_test_add ("/export-dialog/defaults", Fixture, NULL, set_up, test_defaults, tear_down);
  g_test_add ("/export-dialog/quotes-overview", Fixture, NULL, set_up, test_quotes_overview, tear_down);
  return g_test_run ();
}
