/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-describe.h"
#include "ember-flame-graph-private.h"
#include "ember-strv.h"
#include "ember-worker.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_BOX_PX 1

/* Beyond this many boxes, rows are laid out only when they are scrolled to. */
#define EAGER_BOXES 50000

G_DEFINE_FINAL_TYPE (EmberFlameGraph, ember_flame_graph, EMBER_TYPE_PLOT)

static guint zoomed_signal;

static void
replace_path (GStrv *path, GStrv new_path)
{
  g_strfreev (*path);
  *path = new_path;
}

/* Frameworks put dozens of rows under a program. The view begins a little before the end of the full rows if
 * they would fill most of it, and higher still if the user's function with most of the weight lies beyond. */
static void
skip_trunk (EmberFlameGraph *self)
{
  double row_px = ember_plot_get_row_height (EMBER_PLOT (self));
  double n_rows = gtk_widget_get_height (GTK_WIDGET (self)) / row_px;
  double end = ember_flame_layout_find_trunk_end (self->layout);
  double own = ember_flame_layout_find_main_own_row (self->layout);
  double first = end > n_rows * 2 / 3 ? end - floor (n_rows / 3) : 0;

  if (own + 2 > first + n_rows)
    first = own - floor (n_rows / 2);

  self->skips_trunk = FALSE;
  if (self->zoom == EMBER_ROOT_NODE && self->flame.selected == EMBER_NONE && first > 0)
    ember_plot_set_scroll (EMBER_PLOT (self), first * row_px);
}

static double
ember_flame_graph_arrange (EmberPlot *plot)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (plot);
  int width_px = gtk_widget_get_width (GTK_WIDGET (self));

  if (self->flame.graph == NULL)
    return 0;

  if (self->layout == NULL || self->layout_width_px != width_px)
    {
      g_clear_pointer (&self->layout, ember_flame_layout_free);
      self->layout = ember_flame_layout_new (self->flame.graph, self->zoom, self->flame.options.order,
                                             width_px, MIN_BOX_PX);
      self->layout_width_px = width_px;
      ember_flame_layout_extend (self->layout, G_MAXUINT32, width_px > 0 ? EAGER_BOXES : 0);
    }

  if (self->skips_trunk && gtk_widget_get_height (GTK_WIDGET (self)) > 0)
    skip_trunk (self);

  return ember_flame_layout_get_n_rows (self->layout) * ember_plot_get_row_height (plot);
}

static void
update_actions (EmberFlameGraph *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_action_set_enabled (widget, "graph.zoom-in", self->flame.selected != EMBER_NONE);
  gtk_widget_action_set_enabled (widget, "graph.zoom-out", self->zoom != EMBER_ROOT_NODE);
  gtk_widget_action_set_enabled (widget, "graph.reset-zoom", self->zoom_path != NULL);
}

static void
lay_out (EmberFlameGraph *self)
{
  EmberCallgraph *graph = self->flame.graph;

  self->wheel_pointer_x = NAN;
  self->zoom = EMBER_ROOT_NODE;
  if (graph != NULL && self->zoom_path != NULL)
    self->zoom = ember_callgraph_find_path (graph, (const char *const *) self->zoom_path);

  g_clear_pointer (&self->layout, ember_flame_layout_free);
  ember_plot_rearrange (EMBER_PLOT (self));
  update_actions (self);
}

static void
find_selection (EmberFlameGraph *self)
{
  EmberFlame *flame = &self->flame;

  flame->selected = flame->marked = EMBER_NONE;

  if (flame->graph != NULL && self->selected_name != NULL)
    flame->marked = ember_callgraph_find_name (flame->graph, self->selected_name);

  if (flame->graph != NULL && self->selected_path != NULL)
    {
      guint32 node = ember_callgraph_find_path (flame->graph, (const char *const *) self->selected_path);

      if (flame->graph->nodes[node].depth == g_strv_length (self->selected_path))
        flame->selected = node;
    }

  update_actions (self);
  ember_plot_redraw (EMBER_PLOT (self));
}

/* The graph and its matches are set one after the other. */
static void
fit_matches (EmberFlameGraph *self)
{
  gboolean fits = self->matches != NULL && self->flame.graph != NULL
                  && self->matches->profile == self->flame.graph->profile;

  self->flame.matches = fits ? self->matches : NULL;
}

