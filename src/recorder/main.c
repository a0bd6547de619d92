/* SPDX-License-Identifier: GPL-3.0-or-later */

/* emberline-recorder [OPTION…] [--] COMMAND [ARGUMENT…]
 *
 * What `emberline-cli record` and the window run. It is a program of its own because it must have one thread,
 * and leave signals and descriptors as it found them. */

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "config.h"
#include "ember-prefix.h"
#include "ember-program.h"
#include "ember-recorder.h"
#include "ember-registers.h"

#define DEFAULT_STACK_KIB 16

/* So much is lost at most if the recorder is killed. */
#define FLUSH_INTERVAL_NS (100 * EMBER_NS_PER_MS)

/* From 125 on, as those of env and timeout. */
enum
{
  EXIT_USAGE = 2,
  EXIT_NOT_RECORDED = 125,
  EXIT_NOT_EXECUTABLE = 126,
  EXIT_NOT_FOUND = 127,
};

typedef struct
{
  const char *path;
  EmberRecordLevel best_level;
  int stack_kib;
  gboolean opens_window;
  char **command;
} Options;

G_GNUC_PRINTF (1, 2)
static void
say (const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  fprintf (stderr, "emberline-cli: %s\n", text);
}

static void
explain_refusal (int events_failure, int ptrace_failure)
{
  say (_ ("Nothing can be recorded: performance events are refused (%s; kernel.perf_event_paranoid is %d), "
          "and so "
          "is ptrace (%s; kernel.yama.ptrace_scope is %d). It takes the first setting at 2 or less, or the "
          "second "
          "at 1 or less, and no debugger, container or security policy that forbids both."),
       g_strerror (events_failure), ember_read_sysctl ("kernel/perf_event_paranoid"),
       g_strerror (ptrace_failure), ember_read_sysctl ("kernel/yama/ptrace_scope"));
}

/* The settings do not tell what a capability grants or a filter denies, so each level is tried. */
static EmberSampler *
open_best_sampler (EmberDataWriter *writer, EmberRecordLevel best_level, gint32 pid)
{
  EmberSampler *sampler = NULL;
  int events_failure = ECANCELED;

  for (writer->coverage.level = best_level; writer->coverage.level < EMBER_RECORD_POLLING;
       writer->coverage.level++)
    {
      sampler = ember_event_sampler_new (writer, pid);
      if (sampler != NULL)
        return sampler;
      events_failure = errno;
    }

  sampler = ember_poll_sampler_new (writer, pid);
  if (sampler == NULL)
    explain_refusal (events_failure, errno);
  return sampler;
}

/* Whoever is at the other end of a pipe must notice when the program closes it. */
static void
release_input_and_output (void)
{
  int null_fd = open ("/dev/null", O_RDWR | O_CLOEXEC);

  for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
    if (fcntl (fd, F_GETFD) == 0)
      dup2 (null_fd, fd);
  close (null_fd);
}

/* Once the file cannot be written, the program runs on unwatched. */
static void
watch (EmberProgram *program, EmberSampler *sampler, EmberRecordFile *file)
{
  gint64 tick_ns = 0;
  gint64 flush_ns = 0;

  while (!program->has_ended)
    {
      gint64 now_ns = ember_now_ns ();

      if (now_ns >= tick_ns)
        tick_ns =
            now_ns + (ember_record_file_check (file, NULL) ? sampler->tick (sampler) : EMBER_NS_PER_SECOND);

      if (now_ns >= flush_ns)
        {
          ember_record_file_flush (file);
          flush_ns = now_ns + FLUSH_INTERVAL_NS;
        }

      now_ns = ember_now_ns ();
      ember_program_wait (program, MAX (tick_ns - now_ns, 0), sampler);
      if (program->has_started)
        ember_record_file_publish (file);
    }
}

static void
report (const Options *options, const EmberDataWriter *writer)
{
  g_autofree char *name = g_filename_display_name (options->path);
  g_autofree char *size = g_format_size (ember_record_file_get_size (writer->file));
  g_autofree char *advice = ember_perf_coverage_dup_advice (&writer->coverage);
  g_autoptr (GError) error = NULL;

  if (!ember_record_file_check (writer->file, &error))
    {
      say (_ ("The recording ends early: %s"), error->message);
      return;
    }

  say (_ ("Recorded %s (%s) at the level “%s”."), name, size,
       ember_record_level_get_id (writer->coverage.level));
  if (advice != NULL)
    say ("%s", advice);
}

