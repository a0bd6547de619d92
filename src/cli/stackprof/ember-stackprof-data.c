/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The dump itself, written again: --json, --debug and --dump. */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-ruby-write.h"
#include "ember-stackprof-report.h"

/* Data that is linked to is written once for each link, so nested links make the output grow exponentially.
 */
#define MAX_EXPANSION 16
#define EXPANSION_ALLOWANCE 1000000

#define MAX_INDENT_LEVELS 32
#define INTEGERS_PER_LINE 8

typedef struct
{
  const EmberRubyValue *key; /* or NULL */
  const EmberRubyValue *value;
  guint depth;
  gboolean is_first;
  gboolean is_cyclic; /* it lies within itself, so it cannot be entered */
} Entry;

typedef struct
{
  gboolean (*visit) (EmberStackprofReport *self, const Entry *entry); /* whether to enter it */
  void (*leave) (EmberStackprofReport *self, const EmberRubyValue *container);
} Visitor;

typedef struct
{
  const EmberRubyValue *container;
  EmberRubyIter iter;
  gboolean has_begun;
} Level;

static gboolean
has_contents (const EmberRubyValue *value)
{
  return value->type == EMBER_RUBY_ARRAY || value->type == EMBER_RUBY_HASH
         || value->type == EMBER_RUBY_OBJECT;
}

static Level
enter (const EmberRubyValue *container)
{
  Level level = { container, ember_ruby_iterate (container) };

  if (container->type == EMBER_RUBY_OBJECT)
    ember_ruby_next (&level.iter);
  return level;
}

static gboolean
next_entry (Level *level, Entry *entry)
{
  *entry = (Entry){ .value = ember_ruby_next (&level->iter), .is_first = !level->has_begun };
  level->has_begun = TRUE;

  if (level->container->type == EMBER_RUBY_HASH
      || (level->container->type == EMBER_RUBY_OBJECT && level->iter.next != level->iter.end))
    {
      entry->key = entry->value;
      entry->value = ember_ruby_next (&level->iter);
    }

  return entry->value != NULL;
}

/* Visits all that is within the root. */
static gboolean
walk (EmberStackprofReport *self, const Visitor *visitor, GError **error)
{
  const EmberRubyDocument *document = self->dump->document;
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  g_autofree guint8 *is_entered = g_new0 (guint8, document->n_values);
  gint64 allowance =
      ((gint64) document->n_values + document->n_integers) * MAX_EXPANSION + EXPANSION_ALLOWANCE;
  Level level = enter (self->dump->root);
  Entry entry;

  is_entered[level.container - document->values] = TRUE;
  while (allowance > 0)
    if (next_entry (&level, &entry))
      {
        allowance -= entry.value->type == EMBER_RUBY_INTEGERS ? 1 + entry.value->length : 1;
        entry.depth = levels->len;
        entry.is_cyclic = is_entered[entry.value - document->values];
        if (!visitor->visit (self, &entry))
          continue;

        g_array_append_val (levels, level);
        level = enter (entry.value);
        is_entered[level.container - document->values] = TRUE;
      }
    else if (levels->len > 0)
      {
        if (visitor->leave != NULL)
          visitor->leave (self, level.container);
        is_entered[level.container - document->values] = FALSE;
        level = g_array_index (levels, Level, levels->len - 1);
        g_array_set_size (levels, levels->len - 1);
      }
    else
      return TRUE;

  return ember_fail (error, EMBER_ERROR_LIMIT,
                     _ ("The dump links to its own data too often to be written out"));
}

static void
put_text (EmberStackprofReport *self, const char *before, const EmberRubyValue *value, const char *after)
{
  g_autofree char *text = ember_ruby_dup_text (value);

  ember_stackprof_put (self, before, text, after);
}

static void
put_quoted (EmberStackprofReport *self, const EmberRubyValue *value, const char *after)
{
  g_autofree char *text = ember_ruby_is_text (value) ? NULL : ember_ruby_dup_text (value);
  g_autofree char *quoted = text != NULL ? ember_ruby_dup_json (text, strlen (text))
                                         : ember_ruby_dup_json (value->text, value->length);

  ember_stackprof_put (self, "", quoted, after);
}

static void
put_json_integers (EmberStackprofReport *self, const EmberRubyValue *array)
{
  const gint64 *integers = self->dump->document->integers;

  ember_output_putc (self->output, '[');
  for (guint32 i = 0; i < array->length; i++)
    ember_output_printf (self->output, "%s%ld", i > 0 ? "," : "", (glong) integers[array->first_integer + i]);
  ember_output_putc (self->output, ']');
}

