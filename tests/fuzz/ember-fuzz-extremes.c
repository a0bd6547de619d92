/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-fuzz-private.h"

#include <string.h>

#define DIGITS "0123456789"

/* The limits of the integer types, and of a time in each unit. */
static const char *const spelled[] = {
  "0",
  "-1",
  "2147483648",
  "4294967295",
  "4611686018",
  "4611686018427",
  "4611686018427387",
  "4611686018427387903",
  "9223372036854775807",
  "18446744073709551615",
  "-4611686018427387",
  "-4611686018427387903",
  "-9223372036854775808",
  "0.000000001",
  "1e308",
  "1e-308",
};

static void
replace_digits (GString *input, gsize start, guint32 *dice)
{
  start += strcspn (input->str + start, DIGITS);
  g_string_erase (input, (gssize) start, (gssize) strspn (input->str + start, DIGITS));
  g_string_insert (input, (gssize) start, spelled[ember_fuzz_pick (dice, G_N_ELEMENTS (spelled))]);
}

static void
overwrite_word (GString *input, gsize start, guint32 *dice)
{
  gsize width = ember_fuzz_pick (dice, 2) ? sizeof (guint32) : sizeof (guint64);
  gboolean is_big_endian = ember_fuzz_pick (dice, 4) == 0;
  guint64 value = G_MAXUINT64 >> (64 - 8 * width + ember_fuzz_pick (dice, 3));

  value += ember_fuzz_pick (dice, 2);
  for (gsize i = 0; i < width && start + i < input->len; i++)
    input->str[start + i] = (char) (value >> 8 * (is_big_endian ? width - 1 - i : i));
}

void
ember_fuzz_exaggerate (GString *input, guint32 dice)
{
  gsize start = ember_fuzz_pick (&dice, MAX (input->len, 1));

  if (memchr (input->str + start, '\0', MIN (input->len - start, 64)) == NULL)
    replace_digits (input, start, &dice);
  else
    overwrite_word (input, start, &dice);
}
