/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-jfr-chunk.h"

#include "ember-limits.h"

#define FLAG_COMPRESSED_INTEGERS 1
#define POLL_EVERY 4096

/* A symbol holds a string, which may be a key of the pool of strings. More steps than this are a cycle. */
#define MAX_TEXT_STEPS 8

/* The JVM's own limit for a name. One text can be a part of many names and labels. */
#define MAX_TEXT_BYTES 65535

typedef struct
{
  const EmberJfrType *type;
  const guint8 *start;
  const char *text; /* once it has been asked for */
} Entry;

EmberJfrHeader
ember_jfr_header_parse (EmberCursor bytes)
{
  EmberJfrHeader header;

  ember_cursor_take (&bytes, sizeof EMBER_JFR_MAGIC);
  header.major = ember_cursor_read_be (&bytes, 2);
  header.minor = ember_cursor_read_be (&bytes, 2);
  header.size = ember_cursor_read_be (&bytes, 8);
  header.last_checkpoint = ember_cursor_read_be (&bytes, 8);
  header.metadata = ember_cursor_read_be (&bytes, 8);
  header.start_ns = (gint64) ember_cursor_read_be (&bytes, 8);
  header.duration_ns = (gint64) ember_cursor_read_be (&bytes, 8);
  header.start_ticks = ember_cursor_read_be (&bytes, 8);
  header.ticks_per_second = (gint64) ember_cursor_read_be (&bytes, 8);
  header.is_unfinished = ember_cursor_read_byte (&bytes) != 0;
  header.is_compressed = (ember_cursor_read_be (&bytes, 3) & FLAG_COMPRESSED_INTEGERS) != 0;

  return header;
}

gboolean
ember_jfr_header_has_known_version (const EmberJfrHeader *self)
{
  return self->major == 1 || self->major == 2;
}

static gboolean
is_sound (const EmberJfrHeader *header)
{
  return ember_jfr_header_has_known_version (header) && header->is_compressed && header->ticks_per_second > 0
         && header->start_ns >= 0 && header->start_ns <= EMBER_MAX_MAGNITUDE;
}

static gboolean
open_record_at (EmberJfrChunk *self, guint64 offset, guint64 end, guint64 wanted_id, EmberCursor *record)
{
  guint64 type_id = 0;

  return offset >= EMBER_JFR_HEADER_SIZE && offset < end
         && ember_jfr_open_record (self->start + offset, self->start + end, &type_id, record)
         && type_id == wanted_id;
}

static Entry *
get_entry (const EmberJfrChunk *self, guint32 number)
{
  return (Entry *) self->entries.data + number;
}

static void
add_entry (EmberJfrChunk *self, const EmberJfrType *type, const guint8 *start)
{
  ember_buffer_ensure (&self->entries, (self->n_entries + 1) * sizeof (Entry));
  *get_entry (self, self->n_entries++) = (Entry){ type, start };
}

/* Of two entries with one key, the first in the file counts. */
static gboolean
read_pool (EmberJfrChunk *self, EmberCursor *record)
{
  const EmberJfrType *type = ember_jfr_metadata_find (self->metadata, ember_jfr_read_integer (record));
  guint64 count = ember_jfr_read_integer (record);

  for (; count > 0 && type->index != 0 && !record->overrun; count--)
    {
      if (self->n_entries % POLL_EVERY == 0 && !ember_job_poll (self->job))
        break;

      if (ember_jfr_pool_add (&self->pools[type->index], ember_jfr_read_integer (record), self->n_entries))
        add_entry (self, type, record->next);
      ember_jfr_skip (record, type);
    }

  return count == 0 && !record->overrun;
}

/* Each checkpoint leads to the one before, so they are found even past an event that is damaged. */
static gboolean
read_checkpoints (EmberJfrChunk *self)
{
  g_autoptr (GArray) records = g_array_new (FALSE, FALSE, sizeof (EmberCursor));

  for (guint64 offset = self->header.last_checkpoint, end = self->header.size; offset != end;)
    {
      EmberCursor record;

      if (!open_record_at (self, offset, end, EMBER_JFR_RECORD_CHECKPOINT, &record))
        return FALSE;

      ember_jfr_read_integer (&record); /* time */
      ember_jfr_read_integer (&record); /* duration */
      end = offset;
      offset += ember_jfr_read_integer (&record);
      ember_cursor_read_byte (&record); /* why it was written */
      g_array_append_val (records, record);
    }

  for (guint i = records->len; i-- > 0;)
    {
      EmberCursor *record = &g_array_index (records, EmberCursor, i);

      for (guint64 n_pools = ember_jfr_read_integer (record); n_pools > 0; n_pools--)
        if (!read_pool (self, record))
          return FALSE;
    }

  return records->len > 0;
}

