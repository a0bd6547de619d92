/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-workspace.h"

#include <math.h>

#include "ember-graph-header.h"
#include "ember-panel.h"
#include "ember-screen.h"
#include "ember-settings.h"
#include "ember-table-pane.h"
#include "ember-timeline-pane.h"
#include "ember-worker.h"

/* Of the height, until the user moves the divider. */
#define MAX_TIMELINE_SHARE 0.24

/* A smaller change in a share is the rounding of layouts, and would add up over sessions. */
#define MIN_SHARE_CHANGE 0.02

/* How long a frame of a drag waits for the workers. */
#define DRAG_PATIENCE_MS 15

struct _EmberWorkspace
{
  EmberPane parent_instance;

  GtkPaned *timeline_paned;
  GtkPaned *panel_paned;
  GtkPaned *table_paned;
  GtkWidget *timeline;
  GtkWidget *header;
  EmberGraphPane *graph_pane;
  GtkWidget *table;
  GtkWidget *panel;

  gboolean is_warm;
  gboolean is_arranged;
  int timeline_px; /* where the divider was put; 0 if the profile has no timeline */
};

G_DEFINE_FINAL_TYPE (EmberWorkspace, ember_workspace, EMBER_TYPE_PANE)

static int
get_natural_height (GtkWidget *widget, int width_px)
{
  int height_px;

  gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width_px, NULL, &height_px, NULL, NULL);

  return height_px;
}

static void
save_timeline_height (EmberWorkspace *self)
{
  int position_px = gtk_paned_get_position (self->timeline_paned);

  if (self->timeline_px > 0 && position_px != self->timeline_px)
    g_settings_set_int (ember_settings_get (), "timeline-height", position_px);
}

static void
save_share (GtkPaned *paned, const char *key)
{
  int size_px =
      gtk_widget_get_size (GTK_WIDGET (paned), gtk_orientable_get_orientation (GTK_ORIENTABLE (paned)));
  double share = 1 - (double) gtk_paned_get_position (paned) / MAX (size_px, 1);

  if (size_px > 0 && gtk_widget_get_visible (gtk_paned_get_end_child (paned))
      && fabs (share - g_settings_get_double (ember_settings_get (), key)) > MIN_SHARE_CHANGE)
    g_settings_set_double (ember_settings_get (), key, CLAMP (share, 0, 1));
}

void
ember_workspace_save (EmberWorkspace *self)
{
  if (!self->is_arranged)
    return;

  save_timeline_height (self);
  save_share (self->panel_paned, "panel-share");
  save_share (self->table_paned, "table-share");
}

/* The workspace may not have been laid out yet, nor even its window. */
static int
estimate_size (EmberWorkspace *self, GtkOrientation orientation)
{
  int size_px = gtk_widget_get_size (gtk_widget_get_parent (GTK_WIDGET (self)), orientation);

  if (size_px == 0)
    g_object_get (gtk_widget_get_root (GTK_WIDGET (self)),
                  orientation == GTK_ORIENTATION_HORIZONTAL ? "default-width" : "default-height", &size_px,
                  NULL);

  return size_px;
}

static void
place_by_share (GtkPaned *paned, const char *key, int size_px)
{
  gtk_paned_set_position (paned, size_px * (1 - g_settings_get_double (ember_settings_get (), key)));
}

/* The window can still get another size than the estimate. Once laid out, a paned keeps its proportions. */
static gboolean
correct_shares_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  EmberWorkspace *self = EMBER_WORKSPACE (widget);

  if (gtk_widget_get_width (widget) == 0)
    return gtk_widget_get_mapped (widget);

  place_by_share (self->table_paned, "table-share", gtk_widget_get_height (GTK_WIDGET (self->table_paned)));
  place_by_share (self->panel_paned, "panel-share", gtk_widget_get_width (GTK_WIDGET (self->panel_paned)));

  return G_SOURCE_REMOVE;
}

/* Returns the height that it gets. */
static int
place_timeline (EmberWorkspace *self, int height_px)
{
  int saved_px;
  const EmberProfile *profile = ember_view_get_profile (ember_pane_get_view (self));
  gboolean has_timeline = profile != NULL && ember_profile_has (profile, EMBER_FEATURE_TIMELINE);
  int timeline_px = MIN (get_natural_height (self->timeline, -1), height_px * MAX_TIMELINE_SHARE);
  int min_px;

  save_timeline_height (self);
  saved_px = g_settings_get_int (ember_settings_get (), "timeline-height");
  if (has_timeline && saved_px > 0)
    timeline_px = MIN (saved_px, height_px / 2);

  gtk_widget_measure (self->timeline, GTK_ORIENTATION_VERTICAL, -1, &min_px, NULL, NULL, NULL);
  timeline_px = MAX (timeline_px, min_px);
  gtk_paned_set_position (self->timeline_paned, timeline_px);
  self->timeline_px = has_timeline ? timeline_px : 0;

  return timeline_px;
}

