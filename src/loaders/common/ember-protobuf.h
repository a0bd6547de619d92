/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The wire format of protocol buffers, read in place. */

#pragma once

#include "ember-cursor.h"

typedef enum
{
  EMBER_WIRE_VARINT = 0,
  EMBER_WIRE_FIXED64 = 1,
  EMBER_WIRE_BYTES = 2,
  EMBER_WIRE_FIXED32 = 5,
} EmberWireType;

typedef struct
{
  guint64 number;
  gboolean has_bytes;
  guint64 value;    /* unless it has bytes */
  EmberSlice bytes; /* of the value: so one number reads like a packed run of them */
} EmberProtobufField;

static inline EmberCursor
ember_protobuf_open (EmberSlice message)
{
  return ember_cursor_over (message.text, message.length);
}

/* Traces hold tens of millions of fields. Inlined, these two keep the cursor and the field in registers. */
G_ALWAYS_INLINE static inline guint64
ember_protobuf_read_varint (EmberCursor *cursor)
{
  guint64 value = 0;

  if (G_LIKELY (cursor->next < cursor->end && *cursor->next < 0x80))
    return *cursor->next++;

  for (guint shift = 0; shift < 64 && cursor->next < cursor->end; shift += 7)
    {
      guint8 byte = *cursor->next++;

      value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }

  cursor->next = cursor->end;
  cursor->overrun = TRUE;
  return 0;
}

/* FALSE at the end of @message, or with `overrun` set where it is cut short or is no protobuf. */
G_ALWAYS_INLINE static inline gboolean
ember_protobuf_read_field (EmberCursor *message, EmberProtobufField *field)
{
  const char *start;
  guint64 tag;

  if (message->next == message->end)
    return FALSE;

  tag = ember_protobuf_read_varint (message);
  start = (const char *) message->next;
  field->number = tag >> 3;
  field->has_bytes = (tag & 7) == EMBER_WIRE_BYTES;
  field->value = 0;

  if ((tag & 7) == EMBER_WIRE_VARINT)
    field->value = ember_protobuf_read_varint (message);
  else if (field->has_bytes)
    {
      guint64 size = ember_protobuf_read_varint (message);

      start = (const char *) message->next;
      ember_cursor_take (message, size);
    }
  else if ((tag & 7) == EMBER_WIRE_FIXED64)
    field->value = ember_cursor_read_le (message, sizeof (guint64));
  else if ((tag & 7) == EMBER_WIRE_FIXED32)
    field->value = ember_cursor_read_le (message, sizeof (guint32));
  else
    message->overrun = TRUE;

  field->bytes = ember_slice_between (start, (const char *) message->next);
  if (G_UNLIKELY (field->number == 0))
    message->overrun = TRUE;

  return !message->overrun;
}

static inline double
ember_protobuf_to_double (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* The last integer in @message with that number, or 0. */
guint64 ember_protobuf_get_integer (EmberSlice message, guint number);

/* The last text or message with that number. Empty if there is none. */
EmberSlice ember_protobuf_get_bytes (EmberSlice message, guint number);

/* Replaces @values, an array of guint64, with a repeated field. FALSE if @message is malformed. */
gboolean ember_protobuf_get_integers (EmberSlice message, guint number, GArray *values);

#define EMBER_PROTOBUF_MAX_INDEXED 192

/* A message whose fields can be looked up by number. Of a repeated field it has the last. */
typedef struct
{
  EmberSlice whole;

  /*< private >*/
  guint64 seen[EMBER_PROTOBUF_MAX_INDEXED / 64];
  struct
  {
    guint64 value;
    EmberSlice bytes;
  } fields[EMBER_PROTOBUF_MAX_INDEXED];
} EmberProtobufMessage;

/* FALSE if it is malformed; it then has the fields before the fault. */
static inline gboolean
ember_protobuf_index (EmberProtobufMessage *self, EmberSlice message)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberProtobufField field;
  guint64 low_seen = 0;

  self->whole = message;
  memset (self->seen, 0, sizeof self->seen);
  while (ember_protobuf_read_field (&cursor, &field))
    if (G_LIKELY (field.number < EMBER_PROTOBUF_MAX_INDEXED))
      {
        if (G_LIKELY (field.number < 64))
          low_seen |= G_GUINT64_CONSTANT (1) << field.number;
        else
          self->seen[field.number / 64] |= G_GUINT64_CONSTANT (1) << field.number % 64;
        self->fields[field.number].value = field.value;
        self->fields[field.number].bytes = field.bytes;
      }

  self->seen[0] = low_seen;
  return !cursor.overrun;
}

