/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timeline-private.h"

#include <glib/gi18n.h>

#include "ember-describe.h"
#include "ember-lane-picture.h"
#include "ember-plain.h"
#include "ember-units.h"

#define GUTTER_DIGITS 24
#define RIGHT_MARGIN_PX 8
#define NATURAL_LANES 5

G_DEFINE_FINAL_TYPE (EmberTimeline, ember_timeline, GTK_TYPE_WIDGET)

static EmberProfile *
get_profile (EmberTimeline *self)
{
  return self->view != NULL ? ember_view_get_profile (self->view) : NULL;
}

EmberTimelineGeometry
ember_timeline_get_geometry (EmberTimeline *self)
{
  int width_px = gtk_widget_get_width (GTK_WIDGET (self));
  int gutter_px = MIN (GUTTER_DIGITS * self->digit_px, width_px / 4);
  EmberRange visible =
      get_profile (self) != NULL ? ember_view_get_visible (self->view) : (EmberRange){ 0, 1 };

  return (EmberTimelineGeometry){
    self->row_px, self->digit_px, gutter_px, { visible, MAX (width_px - gutter_px - RIGHT_MARGIN_PX, 1) }
  };
}

double
ember_timeline_get_x (EmberTimeline *self, gint64 time_ns)
{
  EmberTimelineGeometry geometry = ember_timeline_get_geometry (self);

  return geometry.gutter_px + ember_axis_get_x (&geometry.axis, time_ns);
}

double
ember_timeline_get_lane_y (EmberTimeline *self, guint32 lane)
{
  return (lane + 1.5) * self->row_px - (int) gtk_adjustment_get_value (self->adjustment);
}

gint64
ember_timeline_get_duration (EmberTimeline *self)
{
  EmberProfile *profile = get_profile (self);

  return profile != NULL ? profile->end_ns - profile->start_ns : 0;
}

gboolean
ember_timeline_get_range (EmberTimeline *self, EmberRange *range)
{
  if (get_profile (self) == NULL || ember_range_is_all (ember_view_get_query (self->view)->range))
    return FALSE;

  *range = ember_range_clamp (ember_view_get_query (self->view)->range, get_profile (self));
  return TRUE;
}

guint32
ember_timeline_count_lanes (EmberTimeline *self)
{
  return get_profile (self) != NULL && ember_view_get_time_index (self->view) != NULL
             ? get_profile (self)->n_threads
             : 0;
}

guint32
ember_timeline_get_thread (EmberTimeline *self, guint32 lane)
{
  return ember_time_index_get_busiest (ember_view_get_time_index (self->view))[lane];
}

guint32
ember_timeline_get_lane_at (EmberTimeline *self, double y)
{
  double lane = (y + gtk_adjustment_get_value (self->adjustment)) / self->row_px - 1;

  return y >= self->row_px && lane < ember_timeline_count_lanes (self) ? (guint32) lane : EMBER_NONE;
}

void
ember_timeline_get_shown_lanes (EmberTimeline *self, guint32 *first, guint32 *end)
{
  double top_px = gtk_adjustment_get_value (self->adjustment);
  guint32 below = (top_px + gtk_widget_get_height (GTK_WIDGET (self))) / self->row_px;

  *end = MIN (below, ember_timeline_count_lanes (self));
  *first = MIN ((guint32) (top_px / self->row_px), *end);
}

char *
ember_timeline_describe_lane (EmberTimeline *self, guint32 lane)
{
  guint32 index = ember_timeline_get_thread (self, lane);
  const EmberThread *thread = &get_profile (self)->threads[index];
  EmberRange range = { 0, ember_timeline_get_duration (self) };
  g_autofree char *name = ember_describe_thread (thread);
  g_autoptr (GString) text = g_string_new (name);
  EmberWeight weight;

  if (*thread->process_id != '\0')
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (text, _ ("Process: %s (%s)"), thread->process_name, thread->process_id);
    }

  ember_timeline_get_range (self, &range);
  ember_time_index_get_activity (ember_view_get_time_index (self->view), index, range, 1, &weight);

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (weight.by_state[state] > 0)
      {
        g_autofree char *time = ember_format_duration (weight.by_state[state]);
        gboolean knows_states = ember_profile_has (get_profile (self), EMBER_FEATURE_STATES);

        g_string_append_printf (text, "\n%s: %s", knows_states ? ember_state_get_label (state) : _ ("Active"),
                                time);
      }

  return ember_plain_dup_tooltip (text->str);
}

