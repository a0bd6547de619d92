/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-erlang-names.h"

#include "ember-numbers.h"

/* The first byte of a spelling. */
#define SPELLED_AS_TERM 't'
#define SPELLED_IN_DUMP 'd'

/* Of a function; a module has only the file. */
typedef struct
{
  EmberStringId module;
  EmberStringId file;
  EmberCategory category;
} Details;

static Details *
get_details (EmberErlangNames *self, EmberStringId name)
{
  if (name >= self->details->len)
    g_array_set_size (self->details, name + 1);

  return &g_array_index (self->details, Details, name);
}

EmberErlangFunction
ember_erlang_names_add_pseudo (EmberErlangNames *self, const char *name, EmberCategory category)
{
  EmberErlangFunction function = ember_builder_add_string (self->builder, name, -1);

  get_details (self, function)->category = category;
  return function;
}

void
ember_erlang_names_init (EmberErlangNames *self, EmberBuilder *builder)
{
  self->builder = builder;
  self->details = g_array_new (FALSE, TRUE, sizeof (Details));
  self->spellings = ember_strings_new ();
  self->spelled = g_array_new (FALSE, TRUE, sizeof (EmberErlangFunction));
  g_array_set_size (self->spelled, 1);
  self->spelling = g_string_new (NULL);
  self->text = g_string_new (NULL);
  ember_trie_init (&self->callers);
  self->sleep = ember_erlang_names_add_pseudo (self, "SLEEP", EMBER_CATEGORY_NOT_CODE);
  self->garbage_collection = ember_erlang_names_add_pseudo (self, "GARBAGE-COLLECTION", EMBER_CATEGORY_GC);
}

void
ember_erlang_names_clear (EmberErlangNames *self)
{
  g_array_unref (self->details);
  ember_strings_free (self->spellings);
  g_array_unref (self->spelled);
  g_string_free (self->spelling, TRUE);
  g_string_free (self->text, TRUE);
  ember_trie_clear (&self->callers);
}

guint32
ember_erlang_names_get_bound (const EmberErlangNames *self)
{
  return self->details->len;
}

/* Where the function of a spelling is kept. If @is_new, the caller fills it in. */
static EmberErlangFunction *
look_up (EmberErlangNames *self, char kind, EmberSlice text, guint32 arity, gboolean *is_new)
{
  GString *spelling = g_string_set_size (self->spelling, 1 + sizeof arity + text.length);
  EmberStringId id;

  spelling->str[0] = kind;
  memcpy (spelling->str + 1, &arity, sizeof arity);
  memcpy (spelling->str + 1 + sizeof arity, text.text, text.length);

  id = ember_strings_add (self->spellings, spelling->str, spelling->len);
  *is_new = id == self->spelled->len;
  if (*is_new)
    g_array_set_size (self->spelled, id + 1);

  return &g_array_index (self->spelled, EmberErlangFunction, id);
}

/* `text` holds "module:function". */
static EmberErlangFunction
add_function (EmberErlangNames *self, gsize module_length, guint32 arity)
{
  EmberStringId module = ember_builder_add_string (self->builder, self->text->str, module_length);
  EmberErlangFunction function;

  g_string_append_printf (self->text, "/%u", arity);
  function = ember_builder_add_string (self->builder, self->text->str, self->text->len);
  get_details (self, function)->module = module;

  return function;
}

static gboolean
read_arity (EmberCursor *term, guint32 *arity)
{
  gint64 number;

  if (!ember_term_read_integer (term, &number))
    return ember_term_read_length (term, arity);

  *arity = number;
  return *arity == number;
}

