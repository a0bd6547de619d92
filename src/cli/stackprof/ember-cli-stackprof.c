/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `emberline-cli stackprof` replaces the command of the stackprof gem, with its flags and its output. */

#include <glib/gi18n.h>
#include <unistd.h>

#include "ember-cli.h"
#include "ember-location.h"
#include "ember-stackprof-file.h"
#include "ember-stackprof-merge.h"
#include "ember-stackprof-report.h"

#define DEFAULT_LIMIT 30
#define DEFAULT_NODE_LIMIT 120
#define DEFAULT_NODE_FRACTION 0.005

typedef struct
{
  const char *flag;
  EmberStackprofPrintFunc *print;
  gboolean uses_raw;
} Format;

static const Format formats[] = {
  { "--text", ember_stackprof_print_text },
  { "--files", ember_stackprof_print_files },
  { "--file", ember_stackprof_print_file },
  { "--method", ember_stackprof_print_method },
  { "--callgrind", ember_stackprof_print_callgrind },
  { "--graphviz", ember_stackprof_print_graphviz },
  { "--stackcollapse", ember_stackprof_print_stackcollapse, TRUE },
  { "--flamegraph", ember_stackprof_print_timeline_flamegraph, TRUE },
  { "--timeline-flamegraph", ember_stackprof_print_timeline_flamegraph, TRUE },
  { "--alphabetical-flamegraph", ember_stackprof_print_alphabetical_flamegraph, TRUE },
  { "--json", ember_stackprof_print_json, TRUE },
  { "--dump", ember_stackprof_print_dump, TRUE },
  { "--debug", ember_stackprof_print_debug, TRUE },
};

typedef struct
{
  const Format *format;
  gboolean has_limit;
  GStrv locations;
  EmberStackprofReport report;
} Command;

/* As with the gem, the last report named wins. */
static gboolean
format_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  Command *self = data;

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_equal (formats[i].flag, flag))
      {
        self->format = &formats[i];
        return TRUE;
      }

  return ember_fail (error, EMBER_ERROR_USAGE,
                     _ ("%s is not available. Explore the dump with “emberline FILE”, or draw it with "
                        "“emberline-cli export -o graph.svg FILE”"),
                     flag);
}

/* In Ruby, ^ and $ always match at each line. */
static EmberRegex *
compile_regex (const char *pattern, EmberRegexFlags flags, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (pattern, -1);

  return ember_regex_new (valid, flags | EMBER_REGEX_MULTILINE, error);
}

static gboolean
method_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  EmberStackprofReport *report = &((Command *) data)->report;

  g_clear_pointer (&report->method, ember_regex_free);
  report->method = compile_regex (value, 0, error);
  return report->method != NULL && format_cb (flag, value, data, error);
}

static gboolean
file_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  EmberStackprofReport *report = &((Command *) data)->report;

  g_free (report->file_text);
  report->file_text = g_strdup (value);
  return format_cb (flag, value, data, error);
}

static gboolean
limit_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  Command *self = data;
  guint64 limit;

  if (!g_ascii_string_to_unsigned (value, 10, 0, G_MAXUINT, &limit, NULL))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s takes a whole number, not “%s”"), flag, value);

  self->report.limit = limit;
  self->has_limit = TRUE;
  return TRUE;
}

static gboolean
fraction_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  char *end;
  double fraction = g_ascii_strtod (value, &end);

  if (end == value || *end != '\0' || !(fraction >= 0 && fraction <= 1))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s takes a number from 0 to 1, not “%s”"), flag, value);

  ((Command *) data)->report.node_fraction = fraction;
  return TRUE;
}

static gboolean
files_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  EmberStackprofReport *report = &((Command *) data)->report;

  g_ptr_array_add (g_str_has_prefix (flag, "--select") ? report->select_files : report->reject_files,
                   g_canonicalize_filename (value, NULL));
  return TRUE;
}

