/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-events-private.h"

#include <glib/gi18n.h>

#include "ember-skipped.h"

#define NS_PER_US 1000

EmberPerfettoEvents *
ember_perfetto_events_new (EmberKernel *kernel, EmberPerfettoClocks *clocks, EmberPerfettoTracks *tracks,
                           EmberPerfettoSamples *samples)
{
  EmberPerfettoEvents *self = g_new0 (EmberPerfettoEvents, 1);

  self->kernel = kernel;
  self->builder = kernel->tasks->builder;
  self->monotonic = ember_perfetto_clocks_ensure (clocks, 0, EMBER_CLOCK_MONOTONIC);
  self->tracks = tracks;
  self->samples = samples;
  self->labels = ember_perfetto_labels_new (self->builder);
  self->uuids = g_array_new (FALSE, FALSE, sizeof (guint64));

  return self;
}

void
ember_perfetto_events_free (EmberPerfettoEvents *self)
{
  ember_perfetto_labels_free (self->labels);
  g_array_unref (self->uuids);
  g_free (self);
}

/* -1 if it makes no sense. */
static inline gint64
to_length (guint64 length_us)
{
  return length_us <= EMBER_MAX_MAGNITUDE / NS_PER_US ? (gint64) length_us * NS_PER_US : -1;
}

/* An old event has times of its own: a step from the last, or a whole time, which leaves the sum alone. */
static inline gboolean
read_old_time (const Event *event, guint step, guint whole, guint64 *sum_us, guint64 *time_us)
{
  *sum_us += ember_outline_integer (&event->decoded->fields, step);
  *time_us = ember_outline_has (&event->decoded->fields, step)
                 ? *sum_us
                 : ember_outline_integer (&event->decoded->fields, whole);

  return ember_outline_has (&event->decoded->fields, step)
         || ember_outline_has (&event->decoded->fields, whole);
}

static inline void
find_track (EmberPerfettoEvents *self, Event *event)
{
  gboolean has_track = ember_outline_has (&event->decoded->fields, EMBER_TRACK_EVENT_TRACK);
  guint64 uuid = has_track ? event->decoded->track : event->sequence->track;
  gint32 tid = (gint32) ember_protobuf_integer (event->legacy, LEGACY_TID);

  if (G_LIKELY (!has_track && uuid != 0))
    {
      if (G_UNLIKELY (event->sequence->found_track == NULL))
        event->sequence->found_track = ember_perfetto_tracks_ensure (self->tracks, uuid);
      event->track = event->sequence->found_track;
    }
  else if (uuid == 0 && event->sequence->task != NULL
           && !(has_track && ember_outline_has (&event->decoded->fields, EMBER_TRACK_EVENT_TYPE)))
    event->track = ember_perfetto_tracks_ensure_for_task (self->tracks, event->sequence->task);
  else
    event->track = ember_perfetto_tracks_ensure (self->tracks, uuid);

  if (G_UNLIKELY (tid > 0))
    event->track = ember_perfetto_tracks_ensure_for_task (
        self->tracks, ember_tasks_ensure_described (self->kernel->tasks, get_pid (event), tid));
  else if (G_UNLIKELY (ember_protobuf_integer (event->legacy, LEGACY_PID) != 0) && uuid == 0)
    event->track = ember_perfetto_tracks_ensure_for_process (self->tracks, get_pid (event));
}

static inline void
add_value (Event *event, EmberPerfettoTrack *track, double value)
{
  if (track->is_incremental)
    value = ember_perfetto_sequence_add_to_sum (event->sequence, GPOINTER_TO_SIZE (track), value);

  if (track->counter_type == EMBER_COUNTER_PLAIN)
    ember_perfetto_track_add_value (track, event->time_ns, value);
  else if (track->counter_type == EMBER_COUNTER_THREAD_TIME)
    {
      value *= track->multiplier;
      event->cpu_ns = value >= 0 && value < (double) EMBER_MAX_MAGNITUDE ? (gint64) value : -1;
    }
}

