/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ruby.h"

EmberRubyDocument *
ember_ruby_document_new (void)
{
  EmberRubyDocument *self = g_new0 (EmberRubyDocument, 1);

  self->texts = ember_strings_new ();
  return self;
}

void
ember_ruby_document_free (EmberRubyDocument *self)
{
  ember_buffer_clear (&self->value_buffer);
  ember_buffer_clear (&self->integer_buffer);
  ember_strings_free (self->texts);
  g_free (self);
}

guint32
ember_ruby_add (EmberRubyDocument *self, EmberRubyValue value)
{
  self->values = ember_buffer_ensure (&self->value_buffer, (self->n_values + (gsize) 1) * sizeof value);
  self->values[self->n_values] = value;
  return self->n_values++;
}

guint32
ember_ruby_add_integer (EmberRubyDocument *self, gint64 integer)
{
  return ember_ruby_add (self, (EmberRubyValue){ .type = EMBER_RUBY_INTEGER, .integer = integer });
}

guint32
ember_ruby_add_text (EmberRubyDocument *self, EmberRubyType type, EmberSlice text)
{
  guint32 index = ember_ruby_add (self, (EmberRubyValue){ .type = type });

  ember_ruby_set_text (self, index, text);
  return index;
}

void
ember_ruby_set_text (EmberRubyDocument *self, guint32 index, EmberSlice text)
{
  EmberStringId id = ember_strings_add (self->texts, text.text, text.length);

  self->values[index].text = ember_strings_get (self->texts, id);
  self->values[index].length = text.length;
}

guint32
ember_ruby_open (EmberRubyDocument *self, EmberRubyType type)
{
  return ember_ruby_add (self, (EmberRubyValue){ .type = type, .first_integer = self->n_integers });
}

void
ember_ruby_close (EmberRubyDocument *self, guint32 index)
{
  self->values[index].n_inside = self->n_values - index - 1;
}

void
ember_ruby_cut (EmberRubyDocument *self, guint32 index)
{
  ember_ruby_close (self, index);
  self->values[index].is_cut = TRUE;
}

void
ember_ruby_unpack (EmberRubyDocument *self)
{
  EmberRubyValue packed = self->values[self->n_values - 1];

  self->values[self->n_values - 1] = (EmberRubyValue){ .type = EMBER_RUBY_ARRAY };
  for (guint32 i = 0; i < packed.length; i++)
    ember_ruby_add_integer (self, self->integers[packed.first_integer + i]);
}

const EmberRubyValue *
ember_ruby_find (const EmberRubyValue *hash, const char *name)
{
  EmberRubyIter iter = ember_ruby_iterate (hash);
  const EmberRubyValue *key;
  const EmberRubyValue *value;

  while (ember_ruby_next_pair (&iter, &key, &value))
    if (ember_ruby_is_text (key) && g_str_equal (key->text, name))
      return value;

  return NULL;
}

const EmberRubyValue *
ember_ruby_lookup (const EmberRubyValue *hash, const char *name)
{
  const EmberRubyValue *value = ember_ruby_find (hash, name);

  return ember_ruby_is (value, EMBER_RUBY_NIL) ? NULL : value;
}
