/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-last-view.h"

#include <glib/gstdio.h>

#include "ember-options.h"
#include "ember-saved-view.h"

#define MAX_VIEWS 200

char *
ember_last_view_dup_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "emberline", "views", NULL);
}

static char *
dup_path (const EmberRequest *request)
{
  g_autofree char *folder = ember_last_view_dup_folder ();
  g_autofree char *files = g_strjoinv ("\n", request->files);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA1, files, -1);

  return g_strconcat (folder, G_DIR_SEPARATOR_S, hash, EMBER_SAVED_VIEW_SUFFIX, NULL);
}

static void
drop_oldest (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  g_autofree char *oldest = NULL;
  gint64 oldest_s = G_MAXINT64;
  guint count = 0;

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL; count++)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_stat (path, &status) == 0 && status.st_mtime < oldest_s)
        {
          oldest_s = status.st_mtime;
          g_free (oldest);
          oldest = g_steal_pointer (&path);
        }
    }

  if (count > MAX_VIEWS && oldest != NULL)
    g_unlink (oldest);
}

static void
copy_settings (EmberRequest *to, const EmberRequest *from)
{
  for (const EmberOption *option = ember_options; option->name != NULL; option++)
    if (option->setting != NULL)
      ember_option_copy (option, to, from);
}

void
ember_last_view_remember (const EmberRequest *request, const EmberRequest *usual,
                          const EmberDocument *document, const EmberDocument *base)
{
  g_autoptr (EmberRequest) kept = ember_request_copy (request);
  g_autofree char *folder = ember_last_view_dup_folder ();
  g_autofree char *path = dup_path (request);
  g_auto (EmberSavedView) old = { 0 };

  copy_settings (kept, usual);
  ember_request_set_parts (kept, NULL, EMBER_REQUEST_NOTE);

  if (ember_request_compare (kept, usual) & EMBER_REQUEST_SAVED)
    {
      g_mkdir_with_parents (folder, 0700);
      if (ember_saved_view_write (kept, document, base, path, NULL))
        drop_oldest (folder);
    }
  else if (ember_saved_view_read (&old, path, NULL))
    g_unlink (path);
}

static gboolean
contains_any (GStrv list, GStrv items)
{
  for (gsize i = 0; list != NULL && items != NULL && items[i] != NULL; i++)
    if (g_strv_contains ((const char *const *) list, items[i]))
      return TRUE;

  return FALSE;
}

static void
forget_times_and_threads (EmberRequest *request)
{
  request->query->range = EMBER_RANGE_ALL;
  request->visible = EMBER_RANGE_UNSET;
  ember_query_set_threads (request->query, NULL);

  if (request->base_files == NULL || ember_range_is_set (request->base_range)
      || request->base_threads != NULL)
    ember_request_set_parts (request, NULL, EMBER_REQUEST_COMPARISON);
}

gboolean
ember_last_view_restore (EmberRequest *request)
{
  g_autofree char *path = dup_path (request);
  g_auto (EmberSavedView) view = { 0 };

  if (!ember_saved_view_read (&view, path, NULL))
    return FALSE;

  if (contains_any (view.changed, view.request->files))
    {
      forget_times_and_threads (view.request);
      ember_request_set_parts (view.request, NULL, EMBER_REQUEST_INPUT);
    }
  if (contains_any (view.missing, view.request->base_files)
      || contains_any (view.changed, view.request->base_files))
    ember_request_set_parts (view.request, NULL, EMBER_REQUEST_BASELINE);
  if (contains_any (view.missing, view.request->symbols))
    ember_request_set_parts (view.request, NULL, EMBER_REQUEST_INPUT);

  copy_settings (view.request, request);
  ember_request_override (view.request, request);
  ember_request_set_parts (request, view.request, EMBER_REQUEST_SAVED);
  return TRUE;
}
