/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Track events: the calls, markers, counter values and flows that Chrome and the Perfetto SDK write. */

#pragma once

#include "ember-perfetto-batch.h"
#include "ember-perfetto-samples.h"
#include "ember-perfetto-tracks.h"

typedef struct _EmberPerfettoEvents EmberPerfettoEvents;

EmberPerfettoEvents *ember_perfetto_events_new (EmberKernel *kernel, EmberPerfettoClocks *clocks,
                                                EmberPerfettoTracks *tracks, EmberPerfettoSamples *samples);
void ember_perfetto_events_free (EmberPerfettoEvents *self);

/* @time_ns is the packet's, and need not be usable. FALSE if the event is malformed. */
gboolean ember_perfetto_events_add (EmberPerfettoEvents *self, EmberPerfettoSequence *sequence,
                                    gint64 time_ns, const EmberPerfettoTrackEvent *decoded);

/* A short way for those of the @count @packets that come first, and are bare calls of @sequence's thread.
 * Returns their number. */
gsize ember_perfetto_events_add_bare_calls (EmberPerfettoEvents *self, EmberPerfettoSequence *sequence,
                                            const EmberPerfettoPacket *packets, gsize count);

/* Tells what was left out. */
void ember_perfetto_events_report (const EmberPerfettoEvents *self);
