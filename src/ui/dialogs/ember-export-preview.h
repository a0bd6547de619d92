/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows what an export will hold: the picture itself, drawn off the UI thread, or else a description. */

#pragma once

#include <adwaita.h>

#include "ember-export-task.h"

#define EMBER_TYPE_EXPORT_PREVIEW (ember_export_preview_get_type ())
G_DECLARE_FINAL_TYPE (EmberExportPreview, ember_export_preview, EMBER, EXPORT_PREVIEW, AdwBin)

/* Takes @task, which has no format. The last picture stays until the new one is drawn. */
void ember_export_preview_show_picture (EmberExportPreview *self, EmberExportTask *task);

/* Both texts are plain. */
void ember_export_preview_show_text (EmberExportPreview *self, const char *icon_name, const char *title,
                                     const char *description);
