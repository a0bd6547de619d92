/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-settings.h"
#include "ember-window-test.h"

#define BUSY "sh -c 'echo ready in $PWD; while :; do :; done'"
#define STUBBORN "trap '' TERM; sleep 0.5; echo ready; sleep 60"

static GtkWindow *
open_dialog (EmberWindow *window, const char *command)
{
  GtkWindow *dialog;

  ember_window_test_activate (window, "record");
  dialog = ember_window_test_find_dialog (window);
  gtk_editable_set_text (ember_ui_find_id (dialog, "command_entry"), command);
  ember_ui_focus_window (dialog);
  ember_ui_wait_painted (GTK_WIDGET (dialog));

  return dialog;
}

static gboolean
has_output (GtkWindow *dialog, const char *part)
{
  g_autofree char *text = NULL;

  g_object_get (gtk_text_view_get_buffer (ember_ui_find_id (dialog, "output_view")), "text", &text, NULL);
  return strstr (text, part) != NULL;
}

static const EmberResult *
wait_for_result (EmberWindow *window)
{
  ember_ui_wait_until (ember_window_test_find_dialog (window) == NULL);
  return ember_window_test_settle (window);
}

static gboolean
can_record (void)
{
  g_autofree char *path = ember_test_dup_scratch ("trial.data");

  if (ember_test_run_cli (NULL, NULL, "record", "-o", path, "true", NULL) == 0)
    return TRUE;

  g_test_skip ("This system allows no recording");
  return FALSE;
}

static void
force_stop (EmberWindow *window, const char *command)
{
  GtkWindow *dialog = open_dialog (window, command);

  ember_ui_press_keys ("Return");
  ember_ui_wait_until (has_output (dialog, "ready"));
  ember_ui_press_keys ("Escape");
  g_assert_nonnull (ember_ui_find_text (dialog, "Force Stop"));
  ember_ui_press_keys ("Escape");
}

static void
test_stop (void)
{
  g_autofree char *folder = ember_test_dup_scratch ("");
  g_autofree char *expected = g_strconcat ("ready in ", folder, NULL);
  EmberWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;

  g_settings_set (ember_settings_get (), "record-folder", "^ay", folder);
  window = ember_window_test_new (NULL);
  dialog = open_dialog (window, BUSY);
  g_assert_null (ember_ui_find_text (dialog, "Previous Run"));
  ember_ui_press_keys ("Return");
  ember_ui_wait_until (has_output (dialog, expected));
  ember_ui_wait_until (!g_str_equal (gtk_label_get_text (ember_ui_find_id (dialog, "time_label")), "0:00"));

  ember_ui_click_on (ember_ui_find_id (dialog, "stop_button"));
  g_assert_nonnull (ember_test_get_fact (wait_for_result (window)->document->profile, "recording_level"));

  /* The shell does not end when it is asked to; and then only its child does not. */
  force_stop (window, STUBBORN);
  g_assert_true (ember_test_has_warning (wait_for_result (window)->document->profile, "cut"));
  force_stop (window, "(" STUBBORN "); true");
  g_assert_nonnull (wait_for_result (window));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_again (void)
{
  g_autoptr (EmberDocument) first = NULL;
  EmberWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;

  window = ember_window_test_new (NULL);
  open_dialog (window, "sleep 0.1");
  ember_ui_press_keys ("Return");
  first = ember_document_ref (wait_for_result (window)->document);

  dialog = open_dialog (window, "sleep 0.2");
  ember_ui_click_on (ember_ui_find_text (dialog, "Previous Run"));
  ember_ui_click_on (ember_ui_find_id (dialog, "record_button"));
  g_assert_true (wait_for_result (window)->document != first);
  g_assert_true (ember_view_get_base (ember_window_get_view (window)) == first);

  open_dialog (window, "sleep 0.1");
  ember_ui_press_keys ("Return");
  g_assert_true (wait_for_result (window)->base != first);

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_failure (void)
{
  EmberWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;

  window = ember_window_test_new (NULL);
  dialog = open_dialog (window, "'unclosed");
  g_assert_false (gtk_widget_is_sensitive (ember_ui_find_id (dialog, "record_button")));

  gtk_editable_set_text (ember_ui_find_id (dialog, "command_entry"), "./absent");
  ember_ui_press_keys ("Return");
  ember_ui_wait_until (has_output (dialog, "./absent: No such file"));
  ember_ui_wait_until (ember_ui_find_text (dialog, "Nothing was recorded") != NULL);
  g_assert_true (ember_window_is_empty (window));

  gtk_editable_set_text (ember_ui_find_id (dialog, "command_entry"),
                         "sleep 0.1; printf 'bad\\377\\0end' >&2; exit 3");
  ember_ui_press_keys ("Return");
  ember_ui_wait_until (ember_ui_find_text (dialog, "ended with status 3") != NULL);
  g_assert_true (has_output (dialog, "end"));
  g_assert_nonnull (ember_window_test_settle (window));

  ember_ui_close (dialog);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_closed_while_recording (void)
{
  g_autofree char *flag = ember_test_dup_scratch ("stopped");
  g_autofree char *command =
      g_strdup_printf ("trap 'touch %s; exit' TERM; echo ready; while :; do :; done", flag);
  EmberWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;

  window = ember_window_test_new (NULL);
  dialog = open_dialog (window, command);
  ember_ui_press_keys ("Return");
  ember_ui_wait_until (has_output (dialog, "ready"));
  ember_ui_close (GTK_WINDOW (window));
  ember_ui_wait_until (g_file_test (flag, G_FILE_TEST_EXISTS));
}

static void
test_sandbox (void)
{
  EmberWindow *window = ember_window_test_new (NULL);
  g_autofree char *copied = NULL;
  GtkWindow *dialog;

  g_setenv ("FLATPAK_ID", "org.emberline.Emberline", TRUE);
  dialog = open_dialog (window, "./app -v");
  g_assert_nonnull (ember_ui_find_text (dialog, "sandbox"));
  g_assert_false (gtk_widget_get_visible (ember_ui_find_id (dialog, "record_button")));

  ember_ui_click_on (ember_ui_find (ember_ui_find_id (dialog, "sandbox_box"), GTK_TYPE_BUTTON));
  copied = ember_ui_dup_clipboard ();
  g_assert_true (g_pattern_match_simple (
      "perf record *--user-callchains * -- ./app -v; perf script * > perf.txt", copied));

  g_unsetenv ("FLATPAK_ID");
  ember_ui_close (dialog);
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/record/stop", test_stop);
  g_test_add_func ("/record/again", test_again);
  g_test_add_func ("/record/failure", test_failure);
  g_test_add_func ("/record/closed-while-recording", test_closed_while_recording);
  g_test_add_func ("/record/sandbox", test_sandbox);

  return g_test_run ();
}
