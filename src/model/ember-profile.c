/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-profile-private.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-error.h"

typedef struct
{
  const char *id;
  const char *label;
} Term;

static const Term metric_terms[] = {
  { "wall", N_ ("Wall time") },
  { "cpu", N_ ("CPU time") },
  { "samples", N_ ("Samples") },
  { "bytes", N_ ("Bytes") },
};

static const Term category_terms[EMBER_N_CATEGORIES] = {
  [EMBER_CATEGORY_CODE] = { "code", N_ ("Program") },
  [EMBER_CATEGORY_KERNEL] = { "kernel", N_ ("Kernel") },
  [EMBER_CATEGORY_JIT] = { "jit", N_ ("JIT") },
  [EMBER_CATEGORY_INLINED] = { "inlined", N_ ("Inlined") },
  [EMBER_CATEGORY_GC] = { "gc", N_ ("Garbage collection") },
  [EMBER_CATEGORY_WAKER] = { "waker", N_ ("Waker") },
  [EMBER_CATEGORY_NOT_CODE] = { "marker", N_ ("Not a function") },
};

static const Term repair_terms[EMBER_N_REPAIRS] = {
  [EMBER_REPAIR_NEVER_ENTERED] = { "never_entered", N_ ("Calls already running at the start") },
  [EMBER_REPAIR_NEVER_LEFT] = { "never_left", N_ ("Calls still open at the end") },
  [EMBER_REPAIR_TIME_RAISED] = { "time_raised", N_ ("Times that went backwards") },
  [EMBER_REPAIR_DROPPED] = { "dropped", N_ ("Events that matched nothing") },
};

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

guint32
ember_profile_find_metric (const EmberProfile *self, const char *name)
{
  for (guint32 i = 0; i < self->n_metrics; i++)
    if (g_str_equal (self->metrics[i].name, name))
      return i;

  return EMBER_NONE;
}

EmberStringId
ember_profile_find_string (const EmberProfile *self, const char *text)
{
  return ember_strings_find (self->strings, text, strlen (text));
}

const EmberProfile *
ember_profile_get_loaded (const EmberProfile *self)
{
  while (self->original != NULL)
    self = self->original;
  return self;
}

gboolean
ember_profile_has_names_of (const EmberProfile *self, const EmberProfile *other)
{
  while (self != NULL && self->strings != other->strings)
    self = self->original;
  return self != NULL;
}

gboolean
ember_profile_is_shared_name (const EmberProfile *self, const char *name)
{
  EmberStringId id = ember_profile_find_string (self, name);

  for (guint i = 0; i < self->namesakes->len; i++)
    if (g_array_index (self->namesakes, EmberNamesake, i).name == id)
      return TRUE;

  return FALSE;
}

const char *
ember_profile_get_advice (const EmberProfile *self, EmberFeature feature)
{
  return ((const EmberProfileStore *) self)->advice[g_bit_nth_lsf (feature, -1)];
}

gboolean
ember_profile_fail_lacking (const EmberProfile *self, EmberFeature feature, const char *reason,
                            GError **error)
{
  g_autofree char *message = g_strjoin (" ", reason, ember_profile_get_advice (self, feature), NULL);

  return ember_fail (error, EMBER_ERROR_USAGE, "%s", message);
}

const EmberTrack *
ember_profile_find_track (const EmberProfile *self, guint32 thread, EmberTrackKind kind)
{
  const EmberThread *owner = &self->threads[thread];

  for (guint32 i = owner->first_track; i < owner->first_track + owner->n_tracks; i++)
    if (self->tracks[i].kind == kind)
      return &self->tracks[i];

  return NULL;
}

const char *
ember_unit_get_id (EmberUnit unit)
{
  static const char *const ids[] = { "ns", "bytes", "count" };

  return ids[unit];
}

const char *
ember_metric_get_label (const EmberMetric *metric)
{
  for (gsize i = 0; i < G_N_ELEMENTS (metric_terms); i++)
    if (g_str_equal (metric_terms[i].id, metric->name))
      return _ (metric_terms[i].label);

  return metric->name;
}

const char *
ember_category_get_id (EmberCategory category)
{
  return category_terms[category].id;
}

const char *
ember_category_get_label (EmberCategory category)
{
  return _ (category_terms[category].label);
}

const char *
ember_repair_get_id (EmberRepair repair)
{
  return repair_terms[repair].id;
}

const char *
ember_repair_get_label (EmberRepair repair)
{
  return _ (repair_terms[repair].label);
}
