/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-tracks.h"

#include "ember-label-writer.h"
#include "ember-trace-flows.h"

/* Parents can form a circle. */
#define MAX_ANCESTORS 64

enum
{
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_ATRACE_NAME = 13,

  PROCESS_PID = 1,
  PROCESS_NAME = 6,

  THREAD_PID = 1,
  THREAD_TID = 2,
  THREAD_NAME = 5,

  COUNTER_TYPE = 1,
  COUNTER_UNIT = 3,
  COUNTER_MULTIPLIER = 4,
  COUNTER_IS_INCREMENTAL = 5,
  COUNTER_UNIT_NAME = 6,

  UNIT_NANOSECONDS = 1,
  UNIT_BYTES = 3,
};

/* The file's tracks are the children of the first root. Each kind of the others has a root of its own. */
enum
{
  ROOT_OF_TASKS = 1,
  ROOT_OF_PROCESSES,
  ROOT_OF_FRAMES,
  N_ROOTS
};

static void
track_free (gpointer data)
{
  EmberPerfettoTrack *track = data;

  if (track == NULL)
    return;

  ember_trace_log_clear (&track->log);
  g_clear_pointer (&track->flow_points, g_array_unref);
  g_clear_pointer (&track->values, g_array_unref);
  g_free (track);
}

EmberPerfettoTracks *
ember_perfetto_tracks_new (EmberKernel *kernel)
{
  EmberPerfettoTracks *self = g_new0 (EmberPerfettoTracks, 1);

  self->kernel = kernel;
  self->builder = kernel->tasks->builder;
  self->all = g_ptr_array_new_with_free_func (track_free);
  self->markers = g_array_new (FALSE, FALSE, sizeof (EmberPerfettoMarker));
  g_ptr_array_set_size (self->all, N_ROOTS);
  ember_trie_init (&self->keys);
  while (self->keys.n_nodes < N_ROOTS)
    ember_trie_add_root (&self->keys);

  return self;
}

void
ember_perfetto_tracks_free (EmberPerfettoTracks *self)
{
  g_ptr_array_unref (self->all);
  g_array_unref (self->markers);
  ember_trie_clear (&self->keys);
  g_free (self);
}

EmberPerfettoTrack *
ember_perfetto_tracks_add (EmberPerfettoTracks *self, guint32 parent, guint64 key)
{
  guint32 node = ember_trie_ensure (&self->keys, parent, key);

  if (node == self->all->len)
    {
      EmberPerfettoTrack track = { .multiplier = 1, .pid = EMBER_NO_PID, .marker_track = EMBER_NONE };

      g_ptr_array_add (self->all, g_memdup2 (&track, sizeof track));
    }

  return g_ptr_array_index (self->all, node);
}

EmberPerfettoTrack *
ember_perfetto_tracks_ensure_for_task (EmberPerfettoTracks *self, EmberTask *task)
{
  EmberPerfettoTrack *track = ember_perfetto_tracks_add (self, ROOT_OF_TASKS, task->index);

  track->task = task;
  return track;
}

EmberPerfettoTrack *
ember_perfetto_tracks_ensure_for_process (EmberPerfettoTracks *self, gint64 pid)
{
  EmberPerfettoTrack *track = ember_perfetto_tracks_add (self, ROOT_OF_PROCESSES, pid);

  track->pid = pid;
  return track;
}

EmberPerfettoTrack *
ember_perfetto_tracks_ensure_for_frames (EmberPerfettoTracks *self, gint64 pid)
{
  EmberPerfettoTrack *track = ember_perfetto_tracks_add (self, ROOT_OF_FRAMES, pid);

  track->pid = pid;
  track->title = "Frames";
  return track;
}

static EmberStringId
add_string (EmberPerfettoTracks *self, EmberSlice text)
{
  return ember_builder_add_string (self->builder, text.text, text.length);
}

EmberTask *
ember_perfetto_tracks_describe_thread (EmberPerfettoTracks *self, EmberSlice descriptor)
{
  EmberTask *task = ember_tasks_ensure_described (
      self->kernel->tasks, (gint32) ember_protobuf_get_integer (descriptor, THREAD_PID),
      (gint64) ember_protobuf_get_integer (descriptor, THREAD_TID));

  ember_task_set_name (task, add_string (self, ember_protobuf_get_bytes (descriptor, THREAD_NAME)),
                       EMBER_TOLD_BY_DESCRIPTOR, 0);
  return task;
}

gint64
ember_perfetto_tracks_describe_process (EmberPerfettoTracks *self, EmberSlice descriptor)
{
  gint32 pid = (gint32) ember_protobuf_get_integer (descriptor, PROCESS_PID);

  ember_tasks_name_process (self->kernel->tasks, pid,
                            add_string (self, ember_protobuf_get_bytes (descriptor, PROCESS_NAME)),
                            EMBER_TOLD_BY_DESCRIPTOR);
  return pid;
}

