/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-script.h"

#include <glib/gi18n.h>

#include "ember-child.h"
#include "ember-scratch.h"

#define COPY_NAME "perf.data"
#define MESSAGES_NAME "messages"
#define MAX_MESSAGE_BYTES 1000

struct _EmberPerfScript
{
  EmberJob *job;
  EmberScratch *scratch;
  EmberInput *named;   /* if perf opens it again by its path */
  char *messages_path; /* a file, since perf would stall on a pipe that nobody reads meanwhile */
  GSubprocess *process;
  EmberReader *output;
};

gboolean
ember_perf_script_is_installed (void)
{
  g_autofree char *program = g_find_program_in_path ("perf");

  return program != NULL;
}

/* An absolute path at which perf finds the plain bytes. */
static char *
place_data (EmberPerfScript *self, EmberInput *input, GError **error)
{
  g_autoptr (EmberReader) reader = NULL;

  if (ember_input_get_path (input) != NULL && !ember_input_is_compressed (input))
    {
      self->named = input;
      return g_canonicalize_filename (ember_input_get_path (input), NULL);
    }

  reader = ember_input_open (input);
  if (!ember_scratch_add_file (self->scratch, COPY_NAME, reader, error))
    return NULL;

  return g_build_filename (ember_scratch_get_path (self->scratch), COPY_NAME, NULL);
}

static const char *
find_folder (const char *const *paths)
{
  for (gsize i = 0; paths != NULL && paths[i] != NULL; i++)
    if (g_file_test (paths[i], G_FILE_TEST_IS_DIR))
      return paths[i];

  return NULL;
}

/* Without --force, perf refuses the file of another user. With no servers listed, it asks none for symbols.
 */
static gboolean
spawn (EmberPerfScript *self, const char *path, const char *root, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);

  g_subprocess_launcher_set_stderr_file_path (launcher, self->messages_path);
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  self->process = g_subprocess_launcher_spawn (
      launcher, error, "perf", "script", "--input", path, "--force", "--header", "--ns", "--fields", "+pid",
      "--show-switch-events", "--show-lost-events", root != NULL ? "--symfs" : NULL, root, NULL);

  return self->process != NULL;
}

EmberPerfScript *
ember_perf_script_start (EmberInput *input, const char *const *symbols, EmberJob *job, GError **error)
{
  g_autoptr (EmberPerfScript) self = g_new0 (EmberPerfScript, 1);
  g_autofree char *path = NULL;

  self->job = job;
  self->scratch = ember_scratch_new (job, error);
  if (self->scratch == NULL)
    return NULL;

  self->messages_path = g_build_filename (ember_scratch_get_path (self->scratch), MESSAGES_NAME, NULL);
  path = place_data (self, input, error);
  if (path == NULL || !spawn (self, path, find_folder (symbols), error))
    return NULL;

  self->output = ember_child_open_output (self->process, job);

  return g_steal_pointer (&self);
}

void
ember_perf_script_free (EmberPerfScript *self)
{
  g_clear_pointer (&self->output, ember_reader_free);
  g_clear_object (&self->process);
  g_clear_pointer (&self->scratch, ember_scratch_unref);
  g_free (self->messages_path);
  g_free (self);
}

EmberReader *
ember_perf_script_get_output (EmberPerfScript *self)
{
  return self->output;
}

/* The end of perf's messages, on one line. */
static char *
dup_messages (EmberPerfScript *self)
{
  g_autofree char *text = NULL;
  gsize length, kept;

  if (!g_file_get_contents (self->messages_path, &text, &length, NULL))
    return g_strdup ("");

  kept = MIN (length, MAX_MESSAGE_BYTES);
  return g_strstrip (g_strdelimit (g_utf8_make_valid (text + length - kept, kept), "\n\t", ' '));
}

gboolean
ember_perf_script_finish (EmberPerfScript *self, GError **error)
{
  g_autoptr (GError) status = NULL;
  g_autofree char *messages = NULL;

  if (self->named != NULL && !ember_input_check_path (self->named, &status))
    ember_job_take_error (self->job, g_steal_pointer (&status));
  if (!ember_job_check (self->job, error))
    return FALSE;
  if (g_subprocess_wait_check (self->process, ember_job_get_cancellable (self->job), &status))
    return TRUE;

  messages = dup_messages (self);
  return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("“perf script” failed: %s"),
                     *messages != '\0' ? messages : status->message);
}