/* Ruby's option parser also takes a pattern between slashes, with flags behind them. */
static gboolean
names_cb (const char *flag, const char *value, gpointer data, GError **error)
{
  EmberStackprofReport *report = &((Command *) data)->report;
  const char *slash = strrchr (value, '/');
  gboolean is_literal = *value == '/' && slash != value && slash[1 + strspn (slash + 1, "imx")] == '\0';
  g_autofree char *pattern = is_literal ? g_strndup (value + 1, slash - value - 1) : g_strdup (value);
  const char *letters = is_literal ? slash + 1 : "";
  EmberRegex *regex = compile_regex (pattern,
                                     (strchr (letters, 'i') != NULL ? EMBER_REGEX_CASELESS : 0)
                                         | (strchr (letters, 'm') != NULL ? EMBER_REGEX_DOTALL : 0)
                                         | (strchr (letters, 'x') != NULL ? EMBER_REGEX_EXTENDED : 0),
                                     error);

  if (regex != NULL)
    g_ptr_array_add (g_str_has_prefix (flag, "--select") ? report->select_names : report->reject_names,
                     regex);
  return regex != NULL;
}

#define REPORT(name, help)                                                                                   \
  {                                                                                                          \
    name, 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, format_cb, help                                    \
  }
#define UNAVAILABLE(name)                                                                                    \
  {                                                                                                          \
    name, 0, G_OPTION_FLAG_NO_ARG | G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_CALLBACK, format_cb                   \
  }

/* Values stay bytes, as the names in a dump are UTF-8 whatever the locale. */
#define SETTING(name, callback, value, help)                                                                 \
  {                                                                                                          \
    name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, callback, help, value                            \
  }

static gboolean
parse_arguments (Command *self, int argc, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
    REPORT ("text", _ ("List the methods by their own samples (the default)")),
    REPORT ("files", _ ("List the source files by their own samples")),
    SETTING ("method", method_cb, _ ("REGEX"),
             _ ("Show callers, callees and source of the matching methods")),
    SETTING ("file", file_cb, _ ("TEXT"), _ ("Annotate each source file whose path contains TEXT")),
    REPORT ("callgrind", _ ("Write the call graph for KCachegrind")),
    REPORT ("graphviz", _ ("Write the call graph for dot")),
    REPORT ("stackcollapse", _ ("Write folded stacks (needs raw samples)")),
    REPORT ("flamegraph", _ ("Write data for the gem’s flame graph viewer (needs raw samples)")),
    REPORT ("timeline-flamegraph", _ ("The same as --flamegraph")),
    REPORT ("alphabetical-flamegraph", _ ("Like --flamegraph, with equal stacks side by side")),
    REPORT ("json", _ ("Write the dump as JSON")),
    REPORT ("dump", _ ("Write the dump as Marshal data, for example to save a merge")),
    REPORT ("debug", _ ("List all that the dump holds")),
    SETTING ("limit", limit_cb, _ ("N"), _ ("Show N rows (30) or nodes (120) at most; 0 shows all")),
    { "sort-total", 0, 0, G_OPTION_ARG_NONE, &self->report.sort_total, _ ("Sort --text by total samples") },
    SETTING ("node-fraction", fraction_cb, _ ("SHARE"),
             _ ("Drop nodes with less than this share of the samples (0.005)")),
    SETTING ("select-files", files_cb, _ ("PATH"),
             _ ("Keep only rows of --text whose file begins with PATH")),
    SETTING ("reject-files", files_cb, _ ("PATH"), _ ("Drop rows of --text whose file begins with PATH")),
    SETTING ("select-names", names_cb, _ ("REGEX"), _ ("Keep only rows of --text whose name matches")),
    SETTING ("reject-names", names_cb, _ ("REGEX"), _ ("Drop rows of --text whose name matches")),
    UNAVAILABLE ("walk"),
    UNAVAILABLE ("d3-flamegraph"),
    UNAVAILABLE ("flamegraph-viewer"),
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->locations, NULL, _ ("FILE…") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char **arguments = g_memdup2 (argv, argc * sizeof *argv);
  GOptionGroup *group = g_option_group_new ("stackprof", "", "", self, NULL);
  g_autoptr (GError) cause = NULL;

  g_option_group_add_entries (group, entries);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (
      context, _ ("Prints the reports of Ruby’s stackprof command, without Ruby.\n"
                  "A FILE is Marshal or JSON, and may be compressed; “-” is standard input.\n"
                  "Several files are merged. The select and reject options can be repeated."));
  g_option_context_set_description (context, _ ("Examples:\n"
                                                "  emberline-cli stackprof app.dump --limit 10\n"
                                                "  emberline-cli stackprof app.dump --method 'Cart#total'\n"
                                                "  emberline-cli stackprof --dump tmp/*.dump > all.dump\n"));

  if (!g_option_context_parse (context, &argc, &arguments, &cause))
    return ember_fail (error, EMBER_ERROR_USAGE, "%s", cause->message);
  if (self->locations == NULL)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Name a dump to read. “--help” lists the reports"));

  if (!self->has_limit)
    self->report.limit =
        self->format->print == ember_stackprof_print_graphviz ? DEFAULT_NODE_LIMIT : DEFAULT_LIMIT;
  return TRUE;
}

