/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-python-marshal.h"

#include <glib/gi18n.h>

#include "ember-cursor.h"
#include "ember-numbers.h"

/* A profile has a tuple in a dictionary in a tuple in a dictionary. */
#define MAX_DEPTH 8

#define LONG_DIGIT_BITS 15

/* A tuple or dictionary whose items are being read. */
typedef struct
{
  guint32 value;
  guint32 first_pending;
  guint64 n_wanted; /* G_MAXUINT64 for a dictionary */
} Container;

typedef struct
{
  EmberPythonData *data;
  EmberReader *reader;
  GArray *pending;    /* guint32: the items of the open containers */
  GArray *references; /* guint32 */
  GArray *interned;   /* guint32: Python 2's references to texts */
  Container open[MAX_DEPTH];
  guint depth;
  gboolean is_cut;
} Parser;

static EmberPythonValue *
get_value (Parser *self, guint32 index)
{
  return &g_array_index (self->data->values, EmberPythonValue, index);
}

static guint64
read_unsigned (Parser *self, gsize size)
{
  const guint8 *bytes = ember_reader_take (self->reader, size);

  self->is_cut |= bytes == NULL;
  return bytes != NULL ? ember_load_le (bytes, size) : 0;
}

static gint64
read_long (Parser *self)
{
  gint64 count = (gint32) read_unsigned (self, 4);
  gint64 value = 0;
  gint64 factor = 1;

  for (gint64 i = 0; i < ABS (count) && !self->is_cut; i++)
    {
      value =
          ember_saturating_add (value, ember_saturating_multiply ((gint64) read_unsigned (self, 2), factor));
      factor = ember_saturating_multiply (factor, 1 << LONG_DIGIT_BITS);
    }

  return count < 0 ? -value : value;
}

static EmberPythonValue
read_float (Parser *self)
{
  EmberPythonValue value = { EMBER_PYTHON_FLOAT };
  guint64 bits = read_unsigned (self, sizeof bits);

  memcpy (&value.number, &bits, sizeof bits);
  return value;
}

static gboolean
read_text (Parser *self, gsize length_size, EmberPythonValue *value)
{
  guint64 length = read_unsigned (self, length_size);
  const guint8 *text = length <= EMBER_MAX_NAME_BYTES ? ember_reader_take (self->reader, length) : NULL;

  self->is_cut |= text == NULL && length <= EMBER_MAX_NAME_BYTES;
  if (text == NULL)
    return FALSE;

  *value = (EmberPythonValue){ EMBER_PYTHON_TEXT,
                               .text = ember_strings_add (self->data->texts, (const char *) text, length) };
  return TRUE;
}

static gboolean
open_container (Parser *self, guint64 n_wanted)
{
  if (self->depth == MAX_DEPTH)
    return FALSE;

  self->open[self->depth++] = (Container){ self->data->values->len, self->pending->len + 1, n_wanted };
  return TRUE;
}

static void
close_container (Parser *self)
{
  const Container *container = &self->open[--self->depth];
  EmberPythonValue *value = get_value (self, container->value);

  value->first_item = self->data->items->len;
  value->n_items = self->pending->len - container->first_pending;
  g_array_append_vals (self->data->items, &g_array_index (self->pending, guint32, container->first_pending),
                       value->n_items);
  g_array_set_size (self->pending, container->first_pending);
}

