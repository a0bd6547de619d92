/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ui-test.h"

#include <gdk/x11/gdkx.h>

#include "ember-table-line.h"
#include "ember-worker.h"

#define TIMEOUT_US (60 * G_USEC_PER_SEC)
#define POLL_INTERVAL_US 500

void
ember_ui_test_init (int *argc, char ***argv)
{
  ember_test_init (argc, argv);
  adw_init ();
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE, NULL);
}

void
ember_ui_wait_step (gint64 began_us, const char *condition)
{
  if (g_get_monotonic_time () - began_us > TIMEOUT_US)
    g_error ("Gave up waiting for %s", condition);

  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (POLL_INTERVAL_US);
}

void
ember_ui_wait_idle (void)
{
  ember_ui_wait_until (ember_workers_are_idle () && !g_main_context_pending (NULL));
}

static void
count_cb (guint *count)
{
  (*count)++;
}

void
ember_ui_wait_painted (GtkWidget *widget)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (widget));
  g_autoptr (GdkFrameClock) clock = NULL;
  guint n_frames = 0;
  gulong handler;

  ember_ui_wait_until (gtk_widget_get_mapped (window) && gtk_widget_get_width (window) > 0);
  clock = g_object_ref (gtk_widget_get_frame_clock (window));
  handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (count_cb), &n_frames);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  ember_ui_wait_until (n_frames > 0);
  g_signal_handler_disconnect (clock, handler);
}

void
ember_ui_open_profile (EmberView *view, EmberProfile *profile, const char *options)
{
  g_autoptr (EmberDocument) document = ember_document_new ((const char *[]){ "-", NULL }, profile);
  g_autoptr (EmberRequest) request = ember_test_parse_request (options != NULL ? options : "");
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberResult) result = ember_result_new (request, document, NULL, NULL, NULL, &error);

  g_assert_no_error (error);
  ember_view_open (view, result);
  ember_ui_wait_until (ember_view_is_settled (view));
}

static gulong
get_xid (gpointer widget)
{
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  return gdk_x11_surface_get_xid (gtk_native_get_surface (gtk_widget_get_native (widget)));
  G_GNUC_END_IGNORE_DEPRECATIONS
}

void
ember_ui_focus_window (GtkWindow *window)
{
  ember_ui_wait_painted (GTK_WIDGET (window));
  ember_ui_xdotool ("windowfocus %lu", get_xid (window));
  ember_ui_wait_until (gtk_window_is_active (window));
}

GtkWindow *
ember_ui_show (GtkWidget *child, int width_px, int height_px)
{
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "child", child, "decorated", FALSE, "default-width",
                                    width_px, "default-height", height_px, NULL);

  gtk_window_present (window);
  ember_ui_focus_window (window);

  return window;
}

static void
forget_cb (gpointer alive, GObject *widget)
{
  g_hash_table_remove (alive, widget);
}

static gboolean
has_no_parent (gpointer widget, gpointer value, gpointer user_data)
{
  return gtk_widget_get_parent (widget) == NULL;
}

static const char *
get_outermost_type (GHashTable *widgets)
{
  return G_OBJECT_TYPE_NAME (g_hash_table_find (widgets, has_no_parent, NULL));
}

void
ember_ui_close (GtkWindow *window)
{
  g_autoptr (GHashTable) alive = g_hash_table_new (NULL, NULL);
  GtkWidget *root = GTK_WIDGET (window);

  /* Not the tooltip, which is the display's. */
  for (GtkWidget *widget = root; widget != NULL; widget = ember_ui_get_next (root, widget))
    if (!g_str_equal (G_OBJECT_TYPE_NAME (gtk_widget_get_native (widget)), "GtkTooltipWindow"))
      {
        g_hash_table_add (alive, widget);
        g_object_weak_ref (G_OBJECT (widget), forget_cb, alive);
      }

  gtk_window_destroy (window);
  for (gint64 began_us = g_get_monotonic_time (); g_hash_table_size (alive) > 0;)
    ember_ui_wait_step (began_us, get_outermost_type (alive));
  ember_ui_wait_idle ();
}

GtkWindow *
ember_ui_show_pane (GType type, const char *script, int width_px, int height_px, EmberView **view)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script (script);
  GtkWindow *window;

  *view = ember_view_new ();
  window = ember_ui_show (g_object_new (type, "view", *view, NULL), width_px, height_px);
  ember_ui_open_profile (*view, profile, NULL);
  ember_ui_wait_painted (GTK_WIDGET (window));

  return window;
}

void
ember_ui_close_pane (GtkWindow *window, EmberView *view)
{
  ember_ui_close (window);
  g_assert_finalize_object (view);
}

