/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-timeline-pane.h"
#include "ember-timeline.h"
#include "ember-ui-test.h"

#define MS G_GINT64_CONSTANT (1000000)

/* A second long. "busy" parses, then draws; "idle" sleeps. */
#define SCRIPT                                                                                               \
  "@idle 0+wait 0~blocked 900000000~running 1000000000- "                                                    \
  "@busy 0+parse 500000000- 500000000+draw 1000000000-"

typedef struct
{
  EmberView *view;
  GtkWindow *window;
  GtkWidget *widget;
  EmberTimeline *timeline;
} Fixture;

static void
set_up (Fixture *self, gconstpointer unused)
{
  self->window = ember_ui_show_pane (EMBER_TYPE_TIMELINE_PANE, SCRIPT, 1000, 300, &self->view);
  self->widget = ember_ui_find (self->window, EMBER_TYPE_TIMELINE);
  self->timeline = EMBER_TIMELINE (self->widget);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  ember_ui_close_pane (self->window, self->view);
}

static void
point_at (Fixture *self, gint64 time_ms)
{
  ember_ui_move_pointer (self->widget, ember_timeline_get_x (self->timeline, time_ms * MS),
                         ember_timeline_get_lane_y (self->timeline, 0));
}

static void
drag (Fixture *self, gint64 from_ms, gint64 to_ms)
{
  point_at (self, from_ms);
  ember_ui_xdotool ("mousedown 1");
  point_at (self, to_ms);
  ember_ui_xdotool ("mouseup 1");
}

static void
assert_range (Fixture *self, gint64 start_ms, gint64 end_ms)
{
  EmberRange range = ember_view_get_query (self->view)->range;

  g_assert_cmpfloat_with_epsilon ((double) range.start_ns / MS, start_ms, 4);
  g_assert_cmpfloat_with_epsilon ((double) range.end_ns / MS, end_ms, 4);
}

static gboolean
shows (Fixture *self, const char *name)
{
  ember_ui_wait_until (ember_view_is_settled (self->view));
  return ember_table_find (ember_result_get_table (ember_view_get_result (self->view)), name) != EMBER_NONE;
}

static void
test_drag (Fixture *self, gconstpointer unused)
{
  point_at (self, 100);
  ember_ui_xdotool ("mousedown 1");
  point_at (self, 300);
  g_assert_false (shows (self, "draw"));
  point_at (self, 600);
  g_assert_true (shows (self, "draw"));
  ember_ui_xdotool ("mouseup 1");
  assert_range (self, 100, 600);

  drag (self, 100, 400);
  assert_range (self, 400, 600);
  drag (self, 500, 250);
  assert_range (self, 150, 350);

  ember_view_go_back (self->view);
  assert_range (self, 400, 600);

  drag (self, 900, 900);
  g_assert_true (ember_range_is_all (ember_view_get_query (self->view)->range));
}

static void
test_threads (Fixture *self, gconstpointer unused)
{
  ember_ui_click (self->widget, 60, ember_timeline_get_lane_y (self->timeline, 1), GDK_BUTTON_PRIMARY);
  g_assert_cmpstrv (ember_view_get_query (self->view)->threads, ((const char *[]){ "2", NULL }));
  g_assert_false (shows (self, "wait"));
  g_assert_nonnull (ember_ui_find_text (self->window, "1 of 2 threads"));

  ember_ui_press_keys ("Down space");
  g_assert_null (ember_view_get_query (self->view)->threads);
  ember_ui_press_keys ("Return");
  g_assert_false (shows (self, "parse"));
}

static void
test_keys (Fixture *self, gconstpointer unused)
{
  gtk_widget_grab_focus (self->widget);
  ember_ui_press_keys ("shift+Right shift+Right shift+Right Right ctrl+Right");
  assert_range (self, 40, 80);

  ember_ui_press_keys ("z");
  g_assert_true (ember_range_equal (ember_view_get_visible (self->view), (EmberRange){ 36 * MS, 84 * MS }));

  ember_ui_press_keys ("0 Escape");
  g_assert_true (ember_range_equal (ember_view_get_visible (self->view), (EmberRange){ 0, 1000 * MS }));
  g_assert_true (ember_range_is_all (ember_view_get_query (self->view)->range));
}

static void
test_wheel (Fixture *self, gconstpointer unused)
{
  double x = ember_timeline_get_x (self->timeline, 750 * MS);

  point_at (self, 750);
  ember_ui_xdotool ("keydown ctrl click 4 click 4 keyup ctrl");

  g_assert_cmpint (ember_view_get_visible (self->view).start_ns, >, 100 * MS);
  g_assert_cmpfloat_with_epsilon (ember_timeline_get_x (self->timeline, 750 * MS), x, 2);
}

static void
test_typed_bounds (Fixture *self, gconstpointer unused)
{
  GtkMenuButton *button = ember_ui_find (self->window, GTK_TYPE_MENU_BUTTON);
  GtkWidget *start = ember_ui_find (gtk_menu_button_get_popover (button), GTK_TYPE_ENTRY);

  gtk_menu_button_popup (button);
  gtk_editable_set_text (GTK_EDITABLE (start), "soon");
  g_signal_emit_by_name (start, "activate");
  g_assert_true (gtk_widget_has_css_class (start, "error"));

  gtk_editable_set_text (GTK_EDITABLE (start), "123.456789 ms");
  g_signal_emit_by_name (start, "activate");
  g_assert_true (ember_range_equal (ember_view_get_query (self->view)->range,
                                    (EmberRange){ 123456789, EMBER_RANGE_OPEN_END }));
}

static void
test_no_timeline (Fixture *self, gconstpointer unused)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data ("main;work 3\n", -1);

  ember_view_select (self->view, "draw", NULL);
  ember_ui_open_profile (self->view, profile, NULL);
  ember_ui_wait_until (ember_ui_find_text (self->window, "no timeline") != NULL);
  g_assert_false (gtk_widget_get_mapped (self->widget));
}

int
main (int argc, char **argv)
{
  ember_ui_test_init (&argc, &argv);

  g_test_add ("/timeline/drag", Fixture, NULL, set_up, test_drag, tear_down);
  g_test_add ("/timeline/threads", Fixture, NULL, set_up, test_threads, tear_down);
  g_test_add ("/timeline/keys", Fixture, NULL, set_up, test_keys, tear_down);
  g_test_add ("/timeline/wheel", Fixture, NULL, set_up, test_wheel, tear_down);
  g_test_add ("/timeline/typed-bounds", Fixture, NULL, set_up, test_typed_bounds, tear_down);
  g_test_add ("/timeline/no-timeline", Fixture, NULL, set_up, test_no_timeline, tear_down);

  return g_test_run ();
}
