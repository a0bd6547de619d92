/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sysprof-events.h"

#include <glib/gi18n.h>

#include "ember-event-writer.h"
#include "ember-label-writer.h"
#include "ember-numbers.h"
#include "ember-sample-writer.h"
#include "ember-skipped.h"

#define GROUP_SIZE 24
#define MARK_NAME_SIZE 40
#define COUNTER_NAME_SIZE 32
#define DESCRIPTION_SIZE 52
#define COUNTER_ID_BITS 24
#define VALUES_PER_GROUP 8
#define POLL_EVERY 1024

typedef struct
{
  guint32 index;
  EmberSampleWriter *samples; /* these two are NULL until they are needed */
  EmberSampleWriter *allocations;
} Thread;

typedef struct
{
  guint32 index;
  gboolean is_real;
} Counter;

typedef struct
{
  EmberBuilder *builder;
  EmberSysprofNames *names;
  EmberLabelWriter *labels;
  GHashTable *process_names; /* by pid */
  GHashTable *threads;       /* Thread, by pid and tid */
  GHashTable *counters;      /* Counter, by pid and id; and by the id with the pid -1 */
  char process_id[16];       /* of the last owner */
  gboolean has_samples;
  gboolean has_allocations;
  guint32 samples_metric;
  guint32 allocated_metric;
  guint64 n_shown;
  guint64 n_malformed;
  guint64 n_unread;
} Load;

static gint64
make_key (gint32 pid, guint32 id)
{
  return (gint64) ((guint64) (guint32) pid << 32 | id);
}

/* A main thread's two ids are equal, and would cancel out in g_int64_hash(). */
static guint
hash_key (gconstpointer key)
{
  return (guint) ember_strings_hash (key, sizeof (gint64));
}

static gpointer
look_up (GHashTable *table, gint32 pid, guint32 id)
{
  gint64 key = make_key (pid, id);

  return g_hash_table_lookup (table, &key);
}

static gpointer
insert (GHashTable *table, gint32 pid, guint32 id, gconstpointer value, gsize size)
{
  gint64 key = make_key (pid, id);
  gpointer copy = g_memdup2 (value, size);

  g_hash_table_replace (table, g_memdup2 (&key, sizeof key), copy);
  return copy;
}

/* What is about the whole system has the pid -1. Valid until the next call. */
static EmberOwner
get_owner (Load *self, gint32 pid)
{
  if (pid < 0)
    return *EMBER_OWNED_BY_NOBODY;

  g_snprintf (self->process_id, sizeof self->process_id, "%d", pid);
  return *EMBER_OWNED_BY_PROCESS (self->process_id,
                                  g_hash_table_lookup (self->process_names, GINT_TO_POINTER (pid)));
}

static Thread *
ensure_thread (Load *self, gint32 pid, gint32 tid)
{
  Thread *known = look_up (self->threads, pid, tid);
  g_autofree char *id = NULL;
  Thread thread = { 0 };
  EmberOwner process;

  if (known != NULL)
    return known;

  id = g_strdup_printf ("%d", tid);
  process = get_owner (self, pid);
  thread.index = ember_builder_add_thread (self->builder, id, NULL);
  ember_builder_set_thread_process (self->builder, thread.index, process.process_id, process.process_name);
  return insert (self->threads, pid, tid, &thread, sizeof thread);
}

static gboolean
add_sample (Load *self, EmberSysprofRecord record)
{
  guint64 count = ember_cursor_read_le (&record.body, 4) & G_MAXUINT16;
  gint32 tid = (gint32) ember_cursor_read_le (&record.body, 4);
  EmberSlice addresses = ember_cursor_take_slice (&record.body, count * 8);
  Thread *thread;

  if (record.body.overrun)
    return FALSE;

  thread = ensure_thread (self, record.pid, tid);
  if (thread->samples == NULL)
    {
      thread->samples = ember_sample_writer_new (self->builder, thread->index, TRUE);
      ember_sample_writer_measure_constant (thread->samples, self->samples_metric, 1);
    }

  self->n_shown++;
  ember_sample_writer_add (thread->samples, record.time_ns,
                           ember_sysprof_names_add_stack (self->names, record.pid, addresses),
                           EMBER_STATE_RUNNING, NULL);
  return TRUE;
}

/* A size of 0 frees the address. */
static gboolean
add_allocation (Load *self, EmberSysprofRecord record)
{
  const guint8 *address = ember_cursor_take (&record.body, 8);
  gint64 size = (gint64) ember_cursor_read_le (&record.body, 8);
  gint32 tid = (gint32) ember_cursor_read_le (&record.body, 4);
  guint64 count = ember_cursor_read_le (&record.body, 4) & G_MAXUINT16;
  EmberSlice addresses = ember_cursor_take_slice (&record.body, count * 8);
  Thread *thread;

  if (address == NULL || record.body.overrun || size <= 0)
    return !record.body.overrun;

  thread = ensure_thread (self, record.pid, tid);
  if (thread->allocations == NULL)
    {
      thread->allocations = ember_sample_writer_new (self->builder, thread->index, TRUE);
      ember_sample_writer_add_column (thread->allocations, self->allocated_metric);
    }

  self->n_shown++;
  ember_sample_writer_add (thread->allocations, record.time_ns,
                           ember_sysprof_names_add_stack (self->names, record.pid, addresses),
                           EMBER_STATE_RUNNING, &size);
  return TRUE;
}

