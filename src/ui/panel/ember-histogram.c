/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-histogram.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-controller.h"
#include "ember-paint.h"
#include "ember-units.h"

#define HEIGHT_PX 64
#define LOWEST_BAR_PX 3

struct _EmberHistogram
{
  GtkWidget parent_instance;

  EmberMetric metric;
  EmberBin bins[EMBER_CALLS_MAX_BINS];
  int n_bins;
  gboolean has_brush;
  int anchor; /* the brush runs from here to the cursor */
  int cursor;
};

G_DEFINE_FINAL_TYPE (EmberHistogram, ember_histogram, GTK_TYPE_WIDGET)

static guint brushed_signal;

static char *
describe (EmberHistogram *self, int first, int last)
{
  g_autofree char *low = ember_format_weight (&self->metric, self->bins[first].band.low);
  g_autofree char *high = ember_format_weight (&self->metric, self->bins[last].band.high);
  g_autofree char *number = NULL;
  guint64 count = 0;

  for (int i = first; i <= last; i++)
    count += self->bins[i].count;

  number = ember_format_count (count);
  return g_strdup_printf (ngettext ("%s call from %s to %s", "%s calls from %s to %s", count), number, low,
                          high);
}

static void
set_brush (EmberHistogram *self, int anchor, int cursor)
{
  g_autofree char *description = NULL;

  if (self->n_bins == 0)
    return;

  self->has_brush = TRUE;
  self->anchor = CLAMP (anchor, 0, self->n_bins - 1);
  self->cursor = CLAMP (cursor, 0, self->n_bins - 1);

  description = describe (self, MIN (self->anchor, self->cursor), MAX (self->anchor, self->cursor));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ember_histogram_show (EmberHistogram *self, const EmberCalls *calls, const EmberBand *band)
{
  self->metric = (EmberMetric){ .unit = calls->metric->unit, .scale = calls->metric->scale };
  self->n_bins = (int) calls->n_bins;
  self->has_brush = FALSE;
  memcpy (self->bins, calls->bins, sizeof self->bins);

  for (int i = 0; band != NULL && i < self->n_bins; i++)
    if (self->bins[i].band.high >= band->low && self->bins[i].band.low <= band->high)
      set_brush (self, self->has_brush ? self->anchor : i, i);

  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
emit_brushed (EmberHistogram *self)
{
  if (self->has_brush)
    g_signal_emit (self, brushed_signal, 0, self->bins[MIN (self->anchor, self->cursor)].band.low,
                   self->bins[MAX (self->anchor, self->cursor)].band.high);
}

static int
find_bin (EmberHistogram *self, double x)
{
  return (int) CLAMP (x * self->n_bins / MAX (gtk_widget_get_width (GTK_WIDGET (self)), 1), 0,
                      self->n_bins - 1);
}

static void
drag_begin_cb (EmberHistogram *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  set_brush (self, find_bin (self, x), find_bin (self, x));
}

static void
drag_update_cb (EmberHistogram *self, double offset_x, double offset_y, GtkGestureDrag *gesture)
{
  double start_x;

  if (gtk_gesture_drag_get_start_point (gesture, &start_x, NULL))
    set_brush (self, find_bin (self, start_x), find_bin (self, start_x + offset_x));
}

static void
drag_end_cb (EmberHistogram *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    emit_brushed (self);
}

/* The first key begins at the slow end, which is the one of interest. */
static void
move_action (GtkWidget *widget, const char *name, GVariant *step)
{
  EmberHistogram *self = EMBER_HISTOGRAM (widget);
  int cursor = self->has_brush ? self->cursor + g_variant_get_int32 (step) : self->n_bins - 1;

  set_brush (self, self->has_brush && g_str_equal (name, "histogram.extend") ? self->anchor : cursor, cursor);
}

static void
compare_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  emit_brushed (EMBER_HISTOGRAM (widget));
}

static gboolean
query_tooltip_cb (EmberHistogram *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = self->n_bins > 0 ? describe (self, find_bin (self, x), find_bin (self, x)) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* Heights go by the square root, so that a few slow calls show beside a million quick ones. */
static void
ember_histogram_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberHistogram *self = EMBER_HISTOGRAM (widget);
  const EmberPalette *palette = ember_paint_get_palette ();
  double width_px = gtk_widget_get_width (widget);
  double height_px = gtk_widget_get_height (widget);
  guint64 most = 1;

  ember_paint_fill (snapshot,
                    gtk_widget_has_visible_focus (widget) ? palette->selection : palette->foreground,
                    gtk_widget_has_visible_focus (widget) ? 0.15 : 0.05, 0, 0, width_px, height_px);
  for (int i = 0; i < self->n_bins; i++)
    most = MAX (most, self->bins[i].count);

  for (int i = 0; i < self->n_bins; i++)
    {
      gboolean is_brushed =
          self->has_brush && i >= MIN (self->anchor, self->cursor) && i <= MAX (self->anchor, self->cursor);
      double left = round (width_px * i / self->n_bins);
      double bin_px = round (width_px * (i + 1) / self->n_bins) - left;
      double bar_px = round (MAX (sqrt ((double) self->bins[i].count / most) * height_px, LOWEST_BAR_PX));

      if (is_brushed)
        ember_paint_fill (snapshot, palette->selection, 0.25, left, 0, bin_px, height_px);
      if (self->bins[i].count > 0)
        ember_paint_fill (snapshot, is_brushed ? palette->selection : palette->dim_foreground, 1, left,
                          height_px - bar_px, MAX (bin_px - 1, 1), bar_px);
    }
}

static void
ember_histogram_class_init (EmberHistogramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = ember_histogram_snapshot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  brushed_signal = g_signal_new ("brushed", EMBER_TYPE_HISTOGRAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 2, G_TYPE_INT64, G_TYPE_INT64);

  gtk_widget_class_install_action (widget_class, "histogram.move", "i", move_action);
  gtk_widget_class_install_action (widget_class, "histogram.extend", "i", move_action);
  gtk_widget_class_install_action (widget_class, "histogram.compare", NULL, compare_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, 0, "histogram.move", "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Right, 0, "histogram.move", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, GDK_SHIFT_MASK, "histogram.extend", "i",
                                       -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Right, GDK_SHIFT_MASK, "histogram.extend", "i",
                                       1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, 0, "histogram.compare", NULL);
}

static void
ember_histogram_init (EmberHistogram *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *drag =
      ember_controller_add (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (drag_begin_cb));

  gtk_widget_set_size_request (widget, -1, HEIGHT_PX);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_cursor_from_name (widget, "text");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Histogram of Durations"), -1);

  g_signal_connect (self, "query-tooltip", G_CALLBACK (query_tooltip_cb), NULL);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
}