static gboolean
read_payload (Parser *self, char tag, EmberPythonValue *value)
{
  switch (tag)
    {
    case '{':
      value->kind = EMBER_PYTHON_DICT;
      return open_container (self, G_MAXUINT64);
    case '(':
    case ')':
      value->kind = EMBER_PYTHON_TUPLE;
      return open_container (self, read_unsigned (self, tag == '(' ? 4 : 1));
    case 'i':
      *value = (EmberPythonValue){ EMBER_PYTHON_INTEGER, .integer = (gint32) read_unsigned (self, 4) };
      return TRUE;
    case 'I':
      *value = (EmberPythonValue){ EMBER_PYTHON_INTEGER,
                                   .integer = ember_saturate ((gint64) read_unsigned (self, 8)) };
      return TRUE;
    case 'l':
      *value = (EmberPythonValue){ EMBER_PYTHON_INTEGER, .integer = read_long (self) };
      return TRUE;
    case 'g':
      *value = read_float (self);
      return TRUE;
    case 'u':
    case 't':
    case 'a':
    case 'A':
    case 's':
      return read_text (self, 4, value);
    case 'z':
    case 'Z':
      return read_text (self, 1, value);
    default:
      return tag == 'T' || tag == 'F' || tag == 'N';
    }
}

static gboolean
read_reference (Parser *self, const GArray *table)
{
  guint64 index = read_unsigned (self, 4);

  if (index < table->len)
    g_array_append_val (self->pending, g_array_index (table, guint32, index));

  return index < table->len;
}

static gboolean
end_dict (Parser *self)
{
  if (self->depth == 0 || self->open[self->depth - 1].n_wanted != G_MAXUINT64
      || (self->pending->len - self->open[self->depth - 1].first_pending) % 2 != 0)
    return FALSE;

  close_container (self);
  return TRUE;
}

static gboolean
read_tagged (Parser *self, guint8 byte)
{
  char tag = (char) (byte & ~EMBER_PYTHON_FLAG_REFERRED);
  guint32 index = self->data->values->len;
  EmberPythonValue value = { EMBER_PYTHON_CONSTANT };

  if (tag == '0')
    return end_dict (self);
  if (tag == 'r' || tag == 'R')
    return read_reference (self, tag == 'r' ? self->references : self->interned);
  if (!read_payload (self, tag, &value))
    return FALSE;

  g_array_append_val (self->data->values, value);
  g_array_append_val (self->pending, index);
  if (byte & EMBER_PYTHON_FLAG_REFERRED)
    g_array_append_val (self->references, index);
  if (tag == 't')
    g_array_append_val (self->interned, index);

  return TRUE;
}

static gboolean
fail (Parser *self, guint8 byte, guint64 offset, GError **error)
{
  if (self->is_cut)
    return ember_fail (
        error, EMBER_ERROR_DAMAGED,
        _ ("The file is cut short after %lu bytes. A part of a pstats profile would give wrong totals, so "
           "none is shown"),
        (gulong) (ember_reader_get_offset (self->reader) + ember_reader_get_available (self->reader)));

  if ((byte & ~EMBER_PYTHON_FLAG_REFERRED) == 'c')
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("There is a code object at byte %lu, as Python’s old module “profile” writes. "
                          "Record with “python -m cProfile -o FILE” instead"),
                       (gulong) offset);

  return ember_fail (error, EMBER_ERROR_DAMAGED,
                     _ ("The file is damaged: there is no valid value at byte %lu"), (gulong) offset);
}

gboolean
ember_python_data_read (EmberPythonData *self, EmberReader *reader, GError **error)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) references = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) interned = g_array_new (FALSE, FALSE, sizeof (guint32));
  Parser parser = { self, reader, pending, references, interned };

  self->values = g_array_new (FALSE, FALSE, sizeof (EmberPythonValue));
  self->items = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->texts = ember_strings_new ();

  do
    {
      guint64 offset = ember_reader_get_offset (reader);
      guint8 byte = read_unsigned (&parser, 1);

      if (!read_tagged (&parser, byte) || parser.is_cut)
        return fail (&parser, byte, offset, error);

      while (parser.depth > 0
             && pending->len - parser.open[parser.depth - 1].first_pending
                    == parser.open[parser.depth - 1].n_wanted)
        close_container (&parser);
    }
  while (parser.depth > 0);

  return TRUE;
}

void
ember_python_data_clear (EmberPythonData *self)
{
  g_clear_pointer (&self->values, g_array_unref);
  g_clear_pointer (&self->items, g_array_unref);
  g_clear_pointer (&self->texts, ember_strings_free);
}
