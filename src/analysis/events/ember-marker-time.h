/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The time that markers cover. */

#pragma once

#include "ember-intervals.h"
#include "ember-profile.h"

typedef enum
{
  EMBER_MARKERS_ABSENT,
  EMBER_MARKERS_INSTANT, /* none of them has a length */
  EMBER_MARKERS_LASTING,
} EmberMarkersKind;

/* What the markers of this name are. The first call reads all markers. */
EmberMarkersKind ember_markers_get_kind (const EmberProfile *profile, const char *name);

/* The intervals that markers of any of these names cover, whoever owns them. */
GArray *ember_markers_dup_time (const EmberProfile *profile, GStrv names);
