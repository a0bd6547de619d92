/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-feed.h"

#include <glib/gi18n.h>

#include "ember-child.h"
#include "ember-ctf-paths.h"
#include "ember-prefix.h"

typedef struct
{
  EmberReader *output;
  gboolean is_taken; /* its record has been handed out */
  gboolean has_ended;
  EmberCtfRecord record;
  EmberSlice text;
} Decoder;

struct _EmberCtfFeed
{
  gboolean is_cut_short;
  guint n_decoders;
  Decoder decoders[];
};

static EmberReader *
start_decoder (const GPtrArray *traces, guint part, guint n_parts, EmberJob *job, GError **error)
{
  g_autofree char *program = ember_prefix_dup_path (EMBER_INSTALLED_CTF_DECODER, EMBER_BUILT_CTF_DECODER);
  g_autofree char *part_text = g_strdup_printf ("%u", part);
  g_autofree char *n_parts_text = g_strdup_printf ("%u", n_parts);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GSubprocess) decoder = NULL;
  g_auto (GStrv) argv = NULL;

  g_strv_builder_add_many (words, program, part_text, n_parts_text, NULL);
  for (guint i = 0; i < traces->len; i++)
    g_strv_builder_add (words, g_ptr_array_index (traces, i));
  argv = g_strv_builder_end (words);

  decoder = g_subprocess_newv ((const char *const *) argv,
                               G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error);
  if (decoder == NULL)
    {
      g_prefix_error_literal (error, _ ("The decoder for LTTng traces does not start: "));
      return NULL;
    }

  return ember_child_open_output (decoder, job);
}

EmberCtfFeed *
ember_ctf_feed_new (const GPtrArray *traces, guint n_decoders, EmberJob *job, GError **error)
{
  g_autoptr (EmberCtfFeed) self = g_malloc0 (sizeof (EmberCtfFeed) + n_decoders * sizeof (Decoder));

  while (self->n_decoders < n_decoders)
    {
      EmberReader *output = start_decoder (traces, self->n_decoders, n_decoders, job, error);

      if (output == NULL)
        return NULL;
      self->decoders[self->n_decoders++] = (Decoder){ .output = output, .is_taken = TRUE };
    }

  return g_steal_pointer (&self);
}

void
ember_ctf_feed_free (EmberCtfFeed *self)
{
  for (guint i = 0; i < self->n_decoders; i++)
    ember_reader_free (self->decoders[i].output);
  g_free (self);
}

static void
advance (EmberCtfFeed *self, Decoder *decoder)
{
  gboolean has_record = ember_ctf_read_record (decoder->output, &decoder->record, &decoder->text);

  decoder->is_taken = FALSE;
  decoder->has_ended = !has_record || decoder->record.kind == EMBER_CTF_END;
  self->is_cut_short |= !has_record;
}

gboolean
ember_ctf_feed_read (EmberCtfFeed *self, EmberCtfRecord *record, EmberSlice *text)
{
  Decoder *first = NULL;

  for (Decoder *decoder = self->decoders; decoder < self->decoders + self->n_decoders; decoder++)
    {
      if (decoder->is_taken)
        advance (self, decoder);
      if (!decoder->has_ended && (first == NULL || ember_ctf_comes_before (&decoder->record, &first->record)))
        first = decoder;
    }

  if (first == NULL)
    return FALSE;

  first->is_taken = TRUE;
  *record = first->record;
  *text = first->text;
  return TRUE;
}

gboolean
ember_ctf_feed_is_cut_short (const EmberCtfFeed *self)
{
  return self->is_cut_short;
}