/* The scheduler's states count in place of a thread's CPU time. */
static inline gboolean
is_scheduled (const EmberPerfettoEvents *self, const EmberPerfettoTrack *track)
{
  return self->kernel->has_switches && track->task != NULL && !track->task->is_sandboxed;
}

static inline gboolean
needs_extra_values (const EmberPerfettoEvents *self, const Event *event)
{
  return !event->sequence->counts_only_cpu || !is_scheduled (self, event->track)
         || ember_outline_has (&event->decoded->fields, EVENT_EXTRA_TRACKS);
}

/* The event's own list of tracks replaces the default one. */
static inline void
add_extra_values (EmberPerfettoEvents *self, Event *event, gboolean are_doubles)
{
  guint own_tracks = are_doubles ? EVENT_EXTRA_DOUBLE_TRACKS : EVENT_EXTRA_TRACKS;
  const GArray *uuids =
      are_doubles ? event->sequence->double_counter_tracks : event->sequence->counter_tracks;
  EmberProtobufIter values = ember_protobuf_iterate (
      event->decoded->fields.whole, are_doubles ? EVENT_EXTRA_DOUBLE_VALUES : EMBER_TRACK_EVENT_EXTRA_VALUES);
  guint64 bits;

  if (ember_outline_has (&event->decoded->fields, own_tracks))
    {
      ember_protobuf_get_integers (event->decoded->fields.whole, own_tracks, self->uuids);
      uuids = self->uuids;
    }

  if (uuids == event->sequence->counter_tracks && uuids->len == 1)
    event->sequence->counts_only_cpu =
        ember_perfetto_tracks_ensure (self->tracks, g_array_index (uuids, guint64, 0))->counter_type
        == EMBER_COUNTER_THREAD_TIME;

  for (guint i = 0; i < uuids->len; i++)
    if (are_doubles ? ember_protobuf_next_fixed64 (&values, &bits)
                    : ember_protobuf_next_integer (&values, &bits))
      add_value (event, ember_perfetto_tracks_ensure (self->tracks, g_array_index (uuids, guint64, i)),
                 are_doubles ? ember_protobuf_to_double (bits) : (double) (gint64) bits);
    else
      break;
}

static inline const EmberLabels *
make_labels (EmberPerfettoEvents *self, const Event *event, EmberTracePhase phase)
{
  if (!ember_perfetto_has_labels (&event->decoded->fields))
    return NULL;

  return ember_perfetto_labels_make (self->labels, event->sequence, &event->decoded->fields,
                                     phase == EMBER_TRACE_END);
}

static inline void
add_slice (EmberPerfettoEvents *self, const Event *event, EmberTracePhase phase)
{
  EmberPerfettoTrack *track = event->track;
  EmberTraceEvent slice = {
    .time_ns = event->time_ns,
    .cpu_ns = event->cpu_ns,
    .labels = make_labels (self, event, phase),
    .name = get_name (self, event),
    .phase = phase,
  };

  if (phase == EMBER_TRACE_COMPLETE)
    {
      slice.duration_ns = to_length (ember_protobuf_integer (event->legacy, LEGACY_DURATION));
      if (slice.time_ns + slice.duration_ns > EMBER_MAX_MAGNITUDE)
        slice.duration_ns = -1;
      slice.cpu_ns = ember_protobuf_has (event->legacy, LEGACY_CPU_DURATION)
                         ? to_length (ember_protobuf_integer (event->legacy, LEGACY_CPU_DURATION))
                         : -1;
    }

  if (is_scheduled (self, track))
    slice.cpu_ns = -1;

  ember_trace_log_add (track->task != NULL ? &track->task->events : &track->log, &slice);
}

static void
add_marker (EmberPerfettoEvents *self, const Event *event, EmberPerfettoTrack *track, EmberTracePhase phase,
            guint64 key)
{
  ember_perfetto_tracks_add_marker (self->tracks, &(EmberPerfettoMarker){ track, event->time_ns, key,
                                                                          make_labels (self, event, phase),
                                                                          get_name (self, event), phase });
}

