/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-names.h"

#include "ember-demangle.h"
#include "ember-words.h"

#define RUST_HASH_DIGITS 16

/* Takes off a group that begins with the first of two @brackets, and the groups within it. */
static gboolean
take_group (EmberSlice *text, const char *brackets)
{
  gsize length = 0;
  gsize depth = 0;

  if (text->length == 0 || text->text[0] != brackets[0])
    return FALSE;

  do
    {
      depth += text->text[length] == brackets[0];
      depth -= text->text[length++] == brackets[1];
    }
  while (depth > 0 && length < text->length);

  *text = (EmberSlice){ text->text + length, text->length - length };
  return TRUE;
}

static void
copy_while (EmberSlice *text, GString *name, const char *characters)
{
  for (; text->length > 0 && strchr (characters, text->text[0]) != NULL; text->text++, text->length--)
    g_string_append_c (name, text->text[0]);
}

/* What follows "operator". uftrace leaves out the type of a conversion and the suffix of a literal. */
static void
take_operator (EmberSlice *text, GString *name)
{
  static const char *const kept[] = { "()", " new", " delete" };

  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    if (ember_take_prefix (text, kept[i]))
      {
        g_string_append (name, kept[i]);
        return;
      }

  if (ember_slice_has_prefix (*text, " ") || ember_slice_has_prefix (*text, "\"\""))
    {
      g_string_append (name, text->text[0] == ' ' ? "(cast)" : "\"\"");
      text->length = 0;
      return;
    }

  /* Template arguments follow "operator<" after a space, and any other operator directly. */
  copy_while (text, name, ember_slice_has_prefix (*text, "<") ? "<=>" : ">=-");
  ember_take_prefix (text, " ");
}

/* "{lambda(int)#2}" is "$_1". */
static void
take_lambda (EmberSlice *text, GString *name)
{
  guint64 number = 1;

  take_group (text, "()");
  ember_take_prefix (text, "#");
  ember_slice_to_unsigned (ember_slice_take_field (text, '}'), 10, &number);
  g_string_append_printf (name, "$_%" G_GUINT64_FORMAT, number - 1);
}

static void
take_next (EmberSlice *text, GString *name)
{
  gboolean begins_word = name->len == 0 || name->str[name->len - 1] == ':';

  if (ember_take_prefix (text, "(anonymous namespace)"))
    g_string_append (name, "_GLOBAL__N_1");
  else if (ember_take_prefix (text, "[abi:"))
    {
      EmberSlice tag = ember_slice_take_field (text, ']');

      g_string_append_len (g_string_append (name, "::"), tag.text, tag.length);
    }
  else if (ember_take_prefix (text, "{lambda"))
    take_lambda (text, name);
  else if (begins_word && ember_take_prefix (text, "operator"))
    take_operator (text, g_string_append (name, "operator"));
  else if (take_group (text, "{}")) /* an unnamed type */
    ember_take_prefix (text, "::");
  else if (take_group (text, "()")) /* the parameters of the function that holds a lambda or a local class */
    ember_take_prefix (text, " const");
  else if (begins_word || !take_group (text, "<>"))
    {
      g_string_append_c (name, text->text[0]);
      *text = (EmberSlice){ text->text + 1, text->length - 1 };
    }
}

static EmberSlice
drop_rust_hash (EmberSlice text)
{
  EmberSlice rest = { text.text, text.length - MIN (text.length, RUST_HASH_DIGITS) };
  EmberSlice hash = ember_slice_between (ember_slice_get_end (rest), ember_slice_get_end (text));

  return ember_consists_of (hash, "0123456789abcdef") && ember_take_suffix (&rest, "::h") ? rest : text;
}

char *
ember_uftrace_dup_simple_name (const char *symbol)
{
  g_autofree char *demangled = NULL;
  EmberSlice text;
  GString *name;

  if (!g_str_has_prefix (symbol, "_Z"))
    return g_strdup (symbol);

  demangled = ember_demangle (symbol);
  text = drop_rust_hash ((EmberSlice){ demangled, strcspn (demangled, "@") });
  name = g_string_new (NULL);
  while (text.length > 0)
    take_next (&text, name);

  return g_string_free (name, FALSE);
}
