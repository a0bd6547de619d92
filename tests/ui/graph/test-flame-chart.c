/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-chart-private.h"
#include "ember-ui-test.h"

/* From the top: the axis, the heading of "ui", main, draw; the heading of "io", poll, draw. */
#define SCRIPT "@ui 0+main 1000+draw 2000- 6000+draw 9000- 10000- @io 2000+poll 4000+draw 4001- 5000-"

typedef struct
{
  GtkWindow *window;
  EmberFlameChart *chart;
  EmberProfile *profile;
} Fixture;

static void
show_script (Fixture *self, const char *script)
{
  g_autoptr (EmberTimeIndex) time_index = NULL;

  g_clear_pointer (&self->profile, ember_profile_unref);
  self->profile = ember_test_profile_from_script (script);
  time_index = ember_time_index_new (self->profile, NULL, NULL);
  ember_flame_chart_set_time_index (self->chart, time_index);
  ember_ui_wait_painted (GTK_WIDGET (self->chart));
}

static void
set_up (Fixture *self, gconstpointer data)
{
  self->chart = g_object_new (EMBER_TYPE_FLAME_CHART, NULL);
  self->window =
      ember_ui_show (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->chart, NULL), 800, 400);
  gtk_widget_grab_focus (GTK_WIDGET (self->chart));
  show_script (self, SCRIPT);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  ember_ui_close (self->window);
  ember_profile_unref (self->profile);
}

static void
point_at (Fixture *self, double share, guint row)
{
  GtkWidget *widget = GTK_WIDGET (self->chart);

  ember_ui_move_pointer (widget, share * gtk_widget_get_width (widget),
                         (row + 0.5) * ember_plot_get_row_height (EMBER_PLOT (widget)));
}

static gint64
get_selected_start (Fixture *self)
{
  const EmberBox *call = self->chart->chart.selected;

  return call != NULL ? call->range.start_ns : -1;
}

static gint64
get_visible_length (Fixture *self)
{
  EmberRange visible = ember_flame_chart_get_visible_range (self->chart);

  return visible.end_ns - visible.start_ns;
}

static void
test_select_call_range (Fixture *self, gconstpointer data)
{
  g_autoptr (GtSignalLogger) signals = gt_signal_logger_new ();
  g_auto (GStrv) path = NULL;
  gint64 start_ns = 0;
  gint64 end_ns = 0;

  gt_signal_logger_connect (signals, self->chart, "selected");
  gt_signal_logger_connect (signals, self->chart, "range-selected");
  point_at (self, 0.7, 3);
  ember_ui_xdotool ("click 1");
  ember_ui_press_keys ("r");

  gt_signal_logger_assert_emission_pop (signals, self->chart, "selected", NULL);
  gt_signal_logger_assert_emission_pop (signals, self->chart, "range-selected", &start_ns, &end_ns);
  gt_signal_logger_assert_no_emissions (signals);
  g_assert_cmpint (start_ns, ==, 6000);
  g_assert_cmpint (end_ns, ==, 9000);

  path = ember_flame_chart_dup_selected_path (self->chart);
  g_assert_cmpstrv (path, ((const char *[]){ "main", "draw", NULL }));
  gtk_test_accessible_assert_property (self->chart, GTK_ACCESSIBLE_PROPERTY_LABEL, "Flame Chart");
}

static void
test_zoom_and_pan (Fixture *self, gconstpointer data)
{
  EmberRange visible;

  point_at (self, 0.5, 10);
  ember_ui_xdotool ("keydown ctrl click --repeat 4 --delay 10 4 keyup ctrl");
  visible = ember_flame_chart_get_visible_range (self->chart);
  g_assert_cmpint (get_visible_length (self), <, 4000);
  g_assert_cmpfloat_with_epsilon ((visible.start_ns + visible.end_ns) / 2.0, 5000, 30);

  ember_ui_xdotool ("mousedown 1");
  point_at (self, 0.4, 10);
  point_at (self, 0.25, 10);
  ember_ui_xdotool ("mouseup 1");
  g_assert_cmpfloat_with_epsilon (ember_flame_chart_get_visible_range (self->chart).start_ns
                                      - visible.start_ns,
                                  get_visible_length (self) / 4.0, 30);

  ember_ui_press_keys ("w w w w w w w w w w w w w w");
  g_assert_cmpint (get_visible_length (self), ==, 1);
  ember_ui_press_keys ("Escape");
  g_assert_cmpint (get_visible_length (self), ==, 10000);
}

