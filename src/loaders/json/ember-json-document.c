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
start_scanner (EmberInput *input, EmberReader *text, gboolean mends)
{
  gssize start = ember_json_document_find_start (ember_input_get_text_head (input));

  ember_reader_skip (text, MAX (start, 0));
  return mends ? ember_json_new_mending (text, ember_input_get_job (input)) : ember_json_new (text);
}

EmberJson *
ember_json_document_open (EmberInput *input, gboolean mends)
{
  return start_scanner (input, ember_input_open_text (input), mends);
}

EmberJson *
ember_json_document_peek (EmberInput *input, gboolean mends)
{
  return start_scanner (input, ember_reader_as_text (ember_input_peek (input)), mends);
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

/* A lost quote can make the rest of a file one string, or end the outermost value early. */
gboolean
ember_json_document_check (EmberJson *json, GError **error)
{
  EmberJsonStatus status = ember_json_get_status (json);
  int next = ember_json_peek_byte (json);

  if (ember_json_is_mending (json) || status == EMBER_JSON_TOO_DEEP
      || (status == EMBER_JSON_OK && (next <= 0 || strchr (",]}\"", next) == NULL)))
    return TRUE;

  g_set_error_literal (error, EMBER_JSON_NEEDS_MENDING, 0, "");
  return FALSE;
}

gboolean
ember_json_document_explain (const EmberJson *json, GError **error)
{
  EmberJsonMendSummary mends = ember_json_summarize_mends (json);

  if (mends.n_places == 0 || ember_json_get_status (json) == EMBER_JSON_TOO_DEEP)
    return ember_json_check (json, error);

  return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The JSON is malformed at byte %lu"),
                     (gulong) mends.first_offset);
}

char *
ember_json_document_describe_mends (const EmberJson *json)
{
  EmberJsonMendSummary mends = ember_json_summarize_mends (json);

  if (mends.n_places == 0)
    return NULL;

  return g_strdup_printf (
      ngettext (
          "The JSON is malformed in %u place, at byte %lu. What cannot be read there, and what depends on "
          "it, is left out or shown as “%s”.",
          "The JSON is malformed in %u places, first at byte %lu. What cannot be read there, and what "
          "depends on it, is left out or shown as “%s”.",
          mends.n_places),
      mends.n_places, (gulong) mends.first_offset, EMBER_JSON_UNREADABLE);
}

gboolean
ember_json_document_finish (EmberJson *json, EmberBuilder *builder, gboolean salvaged, GError **error)
{
  EmberJsonStatus status = ember_json_get_status (json);
  g_autofree char *mends = ember_json_document_describe_mends (json);
  gboolean may_be_misnested = ember_json_summarize_mends (json).may_be_misnested;
  gboolean goes_on = ember_json_peek_byte (json) >= 0;
  gulong offset = ember_json_get_offset (json);

  if (status == EMBER_JSON_TOO_DEEP || !salvaged)
    return ember_json_document_explain (json, error);

  ember_damage_report (builder, NULL, mends);
  if (status == EMBER_JSON_CUT_SHORT && !may_be_misnested)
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
ember_json_replace_text (EmberJson *json, char **text)
{
  EmberSlice slice;

  g_free (*text);
  *text = ember_json_read_scalar (json, &slice) ? ember_slice_dup (slice) : NULL;
}
