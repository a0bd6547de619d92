/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a request and its result into the description of a picture. */

#include "ember-export-private.h"

#include <glib/gi18n.h>

#include "picture/ember-picture.h"

/* A picture borrows all that it points to. This one owns its time index and threads. */
typedef EmberPicture OwnedPicture;

static void
owned_picture_clear (OwnedPicture *self)
{

  g_clear_pointer (&self->time_index, ember_time_index_unref);
  g_free ((guint8 *) self->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (OwnedPicture, owned_picture_clear)

static gboolean
describe_chart (OwnedPicture *self, const EmberRequest *request, const EmberResult *result, EmberJob *job,
                GError **error)
{
  EmberProfile *profile = result->graph->profile;
  EmberRange range = ember_range_is_set (request->visible) ? request->visible : result->graph->query->range;

  if (!ember_export_check_features (profile, EMBER_FEATURE_TIMELINE, error))
    return FALSE;

  self->threads = ember_query_choose_threads (result->graph->query, profile);
  self->range = ember_range_clamp (range, profile);
  if (self->range.start_ns == self->range.end_ns && !ember_range_is_all (range))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("The range is empty, or lies outside the profile"));

  self->time_index = ember_analyzer_dup_time_index (result->analyzer, job);
  return ember_job_check (job, error);
}

static gboolean
describe (OwnedPicture *self, const EmberRequest *request, const EmberResult *result, EmberJob *job,
          GError **error)
{

  self->options = request->view;
  self->title = request->title;
  self->width_px = request->width_px;
  self->scale = request->scale;
  self->job = job;
  self->matches = result->graph_matches;

  if (request->view.view == EMBER_VIEW_CHART)
    return describe_chart (self, request, result, job, error);

  self->graph = result->comparison == NULL ? result->graph : NULL;
  self->comparison = result->comparison;
  self->side = result->request->side;
  if (request->zoom_path != NULL)
    self->zoom = ember_callgraph_find_path (result->graph, (const char *const *) request->zoom_path);

  return TRUE;
}

static gboolean
write_picture (const EmberExport *export, EmberPictureFormat format, GError **error)
{
  g_auto (OwnedPicture) picture = { 0 };

  return describe (&picture, export->request, export->result, export->job, error)
         && ember_picture_write (&picture, format, export->output, error);
}

gboolean
ember_write_png (const EmberExport *export, GError **error)
{
  return write_picture (export, EMBER_PICTURE_PNG, error);
}

gboolean
ember_write_svg (const EmberExport *export, GError **error)
{
  return write_picture (export, EMBER_PICTURE_SVG, error);
}

gboolean
ember_write_pdf (const EmberExport *export, GError **error)
{
  return write_picture (export, EMBER_PICTURE_PDF, error);
}

cairo_surface_t *
ember_export_draw_image (const EmberRequest *request, const EmberResult *result, EmberJob *job,
                         GError **error)
{
  g_auto (OwnedPicture) picture = { 0 };

  return describe (&picture, request, result, job, error) ? ember_picture_draw_image (&picture, error) : NULL;
}