static void
describe_counter (EmberPerfettoTracks *self, EmberPerfettoTrack *track, EmberSlice descriptor)
{
  guint64 type = ember_protobuf_get_integer (descriptor, COUNTER_TYPE);
  guint64 unit = ember_protobuf_get_integer (descriptor, COUNTER_UNIT);
  gint64 multiplier = (gint64) ember_protobuf_get_integer (descriptor, COUNTER_MULTIPLIER);

  track->counter_type = type <= EMBER_COUNTER_INSTRUCTIONS ? type : EMBER_COUNTER_PLAIN;
  track->multiplier = multiplier != 0 ? (double) multiplier : 1;
  track->is_incremental = ember_protobuf_get_integer (descriptor, COUNTER_IS_INCREMENTAL) != 0;

  if (unit == UNIT_NANOSECONDS || unit == UNIT_BYTES)
    track->unit = ember_builder_add_string (self->builder, unit == UNIT_BYTES ? "bytes" : "ns", -1);
  else
    track->unit = add_string (self, ember_protobuf_get_bytes (descriptor, COUNTER_UNIT_NAME));
}

/* From now on the track's calls go to the thread at once, so those that came earlier must be there first. */
static void
give_to_task (EmberPerfettoTrack *track, EmberTask *task)
{
  track->task = task;
  if (!ember_trace_log_is_empty (&track->log))
    ember_trace_log_absorb (&task->events, &track->log, NULL);
  ember_trace_log_clear (&track->log);
}

EmberTask *
ember_perfetto_tracks_describe (EmberPerfettoTracks *self, EmberSlice bytes)
{
  static const guint names[] = { TRACK_NAME, TRACK_STATIC_NAME, TRACK_ATRACE_NAME };
  EmberProtobufMessage descriptor;
  EmberPerfettoTrack *track;

  ember_protobuf_index (&descriptor, bytes);
  track = ember_perfetto_tracks_ensure (self, ember_protobuf_integer (&descriptor, TRACK_UUID));

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (ember_protobuf_has (&descriptor, names[i]))
      track->name = add_string (self, ember_protobuf_bytes (&descriptor, names[i]));
  if (ember_protobuf_integer (&descriptor, TRACK_PARENT) != 0)
    track->parent = ember_perfetto_tracks_ensure (self, ember_protobuf_integer (&descriptor, TRACK_PARENT));
  if (ember_protobuf_has (&descriptor, TRACK_COUNTER))
    describe_counter (self, track, ember_protobuf_bytes (&descriptor, TRACK_COUNTER));
  if (ember_protobuf_has (&descriptor, TRACK_PROCESS))
    track->pid =
        ember_perfetto_tracks_describe_process (self, ember_protobuf_bytes (&descriptor, TRACK_PROCESS));
  if (!ember_protobuf_has (&descriptor, TRACK_THREAD))
    return NULL;

  give_to_task (
      track, ember_perfetto_tracks_describe_thread (self, ember_protobuf_bytes (&descriptor, TRACK_THREAD)));
  ember_task_set_name (track->task, track->name, EMBER_TOLD_BY_EVENT, 0);
  return track->task;
}

void
ember_perfetto_tracks_add_marker (EmberPerfettoTracks *self, const EmberPerfettoMarker *marker)
{
  g_array_append_vals (self->markers, marker, 1);
}

void
ember_perfetto_track_add_value (EmberPerfettoTrack *self, gint64 time_ns, double value)
{
  if (self->values == NULL)
    self->values = g_array_new (FALSE, FALSE, sizeof (EmberCounterValue));

  g_array_append_vals (self->values, &(EmberCounterValue){ time_ns, value }, 1);
}

/* The nearest of @track and its parents that is a thread's or a process's, else the farthest. */
static const EmberPerfettoTrack *
find_owner (const EmberPerfettoTrack *track)
{
  for (guint i = 0;
       i < MAX_ANCESTORS && track->task == NULL && track->pid == EMBER_NO_PID && track->parent != NULL; i++)
    track = track->parent;

  return track;
}

static EmberOwner
get_owner (EmberPerfettoTracks *self, const EmberPerfettoTrack *track)
{
  const EmberPerfettoTrack *owner = find_owner (track);

  return owner->task != NULL ? *EMBER_OWNED_BY_THREAD (owner->task->thread)
                             : ember_tasks_get_process (self->kernel->tasks, owner->pid);
}

