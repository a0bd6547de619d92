/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The panes of an open profile, and the dividers between them. */

#pragma once

#include "ember-graph-pane.h"

#define EMBER_TYPE_WORKSPACE (ember_workspace_get_type ())
G_DECLARE_FINAL_TYPE (EmberWorkspace, ember_workspace, EMBER, WORKSPACE, EmberPane)

EmberGraphPane *ember_workspace_get_graph_pane (EmberWorkspace *self);

/* Loads the styles, fonts and glyphs that the first frame will need. For the time in which a file loads. */
void ember_workspace_warm_up (EmberWorkspace *self);

/* Places the dividers for a newly opened profile. */
void ember_workspace_arrange (EmberWorkspace *self);

/* Keeps their places in the settings. */
void ember_workspace_save (EmberWorkspace *self);
