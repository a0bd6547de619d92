/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A query as command-line options. */

#include "ember-query.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-units.h"

static const char *const cpu_words[] = { "any", "on", "off", NULL };
static const char *const by_words[] = { "function", "file", "module", "name", NULL };
static const char *const grouping_options[] = { "", "--by-process", "--by-thread", NULL };
static const char *const filter_options[] = {
  [EMBER_FILTER_FOCUS] = "--focus",
  [EMBER_FILTER_FOCUS_PATH] = "--focus-path",
  [EMBER_FILTER_HIDE] = "--hide",
  [EMBER_FILTER_HIDE_MODULE] = "--hide-module",
  [EMBER_FILTER_DROP] = "--drop",
  [EMBER_FILTER_COLLAPSE_RECURSION] = "--collapse-recursion",
  NULL,
};

static gboolean
choose_word (const char *const *words, const char *option, const char *word, guint *index, GError **error)
{
  if (ember_parse_choice (word, words, index, error))
    return TRUE;

  g_prefix_error (error, "%s: ", option);
  return FALSE;
}

static gboolean
option_cb (const char *option, const char *argument, gpointer data, GError **error)
{
  EmberQuery *self = data;
  g_autofree char *value = g_utf8_make_valid (argument != NULL ? argument : "", -1);
  guint kind;

  if (g_str_equal (option, "--range"))
    return ember_parse_range (value, &self->range, error);
  if (g_str_equal (option, "--state"))
    return choose_word (cpu_words, option, value, &self->cpu, error);
  if (g_str_equal (option, "--by"))
    return choose_word (by_words, option, value, &self->by, error);

  if (g_str_equal (option, "--thread"))
    ember_query_add_thread (self, value);
  else if (g_str_equal (option, "--metric"))
    ember_query_set_metric (self, value);
  else if (ember_parse_choice (option, filter_options, &kind, NULL))
    ember_query_add_filter (self, kind, argument);
  else
    return ember_parse_choice (option, grouping_options, &self->grouping, error);

  return TRUE;
}

GOptionGroup *
ember_query_new_option_group (EmberQuery *self)
{
  /* Names are UTF-8 whatever the locale, so their bytes are taken as they come. */
  const int text = G_OPTION_FLAG_FILENAME;
  const int bare = G_OPTION_FLAG_NO_ARG;
  const GOptionEntry entries[] = {
    { "range", 0, text, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("Only from A up to B, counted from the first event, such as 1.2s:2650ms"), "A:B" },
    { "thread", 0, text, G_OPTION_ARG_CALLBACK, option_cb, N_ ("Only this thread, by id or name; repeatable"),
      N_ ("ID") },
    { "metric", 0, text, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("What to weigh: wall, cpu, samples, or one that the file defines"), N_ ("NAME") },
    { "state", 0, text, G_OPTION_ARG_CALLBACK, option_cb, N_ ("Only time on, or off, the CPU"), "on|off" },
    { "by", 0, text, G_OPTION_ARG_CALLBACK, option_cb, N_ ("What counts as one row or box"),
      "function|file|module" },
    { "by-thread", 0, bare, G_OPTION_ARG_CALLBACK, option_cb, N_ ("Put the thread’s name at the root") },
    { "by-process", 0, bare, G_OPTION_ARG_CALLBACK, option_cb, N_ ("Put the process’s name at the root") },
    { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &self->bottom_up,
      N_ ("Start from the functions that spent the time, and go on to their callers") },
    { "graft", 0, 0, G_OPTION_ARG_NONE, &self->graft,
      N_ ("Hang sampled stacks under the call that was running") },
    { "focus", 0, text, G_OPTION_ARG_CALLBACK, option_cb, N_ ("Only this function and what it calls"),
      N_ ("NAME") },
    { "focus-path", 0, text, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("Only the subtree at this path from the root"), "A;B;C" },
    { "hide", 0, text, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("Give the time of matching functions to their callers"), N_ ("PATTERN") },
    { "hide-module", 0, text, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("Give the time of matching modules to their callers"), N_ ("PATTERN") },
    { "drop", 0, text, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("Leave out stacks that hold a matching function"), N_ ("PATTERN") },
    { "collapse-recursion", 0, bare, G_OPTION_ARG_CALLBACK, option_cb,
      N_ ("Show a function once in each stack") },
    G_OPTION_ENTRY_NULL,
  };
  GOptionGroup *group =
      g_option_group_new ("query", N_ ("Query Options:"), N_ ("Show query options"), self, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, entries);

  return group;
}

/* One word, so that a value that begins with a dash is no option. */
static void
append_option (GStrvBuilder *arguments, const char *option, const char *value)
{
  g_autofree char *word = g_strconcat (option, value != NULL ? "=" : NULL, value, NULL);

  g_strv_builder_add (arguments, word);
}

void
ember_query_append_arguments (const EmberQuery *self, GStrvBuilder *arguments)
{
  g_autofree char *range = ember_print_range (self->range);

  if (!ember_range_is_all (self->range))
    append_option (arguments, "--range", range);
  for (gsize i = 0; self->threads != NULL && self->threads[i] != NULL; i++)
    append_option (arguments, "--thread", self->threads[i]);
  if (self->metric != NULL)
    append_option (arguments, "--metric", self->metric);
  if (self->cpu != EMBER_CPU_ANY)
    append_option (arguments, "--state", cpu_words[self->cpu]);
  if (self->by != EMBER_BY_FUNCTION)
    append_option (arguments, "--by", by_words[self->by]);
  if (self->grouping != EMBER_GROUP_ALL)
    append_option (arguments, grouping_options[self->grouping], NULL);
  if (self->bottom_up)
    append_option (arguments, "--bottom-up", NULL);
  if (self->graft)
    append_option (arguments, "--graft", NULL);

  for (guint i = 0; i < self->filters->len; i++)
    {
      const EmberFilter *filter = &g_array_index (self->filters, EmberFilter, i);

      append_option (arguments, filter_options[filter->kind], filter->argument);
    }
}
