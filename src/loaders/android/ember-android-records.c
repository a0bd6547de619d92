/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads records of one size, and sorts them by thread. */

#include "ember-android-layouts.h"

#include <glib/gi18n.h>

#include "ember-android-decode.h"
#include "ember-cursor.h"
#include "ember-numbers.h"
#include "ember-parallel.h"

#define ONE_CLOCK_RECORD_SIZE 10
#define DUAL_CLOCK_RECORD_SIZE 14
#define MAX_RECORD_SIZE 64
#define BATCH_BYTES (2 << 20)

/* In a streamed file, thread 0 and one of these bytes begin a record that is no event. */
enum
{
  NOTE_METHOD = 1,
  NOTE_THREAD = 2,
  NOTE_SUMMARY = 3,
};

typedef struct
{
  EmberAndroidTrace *trace;
  EmberReader *reader;
  gboolean streamed;
  EmberAndroidRecordFormat format;
} Records;

typedef struct
{
  EmberAndroidThread *thread;
  GByteArray *records;
} ThreadRecords;

/* Some events of the file, by thread, so that the threads can be decoded in parallel. */
typedef struct
{
  GHashTable *by_id;  /* ThreadRecords */
  GPtrArray *threads; /* those of them that have records, the longest first */
  gsize n_bytes;
} Batch;

/* One batch is decoded while the next is read. */
typedef struct
{
  Records *records;
  Batch *decoded;
  Batch *read;
  gboolean is_at_end;
} Round;

static gboolean
fail_cut_header (GError **error)
{
  return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The trace is cut short in its data header"));
}

/* The offset of the first record, the start time, and from version 3 on the size of a record. */
static gboolean
read_header (Records *self, guint version, GError **error)
{
  gsize size = version >= 3 ? 12 : 10;
  const guint8 *header = ember_reader_take (self->reader, size);
  gsize first_record;

  if (header == NULL)
    return fail_cut_header (error);

  first_record = ember_load_le (header, 2);
  self->format.thread_size = version == 1 ? 1 : 2;
  self->format.record_size = version >= 3 ? ember_load_le (header + 10, 2) : self->format.thread_size + 8;

  if (version >= 3
      && (self->format.record_size < ONE_CLOCK_RECORD_SIZE || self->format.record_size > MAX_RECORD_SIZE))
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The data header is damaged: it gives a record size of %lu bytes. A trace is "
                          "binary, and does not survive being saved as text"),
                       (gulong) self->format.record_size);

  if (first_record < EMBER_ANDROID_SIGNATURE_SIZE + size)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The data header is damaged: it puts the first record inside itself"));

  return ember_reader_skip (self->reader, first_record - EMBER_ANDROID_SIGNATURE_SIZE - size)
         || fail_cut_header (error);
}

static gboolean
choose_clock (Records *self, GError **error)
{
  EmberAndroidClock clock = ember_android_key_get_clock (self->trace->key);
  gboolean fits_two = self->format.record_size >= DUAL_CLOCK_RECORD_SIZE;

  if (clock == EMBER_ANDROID_CLOCK_DUAL && !fits_two)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The trace is damaged: it claims two clocks, but its record size is %lu bytes"),
                       (gulong) self->format.record_size);

  self->format.dual = fits_two && (clock == EMBER_ANDROID_CLOCK_DUAL || clock == EMBER_ANDROID_CLOCK_UNKNOWN);
  return TRUE;
}

/* A streamed file names its clock at its end, or never if the app was killed. */
static EmberAndroidClock
get_final_clock (Records *self)
{
  EmberAndroidClock clock = ember_android_key_get_clock (self->trace->key);

  if (self->format.dual)
    return EMBER_ANDROID_CLOCK_DUAL;
  if (clock == EMBER_ANDROID_CLOCK_THREAD_CPU || (clock == EMBER_ANDROID_CLOCK_UNKNOWN && !self->streamed))
    return EMBER_ANDROID_CLOCK_THREAD_CPU;

  return EMBER_ANDROID_CLOCK_WALL;
}

static void
thread_records_free (gpointer data)
{
  g_byte_array_unref (((ThreadRecords *) data)->records);
  g_free (data);
}

static void
add_records (Batch *self, EmberAndroidTrace *trace, guint32 thread_id, const guint8 *records, gsize size)
{
  ThreadRecords *group = g_hash_table_lookup (self->by_id, GUINT_TO_POINTER (thread_id));

  if (group == NULL)
    {
      group = g_new (ThreadRecords, 1);
      *group = (ThreadRecords){ ember_android_trace_ensure_thread (trace, thread_id), g_byte_array_new () };
      g_hash_table_insert (self->by_id, GUINT_TO_POINTER (thread_id), group);
    }

  if (group->records->len == 0)
    g_ptr_array_add (self->threads, group);
  g_byte_array_append (group->records, records, size);
  self->n_bytes += size;
}

/* The threads that had records keep their memory for the next. */
static void
empty_batch (Batch *self)
{
  GHashTableIter iter;
  gpointer group;

  g_hash_table_iter_init (&iter, self->by_id);
  while (g_hash_table_iter_next (&iter, NULL, &group))
    if (((ThreadRecords *) group)->records->len == 0)
      g_hash_table_iter_remove (&iter);
    else
      g_byte_array_set_size (((ThreadRecords *) group)->records, 0);

  g_ptr_array_set_size (self->threads, 0);
  self->n_bytes = 0;
}

