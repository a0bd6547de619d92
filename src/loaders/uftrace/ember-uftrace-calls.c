/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-calls.h"

#include "ember-call-cursor.h"
#include "ember-uftrace-values.h"

/* A record is a time and a word of these fields. */
#define RECORD_SIZE 16
#define TYPE_MASK 0x03
#define HAS_PAYLOAD 0x04
#define MAGIC_MASK 0x38
#define MAGIC 0x28
#define DEPTH_SHIFT 6
#define N_DEPTHS 1024
#define ADDRESS_SHIFT 16

/* Records begin at multiples of this. */
#define ALIGNMENT 8

/* In a search for the next record, it is taken to be at most so much later than the last. */
#define MAX_PAUSE_NS (G_GUINT64_CONSTANT (3600) * 1000000000)

/* The writer's key for a function is its address, with the index of the process's image above that. */
#define KEY_IMAGE_SHIFT 48
#define MAX_IMAGES (1U << (64 - KEY_IMAGE_SHIFT))

enum
{
  TYPE_ENTRY,
  TYPE_EXIT,
  TYPE_LOST,
  TYPE_EVENT,
};

typedef struct
{
  EmberUftraceCalls *calls;
  const EmberUftraceInfo *info;
  EmberUftraceArguments *arguments;
  EmberLabelWriter *labels;
  EmberReader *reader;
  GHashTable *layouts[2]; /* by key, for entries and for exits */

  guint64 last_ns; /* of the last entry or exit; 0 before the first */
  guint next_switch;
  guint image;
  gint64 next_change_ns; /* of the next switch or image; during a wait, any record may be a change */

  /* The recorded depths of the open calls, from index 1 on; index 0 has -1. They do not count up from 0 where
   * the recording began inside calls or lost some. */
  gint16 depths[N_DEPTHS + 1];
} Decoder;

static inline guint64
get_key (guint image, guint64 word)
{
  return (guint64) image << KEY_IMAGE_SHIFT | word >> ADDRESS_SHIFT;
}

static inline int
get_depth (guint64 word)
{
  return (word >> DEPTH_SHIFT) % N_DEPTHS;
}

/* Takes the records at hand for as long as they are entries and exits that have no payload and fit the stack,
 * whose recorded depths count up from @base. Returns where it has stopped. Nearly all the time of a load is
 * spent here. */
G_ALWAYS_INLINE static inline const guint8 *
add_plain_calls (const Decoder *self, guint base, const EmberUftraceInfo *info)
{
  EmberCallCursor cursor = ember_call_cursor_begin (self->calls->writer, self->next_change_ns);
  const guint8 *record = self->reader->next;
  const guint8 *end = record + ember_reader_get_available (self->reader) / RECORD_SIZE * RECORD_SIZE;
  const guint image = self->image;

  for (; record < end; record += RECORD_SIZE)
    {
      gint64 time_ns = (gint64) ember_uftrace_load (info, record, 8);
      guint64 word = ember_uftrace_load (info, record + 8, 8);
      guint n_open = ember_call_cursor_get_depth (&cursor);

      /* All but the address, with the depth counted from that of the next entry. */
      guint fields = (guint16) word - ((base + n_open) << DEPTH_SHIFT);

      if (G_UNLIKELY (!ember_call_cursor_can_add (&cursor, time_ns)))
        break;

      if (fields == (MAGIC | TYPE_ENTRY))
        ember_call_cursor_enter (&cursor, time_ns, get_key (image, word));
      else if (G_LIKELY (fields + (1U << DEPTH_SHIFT) == (MAGIC | TYPE_EXIT) && n_open > 0))
        ember_call_cursor_leave (&cursor, time_ns);
      else
        break;
    }

  ember_call_cursor_end (&cursor);
  return record;
}

static void
read_plain_calls (Decoder *self)
{
  const EmberCallWriter *writer = self->calls->writer;
  guint n_open = ember_call_writer_get_depth (writer);
  guint base = self->depths[1];
  const guint8 *end;

  if (n_open > 0 && (guint) self->depths[n_open] != base + n_open - 1)
    return;

  /* The loop is compiled for each byte order. */
  end = self->info->is_big_endian
            ? add_plain_calls (self, base, &(EmberUftraceInfo){ .is_big_endian = TRUE })
            : add_plain_calls (self, base, &(EmberUftraceInfo){ .is_big_endian = FALSE });
  if (end == self->reader->next)
    return;

  for (; n_open < ember_call_writer_get_depth (writer); n_open++)
    self->depths[n_open + 1] = (gint16) (base + n_open);
  self->last_ns = ember_uftrace_load (self->info, end - RECORD_SIZE, 8);
  self->calls->n_records += (end - self->reader->next) / RECORD_SIZE;
  self->reader->next = end;
}

