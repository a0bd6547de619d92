/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-formats.h"

#include <glib/gi18n.h>

#include "ember-foreign.h"
#include "ember-json-document.h"
#include "ember-loader-table.h"

const EmberLoader *const *
ember_formats_get_all (void)
{
  return ember_loader_table;
}

static char *
dup_known_names (void)
{
  GString *known = g_string_new (NULL);

  for (const EmberLoader *const *each = ember_loader_table; *each != NULL; each++)
    {
      const EmberLoader *loader = *each;

      g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", loader->id);
      for (gsize i = 0; loader->variants != NULL && loader->variants[i] != NULL; i++)
        g_string_append_printf (known, ", %s", loader->variants[i]);
    }

  return g_string_free (known, FALSE);
}

const EmberLoader *
ember_formats_find (const char *name, GError **error)
{
  g_autofree char *known = NULL;

  for (const EmberLoader *const *each = ember_loader_table; *each != NULL; each++)
    if (g_str_equal ((*each)->id, name)
        || ((*each)->variants != NULL && g_strv_contains ((*each)->variants, name)))
      return *each;

  known = dup_known_names ();
  ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown input format “%s”. The formats are: %s"), name, known);
  return NULL;
}

/* The first of @loaders, up to a NULL, that knows the input. */
static const EmberLoader *
find_first_match (const EmberLoader *const *loaders, EmberInput *input, gboolean is_strict)
{
  gboolean is_folder = ember_input_is_folder (input);
  EmberProbe probe = { .input = input, .is_strict = is_strict };

  while (*loaders != NULL
         && !((!is_folder || (*loaders)->shape != EMBER_SHAPE_FILE) && (*loaders)->detect (&probe)))
    loaders++;

  return *loaders;
}

gboolean
ember_formats_matches (const EmberLoader *loader, EmberInput *input)
{
  return find_first_match ((const EmberLoader *[]){ loader, NULL }, input, FALSE) != NULL;
}

static void
explain_json (EmberInput *input, GError **error)
{
  g_autoptr (EmberJson) json = ember_json_document_peek (input, FALSE);

  ember_json_skip (json);
  if (ember_json_check (json, error))
    ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                _ ("Unknown format: this is JSON, but no profile that Emberline reads"));
}

/* Further down, a line that looks like JSON says nothing: source code has those. */
static gboolean
begins_as_json (EmberSlice head)
{
  gsize start = 0;

  while (start < head.length && g_ascii_isspace (head.text[start]))
    start++;

  return ember_json_document_find_start (head) == (gssize) start;
}

static void
explain_unknown (EmberInput *input, GError **error)
{
  if (ember_input_is_folder (input))
    ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("This folder holds no trace that Emberline knows"));
  else if (ember_input_get_head (input).length == 0)
    ember_fail (error, EMBER_ERROR_EMPTY, _ ("The file is empty"));
  else if (begins_as_json (ember_input_get_text_head (input)))
    explain_json (input, error);
  else
    ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                _ ("Unknown format: this is no profile that Emberline reads"));
}

const EmberLoader *
ember_formats_detect (EmberInput *input, gboolean is_strict, GError **error)
{
  const EmberLoader *loader;

  /* First, because some would pass for another format. */
  if (!ember_foreign_check (input, error))
    return NULL;

  loader = find_first_match (ember_loader_table, input, is_strict);
  if (loader == NULL)
    explain_unknown (input, error);

  return loader;
}
