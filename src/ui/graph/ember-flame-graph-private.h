/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-flame-graph.h"
#include "ember-flame.h"

/* What stays in sight beside a zoomed frame. */
#define EMBER_FLAME_GRAPH_CONTEXT_ROWS 3

struct _EmberFlameGraph
{
  EmberPlot parent_instance;

  EmberFlame flame; /* its graph and its comparison are owned */
  EmberMatches *matches;
  EmberFlameLayout *layout; /* NULL without a graph */
  int layout_width_px;

  char *selected_name;
  gboolean selects_widest; /* the selection came without a path */
  GStrv selected_path;     /* empty for the root */
  GStrv zoom_path;
  guint32 zoom;
  gboolean skips_trunk; /* once it has a size */

  /* A zoom moves the boxes, so the wheel follows the place that was under the pointer until that moves. */
  double wheel_pointer_x;
  double wheel_target_x;
  double wheel_notches; /* less than a whole one so far */
};

/* These are the user's doing, so they emit their signals. */
void ember_flame_graph_select_node (EmberFlameGraph *self, guint32 node);
void ember_flame_graph_zoom_to (EmberFlameGraph *self, guint32 node);

void ember_flame_graph_reveal_selection (EmberFlameGraph *self, guint context_rows);

/* ember-flame-graph-input.c: the wheel, keys and actions. */
void ember_flame_graph_class_add_input (GtkWidgetClass *widget_class);
void ember_flame_graph_add_input (EmberFlameGraph *self);