static guint32
get_marker_track (EmberPerfettoTracks *self, EmberPerfettoTrack *track)
{
  if (track->marker_track == EMBER_NONE)
    {
      EmberOwner owner = get_owner (self, track);

      track->marker_track = ember_builder_add_marker_track (self->builder, &owner, track->title);
    }

  self->kernel->has_events = TRUE;
  return track->marker_track;
}

/* All plain markers of one owner share a lane, so a label tells which track each is from. */
static const EmberLabels *
add_track_label (EmberPerfettoTracks *self, const EmberPerfettoTrack *track, const EmberLabels *labels,
                 EmberLabelWriter *writer)
{
  if (track->name == 0 || track->task != NULL)
    return labels;

  ember_label_writer_add (writer, "track", -1, ember_builder_get_string (self->builder, track->name), -1);
  ember_label_writer_add_all (writer, labels);
  return ember_label_writer_finish (writer);
}

static void
write_marker (EmberPerfettoTracks *self, const EmberPerfettoMarker *marker, gint64 length_ns,
              EmberLabelWriter *writer)
{
  EmberMarkerPairs *pairs = self->kernel->pairs;
  const EmberLabels *labels;
  guint32 track;

  if (marker->phase == EMBER_TRACE_END)
    {
      ember_marker_pairs_end (pairs, marker->key, marker->time_ns, marker->name, marker->labels);
      return;
    }

  labels = add_track_label (self, marker->track, marker->labels, writer);
  track = get_marker_track (self, marker->track);
  if (marker->phase == EMBER_TRACE_BEGIN)
    ember_marker_pairs_begin (pairs, marker->key, marker->time_ns, marker->name, labels, track);
  else
    ember_kernel_add_marker (
        self->kernel, track,
        &(EmberMarker){ marker->time_ns, marker->time_ns + MAX (length_ns, 0), labels, marker->name, FALSE });
}

/* Begins and ends nest within their track. */
static void
write_log (EmberPerfettoTracks *self, guint32 node, EmberLabelWriter *writer)
{
  EmberPerfettoTrack *track = g_ptr_array_index (self->all, node);
  EmberTraceLogIter iter = ember_trace_log_iterate (&track->log, TRUE);
  const guint64 parts[] = { 'T', node };
  guint64 key = ember_marker_pairs_make_key (self->kernel->pairs, parts, sizeof parts);
  EmberTraceEvent event;

  while (ember_trace_log_next (&iter, &event))
    write_marker (self,
                  &(EmberPerfettoMarker){ track, event.time_ns, key, event.labels, event.name, event.phase },
                  event.duration_ns, writer);

  ember_trace_log_clear (&track->log);
}

static void
write_counter (EmberPerfettoTracks *self, EmberPerfettoTrack *track)
{
  g_autoptr (GArray) values = g_steal_pointer (&track->values);
  EmberOwner owner = get_owner (self, track);
  guint32 counter =
      ember_builder_add_counter (self->builder, &owner, ember_builder_get_string (self->builder, track->name),
                                 ember_builder_get_string (self->builder, track->unit));

  self->kernel->has_events = TRUE;
  for (guint i = 0; i < values->len; i++)
    {
      const EmberCounterValue *value = &g_array_index (values, EmberCounterValue, i);

      ember_builder_add_counter_value (self->builder, counter, value->time_ns,
                                       value->value * track->multiplier);
    }
}

/* A point on a marker has no call, but it still takes its place in its flow. The idle task keeps those. */
static void
move_flow_points (EmberPerfettoTracks *self, EmberPerfettoTrack *track)
{
  g_autoptr (GArray) points = g_steal_pointer (&track->flow_points);
  EmberTask *task = track->task != NULL ? track->task : ember_tasks_get (self->kernel->tasks, 0);

  for (guint i = 0; i < points->len; i++)
    ember_trace_append_flow_point (&task->flow_points, &g_array_index (points, EmberTraceFlowPoint, i));
}

void
ember_perfetto_tracks_finish (EmberPerfettoTracks *self)
{
  EmberLabelWriter *writer = ember_label_writer_new (self->builder);

  for (guint32 node = N_ROOTS;
       node < self->all->len && ember_job_poll (ember_builder_get_job (self->builder)); node++)
    {
      EmberPerfettoTrack *track = g_ptr_array_index (self->all, node);

      if (!ember_trace_log_is_empty (&track->log))
        write_log (self, node, writer);
      if (track->values != NULL && track->counter_type == EMBER_COUNTER_PLAIN)
        write_counter (self, track);
      if (track->flow_points != NULL)
        move_flow_points (self, track);
    }

  for (guint i = 0; i < self->markers->len; i++)
    write_marker (self, &g_array_index (self->markers, EmberPerfettoMarker, i), 0, writer);
}
