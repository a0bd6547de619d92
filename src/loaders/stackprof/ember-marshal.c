/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-marshal.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-cursor.h"

/* Marks an entry of the object table as an index into the packed integers. */
#define PACKED (1U << 31)

/* Tag, sign, count, and four words. */
#define MAX_PLAIN_INTEGER_SIZE 11

/* What follows the values that an open value is waiting for. */
typedef enum
{
  THEN_CLOSE,
  THEN_READ_FIELDS,
  THEN_SKIP_BYTES,
  THEN_READ_VARIABLES,
  THEN_APPLY_VARIABLES,
  THEN_UNWRAP,
} Step;

typedef struct
{
  guint32 index;
  Step step;
  guint64 n_awaited;
  gboolean numbers_inner; /* the value inside takes its object number after the variables */
} Open;

typedef struct
{
  EmberReader *reader;
  EmberRubyDocument *document;
  GArray *open;        /* Open, the innermost last */
  GArray *symbols;     /* guint32: by symbol number, the value */
  EmberBuffer objects; /* guint32: by object number, the value or PACKED | the integer */
  gsize n_objects;
  GError *error;
} Parser;

static void
fail (Parser *self, EmberError code, const char *cause)
{
  if (self->error == NULL)
    ember_fail (&self->error, code, _ ("Marshal data, byte %lu: %s"),
                (gulong) ember_reader_get_offset (self->reader), cause);
}

static const guint8 *
take (Parser *self, gsize size)
{
  const guint8 *data = self->error == NULL ? ember_reader_take (self->reader, size) : NULL;

  if (data == NULL)
    fail (self, EMBER_ERROR_DAMAGED, _ ("the file ends too soon"));
  return data;
}

static guint8
read_byte (Parser *self)
{
  const guint8 *data = take (self, 1);

  return data != NULL ? *data : 0;
}

/* A "long" is one byte if it is small; otherwise that byte is its length and sign. */
static inline gsize
get_long_size (guint8 head)
{
  int length = ABS ((gint8) head);

  return length <= 4 ? 1 + length : 1;
}

/* Looks at five bytes whatever the size, which the reader's padding allows. */
static inline gint64
decode_long (const guint8 *data)
{
  gint64 head = data[0] < 0x80 ? data[0] : data[0] - 0x100;
  guint64 range;
  gint64 low;

  if (ABS (head) > 4)
    return head > 0 ? head - 5 : head + 5;

  range = G_GUINT64_CONSTANT (1) << (8 * ABS (head));
  low = ember_load_le (data + 1, 4) & (range - 1);
  return head >= 0 ? low : low - (gint64) range;
}

static gint64
read_long (Parser *self)
{
  gsize size = ember_reader_fill (self->reader, 1) > 0 ? get_long_size (*self->reader->next) : 1;
  const guint8 *data = take (self, size);

  return data != NULL ? decode_long (data) : 0;
}

static guint64
read_count (Parser *self)
{
  gint64 count = read_long (self);

  if (count < 0)
    fail (self, EMBER_ERROR_DAMAGED, _ ("a length is negative"));
  return MAX (count, 0);
}

static EmberSlice
read_bytes (Parser *self)
{
  guint64 length = read_count (self);
  const guint8 *data = take (self, length);

  return data != NULL ? (EmberSlice){ (const char *) data, length } : (EmberSlice){ "", 0 };
}

static inline void
number_object (Parser *self, guint32 entry)
{
  guint32 *objects = ember_buffer_ensure (&self->objects, (self->n_objects + 1) * sizeof entry);

  objects[self->n_objects++] = entry;
}

static Open *
get_innermost (Parser *self)
{
  return self->open->len > 0 ? &g_array_index (self->open, Open, self->open->len - 1) : NULL;
}

static void
await (Parser *self, guint32 index, guint64 n_values, Step step)
{
  Open open = { .index = index, .step = step, .n_awaited = n_values };

  g_array_append_val (self->open, open);
}

static void
open_object (Parser *self, EmberRubyType type, guint64 n_values, Step step)
{
  guint32 index = ember_ruby_open (self->document, type);

  number_object (self, index);
  await (self, index, n_values, step);
}

/* Nearly all of a large dump passes through here. FALSE, with nothing consumed, unless an integer of up to 63
 * bits comes next in the form that Ruby writes. */
static inline gboolean
pack_integer (Parser *self)
{
  gsize available = ember_reader_fill (self->reader, MAX_PLAIN_INTEGER_SIZE);
  const guint8 *data = self->reader->next;
  gint64 integer;
  gsize size;

  if (data[0] == 'l' && data[1] == '+' && data[2] >= 6 && data[2] <= 9)
    {
      guint n_words = data[2] - 5;

      integer = (gint64) (ember_load_le (data + 3, 8) & (G_MAXUINT64 >> (64 - 16 * n_words)));
      size = 3 + 2 * n_words;
      if (integer < 0 || size > available)
        return FALSE;
      number_object (self, PACKED | self->document->n_integers);
    }
  else if (data[0] == 'i' && 1 + get_long_size (data[1]) <= available)
    {
      integer = decode_long (data + 1);
      size = 1 + get_long_size (data[1]);
    }
  else
    return FALSE;

  self->reader->next += size;
  ember_ruby_pack (self->document, integer);
  return TRUE;
}

