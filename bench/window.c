/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: tests/ui/run-headless bench-window FILE [SCENE...]
 *
 * Opens the real window, plays the scenes (by default all), and prints a name and a figure on each line. */

#include "ember-application.h"
#include "ember-flame-chart.h"
#include "ember-settings.h"
#include "ember-timeline.h"
#include "ember-window.h"
#include "ember-worker.h"
#include "figures.h"
#include "robot.h"

#define WIDTH_PX 1920
#define HEIGHT_PX 1080
#define N_STEPS 60
#define FRAME_MS 16
#define SETTLE_MS 100

/* Drags run between these shares of a widget's width, clear of the timeline's thread names. */
#define DRAG_FROM 0.2
#define DRAG_TO 0.95

/* The chart is panned at this magnification, and zoomed this many notches in and out again. */
#define PAN_ZOOM 8
#define ZOOM_NOTCHES 30
#define WHEEL_UP 4
#define WHEEL_DOWN 5

/* The view, and where it was before a step. */
typedef struct
{
  EmberView *view;
  EmberRange range;
  EmberRange visible;
} Before;

static gboolean
has_result (gpointer view)
{
  return ember_view_get_result (view) != NULL;
}

static gboolean
has_loaded (gpointer window)
{
  return !ember_window_is_loading (window);
}

static gboolean
is_idle (gpointer user_data)
{
  return ember_workers_are_idle ();
}

static gboolean
has_new_result (gpointer data)
{
  const Before *before = data;

  return !ember_range_equal (ember_view_get_result (before->view)->request->query->range, before->range);
}

static gboolean
has_moved (gpointer data)
{
  const Before *before = data;

  return !ember_range_equal (ember_view_get_visible (before->view), before->visible);
}

static void
settle (void)
{
  bench_robot_pause (SETTLE_MS);
  bench_robot_wait (is_idle, NULL);
  bench_robot_pause (SETTLE_MS);
}

static double
get_drag_share (guint step)
{
  return DRAG_FROM + (DRAG_TO - DRAG_FROM) * step / N_STEPS;
}

static void
press_in (GtkWidget *widget)
{
  bench_robot_move (widget, DRAG_FROM, 0.5);
  settle ();
  bench_robot_set_button (GDK_BUTTON_PRIMARY, TRUE);
  settle ();
}

typedef void (*StepFunc) (GtkWidget *widget, guint step);

/* Each step begins with the frame clock at rest, and lasts until its outcome is painted. */
static void
time_steps (const char *name, EmberView *view, GtkWidget *widget, StepFunc act, BenchCondition is_done)
{
  g_autoptr (GArray) times_ms = bench_times_new ();

  for (guint step = 1; step <= N_STEPS; step++)
    {
      Before before = { view, ember_view_get_query (view)->range, ember_view_get_visible (view) };
      gint64 began_us = g_get_monotonic_time ();

      act (widget, step);
      bench_robot_wait_painted (is_done, &before);
      bench_times_add_since (times_ms, began_us);
      bench_robot_pause (2 * FRAME_MS);
    }

  bench_times_print (name, times_ms);
}

static void
damage_step (GtkWidget *widget, guint step)
{
  bench_robot_damage_all ();
}

static void
drag_step (GtkWidget *widget, guint step)
{
  bench_robot_move (widget, get_drag_share (step), 0.5);
}

static void
wheel_step (GtkWidget *widget, guint step)
{
  guint button = (step - 1) / ZOOM_NOTCHES % 2 == 0 ? WHEEL_UP : WHEEL_DOWN;

  bench_robot_set_button (button, TRUE);
  bench_robot_set_button (button, FALSE);
}

static void
play_repaint (const char *name, EmberView *view)
{
  time_steps (name, view, NULL, damage_step, NULL);
}

static void
play_drag (const char *name, EmberView *view)
{
  GtkWidget *timeline = bench_robot_find (EMBER_TYPE_TIMELINE);

  press_in (timeline);
  time_steps (name, view, timeline, drag_step, has_new_result);
  bench_robot_set_button (GDK_BUTTON_PRIMARY, FALSE);
}

