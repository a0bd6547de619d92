/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-events.h"

#include <glib/gi18n.h>

#include "ember-damage.h"
#include "ember-event-writer.h"
#include "ember-jfr-names.h"
#include "ember-numbers.h"
#include "ember-path.h"
#include "ember-skipped.h"

#define NS_PER_SECOND G_GINT64_CONSTANT (1000000000)
#define NS_PER_MS 1e6
#define POLL_EVERY 4096

struct _EmberJfrEvents
{
  EmberBuilder *builder;
  EmberJfrSettings *settings;
  EmberJfrTracks *tracks;
  EmberLabelWriter *labels;
  char *process_id;
  char *process_name;

  /* Of the chunk at hand. */
  EmberJfrChunk *chunk;
  EmberJfrNames *names;

  guint kinds; /* a bit for each kind of sample so far */
  gint64 start_ns;
  guint64 n_shown;
  guint64 n_malformed;
  guint64 n_unread;
  guint64 n_stacks;
  guint64 n_truncated;
  guint64 n_cpu_samples; /* of the sampler that tells what it lost */
  guint64 n_lost_samples;
  guint64 n_lost_bytes;
};

EmberJfrEvents *
ember_jfr_events_new (EmberBuilder *builder)
{
  EmberJfrEvents *self = g_new0 (EmberJfrEvents, 1);

  self->builder = builder;
  self->settings = ember_jfr_settings_new ();
  self->start_ns = EMBER_MAX_MAGNITUDE;
  self->tracks = ember_jfr_tracks_new (builder);
  self->labels = ember_label_writer_new (builder);

  return self;
}

void
ember_jfr_events_free (EmberJfrEvents *self)
{
  ember_jfr_tracks_free (self->tracks);
  ember_jfr_settings_free (self->settings);
  g_free (self->process_id);
  g_free (self->process_name);
  g_free (self);
}

static gint64
get_integer (const EmberJfrEvent *event, EmberJfrFieldName name)
{
  return ember_jfr_object_get_integer (&event->fields, name);
}

static const char *
get_text (EmberJfrEvents *self, const EmberJfrEvent *event, EmberJfrFieldName name)
{
  return ember_jfr_chunk_get_text (self->chunk, &event->fields, name);
}

static guint32
find_entry (EmberJfrEvents *self, const EmberJfrEvent *event, EmberJfrFieldName name)
{
  return ember_jfr_chunk_find_entry (self->chunk, &event->fields, name);
}

static EmberStackId
get_stack (EmberJfrEvents *self, guint32 entry)
{
  gboolean is_truncated;
  EmberStackId stack = ember_jfr_names_get_stack (self->names, entry, &is_truncated);

  self->n_shown++;
  self->n_stacks++;
  self->n_truncated += is_truncated;
  return stack;
}

static void
add_allocation (EmberJfrEvents *self, const EmberJfrSampleEvent *event, EmberJfrAllocationKind kind)
{
  EmberJfrAllocation allocation = {
    .time_ns = event->time_ns,
    .n_bytes = event->weight,
    .labels = ember_jfr_names_get_class (self->names, event->detail, self->labels),
    .stack = get_stack (self, event->stack),
    .kind = kind,
  };

  ember_jfr_tracks_add_allocation (self->tracks, ember_jfr_names_get_thread (self->names, event->thread),
                                   &allocation);
}

static EmberJfrSource
get_source (const EmberJfrSampler *sampler, EmberJfrEventKind kind, const char *state)
{
  if (kind == EMBER_JFR_NATIVE_SAMPLE)
    return EMBER_JFR_SOURCE_NATIVE;
  if (kind == EMBER_JFR_CPU_TIME_SAMPLE)
    return EMBER_JFR_SOURCE_CPU_TIME;
  if (kind == EMBER_JFR_WALL_CLOCK_SAMPLE || ember_jfr_sampler_is_wall (sampler, state))
    return EMBER_JFR_SOURCE_WALL;

  return sampler->is_async_profiler ? EMBER_JFR_SOURCE_ASYNC : EMBER_JFR_SOURCE_JDK;
}