static inline gboolean
ember_protobuf_has (const EmberProtobufMessage *self, guint number)
{
  return (self->seen[number / 64] >> number % 64 & 1) != 0;
}

/* A field that is missing is 0, or empty. */
static inline guint64
ember_protobuf_integer (const EmberProtobufMessage *self, guint number)
{
  return ember_protobuf_has (self, number) ? self->fields[number].value : 0;
}

static inline EmberSlice
ember_protobuf_bytes (const EmberProtobufMessage *self, guint number)
{
  return ember_protobuf_has (self, number) ? self->fields[number].bytes : (EmberSlice){ "", 0 };
}

/* A message, and which of the fields below 64 it has. It is small enough to keep many of, but each value
 * takes a pass over the message. */
typedef struct
{
  EmberSlice whole;

  /*< private >*/
  guint64 seen;
} EmberProtobufOutline;

#define EMBER_OUTLINE_N_FIELDS 64

/* In place of a number: any field beyond those. */
#define EMBER_OUTLINE_HIGHER_FIELD 0

/* Also stores each integer in @values, by its number, and the bytes of the field @nested_number in @nested;
 * what is missing is left alone. FALSE if @message is malformed; it then has the fields before the fault. */
G_ALWAYS_INLINE static inline gboolean
ember_outline_read (EmberProtobufOutline *self, EmberSlice message, guint64 values[EMBER_OUTLINE_N_FIELDS],
                    guint nested_number, EmberSlice *nested)
{
  EmberCursor cursor = ember_protobuf_open (message);
  EmberProtobufField field;
  guint64 seen = 0;

  for (;;)
    {
      /* Most fields are a byte for the number and a byte for the value. */
      for (; cursor.next + 1 < cursor.end && (ember_load_le (cursor.next, 2) & 0x8087) == 0
             && *cursor.next != 0;
           cursor.next += 2)
        {
          seen |= G_GUINT64_CONSTANT (1) << (cursor.next[0] >> 3);
          values[cursor.next[0] >> 3] = cursor.next[1];
        }
      if (!ember_protobuf_read_field (&cursor, &field))
        break;

      if (G_UNLIKELY (field.number >= EMBER_OUTLINE_N_FIELDS))
        field.number = EMBER_OUTLINE_HIGHER_FIELD;
      else if (field.number == nested_number)
        *nested = field.bytes;
      seen |= G_GUINT64_CONSTANT (1) << field.number;
      values[field.number] = field.value;
    }

  self->whole = message;
  self->seen = seen;
  return !cursor.overrun;
}

static inline gboolean
ember_outline_has (const EmberProtobufOutline *self, guint number)
{
  return (self->seen >> number & 1) != 0;
}

static inline guint64
ember_outline_integer (const EmberProtobufOutline *self, guint number)
{
  return ember_outline_has (self, number) ? ember_protobuf_get_integer (self->whole, number) : 0;
}

static inline EmberSlice
ember_outline_bytes (const EmberProtobufOutline *self, guint number)
{
  return ember_outline_has (self, number) ? ember_protobuf_get_bytes (self->whole, number)
                                          : (EmberSlice){ "", 0 };
}

/* Steps to the next text or message with that number. */
gboolean ember_protobuf_next_bytes (EmberCursor *message, guint number, EmberSlice *bytes);

/* The values of a repeated number, packed or not. */
typedef struct
{
  /*< private >*/
  EmberCursor message;
  EmberCursor run;
  guint number;
} EmberProtobufIter;

static inline EmberProtobufIter
ember_protobuf_iterate (EmberSlice message, guint number)
{
  return (EmberProtobufIter){ ember_protobuf_open (message), ember_cursor_over (NULL, 0), number };
}

/*< private >*/
gboolean ember_protobuf_iter_find_run (EmberProtobufIter *self);

/*< public >*/
static inline gboolean
ember_protobuf_next_integer (EmberProtobufIter *self, guint64 *value)
{
  if (self->run.next == self->run.end
      && (self->message.next == self->message.end || !ember_protobuf_iter_find_run (self)))
    return FALSE;

  *value = ember_protobuf_read_varint (&self->run);
  return !self->run.overrun;
}

static inline gboolean
ember_protobuf_next_fixed64 (EmberProtobufIter *self, guint64 *value)
{
  if (self->run.next == self->run.end && !ember_protobuf_iter_find_run (self))
    return FALSE;

  *value = ember_cursor_read_le (&self->run, sizeof *value);
  return !self->run.overrun;
}
