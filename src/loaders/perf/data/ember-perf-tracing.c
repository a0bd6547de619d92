/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-tracing.h"

#include "ember-words.h"

#define MAGIC "\027\010Dtracing"

/* The fields that every tracepoint has say nothing about it. */
#define COMMON_PREFIX "common_"

typedef enum
{
  PLACE_FIXED,
  PLACE_FROM_START, /* the field holds an offset from the data's start, and above it a size */
  PLACE_FROM_FIELD, /* likewise, from the field's end */
} Place;

typedef struct
{
  char *name;
  guint32 offset;
  guint32 size;
  guint32 element_size; /* 0 unless it is an array */
  Place place;
  gboolean is_signed;
  gboolean is_pointer;
  gboolean is_text;
} Field;

struct _EmberPerfLayout
{
  char *name;
  GArray *fields;
};

struct _EmberPerfTracing
{
  GHashTable *by_id;
};

static void
field_clear (gpointer data)
{
  g_free (((Field *) data)->name);
}

static void
layout_free (gpointer data)
{
  EmberPerfLayout *self = data;

  g_array_unref (self->fields);
  g_free (self->name);
  g_free (self);
}

EmberPerfTracing *
ember_perf_tracing_new (void)
{
  EmberPerfTracing *self = g_new (EmberPerfTracing, 1);

  self->by_id = g_hash_table_new_full (NULL, NULL, NULL, layout_free);
  return self;
}

void
ember_perf_tracing_free (EmberPerfTracing *self)
{
  g_hash_table_unref (self->by_id);
  g_free (self);
}

/* The number of the next "key:NUMBER;". */
static guint32
take_number (EmberSlice *line)
{
  EmberSlice value = ember_slice_take_field (line, ';');
  guint64 number;

  ember_slice_take_field (&value, ':');
  return ember_slice_to_unsigned (value, 10, &number) ? MIN (number, G_MAXUINT16) : 0;
}

static gboolean
contains (EmberSlice text, const char *part)
{
  return memmem (text.text, text.length, part, strlen (part)) != NULL;
}

/* "char comm[16]; offset:8; size:16; signed:0;", or "__data_loc char[] filename; …". */
static Field
parse_field (EmberSlice line)
{
  EmberSlice type = ember_slice_take_field (&line, ';');
  const char *space = memrchr (type.text, ' ', type.length);
  EmberSlice bound = space != NULL ? ember_slice_between (space + 1, ember_slice_get_end (type)) : type;
  Field field = { 0 };
  guint64 count;

  type.length -= bound.length;
  field.name = ember_slice_dup (ember_slice_take_field (&bound, '['));
  field.offset = take_number (&line);
  field.size = take_number (&line);
  field.is_signed = take_number (&line) != 0;
  field.is_pointer = contains (type, "*");

  if (ember_take_prefix (&type, "__data_loc "))
    field.place = PLACE_FROM_START;
  else if (ember_take_prefix (&type, "__rel_loc "))
    field.place = PLACE_FROM_FIELD;

  if (field.place != PLACE_FIXED || bound.length > 0)
    field.element_size = 1;
  if (ember_slice_to_unsigned (ember_slice_take_field (&bound, ']'), 10, &count) && count > 0)
    field.element_size = CLAMP (field.size / count, 1, 8);

  ember_take_prefix (&type, "const ");
  field.is_text = field.element_size == 1 && ember_slice_has_prefix (type, "char");
  return field;
}

static void
add_layout (EmberPerfTracing *self, EmberSlice system, EmberSlice text)
{
  EmberPerfLayout *layout = g_new (EmberPerfLayout, 1);
  EmberSlice name = { "", 0 };
  guint64 id = G_MAXUINT64;

  layout->fields = g_array_new (FALSE, FALSE, sizeof (Field));
  g_array_set_clear_func (layout->fields, field_clear);

  while (text.length > 0)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&text, '\n'));

      if (ember_take_prefix (&line, "name: "))
        name = line;
      else if (ember_take_prefix (&line, "ID: "))
        ember_slice_to_unsigned (line, 10, &id);
      else if (ember_take_prefix (&line, "field:") && layout->fields->len < EMBER_MAX_LABELS)
        {
          Field field = parse_field (line);

          g_array_append_val (layout->fields, field);
        }
    }

  /* Events may already point at a layout, so the first stays. */
  layout->name = g_strdup_printf ("%.*s:%.*s", (int) MIN (system.length, G_MAXUINT8), system.text,
                                  (int) MIN (name.length, G_MAXUINT8), name.text);
  if (g_hash_table_contains (self->by_id, GSIZE_TO_POINTER (id)))
    layout_free (layout);
  else
    g_hash_table_insert (self->by_id, GSIZE_TO_POINTER (id), layout);
}