/* What JSON has no type for becomes a string. */
static gboolean
visit_json (EmberStackprofReport *self, const Entry *entry)
{
  const EmberRubyValue *value = entry->value;

  if (!entry->is_first)
    ember_output_putc (self->output, ',');
  if (entry->key != NULL)
    put_quoted (self, entry->key, ":");

  if (entry->is_cyclic || ember_ruby_is_text (value) || value->type == EMBER_RUBY_OBJECT
      || (value->type == EMBER_RUBY_FLOAT && !isfinite (value->real)))
    put_quoted (self, value, "");
  else if (value->type == EMBER_RUBY_NIL)
    ember_output_puts (self->output, "null");
  else if (value->type == EMBER_RUBY_INTEGERS)
    put_json_integers (self, value);
  else if (!has_contents (value))
    put_text (self, "", value, "");
  else
    {
      ember_output_putc (self->output, value->type == EMBER_RUBY_HASH ? '{' : '[');
      return TRUE;
    }

  return FALSE;
}

static void
leave_json (EmberStackprofReport *self, const EmberRubyValue *container)
{
  ember_output_putc (self->output, container->type == EMBER_RUBY_HASH ? '}' : ']');
}

/* The copy of a damaged dump would look undamaged. */
static gboolean
require_whole (EmberStackprofReport *self, GError **error)
{
  return !self->dump->is_cut
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("A damaged dump cannot be written again"));
}

gboolean
ember_stackprof_print_json (EmberStackprofReport *self, GError **error)
{
  if (!require_whole (self, error))
    return FALSE;

  ember_output_putc (self->output, '{');
  if (!walk (self, &(Visitor){ visit_json, leave_json }, error))
    return FALSE;

  ember_output_puts (self->output, "}\n");
  return TRUE;
}

static void
put_indent (EmberStackprofReport *self, guint depth)
{
  ember_output_printf (self->output, "%*s", 2 * (int) MIN (depth, MAX_INDENT_LEVELS), "");
}

static void
put_debug_integers (EmberStackprofReport *self, const EmberRubyValue *array, guint depth)
{
  const gint64 *integers = self->dump->document->integers;

  ember_output_puts (self->output, " [");
  for (guint32 i = 0; i < array->length; i++)
    {
      if (i > 0)
        ember_output_putc (self->output, ',');

      if (array->length > INTEGERS_PER_LINE && i % INTEGERS_PER_LINE == 0)
        {
          ember_output_putc (self->output, '\n');
          put_indent (self, depth + 1);
        }
      else if (i > 0)
        ember_output_putc (self->output, ' ');

      ember_output_printf (self->output, "%ld", (glong) integers[array->first_integer + i]);
    }
  ember_output_putc (self->output, ']');
}

static gboolean
visit_debug (EmberStackprofReport *self, const Entry *entry)
{
  const EmberRubyValue *value = entry->value;

  put_indent (self, entry->depth);
  if (entry->key != NULL)
    put_text (self, "", entry->key, ":");
  else
    ember_output_putc (self->output, '-');

  if (value->type == EMBER_RUBY_NIL)
    ember_output_puts (self->output, " nil");
  else if (value->type == EMBER_RUBY_INTEGERS)
    put_debug_integers (self, value, entry->depth);
  else if (value->type == EMBER_RUBY_HASH && value->n_inside == 0)
    ember_output_puts (self->output, " {}");
  else if (value->type == EMBER_RUBY_STRING)
    {
      ember_output_putc (self->output, ' ');
      put_quoted (self, value, "");
    }
  else if (!has_contents (value) || value->type == EMBER_RUBY_OBJECT || entry->is_cyclic)
    put_text (self, value->type == EMBER_RUBY_SYMBOL ? " :" : " ", value, "");

  ember_output_putc (self->output, '\n');
  return has_contents (value) && !entry->is_cyclic;
}

gboolean
ember_stackprof_print_debug (EmberStackprofReport *self, GError **error)
{
  return walk (self, &(Visitor){ visit_debug }, error);
}

/* Only the original bytes keep every object of the metadata as it was. */
static gboolean
copy_marshal (EmberStackprofReport *self, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_open (self->input);
  guint64 n_left = self->dump->marshal_size;

  while (n_left > 0)
    {
      gsize size = ember_reader_fill (reader, 1);

      if (size == 0)
        return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("%s: The file changed while it was read"),
                           ember_input_get_name (self->input));

      size = MIN (size, n_left);
      ember_output_write (self->output, ember_reader_take (reader, size), size);
      n_left -= size;
    }

  return TRUE;
}

gboolean
ember_stackprof_print_dump (EmberStackprofReport *self, GError **error)
{
  if (self->is_terminal)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("A dump is binary data. Redirect the output to a file"));
  if (!require_whole (self, error))
    return FALSE;
  if (self->dump->marshal_size > 0)
    return copy_marshal (self, error);

  ember_ruby_write_marshal (self->dump->document, self->output);
  return TRUE;
}
