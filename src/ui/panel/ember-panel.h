/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Overview; or, once a function is selected, its callers and callees, single calls, and source. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_PANEL (ember_panel_get_type ())
G_DECLARE_FINAL_TYPE (EmberPanel, ember_panel, EMBER, PANEL, EmberPane)
