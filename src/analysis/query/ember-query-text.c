/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of filters as text: patterns, paths, and their descriptions. */

#include "ember-query.h"

#include <glib/gi18n.h>

#include "ember-name.h"

#define SEARCH_START "(?i)"
#define WHOLE_SEARCH_START SEARCH_START ".*(?:"
#define WHOLE_SEARCH_END ").*"

char *
ember_pattern_for_name (const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);

  return g_strconcat ("^", escaped, "$", NULL);
}

char *
ember_pattern_dup_name (const char *pattern)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *remade = NULL;

  for (const char *c = pattern + (*pattern == '^'); c[0] != '\0' && c[1] != '\0'; c++)
    g_string_append_c (name, *c == '\\' ? *++c : *c);

  remade = g_utf8_validate (name->str, -1, NULL) ? ember_pattern_for_name (name->str) : NULL;
  return g_strcmp0 (remade, pattern) == 0 ? g_strdup (name->str) : NULL;
}

char *
ember_patterns_dup_key (GStrv patterns)
{
  GString *key = g_string_new (NULL);

  for (; patterns != NULL && *patterns != NULL; patterns++)
    g_string_append_printf (key, "%zu:%s", strlen (*patterns), *patterns);

  return g_string_free (key, FALSE);
}

/* The text that @escaped spells out, or NULL if it is more of a regular expression than that. */
static char *
dup_unescaped (const char *escaped, gsize length)
{
  g_autofree char *anchored = g_strdup_printf ("^%.*s$", (int) length, escaped);

  return ember_pattern_dup_name (anchored);
}

static char *
shorten (const char *name)
{
  g_auto (EmberName) parts = { 0 };

  ember_name_init (&parts, name);
  return g_steal_pointer (&parts.owned);
}

char *
ember_pattern_for_search (const char *text, gboolean is_regex, gboolean is_whole)
{
  g_autofree char *escaped = g_regex_escape_string (text, -1);

  return g_strconcat (is_whole ? WHOLE_SEARCH_START : SEARCH_START, is_regex ? text : escaped,
                      is_whole ? WHOLE_SEARCH_END : "", NULL);
}

/* In words, if ember_pattern_for_name() or ember_pattern_for_search() made it. */
static char *
describe_pattern (const char *pattern, gboolean names_function)
{
  g_autofree char *name = ember_pattern_dup_name (pattern);
  gboolean is_whole =
      g_str_has_prefix (pattern, WHOLE_SEARCH_START) && g_str_has_suffix (pattern, WHOLE_SEARCH_END);
  const char *search;
  gsize length;

  if (name != NULL)
    return names_function ? shorten (name) : g_steal_pointer (&name);
  if (!g_str_has_prefix (pattern, SEARCH_START))
    return g_strdup (pattern);

  search = pattern + strlen (is_whole ? WHOLE_SEARCH_START : SEARCH_START);
  length = strlen (search) - (is_whole ? strlen (WHOLE_SEARCH_END) : 0);
  name = dup_unescaped (search, length);
  if (name != NULL)
    return g_strdup_printf (_ ("names containing “%s”"), name);

  name = g_strndup (search, length);
  return g_strdup_printf (_ ("names matching “%s”"), name);
}

static char *
describe_path (const char *path)
{
  g_auto (GStrv) names = ember_path_split (path);
  guint length = g_strv_length (names);
  g_autofree char *last = shorten (length > 0 ? names[length - 1] : "");

  return g_strdup_printf (_ ("Focus on the subtree of %s"), last);
}

char *
ember_filter_describe (const EmberFilter *self)
{
  const char *argument = self->argument != NULL ? self->argument : "";
  g_autofree char *what = describe_pattern (argument, self->kind != EMBER_FILTER_HIDE_MODULE);

  switch (self->kind)
    {
    case EMBER_FILTER_FOCUS:
      return g_strdup_printf (_ ("Focus on %s"), what);
    case EMBER_FILTER_FOCUS_PATH:
      return describe_path (argument);
    case EMBER_FILTER_HIDE:
      return g_strdup_printf (_ ("Hide %s"), what);
    case EMBER_FILTER_HIDE_MODULE:
      return g_strdup_printf (_ ("Hide module %s"), what);
    case EMBER_FILTER_DROP:
      return g_strdup_printf (_ ("Drop stacks with %s"), what);
    case EMBER_FILTER_COLLAPSE_RECURSION:
    default:
      return g_strdup (_ ("Collapse recursion"));
    }
}

char *
ember_query_describe_label (const EmberQuery *self, guint index)
{
  g_autofree char *label = shorten (self->labels[index]);

  /* Translators: a label, such as "table=orders". */
  return g_strdup_printf (self->takes_rest ? _ ("Except %s") : _ ("Only %s"), label);
}

char *
ember_query_describe_marker (const EmberQuery *self, guint index)
{
  g_autofree char *name = shorten (self->markers[index]);

  /* Translators: the name of some markers, such as "request". */
  return g_strdup_printf (self->takes_rest ? _ ("Outside “%s”") : _ ("During “%s”"), name);
}

char *
ember_path_join (const char *const *names)
{
  GString *path = g_string_new (NULL);

  for (gsize i = 0; names[i] != NULL; i++)
    {
      if (i > 0)
        g_string_append_c (path, ';');

      for (const char *c = names[i]; *c != '\0'; c++)
        {
          if (*c == ';' || *c == '\\')
            g_string_append_c (path, '\\');
          g_string_append_c (path, *c);
        }
    }

  return g_string_free (path, FALSE);
}

GStrv
ember_path_split (const char *path)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GString) name = g_string_new (NULL);

  for (const char *c = path; *c != '\0'; c++)
    {
      if (*c == ';')
        {
          g_strv_builder_add (names, name->str);
          g_string_truncate (name, 0);
        }
      else
        g_string_append_c (name, *c == '\\' && (c[1] == ';' || c[1] == '\\') ? *++c : *c);
    }

  if (*path != '\0')
    g_strv_builder_add (names, name->str);

  return g_strv_builder_end (names);
}
