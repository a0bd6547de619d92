/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Puts the markers of each track into a few rows, so that those which overlap lie below each other, and finds
 * them by time at a cost that does not follow their number. */

#pragma once

#include "ember-profile.h"

/* The last row takes all that finds no room above it. */
#define EMBER_MARKER_MAX_ROWS 3

typedef struct _EmberMarkerIndex EmberMarkerIndex;

/* Of all tracks. The first call reads all markers. It lives as long as the profile. */
const EmberMarkerIndex *ember_marker_index_get (const EmberProfile *profile);

guint ember_marker_index_count_rows (const EmberMarkerIndex *self, guint32 track);

/* The first marker of the row that ends at or after @time_ns, on the tracks' clock; or NULL. */
const EmberMarker *ember_marker_index_find (const EmberMarkerIndex *self, guint32 track, guint row,
                                            gint64 time_ns);