static void
test_fold (Fixture *self, gconstpointer data)
{
  point_at (self, 0.5, 1);
  ember_ui_xdotool ("click 1");
  point_at (self, 0.3, 3);
  ember_ui_xdotool ("click 1");
  g_assert_cmpstr (ember_flame_chart_get_selected_name (self->chart), ==, "poll");
}

static void
test_filter_keeps_the_place (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberQuery) query = ember_test_parse_query ("--hide poll");
  g_autoptr (EmberTimeIndex) filtered =
      ember_time_index_new_for_chart (ember_flame_chart_get_time_index (self->chart), query, NULL);

  point_at (self, 0.5, 1);
  ember_ui_xdotool ("click 1");
  ember_flame_chart_set_visible_range (self->chart, (EmberRange){ 4000, 4002 });
  ember_flame_chart_set_time_index (self->chart, filtered);
  g_assert_cmpint (get_visible_length (self), ==, 2);

  /* The first lane is still folded, and "draw" is now on the first row of the second. */
  point_at (self, 0.25, 3);
  ember_ui_xdotool ("click 1");
  g_assert_cmpstr (ember_flame_chart_get_selected_name (self->chart), ==, "draw");
}

static void
test_find (Fixture *self, gconstpointer data)
{
  static const struct
  {
    const char *key;
    gint64 start_ns;
  } finds[] = { { "n", 1000 }, { "n", 4000 }, { "n", 6000 }, { "n", 1000 }, { "shift+n", 6000 } };
  g_autoptr (EmberSearch) search = ember_search_new ("dra", EMBER_SEARCH_TEXT, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, self->profile, NULL);

  ember_flame_chart_set_matches (self->chart, matches);

  for (guint i = 0; i < G_N_ELEMENTS (finds); i++)
    {
      EmberRange visible;

      ember_ui_press_keys (finds[i].key);
      ember_ui_wait_idle ();
      visible = ember_flame_chart_get_visible_range (self->chart);
      g_assert_cmpint (get_selected_start (self), ==, finds[i].start_ns);
      g_assert_cmpint (visible.start_ns, <=, finds[i].start_ns);
      g_assert_cmpint (visible.end_ns, >, finds[i].start_ns);
    }

  /* The window closes while this one runs. */
  ember_flame_chart_find (self->chart, TRUE);
}

static void
test_many_threads (Fixture *self, gconstpointer data)
{
  g_autoptr (GString) script = g_string_new (NULL);
  EmberPlot *plot = EMBER_PLOT (self->chart);
  EmberRect rect;

  for (guint i = 0; i < 3000; i++)
    g_string_append_printf (script, "@t%u 0+run 10+step 11- %u- ", i, 100000 - i);

  show_script (self, g_strchomp (script->str));
  point_at (self, 0.5, 5);
  ember_ui_xdotool ("click 5");
  ember_ui_wait_until (ember_plot_get_scroll (plot) > 0);
  g_assert_cmpint (get_visible_length (self), ==, 100000);

  ember_flame_chart_show_call (self->chart, 2500, 2, (EmberRange){ 10, 11 });
  g_assert_cmpstr (ember_flame_chart_get_selected_name (self->chart), ==, "step");
  g_assert_true (EMBER_PLOT_GET_CLASS (plot)->locate_selection (plot, &rect, NULL));
  g_assert_cmpfloat (rect.width, >, 100);
  g_assert_cmpfloat_with_epsilon (rect.y, 200, 190);
}

int
main (int argc, char **argv)
{
  g_setenv ("GTK_A11Y", "test", TRUE);
  ember_ui_test_init (&argc, &argv);
  g_test_add ("/flame-chart/select-call-range", Fixture, NULL, set_up, test_select_call_range, tear_down);
  g_test_add ("/flame-chart/zoom-and-pan", Fixture, NULL, set_up, test_zoom_and_pan, tear_down);
  g_test_add ("/flame-chart/fold", Fixture, NULL, set_up, test_fold, tear_down);
  g_test_add ("/flame-chart/filter-keeps-the-place", Fixture, NULL, set_up, test_filter_keeps_the_place,
              tear_down);
  g_test_add ("/flame-chart/find", Fixture, NULL, set_up, test_find, tear_down);
  g_test_add ("/flame-chart/many-threads", Fixture, NULL, set_up, test_many_threads, tear_down);
  return g_test_run ();
}
