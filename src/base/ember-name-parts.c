/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-name-parts.h"

#include <string.h>

#define ANONYMOUS_NAMESPACE "(anonymous namespace)::"

/* Where each occurs last, or else the start. Searching from every character would take quadratic time. */
typedef struct
{
  const char *dot;
  const char *parenthesis;
  const char *scope;
  const char *angle;
} LastSigns;

static const char *
find_last (const char *text, gssize length, const char *sign)
{
  const char *found = g_strrstr_len (text, length, sign);

  return found != NULL ? found : text;
}

/* Since GLib 2.76, g_str_has_prefix() measures all of @text. */
static gboolean
begins_with (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

static gboolean
is_at_part_start (const EmberNameParts *self)
{
  return self->text->len == ember_name_parts_get_start (self, 0);
}

/* Past the bracket that closes the one at @open; @end if none does. */
static const char *
skip_brackets (const char *open, const char *end)
{
  guint depth = 0;

  for (const char *c = open; c < end; c++)
    if (strchr ("<([{", *c) != NULL)
      depth++;
    else if (strchr (">)]}", *c) != NULL && c[-1] != '-' && --depth == 0)
      return c + 1;

  return end;
}

/* Its length, or 0. What follows a dot can also be a version, or say how the compiler cloned the function. */
static gsize
measure_separator (const char *c, const char *end, const LastSigns *last)
{
  static const char *const clones[] = { ".cold",     ".isra",       ".part", ".constprop", ".llvm",
                                        ".lto_priv", ".localalias", ".so",   "..." };

  /* In Java's maps for perf, a class's closing ";" has often become a third colon. */
  if (c + 3 < end && begins_with (c, ":::"))
    return 3;
  if (c + 2 < end && c[0] == ':' && c[1] == ':')
    return 2;
  /* Java's nested class, unless its name says nothing. */
  if (*c == '$' && c + 1 < end && c[-1] != '$' && g_ascii_isupper (c[1]))
    return !begins_with (c, "$Companion") && !begins_with (c, "$DefaultImpls") && !begins_with (c, "$Lambda")
           && last->dot > c;
  if (c + 1 == end || strchr (".#/:", *c) == NULL || g_ascii_isdigit (c[1]) || strchr (" .", c[1]) != NULL)
    return 0;

  for (gsize i = 0; i < G_N_ELEMENTS (clones); i++)
    if (begins_with (c, clones[i]) && !g_ascii_isalnum (c[strlen (clones[i])])
        && c[strlen (clones[i])] != '_')
      return 0;

  return 1;
}

/* The signs or the words that follow "operator". */
static const char *
skip_operator (const char *c, const char *end)
{
  if (begins_with (c, "()"))
    return c + 2;

  return MIN (end, c + (*c == ' ' ? strcspn (c, "(<") : strspn (c, "+-*/%^&|~!=<>,[]")));
}

/* A space ends a return type, or begins "const" and its like. Anything else is a sentence, and no name of
 * code. */
static gboolean
take_space (EmberNameParts *self, const char **c, const char *end, const LastSigns *last)
{
  if ((*c)[-1] == ')')
    *c = begins_with (*c, " const::") ? *c + strlen (" const") : end;
  else if ((*c)[1] == '<')
    ++*c;
  else if (last->parenthesis > *c && (last->scope > *c || last->angle > *c))
    {
      g_string_truncate (self->text, 0);
      g_array_set_size (self->starts, 0);
      ++*c;
    }
  else
    return FALSE;

  return TRUE;
}

static gboolean
collect_parts (EmberNameParts *self, const char *c, const char *end)
{
  const LastSigns last = { find_last (c, end - c, "."), find_last (c, end - c, "("), find_last (c, -1, "::"),
                           find_last (c, -1, "<") };

  while (c < end)
    {
      gsize separator = is_at_part_start (self) ? 0 : measure_separator (c, end, &last);
      const char *next = c + MAX (separator, 1);

      if (begins_with (c, ANONYMOUS_NAMESPACE))
        {
          c += strlen (ANONYMOUS_NAMESPACE);
          continue;
        }

      if (*c == ' ')
        {
          if (self->text->len == 0 || !take_space (self, &c, end, &last))
            return FALSE;
          continue;
        }

      if (is_at_part_start (self) && begins_with (c, "operator"))
        next = skip_operator (c + strlen ("operator"), end);
      else if (strchr ("<([{", *c) != NULL)
        {
          next = skip_brackets (c, end);

          /* Brackets that begin a part are its name, as in "<init>", "(*Server)" and "{closure}". */
          if (!is_at_part_start (self))
            {
              c = next;
              continue;
            }
        }

      g_string_append_len (self->text, c, next - c);
      if (separator > 0)
        g_array_append_val (self->starts, self->text->len);
      c = next;
    }

  return TRUE;
}

/* Rust calls a trait's method "<Type as Trait>::method". It is shown as the type's. */
static gboolean
collect_name (EmberNameParts *self, const char *name, const char *end)
{
  const char *close = *name == '<' ? skip_brackets (name, end) : end;
  const char *type = name + strspn (name, "<&*");
  const char *type_end = close < end ? g_strstr_len (type, close - type, " as ") : NULL;

  if (close == end || !begins_with (close, "::"))
    return collect_parts (self, name, end);
  if (begins_with (type, "mut ") || begins_with (type, "dyn "))
    type += strlen ("mut ");

  return collect_parts (self, type, MAX (type, type_end != NULL ? type_end : close - 1))
         && collect_parts (self, close, end);
}

/* DTrace writes "libc.so.1`read". The module is one part, whatever dots it has. */
static const char *
collect_module (EmberNameParts *self, const char *name, const char *end)
{
  const char *mark = name + strcspn (name, "`:( <");

  if (mark == name || mark + 1 >= end || *mark != '`')
    return name;

  g_string_append_len (self->text, name, mark + 1 - name);
  g_array_append_val (self->starts, self->text->len);
  return mark + 1;
}

gboolean
ember_name_parts_collect (EmberNameParts *self, const char *name, const char *end)
{
  return collect_name (self, collect_module (self, name, end), end) && !is_at_part_start (self);
}
