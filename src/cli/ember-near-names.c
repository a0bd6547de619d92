/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-near-names.h"

#include <glib/gi18n.h>

#define MAX_SUGGESTIONS 8
#define MAX_COMPARED_BYTES 64
#define MAX_MISTAKES 2

/* The fewest edits that make @wanted a part of @name, so that a typo is found inside a qualified name too. */
static guint
count_mistakes (const char *wanted, gsize length, const char *name)
{
  guint costs[MAX_COMPARED_BYTES + 1];
  guint fewest = length;

  for (gsize i = 0; i <= length; i++)
    costs[i] = i;

  for (; *name != '\0' && fewest > 0; name++)
    {
      char letter = g_ascii_tolower (*name);
      guint diagonal = 0;

      for (gsize i = 1; i <= length; i++)
        {
          guint cost = MIN (MIN (costs[i], costs[i - 1]) + 1, diagonal + (wanted[i - 1] != letter));

          diagonal = costs[i];
          costs[i] = cost;
        }
      fewest = MIN (fewest, costs[length]);
    }

  return fewest;
}

/* The heaviest of the names that need the fewest edits. */
static GPtrArray *
collect_near_names (const EmberTable *table, const char *name)
{
  g_autofree guint32 *order = ember_table_dup_order (table, EMBER_COLUMN_TOTAL, TRUE);
  g_autofree char *wanted = g_ascii_strdown (name, -1);
  gsize length = MIN (strlen (wanted), MAX_COMPARED_BYTES);
  guint fewest = MIN (length / 2, MAX_MISTAKES);
  GPtrArray *names = g_ptr_array_new ();

  for (guint32 i = 0; i < table->n_rows; i++)
    {
      const char *candidate = table->rows[order[i]].name;
      guint n_mistakes = count_mistakes (wanted, length, candidate);

      if (n_mistakes < fewest)
        g_ptr_array_set_size (names, 0);
      fewest = MIN (fewest, n_mistakes);

      if (n_mistakes == fewest && names->len < MAX_SUGGESTIONS
          && !g_ptr_array_find_with_equal_func (names, candidate, g_str_equal, NULL))
        g_ptr_array_add (names, (gpointer) candidate);
    }

  return names;
}

gboolean
ember_fail_with_near_names (EmberCli *cli, const EmberTable *table, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = collect_near_names (table, name);

  if (names->len == 0)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("No function “%s” was found"), name);

  g_ptr_array_add (names, NULL);
  cli->suggestions = g_strdupv ((GStrv) names->pdata);
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("No function “%s” was found. These are close:"), name);
}