static int
fail (const GError *error)
{
  say ("%s", error->message);
  return EXIT_NOT_RECORDED;
}

static int
record (const Options *options)
{
  EmberDataWriter writer = { .stack_bytes = options->stack_kib * 1024 };
  g_autoptr (EmberRecordFile) file = NULL;
  g_autoptr (GError) error = NULL;
  EmberSampler *sampler;
  EmberProgram program;

  if (!ember_program_init (&program, options->command, &error))
    return fail (error);

  writer.file = file = ember_record_file_new (options->path, &error);
  if (file == NULL)
    return fail (error);

  sampler = open_best_sampler (&writer, options->best_level, program.pid);
  if (sampler == NULL)
    return EXIT_NOT_RECORDED;

  ember_data_writer_begin (&writer);
  ember_record_file_flush (file);
  if (!ember_record_file_check (file, &error))
    {
      sampler->finish (sampler);
      return fail (error);
    }

  release_input_and_output ();
  ember_ask_for_short_turns ();
  ember_program_start (&program);
  watch (&program, sampler, file);
  sampler->finish (sampler);

  if (program.start_failure != 0)
    {
      say ("%s: %s", options->command[0], g_strerror (program.start_failure));
      return program.start_failure == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
    }

  ember_data_writer_finish (&writer, options->command);
  report (options, &writer);
  g_clear_pointer (&file, ember_record_file_free);
  if (options->opens_window && !ember_recorder_open_window (options->path, &error))
    say ("%s", error->message);
  return ember_program_pass_on_end (&program);
}

static EmberRecordLevel
find_level (const char *id)
{
  for (EmberRecordLevel level = EMBER_RECORD_EXACT; level <= EMBER_RECORD_POLLING; level++)
    if (id == NULL || g_str_equal (id, ember_record_level_get_id (level)))
      return level;

  return 0;
}

static gboolean
can_record_here (void)
{
  g_autofree char *perf = ember_recorder_dup_perf_command ("");

  if (ember_prefix_is_flatpak ())
    say ("%s\n  %s", ember_recorder_get_sandbox_advice (), perf);
  else if (EMBER_REGISTER_MASK == 0)
    say (_ ("Only x86-64 and AArch64 programs can be recorded"));
  else
    return TRUE;

  return FALSE;
}

int
main (int argc, char **argv)
{
  Options options = { .stack_kib = DEFAULT_STACK_KIB };
  g_autofree char *path = NULL;
  g_autofree char *level = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
      N_ ("Write to this file, not to perf.data; one that exists becomes FILE.old"), N_ ("FILE") },
    { "method", 0, 0, G_OPTION_ARG_FILENAME, &level, N_ ("The best level to try"),
      "exact|snapshots|polling" },
    { "open", 0, 0, G_OPTION_ARG_NONE, &options.opens_window,
      N_ ("Open the recording in the window afterwards") },
    { "stack-size", 0, 0, G_OPTION_ARG_INT, &options.stack_kib,
      N_ ("How many KiB of each stack to keep: 1 to 60, and 16 by default"), "N" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (N_ ("[--] COMMAND [ARGUMENT…]"));
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");
  if (g_str_equal (setlocale (LC_CTYPE, NULL), "C"))
    setlocale (LC_CTYPE, "C.UTF-8");
  ember_prefix_bind_translations ();
  g_set_prgname ("emberline-cli record");

  g_option_context_set_translation_domain (context, GETTEXT_PACKAGE);
  g_option_context_set_summary (context, N_ ("Run a program, and record where it works and waits"));
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);

  if (g_option_context_parse (context, &argc, &argv, &error))
    {
      options.path = path != NULL ? path : "perf.data";
      options.best_level = find_level (level);
      options.command = argv + 1 + (g_strcmp0 (argv[1], "--") == 0);

      if (options.command[0] == NULL)
        say (_ ("No command to record is given"));
      else if (options.best_level == 0)
        say (_ ("%s does not take that value"), "--method");
      else if (options.stack_kib < 1 || options.stack_kib > EMBER_MAX_STACK_BYTES / 1024)
        say (_ ("%s does not take that value"), "--stack-size");
      else
        return can_record_here () ? record (&options) : EXIT_NOT_RECORDED;
    }
  else
    say ("%s", error->message);

  say (_ ("See “%s --help”"), g_get_prgname ());
  return EXIT_USAGE;
}
