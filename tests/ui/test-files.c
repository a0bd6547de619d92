/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Files into the window and out of it, and what happens when that is interrupted. */

#include <unistd.h>

#include "ember-command-line.h"
#include "ember-graph-pane.h"
#include "ember-window-test.h"

/* A load from it goes on until the pipe is closed. */
static char *
open_pipe (int fds[2])
{
  g_assert_no_errno (pipe (fds));

  return g_strdup_printf ("/dev/fd/%d", fds[0]);
}

static void
test_error (void)
{
  g_autofree char *bad = ember_test_write ("<b>&.bin", "\x01\x02\x03\xff\x00", 5);
  g_autofree char *good = ember_test_write ("good.folded", "a;b 3\n", -1);
  EmberWindow *window = ember_window_test_new (bad);

  g_assert_nonnull (ember_ui_find_text (window, "Could Not Be Opened"));
  g_assert_nonnull (ember_ui_find_text (window, "<b>&.bin: "));

  /* With a profile up, it stays. */
  ember_window_open (window, (const char *[]){ good, NULL });
  ember_window_test_settle (window);
  g_assert_null (ember_ui_find_text (window, "<b>&.bin: "));
  ember_window_open (window, (const char *[]){ bad, NULL });
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 3);
  g_assert_nonnull (ember_ui_find_text (window, "<b>&.bin: "));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_warning (void)
{
  g_autofree char *path = ember_window_test_write_trace ("cut.json", 100, 200);
  EmberWindow *window;

  g_assert_no_errno (truncate (path, 3001));
  window = ember_window_test_new (path);
  g_assert_nonnull (ember_ui_find_text (
      window, ember_view_get_profile (ember_window_get_view (window))->warnings->pdata[0]));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_recent (void)
{
  g_autofree char *path = ember_test_write ("my_<recent>.folded", "a;b 3\n", -1);
  EmberWindow *window = ember_window_test_new (path);

  ember_window_test_activate (window, "close-file");
  g_assert_null (ember_window_test_settle (window));
  ember_ui_click (ember_ui_find_text (window, "my_<recent>.folded"), 5, 5, 1);
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 3);

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_sample (void)
{
  EmberWindow *window = ember_window_test_new (NULL);

  ember_ui_click (ember_ui_find_text (window, "Try the Sample"), 5, 5, 1);
  g_assert_true (ember_callgraph_has_states (ember_window_test_settle (window)->graph));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_remembers (void)
{
  g_autofree char *path = ember_test_write ("remembered.folded", "a;b 3\n", -1);
  EmberWindow *first = ember_window_test_new (path);
  GtkWidget *graph = ember_ui_find (first, EMBER_TYPE_GRAPH_PANE);
  EmberWindow *second;

  /* The dividers find their places in the frame after the first. */
  ember_ui_wait_painted (graph);
  gtk_paned_set_position (GTK_PANED (gtk_widget_get_parent (graph)), 150);
  ember_window_test_activate (first, "order::alphabetical");
  ember_window_test_settle (first);
  gtk_window_close (GTK_WINDOW (first));

  second = ember_window_test_new (path);
  graph = ember_ui_find (second, EMBER_TYPE_GRAPH_PANE);
  ember_ui_wait_until (ABS (gtk_widget_get_height (graph) - 150) <= 1);
  g_assert_cmpint (ember_view_get_options (ember_window_get_view (second))->order, ==,
                   EMBER_ORDER_ALPHABETICAL);

  ember_ui_close (GTK_WINDOW (second));
}

static void
test_drop (void)
{
  g_autofree char *first = ember_test_write ("dropped-1.folded", "a;b 3\n", -1);
  g_autofree char *second = ember_test_write ("dropped-2.folded", "a;c 4\n", -1);
  g_autoptr (GFile) first_file = g_file_new_for_path (first);
  g_autoptr (GFile) second_file = g_file_new_for_path (second);
  GSList files = { first_file, &(GSList){ second_file } };
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, &files);
  EmberWindow *window = ember_window_test_new (NULL);
  GtkWidget *source = gtk_label_new ("files");
  GtkWindow *source_window;

  gtk_widget_add_controller (source, g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  source_window = ember_ui_show (source, 100, 100);
  ember_ui_move_pointer (source, 10, 10);
  ember_ui_xdotool ("mousedown 1");
  for (guint i = 0; i < 20; i++)
    {
      ember_ui_xdotool ("sleep 0.02 mousemove_relative 15 15");
      ember_ui_wait_painted (GTK_WIDGET (window));
    }

  /* libadwaita 1.7 measures the dialog's heading for less than its width, and GTK warns of that. */
  ember_ui_allow_warnings (TRUE);
  ember_ui_xdotool ("mouseup 1");
  ember_ui_wait_until (ember_window_test_find_dialog (window));
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (ember_window_test_find_dialog (window)), "merge");
  ember_ui_allow_warnings (FALSE);
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 7);

  gtk_window_destroy (source_window);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_interrupted_load (void)
{
  g_autofree char *good = ember_test_write ("good.folded", "a;b 3\n", -1);
  int fds[2];
  g_autofree char *endless = open_pipe (fds);
  EmberWindow *window = ember_window_test_new (NULL);

  ember_window_open (window, (const char *[]){ endless, NULL });
  ember_ui_wait_painted (GTK_WIDGET (window));
  ember_ui_click (ember_ui_find_text (window, "Cancel"), 5, 5, 1);
  g_assert_true (ember_window_is_empty (window));

  ember_window_open (window, (const char *[]){ endless, NULL });
  ember_window_open (window, (const char *[]){ good, NULL });
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 3);

  ember_window_open (window, (const char *[]){ endless, NULL });
  ember_ui_wait_until (ember_ui_find_text (window, "Opening"));
  ember_ui_close (GTK_WINDOW (window));

  close (fds[0]);
  close (fds[1]);
}

