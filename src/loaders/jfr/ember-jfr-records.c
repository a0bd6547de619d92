/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-records.h"

#include "ember-numbers.h"

#define NS_PER_SECOND 1000000000
#define POLL_EVERY 65536

/* async-profiler joins at most 1000 samples of a sleeping thread into one event. */
#define MAX_BATCH 4096

static inline gint64
ticks_to_ns (const EmberJfrHeader *header, gint64 n_ticks)
{
  double ns;

  if (header->ticks_per_second == NS_PER_SECOND)
    return CLAMP (n_ticks, -EMBER_MAX_MAGNITUDE, EMBER_MAX_MAGNITUDE);

  ns = (double) n_ticks / ((double) header->ticks_per_second / NS_PER_SECOND);
  return (gint64) CLAMP (ns, (double) -EMBER_MAX_MAGNITUDE, (double) EMBER_MAX_MAGNITUDE);
}

static inline gboolean
parse_event (const EmberJfrHeader *header, EmberCursor *record, EmberJfrEvent *event)
{
  guint64 ticks;
  gint64 duration;

  ember_jfr_read_object (record, event->type, &event->fields);
  ticks = ember_jfr_object_get (&event->fields, EMBER_JFR_START_TIME)->number - header->start_ticks;
  duration = ember_jfr_object_get_integer (&event->fields, EMBER_JFR_DURATION);

  event->start_ns = header->start_ns + ticks_to_ns (header, (gint64) ticks);
  event->end_ns =
      duration > 0 ? header->start_ns + ticks_to_ns (header, (gint64) (ticks + duration)) : event->start_ns;

  return !record->overrun && event->start_ns >= 0 && event->start_ns <= event->end_ns
         && event->end_ns <= EMBER_MAX_MAGNITUDE;
}

/* Negative if it is malformed. */
static gint64
get_weight (const EmberJfrHeader *header, const EmberJfrEvent *event)
{
  const EmberJfrObject *fields = &event->fields;
  EmberJfrEventKind kind = event->type->kind;
  gint64 amount;

  if (kind == EMBER_JFR_ALLOCATION_SAMPLE)
    return ember_jfr_object_get_integer (fields, EMBER_JFR_WEIGHT);
  if (kind == EMBER_JFR_CPU_TIME_SAMPLE)
    return ticks_to_ns (header, ember_jfr_object_get_integer (fields, EMBER_JFR_SAMPLING_PERIOD));
  if (kind == EMBER_JFR_TLAB_ALLOCATION || kind == EMBER_JFR_NATIVE_ALLOCATION)
    {
      amount = ember_jfr_object_get_integer (fields, EMBER_JFR_TLAB_SIZE);
      return amount != 0 ? amount : ember_jfr_object_get_integer (fields, EMBER_JFR_ALLOCATION_SIZE);
    }

  amount = ember_jfr_object_has (fields, EMBER_JFR_SAMPLES)
               ? ember_jfr_object_get_integer (fields, EMBER_JFR_SAMPLES)
               : 1;
  return amount <= MAX_BATCH ? amount : -1;
}

static inline guint32
find_either (const EmberJfrChunk *chunk, const EmberJfrObject *fields, EmberJfrFieldName first,
             EmberJfrFieldName second)
{
  return ember_jfr_chunk_find_entry (chunk, fields, ember_jfr_object_has (fields, first) ? first : second);
}

static void
add_sample (EmberJfrRecords *self, const EmberJfrChunk *chunk, const EmberJfrEvent *event)
{
  gint64 weight = get_weight (&chunk->header, event);

  if (weight < 0)
    {
      self->n_malformed++;
      return;
    }

  self->kinds |= 1U << event->type->kind;
  self->samples = ember_buffer_ensure (&self->sample_buffer, (self->n_samples + 1) * sizeof *self->samples);
  self->samples[self->n_samples++] = (EmberJfrSampleEvent){
    .time_ns = event->start_ns,
    .weight = weight,
    .kind = event->type->kind,
    .thread = find_either (chunk, &event->fields, EMBER_JFR_SAMPLED_THREAD, EMBER_JFR_EVENT_THREAD),
    .stack = ember_jfr_chunk_find_entry (chunk, &event->fields, EMBER_JFR_STACK_TRACE),
    .detail = find_either (chunk, &event->fields, EMBER_JFR_CLASS, EMBER_JFR_STATE),
  };
}

static void
add_other (EmberJfrRecords *self, const guint8 *start)
{
  const guint8 **others = ember_buffer_ensure (&self->others, (self->n_others + 1) * sizeof *others);

  others[self->n_others++] = start;
}

static const EmberJfrType *
find_type (const EmberJfrChunk *chunk, guint64 id)
{
  return id > EMBER_JFR_RECORD_CHECKPOINT ? ember_jfr_metadata_find (chunk->metadata, id) : NULL;
}

void
ember_jfr_records_find (EmberJfrRecords *self, const EmberJfrChunk *chunk, EmberJob *job)
{
  const guint8 *next = chunk->start + EMBER_JFR_HEADER_SIZE;
  guint64 previous_id = EMBER_JFR_RECORD_METADATA; /* events of one type come in runs */
  EmberJfrEvent event = { .type = NULL };

  *self = (EmberJfrRecords){ .sample_buffer = self->sample_buffer, .others = self->others };

  for (gsize i = 1; next < chunk->end && (i % POLL_EVERY != 0 || ember_job_poll (job)); i++)
    {
      const guint8 *start = next;
      EmberCursor record;
      guint64 type_id = 0;

      if (!ember_jfr_open_record (start, chunk->end, &type_id, &record))
        break;

      next = record.end;
      if (type_id != previous_id)
        {
          previous_id = type_id;
          event.type = find_type (chunk, type_id);
        }
      if (event.type == NULL)
        continue;

      if (event.type->kind == EMBER_JFR_OTHER_EVENT)
        self->n_unread += event.type->names >> EMBER_JFR_STACK_TRACE & 1;
      else if (!parse_event (&chunk->header, &record, &event))
        self->n_malformed++;
      else if (event.type->kind <= EMBER_JFR_LAST_SAMPLE_KIND)
        add_sample (self, chunk, &event);
      else
        add_other (self, start);
    }

  self->ends_early = next < chunk->end;
}

void
ember_jfr_records_clear (EmberJfrRecords *self)
{
  ember_buffer_clear (&self->sample_buffer);
  ember_buffer_clear (&self->others);
}

void
ember_jfr_records_open (const EmberJfrRecords *self, const EmberJfrChunk *chunk, gsize index,
                        EmberJfrEvent *event)
{
  EmberCursor record;
  guint64 type_id = 0;

  ember_jfr_open_record (((const guint8 **) self->others.data)[index], chunk->end, &type_id, &record);
  event->type = ember_jfr_metadata_find (chunk->metadata, type_id);
  parse_event (&chunk->header, &record, event);
}
