/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What stands above the graph: the query bar, the chips and the legend. They share one row if that fits. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_GRAPH_HEADER (ember_graph_header_get_type ())
G_DECLARE_FINAL_TYPE (EmberGraphHeader, ember_graph_header, EMBER, GRAPH_HEADER, EmberPane)
