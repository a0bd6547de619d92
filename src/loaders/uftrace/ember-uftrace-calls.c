/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-calls.h"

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
  guint64 image_bits;
  guint64 next_change_ns; /* of the next switch or image: records before it take the fast path */

  /* The recorded depth of each open call, by the writer's depth, above a -1. They differ where the recording
   * began inside calls or lost some. */
  gint16 depths[N_DEPTHS + 1];
} Decoder;

static const EmberUftraceImage *
get_image (const EmberUftraceTask *task, guint index)
{
  return index < task->images->len ? &g_array_index (task->images, EmberUftraceImage, index) : NULL;
}

static inline guint64
get_key (const Decoder *self, guint64 word)
{
  return self->image_bits | word >> ADDRESS_SHIFT;
}

static inline int
get_depth (guint64 word)
{
  return (word >> DEPTH_SHIFT) % N_DEPTHS;
}

static inline int
get_open_depth (const Decoder *self, const EmberCallWriter *writer)
{
  return self->depths[ember_call_writer_get_depth (writer)];
}

static inline void
enter (Decoder *self, EmberCallWriter *writer, gint64 time_ns, guint64 word)
{
  ember_call_writer_enter (writer, time_ns, get_key (self, word));
  self->depths[ember_call_writer_get_depth (writer)] = get_depth (word);
}

/* Takes the records at hand for as long as they are plain entries and exits that fit the stack. Nearly all
 * the time of a load is spent here. */
static void
read_plain_calls (Decoder *self)
{
  const EmberUftraceInfo info = *self->info;
  const guint64 next_change_ns = self->next_change_ns;
  EmberCallWriter *writer = self->calls->writer;
  const guint8 *record = self->reader->next;
  const guint8 *end = record + ember_reader_get_available (self->reader) / RECORD_SIZE * RECORD_SIZE;

  for (; record < end; record += RECORD_SIZE)
    {
      guint64 time_ns = ember_uftrace_load (&info, record, 8);
      guint64 word = ember_uftrace_load (&info, record + 8, 8);
      guint kind = word & (MAGIC_MASK | HAS_PAYLOAD | TYPE_MASK);

      if (G_UNLIKELY (time_ns >= next_change_ns))
        break;

      if (kind == (MAGIC | TYPE_ENTRY) && G_LIKELY (get_depth (word) > get_open_depth (self, writer)))
        enter (self, writer, time_ns, word);
      else if (G_LIKELY (kind == (MAGIC | TYPE_EXIT) && get_depth (word) == get_open_depth (self, writer)))
        ember_call_writer_leave (writer, time_ns);
      else
        break;
    }

  if (record > self->reader->next)
    self->last_ns = ember_uftrace_load (&info, record - RECORD_SIZE, 8);
  self->calls->n_events += (record - self->reader->next) / RECORD_SIZE;
  self->reader->next = record;
}

/* Applies the switches and the changes of image up to @time_ns. */
static void
catch_up (Decoder *self, gint64 time_ns)
{
  const EmberUftraceTask *task = self->calls->task;
  gint64 next_ns = EMBER_MAX_MAGNITUDE;

  for (; self->next_switch < task->switches->len; self->next_switch++)
    {
      const EmberUftraceSwitch *change =
          &g_array_index (task->switches, EmberUftraceSwitch, self->next_switch);

      if (change->time_ns > time_ns)
        {
          next_ns = change->time_ns;
          break;
        }
      ember_call_writer_set_state (self->calls->writer, change->time_ns, change->state);
    }

  for (; self->image + 1 < MIN (task->images->len, MAX_IMAGES); self->image++)
    if (get_image (task, self->image + 1)->since_ns > time_ns)
      {
        next_ns = MIN (next_ns, get_image (task, self->image + 1)->since_ns);
        break;
      }

  self->image_bits = (guint64) self->image << KEY_IMAGE_SHIFT;
  self->next_change_ns = next_ns;
}

/* Whatever was open at the record's depth or deeper has ended, as after longjmp() or exec(). */
static void
add_call (Decoder *self, gint64 time_ns, guint64 word)
{
  EmberCallWriter *writer = self->calls->writer;
  guint32 n_kept = ember_call_writer_get_depth (writer);
  gboolean was_open = FALSE;

  catch_up (self, time_ns);
  for (; self->depths[n_kept] >= get_depth (word); n_kept--)
    was_open = self->depths[n_kept] == get_depth (word);

  ember_call_writer_leave_to (writer, time_ns, n_kept);
  self->calls->n_events++;
  self->last_ns = time_ns;

  if ((word & TYPE_MASK) == TYPE_ENTRY)
    enter (self, writer, time_ns, word);
  else if (!was_open && n_kept == 0)
    ember_call_writer_leave_unentered (writer, time_ns, get_key (self, word));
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
  gpointer key = GSIZE_TO_POINTER (get_key (self, word));
  GArray *layout = g_hash_table_lookup (self->layouts[is_exit], key);

  if (layout == NULL)
    {
      layout = ember_uftrace_arguments_dup_layout (
          self->arguments, get_image (self->calls->task, self->image), word >> ADDRESS_SHIFT, is_exit);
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
stop_in_payload (Decoder *self, guint64 offset)
{
  ember_label_writer_discard (self->labels);
  return stop (self, EMBER_DAMAGE_CUT_SHORT, offset);
}

static gboolean
read_call_payload (Decoder *self, guint64 word)
{
  const GArray *layout = get_layout (self, word);
  guint64 offset = ember_reader_get_offset (self->reader);

  if (layout->len == 0)
    {
      self->calls->lacks_layout = !find_next_call (self);
      return !self->calls->lacks_layout || stop (self, EMBER_DAMAGE_GARBLED, offset);
    }

  if (!ember_uftrace_read_items (self->info, self->reader, layout, self->labels))
    return stop_in_payload (self, offset);

  ember_call_writer_label (self->calls->writer, ember_label_writer_finish (self->labels));
  return TRUE;
}

static gboolean
read_event (Decoder *self, gint64 time_ns, guint64 word)
{
  EmberUftraceEvent event = { time_ns, word >> ADDRESS_SHIFT };
  guint64 offset = ember_reader_get_offset (self->reader);

  if ((word & HAS_PAYLOAD) != 0
      && !ember_uftrace_read_event_data (self->info, self->reader, event.id, self->labels))
    return stop_in_payload (self, offset);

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

  return ember_uftrace_modules_add_frame (naming->modules, get_image (naming->task, key >> KEY_IMAGE_SHIFT),
                                          key & (G_MAXUINT64 >> (64 - KEY_IMAGE_SHIFT)));
}

void
ember_uftrace_calls_close (EmberUftraceCalls *self, EmberUftraceModules *modules)
{
  ember_call_writer_close (self->writer, resolve_cb, &(Naming){ self->task, modules });
}
