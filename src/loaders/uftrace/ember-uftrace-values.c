/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-values.h"

#include <math.h>

/* Each item is padded to the first, and all together to the second. */
#define ITEM_ALIGNMENT 4
#define RECORD_ALIGNMENT 8
#define LENGTH_SIZE 2

#define NULL_STRING "\xff\xff\xff\xff"

/* The 80 bits of x86's long double: a 64-bit mantissa, then a sign and an exponent. */
#define EXTENDED_SIZE 10
#define EXTENDED_BIAS (16383 + 63)

static inline gsize
align (gsize size, gsize alignment)
{
  return (size + alignment - 1) / alignment * alignment;
}

static void
print_integer (const EmberUftraceInfo *info, const EmberUftraceItem *item, const guint8 *bytes, char *text,
               gsize size)
{
  guint64 bits = ember_uftrace_load (info, bytes, item->size);
  gint64 value = ember_uftrace_load_signed (info, bytes, item->size);
  char format = item->format;

  /* An enum is an int, whatever the size of its register. Without a type, a register is taken for an int too,
   * which leaves the upper half 0, or else for an address. */
  if (format == 'e' || (format == 'd' && value > G_MAXUINT32 - G_MAXUINT16 && value <= G_MAXUINT32))
    value = (gint32) value;
  else if (format == 'd' && (value > G_MAXUINT32 || value < G_MININT32))
    format = 'x';

  if (format == 'x' || format == 'p')
    g_snprintf (text, size, "%#" G_GINT64_MODIFIER "x", bits);
  else if (format == 'o')
    g_snprintf (text, size, "%#" G_GINT64_MODIFIER "o", bits);
  else if (format == 'u')
    g_snprintf (text, size, "%" G_GUINT64_FORMAT, bits);
  else if (format == 'c')
    g_snprintf (text, size, g_ascii_isprint (bits) ? "%c" : "\\x%02x", (guint8) bits);
  else
    g_snprintf (text, size, "%" G_GINT64_FORMAT, value);
}

static void
print_float (const EmberUftraceInfo *info, guint n_bytes, const guint8 *bytes, char *text, int size)
{
  guint64 bits = ember_uftrace_load (info, bytes, MIN (n_bytes, sizeof bits));
  guint32 low_bits = bits;
  double value;
  float single;

  memcpy (&value, &bits, sizeof value);
  memcpy (&single, &low_bits, sizeof single);
  if (n_bytes == EXTENDED_SIZE)
    {
      int top = (int) ember_uftrace_load (info, bytes + sizeof bits, 2);

      value = ldexp (top > G_MAXINT16 ? -(double) bits : (double) bits, (top & G_MAXINT16) - EXTENDED_BIAS);
    }

  if (n_bytes == sizeof single)
    g_ascii_formatd (text, size, "%.7g", single);
  else
    g_ascii_formatd (text, size, "%.15g", value);
}

/* A structure gets no label, since the recording does not tell its members. */
static void
add_number (const EmberUftraceInfo *info, const EmberUftraceItem *item, const guint8 *bytes,
            EmberLabelWriter *labels)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  guint size = item->size;

  if (item->format == 'f' && (size == 4 || size == 8 || size == EXTENDED_SIZE))
    print_float (info, size, bytes, text, sizeof text);
  else if (item->format != 'f' && item->format != 't' && (size == 1 || size == 2 || size == 4 || size == 8))
    print_integer (info, item, bytes, text, sizeof text);
  else
    return;

  ember_label_writer_add (labels, item->name, -1, text, -1);
}

static void
add_string (const EmberUftraceItem *item, EmberSlice text, EmberLabelWriter *labels)
{
  if (ember_slice_equal (text, NULL_STRING))
    ember_label_writer_add (labels, item->name, -1, "NULL", -1);
  else
    ember_label_writer_add (labels, item->name, -1, text.text, strnlen (text.text, text.length));
}

/* A length and that many bytes, padded to @alignment. Its text is NULL if the file ends first. */
static EmberSlice
take_counted (const EmberUftraceInfo *info, EmberReader *reader, gsize alignment)
{
  const guint8 *bytes;
  gsize length;

  if (ember_reader_fill (reader, LENGTH_SIZE) < LENGTH_SIZE)
    return (EmberSlice){ 0 };

  length = ember_uftrace_load (info, reader->next, LENGTH_SIZE);
  bytes = ember_reader_take (reader, align (LENGTH_SIZE + length, alignment));
  return (EmberSlice){ bytes != NULL ? (const char *) bytes + LENGTH_SIZE : NULL, length };
}

static gboolean
read_item (const EmberUftraceInfo *info, EmberReader *reader, const EmberUftraceItem *item,
           EmberLabelWriter *labels)
{
  const guint8 *bytes;

  if (item->format == 's')
    {
      EmberSlice text = take_counted (info, reader, ITEM_ALIGNMENT);

      if (text.text != NULL)
        add_string (item, text, labels);
      return text.text != NULL;
    }

  bytes = ember_reader_take (reader, align (item->size, ITEM_ALIGNMENT));
  if (bytes != NULL)
    add_number (info, item, bytes, labels);
  return bytes != NULL;
}

EmberSlice
ember_uftrace_take_event_data (const EmberUftraceInfo *info, EmberReader *reader)
{
  return take_counted (info, reader, RECORD_ALIGNMENT);
}

gboolean
ember_uftrace_read_items (const EmberUftraceInfo *info, EmberReader *reader, const GArray *layout,
                          EmberLabelWriter *labels)
{
  guint64 start = ember_reader_get_offset (reader);
  gsize size;

  for (guint i = 0; i < layout->len; i++)
    if (!read_item (info, reader, &g_array_index (layout, EmberUftraceItem, i), labels))
      return FALSE;

  size = ember_reader_get_offset (reader) - start;
  return ember_reader_take (reader, align (size, RECORD_ALIGNMENT) - size) != NULL;
}
