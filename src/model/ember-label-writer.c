/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-label-writer.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-builder-private.h"

/* Only so many recent sets of labels are shared: where most are unique, a table of all costs more than it
 * saves. */
#define N_RECENT 4096
#define CHUNK_BYTES (64 << 10)

typedef struct
{
  const char *text;
  guint32 length;
  guint32 hash;
} Recent;

struct _EmberLabelWriter
{
  EmberBuilder *builder;
  GStringChunk *chunk; /* the profile's */
  EmberBuffer pending;
  gsize n_bytes; /* of `pending` */
  guint n_pending;
  gboolean has_warned;
  gboolean has_mended;
  gsize starts[EMBER_MAX_LABELS + 1]; /* of each label in `pending`, and of the next */
  Recent recent[N_RECENT];
};

static void
writer_free (gpointer data)
{
  EmberLabelWriter *self = data;

  ember_buffer_clear (&self->pending);
  g_free (self);
}

EmberLabelWriter *
ember_label_writer_new (EmberBuilder *builder)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&builder->summary_lock);
  EmberLabelWriter *self = g_new0 (EmberLabelWriter, 1);

  self->builder = builder;
  self->chunk = g_string_chunk_new (CHUNK_BYTES);
  g_ptr_array_add (builder->store->label_chunks, self->chunk);

  if (builder->label_writers == NULL)
    builder->label_writers = g_ptr_array_new_with_free_func (writer_free);
  g_ptr_array_add (builder->label_writers, self);
  return self;
}

/* Whether all are ASCII, and none is NUL. Nearly all labels are, and this is far quicker than a full check.
 */
static inline gboolean
is_plain (const char *text, gsize size)
{
  const guint64 ones = G_MAXUINT64 / 0xff;
  guint64 bits = 0;
  guint64 word;
  gsize i = 0;

  for (; i + sizeof word <= size; i += sizeof word)
    {
      memcpy (&word, text + i, sizeof word);
      bits |= word | (word - ones);
    }
  for (; i < size; i++)
    bits |= (guint8) text[i] | (guint8) (text[i] - 1);

  return (bits & ones << 7) == 0;
}

static inline void
append_valid (EmberLabelWriter *self, const char *text, gsize size)
{
  char *end = (char *) ember_buffer_ensure (&self->pending, self->n_bytes + size + 1) + self->n_bytes;

  memcpy (end, text, size);
  end[size] = '\0';
  self->n_bytes += size + 1;
}

static void
append_invalid (EmberLabelWriter *self, const char *text, gsize size)
{
  g_autofree char *valid = g_utf8_make_valid (text, size);

  self->has_mended |= memchr (text, '\0', size) == NULL;
  append_valid (self, valid, strlen (valid));
}

static inline void
append_text (EmberLabelWriter *self, const char *text, gssize length)
{
  gsize size = length >= 0 ? (gsize) length : strlen (text);

  if (G_LIKELY (is_plain (text, size)) || g_utf8_validate_len (text, size, NULL))
    append_valid (self, size > 0 ? text : "", size);
  else
    append_invalid (self, text, size);
}

/* Removes the earlier label that has the key of the one being added. */
static inline void
remove_same_key (EmberLabelWriter *self)
{
  char *text = self->pending.data;
  const char *key = text + self->starts[self->n_pending];

  for (guint i = 0; i < self->n_pending; i++)
    if (text[self->starts[i]] == *key && strcmp (text + self->starts[i], key) == 0)
      {
        gsize size = self->starts[i + 1] - self->starts[i];

        memmove (text + self->starts[i], text + self->starts[i + 1], self->n_bytes - self->starts[i + 1]);
        self->n_bytes -= size;
        for (self->n_pending--; i <= self->n_pending; i++)
          self->starts[i] = self->starts[i + 1] - size;
        return;
      }
}

void
ember_label_writer_add (EmberLabelWriter *self, const char *key, gssize key_length, const char *value,
                        gssize value_length)
{
  if (key_length == 0 || (key_length < 0 && *key == '\0'))
    return;

  append_text (self, key, key_length);
  remove_same_key (self);

  if (self->n_pending == EMBER_MAX_LABELS)
    {
      self->n_bytes = self->starts[self->n_pending];
      if (!self->has_warned)
        {
          g_autofree char *text = g_strdup_printf (
              _ ("Some events have more than %u labels. Only their first ones are kept."), EMBER_MAX_LABELS);

          ember_builder_warn_of_share (self->builder, 0, text);
        }
      self->has_warned = TRUE;
      return;
    }

  append_text (self, value, value_length);
  self->starts[++self->n_pending] = self->n_bytes;
}

void
ember_label_writer_add_printf (EmberLabelWriter *self, const char *key, const char *format, ...)
{
  g_autofree char *value = NULL;
  va_list arguments;

  va_start (arguments, format);
  value = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  ember_label_writer_add (self, key, -1, value, -1);
}

void
ember_label_writer_add_all (EmberLabelWriter *self, const EmberLabels *labels)
{
  EmberLabel label;

  while (ember_labels_next (&labels, &label))
    ember_label_writer_add (self, label.key, -1, label.value, -1);
}

void
ember_label_writer_discard (EmberLabelWriter *self)
{
  self->n_bytes = 0;
  self->n_pending = 0;
}

const EmberLabels *
ember_label_writer_finish (EmberLabelWriter *self)
{
  const char *text = self->pending.data;
  gsize length = self->n_bytes;
  Recent *recent;
  guint32 hash;

  if (self->n_pending == 0)
    return NULL;

  hash = ember_strings_hash (text, length);
  recent = &self->recent[hash % N_RECENT];
  if (recent->hash != hash || recent->length != length || memcmp (recent->text, text, length) != 0)
    *recent = (Recent){ g_string_chunk_insert_len (self->chunk, text, length), length, hash };

  ember_label_writer_discard (self);
  return (const EmberLabels *) recent->text;
}

gboolean
ember_label_writer_has_mended (const EmberLabelWriter *self)
{
  return self->has_mended;
}

const EmberLabels *
ember_label_writer_join (EmberLabelWriter *self, const EmberLabels *earlier, const EmberLabels *later)
{
  if (earlier == NULL || later == NULL)
    return earlier != NULL ? earlier : later;

  ember_label_writer_add_all (self, earlier);
  ember_label_writer_add_all (self, later);
  return ember_label_writer_finish (self);
}