static void
add_sample (EmberJfrEvents *self, const EmberJfrSampleEvent *event)
{
  const EmberJfrSampler *sampler = &self->settings->sampler;
  const char *state = ember_jfr_chunk_get_entry_text (self->chunk, event->detail);
  EmberJfrSource source = get_source (sampler, event->kind, state);
  EmberJfrSample sample = { event->time_ns, 0, get_stack (self, event->stack), 1, EMBER_STATE_RUNNING };

  if (source == EMBER_JFR_SOURCE_CPU_TIME)
    sample.weight_ns = event->weight;
  else if (source == EMBER_JFR_SOURCE_ASYNC)
    sample.weight_ns = ember_jfr_sampler_get_cpu_ns (sampler);
  else if (source == EMBER_JFR_SOURCE_WALL)
    {
      sample.weight_ns = ember_jfr_sampler_get_wall_ns (sampler);
      sample.count = (guint16) event->weight;
      sample.state = g_str_equal (state, "STATE_SLEEPING") ? EMBER_STATE_BLOCKED : EMBER_STATE_RUNNING;
    }

  self->n_cpu_samples += source == EMBER_JFR_SOURCE_CPU_TIME;
  ember_jfr_tracks_add_sample (self->tracks, ember_jfr_names_get_thread (self->names, event->thread), source,
                               &sample);
}

static void
label_text (EmberJfrEvents *self, const char *key, const char *value)
{
  if (*value != '\0')
    ember_label_writer_add (self->labels, key, -1, value, -1);
}

static void
label_thread (EmberJfrEvents *self, const EmberJfrEvent *event, const char *key, EmberJfrFieldName name)
{
  label_text (self, key, ember_jfr_names_get_thread_name (self->names, find_entry (self, event, name)));
}

static void
label_integer (EmberJfrEvents *self, const EmberJfrEvent *event, const char *key, EmberJfrFieldName name)
{
  if (ember_jfr_object_has (&event->fields, name))
    ember_label_writer_add_printf (self->labels, key, "%" G_GINT64_FORMAT, get_integer (event, name));
}

static void
add_wait (EmberJfrEvents *self, const EmberJfrEvent *event)
{
  const EmberLabels *class_label =
      ember_jfr_names_get_class (self->names, find_entry (self, event, EMBER_JFR_CLASS), self->labels);
  EmberJfrWait wait = { .start_ns = event->start_ns,
                        .end_ns = event->end_ns,
                        .stack = get_stack (self, find_entry (self, event, EMBER_JFR_STACK_TRACE)) };

  label_text (self, "event", event->type->name);
  ember_label_writer_add_all (self->labels, class_label);
  label_thread (self, event, "previousOwner", EMBER_JFR_PREVIOUS_OWNER);
  label_thread (self, event, "notifier", EMBER_JFR_NOTIFIER);
  label_text (self, "path", get_text (self, event, EMBER_JFR_PATH));
  label_text (self, "host", get_text (self, event, EMBER_JFR_HOST));
  label_integer (self, event, "port", EMBER_JFR_PORT);
  wait.labels = ember_label_writer_finish (self->labels);

  ember_jfr_tracks_add_wait (
      self->tracks,
      ember_jfr_names_get_thread (self->names, find_entry (self, event, EMBER_JFR_EVENT_THREAD)), &wait);
}

static void
add_collection (EmberJfrEvents *self, const EmberJfrEvent *event)
{
  EmberMarker marker = {
    .start_ns = event->start_ns,
    .end_ns = event->end_ns,
    .name = ember_builder_add_string (self->builder, get_text (self, event, EMBER_JFR_NAME), -1),
  };

  label_integer (self, event, "gcId", EMBER_JFR_GC_ID);
  label_text (self, "cause", get_text (self, event, EMBER_JFR_CAUSE));
  marker.labels = ember_label_writer_finish (self->labels);

  self->n_shown++;
  ember_builder_add_marker (
      self->builder, ember_builder_add_marker_track (self->builder, EMBER_OWNED_BY_NOBODY, "GC"), &marker);
}

