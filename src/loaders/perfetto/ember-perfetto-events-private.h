/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-perfetto-events.h"
#include "ember-perfetto-labels.h"
#include "ember-trace-flows.h"

enum
{
  EVENT_TIME_STEP = 1,
  EVENT_CPU_STEP = 2,
  EVENT_LEGACY = 6,
  EVENT_TIME = 16,
  EVENT_CPU = 17,
  EVENT_NAME = 23,
  EVENT_VALUE = 30,
  EVENT_EXTRA_TRACKS = 31,
  EVENT_OLD_FLOWS = 36,
  EVENT_OLD_ENDING_FLOWS = 42,
  EVENT_DOUBLE_VALUE = 44,
  EVENT_EXTRA_DOUBLE_TRACKS = 45,
  EVENT_EXTRA_DOUBLE_VALUES = 46,
  EVENT_FLOWS = 47,
  EVENT_ENDING_FLOWS = 48,

  /* What only Trace Event JSON had, and Chrome still writes. */
  LEGACY_NAME_ID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION = 3,
  LEGACY_CPU_DURATION = 4,
  LEGACY_ID = 6,
  LEGACY_ID_SCOPE = 7,
  LEGACY_FLOW = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BINDS_AROUND = 12,
  LEGACY_FLOW_DIRECTION = 13,
  LEGACY_INSTANT_SCOPE = 14,
  LEGACY_PID = 18,
  LEGACY_TID = 19,

  SCOPE_GLOBAL = 1,
  SCOPE_PROCESS = 2,
  FLOW_IN = 1,
  FLOW_OUT = 2,
};

struct _EmberPerfettoEvents
{
  EmberKernel *kernel;
  EmberBuilder *builder;
  const EmberPerfettoClock *monotonic;
  EmberPerfettoTracks *tracks;
  EmberPerfettoSamples *samples;
  EmberPerfettoLabels *labels;
  GArray *uuids; /* guint64, of the event at hand */
  guint64 n_events;
  guint64 n_untimed;
  guint64 n_unread;
};

typedef struct
{
  EmberPerfettoSequence *sequence;
  const EmberPerfettoTrackEvent *decoded;
  const EmberProtobufMessage *legacy;
  EmberPerfettoTrack *track;
  gint64 time_ns;
  gint64 cpu_ns; /* its thread's clock, or -1 */
} Event;

static inline gint64
get_pid (const Event *event)
{
  const EmberTask *task = event->track->task != NULL ? event->track->task : event->sequence->task;

  if (ember_protobuf_has (event->legacy, LEGACY_PID))
    return (gint32) ember_protobuf_integer (event->legacy, LEGACY_PID);

  return task != NULL ? task->pid : EMBER_NO_PID;
}

static inline EmberStringId
get_name (EmberPerfettoEvents *self, const Event *event)
{
  EmberSlice name = ember_outline_bytes (&event->decoded->fields, EVENT_NAME);
  guint64 id = ember_outline_has (&event->decoded->fields, EMBER_TRACK_EVENT_NAME_ID)
                   ? event->decoded->name_id
                   : ember_protobuf_integer (event->legacy, LEGACY_NAME_ID);

  if (id != 0)
    return ember_perfetto_sequence_get_event_name (event->sequence, id, self->builder);

  return name.length > 0 ? ember_builder_add_string (self->builder, name.text, name.length) : 0;
}

static inline guint64
get_id (const Event *event)
{
  return ember_protobuf_integer (event->legacy, LEGACY_ID)
         | ember_protobuf_integer (event->legacy, LEGACY_LOCAL_ID)
         | ember_protobuf_integer (event->legacy, LEGACY_GLOBAL_ID);
}

static inline gboolean
has_flows (const Event *event)
{
  return ember_outline_has (&event->decoded->fields, EVENT_FLOWS)
         || ember_outline_has (&event->decoded->fields, EVENT_ENDING_FLOWS)
         || ember_outline_has (&event->decoded->fields, EVENT_OLD_FLOWS)
         || ember_outline_has (&event->decoded->fields, EVENT_OLD_ENDING_FLOWS)
         || ember_protobuf_has (event->legacy, LEGACY_FLOW_DIRECTION);
}

/* What a legacy event's id is among all ids of the file. */
guint64 ember_perfetto_events_make_key (EmberPerfettoEvents *self, const Event *event);

/* The flows that a call or an instant takes part in; and a legacy event of the phase s, t or f. */
void ember_perfetto_events_add_flows (EmberPerfettoEvents *self, const Event *event,
                                      EmberTraceBinding binding);
void ember_perfetto_events_add_legacy_flow (EmberPerfettoEvents *self, const Event *event, char phase);