static guint
count_focuses (const EmberQuery *query)
{
  guint count = 0;

  for (guint i = 0; i < query->filters->len; i++)
    {
      EmberFilterKind kind = g_array_index (query->filters, EmberFilter, i).kind;

      count += kind == EMBER_FILTER_FOCUS || kind == EMBER_FILTER_FOCUS_PATH;
    }

  return count;
}

/* A reloaded file is the same, and so is the graph of both sides of a comparison with it. */
static gboolean
is_same_file (const EmberProfile *a, const EmberProfile *b)
{
  return a == b
         || (a->inputs->len > 0 && b->inputs->len > 0
             && g_str_equal (a->inputs->pdata[0], b->inputs->pdata[0]));
}

/* Whether the rows of @graph have another meaning than those of @old, which may be NULL. */
static gboolean
has_new_rows (const EmberCallgraph *graph, const EmberCallgraph *old)
{
  return old == NULL || !is_same_file (graph->profile, old->profile)
         || count_focuses (graph->query) != count_focuses (old->query)
         || graph->query->bottom_up != old->query->bottom_up || graph->query->own_code != old->query->own_code
         || ember_by_names_functions (graph->query->by) != ember_by_names_functions (old->query->by);
}

static void
scroll_to_zoom (EmberFlameGraph *self)
{
  double row = (double) self->flame.graph->nodes[self->zoom].depth - EMBER_FLAME_GRAPH_CONTEXT_ROWS;

  ember_plot_set_scroll (EMBER_PLOT (self), row * ember_plot_get_row_height (EMBER_PLOT (self)));
}

/* After Focus, and from the bottom up, the root is what the user asked for. */
static void
scroll_to_start (EmberFlameGraph *self)
{
  const EmberQuery *query = self->flame.graph->query;

  scroll_to_zoom (self);
  self->skips_trunk = !query->bottom_up && count_focuses (query) == 0;
  ember_plot_rearrange (EMBER_PLOT (self));
}

void
ember_flame_graph_reveal_selection (EmberFlameGraph *self, guint context_rows)
{
  double row_px = ember_plot_get_row_height (EMBER_PLOT (self));
  double row;

  if (self->flame.selected == EMBER_NONE || gtk_widget_get_height (GTK_WIDGET (self)) == 0)
    return;

  row = self->flame.graph->nodes[self->flame.selected].depth;
  ember_plot_reveal (EMBER_PLOT (self), (row - context_rows) * row_px, (row + 1 + context_rows) * row_px);
}

/* If the graph has to scroll anyway, the frame goes to the middle, so that its callees show too. */
static void
bring_selection_into_sight (EmberFlameGraph *self)
{
  EmberPlot *plot = EMBER_PLOT (self);
  double scroll_px = ember_plot_get_scroll (plot);

  ember_flame_graph_reveal_selection (self, 1);
  if (ember_plot_get_scroll (plot) != scroll_px)
    ember_flame_graph_reveal_selection (
        self, (guint) (gtk_widget_get_height (GTK_WIDGET (self)) / ember_plot_get_row_height (plot) / 2));
}

static void
store_selection (EmberFlameGraph *self, const char *name, GStrv path)
{
  self->selects_widest = FALSE;
  ember_str_set (&self->selected_name, name);
  replace_path (&self->selected_path, path);
  find_selection (self);
}

/* Without a @path it takes the function's widest box. */
static void
select_and_reveal (EmberFlameGraph *self, const char *name, const char *const *path)
{
  EmberCallgraph *graph = self->flame.graph;
  guint32 widest =
      name != NULL && path == NULL && graph != NULL ? ember_callgraph_find_widest (graph, name) : EMBER_NONE;

  store_selection (
      self, name, widest != EMBER_NONE ? ember_callgraph_dup_path (graph, widest) : g_strdupv ((GStrv) path));
  self->selects_widest = name != NULL && path == NULL;
  if (self->flame.selected != EMBER_NONE
      && ember_flame_layout_find (self->layout, self->flame.selected) != NULL)
    bring_selection_into_sight (self);
}

/* Whether @graph has stacks on top of those of @old, which may be NULL. */
static gboolean
has_new_tops (const EmberCallgraph *graph, const EmberCallgraph *old)
{
  return old != NULL
         && ((graph->query->follow_waits && !old->query->follow_waits)
             || (graph->query->graft && !old->query->graft));
}