GtkWidget *
ember_ui_get_next (GtkWidget *root, GtkWidget *widget)
{
  if (gtk_widget_get_first_child (widget) != NULL)
    return gtk_widget_get_first_child (widget);

  while (widget != root && gtk_widget_get_next_sibling (widget) == NULL)
    widget = gtk_widget_get_parent (widget);

  return widget != root ? gtk_widget_get_next_sibling (widget) : NULL;
}

gpointer
ember_ui_find (gpointer root, GType type)
{
  GtkWidget *widget = root;

  while (widget != NULL && !G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
    widget = ember_ui_get_next (root, widget);

  return widget;
}

gpointer
ember_ui_find_id (gpointer root, const char *id)
{
  GtkWidget *widget = root;

  while (widget != NULL && g_strcmp0 (gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget)), id) != 0)
    widget = ember_ui_get_next (root, widget);

  return widget;
}

const char *
ember_ui_get_text (GtkWidget *widget)
{
  if (EMBER_IS_TABLE_LINE (widget))
    return ember_table_line_get_text (EMBER_TABLE_LINE (widget));
  if (GTK_IS_LABEL (widget))
    return gtk_label_get_text (GTK_LABEL (widget));

  return GTK_IS_INSCRIPTION (widget) ? gtk_inscription_get_text (GTK_INSCRIPTION (widget)) : NULL;
}

GtkWidget *
ember_ui_find_text (gpointer root, const char *text)
{
  for (GtkWidget *widget = root; widget != NULL; widget = ember_ui_get_next (root, widget))
    {
      const char *shown = ember_ui_get_text (widget);

      if (shown != NULL && gtk_widget_get_mapped (widget) && strstr (shown, text) != NULL)
        return widget;
    }

  return NULL;
}

void
ember_ui_xdotool (const char *format, ...)
{
  g_autofree char *arguments = NULL;
  g_autofree char *command = NULL;
  g_autoptr (GError) error = NULL;
  va_list args;
  int status;

  va_start (args, format);
  arguments = g_strdup_vprintf (format, args);
  va_end (args);

  command = g_strconcat ("xdotool ", arguments, NULL);
  gdk_display_sync (gdk_display_get_default ());
  if (g_spawn_command_line_sync (command, NULL, NULL, &status, &error))
    g_spawn_check_wait_status (status, &error);
  g_assert_no_error (error);

  gdk_display_sync (gdk_display_get_default ());
  ember_ui_wait_until (!g_main_context_pending (NULL));
}

void
ember_ui_move_pointer (GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t point;
  double inset_x;
  double inset_y;

  g_assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (native), &GRAPHENE_POINT_INIT (x, y), &point));
  gtk_native_get_surface_transform (native, &inset_x, &inset_y);
  ember_ui_xdotool ("mousemove --window %lu %d %d", get_xid (widget), (int) (point.x + inset_x),
                    (int) (point.y + inset_y));

  /* Motion is handed out at the start of a frame, and one may be under way already. */
  ember_ui_wait_painted (widget);
  ember_ui_wait_painted (widget);
}

void
ember_ui_click (GtkWidget *widget, double x, double y, guint button)
{
  ember_ui_move_pointer (widget, x, y);
  ember_ui_xdotool ("click %u", button);
}

void
ember_ui_click_on (GtkWidget *widget)
{
  ember_ui_click (widget, gtk_widget_get_width (widget) / 2.0, gtk_widget_get_height (widget) / 2.0,
                  GDK_BUTTON_PRIMARY);
}

void
ember_ui_allow_warnings (gboolean allows)
{
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | (allows ? 0 : G_LOG_LEVEL_WARNING));
}

/* GTK 4.18 then warns that the widget now under the pointer was never pressed. */
void
ember_ui_release_orphaned_button (void)
{
  ember_ui_allow_warnings (TRUE);
  ember_ui_xdotool ("mouseup 1");
  ember_ui_allow_warnings (FALSE);
}

void
ember_ui_press_keys (const char *keys)
{
  ember_ui_xdotool ("key %s", keys);
}

void
ember_ui_keep_result_cb (GObject *source, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

char *
ember_ui_dup_clipboard (void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard (gdk_display_get_default ());
  g_autoptr (GAsyncResult) result = NULL;

  gdk_clipboard_read_text_async (clipboard, NULL, ember_ui_keep_result_cb, &result);
  ember_ui_wait_until (result != NULL);

  return gdk_clipboard_read_text_finish (clipboard, result, NULL);
}

void
ember_ui_assert_signals (GtSignalLogger *logger, const char *expected)
{
  g_autoptr (GString) seen = g_string_new (NULL);
  char *name;

  while (gt_signal_logger_pop_emission (logger, NULL, NULL, &name, NULL))
    {
      g_string_append_printf (seen, "%s%s", seen->len > 0 ? " " : "", name);
      g_free (name);
    }

  g_string_replace (seen, "-changed", "", 0);
  g_assert_cmpstr (seen->str, ==, expected);
}
