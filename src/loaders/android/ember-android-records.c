/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-android-layouts.h"

#include <glib/gi18n.h>

#include "ember-cursor.h"
#include "ember-numbers.h"
#include "ember-parallel.h"

#define ONE_CLOCK_RECORD_SIZE 10
#define DUAL_CLOCK_RECORD_SIZE 14
#define MAX_RECORD_SIZE 64
#define BATCH_BYTES (4 << 20)
#define PARALLEL_FROM_BYTES (256 << 10)
#define PREFETCHED_BYTES 512
#define CACHE_LINE_BYTES 64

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
  gboolean dual;
  gsize thread_size;
  gsize record_size;
} Records;

/* Neighbouring events of one thread. */
typedef struct
{
  const guint8 *start;
  const guint8 *end;
} Run;

typedef struct
{
  EmberAndroidThread *thread;
  GArray *runs;
  gsize n_bytes;
} ThreadRuns;

/* The events at hand, by thread, so that the threads can be read in parallel. */
typedef struct
{
  const Records *records;
  GPtrArray *threads;
  GHashTable *threads_by_id;
} Batch;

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
  self->thread_size = version == 1 ? 1 : 2;
  self->record_size = version >= 3 ? ember_load_le (header + 10, 2) : self->thread_size + 8;

  if (version >= 3 && (self->record_size < ONE_CLOCK_RECORD_SIZE || self->record_size > MAX_RECORD_SIZE))
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The data header is damaged: it gives a record size of %lu bytes. A trace is "
                          "binary, and does not survive being saved as text"),
                       (gulong) self->record_size);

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
  gboolean fits_two = self->record_size >= DUAL_CLOCK_RECORD_SIZE;

  if (clock == EMBER_ANDROID_CLOCK_DUAL && !fits_two)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The trace is damaged: it claims two clocks, but its record size is %lu bytes"),
                       (gulong) self->record_size);

  self->dual = fits_two && (clock == EMBER_ANDROID_CLOCK_DUAL || clock == EMBER_ANDROID_CLOCK_UNKNOWN);
  return TRUE;
}

/* A streamed file names its clock at its end, or never if the app was killed. */
static EmberAndroidClock
get_final_clock (Records *self)
{
  EmberAndroidClock clock = ember_android_key_get_clock (self->trace->key);

  if (self->dual)
    return EMBER_ANDROID_CLOCK_DUAL;
  if (clock == EMBER_ANDROID_CLOCK_THREAD_CPU || (clock == EMBER_ANDROID_CLOCK_UNKNOWN && !self->streamed))
    return EMBER_ANDROID_CLOCK_THREAD_CPU;

  return EMBER_ANDROID_CLOCK_WALL;
}

/* A 32-bit clock wraps after 71.6 minutes. A fall by more than half its span is that; a lesser one is not. */
static inline guint64
unwrap_to_ns (guint64 *highest_us, guint32 reading_us)
{
  const guint64 span_us = G_GUINT64_CONSTANT (1) << 32;
  guint64 time_us = (*highest_us & ~(span_us - 1)) | reading_us;

  if (G_UNLIKELY (time_us + span_us / 2 < *highest_us))
    time_us += span_us;

  *highest_us = MAX (*highest_us, time_us);
  return time_us * 1000;
}

static void
read_run (Records layout, EmberAndroidThread *thread, Run run)
{
  for (const guint8 *next = run.start; next < run.end; next += layout.record_size)
    {
      guint64 word = ember_load_le (next + layout.thread_size, 4);
      const guint8 *times = next + layout.thread_size + 4;

      if (layout.dual)
        {
          ember_android_thread_add_cpu (thread, unwrap_to_ns (&thread->cpu_us, ember_load_le (times, 4)));
          times += 4;
        }

      ember_android_thread_add_event (thread, word & EMBER_ANDROID_ACTION_MASK,
                                      word & ~EMBER_ANDROID_ACTION_MASK,
                                      (gint64) unwrap_to_ns (&thread->time_us, ember_load_le (times, 4)));
    }
}

