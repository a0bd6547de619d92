/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-name.h"

#include <string.h>

#include "ember-name-parts.h"
#include "ember-path.h"

#define RUST_HASH_DIGITS 16

/* Where a last " (db.py)" begins, which says where the function is or which value of a label it has; else the
 * end. */
static const char *
find_home (const char *name)
{
  const char *end = name + strlen (name);
  const char *c = end;
  guint depth = 0;

  while (c > name && c[-1] == '\'')
    c--;
  if (c == name || c[-1] != ')')
    return end;

  while (--c > name + 1)
    if (*c == ')')
      depth++;
    else if (*c == '(' && --depth == 0)
      return c[-1] == ' ' ? c - 1 : end;
  return end;
}

static void
drop_rust_hash (EmberNameParts *self)
{
  const char *last = self->text->str + ember_name_parts_get_start (self, 0);

  if (self->starts->len > 0 && *last == 'h' && strlen (last) == RUST_HASH_DIGITS + 1
      && strspn (last + 1, "0123456789abcdef") == RUST_HASH_DIGITS && last[-1] == ':')
    {
      g_string_truncate (self->text, ember_name_parts_get_start (self, 0) - strlen ("::"));
      g_array_set_size (self->starts, self->starts->len - 1);
    }
}

/* Closures, constructors, indexing and entry points say nothing without what they belong to. */
static gboolean
needs_owner (const char *part)
{
  static const char *const words[] = { "operator()", "run",      "call", "invoke", "invokeSuspend",
                                       "apply",      "accept",   "new",  "init",   "initialize",
                                       "__init__",   "__call__", NULL };

  return *part == '<' || *part == '{' || *part == '[' || g_strv_contains (words, part)
         || (g_str_has_prefix (part, "func") && g_ascii_isdigit (part[strlen ("func")]));
}

/* Ruby names a block after its method: "block in ", "block (2 levels) in ", "rescue in " or "ensure in ". */
static gsize
measure_block_prefix (const char *name)
{
  const char *in = strstr (name, " in ");

  return in != NULL && in[strlen (" in ")] != '\0'
                 && (g_str_has_prefix (name, "block ") || g_str_has_prefix (name, "rescue ")
                     || g_str_has_prefix (name, "ensure "))
             ? (gsize) (in - name) + strlen (" in ")
             : 0;
}

/* Where the version of a symbol begins, as in "memcpy@@GLIBC_2.14"; else @end. */
static const char *
find_version (const char *name, const char *end)
{
  const char *at = memchr (name, '@', end - name);
  const char *version = at != NULL ? at + strspn (at, "@") : end;

  return version < end && at > name && g_ascii_isupper (*version)
                 && memchr (version, '_', end - version) != NULL
                 && version + strspn (version, G_CSET_A_2_Z G_CSET_DIGITS "._") == end
             ? at
             : end;
}

/* @home points into @whole. */
static void
init_with_home (EmberName *self, const char *whole, const char *home)
{
  g_autofree char *prefix = g_strndup (whole, MIN (measure_block_prefix (whole), (gsize) (home - whole)));
  const char *name = whole + strlen (prefix);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gsize));
  EmberNameParts parts = { text, starts };
  const char *end = find_version (name, home);
  guint n_own = 1;
  gsize qualifier_length;

  if (strstr (name, "://") != NULL && strstr (name, "://") < home)
    g_string_append_len (text, name, home - name);
  else if (strchr ("-+/", *name) != NULL || !ember_name_parts_collect (&parts, name, end))
    {
      g_string_append_len (g_string_truncate (text, 0), name, end - name);
      g_array_set_size (starts, 0);
    }

  drop_rust_hash (&parts);
  while (n_own <= starts->len
         && (n_own == 1 ? needs_owner (text->str + ember_name_parts_get_start (&parts, 0))
                        : strchr ("<{", text->str[ember_name_parts_get_start (&parts, n_own - 1)]) != NULL))
    n_own++;

  qualifier_length = ember_name_parts_get_start (&parts, n_own - 1);
  while (qualifier_length > 0 && strchr (".#/:`$", text->str[qualifier_length - 1]) != NULL)
    qualifier_length--;

  self->own = g_strconcat (prefix, text->str + ember_name_parts_get_start (&parts, n_own - 1), home, NULL);
  self->owned =
      g_strconcat (prefix, text->str + ember_name_parts_get_start (&parts, MAX (n_own - 1, 1)), home, NULL);
  self->plain = g_strconcat (prefix, text->str, home, NULL);
  self->qualifier = g_strndup (text->str, qualifier_length);
}

/* "/usr/lib/gcc/../../include/bits/regex.h" is "regex.h" in "/usr/include/bits". */
static void
init_for_path (EmberName *self, const char *path)
{
  const char *tail;

  self->plain = *path == '/' ? g_canonicalize_filename (path, "/") : g_strdup (path);
  self->own = g_path_get_basename (self->plain);
  self->qualifier = g_path_get_dirname (self->plain);
  /* A folder that is named after a version says nothing. */
  tail = ember_path_get_tail (self->plain, 2);
  self->owned = g_strdup (g_ascii_isdigit (*tail) ? self->own : tail);
}

