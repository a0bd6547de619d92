/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pprof-message.h"

#define POLL_EVERY_FIELDS 65536

static gboolean
holds_message (guint64 number)
{
  return number < EMBER_PPROF_STRING || number == EMBER_PPROF_PERIOD_TYPE;
}

static gboolean
has_right_type (const EmberProtobufField *field)
{
  if (field->number == EMBER_PPROF_COMMENT || field->number >= EMBER_PPROF_N_FIELDS)
    return TRUE;

  return field->has_bytes == (holds_message (field->number) || field->number == EMBER_PPROF_STRING);
}

/* These say something about the profile as a whole. The samples can be shown without them. */
static gboolean
is_optional (const EmberProtobufField *field)
{
  return field->number > EMBER_PPROF_STRING;
}

/* A sample type has two integers and nothing else, which tells it from the packets of a Perfetto trace. */
static gboolean
is_well_formed (const EmberProtobufField *outer)
{
  EmberCursor cursor = ember_cursor_over (outer->bytes.text, outer->bytes.length);
  guint64 last_number = outer->number == EMBER_PPROF_SAMPLE_TYPE ? 3 : EMBER_PPROF_N_FIELDS;
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.number > last_number || (outer->number == EMBER_PPROF_SAMPLE_TYPE && field.has_bytes))
      return FALSE;

  return !cursor.overrun;
}

gboolean
ember_pprof_recognize (EmberSlice head)
{
  /* Without a sample type in sight, it takes so many other messages. */
  const guint enough_messages = 64;
  EmberCursor cursor = ember_cursor_over (head.text, head.length);
  gboolean has_sample_type = FALSE;
  guint n_messages = 0;
  guint n_strings = 0;
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    {
      if (has_sample_type && is_optional (&field) && !has_right_type (&field))
        continue;
      if (!has_right_type (&field) || (holds_message (field.number) && !is_well_formed (&field)))
        return FALSE;
      if (field.number == EMBER_PPROF_STRING && n_strings++ == 0 && field.bytes.length > 0)
        return FALSE;

      has_sample_type |= field.number == EMBER_PPROF_SAMPLE_TYPE && field.bytes.length > 0;
      n_messages += holds_message (field.number) && field.bytes.length > 0;
    }

  return has_sample_type || n_messages + n_strings >= enough_messages;
}

EmberPprofMessage *
ember_pprof_message_new (EmberSlice bytes, EmberJob *job)
{
  EmberPprofMessage *self = g_new0 (EmberPprofMessage, 1);
  EmberCursor cursor = ember_cursor_over (bytes.text, bytes.length);
  EmberProtobufField field;

  for (gsize i = 0; i < EMBER_PPROF_N_FIELDS; i++)
    self->fields[i] = g_array_new (FALSE, FALSE, sizeof (EmberSlice));

  for (gsize count = 1; ember_protobuf_read_field (&cursor, &field); count++)
    {
      if (count % POLL_EVERY_FIELDS == 0 && !ember_job_poll (job))
        break;
      if (!has_right_type (&field) && !is_optional (&field))
        break;

      if (!has_right_type (&field))
        self->n_odd_fields++;
      else if (field.number < EMBER_PPROF_N_FIELDS)
        g_array_append_val (self->fields[field.number], field.bytes);

      self->n_read = bytes.length - ember_cursor_get_remaining (&cursor);
    }

  return self;
}

void
ember_pprof_message_free (EmberPprofMessage *self)
{
  for (gsize i = 0; i < EMBER_PPROF_N_FIELDS; i++)
    g_array_unref (self->fields[i]);
  g_free (self);
}

guint
ember_pprof_message_count (const EmberPprofMessage *self, EmberPprofFieldNumber number)
{
  return self->fields[number]->len;
}

EmberSlice
ember_pprof_message_get (const EmberPprofMessage *self, EmberPprofFieldNumber number, guint64 index)
{
  const GArray *slices = self->fields[number];

  return index < slices->len ? g_array_index (slices, EmberSlice, index) : (EmberSlice){ "", 0 };
}

guint64
ember_pprof_message_get_integer (const EmberPprofMessage *self, EmberPprofFieldNumber number)
{
  EmberSlice last = ember_pprof_message_get (self, number, ember_pprof_message_count (self, number) - 1);
  EmberCursor cursor = ember_cursor_over (last.text, last.length);

  return ember_cursor_read_leb128 (&cursor, FALSE);
}
