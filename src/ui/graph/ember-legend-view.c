/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-legend-view.h"

#include "ember-legend.h"
#include "ember-paint.h"
#include "ember-plain.h"
#include "ember-screen.h"
#include "ember-worker.h"

#include <glib/gi18n.h>
#include <math.h>

#define SPACING_PX 14
#define ELLIPSIS "…"

struct _EmberLegendView
{
  GtkWidget parent_instance;

  EmberViewOptions options;
  EmberCallgraph *graph;
  EmberComparison *comparison;
  GArray *legend; /* NULL without a graph */
  EmberCairoCanvas *canvas;
};

G_DEFINE_FINAL_TYPE (EmberLegendView, ember_legend_view, GTK_TYPE_WIDGET)

static EmberCanvas *
get_canvas (EmberLegendView *self)
{
  if (self->canvas == NULL)
    self->canvas = ember_screen_make_canvas (GTK_WIDGET (self));

  return ember_cairo_canvas_get_canvas (self->canvas);
}

static guint
count_entries (GArray *legend)
{
  return legend != NULL ? legend->len : 0;
}

static const EmberLegendEntry *
get_entry (GArray *legend, guint index)
{
  return &g_array_index (legend, EmberLegendEntry, index);
}

static gboolean
legends_equal (GArray *a, GArray *b)
{
  if (count_entries (a) != count_entries (b))
    return FALSE;

  for (guint i = 0; i < count_entries (a); i++)
    if (get_entry (a, i)->colors[0] != get_entry (b, i)->colors[0]
        || !g_str_equal (get_entry (a, i)->label, get_entry (b, i)->label))
      return FALSE;

  return TRUE;
}

/* A drag brings a new graph for each frame but seldom a new legend, and only that may cost a resize. */
static void
refresh (EmberLegendView *self)
{
  g_autoptr (GArray) old = g_steal_pointer (&self->legend);
  g_autoptr (GString) words = g_string_new (NULL);

  self->options.theme = ember_paint_get_theme ();
  if (self->graph != NULL && self->options.view == EMBER_VIEW_CHART)
    self->legend = ember_legend_new_for_chart (&self->options, self->graph->profile, self->graph->query,
                                               self->graph->states);
  else if (self->graph != NULL)
    self->legend = ember_legend_new (&self->options, self->graph, self->comparison);

  if (legends_equal (old, self->legend))
    return;

  for (guint i = 0; i < count_entries (self->legend); i++)
    g_string_append_printf (words, "%s%s", i > 0 ? ", " : "", get_entry (self->legend, i)->label);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words->str, -1);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
ember_legend_view_update (EmberLegendView *self, const EmberViewOptions *options, EmberCallgraph *graph,
                          EmberComparison *comparison)
{
  ember_clear_later (&self->graph, ember_callgraph_unref);
  ember_clear_later (&self->comparison, ember_comparison_unref);
  self->options = *options;
  self->graph = graph != NULL ? ember_callgraph_ref (graph) : NULL;
  self->comparison = comparison != NULL ? ember_comparison_ref (comparison) : NULL;
  refresh (self);
}

static void
style_changed_cb (GtkWidget *widget)
{
  EmberLegendView *self = EMBER_LEGEND_VIEW (widget);

  g_clear_pointer (&self->canvas, ember_cairo_canvas_free);
  refresh (self);
  gtk_widget_queue_resize (widget);
}

static double
measure_entry (EmberLegendView *self, guint index)
{
  return ceil (ember_legend_entry_measure (get_entry (self->legend, index), get_canvas (self))) + 1;
}

static double
measure_line (EmberLegendView *self)
{
  double width_px = 0;

  for (guint i = 0; i < count_entries (self->legend); i++)
    width_px += measure_entry (self, i) + (i > 0 ? SPACING_PX : 0);

  return width_px;
}

static void
ember_legend_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                           int *natural, int *minimum_baseline, int *natural_baseline)
{
  EmberLegendView *self = EMBER_LEGEND_VIEW (widget);

  *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? measure_line (self) : get_canvas (self)->row_px;
  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? 0 : *natural;
}

/* Where the line does not fit, an ellipsis stands for the last entries. The tooltip has them all. */
static void
draw_cb (GtkWidget *widget, EmberCanvas *canvas, EmberRect area)
{
  EmberLegendView *self = EMBER_LEGEND_VIEW (widget);
  double ellipsis_px = ceil (ember_canvas_measure (canvas, ELLIPSIS, EMBER_FONT_NORMAL)) + 1;
  double end_px = area.width - (measure_line (self) > area.width ? SPACING_PX + ellipsis_px : 0);
  double x = 0;

  for (guint i = 0; i < count_entries (self->legend); i++)
    {
      double width_px = measure_entry (self, i);

      if (x + width_px > end_px)
        {
          if (i > 0)
            ember_canvas_write (canvas, (EmberRect){ x, 0, ellipsis_px, area.height }, ELLIPSIS,
                                EMBER_FONT_NORMAL, canvas->palette->foreground);
          return;
        }

      ember_legend_entry_draw (get_entry (self->legend, i), canvas,
                               (EmberRect){ x, 0, width_px, area.height });
      x += width_px + SPACING_PX;
    }
}

static void
ember_legend_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberLegendView *self = EMBER_LEGEND_VIEW (widget);
  g_autoptr (GskRenderNode) drawing = NULL;

  get_canvas (self);
  drawing = ember_screen_draw (widget, self->canvas, draw_cb);
  if (drawing != NULL)
    gtk_snapshot_append_node (snapshot, drawing);
}

static gboolean
ember_legend_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard_mode, GtkTooltip *tooltip)
{
  EmberLegendView *self = EMBER_LEGEND_VIEW (widget);
  g_autoptr (GString) markup = NULL;

  if (measure_line (self) <= gtk_widget_get_width (widget))
    return FALSE;

  markup = g_string_new (NULL);
  for (guint i = 0; i < count_entries (self->legend); i++)
    {
      const EmberLegendEntry *entry = get_entry (self->legend, i);

      ember_plain_append_swatch (markup, "\n", entry->colors[entry->n_colors - 1], entry->label);
    }

  gtk_tooltip_set_markup (tooltip, markup->str);
  return TRUE;
}

static void
ember_legend_view_finalize (GObject *object)
{
  EmberLegendView *self = EMBER_LEGEND_VIEW (object);

  ember_clear_later (&self->graph, ember_callgraph_unref);
  ember_clear_later (&self->comparison, ember_comparison_unref);
  g_clear_pointer (&self->legend, g_array_unref);
  g_clear_pointer (&self->canvas, ember_cairo_canvas_free);

  G_OBJECT_CLASS (ember_legend_view_parent_class)->finalize (object);
}

static void
ember_legend_view_class_init (EmberLegendViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_legend_view_finalize;
  widget_class->measure = ember_legend_view_measure;
  widget_class->query_tooltip = ember_legend_view_query_tooltip;
  widget_class->snapshot = ember_legend_view_snapshot;

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_legend_view_init (EmberLegendView *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Legend"), -1);
  ember_screen_watch (GTK_WIDGET (self), style_changed_cb);
}
