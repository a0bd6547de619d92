/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Puts the contents of a saved view in the place of its name, where a request gives that as a file. */

#include "ember-saved-view.h"

#include <glib/gi18n.h>

#include "ember-location.h"
#include "ember-strv.h"

/* The first of @paths that the request still names, for a message; or NULL. */
static char *
dup_first_used (const EmberRequest *request, GStrv paths)
{
  g_auto (GStrv) inputs = ember_request_dup_inputs (request);

  for (gsize i = 0; paths != NULL && paths[i] != NULL; i++)
    if (g_strv_contains ((const char *const *) inputs, paths[i]))
      return ember_location_dup_name (paths[i]);

  return NULL;
}

/* Reads @parts of a view whose files must all be there. @warning is set if some have changed. */
static EmberRequest *
open_view (const char *location, EmberRequestParts parts, char **warning, GError **error)
{
  g_auto (EmberSavedView) view = { 0 };
  g_autofree char *name = ember_location_dup_name (location);
  g_autofree char *missing = NULL;
  g_autofree char *changed = NULL;

  if (!ember_saved_view_read (&view, location, error))
    return NULL;

  ember_request_set_parts (view.request, NULL, ~parts);
  ember_strv_add (&view.request->view_files, location);

  missing = dup_first_used (view.request, view.missing);
  if (missing != NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   _ ("%s: The view needs %s, which is missing. Keep a view and its traces together."), name,
                   missing);
      return NULL;
    }

  changed = dup_first_used (view.request, view.changed);
  if (changed != NULL)
    {
      g_free (*warning);
      *warning = g_strdup_printf (
          _ ("%s has changed since %s was saved, so the view may show something else now."), changed, name);
    }

  return g_steal_pointer (&view.request);
}

/* A view as the baseline gives its files, range and threads. Where it has no range or no threads, those of
 * the command line, in @given, apply to it too; those of another view never do. */
static gboolean
expand_base (EmberRequest *request, const EmberQuery *given, char **warning, GError **error)
{
  g_autoptr (EmberRequest) view = NULL;

  if (request->base_files == NULL || request->base_files[1] != NULL
      || !ember_location_is_saved_view (request->base_files[0]))
    return TRUE;

  view = open_view (request->base_files[0], EMBER_REQUEST_QUERY, warning, error);
  if (view == NULL)
    return FALSE;

  ember_strv_set (&request->base_files, (const char *const *) view->files);
  ember_strv_add (&request->view_files, view->view_files[0]);
  if (!ember_range_is_set (request->base_range)
      && !(ember_range_is_all (view->query->range)
           && ember_range_equal (request->query->range, given->range)))
    request->base_range = view->query->range;
  if (request->base_threads == NULL && !request->base_all_threads)
    {
      request->base_threads = g_strdupv (view->query->threads);
      request->base_all_threads =
          view->query->threads == NULL && given->threads == NULL && request->query->threads != NULL;
    }

  return TRUE;
}

gboolean
ember_request_expand_view (EmberRequest **request, EmberRequestParts parts, char **warning, GError **error)
{
  GStrv files = (*request)->files;
  g_autoptr (EmberRequest) given = NULL;
  EmberRequest *expanded;
  gsize i = 0;

  while (files != NULL && files[i] != NULL && !ember_location_is_saved_view (files[i]))
    i++;

  if (files == NULL || files[i] == NULL)
    return expand_base (*request, (*request)->query, warning, error);
  if (files[1] != NULL)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("A saved view cannot be merged with other files"));

  expanded = open_view (files[0], parts, warning, error);
  if (expanded == NULL)
    return FALSE;

  given = *request;
  ember_request_override (expanded, given);
  *request = expanded;
  return expand_base (expanded, given->query, warning, error);
}
