/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the events of an evented profile into calls. */

#pragma once

#include "ember-call-writer.h"
#include "ember-json-document.h"

/* Of all the profiles that were read. */
typedef struct
{
  guint64 n_events;
  guint64 n_broken; /* without a valid type, time or frame */
  guint64 n_calls;
  guint64 n_unmatched; /* closes of no open call */
  guint64 n_shortened;
} EmberSpeedscopeCounts;

typedef struct _EmberSpeedscopeEvents EmberSpeedscopeEvents;

/* For all the profiles of a file whose table has @n_frames. Adds to @counts. */
EmberSpeedscopeEvents *ember_speedscope_events_new (EmberBuilder *builder, guint n_frames,
                                                    EmberSpeedscopeCounts *counts);
void ember_speedscope_events_free (EmberSpeedscopeEvents *self);

/* Reads the items of the array that @json has entered, with their times multiplied by 10^@shift. The writer's
 * keys are indexes into the table. Calls that stay open last until @end, unless the file is cut short. */
void ember_speedscope_events_read (EmberSpeedscopeEvents *self, EmberJson *json, int shift, gint64 end,
                                   EmberCallWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSpeedscopeEvents, ember_speedscope_events_free)
