/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-document.h"

#include <glib/gi18n.h>

#include "ember-fingerprint.h"
#include "ember-load.h"
#include "ember-location.h"
#include "ember-text.h"

char *
ember_location_dup_title (const char *location)
{
  g_autofree char *full =
      ember_location_dup_name (ember_location_get_descriptor (location) >= 0 ? "-" : location);
  g_autofree char *name = g_path_get_basename (full);
  GString *title = g_string_new (NULL);

  ember_text_append_line (title, name, NAME_MAX);
  return g_string_free (title, FALSE);
}

char *
ember_locations_dup_title (const char *const *locations)
{
  g_autofree char *name = ember_location_dup_title (locations[0]);
  guint n_more = g_strv_length ((GStrv) locations) - 1;

  if (n_more == 0)
    return g_steal_pointer (&name);

  return g_strdup_printf (ngettext ("%s and %u more file", "%s and %u more files", n_more), name, n_more);
}

gboolean
ember_document_is_reloadable (const EmberDocument *self)
{
  for (guint i = 0; self->locations[i] != NULL; i++)
    if (ember_location_get_descriptor (self->locations[i]) >= 0)
      return FALSE;

  return TRUE;
}

char *
ember_document_suggest_name (const EmberDocument *self, const char *extension)
{
  g_autofree char *stem = g_strdup (self->title);
  g_autofree char *name = NULL;
  char *dot = *stem != '\0' ? strchr (stem + 1, '.') : NULL;

  if (dot != NULL)
    *dot = '\0';

  name = g_strconcat (stem, ".", extension, NULL);
  if (!g_str_equal (name, self->title))
    return g_steal_pointer (&name);

  /* Translators: a file name, from that of the open file, and an extension. */
  return g_strdup_printf (_ ("%s-export.%s"), stem, extension);
}

EmberDocument *
ember_document_load (const EmberRequest *request, const char *const *locations, gboolean with_fingerprints,
                     EmberJob *job, GError **error)
{
  const EmberLoadOptions options = { request->input_format, (const char *const *) request->symbols };
  g_autoptr (EmberProfile) profile = NULL;
  g_auto (GStrv) fingerprints = with_fingerprints ? ember_fingerprint_dup_all (locations) : NULL;
  EmberDocument *self;

  if (request->max_memory_bytes > 0)
    ember_job_set_memory_budget (job, request->max_memory_bytes);

  profile = ember_load (locations, &options, job, error);
  if (profile == NULL)
    return NULL;

  self = ember_document_new (locations, profile);
  self->fingerprints = g_steal_pointer (&fingerprints);
  return self;
}

EmberDocument *
ember_document_new (const char *const *locations, EmberProfile *profile)
{
  EmberDocument *self = g_atomic_rc_box_new0 (EmberDocument);

  self->locations = g_strdupv ((GStrv) locations);
  self->title = ember_locations_dup_title (locations);
  self->profile = ember_profile_ref (profile);
  self->analyzer = ember_analyzer_new (profile);

  return self;
}

EmberDocument *
ember_document_ref (EmberDocument *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
document_clear (gpointer data)
{
  EmberDocument *self = data;

  ember_analyzer_unref (self->analyzer);
  ember_profile_unref (self->profile);
  g_strfreev (self->locations);
  g_strfreev (self->fingerprints);
  g_free (self->title);
}

void
ember_document_unref (EmberDocument *self)
{
  g_atomic_rc_box_release_full (self, document_clear);
}
