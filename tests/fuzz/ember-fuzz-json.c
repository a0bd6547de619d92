/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-fuzz-private.h"

#include <string.h>

#define WORD_CHARACTERS "0123456789+-.Eaeflnrstu"

static const char *const other_values[] = { "null", "true", "\"\"", "[]", "[[]]", "{}", "-1", "1", "2" };

/* Takes the next string, number or literal from @text, which must end with a zero byte. */
static EmberSlice
take_scalar (const char **text)
{
  const char *start = *text + strcspn (*text, "\"" WORD_CHARACTERS);
  const char *quote = *start == '"' ? strchr (start + 1, '"') : NULL;

  *text = quote != NULL ? quote + 1 : start + strspn (start, "\"" WORD_CHARACTERS);
  return ember_slice_between (start, *text);
}

/* Empty if there is none from the place that @dice picks to the end. */
static EmberSlice
pick_scalar (const GString *input, guint32 *dice)
{
  const char *place = input->str + ember_fuzz_pick (dice, input->len);
  const char *next = input->str;
  EmberSlice scalar;

  do
    scalar = take_scalar (&next);
  while (scalar.length > 0 && next <= place);

  return scalar;
}

gboolean
ember_fuzz_replace_json_value (GString *input, guint32 dice)
{
  g_autofree char *replacement = NULL;
  EmberSlice old, new;
  gssize position;

  if (strspn (input->str + strspn (input->str, " \t\n"), "[{") == 0)
    return FALSE;

  old = pick_scalar (input, &dice);
  new = pick_scalar (input, &dice);
  if (old.length == 0 || new.length == 0)
    return FALSE;

  /* Only a string can stand for a key. */
  if (old.text[old.length] == ':')
    replacement = new.text[0] == '"' ? ember_slice_dup (new) : g_strdup ("\"\"");
  else if (ember_fuzz_pick (&dice, 2))
    replacement = ember_slice_dup (new);
  else
    replacement = g_strdup (other_values[ember_fuzz_pick (&dice, G_N_ELEMENTS (other_values))]);

  position = old.text - input->str;
  g_string_insert (g_string_erase (input, position, (gssize) old.length), position, replacement);
  return TRUE;
}