/* Applies the switches up to @time_ns, and returns the time of the next. */
static gint64
apply_switches (Decoder *self, gint64 time_ns)
{
  const GArray *switches = self->calls->task->switches;

  for (; self->next_switch < switches->len; self->next_switch++)
    {
      const EmberUftraceSwitch *change = &g_array_index (switches, EmberUftraceSwitch, self->next_switch);

      if (change->time_ns > time_ns)
        return change->time_ns;
      ember_wait_watch_set_state (&self->calls->waits, self->calls->writer, change->time_ns, change->state);
    }

  return EMBER_MAX_MAGNITUDE;
}

/* Goes on to the image at @time_ns, and returns when the next begins. */
static gint64
apply_images (Decoder *self, gint64 time_ns)
{
  const EmberUftraceTask *task = self->calls->task;

  for (; self->image + 1 < MIN (task->images->len, MAX_IMAGES); self->image++)
    {
      gint64 next_ns = ember_uftrace_task_get_image (task, self->image + 1)->since_ns;

      if (next_ns > time_ns)
        return next_ns;
    }

  return EMBER_MAX_MAGNITUDE;
}

/* Whatever was open at the record's depth or deeper has ended, as after longjmp() or exec(). */
static void
add_call (Decoder *self, gint64 time_ns, guint64 word)
{
  EmberCallWriter *writer = self->calls->writer;
  guint32 n_kept = ember_call_writer_get_depth (writer);
  gint64 next_switch_ns = apply_switches (self, time_ns);
  gint64 next_image_ns = apply_images (self, time_ns);
  gboolean was_open = FALSE;

  /* An estimated exit does not prove that the thread ran. */
  if ((word & TYPE_MASK) != TYPE_EXIT || !self->info->has_estimated_returns)
    ember_wait_watch_see_record (&self->calls->waits, writer, time_ns);
  self->next_change_ns = self->calls->waits.is_waiting ? time_ns : MIN (next_switch_ns, next_image_ns);
  for (; self->depths[n_kept] >= get_depth (word); n_kept--)
    was_open = self->depths[n_kept] == get_depth (word);

  ember_call_writer_leave_to (writer, time_ns, n_kept);
  self->calls->n_records++;
  self->last_ns = time_ns;

  if ((word & TYPE_MASK) == TYPE_ENTRY)
    {
      ember_call_writer_enter (writer, time_ns, get_key (self->image, word));
      self->depths[n_kept + 1] = (gint16) get_depth (word);
    }
  else if (!was_open && n_kept == 0)
    ember_call_writer_leave_unentered (writer, time_ns, get_key (self->image, word));
  else if (!was_open)
    {
      ember_call_writer_touch (writer, time_ns);
      self->calls->n_dropped++;
    }
}

static const GArray *
get_layout (Decoder *self, guint64 word)
{
  gboolean is_exit = (word & TYPE_MASK) == TYPE_EXIT;
  gpointer key = GSIZE_TO_POINTER (get_key (self->image, word));
  GArray *layout = g_hash_table_lookup (self->layouts[is_exit], key);

  if (layout == NULL)
    {
      layout = ember_uftrace_arguments_dup_layout (
          self->arguments, ember_uftrace_task_get_image (self->calls->task, self->image),
          word >> ADDRESS_SHIFT, is_exit);
      g_hash_table_insert (self->layouts[is_exit], key, layout);
    }

  return layout;
}

static gboolean
stop (Decoder *self, EmberDamageKind kind, guint64 offset)
{
  self->calls->damage = (EmberDamage){ kind, offset };
  return FALSE;
}

/* Moves on to the next entry or exit, which is known by its magic number and its time. FALSE if there is
 * none. */
static gboolean
find_next_call (Decoder *self)
{
  EmberReader *reader = self->reader;

  for (; self->last_ns != 0 && ember_reader_fill (reader, RECORD_SIZE) >= RECORD_SIZE;
       reader->next += ALIGNMENT)
    {
      guint64 time_ns = ember_uftrace_load (self->info, reader->next, 8);
      guint64 word = ember_uftrace_load (self->info, reader->next + 8, 8);

      if ((word & MAGIC_MASK) == MAGIC && (word & TYPE_MASK) <= TYPE_EXIT
          && time_ns - self->last_ns <= MAX_PAUSE_NS)
        return TRUE;
    }

  return FALSE;
}

