/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-label-writer.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-builder-private.h"

/* A table of all labels would cost more than it saves where most are unique. Few that repeat miss this. */
#define N_RECENT 4096
#define CHUNK_BYTES (64 << 10)

typedef struct
{
  const char *text;
  gsize length;
} Recent;

struct _EmberLabelWriter
{
  EmberBuilder *builder;
  GStringChunk *chunk; /* the profile's */
  GString *pending;
  guint n_pending;
  gboolean has_warned;
  gsize starts[EMBER_MAX_LABELS + 1]; /* of each label in `pending`, and of the next */
  Recent recent[N_RECENT];
};

static void
writer_free (gpointer data)
{
  EmberLabelWriter *self = data;

  g_string_free (self->pending, TRUE);
  g_free (self);
}

EmberLabelWriter *
ember_label_writer_new (EmberBuilder *builder)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&builder->summary_lock);
  EmberLabelWriter *self = g_new0 (EmberLabelWriter, 1);

  self->builder = builder;
  self->chunk = g_string_chunk_new (CHUNK_BYTES);
  self->pending = g_string_new (NULL);
  g_ptr_array_add (builder->store->label_chunks, self->chunk);

  if (builder->label_writers == NULL)
    builder->label_writers = g_ptr_array_new_with_free_func (writer_free);
  g_ptr_array_add (builder->label_writers, self);
  return self;
}

static void
append_text (GString *pending, const char *text, gssize length)
{
  gsize size = length >= 0 ? (gsize) length : strlen (text);

  if (g_utf8_validate_len (text, size, NULL))
    {
      g_string_append_len (pending, text, size);
    }
  else
    {
      g_autofree char *valid = g_utf8_make_valid (text, size);

      g_string_append (pending, valid);
    }
  g_string_append_c (pending, '\0');
}

/* Removes the earlier label that has the key of the one being added. */
static void
remove_namesake (EmberLabelWriter *self)
{
  const char *key = self->pending->str + self->starts[self->n_pending];

  for (guint i = 0; i < self->n_pending; i++)
    if (g_str_equal (self->pending->str + self->starts[i], key))
      {
        gsize size = self->starts[i + 1] - self->starts[i];

        g_string_erase (self->pending, self->starts[i], size);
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

  append_text (self->pending, key, key_length);
  remove_namesake (self);

  if (self->n_pending == EMBER_MAX_LABELS)
    {
      g_string_truncate (self->pending, self->starts[self->n_pending]);
      if (!self->has_warned)
        {
          g_autofree char *text = g_strdup_printf (
              _ ("Some events have more than %u labels. Only their first ones are kept."), EMBER_MAX_LABELS);

          ember_builder_warn_of_share (self->builder, 0, text);
        }
      self->has_warned = TRUE;
      return;
    }

  append_text (self->pending, value, value_length);
  self->starts[++self->n_pending] = self->pending->len;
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
  g_string_truncate (self->pending, 0);
  self->n_pending = 0;
}

const EmberLabels *
ember_label_writer_finish (EmberLabelWriter *self)
{
  const GString *pending = self->pending;
  Recent *recent;

  if (self->n_pending == 0)
    return NULL;

  recent = &self->recent[ember_strings_hash (pending->str, pending->len) % N_RECENT];
  if (recent->length != pending->len || memcmp (recent->text, pending->str, pending->len) != 0)
    *recent = (Recent){ g_string_chunk_insert_len (self->chunk, pending->str, pending->len), pending->len };

  ember_label_writer_discard (self);
  return (const EmberLabels *) recent->text;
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
