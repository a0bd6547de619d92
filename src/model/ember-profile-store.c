/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Owns the memory of a profile. */

#include "ember-profile-private.h"

#include <string.h>

static EmberProfileStore *
store_new (void)
{
  EmberProfileStore *self = g_atomic_rc_box_new0 (EmberProfileStore);

  g_mutex_init (&self->lock);
  self->strings = ember_strings_new ();
  self->text = g_string_chunk_new (1024);
  self->label_chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_string_chunk_free);
  self->frames = g_array_new (FALSE, TRUE, sizeof (EmberFrame));
  self->metrics = g_array_new (FALSE, TRUE, sizeof (EmberMetric));
  self->threads = g_array_new (FALSE, TRUE, sizeof (EmberThread));
  self->tracks = g_array_new (FALSE, TRUE, sizeof (EmberTrack));
  self->buffers = g_array_new (FALSE, TRUE, sizeof (EmberBuffer));
  g_array_set_clear_func (self->buffers, (GDestroyNotify) ember_buffer_clear);

  return self;
}

EmberProfileStore *
ember_profile_store_new_over (EmberProfile *original)
{
  EmberProfileStore *self = store_new ();

  self->public = *original;
  self->public.original = ember_profile_ref (original);
  self->public.original_stacks = NULL;
  memcpy (self->advice, ((EmberProfileStore *) original)->advice, sizeof self->advice);
  return self;
}

EmberProfileStore *
ember_profile_store_new (void)
{
  EmberProfileStore *self = store_new ();

  self->public.strings = self->strings;
  self->public.counts.functions = g_array_new (FALSE, FALSE, sizeof (EmberFunctionCount));
  self->public.namesakes = g_array_new (FALSE, FALSE, sizeof (EmberNamesake));
  self->public.counts.edges = g_array_new (FALSE, FALSE, sizeof (EmberEdgeCount));
  self->public.counts.lines = g_array_new (FALSE, FALSE, sizeof (EmberLineCount));
  self->public.format_id = "";
  self->public.format_label = "";
  self->public.inputs = g_ptr_array_new ();
  self->public.facts = g_array_new (FALSE, FALSE, sizeof (EmberFact));
  self->public.warnings = g_ptr_array_new ();
  self->public.missing_modules = g_ptr_array_new ();

  return self;
}

static void
store_clear (gpointer data)
{
  EmberProfileStore *self = data;

  ember_profile_store_clear_derived (self);
  ember_strings_free (self->strings);
  g_string_chunk_free (self->text);
  g_ptr_array_unref (self->label_chunks);
  g_array_unref (self->frames);
  g_array_unref (self->metrics);
  g_array_unref (self->threads);
  g_array_unref (self->tracks);
  g_array_unref (self->buffers);

  if (self->public.original == NULL || self->public.counts.edges != self->public.original->counts.edges)
    {
      g_array_unref (self->public.counts.functions);
      g_array_unref (self->public.counts.edges);
    }

  if (self->public.original != NULL)
    {
      ember_profile_unref (self->public.original);
      return;
    }
  g_array_unref (self->public.namesakes);
  g_array_unref (self->public.counts.lines);
  g_free (self->public.counts.weight_per_count);
  g_ptr_array_unref (self->public.inputs);
  g_array_unref (self->public.facts);
  g_ptr_array_unref (self->public.warnings);
  g_ptr_array_unref (self->public.missing_modules);
}

gpointer
ember_profile_store_adopt (EmberProfileStore *self, EmberBuffer *buffer, gsize size)
{
  gpointer data;

  ember_buffer_trim (buffer, size);
  data = buffer->data;
  g_array_append_val (self->buffers, *buffer);
  *buffer = (EmberBuffer){ 0 };

  return data;
}

gpointer
ember_profile_store_allocate (EmberProfileStore *self, gsize size)
{
  EmberBuffer buffer = { 0 };

  ember_buffer_ensure (&buffer, size);
  return ember_profile_store_adopt (self, &buffer, size);
}

void
ember_profile_store_adopt_rows (EmberProfileStore *self, EmberTrackBuilder *rows, EmberTrack *track)
{
  track->rows = ember_profile_store_adopt (self, &rows->row_buffer, track->n_rows * sizeof (EmberRow));
  track->epochs =
      ember_profile_store_adopt (self, &rows->epochs, (track->n_epochs + 1) * sizeof (EmberEpoch));
  if (track->n_labels > 0)
    track->labels =
        ember_profile_store_adopt (self, &rows->labels, track->n_labels * sizeof (EmberRowLabels));
}

const char *
ember_profile_store_keep (EmberProfileStore *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);

  return g_string_chunk_insert_const (self->text, valid);
}

EmberStringId
ember_profile_store_add_unique_name (EmberProfileStore *self, const char *name, EmberNamesake namesake)
{
  g_autoptr (GString) text = g_string_new (name);

  while (ember_strings_find (self->strings, text->str, text->len) != EMBER_NONE)
    g_string_append_c (text, '\'');

  g_array_append_val (self->public.namesakes, namesake);
  return ember_strings_add (self->strings, text->str, text->len);
}

EmberProfile *
ember_profile_ref (EmberProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_profile_unref (EmberProfile *self)
{
  g_atomic_rc_box_release_full (self, store_clear);
}
