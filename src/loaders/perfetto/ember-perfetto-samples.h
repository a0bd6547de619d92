/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sampled stacks: those of Android's and Linux's perf events, of Chrome's own sampler, and of V8. */

#pragma once

#include "ember-json.h"
#include "ember-perfetto-stacks.h"

typedef struct _EmberPerfettoSamples EmberPerfettoSamples;

EmberPerfettoSamples *ember_perfetto_samples_new (EmberTasks *tasks, EmberPerfettoClocks *clocks,
                                                  EmberPerfettoStacks *stacks);
void ember_perfetto_samples_free (EmberPerfettoSamples *self);

/* @time_ns need not be usable. */
void ember_perfetto_samples_add_perf (EmberPerfettoSamples *self, EmberPerfettoSequence *sequence,
                                      gint64 time_ns, EmberSlice bytes);
void ember_perfetto_samples_add_chrome (EmberPerfettoSamples *self, EmberPerfettoSequence *sequence,
                                        EmberSlice packet);

/* @data is at the event's argument of that name, or NULL. FALSE if that is malformed. */
gboolean ember_perfetto_samples_add_v8_piece (EmberPerfettoSamples *self, const EmberTask *task,
                                              gboolean is_start, gint64 time_ns, guint64 id, EmberJson *data);

/* After the whole file. _resolve() returns whether there are any, and _write() gives them to the builder and
 * returns the time of the last, or EMBER_PERFETTO_NO_TIME. */
gboolean ember_perfetto_samples_resolve (EmberPerfettoSamples *self);
gint64 ember_perfetto_samples_write (EmberPerfettoSamples *self);
