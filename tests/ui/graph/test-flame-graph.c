/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-graph-private.h"
#include "ember-legend-view.h"
#include "ember-plot-tooltip.h"
#include "ember-ui-test.h"

/* Row 2: parse to 50% of the width, write to 75%. Row 3: lex to 30%, lock from 50% to 60%. */
#define STACKS "main 25\nmain;parse 20\nmain;parse;lex 30\nmain;write 15\nmain;write;lock 10\n"

typedef struct
{
  GtkWindow *window;
  EmberFlameGraph *graph;
  GtSignalLogger *signals;
} Fixture;

static void
show_stacks (Fixture *self, const char *folded)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (folded, -1);
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);

  ember_flame_graph_set_graph (self->graph, graph);
  ember_ui_wait_painted (GTK_WIDGET (self->graph));
}

static void
set_up (Fixture *self, gconstpointer data)
{
  self->graph = g_object_new (EMBER_TYPE_FLAME_GRAPH, NULL);
  self->window =
      ember_ui_show (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->graph, NULL), 800, 400);
  self->signals = gt_signal_logger_new ();
  gt_signal_logger_connect (self->signals, self->graph, "selected");
  gt_signal_logger_connect (self->signals, self->graph, "zoomed");
  gt_signal_logger_connect (self->signals, self->graph, "context-menu");
  gtk_widget_grab_focus (GTK_WIDGET (self->graph));
  show_stacks (self, STACKS);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  gt_signal_logger_free (self->signals);
  ember_ui_close (self->window);
}

static void
point_at (Fixture *self, double share, guint row)
{
  GtkWidget *widget = GTK_WIDGET (self->graph);

  ember_ui_move_pointer (widget, share * gtk_widget_get_width (widget),
                         gtk_widget_get_height (widget)
                             - (row + 0.5) * ember_plot_get_row_height (EMBER_PLOT (widget)));
}

static const char *
get_zoom_name (Fixture *self)
{
  return ember_callgraph_get_name (self->graph->flame.graph, self->graph->zoom);
}

static void
test_pointer (Fixture *self, gconstpointer data)
{
  point_at (self, 0.7, 2);
  ember_ui_xdotool ("click --repeat 2 --delay 20 1");
  ember_ui_assert_signals (self->signals, "selected zoomed");
  g_assert_cmpstr (get_zoom_name (self), ==, "write");

  point_at (self, 0.2, 3);
  ember_ui_xdotool ("click 3");
  ember_ui_assert_signals (self->signals, "selected context-menu");
  g_assert_cmpstrv (ember_flame_graph_get_selected_path (self->graph),
                    ((const char *[]){ "main", "write", "lock", NULL }));

  point_at (self, 0.9, 3);
  ember_ui_xdotool ("click 1");
  ember_ui_assert_signals (self->signals, "selected");
  g_assert_null (ember_flame_graph_get_selected_name (self->graph));
}

static void
test_keys (Fixture *self, gconstpointer data)
{
  ember_ui_press_keys ("Up Up Up Right Return Menu");
  ember_ui_assert_signals (self->signals, "selected selected selected selected zoomed context-menu");
  g_assert_cmpstr (get_zoom_name (self), ==, "write");

  ember_ui_press_keys ("Escape");
  ember_ui_assert_signals (self->signals, "zoomed");
  g_assert_cmpstr (ember_flame_graph_get_selected_name (self->graph), ==, "write");

  ember_flame_graph_set_options (self->graph, &(EmberViewOptions){ .icicle = TRUE });
  ember_ui_press_keys ("Down");
  g_assert_cmpstr (ember_flame_graph_get_selected_name (self->graph), ==, "lock");

  gtk_test_accessible_assert_property (self->graph, GTK_ACCESSIBLE_PROPERTY_LABEL, "Flame Graph");
  gtk_test_accessible_assert_property (self->graph, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       "lock. Total: 10 (10.0%). Self: 10 (10.0%)");
}

