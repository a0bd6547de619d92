/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The ends of paths and URLs as profiles name them. */

#pragma once

#include <glib.h>
#include <string.h>

/* What follows the last slash. */
static inline const char *
ember_path_get_file_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

/* In tails, both "/" and "\" separate the parts. The last @n_parts; all of @path if it has no more. */
const char *ember_path_get_tail (const char *path, guint n_parts);

/* How many parts the two have in common at their ends. */
guint ember_path_count_common_tail (const char *a, const char *b);

/* An order in which paths with a common tail are neighbours. The empty path comes first. */
int ember_path_compare_tails (const char *a, const char *b);