static gboolean
refit_timeline_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  EmberWorkspace *self = EMBER_WORKSPACE (widget);

  if (self->timeline_px > 0 && gtk_paned_get_position (self->timeline_paned) == self->timeline_px)
    place_timeline (self, gtk_widget_get_height (widget));

  return G_SOURCE_REMOVE;
}

/* Unless its divider was dragged, the timeline keeps to its share of a window that is resized. */
static void
resized_cb (EmberWorkspace *self)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (self), refit_timeline_cb, NULL, NULL);
}

void
ember_workspace_warm_up (EmberWorkspace *self)
{
  if (self->is_warm)
    return;

  self->is_warm = TRUE;
  get_natural_height (GTK_WIDGET (self), -1);
  ember_screen_warm_up (GTK_WIDGET (self->graph_pane));
}

void
ember_workspace_arrange (EmberWorkspace *self)
{
  int height_px = estimate_size (self, GTK_ORIENTATION_VERTICAL);
  int width_px = estimate_size (self, GTK_ORIENTATION_HORIZONTAL);
  int timeline_px = place_timeline (self, height_px);

  if (!self->is_arranged)
    {
      height_px -= timeline_px + get_natural_height (self->header, width_px);
      place_by_share (self->table_paned, "table-share", height_px);
      place_by_share (self->panel_paned, "panel-share", width_px);
      gtk_widget_add_tick_callback (GTK_WIDGET (self), correct_shares_cb, NULL, NULL);
      g_signal_connect_swapped (self->timeline_paned, "notify::max-position", G_CALLBACK (resized_cb), self);
      self->is_arranged = TRUE;
    }
}

EmberGraphPane *
ember_workspace_get_graph_pane (EmberWorkspace *self)
{
  return self->graph_pane;
}

/* While a result takes more than a moment, the old numbers must not pass for the new ones. */
static void
update_staleness (EmberWorkspace *self)
{
  gboolean is_busy;

  g_object_get (ember_pane_get_view (self), "busy", &is_busy, NULL);
  (is_busy ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self->panel_paned),
                                                                      "stale");
}

static gboolean
catch_up_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  ember_workers_catch_up (DRAG_PATIENCE_MS);
  return G_SOURCE_REMOVE;
}

/* The frame that moves the range also has its graph, table and panel, if they are quick enough. */
static void
query_changed_cb (EmberWorkspace *self)
{
  if (ember_view_is_dragging (ember_pane_get_view (self)))
    gtk_widget_add_tick_callback (GTK_WIDGET (self), catch_up_cb, NULL, NULL);
}

static void
ember_workspace_attach (EmberPane *pane)
{
  EmberWorkspace *self = EMBER_WORKSPACE (pane);
  /* The panel hears of a result first, so that its worker runs while the others draw. */
  gpointer panes[] = { self->panel, self->timeline, self->header, self->graph_pane, self->table };

  for (guint i = 0; i < G_N_ELEMENTS (panes); i++)
    g_object_set (panes[i], "view", ember_pane_get_view (self), NULL);

  ember_pane_observe (pane, "query-changed", G_CALLBACK (query_changed_cb));
  g_signal_connect_object (ember_pane_get_view (self), "notify::busy", G_CALLBACK (update_staleness), self,
                           G_CONNECT_SWAPPED);
}

static void
ember_workspace_class_init (EmberWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = ember_workspace_attach;

  g_type_ensure (EMBER_TYPE_GRAPH_HEADER);
  g_type_ensure (EMBER_TYPE_GRAPH_PANE);
  g_type_ensure (EMBER_TYPE_PANEL);
  g_type_ensure (EMBER_TYPE_TABLE_PANE);
  g_type_ensure (EMBER_TYPE_TIMELINE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, timeline_paned);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, panel_paned);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, table_paned);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, timeline);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, header);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, graph_pane);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, table);
  gtk_widget_class_bind_template_child (widget_class, EmberWorkspace, panel);
}

static void
ember_workspace_init (EmberWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* A paned only reallocates its children. If one of them then gains or loses a scrollbar, GTK finds the
   * window without a layout, and skips a frame with a warning. */
  g_signal_connect (self->timeline_paned, "notify::position", G_CALLBACK (gtk_widget_queue_resize), NULL);
  g_signal_connect (self->panel_paned, "notify::position", G_CALLBACK (gtk_widget_queue_resize), NULL);
  g_signal_connect (self->table_paned, "notify::position", G_CALLBACK (gtk_widget_queue_resize), NULL);

  g_settings_bind (ember_settings_get (), "show-panel", self->panel, "visible", G_SETTINGS_BIND_GET);
}
