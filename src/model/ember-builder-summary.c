/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a profile says about itself: its inputs, facts, warnings and repairs. */

#include "ember-builder-private.h"

#include <glib/gi18n.h>

#define MAX_WARNINGS 100
#define MAX_MINOR_SHARE 0.05

/* Kept text is interned, so equal strings are one pointer. */
static void
add_once (EmberBuilder *self, GPtrArray *list, const char *text)
{
  const char *kept = ember_profile_store_keep (self->store, text);

  if (!g_ptr_array_find (list, kept, NULL))
    g_ptr_array_add (list, (gpointer) kept);
}

void
ember_builder_add_input (EmberBuilder *self, const char *name)
{
  g_ptr_array_add (self->store->public.inputs, (gpointer) ember_profile_store_keep (self->store, name));
}

static const char *
join (EmberBuilder *self, const char *list, const char *separator, const char *item)
{
  g_autofree char *joined = g_strconcat (list, *list != '\0' ? separator : "", item, NULL);

  return ember_profile_store_keep (self->store, joined);
}

void
ember_builder_add_format (EmberBuilder *self, const char *id, const char *label)
{
  EmberProfile *profile = &self->store->public;
  g_auto (GStrv) known = g_strsplit (profile->format_id, "+", -1);

  if (g_strv_contains ((const char *const *) known, id))
    return;

  profile->format_id = join (self, profile->format_id, "+", id);
  profile->format_label = join (self, profile->format_label, " + ", label);
}

/* The number that is kept under @key, which this takes. It is 0 at first. */
static guint64 *
ensure_entry (EmberBuilder *self, char *key)
{
  guint64 *entry = g_hash_table_lookup (self->summary_entries, key);

  if (entry == NULL)
    {
      entry = g_new0 (guint64, 1);
      g_hash_table_insert (self->summary_entries, g_steal_pointer (&key), entry);
    }

  g_free (key);
  return entry;
}

/* @position counts from 1. If it is 0, the fact is appended and its position stored there. */
static void
put_fact (EmberBuilder *self, guint64 *position, const char *id, const char *label, const char *value)
{
  GArray *facts = self->store->public.facts;

  if (*position == 0)
    *position = g_array_set_size (facts, facts->len + 1)->len;

  g_array_index (facts, EmberFact, *position - 1) = (EmberFact){
    .id = ember_profile_store_keep (self->store, id),
    .label = ember_profile_store_keep (self->store, label),
    .value = ember_profile_store_keep (self->store, value),
  };
}

void
ember_builder_add_fact (EmberBuilder *self, const char *id, const char *label, const char *format, ...)
{
  g_autofree char *value = NULL;
  va_list args;

  va_start (args, format);
  value = g_strdup_vprintf (format, args);
  va_end (args);

  put_fact (self, ensure_entry (self, g_strjoin ("\n", "fact", id, label, value, NULL)), id, label, value);
}

void
ember_builder_set_fact (EmberBuilder *self, const char *id, const char *label, const char *value)
{
  put_fact (self, ensure_entry (self, g_strjoin ("\n", "fact", id, label, NULL)), id, label, value);
}

guint64
ember_builder_add_to_sum (EmberBuilder *self, const char *key, guint64 count)
{
  guint64 *sum = ensure_entry (self, g_strjoin ("\n", "sum", key, NULL));

  *sum += MIN (count, G_MAXUINT64 - *sum);
  return *sum;
}

void
ember_builder_add_count (EmberBuilder *self, const char *id, const char *label, guint64 count)
{
  g_autofree char *key = g_strjoin ("\n", id, label, NULL);
  g_autofree char *value =
      g_strdup_printf ("%" G_GUINT64_FORMAT, ember_builder_add_to_sum (self, key, count));

  ember_builder_set_fact (self, id, label, value);
}

void
ember_builder_add_missing_module (EmberBuilder *self, const char *path)
{
  guint64 *n_times = ensure_entry (self, g_strjoin ("\n", "module", path, NULL));

  if ((*n_times)++ == 0)
    g_ptr_array_add (self->store->public.missing_modules,
                     (gpointer) ember_profile_store_keep (self->store, path));
}

void
ember_builder_advise (EmberBuilder *self, EmberFeature feature, const char *advice)
{
  self->store->advice[g_bit_nth_lsf (feature, -1)] = ember_profile_store_keep (self->store, advice);
}

static void
add_warning (EmberBuilder *self, const char *text, gboolean is_minor)
{
  g_autofree char *warning =
      g_strconcat (self->warning_prefix != NULL ? self->warning_prefix : "", text, NULL);
  EmberProfile *profile = &self->store->public;

  g_mutex_lock (&self->summary_lock);
  if (profile->warnings->len <= MAX_WARNINGS)
    add_once (self, profile->warnings,
              profile->warnings->len < MAX_WARNINGS ? warning : _ ("More warnings were left out."));
  if (profile->main_warning == NULL && !is_minor)
    profile->main_warning = ember_profile_store_keep (self->store, warning);
  g_mutex_unlock (&self->summary_lock);
}

void
ember_builder_warn (EmberBuilder *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);

  add_warning (self, text, FALSE);
}

void
ember_builder_warn_of_share (EmberBuilder *self, double share, const char *text)
{
  add_warning (self, text, share < MAX_MINOR_SHARE);
}

void
ember_builder_mark_damaged (EmberBuilder *self)
{
  g_mutex_lock (&self->summary_lock);
  self->store->public.is_damaged = TRUE;
  g_mutex_unlock (&self->summary_lock);
}

void
ember_builder_count_repairs (EmberBuilder *self, EmberRepair repair, guint64 count)
{
  g_mutex_lock (&self->summary_lock);
  self->store->public.repairs[repair] += count;
  g_mutex_unlock (&self->summary_lock);
}
