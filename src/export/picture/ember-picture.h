/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A flame graph, hot/cold graph, comparison or flame chart as a picture, with its title, query and legend.
 * Any thread may draw one. */

#pragma once

#include "ember-comparison.h"
#include "ember-output.h"
#include "ember-time-index.h"
#include "ember-view-options.h"

#include <cairo.h>

#define EMBER_PICTURE_DEFAULT_WIDTH_PX 1200
#define EMBER_PICTURE_MIN_WIDTH_PX 200
#define EMBER_PICTURE_MIN_SCALE 0.25
#define EMBER_PICTURE_MAX_SCALE 8.0

/* Any picture's width, and an image's sides and area once it is scaled. */
#define EMBER_PICTURE_MAX_SIDE_PX 32767
#define EMBER_PICTURE_MAX_PIXELS (1 << 28)

/* In any picture. */
#define EMBER_PICTURE_MAX_ROWS 50000
#define EMBER_PICTURE_MAX_BOXES 2000000

typedef enum
{
  EMBER_PICTURE_PNG,
  EMBER_PICTURE_SVG,
  EMBER_PICTURE_PDF,
} EmberPictureFormat;

/* It borrows all that it points to. Zero is the default of each field. */
typedef struct
{
  EmberViewOptions options;

  /* For a graph: one of these two. The picture says what the graph's query asks. */
  EmberCallgraph *graph;
  EmberComparison *comparison;
  EmberSide side;       /* whose boxes a comparison shows */
  const char *function; /* whose calls are compared, if it is a comparison of calls */
  guint32 zoom;         /* the node that fills the width */

  /* For EMBER_VIEW_CHART, and for the timeline. */
  EmberTimeIndex *time_index;
  const EmberQuery *chart_query; /* what the index of a chart obeys; may be NULL */
  const guint8 *threads;         /* as ember_query_choose_threads() gives them; NULL for all */
  GStrv pinned_threads;
  const char *lane_search;
  EmberRange range; /* of the chart; an empty one is the whole profile */
  gboolean shows_timeline;

  EmberMatches *matches;     /* highlighted; of the profile that is drawn */
  const char *selected_name; /* the function whose boxes are outlined */
  guint32 selected;          /* the one node that stands out, unless it is the root */
  const char *title;         /* by default, the names of the profile's inputs */
  const char *note;
  gboolean is_embedded; /* a page around it gives the title, the note and the caption */

  guint max_depth; /* rows beyond the zoomed box, EMBER_DEPTH_AUTOMATIC or EMBER_DEPTH_ALL */
  guint width_px;  /* the height follows from the depth */
  double scale;    /* device pixels for each of those, in an image; by default 1 */
  EmberJob *job;   /* cancels the drawing, and has the memory budget that an image must fit */
} EmberPicture;

/* The graph whose boxes it shows; NULL for a chart. */
static inline EmberCallgraph *
ember_picture_get_graph (const EmberPicture *self)
{
  if (self->options.view == EMBER_VIEW_CHART)
    return NULL;

  return self->comparison != NULL ? ember_comparison_get_graph (self->comparison, self->side) : self->graph;
}

const EmberProfile *ember_picture_get_profile (const EmberPicture *self);

/* The stretch of time that its boxes cover, cut to the profile. */
EmberRange ember_picture_get_range (const EmberPicture *self);

/* Its matches, or NULL if they are of another profile. */
EmberMatches *ember_picture_get_matches (const EmberPicture *self);

/* A width or scale out of bounds is an EMBER_ERROR_USAGE, and a picture that would be too large is an
 * EMBER_ERROR_LIMIT. The caller finishes @output, which reports a failure to write. */
gboolean ember_picture_write (const EmberPicture *self, EmberPictureFormat format, EmberOutput *output,
                              GError **error);

/* What the PNG would show, as an opaque CAIRO_FORMAT_ARGB32 image. */
cairo_surface_t *ember_picture_draw_image (const EmberPicture *self, GError **error);

/* Only the boxes of a graph, without any text, fitted to a square. Ignores the width and the scale. */
cairo_surface_t *ember_picture_draw_thumbnail (const EmberPicture *self, guint size_px, GError **error);

/* Writes an image, such as a thumbnail, as PNG. */
gboolean ember_picture_write_image (cairo_surface_t *image, EmberOutput *output, GError **error);
