/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ruby-json.h"

#include <glib/gi18n.h>

#include "ember-json-mend.h"

/* Inside the dump and its hash of frames. */
#define FRAME_DEPTH 3

typedef struct
{
  EmberJson *json;
  EmberRubyDocument *document;
  GArray *open; /* guint32: the values, the innermost last */
  guint n_open_arrays;
  guint frame_mark;
} Parser;

static gboolean
to_integer (EmberSlice digits, gboolean is_negative, gint64 *integer)
{
  guint64 magnitude;

  if (!ember_slice_to_unsigned (digits, 10, &magnitude) || magnitude > G_MAXINT64)
    return FALSE;

  *integer = is_negative ? -(gint64) magnitude : (gint64) magnitude;
  return TRUE;
}

static void
add_key (Parser *self, EmberSlice key)
{
  gint64 integer;

  if (self->n_open_arrays > 0)
    ember_ruby_add_text (self->document, EMBER_RUBY_STRING, key);
  else if (to_integer (key, FALSE, &integer))
    ember_ruby_add_integer (self->document, integer);
  else
    ember_ruby_add_text (self->document, EMBER_RUBY_SYMBOL, key);
}

static void
add_wide_number (Parser *self, EmberSlice number, gsize n_digits)
{
  g_autofree char *text = ember_slice_dup (number);

  if (n_digits > 0 && n_digits <= 2 * EMBER_RUBY_MAX_BIG_BYTES
      && strspn (text + number.length - n_digits, "0123456789") == n_digits)
    ember_ruby_add_text (self->document, EMBER_RUBY_BIG_INTEGER, number);
  else
    ember_ruby_add (self->document,
                    (EmberRubyValue){ .type = EMBER_RUBY_FLOAT, .real = g_ascii_strtod (text, NULL) });
}

static void
read_number (Parser *self, gboolean is_packing)
{
  EmberSlice number;
  EmberSlice digits;
  gboolean is_negative;
  gint64 integer;

  if (!ember_json_read_number (self->json, &number))
    return;

  is_negative = ember_slice_has_prefix (number, "-");
  digits = (EmberSlice){ number.text + is_negative, number.length - is_negative };

  if (!to_integer (digits, is_negative, &integer))
    {
      if (is_packing)
        ember_ruby_unpack (self->document);
      add_wide_number (self, number, digits.length);
    }
  else if (is_packing)
    ember_ruby_pack (self->document, integer);
  else
    ember_ruby_add_integer (self->document, integer);
}

static void
open_value (Parser *self, EmberRubyType type)
{
  guint32 index = ember_ruby_open (self->document, type);

  g_array_append_val (self->open, index);
  self->n_open_arrays += type != EMBER_RUBY_HASH;
  if (self->open->len == FRAME_DEPTH)
    self->frame_mark = ember_json_mark (self->json);
}

static void
read_value (Parser *self, gboolean is_packing)
{
  EmberJsonType type = ember_json_peek (self->json);
  EmberSlice text;

  if (is_packing && type != EMBER_JSON_NUMBER && type != EMBER_JSON_NONE)
    ember_ruby_unpack (self->document);

  switch (type)
    {
    case EMBER_JSON_OBJECT:
      if (ember_json_enter_object (self->json))
        open_value (self, EMBER_RUBY_HASH);
      break;
    case EMBER_JSON_ARRAY:
      if (ember_json_enter_array (self->json))
        open_value (self, EMBER_RUBY_INTEGERS);
      break;
    case EMBER_JSON_STRING:
      if (ember_json_read_string (self->json, &text))
        ember_ruby_add_text (self->document, EMBER_RUBY_STRING, text);
      break;
    case EMBER_JSON_NUMBER:
      read_number (self, is_packing);
      break;
    case EMBER_JSON_TRUE:
    case EMBER_JSON_FALSE:
      ember_ruby_open (self->document, type == EMBER_JSON_TRUE ? EMBER_RUBY_TRUE : EMBER_RUBY_FALSE);
      ember_json_skip (self->json);
      break;
    case EMBER_JSON_NULL:
      ember_ruby_open (self->document, EMBER_RUBY_NIL);
      ember_json_skip (self->json);
      break;
    case EMBER_JSON_NONE:
      break;
    }
}

/* Across a gap, the name may be that of one frame and the counts those of another. */
static void
note_damage_of_frame (Parser *self, EmberRubyValue *frame)
{
  EmberJsonDamage damage = ember_json_get_damage_since (self->json, self->frame_mark);

  frame->is_cut = damage != EMBER_JSON_INTACT;
  if (damage == EMBER_JSON_GAP)
    frame->type = EMBER_RUBY_NIL;
}

/* Reads the next member of the innermost open value, or closes that. */
static void
read_member (Parser *self)
{
  guint32 index = g_array_index (self->open, guint32, self->open->len - 1);
  EmberRubyType type = self->document->values[index].type;
  EmberSlice key;

  if (type == EMBER_RUBY_HASH && ember_json_next_key (self->json, &key))
    {
      add_key (self, key);
      read_value (self, FALSE);
    }
  else if (type != EMBER_RUBY_HASH && ember_json_next_item (self->json))
    read_value (self, type == EMBER_RUBY_INTEGERS);
  else if (ember_json_get_status (self->json) == EMBER_JSON_OK)
    {
      ember_ruby_close (self->document, index);

      if (self->open->len == FRAME_DEPTH)
        note_damage_of_frame (self, &self->document->values[index]);

      g_array_set_size (self->open, self->open->len - 1);
      self->n_open_arrays -= type != EMBER_RUBY_HASH;
    }
}

static void
cut_open_values (Parser *self)
{
  for (guint i = 0; i < self->open->len; i++)
    {
      guint32 index = g_array_index (self->open, guint32, i);
      EmberRubyValue *value = &self->document->values[index];

      /* The last number may have lost some of its digits. */
      if (value->type == EMBER_RUBY_INTEGERS && value->length > 0)
        value->length--;
      ember_ruby_cut (self->document, index);
    }
}

gboolean
ember_ruby_json_read (EmberJson *json, EmberRubyDocument *document, GError **error)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  Parser parser = { json, document, open };

  read_value (&parser, FALSE);
  while (open->len > 0 && ember_json_get_status (json) == EMBER_JSON_OK
         && MAX (document->n_values, document->n_integers) < EMBER_RUBY_MAX_VALUES)
    read_member (&parser);

  cut_open_values (&parser);
  if (!ember_json_check (json, error))
    return FALSE;
  if (open->len > 0)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("There are more values than can be held"));

  return TRUE;
}
