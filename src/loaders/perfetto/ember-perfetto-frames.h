/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Android's frame timeline: when each frame of an app or of the display began and ended, and why it was late.
 */

#pragma once

#include "ember-perfetto-tracks.h"

typedef struct _EmberPerfettoFrames EmberPerfettoFrames;

EmberPerfettoFrames *ember_perfetto_frames_new (EmberKernel *kernel, EmberPerfettoTracks *tracks);
void ember_perfetto_frames_free (EmberPerfettoFrames *self);
void ember_perfetto_frames_add (EmberPerfettoFrames *self, gint64 time_ns, EmberSlice event);
