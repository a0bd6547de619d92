/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-graph-header.h"

#include "ember-chips.h"
#include "ember-legend-view.h"
#include "ember-query-bar.h"

/* Two rows become one only with so much to spare, or a chip's changing figure would make the graph jump. */
#define SPARE_PX 24

struct _EmberGraphHeader
{
  EmberPane parent_instance;

  GtkWidget *query_bar;
  GtkWidget *chips;
  GtkWidget *legend;
  gboolean has_two_rows;
};

G_DEFINE_FINAL_TYPE (EmberGraphHeader, ember_graph_header, EMBER_TYPE_PANE)

static int
get_natural (GtkWidget *widget, GtkOrientation orientation)
{
  int size_px;

  gtk_widget_measure (widget, orientation, -1, NULL, &size_px, NULL, NULL);
  return size_px;
}

static int
get_minimum_width (GtkWidget *widget)
{
  int width_px;

  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, &width_px, NULL, NULL, NULL);
  return width_px;
}

static int
get_row_width (EmberGraphHeader *self)
{
  return get_natural (self->query_bar, GTK_ORIENTATION_HORIZONTAL)
         + get_natural (self->chips, GTK_ORIENTATION_HORIZONTAL)
         + get_natural (self->legend, GTK_ORIENTATION_HORIZONTAL);
}

/* The legend alone gets no row. */
static gboolean
needs_two_rows (EmberGraphHeader *self, int width_px)
{
  return gtk_widget_get_visible (self->chips)
         && get_row_width (self) + (self->has_two_rows ? SPARE_PX : 0) > width_px;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  EmberGraphHeader *self = EMBER_GRAPH_HEADER (widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = MAX (get_minimum_width (self->query_bar), get_minimum_width (self->chips));
      *natural = get_row_width (self);
      return;
    }

  *natural = get_natural (self->query_bar, orientation);
  if (for_size >= 0 && needs_two_rows (self, for_size))
    *natural += get_natural (self->chips, orientation);
  *minimum = *natural;
}

/* @area is as from left to right. */
static void
place (GtkWidget *child, GtkAllocation area, int header_px)
{
  if (gtk_widget_get_direction (child) == GTK_TEXT_DIR_RTL)
    area.x = header_px - area.x - area.width;
  if (gtk_widget_get_visible (child))
    gtk_widget_size_allocate (child, &area, -1);
}

/* The legend ends the first row, unless it is cut there and the second has more room. */
static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberGraphHeader *self = EMBER_GRAPH_HEADER (widget);
  GtkAllocation bar = { 0, 0, MIN (get_natural (self->query_bar, GTK_ORIENTATION_HORIZONTAL), width),
                        get_natural (self->query_bar, GTK_ORIENTATION_VERTICAL) };
  GtkAllocation chips = { bar.width, 0, get_natural (self->chips, GTK_ORIENTATION_HORIZONTAL), bar.height };
  GtkAllocation legend = { .height = bar.height };
  int wanted_px = get_natural (self->legend, GTK_ORIENTATION_HORIZONTAL);
  int room_px = width - bar.width;

  self->has_two_rows = needs_two_rows (self, width);
  if (self->has_two_rows)
    {
      chips = (GtkAllocation){ 0, bar.height, MIN (chips.width, width),
                               get_natural (self->chips, GTK_ORIENTATION_VERTICAL) };
      if (room_px < wanted_px && room_px < width - chips.width)
        {
          room_px = width - chips.width;
          legend = chips;
        }
    }

  legend.width = MAX (MIN (wanted_px, room_px), get_minimum_width (self->legend));
  legend.x = width - legend.width;
  place (self->query_bar, bar, width);
  place (self->chips, chips, width);
  place (self->legend, legend, width);
}

static void
update_legend (EmberGraphHeader *self)
{
  EmberLegendView *legend = EMBER_LEGEND_VIEW (self->legend);
  const EmberResult *result = ember_view_get_result (ember_pane_get_view (self));
  const EmberViewOptions *options = ember_view_get_options (ember_pane_get_view (self));

  if (result == NULL || !ember_view_can_draw (ember_pane_get_view (self)))
    ember_legend_view_update (legend, options, NULL, NULL);
  else if (options->view == EMBER_VIEW_CHART)
    ember_legend_view_update (legend, options, result->plain, NULL);
  else
    ember_legend_view_update (legend, options, result->graph, result->comparison);
}

static void
ember_graph_header_attach (EmberPane *pane)
{
  EmberGraphHeader *self = EMBER_GRAPH_HEADER (pane);

  g_object_set (self->query_bar, "view", ember_pane_get_view (self), NULL);
  g_object_set (self->chips, "view", ember_pane_get_view (self), NULL);
  ember_pane_observe (pane, "result-changed", G_CALLBACK (update_legend));
  ember_pane_observe (pane, "mode-changed", G_CALLBACK (update_legend));
}

static void
ember_graph_header_dispose (GObject *object)
{
  EmberGraphHeader *self = EMBER_GRAPH_HEADER (object);

  g_clear_pointer (&self->query_bar, gtk_widget_unparent);
  g_clear_pointer (&self->chips, gtk_widget_unparent);
  g_clear_pointer (&self->legend, gtk_widget_unparent);

  G_OBJECT_CLASS (ember_graph_header_parent_class)->dispose (object);
}

static void
ember_graph_header_class_init (EmberGraphHeaderClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_graph_header_dispose;
  EMBER_PANE_CLASS (klass)->attach = ember_graph_header_attach;
}

static void
ember_graph_header_init (EmberGraphHeader *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->query_bar = g_object_new (EMBER_TYPE_QUERY_BAR, NULL);
  self->chips = g_object_new (EMBER_TYPE_CHIPS, NULL);
  self->legend = g_object_new (EMBER_TYPE_LEGEND_VIEW, "valign", GTK_ALIGN_CENTER, "margin-end", 9, NULL);
  gtk_widget_set_parent (self->query_bar, widget);
  gtk_widget_set_parent (self->chips, widget);
  gtk_widget_set_parent (self->legend, widget);
  gtk_widget_set_layout_manager (widget, gtk_custom_layout_new (get_request_mode, measure, allocate));
}