/* The file has loads as fractions. */
static void
add_value (EmberJfrEvents *self, const EmberJfrEvent *event, const EmberJfrObject *object,
           EmberJfrFieldName field, const char *name)
{
  gboolean is_load = event->type->kind == EMBER_JFR_CPU_LOAD;

  if (!ember_jfr_object_has (object, field))
    return;

  self->n_shown++;
  ember_builder_add_counter_value (
      self->builder,
      ember_builder_add_counter (self->builder, EMBER_OWNED_BY_NOBODY, name, is_load ? "%" : "bytes"),
      event->start_ns, ember_jfr_object_get_real (object, field) * (is_load ? 100 : 1));
}

static void
add_heap_summary (EmberJfrEvents *self, const EmberJfrEvent *event)
{
  EmberJfrObject space;

  ember_jfr_chunk_open_field (self->chunk, &event->fields, EMBER_JFR_HEAP_SPACE, &space);
  add_value (self, event, &event->fields, EMBER_JFR_HEAP_USED, "Heap used");
  add_value (self, event, &space, EMBER_JFR_COMMITTED_SIZE, "Heap committed");
}

/* The process is named after its main class or its JAR file. */
static void
describe_jvm (EmberJfrEvents *self, const EmberJfrEvent *event)
{
  const char *version = get_text (self, event, EMBER_JFR_JVM_VERSION);
  const char *arguments = get_text (self, event, EMBER_JFR_JAVA_ARGUMENTS);
  g_autofree char *program = NULL;

  if (self->process_name != NULL)
    return;

  program = g_strndup (arguments, strcspn (arguments, " "));
  self->process_name = g_strdup (ember_path_get_file_name (program));
  if (get_integer (event, EMBER_JFR_PID) > 0)
    self->process_id = g_strdup_printf ("%" G_GINT64_FORMAT, get_integer (event, EMBER_JFR_PID));

  if (*version != '\0')
    ember_builder_add_fact (self->builder, "jvm", "JVM", "%s", version);
  if (*arguments != '\0')
    ember_builder_add_fact (self->builder, "command", _ ("Command"), "%s", arguments);
}

static void
add_event (EmberJfrEvents *self, const EmberJfrEvent *event)
{
  switch (event->type->kind)
    {
    case EMBER_JFR_WAIT:
      add_wait (self, event);
      break;
    case EMBER_JFR_COLLECTION:
      add_collection (self, event);
      break;
    case EMBER_JFR_CPU_LOAD:
      add_value (self, event, &event->fields, EMBER_JFR_JVM_USER, "JVM user CPU");
      add_value (self, event, &event->fields, EMBER_JFR_JVM_SYSTEM, "JVM system CPU");
      add_value (self, event, &event->fields, EMBER_JFR_MACHINE_TOTAL, "Machine CPU");
      break;
    case EMBER_JFR_HEAP_SUMMARY:
      add_heap_summary (self, event);
      break;
    case EMBER_JFR_JVM_INFORMATION:
      describe_jvm (self, event);
      break;
    case EMBER_JFR_SAMPLES_LOST:
      self->n_lost_samples += (guint32) get_integer (event, EMBER_JFR_LOST_SAMPLES);
      break;
    case EMBER_JFR_DATA_LOSS:
      self->n_lost_bytes += (guint32) get_integer (event, EMBER_JFR_AMOUNT);
      break;
    default:
      break;
    }
}

static gboolean
may_go_on (EmberJfrEvents *self, gsize index)
{
  return index % POLL_EVERY != 0 || ember_job_poll (ember_builder_get_job (self->builder));
}

static void
add_samples (EmberJfrEvents *self, const EmberJfrRecords *records)
{
  gboolean wants_tlab = (self->kinds & 1U << EMBER_JFR_ALLOCATION_SAMPLE) == 0;

  for (gsize i = 0; i < records->n_samples && may_go_on (self, i); i++)
    {
      const EmberJfrSampleEvent *event = &records->samples[i];

      if (event->kind == EMBER_JFR_ALLOCATION_SAMPLE)
        add_allocation (self, event, EMBER_JFR_ALLOCATED_SAMPLED);
      else if (event->kind == EMBER_JFR_NATIVE_ALLOCATION)
        add_allocation (self, event, EMBER_JFR_ALLOCATED_NATIVELY);
      else if (event->kind != EMBER_JFR_TLAB_ALLOCATION)
        add_sample (self, event);
      else if (wants_tlab)
        add_allocation (self, event, EMBER_JFR_ALLOCATED_IN_TLAB);
    }
}

