/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <json-glib/json-glib.h>

#include "ember-json.h"
#include "ember-test.h"

/* Hands out a few bytes at a time, so that every token meets the end of the window. */
typedef struct
{
  EmberStream stream;
  EmberSlice rest;
  gsize step;
} Trickle;

static gsize
trickle_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Trickle *self = (Trickle *) stream;
  gsize count = MIN (MIN (size, self->step), self->rest.length);

  memcpy (buffer, self->rest.text, count);
  self->rest = (EmberSlice){ self->rest.text + count, self->rest.length - count };
  return count;
}

static void
trickle_free (EmberStream *stream)
{
  g_free (stream);
}

static EmberJson *
scan_part (const char *text, gsize length, gsize step)
{
  Trickle *stream = g_new (Trickle, 1);

  *stream = (Trickle){ { trickle_read, trickle_free }, { text, length }, step };
  return ember_json_new (ember_reader_new (&stream->stream, NULL));
}

static EmberJson *
scan (const char *text)
{
  return scan_part (text, strlen (text), G_MAXSIZE);
}

static void
copy_scalar (EmberJson *json, JsonBuilder *builder)
{
  EmberJsonType type = ember_json_peek (json);
  EmberSlice slice;
  gint64 number;

  if (type == EMBER_JSON_STRING && ember_json_read_string (json, &slice))
    {
      g_autofree char *text = ember_slice_dup (slice);

      json_builder_add_string_value (builder, text);
    }
  else if (type == EMBER_JSON_NUMBER && ember_json_read_scaled (json, 0, &number))
    json_builder_add_int_value (builder, number);
  else
    {
      ember_json_skip (json);
      if (type == EMBER_JSON_TRUE || type == EMBER_JSON_FALSE)
        json_builder_add_boolean_value (builder, type == EMBER_JSON_TRUE);
      else
        json_builder_add_null_value (builder);
    }
}

/* Moves to the next value of the innermost container, or ends that. */
static gboolean
copy_separator (EmberJson *json, JsonBuilder *builder, GString *open)
{
  gboolean is_array = open->str[open->len - 1] == '[';
  g_autofree char *name = NULL;
  EmberSlice key;

  if (is_array ? !ember_json_next_item (json) : !ember_json_next_key (json, &key))
    {
      (is_array ? json_builder_end_array : json_builder_end_object) (builder);
      g_string_truncate (open, open->len - 1);
      return FALSE;
    }

  if (!is_array)
    json_builder_set_member_name (builder, name = ember_slice_dup (key));
  return TRUE;
}

static JsonNode *
copy_document (EmberJson *json)
{
  g_autoptr (JsonBuilder) builder = json_builder_new ();
  g_autoptr (GString) open = g_string_new (NULL);

  do
    if (open->len > 0 && !copy_separator (json, builder, open))
      continue;
    else if (ember_json_peek (json) == EMBER_JSON_ARRAY && ember_json_enter_array (json))
      {
        json_builder_begin_array (builder);
        g_string_append_c (open, '[');
      }
    else if (ember_json_peek (json) == EMBER_JSON_OBJECT && ember_json_enter_object (json))
      {
        json_builder_begin_object (builder);
        g_string_append_c (open, '{');
      }
    else
      copy_scalar (json, builder);
  while (open->len > 0);

  return json_builder_get_root (builder);
}

static const char *
pick (const char *const *choices, int count)
{
  return choices[g_test_rand_int_range (0, count)];
}

static void
append_space (GString *text)
{
  static const char *const spaces[] = { "", "", "", " ", "\r\n\t" };

  g_string_append (text, pick (spaces, G_N_ELEMENTS (spaces)));
}

static void
append_string (GString *text)
{
  static const char *const pieces[] = {
    "a",       "sixteen letters.", "é", "]", "{", ",", ":", "\\\"", "\\\\", "\\/", "\\n", "\\t",
    "\\u20ac", "\\ud83d\\udd25"
  };

  g_string_append_printf (text, "\"%" G_GSIZE_FORMAT, text->len);
  for (int i = g_test_rand_int_range (0, 5); i > 0; i--)
    g_string_append (text, pick (pieces, G_N_ELEMENTS (pieces)));
  g_string_append_c (text, '"');
}

static void
append_value (GString *text, GString *closers)
{
  static const char *const values[] = { "[",    "{",     "\"",  "\"", "0", "-17", "4000000000000000001",
                                        "true", "false", "null" };
  const char *value = pick (values, G_N_ELEMENTS (values));

  if (*value == '"')
    append_string (text);
  else
    g_string_append (text, value);

  if (*value == '[' || *value == '{')
    g_string_append_c (closers, *value == '[' ? ']' : '}');
}

static char *
make_document (void)
{
  GString *text = g_string_new ("[");
  g_autoptr (GString) closers = g_string_new ("]");

  while (closers->len > 0)
    {
      char closer = closers->str[closers->len - 1];
      gboolean is_first = strchr ("[{", text->str[text->len - 1]) != NULL;

      append_space (text);
      if (text->len > 400 || (closers->len > 1 && g_test_rand_int_range (0, 4) == 0))
        {
          g_string_append_c (text, closer);
          g_string_truncate (closers, closers->len - 1);
          continue;
        }

      g_string_append (text, is_first ? "" : ",");
      append_space (text);
      if (closer == '}')
        {
          append_string (text);
          append_space (text);
          g_string_append_c (text, ':');
          append_space (text);
        }
      append_value (text, closers);
    }

  return g_string_free (text, FALSE);
}

