/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The settings of a recording, which say what a sample stands for. */

#pragma once

#include "ember-jfr-records.h"

/* async-profiler's settings. */
typedef struct
{
  gboolean is_async_profiler; /* else the JDK is sampling, and the rest is unset */
  gboolean counts_time;       /* its event is a clock of CPU time */
  gboolean is_wall_only;
  gboolean has_wall;
  gint64 interval;
  gint64 wall_ns;
} EmberJfrSampler;

typedef struct
{
  EmberJfrSampler sampler; /* of the chunk that was read last */
  gint64 threshold_ns;     /* shorter waits of some kind were not recorded */
  char *counted_event;     /* async-profiler's, or NULL */

  /*< private >*/
  GArray *periods;
  gboolean is_sorted;
} EmberJfrSettings;

EmberJfrSettings *ember_jfr_settings_new (void);
void ember_jfr_settings_free (EmberJfrSettings *self);

/* A chunk without settings keeps those of the one before. */
void ember_jfr_settings_read (EmberJfrSettings *self, EmberJfrChunk *chunk, const EmberJfrRecords *records);

/* The JDK's sampling period at @time_ns, or 0 if that is unknown. Ask once all chunks are read. */
gint64 ember_jfr_settings_get_period_ns (EmberJfrSettings *self, gint64 time_ns);

/* Whether a jdk.ExecutionSample with that @state is one of wall time. */
gboolean ember_jfr_sampler_is_wall (const EmberJfrSampler *self, const char *state);

/* The time for which a sample stands; 0 if that is unknown. */
gint64 ember_jfr_sampler_get_wall_ns (const EmberJfrSampler *self);
gint64 ember_jfr_sampler_get_cpu_ns (const EmberJfrSampler *self);
