/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-plot.h"

#include "ember-controller.h"
#include "ember-menus.h"
#include "ember-paint.h"
#include "ember-plot-tooltip.h"
#include "ember-screen.h"

#include <math.h>

#define FOCUS_ALPHA 0.6F
#define HOVER_ALPHA 0.14F

typedef struct
{
  GtkAdjustment *hadjustment; /* GtkScrollable demands these three, which do nothing here */
  GtkScrollablePolicy hscroll_policy;
  GtkScrollablePolicy vscroll_policy;

  GtkAdjustment *vadjustment;
  double content_px;
  double scroll_px;
  gboolean bottom_up;

  EmberCairoCanvas *canvas; /* made on demand, as is the drawing */
  GskRenderNode *drawing;
  graphene_size_t size;

  gboolean has_pointer;
  graphene_point_t pointer;
  EmberRect hover; /* without width if there is none */
  GtkWidget *tooltip;
  gboolean clicked_control;
} EmberPlotPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (EmberPlot, ember_plot, GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (EmberPlot) G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

enum
{
  SELECTED,
  CONTEXT_MENU,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static EmberCairoCanvas *
get_canvas (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  if (priv->canvas == NULL)
    priv->canvas = ember_screen_make_canvas (GTK_WIDGET (self));

  return priv->canvas;
}

double
ember_plot_get_row_height (EmberPlot *self)
{
  return ember_cairo_canvas_get_canvas (get_canvas (self))->row_px;
}

static double
get_max_scroll (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  return MAX (priv->content_px - gtk_widget_get_height (GTK_WIDGET (self)), 0);
}

gboolean
ember_plot_can_scroll (EmberPlot *self)
{
  return get_max_scroll (self) > 0;
}

/* The stored position may lie beyond the end. That brings it back when the content, which can shrink for a
 * moment during a drag, grows again. */
double
ember_plot_get_scroll (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  return round (MIN (priv->scroll_px, get_max_scroll (self)));
}

static void
value_changed_cb (EmberPlot *self, GtkAdjustment *adjustment)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);
  double value = gtk_adjustment_get_value (adjustment);

  priv->scroll_px = MAX (priv->bottom_up ? get_max_scroll (self) - value : value, 0);
  ember_plot_redraw (self);
}

static void
update_adjustment (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);
  double page_px = gtk_widget_get_height (GTK_WIDGET (self));
  double max_px = get_max_scroll (self);
  double scroll_px = ember_plot_get_scroll (self);

  if (priv->vadjustment == NULL)
    return;

  g_signal_handlers_block_by_func (priv->vadjustment, value_changed_cb, self);
  gtk_adjustment_configure (priv->vadjustment, priv->bottom_up ? max_px - scroll_px : scroll_px, 0,
                            max_px + page_px, page_px * 0.1, page_px * 0.9, page_px);
  g_signal_handlers_unblock_by_func (priv->vadjustment, value_changed_cb, self);
}

void
ember_plot_set_scroll (EmberPlot *self, double scroll_px)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  priv->scroll_px = MAX (scroll_px, 0);
  update_adjustment (self);
  ember_plot_redraw (self);
}

void
ember_plot_set_bottom_up (EmberPlot *self, gboolean bottom_up)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  priv->bottom_up = bottom_up;
  update_adjustment (self);
}

void
ember_plot_reveal (EmberPlot *self, double start_px, double end_px)
{
  double least_px = end_px - gtk_widget_get_height (GTK_WIDGET (self));

  ember_plot_set_scroll (self, MIN (MAX (ember_plot_get_scroll (self), least_px), start_px));
}

void
ember_plot_redraw (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  g_clear_pointer (&priv->drawing, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ember_plot_rearrange (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  priv->content_px = EMBER_PLOT_GET_CLASS (self)->arrange (self);
  update_adjustment (self);
  ember_plot_redraw (self);
}

static void
style_changed_cb (GtkWidget *widget)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (EMBER_PLOT (widget));

  g_clear_pointer (&priv->canvas, ember_cairo_canvas_free);
  ember_plot_rearrange (EMBER_PLOT (widget));
}

void
ember_plot_describe_selection (EmberPlot *self)
{
  g_autoptr (GString) description = g_string_new (NULL);
  EmberRect rect;

  EMBER_PLOT_GET_CLASS (self)->locate_selection (self, &rect, description);
  g_string_replace (description, "\n", ". ", 0);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description->str, -1);
}

