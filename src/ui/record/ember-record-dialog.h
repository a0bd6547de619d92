/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for a command, and records it. It stays open if the program fails, so that its output can be read.
 *
 * Signals:
 *   recorded (const char *path, gboolean compare)   @compare if the file that was shown is wanted as the
 * baseline */

#pragma once

#include <adwaita.h>

#include "ember-view.h"

#define EMBER_TYPE_RECORD_DIALOG (ember_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberRecordDialog, ember_record_dialog, EMBER, RECORD_DIALOG, AdwWindow)

/* If @view shows the last recording of the same program, the dialog offers it as the baseline. */
GtkWindow *ember_record_dialog_new (GtkWindow *parent, EmberView *view);
