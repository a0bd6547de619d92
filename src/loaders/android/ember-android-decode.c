/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-android-decode.h"

#include "ember-call-cursor.h"
#include "ember-cursor.h"

#define NS_PER_US 1000
#define PREFETCH_BYTES 512

/* A 32-bit clock wraps after 71.6 minutes. */
#define CLOCK_SPAN_US (G_GUINT64_CONSTANT (1) << 32)

typedef struct
{
  EmberAndroidAction action;
  guint64 method;
  guint32 cpu_us; /* 0 without that clock */
  guint32 time_us;
} Record;

/* @fields are those after the thread. */
static inline Record
load_record (const guint8 *fields, gboolean dual)
{
  guint64 word = ember_load_le (fields, 4);

  return (Record){
    .action = word & EMBER_ANDROID_ACTION_MASK,
    .method = word & ~EMBER_ANDROID_ACTION_MASK,
    .cpu_us = dual ? ember_load_le (fields + 4, 4) : 0,
    .time_us = ember_load_le (fields + (dual ? 8 : 4), 4),
  };
}

/* A fall by more than half the clock's span is a wrap; a lesser one is not. */
static guint64
unwrap_to_ns (guint64 *highest_us, guint32 reading_us)
{
  guint64 time_us = (*highest_us & ~(CLOCK_SPAN_US - 1)) | reading_us;

  if (time_us + CLOCK_SPAN_US / 2 < *highest_us)
    time_us += CLOCK_SPAN_US;

  *highest_us = MAX (*highest_us, time_us);
  return time_us * NS_PER_US;
}

static void
add_record (EmberAndroidThread *thread, Record record)
{
  ember_android_thread_add_cpu (thread, unwrap_to_ns (&thread->cpu_us, record.cpu_us));
  ember_android_thread_add_event (thread, record.action, record.method,
                                  (gint64) unwrap_to_ns (&thread->time_us, record.time_us));
}

/* Takes records for as long as no clock falls and each exit is from the innermost call. Returns where it has
 * stopped. Most of the time of a load is spent here. */
G_ALWAYS_INLINE static inline const guint8 *
add_plain_records (EmberAndroidThread *thread, const guint8 *next, const guint8 *end, gsize record_size,
                   gboolean dual)
{
  EmberCallCursor cursor = ember_call_cursor_begin (thread->writer, EMBER_MAX_MAGNITUDE);
  const guint64 wraps_us = thread->time_us & ~(CLOCK_SPAN_US - 1);
  const guint8 *first = next;
  guint32 cpu_us = thread->cpu_us;

  if (dual && !ember_call_cursor_can_set_cpu (&cursor))
    return next;

  for (; next < end; next += record_size)
    {
      Record record = load_record (next, dual);
      gint64 time_ns = (gint64) ((wraps_us | record.time_us) * NS_PER_US);

      __builtin_prefetch (next + PREFETCH_BYTES);
      if (G_UNLIKELY (record.cpu_us < cpu_us || !ember_call_cursor_can_add (&cursor, time_ns)))
        break;

      if (dual)
        ember_call_cursor_set_cpu (&cursor, (gint64) (record.cpu_us - cpu_us) * NS_PER_US);
      cpu_us = record.cpu_us;

      if (record.action == EMBER_ANDROID_ENTER)
        ember_call_cursor_enter (&cursor, time_ns, record.method);
      else if (G_LIKELY (ember_call_cursor_is_in (&cursor, record.method)))
        ember_call_cursor_leave (&cursor, time_ns);
      else
        break;
    }

  ember_call_cursor_end (&cursor);
  thread->cpu_ns = unwrap_to_ns (&thread->cpu_us, cpu_us);
  if (next > first)
    thread->time_us = wraps_us | load_record (next - record_size, dual).time_us;

  return next;
}

void
ember_android_decode_records (EmberAndroidRecordFormat format, EmberAndroidThread *thread,
                              const GByteArray *records)
{
  const guint8 *end = records->data + records->len;

  for (const guint8 *next = records->data + format.thread_size; next < end; next += format.record_size)
    {
      /* The loop is compiled for each number of clocks. */
      next = format.dual ? add_plain_records (thread, next, end, format.record_size, TRUE)
                         : add_plain_records (thread, next, end, format.record_size, FALSE);
      if (next < end)
        add_record (thread, load_record (next, format.dual));
    }
}