void
ember_plot_report_selection (EmberPlot *self)
{
  ember_plot_describe_selection (self);
  g_signal_emit (self, signals[SELECTED], 0);
}

gboolean
ember_plot_get_pointer (EmberPlot *self, double *x, double *y)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  *x = priv->pointer.x;
  *y = priv->pointer.y;
  return priv->has_pointer;
}

/* Returns whether it changed. */
static gboolean
update_hover (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);
  EmberRect old = priv->hover;

  if (!priv->has_pointer
      || !EMBER_PLOT_GET_CLASS (self)->locate (self, priv->pointer.x, priv->pointer.y, &priv->hover, NULL))
    priv->hover = (EmberRect){ 0 };

  return old.x != priv->hover.x || old.y != priv->hover.y || old.width != priv->hover.width;
}

static void
motion_cb (EmberPlot *self, double x, double y)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  priv->has_pointer = TRUE;
  priv->pointer = GRAPHENE_POINT_INIT (x, y);
  if (update_hover (self))
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
leave_cb (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  priv->has_pointer = FALSE;
  if (update_hover (self))
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
open_menu_at (EmberPlot *self, double x, double y)
{
  EmberRect rect;

  if (EMBER_PLOT_GET_CLASS (self)->locate (self, x, y, &rect, NULL))
    {
      EMBER_PLOT_GET_CLASS (self)->pick (self, x, y);
      g_signal_emit (self, signals[CONTEXT_MENU], 0, x, y);
    }
}

static void
pressed_cb (EmberPlot *self, int n_press, double x, double y, GtkGesture *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));

  if (gdk_event_triggers_context_menu (
          gtk_gesture_get_last_event (gesture, gtk_gesture_get_last_updated_sequence (gesture))))
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      open_menu_at (self, x, y);
      gtk_event_controller_reset (GTK_EVENT_CONTROLLER (gesture));
    }
}

/* A double click opens what its first click selected: that may have opened a panel, and so moved the
 * boxes. */
static void
released_cb (EmberPlot *self, int n_press, double x, double y, GtkGestureSingle *gesture)
{
  EmberPlotClass *klass = EMBER_PLOT_GET_CLASS (self);
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY)
    return;

  if (n_press == 2 && !priv->clicked_control)
    {
      klass->open_selection (self);
      return;
    }

  priv->clicked_control = klass->click != NULL && klass->click (self, x, y);
  if (!priv->clicked_control)
    klass->pick (self, x, y);
}

static void
long_pressed_cb (EmberPlot *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  open_menu_at (self, x, y);
}

static gboolean
menu_key_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberRect rect;

  if (!EMBER_PLOT_GET_CLASS (widget)->locate_selection (EMBER_PLOT (widget), &rect, NULL))
    return FALSE;

  g_signal_emit (widget, signals[CONTEXT_MENU], 0, rect.x + rect.width / 2,
                 CLAMP (rect.y + rect.height, 0, gtk_widget_get_height (widget)));
  return TRUE;
}

static gboolean
ember_plot_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard_mode, GtkTooltip *tooltip)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (EMBER_PLOT (widget));
  g_autoptr (GString) description = g_string_new (NULL);
  EmberRect rect;

  if (!EMBER_PLOT_GET_CLASS (widget)->locate (EMBER_PLOT (widget), x, y, &rect, description))
    return FALSE;

  ember_plot_tooltip_set_text (priv->tooltip, description->str);
  gtk_tooltip_set_custom (tooltip, priv->tooltip);
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ MIN (rect.x, x), rect.y, ceil (rect.width) + 1, rect.height });

  return TRUE;
}

static void
draw_cb (GtkWidget *widget, EmberCanvas *canvas, EmberRect area)
{
  ember_canvas_fill (canvas, area, canvas->palette->background, 1);
  EMBER_PLOT_GET_CLASS (widget)->draw (EMBER_PLOT (widget), canvas, area);
}

void
ember_plot_prepare (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  if (priv->drawing != NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  priv->drawing = ember_screen_draw (GTK_WIDGET (self), get_canvas (self), draw_cb);
  update_hover (self);
}

static void
ember_plot_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberPlot *self = EMBER_PLOT (widget);
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);
  const EmberRect *hover = &priv->hover;
  graphene_rect_t bounds = { .size = priv->size };

  ember_plot_prepare (self);

  if (priv->drawing != NULL)
    gtk_snapshot_append_node (snapshot, priv->drawing);

  if (hover->width > 0)
    ember_paint_fill (snapshot, ember_paint_get_palette ()->label, HOVER_ALPHA, round (hover->x), hover->y,
                      MAX (round (hover->width) - 1, 1), hover->height - 1);

  if (gtk_widget_has_visible_focus (widget))
    ember_paint_focus_ring (snapshot, FOCUS_ALPHA, &bounds, 0);
}

