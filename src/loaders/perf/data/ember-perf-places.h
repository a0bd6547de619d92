/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A place is one byte of a module. Millions of addresses are some thousands of places, so all that is slow is
 * done once for each: its frames, and its rule for unwinding. */

#pragma once

#include "ember-perf-modules.h"
#include "ember-perf-stack.h"

/* The place of every address that is in no map. */
#define EMBER_PERF_NOWHERE 0

typedef struct _EmberPerfPlaces EmberPerfPlaces;

/* The arguments must outlive the result. */
EmberPerfPlaces *ember_perf_places_new (EmberBuilder *builder, EmberPerfModules *modules);
void ember_perf_places_free (EmberPerfPlaces *self);

void ember_perf_places_set_kernel_maps (EmberPerfPlaces *self, const EmberMaps *maps);

/* The process and the time of the user addresses that follow. */
void ember_perf_places_enter (EmberPerfPlaces *self, const EmberMaps *maps, guint64 time_ns);

guint32 ember_perf_places_find_user (EmberPerfPlaces *self, guint64 address);
guint32 ember_perf_places_find_kernel (EmberPerfPlaces *self, guint64 address);

/* The user code, for the unwinder. */
EmberCode ember_perf_places_get_code (EmberPerfPlaces *self);

/* Pushes the function at @place, and those inlined there. No more places can be found afterwards. */
void ember_perf_places_push (EmberPerfPlaces *self, guint32 place, EmberPerfStack *stack);
