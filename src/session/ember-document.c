/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-document.h"

#include <glib/gi18n.h>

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

EmberOrigin *
ember_origin_new (const char *const *locations)
{
  EmberOrigin *self = g_new0 (EmberOrigin, 1);

  self->locations = g_strdupv ((GStrv) locations);

  return self;
}

EmberOrigin *
ember_origin_copy (const EmberOrigin *self)
{
  EmberOrigin *copy = ember_origin_new ((const char *const *) self->locations);

  copy->input_format = g_strdup (self->input_format);
  copy->symbols = g_strdupv (self->symbols);

  return copy;
}

void
ember_origin_free (EmberOrigin *self)
{
  g_strfreev (self->locations);
  g_free (self->input_format);
  g_strfreev (self->symbols);
  g_free (self);
}

void
ember_origin_add_symbols (EmberOrigin *self, const char *path)
{
  guint length = self->symbols != NULL ? g_strv_length (self->symbols) : 0;

  self->symbols = g_renew (char *, self->symbols, length + 2);
  self->symbols[length] = g_strdup (path);
  self->symbols[length + 1] = NULL;
}

char *
ember_origin_dup_title (const EmberOrigin *self)
{
  g_autofree char *name = ember_location_dup_title (self->locations[0]);
  guint n_more = g_strv_length (self->locations) - 1;

  if (n_more == 0)
    return g_steal_pointer (&name);

  return g_strdup_printf (ngettext ("%s and %u more file", "%s and %u more files", n_more), name, n_more);
}

gboolean
ember_origin_is_reloadable (const EmberOrigin *self)
{
  for (guint i = 0; self->locations[i] != NULL; i++)
    if (ember_location_get_descriptor (self->locations[i]) >= 0)
      return FALSE;

  return TRUE;
}

EmberDocument *
ember_document_load (const EmberOrigin *origin, EmberJob *job, GError **error)
{
  EmberLoadOptions options = { origin->input_format, (const char *const *) origin->symbols };
  g_autoptr (EmberProfile) profile =
      ember_load ((const char *const *) origin->locations, &options, job, error);

  return profile != NULL ? ember_document_new (origin, profile) : NULL;
}

EmberDocument *
ember_document_new (const EmberOrigin *origin, EmberProfile *profile)
{
  EmberDocument *self = g_atomic_rc_box_new0 (EmberDocument);

  self->origin = ember_origin_copy (origin);
  self->title = ember_origin_dup_title (origin);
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
  ember_origin_free (self->origin);
  g_free (self->title);
}

void
ember_document_unref (EmberDocument *self)
{
  g_atomic_rc_box_release_full (self, document_clear);
}
