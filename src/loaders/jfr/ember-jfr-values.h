/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How JFR encodes integers, strings and objects. What is malformed sets the cursor's `overrun`. */

#pragma once

#include "ember-jfr-metadata.h"

typedef struct
{
  const EmberJfrField *field; /* NULL if the object has no such field */
  const guint8 *start;        /* of a string, an array or an object */
  guint64 number;             /* an integer, a byte, the bits of a real number, or a pool's key; else 0 */
} EmberJfrValue;

/* The fields of an event, a pool's entry or a part of one. */
typedef struct
{
  guint64 present; /* a bit for each name; the other values are not initialised */
  EmberJfrValue values[EMBER_JFR_N_FIELD_NAMES];
} EmberJfrObject;

/* Unlike in LEB128, a ninth byte gives all its bits. */
static inline guint64
ember_jfr_read_integer (EmberCursor *cursor)
{
  const guint8 *next = cursor->next;
  guint64 value = 0;

#pragma GCC unroll 9
  for (guint shift = 0; shift <= 56; shift += 7)
    {
      guint64 byte;

      if (G_UNLIKELY (next == cursor->end))
        break;

      byte = *next++;
      if (byte < 0x80 || shift == 56)
        {
          cursor->next = next;
          return value | byte << shift;
        }
      value |= (byte & 0x7f) << shift;
    }

  ember_cursor_take (cursor, G_MAXUINT64);
  return 0;
}

/* Replaces @text, which may be NULL, with UTF-8; a null string is empty. Returns FALSE if the string is in
 * the pool of strings instead, and then sets @key, which may be NULL. */
gboolean ember_jfr_read_string (EmberCursor *cursor, GString *text, guint64 *key);

void ember_jfr_read_any_object (EmberCursor *cursor, const EmberJfrType *type, EmberJfrObject *object);

/* Samples and frames, which are nearly all of a file, have only integers. */
static inline void
ember_jfr_read_object (EmberCursor *cursor, const EmberJfrType *type, EmberJfrObject *object)
{
  const EmberJfrField *end = type->fields + type->n_fields;
  EmberCursor local = { cursor->next, cursor->end, cursor->overrun }; /* which can stay in registers */

  if (G_UNLIKELY (!type->has_only_integers))
    {
      ember_jfr_read_any_object (cursor, type, object);
      return;
    }

  for (const EmberJfrField *field = type->fields; field < end && !local.overrun; field++)
    {
      object->values[field->name].field = field;
      object->values[field->name].number = ember_jfr_read_integer (&local);
    }

  object->present = local.overrun ? 0 : type->names;
  cursor->next = local.next;
  cursor->overrun = local.overrun;
}

/* Steps over one value of @type. */
void ember_jfr_skip (EmberCursor *cursor, const EmberJfrType *type);

static inline gboolean
ember_jfr_object_has (const EmberJfrObject *self, EmberJfrFieldName name)
{
  return (self->present >> name & 1) != 0;
}

static inline const EmberJfrValue *
ember_jfr_object_get (const EmberJfrObject *self, EmberJfrFieldName name)
{
  static const EmberJfrValue missing = { 0 };

  return ember_jfr_object_has (self, name) ? &self->values[name] : &missing;
}

static inline gint64
ember_jfr_object_get_integer (const EmberJfrObject *self, EmberJfrFieldName name)
{
  return (gint64) ember_jfr_object_get (self, name)->number;
}

/* An integer, a float or a double. The object must have the field. */
double ember_jfr_object_get_real (const EmberJfrObject *self, EmberJfrFieldName name);
