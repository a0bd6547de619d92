/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-decompress.h"

#include <glib/gi18n.h>

#include "ember-codec.h"

#define MAGIC_SIZE 16
#define MAX_STEP ((gsize) 1 << 20)

typedef struct
{
  EmberStream stream;
  EmberReader *packed;
  const EmberCodec *codec;
  gpointer state; /* NULL between streams */
  gboolean is_over;
  guint64 delivered;
  EmberDamageFunc on_damage;
  gpointer user_data;
} Decompressor;

gboolean
ember_is_compressed (const guint8 *head, gsize size)
{
  return ember_codec_detect ((EmberSlice){ (const char *) head, size }) != NULL;
}

/* Takes @cause. */
static void
give_up (Decompressor *self, char *cause)
{
  self->is_over = TRUE;
  self->on_damage (self->delivered, cause, self->user_data);
  g_free (cause);
}

/* Streams may follow each other, and zeros may pad them. */
static void
begin_stream (Decompressor *self)
{
  gsize size;

  while (ember_reader_fill (self->packed, 1) > 0 && *self->packed->next == 0)
    self->packed->next++;

  size = ember_reader_fill (self->packed, MAGIC_SIZE);
  self->is_over = size == 0;
  if (self->is_over)
    return;

  if (self->codec != &ember_zlib_codec)
    self->codec = ember_codec_detect ((EmberSlice){ (const char *) self->packed->next, size });
  if (self->codec == NULL)
    give_up (self, g_strdup (_ ("other data follows")));
  else if ((self->state = self->codec->begin ()) == NULL)
    give_up (self, g_strdup (_ ("out of memory")));
}

static gsize
step (Decompressor *self, guint8 *buffer, gsize size)
{
  gsize available = ember_reader_fill (self->packed, 1);
  EmberCursor packed = ember_cursor_over (self->packed->next, MIN (available, MAX_STEP));
  EmberCodecStatus status = self->codec->step (self->state, &packed, buffer, &size);
  gboolean is_stuck = size == 0 && packed.next == self->packed->next;

  self->packed->next = packed.next;
  self->delivered += size;

  if (status == EMBER_CODEC_END)
    {
      self->codec->end (g_steal_pointer (&self->state));
      self->is_over = self->codec == &ember_zlib_codec;
    }
  else if (status == EMBER_CODEC_DAMAGED)
    give_up (self, g_strdup_printf (_ ("the %s stream is invalid"), self->codec->name));
  else if (is_stuck)
    give_up (self, g_strdup_printf (_ ("the %s stream ends too early"), self->codec->name));

  return size;
}

static gsize
decompressor_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Decompressor *self = (Decompressor *) stream;
  gsize got = 0;

  while (got == 0 && !self->is_over)
    if (self->state == NULL)
      begin_stream (self);
    else
      got = step (self, buffer, MIN (size, MAX_STEP));

  return got;
}

static void
decompressor_free (EmberStream *stream)
{
  Decompressor *self = (Decompressor *) stream;

  if (self->state != NULL)
    self->codec->end (self->state);
  ember_reader_free (self->packed);
  g_free (self);
}

EmberStream *
ember_decompress (EmberReader *packed, EmberDamageFunc on_damage, gpointer user_data)
{
  Decompressor *self = g_new0 (Decompressor, 1);

  self->stream = (EmberStream){ decompressor_read, decompressor_free };
  self->packed = packed;
  self->on_damage = on_damage;
  self->user_data = user_data;

  return &self->stream;
}

/* Deflate with the largest window, and a check that makes the two bytes a multiple of 31. */
gboolean
ember_is_zlib (EmberSlice head)
{
  return head.length >= 2 && head.text[0] == 'x' && ember_load_be ((const guint8 *) head.text, 2) % 31 == 0;
}

EmberStream *
ember_decompress_zlib (EmberReader *packed, EmberDamageFunc on_damage, gpointer user_data)
{
  EmberStream *stream = ember_decompress (packed, on_damage, user_data);

  ((Decompressor *) stream)->codec = &ember_zlib_codec;
  return stream;
}