/* Takes both references. */
static void
show (EmberFlameGraph *self, EmberCallgraph *graph, EmberComparison *comparison)
{
  gboolean starts_anew = graph != NULL && has_new_rows (graph, self->flame.graph);
  g_autofree char *reselected =
      graph != NULL && self->selects_widest && has_new_tops (graph, self->flame.graph)
          ? g_strdup (self->selected_name)
          : NULL;

  g_clear_pointer (&self->layout, ember_flame_layout_free);
  ember_clear_later (&self->flame.graph, ember_callgraph_unref);
  ember_clear_later (&self->flame.comparison, ember_comparison_unref);
  self->flame.graph = graph;
  self->flame.comparison = comparison;

  fit_matches (self);
  find_selection (self);
  lay_out (self);
  if (starts_anew)
    scroll_to_start (self);
  if (reselected != NULL)
    select_and_reveal (self, reselected, NULL);
  ember_plot_describe_selection (EMBER_PLOT (self));
}

void
ember_flame_graph_set_graph (EmberFlameGraph *self, EmberCallgraph *graph)
{
  if (graph != self->flame.graph || self->flame.comparison != NULL)
    show (self, graph != NULL ? ember_callgraph_ref (graph) : NULL, NULL);
}

void
ember_flame_graph_set_comparison (EmberFlameGraph *self, EmberComparison *comparison, EmberSide side)
{
  if (comparison == self->flame.comparison && side == self->flame.side)
    return;

  self->flame.side = side;
  show (self, ember_callgraph_ref (ember_comparison_get_graph (comparison, side)),
        ember_comparison_ref (comparison));
}

void
ember_flame_graph_set_options (EmberFlameGraph *self, const EmberViewOptions *options)
{
  if (ember_view_options_equal (options, &self->flame.options))
    return;

  self->flame.options = *options;
  ember_plot_set_bottom_up (EMBER_PLOT (self), !options->icicle);
  lay_out (self);
}

void
ember_flame_graph_set_matches (EmberFlameGraph *self, EmberMatches *matches)
{
  if (matches == self->matches)
    return;

  ember_clear_later (&self->matches, ember_matches_unref);
  self->matches = matches != NULL ? ember_matches_ref (matches) : NULL;
  fit_matches (self);
  ember_plot_redraw (EMBER_PLOT (self));
}

void
ember_flame_graph_set_selection (EmberFlameGraph *self, const char *name, const char *const *path)
{
  if (g_strcmp0 (name, self->selected_name) == 0
      && (path == NULL ? name == NULL || self->flame.selected != EMBER_NONE
                       : ember_strv_equal (path, (const char *const *) self->selected_path)))
    return;

  select_and_reveal (self, name, path);
  ember_plot_describe_selection (EMBER_PLOT (self));
}

const char *
ember_flame_graph_get_selected_name (EmberFlameGraph *self)
{
  return self->selected_name;
}

const char *const *
ember_flame_graph_get_selected_path (EmberFlameGraph *self)
{
  return self->selected_name != NULL ? (const char *const *) self->selected_path : NULL;
}

guint32
ember_flame_graph_get_selected_node (EmberFlameGraph *self)
{
  return self->flame.selected;
}

void
ember_flame_graph_select_node (EmberFlameGraph *self, guint32 node)
{
  EmberCallgraph *graph = self->flame.graph;

  if (node == self->flame.selected && (node != EMBER_NONE || self->selected_name == NULL))
    return;

  if (node == EMBER_NONE)
    store_selection (self, NULL, NULL);
  else
    store_selection (self, node != EMBER_ROOT_NODE ? ember_callgraph_get_name (graph, node) : NULL,
                     ember_callgraph_dup_path (graph, node));

  ember_plot_report_selection (EMBER_PLOT (self));
}

void
ember_flame_graph_set_zoom_path (EmberFlameGraph *self, const char *const *path)
{
  if (path != NULL && path[0] == NULL)
    path = NULL;

  if (ember_strv_equal (path, (const char *const *) self->zoom_path))
    return;

  replace_path (&self->zoom_path, g_strdupv ((GStrv) path));
  lay_out (self);

  if (self->flame.graph != NULL)
    scroll_to_zoom (self);
}

const char *const *
ember_flame_graph_get_zoom_path (EmberFlameGraph *self)
{
  return (const char *const *) self->zoom_path;
}

void
ember_flame_graph_zoom_to (EmberFlameGraph *self, guint32 node)
{
  g_auto (GStrv) path = node != EMBER_ROOT_NODE ? ember_callgraph_dup_path (self->flame.graph, node) : NULL;

  if (ember_strv_equal ((const char *const *) path, (const char *const *) self->zoom_path))
    return;

  ember_flame_graph_set_zoom_path (self, (const char *const *) path);
  g_signal_emit (self, zoomed_signal, 0);
}