static char *
join_names (EmberSlice group, EmberSlice name)
{
  return g_strdup_printf ("%.*s: %.*s", (int) group.length, group.text, (int) name.length, name.text);
}

/* Each group of a process has a lane. */
static gboolean
add_mark (Load *self, EmberSysprofRecord record)
{
  gint64 duration_ns = (gint64) ember_cursor_read_le (&record.body, 8);
  gboolean is_whole = ember_cursor_get_remaining (&record.body) >= GROUP_SIZE + MARK_NAME_SIZE;
  EmberSlice group = ember_sysprof_take_text (&record.body, GROUP_SIZE);
  g_autofree char *name = join_names (group, ember_sysprof_take_text (&record.body, MARK_NAME_SIZE));
  g_autofree char *title = ember_slice_dup (group);
  EmberSlice message = ember_sysprof_take_text (&record.body, G_MAXSIZE);
  EmberMarker marker = { record.time_ns, ember_saturating_add (record.time_ns, MAX (duration_ns, 0)) };
  EmberOwner owner = get_owner (self, record.pid);

  if (!is_whole || marker.end_ns > EMBER_MAX_MAGNITUDE)
    return FALSE;

  if (message.length > 0)
    ember_label_writer_add (self->labels, "message", -1, message.text, (gssize) message.length);
  marker.labels = ember_label_writer_finish (self->labels);
  marker.name = ember_builder_add_string (self->builder, name, -1);

  self->n_shown++;
  ember_builder_add_marker (self->builder, ember_builder_add_marker_track (self->builder, &owner, title),
                            &marker);
  return TRUE;
}

static gboolean
define_counters (Load *self, EmberSysprofRecord record)
{
  EmberOwner owner = get_owner (self, record.pid);

  for (guint count = ember_cursor_read_le (&record.body, 8) & G_MAXUINT16; count > 0; count--)
    {
      EmberSlice category = ember_sysprof_take_text (&record.body, COUNTER_NAME_SIZE);
      g_autofree char *name =
          join_names (category, ember_sysprof_take_text (&record.body, COUNTER_NAME_SIZE));
      Counter counter;
      guint32 id;

      ember_cursor_take (&record.body, DESCRIPTION_SIZE);
      id = ember_cursor_read_le (&record.body, COUNTER_ID_BITS / 8);
      counter.is_real = ember_cursor_read_byte (&record.body) != 0;
      if (ember_cursor_take (&record.body, 8) == NULL) /* a first value, which was not measured */
        break;

      counter.index = ember_builder_add_counter (self->builder, &owner, name, "");
      insert (self->counters, record.pid, id, &counter, sizeof counter);
      if (look_up (self->counters, -1, id) == NULL)
        insert (self->counters, -1, id, &counter, sizeof counter);
    }

  return !record.body.overrun;
}

/* FALSE if the counter was never defined. */
static gboolean
add_counter_value (Load *self, const EmberSysprofRecord *record, guint32 id, guint64 bits)
{
  const Counter *counter = look_up (self->counters, record->pid, id);
  double real;

  if (counter == NULL && (counter = look_up (self->counters, -1, id)) == NULL)
    return FALSE;

  memcpy (&real, &bits, sizeof real);
  self->n_shown++;
  ember_builder_add_counter_value (self->builder, counter->index, record->time_ns,
                                   counter->is_real ? real : (double) (gint64) bits);
  return TRUE;
}

static gboolean
add_counter_values (Load *self, EmberSysprofRecord record)
{
  gboolean is_sound = TRUE;

  for (guint count = ember_cursor_read_le (&record.body, 8) & G_MAXUINT16; count > 0 && !record.body.overrun;
       count--)
    {
      const guint8 *ids = ember_cursor_take (&record.body, VALUES_PER_GROUP * sizeof (guint32));
      const guint8 *values = ember_cursor_take (&record.body, VALUES_PER_GROUP * sizeof (guint64));

      for (gsize i = 0; i < VALUES_PER_GROUP && ids != NULL && values != NULL; i++)
        if (ember_load_le (ids + 4 * i, 4) != 0)
          is_sound &= add_counter_value (self, &record, ember_load_le (ids + 4 * i, 4),
                                         ember_load_le (values + 8 * i, 8));
    }

  return is_sound && !record.body.overrun;
}

static gboolean
add_fork (Load *self, EmberSysprofRecord record)
{
  gint32 child = (gint32) ember_cursor_read_le (&record.body, 4);

  if (!record.body.overrun)
    ember_sysprof_names_fork (self->names, child, record.pid);

  return !record.body.overrun;
}