static void
update_description (EmberTimeline *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  EmberRange range;

  if (ember_timeline_get_range (self, &range))
    {
      g_autofree char *bounds = ember_format_range (range, get_profile (self));

      g_string_printf (text, _ ("Range: %s"), bounds);
    }
  else
    g_string_assign (text, _ ("No range is selected"));

  if (self->cursor_lane < ember_timeline_count_lanes (self))
    {
      g_autofree char *lane = ember_timeline_describe_lane (self, self->cursor_lane);
      gboolean is_chosen =
          self->chosen == NULL || self->chosen[ember_timeline_get_thread (self, self->cursor_lane)];

      g_string_append_printf (text, "\n%s\n%s", lane,
                              is_chosen ? _ ("This thread is included") : _ ("This thread is left out"));
    }

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
}

void
ember_timeline_set_cursor_lane (EmberTimeline *self, guint32 lane)
{
  self->cursor_lane = lane;
  gtk_adjustment_clamp_page (self->adjustment, (double) lane * self->row_px, (lane + 1.0) * self->row_px);
  update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
invalidate (EmberTimeline *self)
{
  g_clear_pointer (&self->backdrop, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gpointer
density_run (gpointer input, EmberJob *job, GError **error)
{
  return ember_match_density_new (input, job);
}

static void
density_done_cb (gpointer owner, gconstpointer input, gpointer output, const GError *error)
{
  EmberTimeline *self = owner;

  ember_clear_later (&self->density, ember_match_density_free);
  self->density = output;
  invalidate (self);
}

static const EmberWorkerFuncs density_funcs = {
  density_run,
  density_done_cb,
  (GDestroyNotify) ember_match_density_question_free,
  (GDestroyNotify) ember_match_density_free,
};

/* The lanes show other threads or another stretch of time. */
static void
update_lanes (EmberTimeline *self)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  EmberAxis axis = ember_timeline_get_geometry (self).axis;
  guint32 first, end;

  invalidate (self);
  ember_timeline_get_shown_lanes (self, &first, &end);
  if (self->marked == NULL || first == end)
    return;

  g_array_append_vals (threads, ember_time_index_get_busiest (ember_view_get_time_index (self->view)) + first,
                       end - first);
  ember_worker_queue (self->density_worker, ember_match_density_question_copy (&(EmberMatchDensityQuestion){
                                                ember_view_get_time_index (self->view), self->marked,
                                                ember_view_get_query (self->view)->by, threads, axis.range,
                                                ember_lane_count_bins (axis.range, axis.width_px) }));
}

static void
forget_density (EmberTimeline *self)
{
  ember_worker_cancel (self->density_worker);
  ember_clear_later (&self->density, ember_match_density_free);
  update_lanes (self);
}

static void
update_marked (EmberTimeline *self)
{
  const char *selected = ember_view_get_selected_name (self->view);
  g_autoptr (EmberSearch) marked = ember_request_dup_search (ember_view_get_request (self->view));

  if (marked == NULL && selected != NULL)
    marked = ember_search_new (selected, EMBER_SEARCH_NAME, NULL);

  if (ember_search_equal (marked, self->marked) && ember_view_get_query (self->view)->by == self->marked_by)
    return;

  self->marked_by = ember_view_get_query (self->view)->by;

  g_clear_pointer (&self->marked, ember_search_unref);
  self->marked = g_steal_pointer (&marked);
  forget_density (self);
}

static void
query_changed_cb (EmberTimeline *self)
{
  const EmberQuery *query = ember_view_get_query (self->view);
  EmberProfile *profile = get_profile (self);
  g_autofree guint8 *old = self->chosen;

  self->chosen =
      profile != NULL && query->threads != NULL ? ember_query_choose_threads (query, profile) : NULL;
  if (!ember_query_chosen_equal (old, self->chosen, profile))
    invalidate (self);

  update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
document_changed_cb (EmberTimeline *self)
{
  g_clear_pointer (&self->chosen, g_free);
  self->cursor_lane = 0;
  self->grip = EMBER_GRIP_NONE;
  gtk_adjustment_set_value (self->adjustment, 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
time_index_changed_cb (EmberTimeline *self)
{
  forget_density (self);
  update_description (self);
}

static void
observe (EmberTimeline *self, gpointer object, const char *signal, GCallback callback)
{
  g_signal_connect_object (object, signal, callback, self, G_CONNECT_SWAPPED);
}

void
ember_timeline_set_view (EmberTimeline *self, EmberView *view)
{
  g_return_if_fail (self->view == NULL);

  self->view = g_object_ref (view);
  observe (self, view, "document-changed", G_CALLBACK (document_changed_cb));
  observe (self, view, "time-index-changed", G_CALLBACK (time_index_changed_cb));
  observe (self, view, "query-changed", G_CALLBACK (query_changed_cb));
  observe (self, view, "baseline-changed", G_CALLBACK (gtk_widget_queue_draw));
  observe (self, view, "visible-changed", G_CALLBACK (update_lanes));
  observe (self, view, "query-changed", G_CALLBACK (update_marked));
  observe (self, view, "search-changed", G_CALLBACK (update_marked));
  observe (self, view, "selection-changed", G_CALLBACK (update_marked));

  query_changed_cb (self);
  update_marked (self);
}

GtkAdjustment *
ember_timeline_get_adjustment (EmberTimeline *self)
{
  return self->adjustment;
}

EmberSearch *
ember_timeline_get_marked (EmberTimeline *self)
{
  return self->marked;
}

static void
measure_font (EmberTimeline *self)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  const int padding_px = 4;

  pango_layout_get_pixel_size (layout, &self->digit_px, &self->row_px);
  self->digit_px = MAX (self->digit_px, 1);
  self->row_px += padding_px;
}

static void
ember_timeline_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  guint32 n_threads = get_profile (self) != NULL ? get_profile (self)->n_threads : 1;

  measure_font (self);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = GUTTER_DIGITS * self->digit_px;
  else
    {
      *minimum = 2 * self->row_px;
      *natural = (1 + (int) CLAMP (n_threads, 1, NATURAL_LANES)) * self->row_px;
    }
}

static void
ember_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberTimeline *self = EMBER_TIMELINE (widget);
  double page_px = height - self->row_px;
  double lanes_px = get_profile (self) != NULL ? (double) get_profile (self)->n_threads * self->row_px : 0;

  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0,
                            MAX (lanes_px, page_px), self->row_px, page_px, page_px);
  update_lanes (self);
}

static void
ember_timeline_dispose (GObject *object)
{
  EmberTimeline *self = EMBER_TIMELINE (object);

  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data (self->view, self);
  g_clear_object (&self->view);
  g_clear_pointer (&self->density_worker, ember_worker_free);
  ember_clear_later (&self->density, ember_match_density_free);

  G_OBJECT_CLASS (ember_timeline_parent_class)->dispose (object);
}

static void
ember_timeline_finalize (GObject *object)
{
  EmberTimeline *self = EMBER_TIMELINE (object);

  g_clear_object (&self->adjustment);
  g_clear_pointer (&self->backdrop, gsk_render_node_unref);
  g_clear_pointer (&self->marked, ember_search_unref);
  g_free (self->chosen);

  G_OBJECT_CLASS (ember_timeline_parent_class)->finalize (object);
}

static void
ember_timeline_class_init (EmberTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_timeline_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_timeline_finalize;
  widget_class->measure = ember_timeline_measure;
  widget_class->size_allocate = ember_timeline_size_allocate;
  widget_class->snapshot = ember_timeline_snapshot;

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  ember_timeline_install_actions (widget_class);
}

static void
ember_timeline_init (EmberTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->density_worker = ember_worker_new (&density_funcs, self);
  measure_font (self);

  /* Time runs left to right in every language. */
  gtk_widget_set_direction (widget, GTK_TEXT_DIR_LTR);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Timeline"), -1);
  ember_timeline_add_controllers (self);

  observe (self, self->adjustment, "value-changed", G_CALLBACK (update_lanes));
  observe (self, adw_style_manager_get_default (), "notify", G_CALLBACK (invalidate));
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (invalidate), NULL);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
}
