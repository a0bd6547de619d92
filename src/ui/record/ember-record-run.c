/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-record-run.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "ember-recorder.h"

/* While the window lays out text, a program that prints much has to wait. */
#define MAX_OUTPUT_BYTES (16 * 1024)
#define MAX_OUTPUT_LINES 200

/* What a pipe holds by default. */
#define READ_BYTES (64 * 1024)

struct _EmberRecordRun
{
  GObject parent_instance;

  GSubprocess *recorder;
  GCancellable *cancellable;
  pid_t group; /* 0 if there is none to signal */
  gint64 start_us;
  guint n_stops;
  gboolean has_recorder_ended;
  gboolean has_ended;

  char *path;
  guint64 old_inode;

  int output_fd;
  guint output_source;
  GString *output;
  gboolean has_new_output;
};

G_DEFINE_FINAL_TYPE (EmberRecordRun, ember_record_run, G_TYPE_OBJECT)

char *
ember_record_run_dup_path (const char *command)
{
  g_auto (GStrv) words = NULL;
  g_autofree char *program = NULL;
  g_autofree char *name = NULL;
  guint first = 0;

  if (!g_shell_parse_argv (command, NULL, &words, NULL))
    return NULL;

  while (words[first + 1] != NULL && strchr (words[first], '=') != NULL)
    first++;

  program = g_path_get_basename (words[first]);
  name = g_strconcat (g_strdelimit (program, "/", '_'), ".data", NULL);
  return g_build_filename (g_get_user_cache_dir (), "emberline", "recordings", name, NULL);
}

/* A shell would be in the recording too, so there is one only where the command needs it. */
static GStrv
dup_arguments (const char *command, const char *path)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *recorder = ember_recorder_dup_path ();
  g_auto (GStrv) words = NULL;

  g_strv_builder_add_many (builder, recorder, "--output", path, "--", NULL);
  if (strpbrk (command, "|&;<>()$`*?[~") == NULL && g_shell_parse_argv (command, NULL, &words, NULL)
      && strchr (words[0], '=') == NULL)
    g_strv_builder_addv (builder, (const char **) words);
  else
    g_strv_builder_add_many (builder, "/bin/sh", "-c", command, NULL);

  return g_strv_builder_end (builder);
}

/* 0 if there is no such file. The recorder keeps the old file, so the new one cannot get its number. */
static guint64
find_inode (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 ? status.st_ino : 0;
}

/* FALSE at its end. */
static gboolean
read_output (EmberRecordRun *self)
{
  char bytes[READ_BYTES];
  gssize size = read (self->output_fd, bytes, sizeof bytes);

  if (size <= 0)
    return size < 0 && (errno == EAGAIN || errno == EINTR);

  g_string_append_len (self->output, bytes, size);
  if (self->output->len > MAX_OUTPUT_BYTES)
    g_string_erase (self->output, 0, self->output->len - MAX_OUTPUT_BYTES);

  self->has_new_output = TRUE;
  return TRUE;
}

/* The output can outlast the recorder. That of a daemon is not waited for, but that of children that are slow
 * to stop is, so that they can still be killed. */
static void
check_for_end (EmberRecordRun *self)
{
  g_autoptr (EmberRecordRun) held = NULL;

  if (self->has_ended || !self->has_recorder_ended || (self->n_stops == 1 && self->output_source != 0))
    return;

  held = g_object_ref (self);
  self->has_ended = TRUE;
  self->group = 0;
  read_output (self);
  g_signal_emit_by_name (self, "ended");
}

static gboolean
output_cb (int fd, GIOCondition condition, gpointer user_data)
{
  EmberRecordRun *self = user_data;

  if (read_output (self))
    return G_SOURCE_CONTINUE;

  self->output_source = 0;
  check_for_end (self);
  return G_SOURCE_REMOVE;
}

static void
recorder_ended_cb (GObject *recorder, GAsyncResult *result, gpointer user_data)
{
  EmberRecordRun *self = user_data;

  if (!g_subprocess_wait_finish (G_SUBPROCESS (recorder), result, NULL))
    return; /* The run was dropped. */

  self->has_recorder_ended = TRUE;
  check_for_end (self);
}

