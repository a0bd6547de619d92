/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Perfetto's protobuf traces, from Android, Chrome and programs that use its SDK. Packets are decoded in the
 * order of the file, on which their meaning depends, and what they hold is sorted by time afterwards. */

#include <glib/gi18n.h>

#include "ember-loader.h"
#include "ember-perfetto-events.h"
#include "ember-perfetto-frames.h"
#include "ember-perfetto-ftrace.h"
#include "ember-perfetto-heap.h"
#include "ember-skipped.h"

enum
{
  SERVICE_TRACING_STARTED = 2,
  SYSTEM_BUILD = 2,
  THREAD_TIME = 6,
  THREAD_CPU = 7,
};

typedef struct
{
  EmberPerfettoPackets packets;
  EmberBuilder *builder;
  EmberKernel *kernel;
  EmberPerfettoClocks *clocks;
  EmberPerfettoFtrace *ftrace;
  EmberPerfettoTracks *tracks;
  EmberPerfettoFrames *frames;
  EmberPerfettoStacks *stacks;
  EmberPerfettoSamples *samples;
  EmberPerfettoHeap *heap;
  EmberPerfettoEvents *events;

  GHashTable *sequences;           /* EmberPerfettoSequence, by id */
  EmberPerfettoSequence *sequence; /* of the packet at hand */
  gint64 started_ns;
  gint64 machine; /* whose kernel is read; negative at first */

  guint64 n_malformed; /* within a field; `packets` counts the others */
  guint64 n_stateless;
  guint64 n_of_other_machines;
  guint64 n_unread_profiles;
} Load;

static gboolean
detect (EmberProbe *probe)
{
  return ember_perfetto_packets_detect (ember_input_get_head (probe->input));
}

static void
load_init (Load *self, EmberBuilder *builder, EmberInput *input)
{
  *self = (Load){ .builder = builder, .started_ns = EMBER_PERFETTO_NO_TIME, .machine = -1 };

  ember_perfetto_packets_init (&self->packets, input);
  self->kernel = ember_kernel_new (builder);
  self->clocks = ember_perfetto_clocks_new ();
  self->ftrace = ember_perfetto_ftrace_new (self->kernel, self->clocks);
  self->tracks = ember_perfetto_tracks_new (self->kernel);
  self->frames = ember_perfetto_frames_new (self->kernel, self->tracks);
  self->stacks = ember_perfetto_stacks_new (builder);
  self->samples = ember_perfetto_samples_new (self->kernel->tasks, self->clocks, self->stacks);
  self->heap = ember_perfetto_heap_new (self->kernel->tasks, self->stacks);
  self->events = ember_perfetto_events_new (self->kernel, self->clocks, self->tracks, self->samples);
  self->sequences = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ember_perfetto_sequence_free);
}

