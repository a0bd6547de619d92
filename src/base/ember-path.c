/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-path.h"

#include <string.h>

static gboolean
is_separator (char character)
{
  return character == '/' || character == '\\';
}

const char *
ember_path_get_tail (const char *path, guint n_parts)
{
  const char *start = path + strlen (path);

  for (; start > path; start--)
    if (is_separator (start[-1]) && *start != '\0' && --n_parts == 0)
      break;

  return start;
}

/* The character before @offset, where the start of the path sorts first and a separator second. */
static int
rank_before (const char *path, gsize offset)
{
  if (offset == 0)
    return -1;

  return is_separator (path[offset - 1]) ? 0 : (guchar) path[offset - 1];
}

guint
ember_path_count_common_tail (const char *a, const char *b)
{
  guint n_parts = 0;

  for (gsize i = strlen (a), j = strlen (b);; i--, j--)
    {
      int left = rank_before (a, i), right = rank_before (b, j);

      n_parts += left <= 0 && right <= 0 && a[i] != '\0';
      if (left != right || left < 0)
        return n_parts;
    }
}

int
ember_path_compare_tails (const char *a, const char *b)
{
  gsize i = strlen (a), j = strlen (b);

  for (; i > 0 && rank_before (a, i) == rank_before (b, j); i--)
    j--;

  return rank_before (a, i) != rank_before (b, j) ? rank_before (a, i) - rank_before (b, j) : strcmp (a, b);
}