static void
test_agrees_with_json_glib (void)
{
  static const gsize steps[] = { 1, 2, 7, G_MAXSIZE };

  for (guint round = 0; round < 400; round++)
    {
      g_autofree char *text = make_document ();
      gsize step = steps[round % G_N_ELEMENTS (steps)];
      g_autoptr (JsonNode) expected = json_from_string (text, NULL);
      g_autoptr (EmberJson) reading = scan_part (text, strlen (text), step);
      g_autoptr (EmberJson) skipping = scan_part (text, strlen (text), step);
      g_autoptr (JsonNode) copied = copy_document (reading);
      g_autofree char *expected_text = json_to_string (expected, FALSE);
      g_autofree char *copied_text = json_to_string (copied, FALSE);

      g_assert_cmpstr (copied_text, ==, expected_text);
      g_assert_true (ember_json_check (reading, NULL));

      ember_json_skip (skipping);
      g_assert_true (ember_json_check (skipping, NULL));
      g_assert_cmpuint (ember_json_get_offset (skipping), ==, strlen (text));
    }
}

static void
test_cut_short (void)
{
  for (guint round = 0; round < 8; round++)
    {
      g_autofree char *text = make_document ();

      for (gsize length = 1; length < strlen (text); length++)
        {
          g_autoptr (EmberJson) reading = scan_part (text, length, 1 + round);
          g_autoptr (EmberJson) skipping = scan_part (text, length, 1 + round);

          json_node_unref (copy_document (reading));
          ember_json_skip (skipping);

          g_assert_cmpint (ember_json_get_status (reading), ==, EMBER_JSON_CUT_SHORT);
          g_assert_cmpint (ember_json_get_status (skipping), ==, EMBER_JSON_CUT_SHORT);
          g_assert_cmpuint (ember_json_get_offset (reading), ==, length);
          g_assert_cmpuint (ember_json_get_offset (skipping), ==, length);
        }
    }
}

static void
test_malformed (void)
{
  static const struct
  {
    const char *text;
    guint64 offset;
  } cases[] = {
    { "[1 2]", 3 },    { "[,1]", 1 },    { "[1}", 2 },         { "{1:2}", 1 }, { "{\"a\" 1}", 5 },
    { "{\"a\":}", 5 }, { "[1.2.3]", 1 }, { "[1.]", 1 },        { "[1e]", 1 },  { "[-]", 1 },
    { "[nope]", 1 },   { "[[]1]", 3 },   { "[{}\"a\":1]", 3 },
  };
  g_autoptr (EmberJson) crossed = scan ("[{\"a\":[1}]]");
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (EmberJson) json = scan (cases[i].text);

      json_node_unref (copy_document (json));
      g_assert_cmpint (ember_json_get_status (json), ==, EMBER_JSON_MALFORMED);
      g_assert_cmpuint (ember_json_get_offset (json), ==, cases[i].offset);
    }

  ember_json_skip (crossed);
  g_assert_false (ember_json_check (crossed, &error));
  g_assert_cmpstr (error->message, ==, "The JSON is malformed at byte 8");
}

static void
test_numbers (void)
{
  static const gint64 expected[] = {
    1000, 1500, 1235, -2, 20000, 7250, G_GINT64_CONSTANT (1798194539666512126), -1, -1, -1, -1
  };
  g_autoptr (EmberJson) json =
      scan ("[1,1.5, 1.2345,-0.0015,2E+1,\"7.25\",1798194539666512.126,1e30,NaN,null,[3],]");

  g_assert_true (ember_json_enter_array (json));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      gint64 value = -1;

      g_assert_true (ember_json_next_item (json));
      g_assert_cmpint (ember_json_read_scaled (json, 3, &value), ==, expected[i] != -1);
      g_assert_cmpint (value, ==, expected[i]);
    }

  g_assert_false (ember_json_next_item (json));
  g_assert_true (ember_json_check (json, NULL));
}

static void
test_odd_escapes (void)
{
  g_autoptr (EmberJson) json = scan ("\"C:\\dir \\ud83d! \\udd25 \\u12\"");
  g_autofree char *text = NULL;
  EmberSlice slice;

  g_assert_true (ember_json_read_string (json, &slice));
  text = ember_slice_dup (slice);
  g_assert_cmpstr (text, ==, "C:\\dir \uFFFD! \uFFFD \\u12");
}

static void
test_depth (void)
{
  g_autofree char *text = g_strnfill (EMBER_JSON_MAX_DEPTH + 1, '[');
  g_autoptr (EmberJson) entering = scan (text);
  g_autoptr (EmberJson) skipping = scan (text);
  g_autoptr (GError) error = NULL;

  while (ember_json_enter_array (entering))
    ember_json_next_item (entering);
  g_assert_cmpuint (ember_json_get_depth (entering), ==, EMBER_JSON_MAX_DEPTH);
  g_assert_cmpint (ember_json_get_status (entering), ==, EMBER_JSON_TOO_DEEP);

  ember_json_skip (skipping);
  g_assert_cmpuint (ember_json_get_offset (skipping), ==, EMBER_JSON_MAX_DEPTH);
  g_assert_false (ember_json_check (skipping, &error));
  g_assert_error (error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/json/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func ("/json/cut-short", test_cut_short);
  g_test_add_func ("/json/malformed", test_malformed);
  g_test_add_func ("/json/numbers", test_numbers);
  g_test_add_func ("/json/odd-escapes", test_odd_escapes);
  g_test_add_func ("/json/depth", test_depth);
  return g_test_run ();
}
