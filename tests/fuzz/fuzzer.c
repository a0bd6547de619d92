/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The entry points for libFuzzer. EMBER_FUZZ_TARGET names the target; without one the names are listed. If
 * EMBER_FUZZ_SEEDS names a folder, the target's seeds are written there first. */

#include <stdlib.h>
#include <string.h>

#include "ember-fuzz.h"

#define EXAGGERATE_ONE_IN 5

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
gsize LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize max_size, guint dice);
gsize LLVMFuzzerMutate (guint8 *data, gsize size, gsize max_size);

static const EmberFuzzTarget *target;

static void
write_seeds (const char *folder)
{
  g_autoptr (GPtrArray) seeds = ember_fuzz_dup_seeds (target);

  g_ptr_array_extend_and_steal (seeds, ember_fuzz_dup_findings (target));
  for (guint i = 0; i < seeds->len; i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/seed-%u", folder, i);
      g_autoptr (GError) error = NULL;
      gsize size;
      const char *data = g_bytes_get_data (seeds->pdata[i], &size);

      g_file_set_contents (path, data, (gssize) size, &error);
      g_assert_no_error (error);
    }
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  const char *name = g_getenv ("EMBER_FUZZ_TARGET");

  ember_fuzz_init ();

  target = ember_fuzz_get_targets ();
  while (target->name != NULL && g_strcmp0 (target->name, name) != 0)
    target++;

  if (target->name == NULL)
    {
      for (target = ember_fuzz_get_targets (); target->name != NULL; target++)
        g_print ("%s\n", target->name);
      exit (name == NULL ? EXIT_SUCCESS : EXIT_FAILURE);
    }

  if (g_getenv ("EMBER_FUZZ_SEEDS") != NULL)
    write_seeds (g_getenv ("EMBER_FUZZ_SEEDS"));
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  ember_fuzz_run (target, data, size);
  return 0;
}

gsize
LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize max_size, guint dice)
{
  g_autoptr (GString) input = NULL;

  if (dice % EXAGGERATE_ONE_IN != 0)
    return LLVMFuzzerMutate (data, size, max_size);

  input = g_string_new_len ((const char *) data, (gssize) size);
  ember_fuzz_exaggerate (input, dice);
  size = MIN (input->len, max_size);
  memcpy (data, input->str, size);

  return size;
}
