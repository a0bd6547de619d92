/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of filters as text: patterns, paths, and their descriptions. */

#include "ember-query.h"

#include <glib/gi18n.h>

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

static char *
describe_pattern (const char *pattern)
{
  char *name = ember_pattern_dup_name (pattern);

  return name != NULL ? name : g_strdup (pattern);
}

static char *
describe_path (const char *path)
{
  g_auto (GStrv) names = ember_path_split (path);
  guint length = g_strv_length (names);

  return g_strdup_printf (_ ("Focus on the subtree of %s"), length > 0 ? names[length - 1] : "");
}

char *
ember_filter_describe (const EmberFilter *self)
{
  const char *argument = self->argument != NULL ? self->argument : "";
  g_autofree char *what = describe_pattern (argument);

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