static void
add_instant (EmberPerfettoEvents *self, const Event *event)
{
  guint64 scope = ember_protobuf_integer (event->legacy, LEGACY_INSTANT_SCOPE);
  EmberPerfettoTrack *track = event->track;

  if (scope == SCOPE_GLOBAL || scope == SCOPE_PROCESS)
    track = ember_perfetto_tracks_ensure_for_process (self->tracks, scope == SCOPE_PROCESS ? get_pid (event)
                                                                                           : EMBER_NO_PID);

  add_marker (self, event, track, EMBER_TRACE_COMPLETE, 0);
}

static void
add_async (EmberPerfettoEvents *self, const Event *event, EmberTracePhase phase)
{
  add_marker (self, event, ember_perfetto_tracks_ensure_for_process (self->tracks, get_pid (event)), phase,
              phase != EMBER_TRACE_COMPLETE ? ember_perfetto_events_make_key (self, event) : 0);
}

/* FALSE if it is no part of a V8 profile. */
static gboolean
add_v8_piece (EmberPerfettoEvents *self, const Event *event)
{
  const char *name = ember_builder_get_string (self->builder, get_name (self, event));
  const EmberTask *task = event->track->task != NULL ? event->track->task : event->sequence->task;
  gboolean is_start = g_str_equal (name, "Profile");

  if (task == NULL || !(is_start || g_str_equal (name, "ProfileChunk")))
    return FALSE;

  return ember_perfetto_samples_add_v8_piece (
      self->samples, task, is_start, event->time_ns, get_id (event),
      ember_perfetto_labels_find (self->labels, event->sequence, &event->decoded->fields, "data"));
}

/* As in Trace Event JSON; 0 if it has none. */
static inline char
get_phase (const Event *event)
{
  guint64 phase = ember_protobuf_integer (event->legacy, LEGACY_PHASE);
  guint64 type = event->decoded->type;
  static const char by_type[] = {
    [EMBER_TYPE_BEGIN] = 'B', [EMBER_TYPE_END] = 'E', [EMBER_TYPE_INSTANT] = 'i'
  };

  if (phase != 0)
    return (char) (phase <= G_MAXINT8 ? phase : 0);

  return (char) (type < G_N_ELEMENTS (by_type) ? by_type[type] : 0);
}

/* FALSE for a kind that is not read. */
static inline gboolean
add_by_phase (EmberPerfettoEvents *self, const Event *event, char phase)
{
  switch (phase)
    {
    case 'B':
    case 'E':
    case 'X':
      add_slice (self, event,
                 phase == 'B'   ? EMBER_TRACE_BEGIN
                 : phase == 'E' ? EMBER_TRACE_END
                                : EMBER_TRACE_COMPLETE);
      if (has_flows (event))
        ember_perfetto_events_add_flows (self, event,
                                         phase == 'E' ? EMBER_TRACE_BIND_AROUND : EMBER_TRACE_BIND_OWN);
      return TRUE;

    case 'i':
    case 'I':
    case 'R':
      add_instant (self, event);
      if (has_flows (event))
        ember_perfetto_events_add_flows (self, event, EMBER_TRACE_BIND_AROUND);
      return TRUE;

    case 'b':
    case 'S':
      add_async (self, event, EMBER_TRACE_BEGIN);
      return TRUE;

    case 'e':
    case 'F':
      add_async (self, event, EMBER_TRACE_END);
      return TRUE;

    case 'n':
    case 'T':
    case 'p':
      add_async (self, event, EMBER_TRACE_COMPLETE);
      return TRUE;

    case 's':
    case 't':
    case 'f':
      ember_perfetto_events_add_legacy_flow (self, event, phase);
      return TRUE;

    default:
      return phase == 'P' && add_v8_piece (self, event);
    }
}