EmberErlangFunction
ember_erlang_names_read (EmberErlangNames *self, EmberCursor *term)
{
  const char *start = (const char *) term->next;
  EmberErlangFunction *known;
  EmberAtom module, name;
  EmberSlice atoms;
  gboolean is_new;
  guint32 arity;

  if (!ember_term_read_atom (term, &module) || !ember_term_read_atom (term, &name))
    return 0;

  atoms = ember_slice_between (start, (const char *) term->next);
  if (!read_arity (term, &arity) || term->overrun)
    return 0;

  known = look_up (self, SPELLED_AS_TERM, atoms, arity, &is_new);
  if (is_new)
    {
      gsize module_length;

      ember_atom_append (module, g_string_truncate (self->text, 0));
      module_length = self->text->len;
      ember_atom_append (name, g_string_append_c (self->text, ':'));
      *known = add_function (self, module_length, arity);
    }

  return *known;
}

static char
read_escape (EmberCursor *text)
{
  static const char letters[] = "ntrfbv";
  EmberCursor ahead = *text;
  const char *letter;
  guint64 octal;
  char escaped;

  if (ember_slice_to_unsigned (ember_cursor_take_slice (&ahead, 3), 8, &octal))
    {
      *text = ahead;
      return (char) octal;
    }

  escaped = (char) ember_cursor_read_byte (text);
  letter = memchr (letters, escaped, sizeof letters - 1);
  return letter != NULL ? "\n\t\r\f\b\v"[letter - letters] : escaped;
}

/* Appends an atom to @atom, and consumes the @separator after it. */
static gboolean
parse_atom (EmberCursor *text, char separator, GString *atom)
{
  gboolean is_quoted = ember_term_take_tag (text, '\'');
  char closer = is_quoted ? '\'' : separator;

  for (char next; (next = (char) ember_cursor_read_byte (text)) != closer && !text->overrun;)
    g_string_append_c (atom, is_quoted && next == '\\' ? read_escape (text) : next);

  return !text->overrun && (!is_quoted || ember_term_take_tag (text, separator));
}

static EmberErlangFunction
parse_function (EmberErlangNames *self, EmberCursor text)
{
  gsize module_length;
  guint64 arity;

  if (!parse_atom (&text, ':', g_string_truncate (self->text, 0)))
    return 0;

  module_length = self->text->len;
  if (!parse_atom (&text, '/', g_string_append_c (self->text, ':'))
      || !ember_slice_to_unsigned (ember_cursor_take_slice (&text, ember_cursor_get_remaining (&text)), 10,
                                   &arity)
      || arity > G_MAXUINT32)
    return 0;

  return add_function (self, module_length, arity);
}

EmberErlangFunction
ember_erlang_names_parse (EmberErlangNames *self, EmberSlice text)
{
  gboolean is_new;
  EmberErlangFunction *known = look_up (self, SPELLED_IN_DUMP, text, 0, &is_new);

  if (is_new)
    *known = parse_function (self, ember_cursor_over (text.text, text.length));

  return *known;
}

guint32
ember_erlang_names_read_place (EmberErlangNames *self, EmberCursor *term, EmberErlangFunction function)
{
  gint64 line;

  if (ember_term_enter_tuple (term) != 2)
    return 0;

  if (get_details (self, function)->file != 0)
    ember_term_skip (term, 1);
  else if (ember_term_read_string (term, g_string_truncate (self->text, 0)))
    {
      EmberStringId file = ember_builder_add_string (self->builder, self->text->str, self->text->len);
      Details *module = get_details (self, get_details (self, function)->module);

      if (module->file == 0)
        module->file = file;
      get_details (self, function)->file = file;
    }

  return ember_term_read_integer (term, &line) ? ember_to_line (line) : 0;
}

const char *
ember_erlang_names_get (EmberErlangNames *self, EmberErlangFunction function)
{
  return ember_builder_get_string (self->builder, function);
}

/* Only callers come with a place, so a function that calls nothing takes the file of its module. */
EmberFrameId
ember_erlang_names_add_frame (EmberErlangNames *self, EmberErlangFunction function)
{
  Details details = *get_details (self, function);
  EmberFrame frame = {
    .name = function, .file = details.file, .module = details.module, .category = details.category
  };

  if (frame.file == 0 && frame.module != 0)
    frame.file = get_details (self, frame.module)->file;

  return ember_builder_add_frame (self->builder, &frame);
}