static void
read_array (Parser *self)
{
  EmberRubyDocument *document = self->document;
  guint64 n_left = read_count (self);
  guint32 index = ember_ruby_open (document, EMBER_RUBY_INTEGERS);

  number_object (self, index);
  while (n_left > 0 && document->n_integers < EMBER_RUBY_MAX_VALUES && pack_integer (self))
    n_left--;

  if (n_left > 0)
    ember_ruby_unpack (document);
  await (self, index, n_left, THEN_CLOSE);
}

static guint32
add_big_integer (Parser *self, const guint8 *magnitude, gsize size, gboolean is_negative)
{
  g_autofree guint8 *rest = g_memdup2 (magnitude, size);
  g_autoptr (GString) digits = g_string_new (NULL);

  while (size > 0)
    {
      guint remainder = 0;

      for (gsize i = size; i-- > 0;)
        {
          remainder = remainder << 8 | rest[i];
          rest[i] = remainder / 10;
          remainder %= 10;
        }

      g_string_prepend_c (digits, '0' + remainder);
      size -= rest[size - 1] == 0;
    }

  if (is_negative)
    g_string_prepend_c (digits, '-');
  return ember_ruby_add_text (self->document, EMBER_RUBY_BIG_INTEGER,
                              (EmberSlice){ digits->str, digits->len });
}

static guint32
add_float (Parser *self, double real)
{
  return ember_ruby_add (self->document, (EmberRubyValue){ .type = EMBER_RUBY_FLOAT, .real = real });
}

static guint32
read_bignum (Parser *self)
{
  int sign = read_byte (self) == '-' ? -1 : 1;
  gsize size = 2 * read_count (self);
  const guint8 *magnitude = take (self, size);

  if (magnitude == NULL)
    return ember_ruby_open (self->document, EMBER_RUBY_NIL);

  while (size > 0 && magnitude[size - 1] == 0)
    size--;

  if (size < 8 || (size == 8 && magnitude[7] < 0x80))
    return ember_ruby_add_integer (self->document, sign * (gint64) ember_load_le (magnitude, size));
  if (size <= EMBER_RUBY_MAX_BIG_BYTES)
    return add_big_integer (self, magnitude, size, sign < 0);
  return add_float (self, sign * HUGE_VAL);
}

static guint32
read_float (Parser *self)
{
  g_autofree char *text = ember_slice_dup (read_bytes (self));

  return add_float (self, g_ascii_strtod (text, NULL));
}

static void
read_link (Parser *self, const guint32 *table, gsize n_entries)
{
  EmberRubyDocument *document = self->document;
  guint64 number = read_count (self);

  if (number >= n_entries)
    fail (self, EMBER_ERROR_DAMAGED, _ ("a link points to nothing"));
  else if (table[number] & PACKED)
    ember_ruby_add_integer (document, document->integers[table[number] & ~PACKED]);
  else
    ember_ruby_add (document, (EmberRubyValue){ .type = EMBER_RUBY_ALIAS,
                                                .distance = (gint64) table[number] - document->n_values });
}

/* What a class dumps by itself, such as a time, is numbered only once its variables are read. */
static void
read_user_defined (Parser *self)
{
  Open *outer = get_innermost (self);
  guint32 index = ember_ruby_open (self->document, EMBER_RUBY_OBJECT);

  if (outer != NULL && outer->step == THEN_READ_VARIABLES)
    outer->numbers_inner = TRUE;
  else
    number_object (self, index);

  await (self, index, 1, THEN_SKIP_BYTES);
}

static void
read_value (Parser *self)
{
  EmberRubyDocument *document = self->document;
  guint8 tag = read_byte (self);
  guint32 index;

  switch (tag)
    {
    case '0':
      ember_ruby_open (document, EMBER_RUBY_NIL);
      break;
    case 'T':
    case 'F':
      ember_ruby_open (document, tag == 'T' ? EMBER_RUBY_TRUE : EMBER_RUBY_FALSE);
      break;
    case 'i':
      ember_ruby_add_integer (document, read_long (self));
      break;
    case 'l':
      number_object (self, read_bignum (self));
      break;
    case 'f':
      number_object (self, read_float (self));
      break;
    case ':':
      index = ember_ruby_add_text (document, EMBER_RUBY_SYMBOL, read_bytes (self));
      g_array_append_val (self->symbols, index);
      break;
    case ';':
      read_link (self, (gconstpointer) self->symbols->data, self->symbols->len);
      break;
    case '@':
      read_link (self, self->objects.data, self->n_objects);
      break;
    case '"':
    case 'c':
    case 'm':
    case 'M':
    case '/':
      number_object (self, ember_ruby_add_text (document, EMBER_RUBY_STRING, read_bytes (self)));
      if (tag == '/')
        read_byte (self);
      break;
    case '[':
      read_array (self);
      break;
    case '{':
    case '}':
      open_object (self, EMBER_RUBY_HASH, 2 * read_count (self) + (tag == '}'), THEN_CLOSE);
      break;
    case 'o':
    case 'S':
      open_object (self, EMBER_RUBY_OBJECT, 1, THEN_READ_FIELDS);
      break;
    case 'U':
    case 'd':
      open_object (self, EMBER_RUBY_OBJECT, 2, THEN_CLOSE);
      break;
    case 'u':
      read_user_defined (self);
      break;
    case 'I':
      await (self, ember_ruby_open (document, EMBER_RUBY_NIL), 1, THEN_READ_VARIABLES);
      break;
    case 'C':
    case 'e':
      await (self, ember_ruby_open (document, EMBER_RUBY_NIL), 2, THEN_UNWRAP);
      break;
    default:
      fail (self, EMBER_ERROR_DAMAGED, _ ("a value is of no known type"));
    }
}

