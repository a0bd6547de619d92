/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fuzzer's targets without the fuzzer: what it once found, and every fixture cut short and with bytes
 * or numbers changed. The checks are those of ember_fuzz_run(), and the sanitizers'. `-m thorough` tries
 * more. */

#include "ember-fuzz.h"
#include "ember-test.h"

#define N_ROUNDS (g_test_thorough () ? 2000 : 25)
#define MAX_CHANGES 4

static void
test_findings (gconstpointer target)
{
  g_autoptr (GPtrArray) findings = ember_fuzz_dup_findings (target);

  for (guint i = 0; i < findings->len; i++)
    ember_fuzz_run (target, g_bytes_get_data (findings->pdata[i], NULL),
                    g_bytes_get_size (findings->pdata[i]), NULL);
}

static void
damage (const EmberFuzzTarget *target, GBytes *seed, GRand *random)
{
  gint32 size = (gint32) g_bytes_get_size (seed);
  g_autofree guint8 *data = g_memdup2 (g_bytes_get_data (seed, NULL), size);

  ember_fuzz_run (target, data, g_rand_int_range (random, 0, size), NULL);

  for (gint32 i = g_rand_int_range (random, 0, MAX_CHANGES); i >= 0; i--)
    data[g_rand_int_range (random, 0, size)] ^=
        g_rand_boolean (random) ? 0xff : 1 << g_rand_int_range (random, 0, 8);
  ember_fuzz_run (target, data, size, NULL);
}

static void
exaggerate (const EmberFuzzTarget *target, GBytes *seed, GRand *random)
{
  g_autoptr (GString) text =
      g_string_new_len (g_bytes_get_data (seed, NULL), (gssize) g_bytes_get_size (seed));

  for (gint32 i = g_rand_int_range (random, 0, MAX_CHANGES); i >= 0; i--)
    ember_fuzz_exaggerate (text, g_rand_int (random));

  ember_fuzz_run (target, (const guint8 *) text->str, text->len, NULL);
}

static void
test_fixtures (gconstpointer target)
{
  g_autoptr (GPtrArray) seeds = ember_fuzz_dup_seeds (target);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_loaded = 0;

  for (guint i = 0; i < seeds->len; i++)
    n_loaded += ember_fuzz_run (target, g_bytes_get_data (seeds->pdata[i], NULL),
                                g_bytes_get_size (seeds->pdata[i]), NULL);

  /* Otherwise the damage would never get past the first check. */
  g_assert_cmpuint (n_loaded, >, 0);

  for (guint i = 0; i < MAX (seeds->len, N_ROUNDS); i++)
    {
      damage (target, seeds->pdata[i % seeds->len], random);
      exaggerate (target, seeds->pdata[i % seeds->len], random);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_fuzz_init ();

  for (const EmberFuzzTarget *target = ember_fuzz_get_targets (); target->name != NULL; target++)
    {
      g_autofree char *fixtures = g_strconcat ("/damage/fixtures/", target->name, NULL);
      g_autofree char *findings = g_strconcat ("/damage/findings/", target->name, NULL);
      g_autoptr (GPtrArray) kept = ember_fuzz_dup_findings (target);

      g_test_add_data_func (fixtures, target, test_fixtures);
      if (kept->len > 0)
        g_test_add_data_func (findings, target, test_findings);
    }

  return g_test_run ();
}
