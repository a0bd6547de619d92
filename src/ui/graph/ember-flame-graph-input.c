/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-graph-private.h"

#include <math.h>

#include "ember-controller.h"

/* Turning the wheel moves the mouse a little. Up to this distance, that counts as no move. */
#define POINTER_SLACK_PX 4

static void
zoom_in_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EMBER_PLOT_GET_CLASS (widget)->open_selection (EMBER_PLOT (widget));
}

/* Ancestors as wide as the zoomed frame would look no different, so they are passed over. */
static void
zoom_out_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (widget);
  const EmberCallgraph *graph = self->flame.graph;
  guint32 node = self->zoom;

  while (node != EMBER_ROOT_NODE
         && ember_callgraph_get_total (graph, node) == ember_callgraph_get_total (graph, self->zoom))
    node = graph->nodes[node].parent;

  ember_flame_graph_zoom_to (self, node);
}

static void
reset_zoom_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_flame_graph_zoom_to (EMBER_FLAME_GRAPH (widget), EMBER_ROOT_NODE);
  ember_flame_graph_reveal_selection (EMBER_FLAME_GRAPH (widget), 1);
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (widget);

  if (self->zoom_path != NULL)
    reset_zoom_cb (widget, NULL, NULL);
  else if (self->selected_name != NULL || self->selected_path != NULL)
    ember_flame_graph_select_node (self, EMBER_NONE);
  else
    return FALSE;

  return TRUE;
}

static gboolean
step_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (widget);
  EmberStep step = g_variant_get_int32 (arguments);
  guint32 node = self->zoom;

  if (self->layout == NULL)
    return FALSE;

  /* The keys are bound as for an icicle. */
  if (!self->flame.options.icicle && (step == EMBER_STEP_PARENT || step == EMBER_STEP_CHILD))
    step = step == EMBER_STEP_PARENT ? EMBER_STEP_CHILD : EMBER_STEP_PARENT;

  if (self->flame.selected != EMBER_NONE)
    node = ember_flame_layout_step (self->layout, self->flame.selected, step);

  if (node == EMBER_NONE)
    gtk_widget_error_bell (widget);
  else
    ember_flame_graph_select_node (self, node);

  ember_flame_graph_reveal_selection (self, 1);
  return TRUE;
}

static void
zoom_toward_pointer (EmberFlameGraph *self)
{
  double width_px = gtk_widget_get_width (GTK_WIDGET (self));
  const EmberFlameBox *box;
  double x, y;

  if (!ember_plot_get_pointer (EMBER_PLOT (self), &x, &y))
    return;
  if (!(fabs (x - self->wheel_pointer_x) <= POINTER_SLACK_PX))
    self->wheel_pointer_x = self->wheel_target_x = x;

  box = ember_flame_layout_find_narrower (self->layout, self->wheel_target_x);
  if (box == NULL)
    return;

  x = self->wheel_pointer_x;
  self->wheel_target_x = (self->wheel_target_x - box->x) / box->width * width_px;
  ember_flame_graph_zoom_to (self, box->node);
  self->wheel_pointer_x = x;
}

/* The rows stay where they are, as long as the zoomed frame is in sight. */
static void
zoom_by_notch (EmberFlameGraph *self, gboolean inward)
{
  EmberPlot *plot = EMBER_PLOT (self);
  double scroll_px = ember_plot_get_scroll (plot);
  double row_px = ember_plot_get_row_height (plot);
  double row;

  if (inward)
    zoom_toward_pointer (self);
  else
    zoom_out_cb (GTK_WIDGET (self), NULL, NULL);

  row = self->flame.graph->nodes[self->zoom].depth;
  ember_plot_set_scroll (plot, scroll_px);
  if (inward)
    ember_plot_reveal (plot, row * row_px, (row + 1 + EMBER_FLAME_GRAPH_CONTEXT_ROWS) * row_px);
}

static gboolean
scroll_cb (EmberFlameGraph *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType keys = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;

  if ((keys & GDK_CONTROL_MASK) == 0 || self->layout == NULL)
    return GDK_EVENT_PROPAGATE;

  self->wheel_notches += is_wheel ? dy : dy / EMBER_PLOT_TOUCHPAD_PX_PER_NOTCH;
  if (fabs (self->wheel_notches) >= 1)
    {
      zoom_by_notch (self, self->wheel_notches < 0);
      self->wheel_notches = 0;
    }

  return GDK_EVENT_STOP;
}

void
ember_flame_graph_add_input (EmberFlameGraph *self)
{
  ember_controller_add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                        "scroll", G_CALLBACK (scroll_cb));
}

void
ember_flame_graph_class_add_input (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "graph.zoom-in", NULL, zoom_in_cb);
  gtk_widget_class_install_action (widget_class, "graph.zoom-out", NULL, zoom_out_cb);
  gtk_widget_class_install_action (widget_class, "graph.reset-zoom", NULL, reset_zoom_cb);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_plus, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_KP_Enter, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_minus, 0, "graph.zoom-out", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_BackSpace, 0, "graph.zoom-out", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, 0, "graph.reset-zoom", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, step_cb, "i", EMBER_STEP_LEFT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, step_cb, "i", EMBER_STEP_RIGHT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, 0, step_cb, "i", EMBER_STEP_PARENT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, step_cb, "i", EMBER_STEP_CHILD);
}
