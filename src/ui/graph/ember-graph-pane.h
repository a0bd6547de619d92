/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graph or the flame chart of the view, or else the reason why there is none. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_GRAPH_PANE (ember_graph_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberGraphPane, ember_graph_pane, EMBER, GRAPH_PANE, EmberPane)

/* Selects the next, or previous, match of the search: in a graph by falling width, in the chart by time. */
void ember_graph_pane_find (EmberGraphPane *self, gboolean forward);

/* Gives the keyboard focus to what is drawn. */
void ember_graph_pane_focus (EmberGraphPane *self);
