/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A window shows one profile. All its commands are actions in the group "win". */

#pragma once

#include <adwaita.h>

#include "ember-export.h"
#include "ember-view.h"

#define EMBER_TYPE_WINDOW (ember_window_get_type ())
G_DECLARE_FINAL_TYPE (EmberWindow, ember_window, EMBER, WINDOW, AdwApplicationWindow)

EmberWindow *ember_window_new (GtkApplication *application);

/* The files load while the window is built. Small ones are waited for, so that the first frame has the graph,
 * and not a progress bar that goes at once. */
EmberWindow *ember_window_new_opening (GtkApplication *application, const EmberRequest *request);

EmberView *ember_window_get_view (EmberWindow *self);

/* Both replace the window's profile once the new one is loaded. Several locations are merged. */
void ember_window_open (EmberWindow *self, const char *const *locations);
void ember_window_open_request (EmberWindow *self, const EmberRequest *request);

/* Whether it neither has a profile nor is loading one. */
gboolean ember_window_is_empty (EmberWindow *self);
gboolean ember_window_is_loading (EmberWindow *self);

/* Writes what is painted, off the UI thread, and reports in the window. See ember_export_task_new() for
 * @options. */
void ember_window_export (EmberWindow *self, const EmberExportFormat *format, const EmberRequest *options,
                          const char *location);

/* Writes what is painted as a saved view, and reports in the window. It must have a document. */
void ember_window_save_view (EmberWindow *self, const char *location);