void
ember_jfr_events_add_chunk (EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrRecords *records)
{
  g_autoptr (EmberJfrNames) names = ember_jfr_names_new (self->builder, self->tracks, chunk);
  gint64 end_ns = ember_saturating_add (chunk->header.start_ns, MAX (chunk->header.duration_ns, 0));

  self->chunk = chunk;
  self->names = names;
  self->kinds |= records->kinds;
  self->start_ns = MIN (self->start_ns, chunk->header.start_ns);
  self->n_malformed += records->n_malformed;
  self->n_unread += records->n_unread;

  ember_builder_include_time (self->builder, chunk->header.start_ns);
  if (end_ns <= EMBER_MAX_MAGNITUDE)
    ember_builder_include_time (self->builder, end_ns);

  ember_jfr_settings_read (self->settings, chunk, records);
  add_samples (self, records);

  for (gsize i = 0; i < records->n_others && may_go_on (self, i); i++)
    {
      EmberJfrEvent event;

      ember_jfr_records_open (records, chunk, i, &event);
      add_event (self, &event);
    }
}

static void
report_losses (EmberJfrEvents *self)
{
  g_autofree char *size = g_format_size (self->n_lost_bytes);
  g_autofree char *sentence = g_strdup_printf (
      _ ("The JVM dropped %s of events. Give it more room with -XX:FlightRecorderOptions:memorysize=64m."),
      size);

  if (self->n_lost_bytes > 0)
    ember_damage_report (self->builder, NULL, sentence);

  ember_builder_count_repairs (self->builder, EMBER_REPAIR_DROPPED, self->n_malformed);
  ember_skipped_lose (self->builder, "damaged_events", _ ("Damaged events"), self->n_malformed,
                      self->n_malformed + self->n_shown, _ ("They are skipped."));
  ember_skipped_lose (self->builder, "lost_samples", _ ("Lost samples"), self->n_lost_samples,
                      self->n_lost_samples + self->n_cpu_samples, _ ("Record at a lower rate."));
  ember_skipped_report (self->builder, "truncated_stacks", _ ("Events with truncated stacks"),
                        self->n_truncated, self->n_stacks,
                        _ ("Their outermost callers are missing. Start the JVM with "
                           "-XX:FlightRecorderOptions:stackdepth=1024."));
}

/* Most recordings have some, such as exceptions. They matter only where they are all that was recorded. */
static void
report_unread (EmberJfrEvents *self)
{
  const char *what = _ ("Stacks of kinds of event that are not read");

  if (self->n_stacks == 0)
    ember_skipped_warn (self->builder, "unread_events", what, self->n_unread, self->n_unread, NULL);
  else
    ember_skipped_note (self->builder, "unread_events", what, self->n_unread,
                        self->n_unread + self->n_stacks);
}

static void
describe (EmberJfrEvents *self)
{
  g_autoptr (GDateTime) start = g_date_time_new_from_unix_utc (self->start_ns / NS_PER_SECOND);
  g_autofree char *date = g_date_time_format_iso8601 (start);

  ember_builder_add_fact (self->builder, "recorded", _ ("Recorded"), "%s", date);
  if (self->settings->counted_event != NULL)
    ember_builder_add_fact (self->builder, "events", _ ("Sampled events"), "%s",
                            self->settings->counted_event);
  if (self->settings->threshold_ns > 0)
    ember_builder_add_fact (self->builder, "wait_threshold", _ ("Short waits"),
                            _ ("Those under %g ms may be missing"),
                            (double) self->settings->threshold_ns / NS_PER_MS);
}

gboolean
ember_jfr_events_finish (EmberJfrEvents *self)
{
  describe (self);
  ember_jfr_tracks_finish (self->tracks, self->settings, self->process_id, self->process_name);
  report_losses (self);
  report_unread (self);

  return self->n_shown > 0;
}
