/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads of a recording, with their samples and waits. Which metrics there are, and which events feed
 * them, depends on the whole recording, so those are kept until its end. Only allocations, which come at no
 * fixed rate, are written at once. */

#pragma once

#include "ember-builder.h"
#include "ember-jfr-settings.h"

typedef struct _EmberJfrTracks EmberJfrTracks;
typedef struct _EmberJfrThread EmberJfrThread;

typedef enum
{
  EMBER_JFR_SOURCE_JDK,      /* the JDK's older sampler; its weights come from the settings */
  EMBER_JFR_SOURCE_ASYNC,    /* async-profiler's CPU samples */
  EMBER_JFR_SOURCE_CPU_TIME, /* the JDK's newer sampler, which takes the place of both */
  EMBER_JFR_SOURCE_WALL,
  EMBER_JFR_SOURCE_NATIVE,
  EMBER_JFR_N_SOURCES
} EmberJfrSource;

typedef struct
{
  gint64 time_ns;
  gint64 weight_ns; /* 0 if unknown */
  EmberStackId stack;
  guint16 count; /* of samples, which lie their weight apart */
  guint8 state;  /* EmberState */
} EmberJfrSample;

typedef enum
{
  EMBER_JFR_ALLOCATED_SAMPLED,
  EMBER_JFR_ALLOCATED_IN_TLAB, /* these count only in a recording that has no sampled ones */
  EMBER_JFR_ALLOCATED_NATIVELY,
  EMBER_JFR_N_ALLOCATION_KINDS
} EmberJfrAllocationKind;

typedef struct
{
  gint64 time_ns;
  gint64 n_bytes;
  const EmberLabels *labels;
  EmberStackId stack;
  EmberJfrAllocationKind kind;
} EmberJfrAllocation;

typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  const EmberLabels *labels;
  EmberStackId stack;
} EmberJfrWait;

EmberJfrTracks *ember_jfr_tracks_new (EmberBuilder *builder);
void ember_jfr_tracks_free (EmberJfrTracks *self);

/* It takes both ids to tell a thread: a virtual one has no @os_id, and a native one no @java_id. The first
 * @name that is not empty counts. */
EmberJfrThread *ember_jfr_tracks_ensure_thread (EmberJfrTracks *self, guint64 os_id, guint64 java_id,
                                                const char *name);

void ember_jfr_tracks_add_sample (EmberJfrTracks *self, EmberJfrThread *thread, EmberJfrSource source,
                                  const EmberJfrSample *sample);
void ember_jfr_tracks_add_allocation (EmberJfrTracks *self, EmberJfrThread *thread,
                                      const EmberJfrAllocation *allocation);
void ember_jfr_tracks_add_wait (EmberJfrTracks *self, EmberJfrThread *thread, const EmberJfrWait *wait);

/* Adds the metrics, and writes what was kept. The id and the name of the process may be NULL. */
void ember_jfr_tracks_finish (EmberJfrTracks *self, EmberJfrSettings *settings, const char *process_id,
                              const char *process_name);