static void
ember_plot_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (EMBER_PLOT (widget));

  if (!graphene_size_equal (&priv->size, &GRAPHENE_SIZE_INIT (width, height)))
    {
      priv->size = GRAPHENE_SIZE_INIT (width, height);
      ember_plot_rearrange (EMBER_PLOT (widget));
    }

  ember_menu_reposition (widget);
}

static void
set_vadjustment (EmberPlot *self, GtkAdjustment *adjustment)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);

  if (priv->vadjustment != NULL)
    g_signal_handlers_disconnect_by_func (priv->vadjustment, value_changed_cb, self);

  if (adjustment != NULL)
    g_signal_connect_object (g_object_ref_sink (adjustment), "value-changed", G_CALLBACK (value_changed_cb),
                             self, G_CONNECT_SWAPPED);

  g_clear_object (&priv->vadjustment);
  priv->vadjustment = adjustment;
  update_adjustment (self);
}

static void
ember_plot_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (EMBER_PLOT (object));

  switch (id)
    {
    case PROP_HADJUSTMENT:
      g_set_object (&priv->hadjustment, g_value_get_object (value));
      break;
    case PROP_VADJUSTMENT:
      set_vadjustment (EMBER_PLOT (object), g_value_get_object (value));
      break;
    case PROP_HSCROLL_POLICY:
      priv->hscroll_policy = g_value_get_enum (value);
      break;
    case PROP_VSCROLL_POLICY:
      priv->vscroll_policy = g_value_get_enum (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ember_plot_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (EMBER_PLOT (object));

  switch (id)
    {
    case PROP_HADJUSTMENT:
      g_value_set_object (value, priv->hadjustment);
      break;
    case PROP_VADJUSTMENT:
      g_value_set_object (value, priv->vadjustment);
      break;
    case PROP_HSCROLL_POLICY:
      g_value_set_enum (value, priv->hscroll_policy);
      break;
    case PROP_VSCROLL_POLICY:
      g_value_set_enum (value, priv->vscroll_policy);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ember_plot_dispose (GObject *object)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (EMBER_PLOT (object));

  set_vadjustment (EMBER_PLOT (object), NULL);
  g_clear_object (&priv->hadjustment);
  g_clear_pointer (&priv->drawing, gsk_render_node_unref);
  g_clear_object (&priv->tooltip);
  g_clear_pointer (&priv->canvas, ember_cairo_canvas_free);

  G_OBJECT_CLASS (ember_plot_parent_class)->dispose (object);
}

static void
ember_plot_class_init (EmberPlotClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = ember_plot_dispose;
  object_class->get_property = ember_plot_get_property;
  object_class->set_property = ember_plot_set_property;
  widget_class->query_tooltip = ember_plot_query_tooltip;
  widget_class->size_allocate = ember_plot_size_allocate;
  widget_class->snapshot = ember_plot_snapshot;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  signals[SELECTED] =
      g_signal_new ("selected", EMBER_TYPE_PLOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CONTEXT_MENU] = g_signal_new ("context-menu", EMBER_TYPE_PLOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                        NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
  gtk_widget_class_set_css_name (widget_class, "plot");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
add_controllers (GtkWidget *widget)
{
  GtkEventController *motion =
      ember_controller_add (widget, gtk_event_controller_motion_new (), "motion", G_CALLBACK (motion_cb));
  GtkGestureSingle *click =
      ember_controller_add (widget, gtk_gesture_click_new (), "pressed", G_CALLBACK (pressed_cb));
  GtkGestureSingle *long_press =
      ember_controller_add (widget, gtk_gesture_long_press_new (), "pressed", G_CALLBACK (long_pressed_cb));

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), widget);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), widget);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), widget);
  gtk_gesture_single_set_button (click, 0);
  gtk_gesture_single_set_touch_only (long_press, TRUE);
}

static void
ember_plot_init (EmberPlot *self)
{
  EmberPlotPrivate *priv = ember_plot_get_instance_private (self);
  GtkWidget *widget = GTK_WIDGET (self);

  priv->tooltip = g_object_ref_sink (ember_plot_tooltip_new ());

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  add_controllers (widget);
  g_signal_connect (widget, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
  ember_screen_watch (widget, style_changed_cb);
}
