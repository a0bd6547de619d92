/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-discover.h"

#include <fnmatch.h>
#include <glib/gi18n.h>
#include <stdlib.h>

#include "ember-archive.h"
#include "ember-foreign.h"
#include "ember-formats.h"

#define MAX_NAMES_LISTED 10U

/* A file or folder that waits to be looked at. */
typedef struct
{
  EmberInput *folder;
  char *entry;
  guint n_archives; /* around it */
} Candidate;

typedef struct
{
  EmberBuilder *builder;
  EmberJob *job;
  const EmberLoader *forced;
  GArray *sources;
  EmberScratch *scratch; /* one for all archives, so that its limits hold for their sum */
  guint n_unpacked;

  /* The search below one of the user's inputs. */
  EmberInput *named;
  GQueue candidates;
  GHashTable *folders; /* real paths, because links can make a loop */
  guint n_entries;
  GPtrArray *left_out; /* names */
  GError *refusal;     /* the most telling reason for leaving something out */
} Discovery;

static void
source_clear (gpointer data)
{
  ember_input_unref (((EmberLoadSource *) data)->input);
}

static void
candidate_free (Candidate *self)
{
  ember_input_unref (self->folder);
  g_free (self->entry);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Candidate, candidate_free)

static void
discovery_clear (Discovery *self)
{
  g_clear_pointer (&self->sources, g_array_unref);
  g_clear_pointer (&self->scratch, ember_scratch_unref);
  g_queue_clear_full (&self->candidates, (GDestroyNotify) candidate_free);
  g_hash_table_unref (self->folders);
  g_ptr_array_unref (self->left_out);
  g_clear_error (&self->refusal);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Discovery, discovery_clear)

gboolean
ember_replace_with_true_cause (EmberInput *input, EmberJob *job, GError **error)
{
  GError *cause = NULL;

  if (ember_job_check (job, &cause) && ember_input_get_damage (input) != NULL)
    ember_fail (&cause, EMBER_ERROR_DAMAGED, "%s", ember_input_get_damage (input));
  if (cause == NULL)
    return FALSE;

  g_clear_error (error);
  g_propagate_error (error, cause);
  return TRUE;
}

static gboolean
add_source (Discovery *self, EmberInput *input, const EmberLoader *loader)
{
  EmberLoadSource source = { ember_input_ref (input), loader };

  g_array_append_val (self->sources, source);
  return TRUE;
}

/* Prose can pass for folded stacks, and perf and uftrace keep the previous recording as ".old". */
static gboolean
is_ignored_name (const char *entry)
{
  static const char *const patterns[] = { ".*",       "__macosx", "readme", "readme.txt", "license*",
                                          "copying*", "*.md",     "*.rst",  "*.old",      "*~" };
  g_autofree char *lower = g_ascii_strdown (entry, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    if (fnmatch (patterns[i], lower, 0) == 0)
      return TRUE;

  return FALSE;
}

/* Programs are often kept beside a trace for their symbols, so they get no warning. */
static gboolean
is_program (EmberInput *input)
{
  return ember_slice_has_prefix (ember_input_get_head (input), "\177ELF");
}

static gboolean
enter_folder (Discovery *self, EmberInput *folder, guint n_archives, GError **error)
{
  char *real_path = realpath (ember_input_get_path (folder), NULL);
  g_auto (GStrv) entries = NULL;

  if (real_path != NULL && !g_hash_table_add (self->folders, real_path))
    return TRUE;

  entries = ember_input_list (folder, error);
  if (entries == NULL)
    return FALSE;

  self->n_entries += g_strv_length (entries);
  if (!ember_scratch_check_n_entries (self->n_entries, error))
    return FALSE;

  for (guint i = g_strv_length (entries); i-- > 0;)
    {
      Candidate candidate = { ember_input_ref (folder), g_strdup (entries[i]), n_archives };

      g_queue_push_head (&self->candidates, g_memdup2 (&candidate, sizeof candidate));
    }

  return TRUE;
}

/* A folder is either one trace, or a place to look for profiles. */
static gboolean
examine_folder (Discovery *self, EmberInput *folder, guint n_archives, GError **error)
{
  const EmberLoader *loader =
      self->forced != NULL ? self->forced : ember_formats_detect (folder, FALSE, NULL);

  if (loader != NULL && (self->forced == NULL || ember_formats_matches (loader, folder)))
    return add_source (self, folder, loader);

  return ember_foreign_check (folder, error) && enter_folder (self, folder, n_archives, error);
}

static gboolean
examine_archive (Discovery *self, EmberInput *archive, guint n_archives, GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  gboolean is_damaged;
  g_autofree char *entry = g_strdup_printf ("%u", self->n_unpacked++);
  g_autoptr (EmberInput) folder = NULL;

  if (n_archives == EMBER_MAX_ARCHIVE_NESTING)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED, _ ("Archives nest deeper than the limit of %u"),
                       EMBER_MAX_ARCHIVE_NESTING);

  if (self->scratch == NULL)
    self->scratch = ember_scratch_new (self->job, error);
  if (self->scratch == NULL
      || !ember_archive_unpack (archive, self->scratch, entry, self->job, warnings, &is_damaged, error))
    return FALSE;

  if (is_damaged)
    ember_builder_mark_damaged (self->builder);
  for (guint i = 0; i < warnings->len; i++)
    ember_builder_warn (self->builder, "%s", (const char *) g_ptr_array_index (warnings, i));

  folder =
      ember_input_new_for_scratch (self->scratch, entry, ember_input_get_name (archive), self->job, error);
  return folder != NULL && examine_folder (self, folder, n_archives + 1, error);
}

