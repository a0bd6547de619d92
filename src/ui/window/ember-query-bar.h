/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The buttons above the graph: which graph, of what metric and shape, compared with what. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_QUERY_BAR (ember_query_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberQueryBar, ember_query_bar, EMBER, QUERY_BAR, EmberPane)
