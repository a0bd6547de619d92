/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds what comes with the programs, which run from the build folder, and from a prefix that may have been
 * moved. */

#pragma once

#include <glib.h>

/* @installed is the absolute path that the build was configured with, and @built the same file's path within
 * the build folder. The result need not exist. */
char *ember_prefix_dup_path (const char *installed, const char *built);

/* Makes Emberline's translations those of the program. Call it after setlocale(). */
void ember_prefix_bind_translations (void);

/* Whether this is the Flatpak, which cannot see the system's programs and libraries. */
gboolean ember_prefix_is_flatpak (void);