static gboolean
examine_file (Discovery *self, EmberInput *file, GError **error)
{
  const EmberLoader *loader = self->forced;

  if (loader == NULL)
    loader = ember_formats_detect (file, file != self->named, error);
  else if (ember_input_get_head (file).length == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY, _ ("The file is empty"));
  else if (loader->shape == EMBER_SHAPE_FOLDER && !ember_formats_matches (loader, file))
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                       _ ("This is a file, but the format “%s” is a folder"), loader->id);

  return loader != NULL && add_source (self, file, loader);
}

/* Errors name the input. */
static gboolean
examine (Discovery *self, EmberInput *input, guint n_archives, GError **error)
{
  gboolean examined;

  if (ember_input_is_folder (input))
    examined = examine_folder (self, input, n_archives, error);
  else if (ember_archive_detect (input))
    examined = examine_archive (self, input, n_archives, error);
  else
    examined = examine_file (self, input, error);

  if (examined)
    return TRUE;

  ember_replace_with_true_cause (input, self->job, error);
  g_prefix_error (error, "%s: ", ember_input_get_name (input));
  return FALSE;
}

static gboolean
means_no_profile (const GError *reason)
{
  return g_error_matches (reason, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT)
         || g_error_matches (reason, EMBER_ERROR, EMBER_ERROR_EMPTY);
}

/* A profile that cannot be read gets a warning of its own. Files that are no profiles share one. */
static void
leave_out (Discovery *self, const char *name, const GError *reason)
{
  if (reason == NULL || means_no_profile (reason))
    {
      g_ptr_array_add (self->left_out, g_strdup (name));
      return;
    }

  /* Translators: the name of a file follows, then a colon and the cause. */
  ember_builder_warn (self->builder, _ ("Left out %s"), reason->message);
  ember_builder_mark_damaged (self->builder);
  if (self->refusal == NULL)
    self->refusal = g_error_copy (reason);
}

static gboolean
examine_candidate (Discovery *self, const Candidate *candidate, GError **error)
{
  g_autofree char *entry = g_filename_display_name (candidate->entry);
  g_autofree char *name = g_build_filename (ember_input_get_name (candidate->folder), entry, NULL);
  g_autoptr (EmberInput) input = NULL;
  g_autoptr (GError) reason = NULL;

  if (!is_ignored_name (candidate->entry))
    {
      input = ember_input_new_child (candidate->folder, candidate->entry, &reason);
      g_prefix_error (&reason, "%s: ", name);
    }

  if (input != NULL && (is_program (input) || examine (self, input, candidate->n_archives, &reason)))
    return TRUE;

  if (reason != NULL
      && (!ember_job_poll (self->job) || g_error_matches (reason, EMBER_ERROR, EMBER_ERROR_LIMIT)))
    {
      g_propagate_error (error, g_steal_pointer (&reason));
      return FALSE;
    }

  leave_out (self, name, reason);
  return TRUE;
}

