/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows a list of markers, counters or labels under a row of titles. It knows nothing of the view.
 *
 * Signals:
 *   sorted (const EmberEventColumn *)   a title was clicked
 *   selected ()
 *   activated ()                        the selected row, by a double click or Enter */

#pragma once

#include <gtk/gtk.h>

#include "ember-event-list.h"

#define EMBER_TYPE_EVENT_VIEW (ember_event_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberEventView, ember_event_view, EMBER, EVENT_VIEW, GtkBox)

/* Takes @list, which may be NULL. The selection stays on the row that is about the same. */
void ember_event_view_show (EmberEventView *self, EmberEventList *list);
const EmberEventList *ember_event_view_get_list (EmberEventView *self);

/* The index of its row, or EMBER_NONE. */
guint ember_event_view_get_selected (EmberEventView *self);