/* Text that cannot be converted stays as it is. */
static void
convert_text (Parser *self, const EmberRubyValue *text, const char *encoding)
{
  gsize length = 0;
  g_autofree char *converted = g_convert (text->text, text->length, "UTF-8", encoding, NULL, &length, NULL);

  if (converted != NULL)
    ember_ruby_set_text (self->document, text - self->document->values, (EmberSlice){ converted, length });
}

/* A wrapper is nil until its contents are whole. Then it stands for the value that @iter is at. */
static const EmberRubyValue *
unwrap (EmberRubyValue *wrapper, EmberRubyIter *iter)
{
  const EmberRubyValue *inner = ember_ruby_next (iter);

  wrapper->type = EMBER_RUBY_ALIAS;
  wrapper->distance = inner - wrapper;
  return inner;
}

static void
apply_variables (Parser *self, EmberRubyValue *wrapper)
{
  EmberRubyIter iter = ember_ruby_iterate (wrapper);
  const EmberRubyValue *inner = unwrap (wrapper, &iter);
  const EmberRubyValue *key;
  const EmberRubyValue *value;

  if (inner < wrapper || !ember_ruby_is_text (inner))
    return;

  while (ember_ruby_next_pair (&iter, &key, &value))
    if (ember_ruby_is_text (key) && g_str_equal (key->text, "encoding") && ember_ruby_is_text (value))
      {
        convert_text (self, inner, value->text);
        return;
      }
}

static void
take_step (Parser *self, Open *open)
{
  EmberRubyValue *value = &self->document->values[open->index];
  EmberRubyIter iter;

  ember_ruby_close (self->document, open->index);

  switch (open->step)
    {
    case THEN_READ_FIELDS:
    case THEN_READ_VARIABLES:
      open->n_awaited = 2 * read_count (self);
      open->step = open->step == THEN_READ_FIELDS ? THEN_CLOSE : THEN_APPLY_VARIABLES;
      return;
    case THEN_APPLY_VARIABLES:
      apply_variables (self, value);
      if (open->numbers_inner)
        number_object (self, open->index + 1);
      break;
    case THEN_UNWRAP:
      iter = ember_ruby_iterate (value);
      ember_ruby_next (&iter);
      unwrap (value, &iter);
      break;
    case THEN_SKIP_BYTES:
      read_bytes (self);
      break;
    case THEN_CLOSE:
      break;
    }

  g_array_set_size (self->open, self->open->len - 1);
}

/* Leaves out a value that could not be read to its end. */
static void
read_whole_value (Parser *self)
{
  guint32 n_values = self->document->n_values;
  guint n_open = self->open->len;

  if (n_values >= EMBER_RUBY_MAX_VALUES)
    fail (self, EMBER_ERROR_LIMIT, _ ("there are more values than can be held"));

  read_value (self);
  if (self->error != NULL)
    {
      self->document->n_values = n_values;
      g_array_set_size (self->open, n_open);
    }
}

gboolean
ember_marshal_read (EmberReader *reader, EmberRubyDocument *document, GError **error)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Open));
  g_autoptr (GArray) symbols = g_array_new (FALSE, FALSE, sizeof (guint32));
  Parser parser = { reader, document, open, symbols };
  Open *innermost;

  take (&parser, strlen (EMBER_MARSHAL_MAGIC));
  read_whole_value (&parser);

  while (parser.error == NULL && (innermost = get_innermost (&parser)) != NULL)
    if (innermost->n_awaited == 0)
      take_step (&parser, innermost);
    else
      {
        innermost->n_awaited--;
        read_whole_value (&parser);
      }

  for (; (innermost = get_innermost (&parser)) != NULL; g_array_set_size (open, open->len - 1))
    ember_ruby_cut (document, innermost->index);
  ember_buffer_clear (&parser.objects);

  if (parser.error == NULL)
    return TRUE;

  g_propagate_error (error, parser.error);
  return FALSE;
}