/* FALSE if it is malformed. */
static gboolean
add_record (Load *self, EmberSysprofRecord record)
{
  gboolean has_time = record.time_ns >= 0 && record.time_ns <= EMBER_MAX_MAGNITUDE;

  switch (record.type)
    {
    case EMBER_SYSPROF_SAMPLE:
      return has_time && add_sample (self, record);
    case EMBER_SYSPROF_ALLOCATION:
      return has_time && add_allocation (self, record);
    case EMBER_SYSPROF_MARK:
      return has_time && add_mark (self, record);
    case EMBER_SYSPROF_COUNTER_VALUES:
      return has_time && add_counter_values (self, record);
    case EMBER_SYSPROF_MAP:
      return ember_sysprof_names_add_map (self->names, record);
    case EMBER_SYSPROF_FORK:
      return add_fork (self, record);
    case EMBER_SYSPROF_TIMESTAMP:
    case EMBER_SYSPROF_PROCESS:
    case EMBER_SYSPROF_EXIT:
    case EMBER_SYSPROF_JIT_NAMES:
    case EMBER_SYSPROF_COUNTER_DEFINITIONS:
    case EMBER_SYSPROF_METADATA:
    case EMBER_SYSPROF_FILE_PIECE:
    case EMBER_SYSPROF_OVERLAY:
      return TRUE;
    default:
      self->n_unread++;
      return TRUE;
    }
}

static gboolean
may_go_on (Load *self, gsize index)
{
  return index % POLL_EVERY != 0 || ember_job_poll (ember_builder_get_job (self->builder));
}

/* A process is named by its last such record. */
static void
name_process (Load *self, EmberSysprofRecord record)
{
  EmberSlice text = ember_sysprof_take_text (&record.body, G_MAXSIZE);
  const char *name = ember_builder_get_string (
      self->builder, ember_builder_add_string (self->builder, text.text, (gssize) text.length));

  g_hash_table_insert (self->process_names, GINT_TO_POINTER (record.pid), (gpointer) name);
}

static void
name_child (Load *self, EmberSysprofRecord record)
{
  gpointer child = GINT_TO_POINTER ((gint32) ember_cursor_read_le (&record.body, 4));

  if (!g_hash_table_contains (self->process_names, child))
    g_hash_table_insert (self->process_names, child,
                         g_hash_table_lookup (self->process_names, GINT_TO_POINTER (record.pid)));
}

/* What must be known before the first event. */
static void
survey (Load *self, const EmberSysprofCapture *capture)
{
  for (gsize i = 0; i < capture->n_records && may_go_on (self, i); i++)
    {
      EmberSysprofRecord record = ember_sysprof_capture_get (capture, i);

      self->has_samples |= record.type == EMBER_SYSPROF_SAMPLE;
      self->has_allocations |= record.type == EMBER_SYSPROF_ALLOCATION;
      if (record.type == EMBER_SYSPROF_PROCESS)
        name_process (self, record);
      else if (record.type == EMBER_SYSPROF_FORK)
        name_child (self, record);
    }

  for (gsize i = 0; i < capture->n_records && may_go_on (self, i); i++)
    {
      EmberSysprofRecord record = ember_sysprof_capture_get (capture, i);

      if (record.type == EMBER_SYSPROF_COUNTER_DEFINITIONS)
        self->n_malformed += !define_counters (self, record);
    }

  /* A profile needs a metric, even if it has only marks and counters. */
  if (self->has_samples || !self->has_allocations)
    self->samples_metric =
        ember_builder_add_metric (self->builder, "samples", EMBER_UNIT_COUNT, EMBER_METRIC_ON_CPU);
  if (self->has_allocations)
    self->allocated_metric = ember_builder_add_metric (self->builder, "alloc_space", EMBER_UNIT_BYTES, 0);
}

gboolean
ember_sysprof_write_events (EmberBuilder *builder, EmberSysprofCapture *capture, EmberSysprofNames *names)
{
  g_autoptr (GHashTable) process_names = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) threads = g_hash_table_new_full (hash_key, g_int64_equal, g_free, g_free);
  g_autoptr (GHashTable) counters = g_hash_table_new_full (hash_key, g_int64_equal, g_free, g_free);
  Load self = { builder, names, ember_label_writer_new (builder), process_names, threads, counters };

  survey (&self, capture);
  ember_sysprof_capture_sort (capture, ember_builder_get_job (builder));
  for (gsize i = 0; i < capture->n_records && may_go_on (&self, i); i++)
    self.n_malformed += !add_record (&self, ember_sysprof_capture_get (capture, i));

  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, self.n_malformed);
  ember_skipped_lose (builder, "damaged_events", _ ("Damaged events"), self.n_malformed, capture->n_records,
                      _ ("They are skipped."));
  ember_skipped_note (builder, "unread_events",
                      _ ("Logs, D-Bus messages and other events that are not shown"), self.n_unread,
                      capture->n_records);

  return self.n_shown > 0;
}
