/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window shows, made ready for a worker to export. The dialog's preview, the file, the clipboard's
 * image and the copied command all start from here, so they agree. */

#pragma once

#include "ember-export.h"
#include "ember-view.h"

typedef struct
{
  EmberRequest *request;
  EmberResult *result;
  const EmberExportFormat *format; /* NULL for an image in memory */
  char *location;
} EmberExportTask;

/* What @view has painted. A picture has the note, the selection and, where there is one, the timeline. Of
 * @options, which may be NULL, the picture's and Graphviz's fields count, and the note and the selection if
 * they are given. @format may be NULL, as above. */
EmberExportTask *ember_export_task_new (EmberView *view, const EmberExportFormat *format,
                                        const EmberRequest *options, const char *location);
void ember_export_task_free (gpointer self);

/* For a worker's run(). Writes the file and returns NULL; or, without a format, returns a GdkTexture. */
gpointer ember_export_task_run (gpointer self, EmberJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberExportTask, ember_export_task_free)
