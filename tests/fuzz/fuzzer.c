/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The entry points for libFuzzer. EMBER_FUZZ_TARGET names the target; without one they are listed, each with
 * its longest input and its folders. If EMBER_FUZZ_SEEDS names a folder, the target's seeds are written there
 * first. EMBER_FUZZ_SECONDS ends the run by CPU time, which libFuzzer cannot. */

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/times.h>
#include <unistd.h>

#include "ember-decompress.h"
#include "ember-fuzz.h"

#define EXAGGERATE_ONE_IN 5
#define REPLACE_VALUE_ONE_IN 4
#define INPUTS_A_JOB 1024

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
gsize LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize max_size, guint dice);
gsize LLVMFuzzerMutate (guint8 *data, gsize size, gsize max_size);

static const EmberFuzzTarget *target;
static gint64 max_ticks = G_MAXINT64;

/* Starting a thread takes longer than an input does, and makes coverage differ between runs. So the loaders
 * are told that there is one processor, and that no thread can start; they then do the work themselves. */
int
sched_getaffinity (pid_t pid, size_t cpusetsize, cpu_set_t *cpuset)
{
  CPU_ZERO_S (cpusetsize, cpuset);
  CPU_SET_S (0, cpusetsize, cpuset);
  return 0;
}

GThread *
g_thread_try_new (const char *name, GThreadFunc func, gpointer data, GError **error)
{
  g_set_error_literal (error, G_THREAD_ERROR, G_THREAD_ERROR_AGAIN, "No threads while fuzzing");
  return NULL;
}

/* Inputs name the system's kernel and libraries, whose symbols take far longer to read than the input does.
 */
gboolean
g_file_test (const char *filename, GFileTest test)
{
  static typeof (g_file_test) *test_really;

  if (test_really == NULL)
    test_really = dlsym (RTLD_NEXT, "g_file_test");

  return !g_str_has_prefix (filename, "/proc/") && !g_str_has_prefix (filename, "/usr/bin/")
         && !g_str_has_prefix (filename, "/usr/lib") && test_really (filename, test);
}

/* They are named as libFuzzer names its own. */
static void
write_seeds (const char *folder)
{
  g_autoptr (GPtrArray) seeds = ember_fuzz_dup_seeds (target);

  g_ptr_array_extend_and_steal (seeds, ember_fuzz_dup_findings (target));
  for (guint i = 0; i < seeds->len; i++)
    {
      const char *data = g_bytes_get_data (seeds->pdata[i], NULL);
      gsize size = MIN (g_bytes_get_size (seeds->pdata[i]), target->max_bytes);
      g_autofree char *name = g_compute_checksum_for_data (G_CHECKSUM_SHA1, (const guint8 *) data, size);
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autoptr (GError) error = NULL;

      g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0644, &error);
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
        g_print ("%s %zu %s\n", target->name, target->max_bytes, target->folders);
      exit (name == NULL ? EXIT_SUCCESS : EXIT_FAILURE);
    }

  if (g_getenv ("EMBER_FUZZ_SEEDS") != NULL)
    write_seeds (g_getenv ("EMBER_FUZZ_SEEDS"));
  if (g_getenv ("EMBER_FUZZ_SECONDS") != NULL)
    max_ticks = g_ascii_strtoll (g_getenv ("EMBER_FUZZ_SECONDS"), NULL, 10) * sysconf (_SC_CLK_TCK);
  return 0;
}

static gboolean
has_time_left (void)
{
  struct tms used;

  times (&used);
  return used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime < max_ticks;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static EmberJob *job;
  static gulong n_runs, n_accepted;
  static gboolean has_ended;

  /* A few compressed bytes can stand for megabytes, and would soon take most of a parser's time. */
  if (has_ended || (!target->unpacks && ember_is_compressed (data, size)))
    return 0;

  if (n_runs++ % INPUTS_A_JOB == 0 || !ember_job_poll (job))
    {
      ember_job_unref (job);
      job = ember_fuzz_new_job ();
    }

  n_accepted += ember_fuzz_run (target, data, size, job);

  has_ended = !has_time_left ();
  if (has_ended)
    {
      g_printerr ("accepted: %lu of %lu\n", n_accepted, n_runs);
      raise (SIGUSR1); /* libFuzzer then prints its figures and ends. */
    }

  return 0;
}

gsize
LLVMFuzzerCustomMutator (guint8 *data, gsize size, gsize max_size, guint dice)
{
  g_autoptr (GString) input = g_string_new_len ((const char *) data, (gssize) size);

  if (dice % EXAGGERATE_ONE_IN == 0)
    ember_fuzz_exaggerate (input, dice);
  else if (dice % REPLACE_VALUE_ONE_IN != 0 || !ember_fuzz_replace_json_value (input, dice))
    return LLVMFuzzerMutate (data, size, max_size);

  size = MIN (input->len, max_size);
  memcpy (data, input->str, size);

  return size;
}
