/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stacks-text.h"

#include "ember-color-codes.h"
#include "ember-stacks.h"
#include "ember-words.h"

void
ember_stacks_text_init (EmberStacksText *self, EmberBuilder *builder, EmberReader *reader)
{
  *self = (EmberStacksText){
    .builder = builder,
    .reader = reader,
    .line = g_string_new (NULL),
    .thread_keys = ember_strings_new (),
    .threads = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 1),
    .writers = g_ptr_array_new (),
  };

  ember_trie_init (&self->tracks);
  g_ptr_array_add (self->writers, NULL);
}

void
ember_stacks_text_clear (EmberStacksText *self)
{
  ember_reader_free (self->reader);
  g_string_free (self->line, TRUE);
  ember_strings_free (self->thread_keys);
  g_array_unref (self->threads);
  ember_trie_clear (&self->tracks);
  g_ptr_array_unref (self->writers);
}

EmberSlice
ember_stacks_text_clean (EmberSlice text, GString *buffer)
{
  gsize length = 0;

  text = ember_drop_color_codes (text, buffer);
  if (memchr (text.text, EMBER_NO_BREAK_SPACE[0], text.length) == NULL)
    return text;

  /* The text only shrinks, so it may lie in the buffer already. */
  g_string_set_size (buffer, text.length);
  while (text.length > 0)
    if (ember_take_prefix (&text, EMBER_NO_BREAK_SPACE))
      buffer->str[length++] = ' ';
    else
      {
        buffer->str[length++] = text.text[0];
        text = (EmberSlice){ text.text + 1, text.length - 1 };
      }

  return (EmberSlice){ buffer->str, length };
}

gboolean
ember_stacks_text_read_line (EmberStacksText *self, EmberSlice *line)
{
  if (!ember_reader_read_line (self->reader, line))
    return FALSE;

  *line = ember_stacks_text_clean (*line, self->line);
  return TRUE;
}

guint32
ember_stacks_text_ensure_thread (EmberStacksText *self, EmberSlice id, EmberSlice name)
{
  g_autofree char *id_text = ember_slice_dup (id);
  g_autofree char *name_text = ember_slice_dup (name);
  g_autofree char *key = g_strconcat (id_text, "\n", name_text, NULL);
  EmberStringId index = ember_strings_add (self->thread_keys, key, strlen (key));

  if (index == self->threads->len)
    {
      guint32 thread = ember_builder_add_thread (self->builder, id.length > 0 ? id_text : NULL,
                                                 name.length > 0 ? name_text : NULL);

      g_array_append_val (self->threads, thread);
    }

  return g_array_index (self->threads, guint32, index);
}

guint32
ember_stacks_text_add_wall_metric (EmberStacksText *self)
{
  return ember_builder_add_metric (self->builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
}

void
ember_stacks_text_add (EmberStacksText *self, guint32 thread, guint32 metric, EmberStackId stack,
                       EmberState state, gint64 weight)
{
  guint32 track = ember_trie_ensure (&self->tracks, 0, (guint64) thread << 32 | metric);

  if (track == self->writers->len)
    {
      g_ptr_array_add (self->writers, ember_sample_writer_new (self->builder, thread, FALSE));
      ember_sample_writer_add_column (self->writers->pdata[track], metric);
    }

  stack = ember_stacks_or_unknown (self->builder, stack);
  ember_sample_writer_add (self->writers->pdata[track], 0, stack, state, &weight);
  self->n_stacks++;
}

void
ember_stacks_text_skip (EmberStacksText *self)
{
  if (self->n_skipped++ == 0)
    self->first_skipped_line = ember_reader_get_line_number (self->reader);
}