/* GTK ignores SIGPIPE, which the program would inherit. */
static void
set_up_child_cb (gpointer data)
{
  setsid ();
  signal (SIGPIPE, SIG_DFL);
}

EmberRecordRun *
ember_record_run_new (const char *command, const char *folder, GError **error)
{
  g_autoptr (EmberRecordRun) self = g_object_new (EMBER_TYPE_RECORD_RUN, NULL);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_autofree char *recordings = NULL;
  g_auto (GStrv) arguments = NULL;
  const char *pid;
  int ends[2];

  self->path = ember_record_run_dup_path (command);
  g_return_val_if_fail (self->path != NULL, NULL);

  recordings = g_path_get_dirname (self->path);
  g_mkdir_with_parents (recordings, 0700);
  self->old_inode = find_inode (self->path);

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return NULL;

  self->output_fd = ends[0];
  g_unix_set_fd_nonblocking (self->output_fd, TRUE, NULL);
  g_subprocess_launcher_take_stdout_fd (launcher, ends[1]);
  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_setenv (launcher, "PWD", folder, TRUE);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child_cb, NULL, NULL);

  arguments = dup_arguments (command, self->path);
  self->recorder = g_subprocess_launcher_spawnv (launcher, (const char *const *) arguments, error);
  if (self->recorder == NULL)
    return NULL;

  pid = g_subprocess_get_identifier (self->recorder);
  self->group = pid != NULL ? (pid_t) g_ascii_strtoll (pid, NULL, 10) : 0;
  self->output_source = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, self->output_fd, G_IO_IN | G_IO_HUP,
                                            output_cb, self, NULL);
  g_subprocess_wait_async (self->recorder, self->cancellable, recorder_ended_cb, self);

  return g_steal_pointer (&self);
}

static void
signal_group (EmberRecordRun *self)
{
  if (self->group > 0)
    kill (-self->group, self->n_stops++ == 0 ? SIGTERM : SIGKILL);
}

void
ember_record_run_stop (EmberRecordRun *self)
{
  signal_group (self);
  check_for_end (self);
}

gboolean
ember_record_run_was_stopped (EmberRecordRun *self)
{
  return self->n_stops > 0;
}

gint64
ember_record_run_get_elapsed_us (EmberRecordRun *self)
{
  return g_get_monotonic_time () - self->start_us;
}

char *
ember_record_run_dup_new_output (EmberRecordRun *self)
{
  gsize start = self->output->len;

  if (!self->has_new_output)
    return NULL;

  for (guint n_lines = 0; start > 0; start--)
    if (self->output->str[start - 1] == '\n' && ++n_lines > MAX_OUTPUT_LINES)
      break;

  self->has_new_output = FALSE;
  return g_strchomp (g_utf8_make_valid (self->output->str + start, self->output->len - start));
}

int
ember_record_run_get_status (EmberRecordRun *self)
{
  return g_subprocess_get_if_exited (self->recorder) ? g_subprocess_get_exit_status (self->recorder)
                                                     : 128 + g_subprocess_get_term_sig (self->recorder);
}

const char *
ember_record_run_get_result (EmberRecordRun *self)
{
  return find_inode (self->path) != self->old_inode ? self->path : NULL;
}

static void
ember_record_run_finalize (GObject *object)
{
  EmberRecordRun *self = EMBER_RECORD_RUN (object);

  signal_group (self);
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->output_source, g_source_remove);
  if (self->output_fd >= 0)
    close (self->output_fd);

  g_clear_object (&self->recorder);
  g_object_unref (self->cancellable);
  g_string_free (self->output, TRUE);
  g_free (self->path);

  G_OBJECT_CLASS (ember_record_run_parent_class)->finalize (object);
}

static void
ember_record_run_class_init (EmberRecordRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_record_run_finalize;
  g_signal_new ("ended", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_record_run_init (EmberRecordRun *self)
{
  self->cancellable = g_cancellable_new ();
  self->start_us = g_get_monotonic_time ();
  self->output_fd = -1;
  self->output = g_string_new (NULL);
}
