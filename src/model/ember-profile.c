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
