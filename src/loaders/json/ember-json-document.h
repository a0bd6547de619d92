/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A JSON file as people save it: in any encoding, perhaps with a title or a shell prompt around it. */

#pragma once

#include "ember-json-mend.h"
#include "ember-loader.h"

#define EMBER_JSON_NEEDS_MENDING g_quark_from_static_string ("ember-json-needs-mending")

/* Where in @head, the start of a text, a line first begins an object or an array of objects; or -1. */
gssize ember_json_document_find_start (EmberSlice head);

/* A scanner at the outermost value, which @mends or is plain. */
EmberJson *ember_json_document_open (EmberInput *input, gboolean mends);

/* The same, but not counted as progress: for a look ahead. */
EmberJson *ember_json_document_peek (EmberInput *input, gboolean mends);

/* A scanner over the bytes as they are stored, whose offsets therefore suit ember_input_open_part(); NULL if
 * they are compressed or UTF-16. Latin-1 is not converted. */
EmberJson *ember_json_document_open_stored (EmberInput *input);

/* Call it after the outermost value. After a fault of a plain scanner, it fails with an error in the domain
 * EMBER_JSON_NEEDS_MENDING. ember_load() then starts again with `mends_json`, so whole files never pay for
 * mending. */
gboolean ember_json_document_check (EmberJson *json, GError **error);

/* ember_json_check(), which also fails if something was mended: for a file of which nothing can be shown. */
gboolean ember_json_document_explain (const EmberJson *json, GError **error);

/* A warning about what was mended, or NULL. */
char *ember_json_document_describe_mends (const EmberJson *json);

/* Call it after the outermost value. A fault of the scanner becomes a warning if something was @salvaged, and
 * otherwise the error. */
gboolean ember_json_document_finish (EmberJson *json, EmberBuilder *builder, gboolean salvaged,
                                     GError **error);

/* Whether @key is lost, and its value an array. What it was may then follow from the members that are
 * missing.
 * @key stays valid. */
static inline gboolean
ember_json_is_unnamed_array (EmberJson *json, EmberSlice *key)
{
  if (G_LIKELY (!ember_json_is_mending (json)) || !ember_slice_equal (*key, EMBER_JSON_UNREADABLE))
    return FALSE;

  key->text = EMBER_JSON_UNREADABLE;
  return ember_json_peek (json) == EMBER_JSON_ARRAY;
}

/* Reads a string or a number into @strings. Anything else is the empty string. */
static inline EmberStringId
ember_json_intern (EmberJson *json, EmberStrings *strings)
{
  EmberSlice text;

  return ember_json_read_scalar (json, &text) ? ember_strings_add (strings, text.text, text.length) : 0;
}

/* Stands for a number that is absent, null, or no number at all. */
#define EMBER_JSON_MISSING G_MININT64

/* Reads a number times 10^@shift. One beyond EMBER_MAX_MAGNITUDE is missing too, so any two can be added. */
static inline gint64
ember_json_read_bounded (EmberJson *json, int shift)
{
  gint64 value;

  return ember_json_read_scaled (json, shift, &value) && ABS (value) <= EMBER_MAX_MAGNITUDE
             ? value
             : EMBER_JSON_MISSING;
}

/* Frees *@text, and sets it to a copy of a string or a number, or to NULL for anything else. */
void ember_json_replace_text (EmberJson *json, char **text);