gboolean
ember_perfetto_events_add (EmberPerfettoEvents *self, EmberPerfettoSequence *sequence, gint64 time_ns,
                           const EmberPerfettoTrackEvent *decoded)
{
  static const EmberProtobufMessage empty;
  EmberProtobufMessage legacy;
  Event event;
  guint64 time_us;

  event.legacy = ember_outline_has (&decoded->fields, EVENT_LEGACY) ? &legacy : &empty;
  if (event.legacy != &empty
      && !ember_protobuf_index (&legacy, ember_outline_bytes (&decoded->fields, EVENT_LEGACY)))
    return FALSE;

  self->n_events++;
  event.sequence = sequence;
  event.decoded = decoded;
  event.cpu_ns = read_old_time (&event, EVENT_CPU_STEP, EVENT_CPU, &sequence->cpu_us, &time_us)
                     ? to_length (time_us)
                     : -1;
  event.time_ns = read_old_time (&event, EVENT_TIME_STEP, EVENT_TIME, &sequence->time_us, &time_us)
                      ? ember_perfetto_clock_convert (self->monotonic, time_us * NS_PER_US)
                      : time_ns;
  if (!ember_perfetto_is_time (event.time_ns))
    {
      self->n_untimed++;
      return TRUE;
    }

  find_track (self, &event);
  if (needs_extra_values (self, &event)
      && ember_outline_has (&decoded->fields, EMBER_TRACK_EVENT_EXTRA_VALUES))
    add_extra_values (self, &event, FALSE);
  if (ember_outline_has (&decoded->fields, EVENT_EXTRA_DOUBLE_VALUES))
    add_extra_values (self, &event, TRUE);

  if (decoded->type != EMBER_TYPE_COUNTER)
    self->n_unread += !add_by_phase (self, &event, get_phase (&event));
  else if (ember_outline_has (&decoded->fields, EVENT_DOUBLE_VALUE))
    add_value (&event, event.track,
               ember_protobuf_to_double (ember_outline_integer (&decoded->fields, EVENT_DOUBLE_VALUE)));
  else
    add_value (&event, event.track, (double) (gint64) ember_outline_integer (&decoded->fields, EVENT_VALUE));

  return TRUE;
}

gsize
ember_perfetto_events_add_bare_calls (EmberPerfettoEvents *self, EmberPerfettoSequence *sequence,
                                      const EmberPerfettoPacket *packets, gsize count)
{
  const EmberPerfettoTrack *track = sequence->found_track;
  const EmberPerfettoPacket *packet = packets;
  gboolean needs_extra_value;

  if (!packet->is_bare_call || !sequence->is_valid || track == NULL || track->task == NULL)
    return 0;

  needs_extra_value = !sequence->counts_only_cpu || !is_scheduled (self, track);
  for (; packet < packets + count && packet->is_bare_call && packet->sequence == sequence->id; packet++)
    {
      const EmberPerfettoTrackEvent *event = &packet->event;
      gint64 time_ns;

      if (needs_extra_value && ember_outline_has (&event->fields, EMBER_TRACK_EVENT_EXTRA_VALUES))
        break;

      time_ns = ember_perfetto_clock_advance (sequence->clock, packet->time);
      if (G_LIKELY (ember_perfetto_is_time (time_ns)))
        ember_trace_log_add_bare (
            &track->task->events, time_ns, event->type == EMBER_TYPE_END,
            ember_perfetto_sequence_get_event_name (sequence, event->name_id, self->builder));
      else
        self->n_untimed++;
    }

  self->n_events += packet - packets;
  return packet - packets;
}

void
ember_perfetto_events_report (const EmberPerfettoEvents *self)
{
  if (self->n_events > 0)
    ember_builder_add_count (self->builder, "track_events", _ ("Track events"), self->n_events);
  ember_skipped_note (self->builder, "skipped_other", _ ("Other events not shown"), self->n_unread,
                      self->n_events);
  ember_skipped_lose (self->builder, "untimed_events", _ ("Events without a usable time left out"),
                      self->n_untimed, self->n_events, NULL);
}
