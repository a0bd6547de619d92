/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Edits the view's search, and tells how much it matches. Closing it ends the search. */

#pragma once

#include "ember-pane.h"

#define EMBER_TYPE_SEARCH_BAR (ember_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberSearchBar, ember_search_bar, EMBER, SEARCH_BAR, EmberPane)

/* Opens it with the keyboard focus in the entry, or closes it. */
void ember_search_bar_set_open (EmberSearchBar *self, gboolean is_open);

/* Its "search-mode-enabled" tells whether it is open. */
GtkSearchBar *ember_search_bar_get_bar (EmberSearchBar *self);
