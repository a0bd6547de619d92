/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A chunk stands alone: it has its own clock, types and pools of constants. */

#pragma once

#include "ember-buffer.h"
#include "ember-jfr-pool.h"
#include "ember-jfr-values.h"
#include "ember-strings.h"

#define EMBER_JFR_MAGIC "FLR" /* with its NUL */
#define EMBER_JFR_HEADER_SIZE 68

/* Any other type id is that of an event. */
#define EMBER_JFR_RECORD_METADATA 0
#define EMBER_JFR_RECORD_CHECKPOINT 1

typedef struct
{
  guint major;
  guint minor;
  guint64 size;
  guint64 last_checkpoint; /* offsets from the chunk's start */
  guint64 metadata;
  gint64 start_ns; /* since 1970 */
  gint64 duration_ns;
  guint64 start_ticks;
  gint64 ticks_per_second;
  gboolean is_unfinished;
  gboolean is_compressed; /* its integers are */
} EmberJfrHeader;

typedef struct
{
  EmberJfrHeader header;
  const guint8 *start;
  const guint8 *end;
  EmberJfrMetadata *metadata;

  /* The entries of all pools are numbered below this. 0 is no entry, and stands for null. */
  guint32 n_entries;

  /*< private >*/
  EmberJob *job;
  EmberJfrPool *pools; /* by the index of their type */
  EmberBuffer entries;
  EmberStrings *texts;
  GString *text;
} EmberJfrChunk;

/* What @bytes lack is 0. */
EmberJfrHeader ember_jfr_header_parse (EmberCursor bytes);
gboolean ember_jfr_header_has_known_version (const EmberJfrHeader *self);

/* Borrows the whole chunk at @start. NULL if its header, types or pools are malformed. */
EmberJfrChunk *ember_jfr_chunk_new (const guint8 *start, const EmberJfrHeader *header, EmberJob *job);
void ember_jfr_chunk_free (EmberJfrChunk *self);

/* The fields of an entry. One that is null has none. */
void ember_jfr_chunk_open_entry (const EmberJfrChunk *self, guint32 entry, EmberJfrObject *object);

/* Likewise, of the object that a field of @owner holds or refers to. */
void ember_jfr_chunk_open_field (const EmberJfrChunk *self, const EmberJfrObject *owner,
                                 EmberJfrFieldName name, EmberJfrObject *object);

/* Where the objects of an array begin, and how many there are. */
guint64 ember_jfr_chunk_open_array (const EmberJfrChunk *self, const EmberJfrValue *value,
                                    EmberCursor *cursor);

/* A string, or a type whose only field is one. Empty if it is null. Texts are interned, and last as long as
 * the chunk. */
const char *ember_jfr_chunk_get_entry_text (EmberJfrChunk *self, guint32 entry);
const char *ember_jfr_chunk_get_text (EmberJfrChunk *self, const EmberJfrObject *object,
                                      EmberJfrFieldName name);

/* The entry to which a field refers. */
static inline guint32
ember_jfr_chunk_find_entry (const EmberJfrChunk *self, const EmberJfrObject *object, EmberJfrFieldName name)
{
  const EmberJfrValue *value = ember_jfr_object_get (object, name);

  if (value->field == NULL || !value->field->is_pooled || value->field->is_array)
    return 0;

  return ember_jfr_pool_find (&self->pools[value->field->type->index], value->number);
}

/* Gives what follows the size and the type id. FALSE if the record at @start does not end by @end. */
static inline gboolean
ember_jfr_open_record (const guint8 *start, const guint8 *end, guint64 *type_id, EmberCursor *record)
{
  guint64 size;

  *record = (EmberCursor){ start, end, FALSE };
  size = ember_jfr_read_integer (record);
  if (size > (guint64) (end - start) || start + size <= record->next)
    return FALSE;

  record->end = start + size;
  *type_id = ember_jfr_read_integer (record);
  return !record->overrun;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJfrChunk, ember_jfr_chunk_free)
