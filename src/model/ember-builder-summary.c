/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a profile says about itself: its inputs, facts, warnings and repairs. */

#include "ember-builder-private.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_WARNINGS 100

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

void
ember_builder_add_fact (EmberBuilder *self, const char *id, const char *label, const char *format, ...)
{
  GArray *facts = self->store->public.facts;
  g_autofree char *value = NULL;
  EmberFact fact;
  va_list args;

  va_start (args, format);
  value = g_strdup_vprintf (format, args);
  va_end (args);

  fact.id = ember_profile_store_keep (self->store, id);
  fact.label = ember_profile_store_keep (self->store, label);
  fact.value = ember_profile_store_keep (self->store, value);

  for (guint i = 0; i < facts->len; i++)
    if (memcmp (&g_array_index (facts, EmberFact, i), &fact, sizeof fact) == 0)
      return;

  g_array_append_val (facts, fact);
}

void
ember_builder_add_missing_module (EmberBuilder *self, const char *path)
{
  add_once (self, self->store->public.missing_modules, path);
}

void
ember_builder_advise (EmberBuilder *self, EmberFeature feature, const char *advice)
{
  self->store->advice[g_bit_nth_lsf (feature, -1)] = ember_profile_store_keep (self->store, advice);
}

void
ember_builder_warn (EmberBuilder *self, const char *format, ...)
{
  g_autoptr (GString) warning = g_string_new (self->warning_prefix);
  GPtrArray *warnings = self->store->public.warnings;
  va_list args;

  va_start (args, format);
  g_string_append_vprintf (warning, format, args);
  va_end (args);

  g_mutex_lock (&self->summary_lock);
  if (warnings->len <= MAX_WARNINGS)
    add_once (self, warnings,
              warnings->len < MAX_WARNINGS ? warning->str : _ ("More warnings were left out."));
  g_mutex_unlock (&self->summary_lock);
}

void
ember_builder_count_repairs (EmberBuilder *self, EmberRepair repair, guint64 count)
{
  g_mutex_lock (&self->summary_lock);
  self->store->public.repairs[repair] += count;
  g_mutex_unlock (&self->summary_lock);
}
