/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of the window share. They run by way of run-headless, on a display of their own. */

#pragma once

#include <adwaita.h>
#include <libglib-testing/signal-logger.h>

#include "ember-test.h"
#include "ember-view.h"

/* ember_test_init(), and the toolkit without animations. */
void ember_ui_test_init (int *argc, char ***argv);

/* Runs the main loop until @condition holds. The test fails if that takes a minute. */
#define ember_ui_wait_until(condition)                                                                       \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    gint64 began_us_ = g_get_monotonic_time ();                                                              \
    while (!(condition))                                                                                     \
      ember_ui_wait_step (began_us_, #condition);                                                            \
  }                                                                                                          \
  G_STMT_END

void ember_ui_wait_step (gint64 began_us, const char *condition);

/* Until no worker runs and the main loop has nothing left to do. */
void ember_ui_wait_idle (void);

/* Until the window of @widget has painted what has changed. */
void ember_ui_wait_painted (GtkWidget *widget);

/* Opens @profile with a query as for ember_test_parse_query(), and waits until the view is settled. */
void ember_ui_open_profile (EmberView *view, EmberProfile *profile, const char *options);

/* A painted window around @child that has the keyboard focus. */
GtkWindow *ember_ui_show (GtkWidget *child, int width_px, int height_px);
void ember_ui_focus_window (GtkWindow *window);

/* Destroys @window, and asserts that it is finalized with all its widgets. */
void ember_ui_close (GtkWindow *window);

/* A window around a pane of that type, whose new @view has the profile of @script open. Closing it also
 * asserts that the view is finalized. */
GtkWindow *ember_ui_show_pane (GType type, const char *script, int width_px, int height_px, EmberView **view);
void ember_ui_close_pane (GtkWindow *window, EmberView *view);

/* What follows @widget under @root, depth first; or NULL. */
GtkWidget *ember_ui_get_next (GtkWidget *root, GtkWidget *widget);
/* The text of a label or an inscription; else NULL. */
const char *ember_ui_get_text (GtkWidget *widget);

/* The first widget of that type under @root; the first mapped label that contains @text. Or NULL. */
gpointer ember_ui_find (gpointer root, GType type);
/* The widget with that id in its template. */
gpointer ember_ui_find_id (gpointer root, const char *id);
GtkWidget *ember_ui_find_text (gpointer root, const char *text);

/* Real input, through xdotool; each returns once the events are handled. Points are in @widget. */
void ember_ui_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);
void ember_ui_move_pointer (GtkWidget *widget, double x, double y);
void ember_ui_click (GtkWidget *widget, double x, double y, guint button);

/* While this is on, a warning does not end the test. For those that the toolkit causes by itself. */
void ember_ui_allow_warnings (gboolean allows);

/* Releases the first button after the widget that took the press has gone. */
void ember_ui_release_orphaned_button (void);
void ember_ui_click_on (GtkWidget *widget);

/* Keys as xdotool names them, such as "ctrl+f Escape". */
void ember_ui_press_keys (const char *keys);

/* Puts a reference to @result where @kept points. */
void ember_ui_keep_result_cb (GObject *source, GAsyncResult *result, gpointer kept);

char *ember_ui_dup_clipboard (void);

/* Takes the signals logged so far, which are to be @expected: their names without "-changed", and spaces. */
void ember_ui_assert_signals (GtSignalLogger *logger, const char *expected);