static void
load_clear (Load *self)
{
  g_hash_table_unref (self->sequences);
  ember_perfetto_events_free (self->events);
  ember_perfetto_heap_free (self->heap);
  ember_perfetto_samples_free (self->samples);
  ember_perfetto_stacks_free (self->stacks);
  ember_perfetto_frames_free (self->frames);
  ember_perfetto_tracks_free (self->tracks);
  ember_perfetto_ftrace_free (self->ftrace);
  ember_perfetto_clocks_free (self->clocks);
  ember_kernel_free (self->kernel);
  ember_perfetto_packets_clear (&self->packets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, load_clear)

static inline void
enter_sequence (Load *self, guint32 id)
{
  if (G_LIKELY (self->sequence != NULL && self->sequence->id == id))
    return;

  self->sequence = g_hash_table_lookup (self->sequences, GUINT_TO_POINTER (id));
  if (self->sequence == NULL)
    {
      self->sequence = ember_perfetto_sequence_new (id);
      g_hash_table_insert (self->sequences, GUINT_TO_POINTER (id), self->sequence);
    }
}

/* FALSE if the packet depends on earlier ones that were lost. */
static gboolean
update_sequence (Load *self, const EmberPerfettoPacket *packet)
{
  const EmberProtobufOutline *fields = &packet->fields;
  EmberPerfettoSequence *sequence = self->sequence;

  if ((packet->flags & EMBER_FLAG_STATE_CLEARED)
      || ember_outline_integer (fields, EMBER_PACKET_STATE_CLEARED) != 0)
    {
      ember_perfetto_heap_find_stacks (self->heap, sequence);
      ember_perfetto_sequence_clear (sequence);
    }
  else if (ember_outline_integer (fields, EMBER_PACKET_PREVIOUS_LOST) != 0)
    sequence->is_valid = FALSE;

  if (ember_outline_has (fields, EMBER_PACKET_DEFAULTS))
    ember_perfetto_sequence_set_defaults (sequence, ember_outline_bytes (fields, EMBER_PACKET_DEFAULTS),
                                          self->clocks);
  if (ember_outline_has (fields, EMBER_PACKET_INTERNED))
    ember_perfetto_sequence_intern_all (sequence, ember_outline_bytes (fields, EMBER_PACKET_INTERNED));

  return sequence->is_valid || !(packet->flags & EMBER_FLAG_NEEDS_STATE);
}

static inline gint64
read_time (Load *self, const EmberPerfettoPacket *packet)
{
  guint32 id = packet->clock;
  EmberPerfettoClock *clock =
      id != 0 ? ember_perfetto_clocks_ensure (self->clocks, self->sequence->id, id) : self->sequence->clock;

  if (!ember_outline_has (&packet->fields, EMBER_PACKET_TIME)
      || ember_outline_has (&packet->fields, EMBER_PACKET_CLOCK_SNAPSHOT))
    return EMBER_PERFETTO_NO_TIME;

  return ember_perfetto_clock_advance (clock, packet->time);
}

/* The threads and CPUs of two machines have the same numbers. */
static gboolean
is_of_first_machine (Load *self, const EmberPerfettoPacket *packet)
{
  guint32 machine = ember_protobuf_get_integer (packet->fields.whole, EMBER_PACKET_MACHINE);

  if (self->machine < 0)
    self->machine = machine;

  self->n_of_other_machines += machine != self->machine;
  return machine == self->machine;
}

static void
describe_thread (Load *self, EmberSlice descriptor)
{
  self->sequence->task = ember_perfetto_tracks_describe_thread (self->tracks, descriptor);
  self->sequence->time_us = ember_protobuf_get_integer (descriptor, THREAD_TIME);
  self->sequence->cpu_us = ember_protobuf_get_integer (descriptor, THREAD_CPU);
}

static void
describe_track (Load *self, EmberSlice descriptor)
{
  EmberTask *task = ember_perfetto_tracks_describe (self->tracks, descriptor);

  if (task != NULL)
    self->sequence->task = task;
}

static void
describe_system (Load *self, EmberSlice system)
{
  g_autofree char *build = ember_slice_dup (ember_protobuf_get_bytes (system, SYSTEM_BUILD));

  if (*build != '\0')
    ember_builder_add_fact (self->builder, "android_build", _ ("Android build"), "%s", build);
}

/* FALSE if the field is malformed. */
static gboolean
add_field (Load *self, const EmberPerfettoPacket *packet, const EmberProtobufField *field, gint64 time_ns)
{
  switch (field->number)
    {
    case EMBER_PACKET_PROCESS_TREE:
      if (is_of_first_machine (self, packet))
        ember_perfetto_ftrace_add_process_tree (self->ftrace, field->bytes);
      break;
    case EMBER_PACKET_CLOCK_SNAPSHOT:
      ember_perfetto_clocks_add_snapshot (self->clocks, self->sequence->id, field->bytes);
      break;
    case EMBER_PACKET_TRACK_DESCRIPTOR:
      describe_track (self, field->bytes);
      break;
    case EMBER_PACKET_THREAD_DESCRIPTOR:
      describe_thread (self, field->bytes);
      break;
    case EMBER_PACKET_PROCESS_DESCRIPTOR:
      ember_perfetto_tracks_describe_process (self->tracks, field->bytes);
      break;
    case EMBER_PACKET_FRAME_TIMELINE:
      if (!ember_perfetto_is_time (time_ns))
        return FALSE;
      ember_perfetto_frames_add (self->frames, time_ns, field->bytes);
      break;
    case EMBER_PACKET_PERF_SAMPLE:
      ember_perfetto_samples_add_perf (self->samples, self->sequence, time_ns, field->bytes);
      break;
    case EMBER_PACKET_CHROME_SAMPLES:
      ember_perfetto_samples_add_chrome (self->samples, self->sequence, field->bytes);
      break;
    case EMBER_PACKET_HEAP_PROFILE:
      ember_perfetto_heap_add (self->heap, self->sequence, field->bytes);
      break;
    case EMBER_PACKET_SYMBOLS:
      ember_perfetto_stacks_add_symbols (self->stacks, field->bytes);
      break;
    case EMBER_PACKET_SYSTEM:
      describe_system (self, field->bytes);
      break;
    case EMBER_PACKET_SERVICE_EVENT:
      if (ember_protobuf_get_integer (field->bytes, SERVICE_TRACING_STARTED) != 0
          && self->started_ns == EMBER_PERFETTO_NO_TIME)
        self->started_ns = time_ns;
      break;
    default:
      self->n_unread_profiles +=
          field->number == EMBER_PACKET_HEAP_GRAPH || field->number == EMBER_PACKET_STACK_SAMPLE;
      break;
    }

  return TRUE;
}

static gboolean
add_fields (Load *self, const EmberPerfettoBatch *batch, const EmberPerfettoPacket *packet, gint64 time_ns)
{
  EmberCursor cursor = ember_protobuf_open (packet->fields.whole);
  guint n_bundles = 0;
  gboolean is_sound = TRUE;
  EmberProtobufField field;

  while (is_sound && ember_protobuf_read_field (&cursor, &field))
    if (field.has_bytes && field.number != EMBER_PACKET_FTRACE)
      is_sound = add_field (self, packet, &field, time_ns);
    else if (field.has_bytes && is_of_first_machine (self, packet))
      is_sound = ember_perfetto_ftrace_add_bundle (self->ftrace, self->sequence, &batch->bundles,
                                                   packet->first_bundle + n_bundles++);

  return is_sound;
}

/* FALSE if it is malformed. */
static inline gboolean
add_content (Load *self, const EmberPerfettoBatch *batch, const EmberPerfettoPacket *packet)
{
  gint64 time_ns = read_time (self, packet);

  if (ember_outline_has (&packet->fields, EMBER_PACKET_TRACK_EVENT))
    return !packet->is_event_malformed
           && ember_perfetto_events_add (self->events, self->sequence, time_ns, &packet->event);

  return add_fields (self, batch, packet, time_ns);
}

static void
add_batch_cb (const EmberPerfettoBatch *batch, gpointer user_data)
{
  Load *self = user_data;
  const EmberPerfettoPacket *end = batch->packets + batch->n_packets;

  for (const EmberPerfettoPacket *packet = batch->packets; packet < end;)
    {
      gsize n_calls;

      enter_sequence (self, packet->sequence);
      n_calls = ember_perfetto_events_add_bare_calls (self->events, self->sequence, packet, end - packet);
      if (n_calls == 0 && !update_sequence (self, packet))
        self->n_stateless++;
      else if (n_calls == 0 && !add_content (self, batch, packet))
        self->n_malformed++;
      packet += MAX (n_calls, 1);
    }
}

static void
read_packets (Load *self)
{
  GHashTableIter iter;
  gpointer sequence;

  ember_perfetto_read_batches (&self->packets, add_batch_cb, self);

  g_hash_table_iter_init (&iter, self->sequences);
  while (g_hash_table_iter_next (&iter, NULL, &sequence))
    ember_perfetto_heap_find_stacks (self->heap, sequence);
}

static void
report (const Load *self)
{
  const EmberPerfettoPackets *packets = &self->packets;
  EmberBuilder *builder = self->builder;

  ember_damage_warn (packets->damage, builder, NULL);
  ember_perfetto_events_report (self->events);
  ember_perfetto_ftrace_report (self->ftrace);
  ember_skipped_lose (builder, "malformed_packets", _ ("Malformed packets left out"),
                      packets->n_malformed + self->n_malformed, packets->n_packets, NULL);
  ember_skipped_lose (builder, "damaged_compressed_packets", _ ("Damaged compressed packets"),
                      packets->n_damaged_runs, packets->n_runs, NULL);
  ember_skipped_report (builder, "stateless_packets", _ ("Packets left out because earlier ones were lost"),
                        self->n_stateless, packets->n_packets, _ ("Record with a larger buffer."));
  ember_skipped_warn (builder, "other_machines", _ ("Packets from the kernels of other machines left out"),
                      self->n_of_other_machines, packets->n_packets, NULL);
  ember_skipped_warn (builder, "unread_profiles",
                      _ ("Packets of Java heap dumps or generic stack samples left out"),
                      self->n_unread_profiles, packets->n_packets, NULL);

  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("To tell running from waiting, record the ftrace event “sched/sched_switch”."));
}

