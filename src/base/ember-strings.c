/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-strings.h"

#include <string.h>

#include "ember-buffer.h"

#define SHORT_LENGTH sizeof (guint64)

typedef struct
{
  const char *text;
  guint64 hash;
  guint32 length;
} Entry;

/* Not a GHashTable: text loaders look up every frame of every line, as a slice without a terminator. */
struct _EmberStrings
{
  GStringChunk *chunk;
  GArray *entries;

  /* Open addressing; 0 is free. An id fits within the mask. The bits above it are from the hash, which spares
   * a look at the entries of other texts. */
  EmberBuffer slots;
  guint32 mask;
};

static inline guint64
mix (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

static inline guint64
pack_short_text (const guint8 *text, gsize length)
{
  guint32 head, tail;

  if (length < sizeof head)
    return length > 0 ? text[0] | text[length / 2] << 8 | text[length - 1] << 16 : 0;

  memcpy (&head, text, sizeof head);
  memcpy (&tail, text + length - sizeof tail, sizeof tail);
  return (guint64) head << 32 | tail;
}

/* mix() loses nothing, so short texts of one length are equal if their hashes are. */
static inline guint64
hash_text (const char *text, gsize length)
{
  guint64 hash = length;
  guint64 word;

  if (length <= SHORT_LENGTH)
    return mix (hash << 56, pack_short_text ((const guint8 *) text, length));

  for (gsize i = 0; i + sizeof word < length; i += sizeof word)
    {
      memcpy (&word, text + i, sizeof word);
      hash = mix (hash, word);
    }

  memcpy (&word, text + length - sizeof word, sizeof word);
  return mix (hash, word);
}

static inline guint32
get_tag (const EmberStrings *self, guint64 hash)
{
  return (guint32) (hash >> 32) & ~self->mask;
}

static inline gboolean
has_text (const Entry *entry, const char *text, gsize length, guint64 hash)
{
  return entry->hash == hash && entry->length == length
         && (length <= SHORT_LENGTH || memcmp (entry->text, text, length) == 0);
}

static inline guint32 *
find_slot (const EmberStrings *self, const char *text, gsize length, guint64 hash)
{
  guint32 *slots = self->slots.data;

  for (guint32 i = hash & self->mask;; i = (i + 1) & self->mask)
    {
      guint32 id = slots[i] ^ get_tag (self, hash);

      if (slots[i] == 0
          || (id <= self->mask && has_text (&g_array_index (self->entries, Entry, id), text, length, hash)))
        return &slots[i];
    }
}

static void
rehash (EmberStrings *self, guint32 n_slots)
{
  ember_buffer_clear (&self->slots);
  ember_buffer_grow (&self->slots, n_slots * sizeof (guint32));
  self->mask = n_slots - 1;

  for (guint32 id = 1; id < self->entries->len; id++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, id);

      *find_slot (self, entry->text, entry->length, entry->hash) = get_tag (self, entry->hash) | id;
    }
}

EmberStrings *
ember_strings_new (void)
{
  EmberStrings *self = g_new0 (EmberStrings, 1);
  Entry empty = { .text = "" };

  self->chunk = g_string_chunk_new (1 << 16);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_append_val (self->entries, empty);
  rehash (self, 256);

  return self;
}

void
ember_strings_free (EmberStrings *self)
{
  g_string_chunk_free (self->chunk);
  g_array_unref (self->entries);
  ember_buffer_clear (&self->slots);
  g_free (self);
}

guint32
ember_strings_get_count (const EmberStrings *self)
{
  return self->entries->len;
}

EmberStringId
ember_strings_find (const EmberStrings *self, const char *text, gsize length)
{
  EmberStringId id;

  if (length == 0)
    return 0;

  id = *find_slot (self, text, length, hash_text (text, length)) & self->mask;
  return id != 0 ? id : EMBER_NONE;
}

EmberStringId
ember_strings_add (EmberStrings *self, const char *text, gsize length)
{
  Entry entry = { .length = length };
  guint32 *slot;

  if (length == 0)
    return 0;

  entry.hash = hash_text (text, length);
  slot = find_slot (self, text, length, entry.hash);
  if (*slot != 0)
    return *slot & self->mask;

  *slot = get_tag (self, entry.hash) | self->entries->len;
  entry.text = g_string_chunk_insert_len (self->chunk, text, length);
  g_array_append_val (self->entries, entry);
  if (self->entries->len > self->mask / 2)
    rehash (self, (self->mask + 1) * 2);

  return self->entries->len - 1;
}

const char *
ember_strings_get (const EmberStrings *self, EmberStringId id)
{
  return g_array_index (self->entries, Entry, id).text;
}

gsize
ember_strings_get_length (const EmberStrings *self, EmberStringId id)
{
  return g_array_index (self->entries, Entry, id).length;
}

guint64
ember_strings_hash (const char *text, gsize length)
{
  return hash_text (text, length);
}
