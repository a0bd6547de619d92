/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Loads files into a view, off the UI thread, and watches them. The view keeps its document until the next
 * one is ready to be painted. A new load cancels the one before.
 *
 * Signals:
 *   progress ()                    a load began or ended, or has gone on for a moment more
 *   opened ()                      after the view's own signals
 *   failed (const char *message)   nothing was loaded; or, after opened, the request did not fit the profile
 *   warned (const char *message)   after opened: a trace has changed since its view was saved
 *   restored ()                    after opened: the file is shown as it was left
 *   file-changed ()                on disk, since it was read */

#pragma once

#include "ember-request.h"
#include "ember-view.h"

#define EMBER_TYPE_OPENER (ember_opener_get_type ())
G_DECLARE_FINAL_TYPE (EmberOpener, ember_opener, EMBER, OPENER, GObject)

EmberOpener *ember_opener_new (EmberView *view);
EmberView *ember_opener_get_view (EmberOpener *self);

/* Opens on the view that @request describes, or that its file is. Where it describes none, the files open as
 * they were left. The window's own choices fill in what is not given. */
void ember_opener_open (EmberOpener *self, const EmberRequest *request);

/* Loads the files and symbols of @edited, which it takes, and keeps the rest of it as far as that fits. */
void ember_opener_reopen (EmberOpener *self, EmberRequest *edited);

/* Makes those files the view's baseline. */
void ember_opener_open_baseline (EmberOpener *self, const char *const *locations);

/* Reopens the same files. The document becomes the previous run, and with @compare also the baseline. */
void ember_opener_reload (EmberOpener *self, gboolean compare);
EmberDocument *ember_opener_get_previous_run (EmberOpener *self);

void ember_opener_cancel (EmberOpener *self);

/* Cancels, remembers the view for next time, and empties the view. */
void ember_opener_close (EmberOpener *self);

gboolean ember_opener_is_loading (EmberOpener *self);
double ember_opener_get_fraction (EmberOpener *self);

/* Whether the load has taken more than a moment. */
gboolean ember_opener_is_slow (EmberOpener *self);

/* Of what is loading, or was last asked for; NULL at first. */
const char *ember_opener_get_title (EmberOpener *self);