/* A drag that does not wait for the graph. */
static void
play_sweep (const char *name, EmberView *view)
{
  GtkWidget *timeline = bench_robot_find (EMBER_TYPE_TIMELINE);

  press_in (timeline);
  bench_robot_take_longest_stall_ms ();
  for (guint step = 1; step <= N_STEPS; step++)
    {
      drag_step (timeline, step);
      bench_robot_pause (3 * FRAME_MS);
    }

  bench_robot_set_button (GDK_BUTTON_PRIMARY, FALSE);
  settle ();
  bench_print ("sweep_stall_ms", bench_robot_take_longest_stall_ms ());
}

static void
play_pan (const char *name, EmberView *view)
{
  GtkWidget *chart = bench_robot_find (EMBER_TYPE_FLAME_CHART);
  gint64 duration_ns = ember_view_get_visible (view).end_ns;

  ember_view_set_visible (view, (EmberRange){ duration_ns / 2, duration_ns / 2 + duration_ns / PAN_ZOOM });
  press_in (chart);
  time_steps (name, view, chart, drag_step, has_moved);
  bench_robot_set_button (GDK_BUTTON_PRIMARY, FALSE);
}

static void
play_zoom (const char *name, EmberView *view)
{
  GtkWidget *chart = bench_robot_find (EMBER_TYPE_FLAME_CHART);

  bench_robot_move (chart, 0.5, 0.5);
  bench_robot_set_key (GDK_KEY_Control_L, TRUE);
  settle ();
  time_steps (name, view, chart, wheel_step, has_moved);
  bench_robot_set_key (GDK_KEY_Control_L, FALSE);
}

static void
play_scenes (EmberView *view, const char *const *chosen)
{
  static const struct
  {
    const char *name;
    EmberViewKind mode;
    void (*play) (const char *name, EmberView *view);
  } scenes[] = {
    { "repaint", EMBER_VIEW_FLAME, play_repaint }, { "drag", EMBER_VIEW_FLAME, play_drag },
    { "sweep", EMBER_VIEW_FLAME, play_sweep },     { "chart_repaint", EMBER_VIEW_CHART, play_repaint },
    { "pan", EMBER_VIEW_CHART, play_pan },         { "zoom", EMBER_VIEW_CHART, play_zoom },
  };

  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++)
    if (chosen[0] == NULL || g_strv_contains (chosen, scenes[i].name))
      {
        ember_view_set_range (view, EMBER_RANGE_ALL);
        ember_view_set_visible (view, EMBER_RANGE_ALL);
        ember_view_set_option (view, "view", ember_view_ids[scenes[i].mode]);
        settle ();
        scenes[i].play (scenes[i].name, view);
        settle ();
      }
}

static EmberWindow *
show_window (void)
{
  GApplication *application = ember_application_new (G_APPLICATION_NON_UNIQUE);
  EmberWindow *window;

  if (!g_application_register (application, NULL, NULL))
    g_error ("The application does not start");

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  g_settings_set (ember_settings_get (), "window-size", "(ii)", WIDTH_PX, HEIGHT_PX);
  window = ember_window_new (GTK_APPLICATION (application));
  gtk_window_present (GTK_WINDOW (window));
  bench_robot_init (GTK_WINDOW (window));
  settle ();

  return window;
}

static gboolean
time_opening (EmberWindow *window, const char *path)
{
  EmberView *view = ember_window_get_view (window);
  gint64 began_us = g_get_monotonic_time ();

  bench_robot_take_longest_stall_ms ();
  ember_window_open (window, (const char *[]){ path, NULL });
  bench_robot_wait (has_loaded, window);
  if (!has_result (view) || !ember_profile_has (ember_view_get_profile (view), EMBER_FEATURE_TIMELINE))
    return FALSE;

  bench_robot_wait_painted (NULL, NULL);
  bench_print ("first_graph_ms", bench_get_ms_since (began_us));
  bench_robot_wait (is_idle, NULL);
  bench_print ("indexed_ms", bench_get_ms_since (began_us));
  bench_print ("opening_stall_ms", bench_robot_take_longest_stall_ms ());

  return TRUE;
}

int
main (int argc, char **argv)
{
  EmberWindow *window;

  if (argc < 2)
    {
      g_printerr ("usage: bench-window FILE [SCENE...]\n");
      return 2;
    }

  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv ("GSETTINGS_SCHEMA_DIR", BENCH_SCHEMAS_DIR, TRUE);
  window = show_window ();

  if (!time_opening (window, argv[1]))
    {
      g_printerr ("bench-window: %s does not open with a timeline\n", argv[1]);
      return 1;
    }

  play_scenes (ember_window_get_view (window), (const char *const *) argv + 2);
  return 0;
}