static EmberSlice
take_file (EmberCursor *bytes)
{
  return ember_cursor_take_slice (bytes, ember_cursor_read_le (bytes, 8));
}

static void
read_system (EmberPerfTracing *self, EmberSlice system, EmberCursor *bytes)
{
  for (guint64 count = ember_cursor_read_le (bytes, 4); count > 0 && !bytes->overrun; count--)
    add_layout (self, system, take_file (bytes));
}

void
ember_perf_tracing_read (EmberPerfTracing *self, EmberCursor bytes)
{
  if (!ember_slice_equal (ember_cursor_take_slice (&bytes, strlen (MAGIC)), MAGIC))
    return;

  /* The version; the byte order and the sizes of a long and a page; the files header_page and header_event.
   */
  ember_take_c_string (&bytes);
  ember_cursor_take (&bytes, 6);
  for (guint i = 0; i < 2; i++)
    {
      ember_take_c_string (&bytes);
      take_file (&bytes);
    }

  read_system (self, (EmberSlice){ "ftrace", strlen ("ftrace") }, &bytes);
  for (guint64 count = ember_cursor_read_le (&bytes, 4); count > 0 && !bytes.overrun; count--)
    read_system (self, ember_take_c_string (&bytes), &bytes);
}

const EmberPerfLayout *
ember_perf_tracing_find (const EmberPerfTracing *self, guint64 id)
{
  return g_hash_table_lookup (self->by_id, GSIZE_TO_POINTER (id));
}

const char *
ember_perf_layout_get_name (const EmberPerfLayout *self)
{
  return self->name;
}

static gboolean
find_bytes (const Field *field, EmberSlice data, EmberSlice *bytes)
{
  guint64 offset = field->offset;
  guint64 size = field->size;

  if (field->place != PLACE_FIXED && size == 4 && offset + size <= data.length)
    {
      guint64 word = ember_load_le ((const guint8 *) data.text + offset, 4);

      offset = (word & G_MAXUINT16) + (field->place == PLACE_FROM_FIELD ? offset + size : 0);
      size = word >> 16;
    }

  if (offset + size > data.length)
    return FALSE;

  /* An array without a size has the rest. */
  *bytes = (EmberSlice){ data.text + offset, field->size > 0 ? size : data.length - offset };
  return TRUE;
}

guint64
ember_perf_layout_get_integer (const EmberPerfLayout *self, const char *field, EmberSlice data)
{
  EmberSlice bytes;

  for (guint i = 0; i < self->fields->len; i++)
    if (g_str_equal (g_array_index (self->fields, Field, i).name, field)
        && find_bytes (&g_array_index (self->fields, Field, i), data, &bytes))
      return ember_load_le ((const guint8 *) bytes.text, MIN (bytes.length, 8));

  return 0;
}

static void
append_integer (GString *text, const Field *field, const char *bytes, gsize size)
{
  guint64 value = ember_load_le ((const guint8 *) bytes, size);
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * size - 1);

  if (field->is_pointer)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", value);
  else if (field->is_signed)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, (gint64) ((value ^ sign) - sign));
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT, value);
}

/* An array, and any other value that is no integer, is written as in JSON. */
static void
append_value (GString *text, const Field *field, EmberSlice bytes)
{
  gsize step = MAX (field->element_size, 1);

  if (field->is_text)
    {
      bytes = ember_slice_take_field (&bytes, '\0');
      g_string_append_len (text, bytes.text, bytes.length);
    }
  else if (field->element_size == 0 && bytes.length > 0 && bytes.length <= 8)
    append_integer (text, field, bytes.text, bytes.length);
  else
    {
      g_string_append_c (text, '[');
      for (gsize i = 0; i + step <= bytes.length; i += step)
        append_integer (g_string_append (text, i > 0 ? "," : ""), field, bytes.text + i, step);
      g_string_append_c (text, ']');
    }
}

const EmberLabels *
ember_perf_layout_make_labels (const EmberPerfLayout *self, EmberSlice data, EmberLabelWriter *writer)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->fields->len; i++)
    {
      const Field *field = &g_array_index (self->fields, Field, i);
      EmberSlice bytes;

      if (g_str_has_prefix (field->name, COMMON_PREFIX) || !find_bytes (field, data, &bytes))
        continue;

      append_value (g_string_truncate (text, 0), field, bytes);
      ember_label_writer_add (writer, field->name, -1, text->str, text->len);
    }

  return ember_label_writer_finish (writer);
}
