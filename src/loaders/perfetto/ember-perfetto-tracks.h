/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tracks that events lie on. A track may be described after its events, and its parents later still, so
 * all that is not known to be on a thread waits here for the end of the file. */

#pragma once

#include "ember-kernel.h"
#include "ember-protobuf.h"

typedef enum
{
  EMBER_COUNTER_PLAIN,
  EMBER_COUNTER_THREAD_TIME,
  EMBER_COUNTER_INSTRUCTIONS,
} EmberPerfettoCounterType;

typedef struct _EmberPerfettoTrack EmberPerfettoTrack;
struct _EmberPerfettoTrack
{
  EmberTask *task; /* if it is the track of a thread, on which begins and ends are calls */
  EmberTraceLog log;
  GArray *flow_points; /* EmberTraceFlowPoint, or NULL */

  EmberPerfettoCounterType counter_type;
  gboolean is_incremental;
  double multiplier;

  /*< private >*/
  EmberPerfettoTrack *parent;
  gint64 pid; /* if it is the track of a process */
  EmberStringId name;
  EmberStringId unit;
  const char *title;
  GArray *values; /* EmberCounterValue, or NULL */
  guint32 marker_track;
};

typedef struct
{
  /*< private >*/
  EmberKernel *kernel;
  EmberBuilder *builder;
  EmberTrie keys;
  GPtrArray *all; /* EmberPerfettoTrack, by node of that */
  GArray *markers;
} EmberPerfettoTracks;

EmberPerfettoTracks *ember_perfetto_tracks_new (EmberKernel *kernel);
void ember_perfetto_tracks_free (EmberPerfettoTracks *self);

/*< private >*/
EmberPerfettoTrack *ember_perfetto_tracks_add (EmberPerfettoTracks *self, guint32 parent, guint64 key);

/*< public >*/
static inline EmberPerfettoTrack *
ember_perfetto_tracks_ensure (EmberPerfettoTracks *self, guint64 uuid)
{
  guint32 node = ember_trie_find (&self->keys, 0, uuid);

  return G_LIKELY (node != 0) ? g_ptr_array_index (self->all, node)
                              : ember_perfetto_tracks_add (self, 0, uuid);
}

/* Tracks that the file does not name: of a thread; of a process, or of nobody; and of a process's frames. */
EmberPerfettoTrack *ember_perfetto_tracks_ensure_for_task (EmberPerfettoTracks *self, EmberTask *task);
EmberPerfettoTrack *ember_perfetto_tracks_ensure_for_process (EmberPerfettoTracks *self, gint64 pid);
EmberPerfettoTrack *ember_perfetto_tracks_ensure_for_frames (EmberPerfettoTracks *self, gint64 pid);

/* Each reads a descriptor, and returns its thread or NULL, or its pid. */
EmberTask *ember_perfetto_tracks_describe (EmberPerfettoTracks *self, EmberSlice bytes);
EmberTask *ember_perfetto_tracks_describe_thread (EmberPerfettoTracks *self, EmberSlice descriptor);
gint64 ember_perfetto_tracks_describe_process (EmberPerfettoTracks *self, EmberSlice descriptor);

/* An instant, or half of a marker that pairs by a key of the kernel's `pairs`. */
typedef struct
{
  EmberPerfettoTrack *track; /* not needed for an end */
  gint64 time_ns;
  guint64 key;
  const EmberLabels *labels;
  EmberStringId name;
  EmberTracePhase phase; /* complete, for an instant */
} EmberPerfettoMarker;

void ember_perfetto_tracks_add_marker (EmberPerfettoTracks *self, const EmberPerfettoMarker *marker);

/* Before the multiplier. */
void ember_perfetto_track_add_value (EmberPerfettoTrack *self, gint64 time_ns, double value);

/* Gives the kernel and the builder all that has waited. */
void ember_perfetto_tracks_finish (EmberPerfettoTracks *self);