static void
read_thread_cb (gsize item, guint worker, gpointer user_data)
{
  const Batch *batch = user_data;
  const ThreadRuns *group = g_ptr_array_index (batch->threads, item);

  /* A copy, since the clocks change with each event and may share a cache line with another thread's. */
  EmberAndroidThread thread = *group->thread;

  for (guint i = 0; i < group->runs->len; i++)
    {
      Run next = g_array_index (group->runs, Run, MIN (i + 1, group->runs->len - 1));

      /* A thread's runs are short, and lie far apart. */
      for (gsize offset = 0; offset < MIN ((gsize) (next.end - next.start), PREFETCHED_BYTES);
           offset += CACHE_LINE_BYTES)
        __builtin_prefetch (next.start + offset);
      read_run (*batch->records, &thread, g_array_index (group->runs, Run, i));
    }
  *group->thread = thread;
}

static void
thread_runs_free (gpointer data)
{
  g_array_unref (((ThreadRuns *) data)->runs);
  g_free (data);
}

static void
add_run (Batch *self, guint32 thread_id, Run run)
{
  ThreadRuns *group = g_hash_table_lookup (self->threads_by_id, GUINT_TO_POINTER (thread_id));

  if (group == NULL)
    {
      group = g_new0 (ThreadRuns, 1);
      group->thread = ember_android_trace_ensure_thread (self->records->trace, thread_id);
      group->runs = g_array_new (FALSE, FALSE, sizeof (Run));
      g_ptr_array_add (self->threads, group);
      g_hash_table_insert (self->threads_by_id, GUINT_TO_POINTER (thread_id), group);
    }

  g_array_append_val (group->runs, run);
  group->n_bytes += run.end - run.start;
}

static inline guint32
get_thread_id (const Records *self, const guint8 *record)
{
  return self->thread_size == 1 ? record[0] : ember_load_le (record, 2);
}

static inline gboolean
is_unused (const Records *self, const guint8 *record)
{
  return (record[self->thread_size] & EMBER_ANDROID_ACTION_MASK) == EMBER_ANDROID_UNUSED;
}

/* Hands the records at hand, up to the first note, to their threads. Returns where they end. */
static const guint8 *
group_by_thread (Batch *self)
{
  const Records layout = *self->records;
  const guint8 *next = layout.reader->next;
  const guint8 *last = layout.reader->end - layout.record_size;

  while (next <= last && (get_thread_id (&layout, next) != 0 || !layout.streamed))
    {
      const guint8 *start = next;
      guint32 thread_id = get_thread_id (&layout, start);

      while (next <= last && get_thread_id (&layout, next) == thread_id && !is_unused (&layout, next))
        next += layout.record_size;

      if (next > start)
        add_run (self, thread_id, (Run){ start, next });
      else
        {
          layout.trace->n_dropped++;
          next += layout.record_size;
        }
    }

  return next;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(ThreadRuns *const *) b)->n_bytes, (*(ThreadRuns *const *) a)->n_bytes);
}

static void
read_events (Records *self)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new_with_free_func (thread_runs_free);
  g_autoptr (GHashTable) threads_by_id = g_hash_table_new (NULL, NULL);
  Batch batch = { self, threads, threads_by_id };
  const guint8 *end = group_by_thread (&batch);

  /* A long one that starts last would keep the other workers waiting. */
  g_ptr_array_sort (threads, compare_longest_first);
  if (end - self->reader->next >= PARALLEL_FROM_BYTES)
    ember_parallel_for (threads->len, read_thread_cb, &batch);
  else
    for (guint i = 0; i < threads->len; i++)
      read_thread_cb (i, 0, &batch);

  self->reader->next = end;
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

static void
read_body (Records *self)
{
  EmberReader *reader = self->reader;

  for (;;)
    {
      gsize available = ember_reader_get_available (reader);

      if (available < self->record_size)
        available = ember_reader_fill (reader, BATCH_BYTES);

      if (self->streamed && available >= 3 && ember_load_le (reader->next, 2) == 0)
        {
          if (!read_note (self))
            return;
        }
      else if (available >= self->record_size)
        read_events (self);
      else
        break;
    }

  if (ember_reader_get_available (reader) > 0 || !ember_android_key_is_complete (self->trace->key))
    self->trace->damage = (EmberDamage){ EMBER_DAMAGE_CUT_SHORT, ember_reader_get_offset (reader) };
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