static void
print_warning (EmberInput *input, const char *warning)
{
  ember_cli_say (_ ("warning: %s: %s"), ember_input_get_name (input), warning);
}

static EmberStackprofDump *
read_dump (EmberInput *input, EmberJob *job, GError **error)
{
  g_autoptr (EmberStackprofDump) dump = NULL;
  g_autoptr (GError) cause = NULL;

  if (ember_input_is_folder (input))
    ember_fail (&cause, EMBER_ERROR_UNKNOWN_FORMAT, _ ("This is a folder, not a StackProf dump"));
  else
    dump = ember_stackprof_dump_read (input, &cause);

  if (ember_input_get_damage (input) != NULL)
    print_warning (input, ember_input_get_damage (input));

  /* After a failed job, the dump only seems to be cut off. */
  if (ember_job_check (job, error) && dump != NULL)
    {
      for (guint i = 0; i < dump->warnings->len; i++)
        print_warning (input, dump->warnings->pdata[i]);
      return g_steal_pointer (&dump);
    }

  if (*error == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  g_prefix_error (error, "%s: ", ember_input_get_name (input));
  return NULL;
}

static gboolean
run (Command *self, EmberJob *job, GError **error)
{
  g_autoptr (GPtrArray) dumps = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_stackprof_dump_free);
  g_autoptr (EmberOutput) output =
      ember_output_new_for_location ("-", (const char *const *) self->locations, error);
  g_autoptr (EmberStackprofDump) merged = NULL;
  g_autoptr (EmberInput) input = NULL;
  EmberStackprofReport report = self->report;

  if (output == NULL)
    return FALSE;

  for (gsize i = 0; self->locations[i] != NULL; i++)
    {
      EmberStackprofDump *dump;

      g_clear_pointer (&input, ember_input_unref);
      input = ember_location_open (self->locations[i], job, error);
      dump = input != NULL ? read_dump (input, job, error) : NULL;
      if (dump == NULL)
        return FALSE;

      g_ptr_array_add (dumps, dump);
    }

  if (dumps->len > 1)
    merged = ember_stackprof_merge (dumps, self->format->uses_raw, error);
  if (dumps->len > 1 && merged == NULL)
    return FALSE;

  report.dump = merged != NULL ? merged : dumps->pdata[0];
  report.input = merged != NULL ? NULL : input;
  report.job = job;
  report.output = output;
  report.is_terminal = isatty (STDOUT_FILENO);

  return self->format->print (&report, error) && ember_job_check (job, error)
         && ember_output_finish (output, error);
}

static void
command_clear (Command *self)
{
  g_strfreev (self->locations);
  g_free (self->report.file_text);
  g_clear_pointer (&self->report.method, ember_regex_free);
  g_ptr_array_unref (self->report.select_files);
  g_ptr_array_unref (self->report.reject_files);
  g_ptr_array_unref (self->report.select_names);
  g_ptr_array_unref (self->report.reject_names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Command, command_clear)

gboolean
ember_cli_stackprof (int argc, char **argv, EmberJob *job, GError **error)
{
  g_auto (Command) command = {
    .format = &formats[0],
    .report.node_fraction = DEFAULT_NODE_FRACTION,
    .report.select_files = g_ptr_array_new_with_free_func (g_free),
    .report.reject_files = g_ptr_array_new_with_free_func (g_free),
    .report.select_names = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_regex_free),
    .report.reject_names = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_regex_free),
  };

  g_set_prgname ("emberline-cli stackprof");
  return parse_arguments (&command, argc, argv, error) && run (&command, job, error);
}
