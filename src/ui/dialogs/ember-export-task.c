/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-task.h"

#include "ember-paint.h"

EmberExportTask *
ember_export_task_new (EmberView *view, const EmberExportFormat *format, const EmberRequest *options,
                       const char *location)
{
  EmberExportTask *self = g_new (EmberExportTask, 1);
  EmberRequest *request = ember_view_dup_painted_request (view);
  EmberResult *result = ember_result_ref (ember_view_get_result (view));
  gboolean is_picture = format == NULL || (format->flags & EMBER_EXPORT_PICTURE);
  gboolean is_chart = request->view.view == EMBER_VIEW_CHART;

  /* The window's chart is always of its own profile, whichever side shapes the graph. */
  if (is_picture && is_chart)
    request->side = EMBER_SIDE_AFTER;

  /* A chart has a time axis of its own. */
  request->shows_timeline = !is_chart && ember_profile_has (result->graph->profile, EMBER_FEATURE_TIMELINE);

  if (options != NULL)
    ember_request_set_parts (
        request, options,
        EMBER_REQUEST_PICTURE | EMBER_REQUEST_GRAPHVIZ
            | (ember_request_get_given (options) & (EMBER_REQUEST_NOTE | EMBER_REQUEST_SELECTION)));

  *self = (EmberExportTask){ request, result, format, g_strdup (location) };
  return self;
}

void
ember_export_task_free (gpointer self)
{
  EmberExportTask *task = self;

  ember_request_free (task->request);
  ember_result_unref (task->result);
  g_free (task->location);
  g_free (task);
}

/* The painted result, unless the request wants the other side of its comparison. */
static EmberResult *
dup_result (const EmberExportTask *self, EmberJob *job, GError **error)
{
  EmberResult *painted = self->result;

  if (self->request->side == painted->request->side || painted->comparison == NULL)
    return ember_result_ref (painted);

  return ember_result_new (self->request, painted->document, painted->base, painted, job, error);
}

gpointer
ember_export_task_run (gpointer self, EmberJob *job, GError **error)
{
  const EmberExportTask *task = self;
  g_autoptr (EmberResult) result = dup_result (task, job, error);
  cairo_surface_t *image;

  if (result == NULL)
    return NULL;

  if (task->format != NULL)
    {
      ember_export_save (task->format, task->request, result, task->location, job, error);
      return NULL;
    }

  image = ember_export_draw_image (task->request, result, job, error);
  return image != NULL ? ember_paint_make_texture (image) : NULL;
}
