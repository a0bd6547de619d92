/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Another program pastes more than X11 hands over in one piece. */

#include "ember-clipboard.h"
#include "ember-table-view.h"
#include "ember-window-test.h"

#define N_FUNCTIONS 12000
#define LARGE_BYTES 600000
#define ABOVE_X11_REQUEST_BYTES (17 << 20)

/* Whether a paste hangs depends on which of the two programs runs first. */
#define N_PASTES 10

static GBytes *
paste (const char *target)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GSubprocess) xclip = NULL;
  GBytes *pasted = NULL;

  gdk_display_sync (gdk_display_get_default ());
  xclip = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error, "xclip", "-out", "-selection",
                            "clipboard", "-target", target, NULL);
  g_assert_no_error (error);
  g_subprocess_communicate_async (xclip, NULL, NULL, ember_ui_keep_result_cb, &result);
  ember_ui_wait_until (result != NULL);
  g_subprocess_communicate_finish (xclip, result, &pasted, NULL, &error);
  g_assert_no_error (error);

  return pasted;
}

static void
assert_pastes (const char *target, gconstpointer expected, gsize size, guint n_times)
{
  g_assert_cmpuint (size, >, LARGE_BYTES);
  for (guint i = 0; i < n_times; i++)
    {
      g_autoptr (GBytes) pasted = paste (target);

      g_assert_cmpmem (g_bytes_get_data (pasted, NULL), g_bytes_get_size (pasted), expected, size);
    }
}

static char *
write_many_functions (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < N_FUNCTIONS; i++)
    g_string_append_printf (text, "main;größe_%060u 1\n", i);

  return ember_test_write ("many.folded", text->str, text->len);
}

static void
test_all_rows (void)
{
  g_autofree char *path = write_many_functions ();
  EmberWindow *window = ember_window_test_new (path);
  EmberTableView *table = ember_ui_find (window, EMBER_TYPE_TABLE_VIEW);
  g_autofree char *copied = NULL;

  ember_ui_click (GTK_WIDGET (table), 150, ember_table_view_get_line_y (table, 0), GDK_BUTTON_PRIMARY);
  ember_window_test_settle (window);
  ember_ui_press_keys ("ctrl+a ctrl+c");
  copied = ember_ui_dup_clipboard ();
  g_assert_nonnull (strstr (copied, "größe_"));

  assert_pastes ("UTF8_STRING", copied, strlen (copied), N_PASTES);
  assert_pastes ("text/plain;charset=utf-8", copied, strlen (copied), N_PASTES);
  ember_ui_close (GTK_WINDOW (window));
}

static void
test_huge_text (void)
{
  g_autofree char *text = g_strnfill (ABOVE_X11_REQUEST_BYTES, 'w');
  EmberWindow *window = ember_window_test_new (NULL);

  ember_clipboard_set_text (GTK_WIDGET (window), text);
  assert_pastes ("UTF8_STRING", text, strlen (text), 1);
  ember_ui_close (GTK_WINDOW (window));
}

/* Deep stacks of names that all differ make a picture that packs badly. */
static char *
write_busy_picture (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint stack = 0; stack < 16; stack++)
    {
      for (guint depth = 0; depth < 200; depth++)
        g_string_append_printf (text, "%s%x", depth > 0 ? ";" : "", (stack * 200 + depth) * 2654435761U);
      g_string_append (text, " 1\n");
    }

  return ember_test_write ("busy.folded", text->str, text->len);
}

static void
test_image (void)
{
  g_autofree char *path = write_busy_picture ();
  EmberWindow *window = ember_window_test_new (path);
  g_autoptr (GBytes) png = NULL;
  g_autoptr (GdkTexture) texture = NULL;

  ember_window_test_activate (window, "copy-image");
  ember_ui_wait_until (ember_ui_find_text (window, "Image copied"));
  png = paste ("image/png");
  texture = gdk_texture_new_from_bytes (png, NULL);
  g_assert_nonnull (texture);

  assert_pastes ("image/png", g_bytes_get_data (png, NULL), g_bytes_get_size (png), 2);
  ember_ui_close (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  ember_window_test_init (&argc, &argv);

  g_test_add_func ("/clipboard/all-rows", test_all_rows);
  g_test_add_func ("/clipboard/huge-text", test_huge_text);
  g_test_add_func ("/clipboard/image", test_image);

  return g_test_run ();
}
