/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Says in one line what the colours of a graph or chart mean. What does not fit is in its tooltip. */

#pragma once

#include "ember-comparison.h"
#include "ember-view-options.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_LEGEND_VIEW (ember_legend_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberLegendView, ember_legend_view, EMBER, LEGEND_VIEW, GtkWidget)

/* @graph is the one that is drawn; a chart takes the profile and the states from it. It may be NULL, and so
 * may @comparison. The theme is ignored. */
void ember_legend_view_update (EmberLegendView *self, const EmberViewOptions *options, EmberCallgraph *graph,
                               EmberComparison *comparison);