static void
test_place_outlives_the_graph (Fixture *self, gconstpointer data)
{
  ember_flame_graph_set_selection (self->graph, "lock", NULL);
  ember_flame_graph_set_zoom_path (self->graph, (const char *[]){ "main", "write", NULL });

  show_stacks (self, "main;parse 1\n");
  g_assert_cmpuint (ember_flame_graph_get_selected_node (self->graph), ==, EMBER_NONE);
  g_assert_cmpstr (get_zoom_name (self), ==, "main");

  show_stacks (self, "other;lock 9\nmain;write;lock 1\n");
  g_assert_cmpint (
      ember_callgraph_get_total (self->graph->flame.graph, ember_flame_graph_get_selected_node (self->graph)),
      ==, 1);
  g_assert_cmpstr (get_zoom_name (self), ==, "write");

  ember_flame_graph_set_graph (self->graph, NULL);
  ember_ui_press_keys ("Up Return BackSpace Menu");
  ember_ui_assert_signals (self->signals, "");
}

static void
test_deep_stack (Fixture *self, gconstpointer data)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->graph));
  g_autoptr (GString) folded = g_string_new (NULL);

  for (guint i = 1; i < 100000; i++)
    g_string_append (folded, "f;");

  show_stacks (self, g_string_append (folded, "leaf 1\n")->str);
  g_assert_cmpfloat (gtk_adjustment_get_upper (adjustment), ==,
                     100001 * ember_plot_get_row_height (EMBER_PLOT (self->graph)));

  gtk_adjustment_set_value (adjustment, 0);
  ember_ui_click (GTK_WIDGET (self->graph), 100, 8, GDK_BUTTON_PRIMARY);
  g_assert_cmpstr (ember_flame_graph_get_selected_name (self->graph), ==, "leaf");
}

static void
test_wheel (Fixture *self, gconstpointer data)
{
  point_at (self, 0.55, 3);
  ember_ui_xdotool ("click 4");
  ember_ui_assert_signals (self->signals, "");

  ember_ui_xdotool ("keydown ctrl click 4 keyup ctrl");
  g_assert_cmpstr (get_zoom_name (self), ==, "write");
  ember_ui_xdotool ("keydown ctrl click --repeat 2 --delay 10 4 keyup ctrl");
  g_assert_cmpstr (get_zoom_name (self), ==, "lock");
  ember_ui_xdotool ("keydown ctrl click 5 keyup ctrl");
  g_assert_cmpstr (get_zoom_name (self), ==, "write");
  ember_ui_assert_signals (self->signals, "zoomed zoomed zoomed");
}

static void
show_query (Fixture *self, EmberProfile *profile, const char *options)
{
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, options);

  ember_flame_graph_set_graph (self->graph, graph);
}

/* The trunk forks at once, and the larger tower has 60 rows of a library under the user's function. */
static void
test_own_code_in_sight (Fixture *self, gconstpointer data)
{
  EmberPlot *plot = EMBER_PLOT (self->graph);
  g_autoptr (GString) text = g_string_new ("other 3\n");
  g_autoptr (EmberProfile) profile = NULL;
  g_autofree char *path = NULL;
  double own_px = 61 * ember_plot_get_row_height (plot);

  for (guint i = 0; i < 121; i++)
    g_string_append_printf (text, i == 60 ? "mine;" : "std::f%u;", i);
  path = ember_test_write ("towers.folded", g_string_append (text, "std::last 7\n")->str, -1);
  profile = ember_test_load (path);

  show_query (self, profile, NULL);
  g_assert_cmpfloat (ember_plot_get_scroll (plot), <, own_px);
  g_assert_cmpfloat (ember_plot_get_scroll (plot) + gtk_widget_get_height (GTK_WIDGET (plot)), >, own_px);
}

/* Two towers stand on a trunk of 100 rows. */
static void
test_first_rows (Fixture *self, gconstpointer data)
{
  EmberPlot *plot = EMBER_PLOT (self->graph);
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  double fork_px = 101 * ember_plot_get_row_height (plot);
  double scroll_px;

  for (guint i = 0; i < 200; i++)
    g_string_append_printf (script, "%u+f%u ", i < 100 ? 0 : 60, i);
  profile = ember_test_profile_from_script (g_string_append (script, "100-")->str);

  show_query (self, profile, NULL);
  scroll_px = ember_plot_get_scroll (plot);
  g_assert_cmpfloat (scroll_px, <, fork_px);
  g_assert_cmpfloat (scroll_px + gtk_widget_get_height (GTK_WIDGET (plot)) / 2.0, >, fork_px);

  show_query (self, profile, "--range 60ns:90ns");
  g_assert_cmpfloat (ember_plot_get_scroll (plot), ==, scroll_px);
  show_query (self, profile, "--focus f20");
  g_assert_cmpfloat (ember_plot_get_scroll (plot), ==, 0);
}

