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

/* Joins the low seven bits of each byte. */
static inline guint64
ember_protobuf_join_bytes (guint64 word)
{
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

/* Traces hold tens of millions of fields. Inlined, these two keep the cursor and the field in registers. */
G_ALWAYS_INLINE static inline guint64
ember_protobuf_read_varint (EmberCursor *cursor)
{
  guint64 value = 0;

  if (G_LIKELY (cursor->next < cursor->end && *cursor->next < 0x80))
    return *cursor->next++;

  if (G_LIKELY (ember_cursor_get_remaining (cursor) >= sizeof (guint64)))
    {
      guint64 word = ember_load_le (cursor->next, sizeof word);
      guint64 last_bytes = ~word & 0x8080808080808080;

      if (G_LIKELY (last_bytes != 0))
        {
          cursor->next += (guint) __builtin_ctzll (last_bytes) / 8 + 1;
          return ember_protobuf_join_bytes (word & (last_bytes ^ (last_bytes - 1)));
        }
    }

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

/* Writers keep to one order of fields, and to expect that is far faster than to look at each tag. These take
 * the next field only if it has the @number, which is below 16. Check `overrun` after the last. */
G_ALWAYS_INLINE static inline gboolean
ember_protobuf_take_integer (EmberCursor *message, guint number, guint64 *value)
{
  if (message->next == message->end || *message->next != (number << 3 | EMBER_WIRE_VARINT))
    return FALSE;

  message->next++;
  *value = ember_protobuf_read_varint (message);
  return TRUE;
}

G_ALWAYS_INLINE static inline gboolean
ember_protobuf_take_bytes (EmberCursor *message, guint number, EmberSlice *bytes)
{
  if (message->next == message->end || *message->next != (number << 3 | EMBER_WIRE_BYTES))
    return FALSE;

  message->next++;
  *bytes = ember_cursor_take_slice (message, ember_protobuf_read_varint (message));
  return !message->overrun;
}

static inline gboolean
ember_protobuf_is_at_end (const EmberCursor *message)
{
  return message->next == message->end && !message->overrun;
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

#define EMBER_PROTOBUF_MAX_INDEXED 64
#define EMBER_PROTOBUF_BIT(number) (G_GUINT64_CONSTANT (1) << (number))

/* In place of a number: any field that is too high to be indexed. */
#define EMBER_PROTOBUF_HIGHER_FIELD (EMBER_PROTOBUF_MAX_INDEXED - 1)

/* A message whose fields can be looked up by number. Of a repeated field it has the last. */
typedef struct
{
  EmberSlice whole;

  /*< private >*/
  guint64 seen_integers;
  guint64 seen_bytes;
  guint64 integers[EMBER_PROTOBUF_MAX_INDEXED];
  EmberSlice bytes[EMBER_PROTOBUF_MAX_INDEXED];
} EmberProtobufMessage;

/* FALSE if it is malformed; it then has the fields before the fault. */
gboolean ember_protobuf_index (EmberProtobufMessage *self, EmberSlice message);

static inline gboolean
ember_protobuf_has (const EmberProtobufMessage *self, guint number)
{
  return ((self->seen_integers | self->seen_bytes) & EMBER_PROTOBUF_BIT (number)) != 0;
}

/* A field that is missing is 0, or empty. */
static inline guint64
ember_protobuf_integer (const EmberProtobufMessage *self, guint number)
{
  return self->seen_integers & EMBER_PROTOBUF_BIT (number) ? self->integers[number] : 0;
}

static inline EmberSlice
ember_protobuf_bytes (const EmberProtobufMessage *self, guint number)
{
  return self->seen_bytes & EMBER_PROTOBUF_BIT (number) ? self->bytes[number] : (EmberSlice){ "", 0 };
}

/* A message, and which fields it has. It is small enough to keep many of, but each value takes a pass over
 * the message. */
typedef struct
{
  EmberSlice whole;
  guint64 seen; /* EMBER_PROTOBUF_BIT() of each */
} EmberProtobufOutline;

static inline EmberProtobufOutline
ember_protobuf_get_outline (const EmberProtobufMessage *self)
{
  return (EmberProtobufOutline){ self->whole, self->seen_integers | self->seen_bytes };
}

static inline gboolean
ember_outline_has (const EmberProtobufOutline *self, guint number)
{
  return (self->seen & EMBER_PROTOBUF_BIT (number)) != 0;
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
