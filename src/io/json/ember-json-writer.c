/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-writer.h"

#include "ember-text.h"

#define MAX_DEPTH_WITH_LINES 2

static void
begin_line (EmberJsonWriter *self, guint depth)
{
  ember_output_write (self->output, "\n    ", 1 + 2 * depth);
}

static void
begin_item (EmberJsonWriter *self, const char *key)
{
  if (self->has_items)
    ember_output_puts (self->output, self->depth > MAX_DEPTH_WITH_LINES ? ", " : ",");
  if (self->depth > 0 && self->depth <= MAX_DEPTH_WITH_LINES)
    begin_line (self, self->depth);
  self->has_items = TRUE;

  if (key == NULL)
    return;

  ember_output_putc (self->output, '"');
  ember_output_puts (self->output, key);
  ember_output_write (self->output, "\": ", 3);
}

static void
begin_container (EmberJsonWriter *self, const char *key, char bracket)
{
  begin_item (self, key);
  ember_output_putc (self->output, bracket);
  self->depth++;
  self->has_items = FALSE;
}

static void
end_container (EmberJsonWriter *self, char bracket)
{
  if (self->has_items && self->depth <= MAX_DEPTH_WITH_LINES)
    begin_line (self, self->depth - 1);

  ember_output_putc (self->output, bracket);
  self->has_items = TRUE;
  if (--self->depth == 0)
    ember_output_putc (self->output, '\n');
}

void
ember_json_begin_object (EmberJsonWriter *self, const char *key)
{
  begin_container (self, key, '{');
}

void
ember_json_end_object (EmberJsonWriter *self)
{
  end_container (self, '}');
}

void
ember_json_begin_array (EmberJsonWriter *self, const char *key)
{
  begin_container (self, key, '[');
}

void
ember_json_end_array (EmberJsonWriter *self)
{
  end_container (self, ']');
}

/* JSON allows the controls beyond C0 as they are, but a terminal would obey them. */
static void
write_escaped (EmberOutput *output, const char *text)
{
  const char *pending = text;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = (guchar) *text < 0x80 ? (gunichar) *text : g_utf8_get_char (text);
      gboolean is_control = ember_text_is_control (character);

      if (!is_control && character != '"' && character != '\\')
        continue;

      ember_output_write (output, pending, text - pending);
      ember_output_printf (output, is_control ? "\\u%04x" : "\\%c", character);
      pending = g_utf8_next_char (text);
    }

  ember_output_write (output, pending, text - pending);
}

void
ember_json_put_string (EmberJsonWriter *self, const char *key, const char *text)
{
  g_autofree char *repaired = NULL;

  if (text == NULL)
    {
      ember_json_put_null (self, key);
      return;
    }

  if (!g_utf8_validate (text, -1, NULL))
    text = repaired = g_utf8_make_valid (text, -1);

  begin_item (self, key);
  ember_output_putc (self->output, '"');
  write_escaped (self->output, text);
  ember_output_putc (self->output, '"');
}

void
ember_json_put_known (EmberJsonWriter *self, const char *key, const char *text)
{
  ember_json_put_string (self, key, text != NULL && *text != '\0' ? text : NULL);
}

void
ember_json_put_strings (EmberJsonWriter *self, const char *key, const GPtrArray *texts)
{
  ember_json_begin_array (self, key);
  for (guint i = 0; i < texts->len; i++)
    ember_json_put_string (self, NULL, g_ptr_array_index (texts, i));
  ember_json_end_array (self);
}

static void
put_literal (EmberJsonWriter *self, const char *key, const char *literal)
{
  begin_item (self, key);
  ember_output_puts (self->output, literal);
}

void
ember_json_put_integer (EmberJsonWriter *self, const char *key, gint64 value)
{
  char digits[24];

  g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, value);
  put_literal (self, key, digits);
}

void
ember_json_put_integer_if (EmberJsonWriter *self, const char *key, gboolean is_known, gint64 value)
{
  if (is_known)
    ember_json_put_integer (self, key, value);
  else
    ember_json_put_null (self, key);
}

void
ember_json_put_boolean (EmberJsonWriter *self, const char *key, gboolean value)
{
  put_literal (self, key, value ? "true" : "false");
}

void
ember_json_put_null (EmberJsonWriter *self, const char *key)
{
  put_literal (self, key, "null");
}

void
ember_json_take_number (EmberJsonWriter *self, const char *key, char *number)
{
  put_literal (self, key, number != NULL ? number : "null");
  g_free (number);
}
