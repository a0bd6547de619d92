/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes what a process has mapped, from /proc, where no performance event tells it. */

#pragma once

#include "ember-data-writer.h"

typedef struct _EmberPolledMaps EmberPolledMaps;

EmberPolledMaps *ember_polled_maps_new (void);
void ember_polled_maps_free (EmberPolledMaps *self);

/* Makes sure that the mappings for a stack that ends at @ip are written, as of @time_ns. */
void ember_polled_maps_update (EmberPolledMaps *self, EmberDataWriter *writer, EmberTask task, gint64 time_ns,
                               guint64 ip);
