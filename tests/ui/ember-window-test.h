/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tests of the whole window share. */

#pragma once

#include "ember-ui-test.h"
#include "ember-window.h"

/* ember_ui_test_init(), and a running application. */
void ember_window_test_init (int *argc, char ***argv);

/* Writes a trace into the scratch folder, and returns its path. Thread "main" runs `request` for 1 ms at a
 * time, @n_requests times. Each holds `parse` for @parse_us, up to 500, and those of the second half also
 * `vector<int>&` for 300 µs. Thread "io" runs `copy` throughout. */
char *ember_window_test_write_trace (const char *name, guint n_requests, guint parse_us);

/* So that no file opens as an earlier test left it. */
void ember_window_test_forget_views (void);

/* Forgets the views, and makes a focused window of 1024 by 600; if @path is not NULL, with that open and
 * settled. */
EmberWindow *ember_window_test_new (const char *path);

/* Until nothing loads, the result is the wanted one, and it is painted. Returns it. */
const EmberResult *ember_window_test_settle (EmberWindow *window);

/* A detailed name without "win.", such as "view::chart". It must be enabled. */
void ember_window_test_activate (EmberWindow *window, const char *action);

/* The toplevel that is transient for @window, or NULL. */
GtkWindow *ember_window_test_find_dialog (gpointer window);