EmberJfrChunk *
ember_jfr_chunk_new (const guint8 *start, const EmberJfrHeader *header, EmberJob *job)
{
  g_autoptr (EmberJfrChunk) self = g_new0 (EmberJfrChunk, 1);
  EmberCursor record;

  self->header = *header;
  self->start = start;
  self->end = start + header->size;
  self->job = job;
  self->texts = ember_strings_new ();
  self->text = g_string_new (NULL);

  if (!is_sound (header)
      || !open_record_at (self, header->metadata, header->size, EMBER_JFR_RECORD_METADATA, &record))
    return NULL;

  self->metadata = ember_jfr_metadata_new (record, job);
  if (self->metadata == NULL)
    return NULL;

  self->pools = g_new0 (EmberJfrPool, ember_jfr_metadata_count_types (self->metadata));
  add_entry (self, NULL, NULL);
  return read_checkpoints (self) ? g_steal_pointer (&self) : NULL;
}

void
ember_jfr_chunk_free (EmberJfrChunk *self)
{
  for (guint32 i = 0; self->pools != NULL && i < ember_jfr_metadata_count_types (self->metadata); i++)
    ember_jfr_pool_clear (&self->pools[i]);

  g_free (self->pools);
  g_clear_pointer (&self->metadata, ember_jfr_metadata_free);
  ember_buffer_clear (&self->entries);
  ember_strings_free (self->texts);
  g_string_free (self->text, TRUE);
  g_free (self);
}

static void
open_place (const EmberJfrChunk *self, Entry place, EmberJfrObject *object)
{
  EmberCursor cursor = { place.start, self->end, FALSE };

  object->present = 0;
  if (place.start != NULL && place.type->encoding == EMBER_JFR_ENCODING_OBJECT)
    ember_jfr_read_object (&cursor, place.type, object);
}

/* Where a field's value is, be that in a pool. */
static Entry
locate (const EmberJfrChunk *self, const EmberJfrObject *object, EmberJfrFieldName name)
{
  const EmberJfrValue *value = ember_jfr_object_get (object, name);

  if (value->field != NULL && value->field->encoding != EMBER_JFR_ENCODING_INTEGER && !value->field->is_array)
    return (Entry){ value->field->type, value->start };

  return *get_entry (self, ember_jfr_chunk_find_entry (self, object, name));
}

void
ember_jfr_chunk_open_entry (const EmberJfrChunk *self, guint32 entry, EmberJfrObject *object)
{
  open_place (self, *get_entry (self, entry), object);
}

void
ember_jfr_chunk_open_field (const EmberJfrChunk *self, const EmberJfrObject *owner, EmberJfrFieldName name,
                            EmberJfrObject *object)
{
  open_place (self, locate (self, owner, name), object);
}

guint64
ember_jfr_chunk_open_array (const EmberJfrChunk *self, const EmberJfrValue *value, EmberCursor *cursor)
{
  if (value->field == NULL || !value->field->is_array || value->field->encoding != EMBER_JFR_ENCODING_OBJECT)
    return 0;

  *cursor = (EmberCursor){ value->start, self->end, FALSE };
  return ember_jfr_read_integer (cursor);
}

static const char *
read_text (EmberJfrChunk *self, Entry place)
{
  g_string_truncate (self->text, 0);

  for (guint step = 0; place.start != NULL && step < MAX_TEXT_STEPS; step++)
    {
      const EmberJfrField *only =
          place.type->n_fields == 1 && !place.type->fields->is_array ? place.type->fields : NULL;
      EmberCursor cursor = { place.start, self->end, FALSE };
      guint64 key;

      if (place.type->encoding == EMBER_JFR_ENCODING_STRING)
        {
          if (ember_jfr_read_string (&cursor, self->text, &key))
            break;
          place = *get_entry (self, ember_jfr_pool_find (&self->pools[place.type->index], key));
        }
      else if (only == NULL)
        break;
      else if (only->is_pooled)
        place = *get_entry (
            self, ember_jfr_pool_find (&self->pools[only->type->index], ember_jfr_read_integer (&cursor)));
      else
        place.type = only->type;
    }

  return ember_strings_get (
      self->texts, ember_strings_add (self->texts, self->text->str, MIN (self->text->len, MAX_TEXT_BYTES)));
}

const char *
ember_jfr_chunk_get_entry_text (EmberJfrChunk *self, guint32 entry)
{
  Entry *place = get_entry (self, entry);

  if (place->text == NULL)
    place->text = read_text (self, *place);

  return place->text;
}

const char *
ember_jfr_chunk_get_text (EmberJfrChunk *self, const EmberJfrObject *object, EmberJfrFieldName name)
{
  const EmberJfrField *field = ember_jfr_object_get (object, name)->field;

  if (field != NULL && !field->is_pooled)
    return read_text (self, locate (self, object, name));

  return ember_jfr_chunk_get_entry_text (self, ember_jfr_chunk_find_entry (self, object, name));
}