/* The garbled record at @offset has just been taken. The next may begin in its second half. */
static gboolean
skip_damage (Decoder *self, guint64 offset)
{
  self->reader->next -= ALIGNMENT;
  if (!find_next_call (self))
    return stop (self, EMBER_DAMAGE_GARBLED, offset);

  self->calls->n_skipped_bytes += ember_reader_get_offset (self->reader) - offset;
  return TRUE;
}

static gboolean
read_call_payload (Decoder *self, guint64 word)
{
  const GArray *layout = get_layout (self, word);
  guint64 offset = ember_reader_get_offset (self->reader);

  if (layout->len == 0)
    {
      self->calls->n_unread++;
      self->calls->ends_unread = !find_next_call (self);
      return !self->calls->ends_unread || stop (self, EMBER_DAMAGE_GARBLED, offset);
    }

  if (!ember_uftrace_read_items (self->info, self->reader, layout, self->labels))
    {
      ember_label_writer_discard (self->labels);
      return stop (self, EMBER_DAMAGE_CUT_SHORT, offset);
    }

  ember_call_writer_label (self->calls->writer, ember_label_writer_finish (self->labels));
  return TRUE;
}

static gboolean
read_event (Decoder *self, gint64 time_ns, guint64 word)
{
  EmberUftraceEvent event = { time_ns, word >> ADDRESS_SHIFT };
  guint64 offset = ember_reader_get_offset (self->reader);

  if ((word & HAS_PAYLOAD) != 0)
    {
      EmberSlice data = ember_uftrace_take_event_data (self->info, self->reader);

      if (data.text == NULL)
        return stop (self, EMBER_DAMAGE_CUT_SHORT, offset);
      ember_uftrace_label_event (self->info, event.id, data, self->labels);
    }

  event.labels = ember_label_writer_finish (self->labels);
  g_array_append_val (self->calls->events, event);
  return TRUE;
}

/* Takes one record of any kind. FALSE at the end. */
static gboolean
read_record (Decoder *self)
{
  guint64 offset = ember_reader_get_offset (self->reader);
  const guint8 *record = ember_reader_take (self->reader, RECORD_SIZE);
  guint64 time_ns, word;

  if (record == NULL)
    return offset < ember_input_get_size (self->calls->input) && stop (self, EMBER_DAMAGE_CUT_SHORT, offset);

  time_ns = ember_uftrace_load (self->info, record, 8);
  word = ember_uftrace_load (self->info, record + 8, 8);
  if ((word & MAGIC_MASK) != MAGIC || time_ns > EMBER_MAX_MAGNITUDE)
    return skip_damage (self, offset);

  if ((word & TYPE_MASK) == TYPE_EVENT)
    return read_event (self, time_ns, word);

  if ((word & TYPE_MASK) == TYPE_LOST)
    {
      self->calls->n_lost += MAX (word >> ADDRESS_SHIFT, 1);
      return TRUE;
    }

  add_call (self, time_ns, word);
  return (word & HAS_PAYLOAD) == 0 || read_call_payload (self, word);
}

void
ember_uftrace_calls_read (EmberUftraceCalls *self, const EmberUftraceInfo *info,
                          EmberUftraceArguments *arguments, EmberLabelWriter *labels)
{
  /* As stored: the file begins with a time, which can look like the magic number of a compression. */
  g_autoptr (EmberReader) reader = ember_input_open_part (self->input, 0, G_MAXUINT64);
  g_autoptr (GHashTable) entries = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) exits = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  Decoder decoder = { self, info, arguments, labels, reader, { entries, exits }, .depths = { -1 } };

  while (read_record (&decoder))
    read_plain_calls (&decoder);
}

typedef struct
{
  const EmberUftraceTask *task;
  EmberUftraceModules *modules;
} Naming;

static EmberFrameId
resolve_cb (guint64 key, gpointer user_data)
{
  const Naming *naming = user_data;

  return ember_uftrace_modules_add_frame (naming->modules,
                                          ember_uftrace_task_get_image (naming->task, key >> KEY_IMAGE_SHIFT),
                                          key & (G_MAXUINT64 >> (64 - KEY_IMAGE_SHIFT)));
}

void
ember_uftrace_calls_close (EmberUftraceCalls *self, EmberUftraceModules *modules)
{
  ember_call_writer_close (self->writer, resolve_cb, &(Naming){ self->task, modules });
}