static void
ember_flame_graph_draw (EmberPlot *plot, EmberCanvas *canvas, EmberRect area)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (plot);

  if (self->layout != NULL)
    ember_flame_draw (&self->flame, self->layout, canvas, area, ember_plot_get_scroll (plot));
}

static const EmberFlameBox *
hit (EmberFlameGraph *self, double x, double y, guint32 *row)
{
  EmberPlot *plot = EMBER_PLOT (self);

  *row = ember_flame_get_row_at (&self->flame, y, ember_plot_get_row_height (plot),
                                 gtk_widget_get_height (GTK_WIDGET (self)), ember_plot_get_scroll (plot));

  return self->layout != NULL ? ember_flame_layout_hit (self->layout, *row, x) : NULL;
}

static void
locate_box (EmberFlameGraph *self, const EmberFlameBox *box, guint32 row, EmberRect *rect,
            GString *description)
{
  EmberPlot *plot = EMBER_PLOT (self);
  double row_px = ember_plot_get_row_height (plot);
  double y = ember_flame_get_row_y (&self->flame, row, row_px, gtk_widget_get_height (GTK_WIDGET (self)),
                                    ember_plot_get_scroll (plot));

  *rect = (EmberRect){ box->x, y, box->width, row_px };
  if (description != NULL)
    ember_describe_flame_box (description, &self->flame, box->node,
                              ember_flame_layout_get_remainder (self->layout, box), NULL);
}

static gboolean
ember_flame_graph_locate (EmberPlot *plot, double x, double y, EmberRect *rect, GString *description)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (plot);
  guint32 row;
  const EmberFlameBox *box = hit (self, x, y, &row);

  if (box != NULL)
    locate_box (self, box, row, rect, description);

  return box != NULL;
}

static gboolean
ember_flame_graph_locate_selection (EmberPlot *plot, EmberRect *rect, GString *description)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (plot);
  guint32 node = self->flame.selected;
  const EmberFlameBox undrawn = { .node = node, .remainder = EMBER_NONE };
  const EmberFlameBox *box;

  if (node == EMBER_NONE)
    return FALSE;

  box = ember_flame_layout_find (self->layout, node);
  locate_box (self, box != NULL ? box : &undrawn, self->flame.graph->nodes[node].depth, rect, description);
  return TRUE;
}

static void
ember_flame_graph_pick (EmberPlot *plot, double x, double y)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (plot);
  guint32 row;
  const EmberFlameBox *box = hit (self, x, y, &row);

  ember_flame_graph_select_node (self, box != NULL ? box->node : EMBER_NONE);
}

static void
ember_flame_graph_open_selection (EmberPlot *plot)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (plot);

  ember_flame_graph_zoom_to (self,
                             self->flame.selected != EMBER_NONE ? self->flame.selected : EMBER_ROOT_NODE);
}

static void
ember_flame_graph_finalize (GObject *object)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (object);

  g_clear_pointer (&self->layout, ember_flame_layout_free);
  ember_clear_later (&self->flame.graph, ember_callgraph_unref);
  ember_clear_later (&self->flame.comparison, ember_comparison_unref);
  ember_clear_later (&self->matches, ember_matches_unref);
  g_free (self->selected_name);
  g_strfreev (self->selected_path);
  g_strfreev (self->zoom_path);

  G_OBJECT_CLASS (ember_flame_graph_parent_class)->finalize (object);
}

static void
ember_flame_graph_class_init (EmberFlameGraphClass *klass)
{
  EmberPlotClass *plot_class = EMBER_PLOT_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_flame_graph_finalize;
  plot_class->arrange = ember_flame_graph_arrange;
  plot_class->draw = ember_flame_graph_draw;
  plot_class->locate = ember_flame_graph_locate;
  plot_class->locate_selection = ember_flame_graph_locate_selection;
  plot_class->pick = ember_flame_graph_pick;
  plot_class->open_selection = ember_flame_graph_open_selection;

  zoomed_signal =
      g_signal_new ("zoomed", EMBER_TYPE_FLAME_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  ember_flame_graph_class_add_input (GTK_WIDGET_CLASS (klass));
}

static void
ember_flame_graph_init (EmberFlameGraph *self)
{
  self->flame.marked = self->flame.selected = EMBER_NONE;
  ember_plot_set_bottom_up (EMBER_PLOT (self), TRUE);
  ember_flame_graph_add_input (self);
  update_actions (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Flame Graph"),
                                  -1);
}