static inline guint32
get_thread_id (const Records *self, const guint8 *record)
{
  return self->format.thread_size == 1 ? record[0] : ember_load_le (record, 2);
}

static inline gboolean
is_unused (const Records *self, const guint8 *record)
{
  return (record[self->format.thread_size] & EMBER_ANDROID_ACTION_MASK) == EMBER_ANDROID_UNUSED;
}

/* Hands the records at hand, up to the first note, to their threads. */
static void
read_events (Records layout, Batch *batch)
{
  const guint8 *next = layout.reader->next;
  const guint8 *last = layout.reader->end - layout.format.record_size;

  while (next <= last && (get_thread_id (&layout, next) != 0 || !layout.streamed))
    {
      const guint8 *start = next;
      guint32 thread_id = get_thread_id (&layout, start);

      while (next <= last && get_thread_id (&layout, next) == thread_id && !is_unused (&layout, next))
        next += layout.format.record_size;

      if (next > start)
        add_records (batch, layout.trace, thread_id, start, next - start);
      else
        {
          layout.trace->n_dropped++;
          next += layout.format.record_size;
        }
    }

  layout.reader->next = next;
}

/* Text that follows its length, which is the last @length_size bytes of a header. */
static gboolean
take_text (EmberReader *reader, gsize header_size, gsize length_size, const guint8 **header, EmberSlice *text)
{
  if (ember_reader_fill (reader, header_size) < header_size)
    return FALSE;

  text->length = ember_load_le (reader->next + header_size - length_size, length_size);
  *header = ember_reader_take (reader, header_size + text->length);
  if (*header == NULL)
    return FALSE;

  text->text = (const char *) *header + header_size;
  return TRUE;
}

/* The note's first three bytes are at hand. Returns whether to go on. */
static gboolean
read_note (Records *self)
{
  EmberAndroidKey *key = self->trace->key;
  guint64 offset = ember_reader_get_offset (self->reader);
  guint8 kind = self->reader->next[2];
  const guint8 *header;
  EmberSlice text;

  if (kind < NOTE_METHOD || kind > NOTE_SUMMARY)
    {
      self->trace->damage = (EmberDamage){ EMBER_DAMAGE_GARBLED, offset };
      return FALSE;
    }

  if (!take_text (self->reader, kind == NOTE_METHOD ? 5 : 7, kind == NOTE_SUMMARY ? 4 : 2, &header, &text))
    {
      self->trace->damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, offset };
      return FALSE;
    }

  if (kind == NOTE_METHOD)
    ember_android_key_add_method_line (key, text);
  else if (kind == NOTE_THREAD)
    ember_android_key_add_thread (key, ember_load_le (header + 3, 2), text);
  else
    ember_android_key_add_text (key, text);

  return TRUE;
}

/* Returns whether there is more to read. */
static gboolean
read_batch (Records *self, Batch *batch)
{
  EmberReader *reader = self->reader;

  while (batch->n_bytes < BATCH_BYTES)
    {
      gsize available = ember_reader_fill (reader, self->format.record_size);

      if (self->streamed && available >= 3 && ember_load_le (reader->next, 2) == 0)
        {
          if (!read_note (self))
            return FALSE;
        }
      else if (available >= self->format.record_size)
        read_events (*self, batch);
      else
        {
          if (available > 0 || !ember_android_key_is_complete (self->trace->key))
            self->trace->damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, ember_reader_get_offset (reader) };
          return FALSE;
        }
    }

  return TRUE;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(ThreadRecords *const *) b)->records->len,
                        (*(ThreadRecords *const *) a)->records->len);
}

static void
read_or_decode (gsize item, guint worker, gpointer user_data)
{
  Round *round = user_data;

  if (item > 0)
    {
      const ThreadRecords *group = g_ptr_array_index (round->decoded->threads, item - 1);

      ember_android_decode_records (round->records->format, group->thread, group->records);
      return;
    }

  empty_batch (round->read);
  round->is_at_end = round->is_at_end || !read_batch (round->records, round->read);

  /* A long one that starts last would keep the other workers waiting. */
  g_ptr_array_sort (round->read->threads, compare_longest_first);
}

static void
read_body (Records *self)
{
  Batch batches[2];
  Round round = { self, &batches[0], &batches[1] };

  for (guint i = 0; i < G_N_ELEMENTS (batches); i++)
    batches[i] = (Batch){ g_hash_table_new_full (NULL, NULL, NULL, thread_records_free), g_ptr_array_new () };

  while (!round.is_at_end || round.decoded->n_bytes > 0)
    {
      gsize n_items = 1 + round.decoded->threads->len;

      ember_parallel_run (ember_parallel_get_width_for_rows (n_items, round.decoded->n_bytes), n_items,
                          read_or_decode, &round);
      round = (Round){ self, round.read, round.decoded, round.is_at_end };
    }

  for (guint i = 0; i < G_N_ELEMENTS (batches); i++)
    {
      g_hash_table_unref (batches[i].by_id);
      g_ptr_array_unref (batches[i].threads);
    }
}

gboolean
ember_android_read_records (EmberAndroidTrace *trace, EmberReader *reader, guint version, gboolean streamed,
                            GError **error)
{
  Records records = { .trace = trace, .reader = reader, .streamed = streamed };

  if (!read_header (&records, version, error) || !choose_clock (&records, error))
    return FALSE;

  read_body (&records);
  trace->clock = get_final_clock (&records);

  return TRUE;
}
