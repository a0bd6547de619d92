/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a request and its answer into the description of a picture. */

#include "ember-export-private.h"

#include <glib/gi18n.h>

#include "picture/ember-picture.h"

/* A picture borrows all that it points to. This one owns its matches, time index and threads. */
typedef EmberPicture OwnedPicture;

static void
owned_picture_clear (OwnedPicture *self)
{
  g_clear_pointer (&self->matches, ember_matches_unref);
  g_clear_pointer (&self->time_index, ember_time_index_unref);
  g_free ((guint8 *) self->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (OwnedPicture, owned_picture_clear)

static gboolean
describe_chart (OwnedPicture *self, const EmberAnswer *answer, EmberJob *job, GError **error)
{
  EmberProfile *profile = answer->graph->profile;

  if (!ember_export_check_features (profile, EMBER_FEATURE_TIMELINE, error))
    return FALSE;

  self->threads = ember_query_choose_threads (answer->graph->query, profile);
  self->range = ember_range_clamp (answer->graph->query->range, profile);
  if (self->range.start_ns == self->range.end_ns && !ember_range_is_all (answer->graph->query->range))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("The range is empty, or lies outside the profile"));

  self->time_index = answer->time_index != NULL ? ember_time_index_ref (answer->time_index)
                                                : ember_time_index_new (profile, job);
  return ember_job_check (job, error);
}

static gboolean
describe (OwnedPicture *self, const EmberRequest *request, const EmberAnswer *answer, EmberJob *job,
          GError **error)
{
  g_autoptr (EmberSearch) search = ember_request_dup_search (request);

  self->options = request->view;
  self->title = request->title;
  self->width_px = request->width_px;
  self->scale = request->scale;
  self->job = job;
  if (search != NULL)
    self->matches = ember_matches_new (search, answer->graph->profile);

  if (request->view.view == EMBER_VIEW_CHART)
    return describe_chart (self, answer, job, error);

  self->graph = answer->comparison == NULL ? answer->graph : NULL;
  self->comparison = answer->comparison;
  self->side = request->side;
  if (request->zoom_path != NULL)
    self->zoom = ember_callgraph_find_path (answer->graph, (const char *const *) request->zoom_path);

  return TRUE;
}

static gboolean
write_picture (const EmberExport *export, EmberPictureFormat format, GError **error)
{
  g_auto (OwnedPicture) picture = { 0 };

  return describe (&picture, export->request, export->answer, export->job, error)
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
ember_export_draw_image (const EmberRequest *request, const EmberAnswer *answer, EmberJob *job,
                         GError **error)
{
  g_auto (OwnedPicture) picture = { 0 };

  return describe (&picture, request, answer, job, error) ? ember_picture_draw_image (&picture, error) : NULL;
}
