/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table of the view's markers, counters or labels. It follows the query while it is in sight. */

#pragma once

#include "ember-event-list.h"
#include "ember-pane.h"

#define EMBER_TYPE_EVENT_PANE (ember_event_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberEventPane, ember_event_pane, EMBER, EVENT_PANE, EmberPane)

/* Of the two lists of markers, the user chooses in the pane. */
void ember_event_pane_set_kind (EmberEventPane *self, EmberListKind kind);

/* Its controls, for the bar above it. The caller gives them a parent. */
GtkWidget *ember_event_pane_get_bar (EmberEventPane *self);
