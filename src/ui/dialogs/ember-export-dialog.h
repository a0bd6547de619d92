/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for a format, its options and a file, with a preview, and then has its window export. */

#pragma once

#include "ember-window.h"

#define EMBER_TYPE_EXPORT_DIALOG (ember_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (EmberExportDialog, ember_export_dialog, EMBER, EXPORT_DIALOG, AdwWindow)

/* @window must have a document. */
GtkWindow *ember_export_dialog_new (EmberWindow *window);