static char *
join_names (GPtrArray *names)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < MIN (names->len, MAX_NAMES_LISTED); i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) g_ptr_array_index (names, i));
  if (names->len > MAX_NAMES_LISTED)
    g_string_append (list, ", …");

  return g_string_free (list, FALSE);
}

static void
list_contents (Discovery *self, guint first)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint i = first; i < self->sources->len; i++)
    g_ptr_array_add (
        names, (gpointer) ember_input_get_name (g_array_index (self->sources, EmberLoadSource, i).input));

  list = join_names (names);
  ember_builder_add_fact (self->builder, "contents", _ ("Contents"), "%s", list);
}

static gboolean
search (Discovery *self, EmberInput *input, GError **error)
{
  guint first = self->sources->len;

  self->named = input;
  g_hash_table_remove_all (self->folders);
  g_clear_error (&self->refusal);
  if (!examine (self, input, 0, error))
    return FALSE;
  if (g_queue_is_empty (&self->candidates) && self->sources->len > first)
    return TRUE;

  while (!g_queue_is_empty (&self->candidates))
    {
      g_autoptr (Candidate) candidate = g_queue_pop_head (&self->candidates);

      if (!examine_candidate (self, candidate, error))
        return FALSE;
    }

  if (self->sources->len > first)
    list_contents (self, first);
  else if (self->forced != NULL && self->forced->shape == EMBER_SHAPE_FOLDER && ember_input_is_folder (input))
    add_source (self, input, self->forced); /* It can say best what the folder lacks. */
  else if (self->refusal != NULL)
    g_propagate_error (error, g_steal_pointer (&self->refusal));
  else
    ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                ember_input_is_folder (input) ? _ ("%s: This folder holds no trace that Emberline knows")
                                              : _ ("%s: This archive holds no trace that Emberline knows"),
                ember_input_get_name (input));

  return self->sources->len > first;
}

/* A rotated set often ends in a file that nothing was written to, and a shell pattern names it too. */
static gboolean
is_blank (EmberInput *input)
{
  return !ember_input_is_folder (input) && ember_input_get_head (input).length == 0
         && ember_input_get_damage (input) == NULL;
}

static gboolean
search_all (Discovery *self, GPtrArray *inputs, GError **error)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      EmberInput *input = g_ptr_array_index (inputs, i);
      gboolean is_only_candidate = i == inputs->len - 1 && self->sources->len == 0;

      if (!is_only_candidate && is_blank (input) && ember_job_poll (self->job))
        leave_out (self, ember_input_get_name (input), NULL);
      else if (!search (self, input, error))
        return FALSE;
    }

  return TRUE;
}

GArray *
ember_discover (EmberBuilder *builder, GPtrArray *inputs, const EmberLoader *forced, GError **error)
{
  g_autofree char *left_out = NULL;
  g_auto (Discovery) discovery = {
    .builder = builder,
    .job = ember_builder_get_job (builder),
    .forced = forced,
    .sources = g_array_new (FALSE, FALSE, sizeof (EmberLoadSource)),
    .folders = g_hash_table_new_full (g_str_hash, g_str_equal, free, NULL),
    .left_out = g_ptr_array_new_with_free_func (g_free),
  };

  g_array_set_clear_func (discovery.sources, source_clear);
  if (!search_all (&discovery, inputs, error))
    return NULL;

  left_out = join_names (discovery.left_out);
  if (discovery.left_out->len > 0)
    ember_builder_warn (builder,
                        ngettext ("%u file is no profile and is left out: %s.",
                                  "%u files are no profiles and are left out: %s.", discovery.left_out->len),
                        discovery.left_out->len, left_out);

  return g_steal_pointer (&discovery.sources);
}