static gboolean
fail_empty (const Load *self, GError **error)
{
  if (self->packets.damage.kind != EMBER_DAMAGE_NONE)
    return ember_damage_fail (self->packets.damage, NULL, error);
  if (self->packets.n_malformed + self->n_malformed > 0 || self->packets.n_damaged_runs > 0
      || self->n_stateless > 0)
    return ember_fail (
        error, EMBER_ERROR_DAMAGED,
        _ ("Packets of this trace are damaged or lost, and the others have no calls or samples"));
  if (self->n_unread_profiles > 0)
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("This trace has only Java heap dumps or generic stack samples, which Emberline does not "
           "read. Open it in Perfetto"));

  return ember_fail (
      error, EMBER_ERROR_EMPTY,
      _ ("This trace has no calls, samples, allocations, markers or counters. Record it with atrace "
         "categories, such as “gfx view am”, or with the data source “track_event”"));
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_auto (Load) self = { 0 };
  gboolean has_samples, has_allocations, has_events;
  gint64 last_ns;

  load_init (&self, builder, input);
  read_packets (&self);
  if (!ember_job_check (ember_builder_get_job (builder), error))
    return FALSE;

  ember_kernel_end_input (self.kernel, self.started_ns, 0);
  ember_perfetto_tracks_finish (self.tracks);
  has_samples = ember_perfetto_samples_resolve (self.samples);
  has_allocations = !ember_perfetto_heap_is_empty (self.heap);
  has_events = ember_kernel_finish (self.kernel, has_samples || has_allocations);
  if (!has_samples && !has_allocations && !has_events)
    return fail_empty (&self, error);

  last_ns = ember_perfetto_samples_write (self.samples);
  ember_perfetto_heap_write (self.heap,
                             self.kernel->has_calls ? MAX (last_ns, self.kernel->last_ns) : last_ns);
  report (&self);
  return TRUE;
}

const EmberLoader ember_perfetto_loader = {
  .id = "perfetto",
  .label = N_ ("Perfetto trace"),
  .detect = detect,
  .load = load,
};
