/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-prefix.h"

#include <libintl.h>
#include <string.h>

#include "config.h"
#include "ember-prefix-config.h"

/* Where @installed is if the prefix is the folder above that of @program; NULL if it is not there. */
static char *
find_near (const char *program, const char *installed)
{
  g_autofree char *folder = g_path_get_dirname (program);
  g_autofree char *prefix = g_path_get_dirname (folder);
  g_autofree char *path = NULL;

  if (!g_str_has_prefix (installed, EMBER_PREFIX))
    return NULL;

  path = g_build_filename (prefix, installed + strlen (EMBER_PREFIX), NULL);
  return g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

char *
ember_prefix_dup_path (const char *installed, const char *built)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  char *moved;

  if (program == NULL)
    return g_strdup (installed);
  if (g_str_has_prefix (program, EMBER_BUILD_FOLDER "/"))
    return g_build_filename (EMBER_BUILD_FOLDER, built, NULL);

  moved = find_near (program, installed);
  return moved != NULL ? moved : g_strdup (installed);
}

void
ember_prefix_bind_translations (void)
{
  g_autofree char *folder = ember_prefix_dup_path (EMBER_LOCALEDIR, "po");

  bindtextdomain (GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

/* FLATPAK_ID alone would also be set in the terminal of another Flatpak. */
gboolean
ember_prefix_is_flatpak (void)
{
  return g_strcmp0 (g_getenv ("FLATPAK_ID"), EMBER_APP_ID) == 0;
}