static void
test_path_that_is_gone (Fixture *self, gconstpointer data)
{
  g_autoptr (EmberProfile) old = ember_test_load_data (STACKS, -1);
  g_autoptr (EmberProfile) new = ember_test_load_data ("main;lex 25\n", -1);
  g_autoptr (EmberCallgraph) before = ember_test_run (old, NULL);
  g_autoptr (EmberCallgraph) after = ember_test_run (new, NULL);
  g_autoptr (EmberPairing) pairing = ember_pairing_new (new, old);
  g_autoptr (EmberComparison) comparison =
      ember_comparison_new (before, after, pairing, EMBER_COMPARE_ABSOLUTE, NULL);

  ember_flame_graph_set_comparison (self->graph, comparison, EMBER_SIDE_BOTH);
  ember_ui_press_keys ("Up Up Up Return");
  g_assert_cmpstr (get_zoom_name (self), ==, "parse");
  gtk_test_accessible_assert_property (
      self->graph, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      "parse. Before: 50. After: 0. Change in total: −50 (gone). Change in self: −20 (gone)");
}

static int
measure_tooltip (GtkWidget *tooltip, gsize name_length)
{
  g_autofree char *name = g_strnfill (name_length, 'x');
  g_autofree char *text = g_strconcat (name, "\nTotal: 1\nFile: ", name, NULL);
  GtkRequisition size;

  ember_plot_tooltip_set_text (tooltip, text);
  gtk_widget_get_preferred_size (tooltip, NULL, &size);
  return size.height;
}

static void
test_tooltip_stays_small (void)
{
  g_autoptr (GtkWidget) tooltip = g_object_ref_sink (ember_plot_tooltip_new ());
  int short_px = measure_tooltip (tooltip, 5);

  g_assert_cmpint (measure_tooltip (tooltip, 1000), <, 2 * short_px);
}

static void
test_legend (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile_from_script ("0+main 1~off_cpu 2-");
  g_autoptr (EmberCallgraph) graph = ember_test_run (profile, NULL);
  GtkWidget *legend = g_object_new (EMBER_TYPE_LEGEND_VIEW, NULL);
  GtkWindow *window = ember_ui_show (legend, 300, 40);

  ember_legend_view_update (EMBER_LEGEND_VIEW (legend), &(EmberViewOptions){ EMBER_VIEW_HOTCOLD }, graph,
                            NULL);
  ember_ui_wait_painted (legend);
  gtk_test_accessible_assert_property (legend, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, "On CPU, Off CPU");
  ember_ui_close (window);
}

int
main (int argc, char **argv)
{
  g_setenv ("GTK_A11Y", "test", TRUE);
  ember_ui_test_init (&argc, &argv);
  g_test_add ("/flame-graph/pointer", Fixture, NULL, set_up, test_pointer, tear_down);
  g_test_add ("/flame-graph/keys", Fixture, NULL, set_up, test_keys, tear_down);
  g_test_add ("/flame-graph/place-outlives-the-graph", Fixture, NULL, set_up, test_place_outlives_the_graph,
              tear_down);
  g_test_add ("/flame-graph/deep-stack", Fixture, NULL, set_up, test_deep_stack, tear_down);
  g_test_add ("/flame-graph/wheel", Fixture, NULL, set_up, test_wheel, tear_down);
  g_test_add ("/flame-graph/first-rows", Fixture, NULL, set_up, test_first_rows, tear_down);
  g_test_add ("/flame-graph/own-code-in-sight", Fixture, NULL, set_up, test_own_code_in_sight, tear_down);
  g_test_add ("/flame-graph/path-that-is-gone", Fixture, NULL, set_up, test_path_that_is_gone, tear_down);
  g_test_add_func ("/flame-graph/tooltip-stays-small", test_tooltip_stays_small);
  g_test_add_func ("/flame-graph/legend", test_legend);
  return g_test_run ();
}
