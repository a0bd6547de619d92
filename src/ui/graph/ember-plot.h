/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the flame graph and the flame chart share: vertical scrolling, a drawing that is kept until it
 * changes, the theme, hover and tooltip, clicks, the context menu, and telling a screen reader about the
 * selection.
 *
 *   selected ()
 *   context-menu (double x, double y) */

#pragma once

#include "ember-canvas.h"

#include <gtk/gtk.h>

#define EMBER_PLOT_TOUCHPAD_PX_PER_NOTCH 30

#define EMBER_TYPE_PLOT (ember_plot_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberPlot, ember_plot, EMBER, PLOT, GtkWidget)

struct _EmberPlotClass
{
  GtkWidgetClass parent_class;

  /* Returns the height of all there is to scroll over. */
  double (*arrange) (EmberPlot *self);
  void (*draw) (EmberPlot *self, EmberCanvas *canvas, EmberRect area);

  /* Where the box at a point is, or the selected one; FALSE if there is none. @description may be NULL. */
  gboolean (*locate) (EmberPlot *self, double x, double y, EmberRect *rect, GString *description);
  gboolean (*locate_selection) (EmberPlot *self, EmberRect *rect, GString *description);

  /* Selects the box at a point, or nothing. */
  void (*pick) (EmberPlot *self, double x, double y);

  /* Whether a click was on a control, which has acted on it. May be NULL. */
  gboolean (*click) (EmberPlot *self, double x, double y);

  /* After a double click. */
  void (*open_selection) (EmberPlot *self);
};

/* After a change to the arrangement, or only to the drawing. */
void ember_plot_rearrange (EmberPlot *self);
void ember_plot_redraw (EmberPlot *self);

/* Makes the drawing now, and not when it is painted. */
void ember_plot_prepare (EmberPlot *self);

/* After the user changed the selection. */
void ember_plot_report_selection (EmberPlot *self);

/* Tells only the screen reader. */
void ember_plot_describe_selection (EmberPlot *self);

double ember_plot_get_row_height (EmberPlot *self);

/* Scrolling counts from the top, or from the bottom, and keeps its place when the content grows. */
void ember_plot_set_bottom_up (EmberPlot *self, gboolean bottom_up);
double ember_plot_get_scroll (EmberPlot *self);
void ember_plot_set_scroll (EmberPlot *self, double scroll_px);
gboolean ember_plot_can_scroll (EmberPlot *self);

/* Scrolls as little as shows the content from @start_px to @end_px. */
void ember_plot_reveal (EmberPlot *self, double start_px, double end_px);

/* FALSE if the pointer is elsewhere. */
gboolean ember_plot_get_pointer (EmberPlot *self, double *x, double *y);