gboolean
ember_name_init_for_value (EmberName *self, const char *value)
{
  if (*value == '/' || g_str_has_prefix (value, "./") || g_str_has_prefix (value, "../"))
    init_for_path (self, value);
  else if (strstr (value, "::") != NULL)
    init_with_home (self, value, value + strlen (value));
  else
    return FALSE;

  self->value = NULL;
  return TRUE;
}

static void
wrap (char **form, const char *outer)
{
  g_autofree char *inner = *form;

  *form = g_strdup_printf ("%s (%s)", outer, inner);
}

/* In "Source (/usr/include/regex)" and "Instantiate (std::vector<int>::push_back)" it is the label's value
 * that is long, so that is shortened. */
static gboolean
init_split (EmberName *self, const char *whole, const char *home)
{
  g_autofree char *outer = g_strndup (whole, home - whole);
  g_autofree char *value =
      *home != '\0' && g_str_has_suffix (home, ")") ? g_strndup (home + 2, strlen (home) - 3) : NULL;

  if (value == NULL || strpbrk (outer, ":.<(") != NULL || !ember_name_init_for_value (self, value))
    return FALSE;

  self->value = g_strdup (self->own);
  wrap (&self->own, outer);
  wrap (&self->owned, outer);
  wrap (&self->plain, outer);
  return TRUE;
}

/* Android names a step and the class that it is for, as in "performResume:org.shop.MainActivity". */
static gboolean
init_step (EmberName *self, const char *whole)
{
  const char *colon = whole + strspn (whole, G_CSET_a_2_z G_CSET_A_2_Z);
  const char *dot = strrchr (colon, '.');
  g_autofree char *step = NULL;

  if (colon == whole || *colon != ':' || dot == NULL || !g_ascii_islower (colon[1])
      || !g_ascii_isupper (dot[1])
      || colon[1 + strspn (colon + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._$")] != '\0')
    return FALSE;

  step = g_strndup (whole, colon + 1 - whole);
  self->own = g_strconcat (step, dot + 1, NULL);
  self->owned = g_strdup (self->own);
  self->plain = g_strdup (whole);
  self->qualifier = g_strndup (colon + 1, dot - colon - 1);
  return TRUE;
}

/* "class=shop.Inventory", the root of the samples with that label, is no name in a package. */
static gboolean
init_label (EmberName *self, const char *whole)
{
  const char *equals = whole + strspn (whole, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");

  if (equals == whole || *equals != '=' || equals[1] == '\0' || g_str_has_prefix (whole, "operator")
      || strchr ("= (", equals[1]) != NULL)
    return FALSE;

  *self = (EmberName){ g_strdup (whole), g_strdup (""), g_strdup (whole), g_strdup (whole),
                       g_strdup (equals + 1) };
  return TRUE;
}

/* A demangler that knows only C++ leaves Rust's escapes in a name. NULL if there are none. */
static char *
dup_unescaped_rust (const char *name)
{
  static const char *const escapes[][2] = {
    { "_$LT$", "<" }, { "_$u7b$", "{" }, { "$LT$", "<" },  { "$GT$", ">" },  { "$LP$", "(" },
    { "$RP$", ")" },  { "$RF$", "&" },   { "$BP$", "*" },  { "$C$", "," },   { "$u20$", " " },
    { "$u27$", "'" }, { "$u2b$", "+" },  { "$u3b$", ";" }, { "$u5b$", "[" }, { "$u5d$", "]" },
    { "$u7b$", "{" }, { "$u7d$", "}" },  { "..", "::" },
  };
  GString *text;

  if (strstr (name, "$LT$") == NULL && strstr (name, "$u7b$") == NULL)
    return NULL;

  text = g_string_new (NULL);
  while (*name != '\0')
    {
      gsize i = 0;

      while (i < G_N_ELEMENTS (escapes) && strncmp (name, escapes[i][0], strlen (escapes[i][0])) != 0)
        i++;

      if (i == G_N_ELEMENTS (escapes))
        g_string_append_c (text, *name++);
      else
        {
          g_string_append (text, escapes[i][1]);
          name += strlen (escapes[i][0]);
        }
    }

  return g_string_free (text, FALSE);
}

void
ember_name_init (EmberName *self, const char *whole)
{
  g_autofree char *unescaped = dup_unescaped_rust (whole);
  const char *name = unescaped != NULL ? unescaped : whole;
  const char *home = find_home (name);

  self->value = NULL;
  if (!init_split (self, name, home) && !init_step (self, name) && !init_label (self, name))
    init_with_home (self, name, home);
}

static gboolean
has_hash (const char *name, const char *opening)
{
  for (const char *c = strstr (name, opening); c != NULL; c = strstr (c + 1, opening))
    if (strspn (c + strlen (opening), "0123456789abcdef") == RUST_HASH_DIGITS)
      return TRUE;
  return FALSE;
}

gboolean
ember_name_is_decorated (const char *whole)
{
  const char *home = find_home (whole);

  return has_hash (whole, "::h") || has_hash (whole, "[") || find_version (whole, home) != home;
}

void
ember_name_clear (EmberName *self)
{
  g_free (self->own);
  g_free (self->qualifier);
  g_free (self->owned);
  g_free (self->plain);
  g_free (self->value);
}
