/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graph, hot/cold graph and comparison. A GtkScrollable: put it right into a GtkScrolledWindow.
 *
 * Selection and zoom are kept as paths of names, so they carry over to each new graph. Setters emit nothing;
 * the signals tell what the user did:
 *
 *   selected ()                        a frame was selected, or the selection cleared
 *   zoomed ()
 *   context-menu (double x, double y)  for the selected frame, at that point of the widget
 *
 * Its actions are graph.zoom-in (to the selection), graph.zoom-out and
 * graph.reset-zoom. */

#pragma once

#include "ember-comparison.h"
#include "ember-plot.h"
#include "ember-search.h"
#include "ember-view-options.h"

#define EMBER_TYPE_FLAME_GRAPH (ember_flame_graph_get_type ())
G_DECLARE_FINAL_TYPE (EmberFlameGraph, ember_flame_graph, EMBER, FLAME_GRAPH, EmberPlot)

/* Each replaces the other. @graph may be NULL. */
void ember_flame_graph_set_graph (EmberFlameGraph *self, EmberCallgraph *graph);
void ember_flame_graph_set_comparison (EmberFlameGraph *self, EmberComparison *comparison, EmberSide side);

/* The theme is ignored: the widget follows the application's. */
void ember_flame_graph_set_options (EmberFlameGraph *self, const EmberViewOptions *options);

/* @matches may be NULL, and count only while they are of the drawn graph's profile. */
void ember_flame_graph_set_matches (EmberFlameGraph *self, EmberMatches *matches);

/* Marks all frames of @name, and selects the one at @path, or else the widest. Both may be NULL. */
void ember_flame_graph_set_selection (EmberFlameGraph *self, const char *name, const char *const *path);

/* NULL if nothing, or the root, is selected. */
const char *ember_flame_graph_get_selected_name (EmberFlameGraph *self);
const char *const *ember_flame_graph_get_selected_path (EmberFlameGraph *self);

/* A node of the graph that is drawn; EMBER_NONE if that does not have the selection. */
guint32 ember_flame_graph_get_selected_node (EmberFlameGraph *self);

/* NULL is the whole graph. */
void ember_flame_graph_set_zoom_path (EmberFlameGraph *self, const char *const *path);
const char *const *ember_flame_graph_get_zoom_path (EmberFlameGraph *self);
