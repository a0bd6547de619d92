/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-document.h"

#include <glib/gi18n.h>

#include "ember-damage.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const char *
skip_space (const char *next, const char *end)
{
  while (next < end && g_ascii_isspace (*next))
    next++;
  return next;
}

/* The second token tells JSON from a prompt such as "[me@host ~]$". */
static gboolean
begins_document (const char *first, const char *end)
{
  const char *second;

  if (*first != '{' && *first != '[')
    return FALSE;

  second = skip_space (first + 1, end);
  if (second == end)
    return TRUE;

  return *first == '{' ? *second == '"' || *second == '}' : *second == '{' || *second == ']';
}

gssize
ember_json_document_find_start (EmberSlice head)
{
  const char *end = head.text + head.length;

  for (const char *next = head.text; next != NULL; next = memchr (next, '\n', end - next))
    {
      next = skip_space (next, end);
      if (next == end)
        break;
      if (begins_document (next, end))
        return next - head.text;
    }

  return -1;
}

static EmberJson *
start_scanner (EmberInput *input, EmberReader *text)
{
  gssize start = ember_json_document_find_start (ember_input_get_text_head (input));

  ember_reader_skip (text, MAX (start, 0));
  return ember_json_new (text);
}

EmberJson *
ember_json_document_open (EmberInput *input)
{
  return start_scanner (input, ember_input_open_text (input));
}

EmberJson *
ember_json_document_peek (EmberInput *input)
{
  return start_scanner (input, ember_reader_as_text (ember_input_peek (input)));
}

EmberJson *
ember_json_document_open_stored (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);
  gsize mark_size = ember_slice_has_prefix (head, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  gssize start =
      ember_json_document_find_start ((EmberSlice){ head.text + mark_size, head.length - mark_size });
  EmberReader *reader;

  if (start < 0 || ember_input_is_compressed (input) || memchr (head.text, 0, head.length) != NULL)
    return NULL;

  reader = ember_input_open (input);
  ember_reader_skip (reader, mark_size + start);
  return ember_json_new (reader);
}

gboolean
ember_json_document_finish (EmberJson *json, EmberBuilder *builder, gboolean salvaged, GError **error)
{
  EmberJsonStatus status = ember_json_get_status (json);
  gboolean goes_on = ember_json_peek_byte (json) >= 0;
  gulong offset = ember_json_get_offset (json);

  if (status == EMBER_JSON_TOO_DEEP || (status != EMBER_JSON_OK && !salvaged))
    return ember_json_check (json, error);

  if (status == EMBER_JSON_CUT_SHORT)
    ember_damage_warn ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, offset }, builder, NULL);
  else if (status == EMBER_JSON_MALFORMED)
    ember_builder_warn (builder, _ ("The JSON is malformed at byte %lu. What came before is shown."), offset);
  else if (goes_on)
    ember_builder_warn (builder, _ ("The text after the JSON, from byte %lu on, is ignored."), offset);

  if (status == EMBER_JSON_MALFORMED)
    ember_builder_mark_damaged (builder);

  return TRUE;
}

void
ember_json_read_column (EmberJson *json, int shift, GArray *column)
{
  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    {
      gint64 value = ember_json_read_bounded (json, shift);

      if (ember_json_get_status (json) == EMBER_JSON_OK)
        g_array_append_val (column, value);
    }
}

void
ember_json_replace_text (EmberJson *json, char **text)
{
  EmberSlice slice;

  g_free (*text);
  *text = ember_json_read_scalar (json, &slice) ? ember_slice_dup (slice) : NULL;
}
