/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scripts often run with no locale at all, where GLib refuses any argument that is not ASCII. Such arguments
 * have always been read as UTF-8, so the program falls back to C.UTF-8 there. */

#include <errno.h>
#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "config.h"
#include "ember-arguments.h"
#include "ember-cli.h"
#include "ember-completion.h"
#include "ember-interrupt.h"
#include "ember-prefix.h"
#include "ember-recorder.h"

static const EmberCliCommand *const commands[] = {
  &ember_cli_info,     &ember_cli_summary, &ember_cli_table,   &ember_cli_tree,     &ember_cli_export,
  &ember_cli_function, &ember_cli_diff,    &ember_cli_markers, &ember_cli_counters, &ember_cli_labels,
};

static void
set_up_locale (void)
{
  setlocale (LC_ALL, "");

  if (g_str_equal (nl_langinfo (CODESET), "ANSI_X3.4-1968"))
    setlocale (LC_CTYPE, "C.UTF-8");

  ember_prefix_bind_translations ();
}

static EmberExitStatus
report_failure (const GError *error)
{
  gboolean is_usage = error->domain == G_OPTION_ERROR || error->domain == G_NUMBER_PARSER_ERROR
                      || g_error_matches (error, EMBER_ERROR, EMBER_ERROR_USAGE);

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ember_cli_say ("%s", error->message);
  return is_usage ? EMBER_EXIT_USAGE : EMBER_EXIT_FAILED;
}

static EmberExitStatus
print_text (const char *text)
{
  g_autoptr (EmberOutput) output = ember_output_new_for_location ("-", NULL, NULL);
  g_autoptr (GError) error = NULL;

  ember_output_puts (output, text);
  return ember_output_finish (output, &error) ? EMBER_EXIT_DONE : report_failure (error);
}

static char *
dup_usage (void)
{
  GString *text = g_string_new (_ ("Usage:\n"
                                   "  emberline-cli COMMAND [OPTION…] FILE…\n\n"
                                   "Reads profiles and traces, and says where the time went.\n\n"
                                   "Commands:\n"));

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (text, "  %-10s %s\n", commands[i]->name, _ (commands[i]->summary));
  g_string_append_printf (text, "  %-10s %s\n", "record",
                          _ ("Run a program, and record where it works and waits"));
  g_string_append_printf (text, "  %-10s %s\n\n", "stackprof",
                          _ ("Print the reports of the stackprof command"));

  g_string_append (
      text, _ ("Formats are told by content. Several files open as one profile; “-” is standard input.\n"
               "Exit status: 0 done, 1 unreadable input or failed output, 2 wrong usage,\n"
               "3 a budget exceeded.\n\n"
               "See “emberline-cli COMMAND --help” for a command’s options, and “--version”.\n"));
  return g_string_free (text, FALSE);
}

static GOptionContext *
new_context (const EmberCliCommand *command, EmberCli *cli, gboolean *wants_help)
{
  const GOptionEntry entries[] = {
    { "format", 'f', 0, G_OPTION_ARG_FILENAME, &cli->format_id, command->formats, N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &cli->location,
      N_ ("Write to this file; its extension gives the default format"), N_ ("FILE") },
    { "help", 'h', 0, G_OPTION_ARG_NONE, wants_help, N_ ("Show this help") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry operands[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->request->files },
    G_OPTION_ENTRY_NULL,
  };

  GOptionContext *context = g_option_context_new (command->operands);
  GOptionGroup *own = g_option_group_new (command->name, N_ ("Options:"), "", NULL, NULL);

  /* GLib's own --help would hide the groups, which hold most of the options. */
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_translation_domain (context, GETTEXT_PACKAGE);
  g_option_context_set_summary (context, command->summary);
  g_option_context_set_description (context, command->details);

  if (command->entries != NULL)
    g_option_group_add_entries (own, command->entries);
  g_option_group_add_entries (own, entries);
  g_option_group_set_translation_domain (own, GETTEXT_PACKAGE);

  /* The main group is listed last, so the command's own options go in another. */
  g_option_context_add_main_entries (context, operands, NULL);
  g_option_context_add_group (context, own);
  ember_request_add_option_groups (cli->request, command->parts, context);

  return context;
}

static EmberExitStatus
run_command (const EmberCliCommand *command, int argc, char **argv, EmberJob *job)
{
  g_auto (EmberCli) cli = { ember_request_new (), ember_job_ref (job) };
  g_autofree char *program = g_strconcat ("emberline-cli ", command->name, NULL);
  gboolean wants_help = FALSE;
  g_autoptr (GOptionContext) context = new_context (command, &cli, &wants_help);
  g_autoptr (GError) error = NULL;

  g_set_prgname (program);
  if (!g_option_context_parse (context, &argc, &argv, &error))
    {
      report_failure (error);
      ember_cli_say (_ ("See “%s --help”"), program);
      return EMBER_EXIT_USAGE;
    }

  if (wants_help)
    {
      g_autofree char *help = g_option_context_get_help (context, FALSE, NULL);

      return print_text (help);
    }

  if (cli.request->files == NULL)
    cli.request->files = g_new0 (char *, 1);
  if ((command->take_operands == NULL || command->take_operands (&cli, &error))
      && ember_cli_expand_view (&cli, command->parts | command->view_parts, &error)
      && command->run (&cli, &error) && ember_job_check (job, &error)
      && ember_output_finish (cli.output, &error))
    return cli.status;

  cli.status = report_failure (error);
  for (gsize i = 0; cli.suggestions != NULL && cli.suggestions[i] != NULL; i++)
    ember_cli_say_after ("  ", cli.suggestions[i]);
  return cli.status;
}

static EmberExitStatus
run_without_command (const char *word)
{
  g_autofree char *usage = dup_usage ();

  if (word == NULL)
    fputs (usage, stderr);
  else if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, word))
    return print_text (usage);
  else if (g_str_equal (word, "--version"))
    return print_text ("emberline-cli " EMBER_VERSION "\n");
  else
    ember_cli_say (_ ("“%s” is not a command; see “emberline-cli --help”"), word);

  return EMBER_EXIT_USAGE;
}

/* @argv begins with the command's name, if there is one. */
static EmberExitStatus
run (int argc, char **argv, EmberJob *job)
{
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_strcmp0 (argv[0], commands[i]->name) == 0)
      return run_command (commands[i], argc, argv, job);

  if (g_strcmp0 (argv[0], "stackprof") == 0)
    return ember_cli_stackprof (argc, argv, job, &error) ? EMBER_EXIT_DONE : report_failure (error);

  /* For shell completion: --values-of OPTION [COMMAND]. */
  if (g_strcmp0 (argv[0], "--values-of") == 0 && argc >= 2)
    {
      g_autofree char *values = ember_completion_dup_values (argv[1], argv[2]);

      return print_text (values);
    }

  return run_without_command (argv[0]);
}

/* Call it before any signal handler is set, since the recorded program inherits how signals are handled. */
static EmberExitStatus
exec_recorder (char **argv)
{
  g_autofree char *program = ember_recorder_dup_path ();

  argv[0] = program;
  execv (program, argv);
  ember_cli_say ("%s: %s", program, g_strerror (errno));
  return EMBER_EXIT_FAILED;
}

int
main (int argc, char **argv)
{
  g_autoptr (EmberJob) job = NULL;
  EmberExitStatus status;

  set_up_locale ();
  if (argc > 1 && g_str_equal (argv[1], "record"))
    return exec_recorder (argv + 1);

  job = ember_job_new (ember_interrupt_watch ());
  status = run (argc - 1, argv + 1, job);
  ember_interrupt_deliver ();

  return status;
}