static void
test_reload (void)
{
  g_autofree char *path = ember_window_test_write_trace ("again.json", 10, 200);
  EmberWindow *window = ember_window_test_new (path);
  EmberView *view = ember_window_get_view (window);
  const EmberTable *table;

  ember_view_add_filter (view, EMBER_FILTER_DROP, "copy");
  ember_view_select (view, "parse", NULL);
  g_free (ember_window_test_write_trace ("again.json", 10, 400));
  ember_ui_wait_until (ember_ui_find_text (window, "again.json has changed"));

  ember_window_test_activate (window, "reload-and-compare");
  table = ember_result_get_table (ember_window_test_settle (window));
  g_assert_cmpint (ember_table_get_change (table, ember_table_find (table, "parse"), FALSE).change, ==,
                   2000000);
  g_assert_cmpuint (ember_table_find (table, "copy"), ==, EMBER_NONE);
  g_assert_cmpstr (ember_view_get_selected_name (view), ==, "parse");

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_reload_in_sandbox (void)
{
  g_setenv ("FLATPAK_ID", "org.emberline.Emberline", TRUE);
  test_reload ();
  g_unsetenv ("FLATPAK_ID");
}

static void
test_change_keeps_warnings (void)
{
  g_autofree char *path = ember_window_test_write_trace ("growing.json", 10, 200);
  EmberWindow *window = ember_window_test_new (path);
  const char *notice;

  g_free (ember_test_write (
      "growing.json", "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"a\",\"ts\":0,\"dur\":5},{\"ph\":", -1));
  ember_ui_wait_until (ember_ui_find_text (window, "has changed on disk"));
  ember_window_test_activate (window, "reload");
  ember_window_test_settle (window);
  g_assert_nonnull (ember_ui_find_text (window, "cut short"));

  g_free (ember_window_test_write_trace ("growing.json", 20, 200));
  ember_ui_wait_until (ember_ui_find_text (window, "has changed on disk"));
  notice = ember_ui_get_text (ember_ui_find_text (window, "has changed on disk"));
  g_assert_nonnull (strstr (notice, "cut short"));

  ember_ui_close (GTK_WINDOW (window));
}

static void
export_as (EmberWindow *window, const char *format, const char *path)
{
  g_autoptr (EmberRequest) options = ember_request_new ();

  options->width_px = 500;
  options->scale = 2;
  ember_window_export (window, ember_export_find_format (format, NULL), options, path);
}

static void
test_export (void)
{
  g_autofree char *path = ember_window_test_write_trace ("export.json", 10, 200);
  g_autofree char *png = ember_test_dup_scratch ("<a>.png");
  g_autofree char *folded = ember_test_dup_scratch ("part.folded");
  EmberWindow *window = ember_window_test_new (path);
  int width_px;

  ember_view_set_range (ember_window_get_view (window), (EmberRange){ 0, 1000000 });
  ember_window_test_settle (window);
  export_as (window, "folded", folded);
  ember_ui_wait_until (ember_ui_find_text (window, "Exported part.folded"));
  {
    g_autoptr (EmberProfile) part = ember_test_load (folded);

    ember_assert_folded (part, NULL, "copy 1000000\nrequest 800000\nrequest;parse 200000\n");
  }

  ember_window_test_activate (window, "view::chart");
  export_as (window, "png", png);
  ember_ui_wait_until (ember_ui_find_text (window, "Exported <a>.png"));
  g_assert_nonnull (ember_ui_find_text (window, "Show in Folder"));
  g_assert_nonnull (gdk_pixbuf_get_file_info (png, &width_px, NULL));
  g_assert_cmpint (width_px, ==, 1000);

  export_as (window, "csv", path);
  ember_ui_wait_until (ember_ui_find_text (window, path));
  ember_profile_unref (ember_test_load (path));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_export_spares_the_baseline (void)
{
  g_autofree char *path = ember_window_test_write_trace ("after.json", 10, 400);
  g_autofree char *base = ember_window_test_write_trace ("before.json", 10, 100);
  g_autoptr (EmberCommandLine) line = ember_command_line_parse (
      (const char *[]){ "emberline", path, "--base", base, "--view", "chart", NULL }, NULL, FALSE, NULL);
  EmberWindow *window = ember_window_test_new (NULL);

  ember_window_open_request (window, line->request);
  ember_window_test_settle (window);

  /* A chart shows no comparison. */
  export_as (window, "svg", base);
  ember_window_test_settle (window);
  ember_profile_unref (ember_test_load (base));
  g_assert_nonnull (ember_ui_find_text (window, base));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_shrinks_and_vanishes (void)
{
  g_autofree char *path = ember_window_test_write_trace ("fleeting.json", 1000, 200);
  EmberWindow *window = ember_window_test_new (path);

  g_assert_no_errno (truncate (path, 0));
  ember_view_set_range (ember_window_get_view (window), (EmberRange){ 0, 1000000 });
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 2000000);

  g_assert_no_errno (unlink (path));
  ember_window_test_activate (window, "reload");
  g_assert_cmpint (ember_result_get_table (ember_window_test_settle (window))->total, ==, 2000000);
  g_assert_nonnull (ember_ui_find_text (window, path));

  ember_ui_close (GTK_WINDOW (window));
}

static void
test_interrupted_export (void)
{
  g_autofree char *path = ember_window_test_write_trace ("large.json", 20000, 200);
  g_autofree char *other = ember_test_write ("other.folded", "a;b 3\n", -1);
  g_autofree char *out = ember_test_dup_scratch ("out.json");
  EmberWindow *window = ember_window_test_new (path);
  g_autoptr (EmberProfile) written = NULL;
  g_autoptr (EmberProfile) left = NULL;

  export_as (window, "trace-event", out);
  ember_window_open (window, (const char *[]){ other, NULL });
  ember_window_test_settle (window);
  written = ember_test_load (out);
  g_assert_cmpint (written->end_ns - written->start_ns, ==, 20000000000);

  /* Whether it got through or not, the file is whole. */
  ember_window_open (window, (const char *[]){ path, NULL });
  ember_window_test_settle (window);
  export_as (window, "trace-event", out);
  ember_ui_close (GTK_WINDOW (window));
  left = ember_test_load (out);
  g_assert_cmpuint (left->n_rows, ==, written->n_rows);
}

static void
test_opens_on_a_view (void)
{
  g_autofree char *path = ember_window_test_write_trace ("new.json", 10, 400);
  g_autofree char *base = ember_window_test_write_trace ("old.json", 10, 100);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (EmberCommandLine) line = ember_command_line_parse (
      (const char *[]){ "emberline", "--range", "0ms:2ms", "./new.json", "--base", "old.json", "--thread",
                        "main", "--search", "parse", "--function", "request", NULL },
      folder, FALSE, NULL);
  EmberWindow *window = ember_window_test_new (NULL);
  const EmberResult *result;

  g_assert_cmpstr (line->request->files[0], ==, path);
  g_assert_cmpstr (line->request->base_files[0], ==, base);
  ember_window_open_request (window, line->request);
  result = ember_window_test_settle (window);

  g_assert_cmpint (ember_result_get_table (result)->total, ==, 2000000);
  g_assert_cmpint (result->matched_weight, ==, 800000);
  g_assert_cmpint (ember_table_get_change (ember_result_get_table (result),
                                           ember_table_find (ember_result_get_table (result), "parse"), FALSE)
                       .change,
                   ==, 600000);
  g_assert_cmpstr (ember_view_get_selected_name (ember_window_get_view (window)), ==, "request");
  g_assert_nonnull (ember_ui_find_text (window, "Compared with old.json"));

  ember_ui_close (GTK_WINDOW (window));
}

/* Of the program itself, in other processes. */
static gboolean
has_window (const char *title)
{
  g_autoptr (GSubprocess) search = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, "xdotool",
                                                     "search", "--onlyvisible", "--name", title, NULL);

  return g_subprocess_wait_check (search, NULL, NULL);
}

static void
test_one_instance (void)
{
  g_autofree char *first_path = ember_test_write ("first.folded", "a;b 3\n", -1);
  g_autofree char *second_path = ember_test_write ("second.folded", "a;b 3\n", -1);
  g_autofree char *second_uri = g_filename_to_uri (second_path, NULL, NULL);
  g_autoptr (GSubprocess) first = g_subprocess_new (0, NULL, EMBER_TEST_APP, first_path, NULL);
  g_autoptr (GSubprocess) second = NULL;
  g_autoptr (GSubprocess) piped = NULL;

  ember_ui_wait_until (has_window ("first.folded"));
  second = g_subprocess_new (0, NULL, EMBER_TEST_APP, second_uri, NULL);
  g_assert_true (g_subprocess_wait_check (second, NULL, NULL));
  ember_ui_wait_until (has_window ("second.folded"));

  piped = g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE, NULL, EMBER_TEST_APP, "-", NULL);
  g_assert_true (
      g_output_stream_write_all (g_subprocess_get_stdin_pipe (piped), "a;b 3\n", 6, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (g_subprocess_get_stdin_pipe (piped), NULL, NULL));
  ember_ui_wait_until (has_window ("standard input"));

  ember_ui_xdotool ("search --onlyvisible --name 'standard input' windowfocus --sync");
  ember_ui_xdotool ("key ctrl+q");
  g_assert_true (g_subprocess_wait_check (piped, NULL, NULL));
  ember_ui_xdotool ("search --onlyvisible --name second.folded windowfocus --sync");
  ember_ui_xdotool ("key ctrl+q");
  g_assert_true (g_subprocess_wait_check (first, NULL, NULL));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/files/error", test_error);
  g_test_add_func ("/files/warning", test_warning);
  g_test_add_func ("/files/recent", test_recent);
  g_test_add_func ("/files/sample", test_sample);
  g_test_add_func ("/files/remembers", test_remembers);
  g_test_add_func ("/files/drop", test_drop);
  g_test_add_func ("/files/interrupted-load", test_interrupted_load);
  g_test_add_func ("/files/reload", test_reload);
  g_test_add_func ("/files/reload-in-sandbox", test_reload_in_sandbox);
  g_test_add_func ("/files/change-keeps-warnings", test_change_keeps_warnings);
  g_test_add_func ("/files/export", test_export);
  g_test_add_func ("/files/export-spares-the-baseline", test_export_spares_the_baseline);
  g_test_add_func ("/files/shrinks-and-vanishes", test_shrinks_and_vanishes);
  g_test_add_func ("/files/interrupted-export", test_interrupted_export);
  g_test_add_func ("/files/opens-on-a-view", test_opens_on_a_view);
  g_test_add_func ("/files/one-instance", test_one_instance);

  return g_test_run ();
}
