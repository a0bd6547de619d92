/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-write-picture.h"

#include <glib/gi18n.h>

#include "ember-export-private.h"

void
ember_owned_picture_clear (EmberOwnedPicture *self)
{
  g_clear_pointer (&self->time_index, ember_time_index_unref);
  g_clear_pointer ((EmberQuery **) &self->chart_query, ember_query_free);
  g_free ((guint8 *) self->threads);
}

static gboolean
add_time_index (EmberOwnedPicture *self, const EmberResult *result, EmberJob *job, GError **error)
{
  if (!ember_export_check_features (result->graph->profile, EMBER_FEATURE_TIMELINE, error))
    return FALSE;

  self->threads = ember_query_choose_threads (result->graph->query, result->graph->profile);
  self->time_index = self->options.view == EMBER_VIEW_CHART
                         ? ember_analyzer_dup_chart_index (result->analyzer, result->graph->query, job)
                         : ember_analyzer_dup_time_index (result->analyzer, result->graph->query, job);
  return ember_job_check (job, error);
}

static gboolean
describe_chart (EmberOwnedPicture *self, const EmberRequest *request, const EmberResult *result,
                EmberJob *job, GError **error)
{
  EmberRange range = ember_range_is_set (request->visible) ? request->visible : result->graph->query->range;

  if (!add_time_index (self, result, job, error))
    return FALSE;

  self->chart_query = ember_time_index_dup_chart_query (result->graph->query);
  self->range = ember_range_clamp (range, result->graph->profile);
  if (self->range.start_ns == self->range.end_ns && !ember_range_is_all (range))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("The range is empty, or lies outside the profile"));

  return TRUE;
}

/* A path that the graph lacks still marks the function at its end. */
static void
describe_selection (EmberOwnedPicture *self, const EmberRequest *request, const EmberCallgraph *graph)
{
  guint length = request->selected_path != NULL ? g_strv_length (request->selected_path) : 0;
  guint32 node;

  self->selected_name = request->selected_name;
  if (length == 0)
    return;

  node = ember_callgraph_find_path (graph, (const char *const *) request->selected_path);
  if (graph->nodes[node].depth == length)
    {
      self->selected = node;
      self->selected_name = ember_callgraph_get_name (graph, node);
    }
  else if (self->selected_name == NULL)
    self->selected_name = request->selected_path[length - 1];
}

gboolean
ember_owned_picture_init (EmberOwnedPicture *self, const EmberRequest *request, const EmberResult *result,
                          EmberJob *job, GError **error)
{
  self->options = request->view;
  self->title = request->title;
  self->pinned_threads = request->pinned_threads;
  self->lane_search = request->lane_search;
  self->note = request->note;
  self->shows_timeline = request->shows_timeline;
  self->max_depth = request->max_depth;
  self->width_px = request->width_px;
  self->scale = request->scale;
  self->job = job;
  self->matches = request->view.view == EMBER_VIEW_CHART ? result->graph_matches : result->drawn_matches;
  describe_selection (self, request, result->drawn);

  if (request->view.view == EMBER_VIEW_CHART)
    return describe_chart (self, request, result, job, error);

  self->graph = result->comparison == NULL ? result->graph : NULL;
  self->comparison = result->comparison;
  self->side = result->request->side;
  self->function = result->request->function;
  if (request->zoom_path != NULL)
    self->zoom = ember_callgraph_find_path (result->drawn, (const char *const *) request->zoom_path);

  return !self->shows_timeline || add_time_index (self, result, job, error);
}

static gboolean
write_picture (const EmberExport *export, EmberPictureFormat format, GError **error)
{
  g_auto (EmberOwnedPicture) picture = { 0 };

  return ember_owned_picture_init (&picture, export->request, export->result, export->job, error)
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
  g_auto (EmberOwnedPicture) picture = { 0 };

  return ember_owned_picture_init (&picture, request, result, job, error)
             ? ember_picture_draw_image (&picture, error)
             : NULL;
}
