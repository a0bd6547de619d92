/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-saved-view.h"

#include <glib/gi18n.h>

#include "ember-fingerprint.h"
#include "ember-input.h"
#include "ember-location.h"
#include "ember-options.h"
#include "ember-output.h"
#include "ember-strv.h"

/* Raise it whenever a view can hold something that the last release would refuse. */
#define VERSION 1

#define HEAD "Emberline View"
#define OPTIONS "Options"
#define FINGERPRINTS "Fingerprints"
#define FILE_KEY "file"
#define BASE_KEY "base"

#define MAX_BYTES (16 << 20)

/* A key file holds only UTF-8, so other bytes of a path are escaped as in a URI. */
#define KEPT_IN_PATHS " !\"#$&'()*+,/:;<=>?@[\\]^`{|}"

gboolean
ember_location_is_saved_view (const char *location)
{
  const char *suffix = strrchr (location, '.');

  return suffix != NULL && g_ascii_strcasecmp (suffix, EMBER_SAVED_VIEW_SUFFIX) == 0;
}

/* With links resolved, so that ".." from there means what it says. The file itself need not exist. */
static char *
dup_real_folder (const char *path, gboolean follows_file)
{
  g_autofree char *target = follows_file ? realpath (path, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname (target != NULL ? target : path);
  char *real = realpath (folder, NULL);

  return real != NULL ? real : g_canonicalize_filename (folder, NULL);
}

static char *
dup_relative_path (const char *path, const char *folder)
{
  g_autofree char *real_folder = dup_real_folder (path, FALSE);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GFile) file = g_file_new_build_filename (real_folder, name, NULL);
  g_autoptr (GFile) ancestor = g_file_new_for_path (folder);
  g_autofree char *rest = NULL;
  GString *relative = g_string_new (NULL);

  while (!g_file_equal (ancestor, file) && (rest = g_file_get_relative_path (ancestor, file)) == NULL)
    {
      g_autoptr (GFile) child = ancestor;

      ancestor = g_file_get_parent (child);
      g_string_append (relative, "../");
    }

  g_string_append_uri_escaped (relative, rest != NULL ? rest : ".", KEPT_IN_PATHS, TRUE);
  return g_string_free (relative, FALSE);
}

/* The second and later uses of an option are "name.2" and so on. */
static char *
dup_key (const char *name, guint n_earlier)
{
  return n_earlier > 0 ? g_strdup_printf ("%s.%u", name, n_earlier + 1) : g_strdup (name);
}

static char *
dup_name (const char *key)
{
  return g_strndup (key, strcspn (key, "."));
}

static gboolean
load (GKeyFile *file, const char *path, GError **error)
{
  g_autoptr (GFile) source = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (source, "standard::type,standard::size", 0, NULL, error);
  g_autoptr (GError) cause = NULL;
  g_autoptr (EmberInput) input = NULL;
  g_autoptr (EmberReader) text = NULL;
  gsize size;

  if (info == NULL)
    return FALSE;
  if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("This is not a saved view"));
  if (g_file_info_get_size (info) > MAX_BYTES)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("A saved view has at most %d MiB"), MAX_BYTES >> 20);

  input = ember_input_new_for_path (path, path, NULL, error);
  if (input == NULL)
    return FALSE;

  text = ember_reader_as_text (ember_input_open_part (input, 0, MAX_BYTES));
  size = ember_reader_fill (text, G_MAXSIZE);
  if (!g_key_file_load_from_data (file, (const char *) text->next, size, G_KEY_FILE_NONE, &cause)
      || g_key_file_get_integer (file, HEAD, "version", &cause) < 1)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The view is damaged: %s"),
                       cause != NULL ? cause->message : "version");

  if (g_key_file_get_integer (file, HEAD, "version", NULL) > VERSION)
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("The view has format version %d, and this Emberline reads up to %d. Open it with a newer one."),
        g_key_file_get_integer (file, HEAD, "version", NULL), VERSION);

  return TRUE;
}

typedef struct
{
  GKeyFile *file;
  char *folder;
  EmberSavedView *view;
} Reader;

/* Adds a path to @locations, and notes if its file is missing or has changed. */
static gboolean
read_location (const Reader *self, const char *key, const char *value, GStrv *locations, GError **error)
{
  g_autofree char *relative = g_uri_unescape_string (value, NULL);
  g_autofree char *saved = g_key_file_get_value (self->file, FINGERPRINTS, key, NULL);
  g_auto (GStrv) present = NULL;
  g_autofree char *path = NULL;

  if (relative == NULL || *relative == '\0')
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("“%s” is not a path; a percent sign in one is written %%25"), value);

  path = g_canonicalize_filename (relative, self->folder);
  present = ember_fingerprint_dup_all ((const char *[]){ path, NULL });

  if (*present[0] == '\0')
    ember_strv_add (&self->view->missing, path);
  else if (saved != NULL && !g_str_equal (g_strstrip (saved), present[0]))
    ember_strv_add (&self->view->changed, path);

  ember_strv_add (locations, path);
  return TRUE;
}

static gboolean
ends_in_lone_backslash (const char *text)
{
  gboolean is_lone = FALSE;

  for (; *text != '\0'; text++)
    is_lone = *text == '\\' && !is_lone;
  return is_lone;
}

/* NULL if it has a bad escape. Blanks at the end of a line cannot be seen, so they count only if they are
 * escaped. */
static char *
dup_value (GKeyFile *file, const char *key)
{
  g_autofree char *escaped = g_key_file_get_value (file, OPTIONS, key, NULL);
  g_autofree char *value = NULL;
  g_autoptr (GError) error = NULL;

  /* After another bad escape, GLib 2.74 would set its error twice, and print a warning. */
  if (escaped == NULL || ends_in_lone_backslash (g_strchomp (escaped)))
    return NULL;

  g_key_file_set_value (file, OPTIONS, key, escaped);
  value = g_key_file_get_string (file, OPTIONS, key, &error);
  return error == NULL ? g_steal_pointer (&value) : NULL;
}

static gboolean
read_key (const Reader *self, const char *key, GError **error)
{
  g_autofree char *name = dup_name (key);
  const EmberOption *option = ember_option_find (name);
  g_autoptr (GError) cause = NULL;
  g_autofree char *value = dup_value (self->file, key);

  if (!g_str_equal (name, FILE_KEY) && (option == NULL || !(option->part & EMBER_REQUEST_SAVED)))
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("A view has no such option"));

  if (value == NULL)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("A backslash must be written twice"));
  if (option != NULL && option->placeholder == NULL
      && !g_key_file_get_boolean (self->file, OPTIONS, key, &cause))
    return cause == NULL || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("It takes “true” or “false”"));
  if (option == NULL)
    return read_location (self, key, value, &self->view->request->files, error);
  if (option->kind != &ember_value_locations)
    return ember_option_parse (option, self->view->request, option->placeholder != NULL ? value : NULL,
                               error);

  ember_option_set_given (option, self->view->request, TRUE);
  return read_location (self, key, value, ember_option_get_field (option, self->view->request), error);
}

static gboolean
fail_at (GError **error, const char *key, const char *cause)
{
  /* Translators: the name of an option, and what is wrong with it. */
  return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The view is damaged at “%s”: %s"), key, cause);
}

/* An option that is added at the end of the file falls into the last group. */
static gboolean
check_fingerprints (GKeyFile *file, GError **error)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, FINGERPRINTS, NULL, NULL);

  /* A view that was cut short would read as one with fewer options. */
  if (keys == NULL)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The view is cut short: it has no line “[%s]”"),
                       FINGERPRINTS);

  for (gsize i = 0; keys[i] != NULL; i++)
    {
      g_autofree char *name = dup_name (keys[i]);

      if (!g_str_equal (name, FILE_KEY) && !g_str_equal (name, BASE_KEY))
        return fail_at (error, keys[i], _ ("Options must stand under “[Options]”"));
    }

  return TRUE;
}

static gboolean
read_options (const Reader *self, GError **error)
{
  g_auto (GStrv) keys = g_key_file_get_keys (self->file, OPTIONS, NULL, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GError) cause = NULL;

  for (gsize i = 0; keys != NULL && keys[i] != NULL; i++)
    {
      if (!g_hash_table_add (seen, keys[i]))
        ember_fail (&cause, EMBER_ERROR_DAMAGED, _ ("It stands twice; call the second “%s.2”"), keys[i]);
      else
        read_key (self, keys[i], &cause);

      if (cause != NULL)
        return fail_at (error, keys[i], cause->message);
    }

  if (!check_fingerprints (self->file, error))
    return FALSE;
  if (self->view->request->files == NULL)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The view names no trace"));

  return ember_request_check (self->view->request, &cause)
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The view is damaged: %s"), cause->message);
}

static char *
dup_local_path (const char *location, GError **error)
{
  char *path = ember_location_get_descriptor (location) < 0 ? ember_location_dup_path (location) : NULL;
  g_autofree char *name = ember_location_dup_name (location);

  if (path == NULL)
    ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                _ ("A view and its traces must be files on this computer, which %s is not"), name);

  return path;
}

gboolean
ember_saved_view_read (EmberSavedView *self, const char *location, GError **error)
{
  g_autofree char *path = dup_local_path (location, error);
  g_autofree char *folder = path != NULL ? dup_real_folder (path, TRUE) : NULL;
  g_autofree char *name = ember_location_dup_name (location);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  *self = (EmberSavedView){ ember_request_new () };
  if (path == NULL)
    return FALSE;
  if (load (file, path, error) && read_options (&(Reader){ file, folder, self }, error))
    return TRUE;

  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

void
ember_saved_view_clear (EmberSavedView *self)
{
  g_clear_pointer (&self->request, ember_request_free);
  g_clear_pointer (&self->missing, g_strfreev);
  g_clear_pointer (&self->changed, g_strfreev);
}

typedef struct
{
  GKeyFile *file;
  char *folder;
  GHashTable *n_uses; /* by name */
  GError *error;
} Writer;

static void
escape_last_blank (GKeyFile *file, const char *key)
{
  g_autoptr (GString) value = g_string_new (NULL);
  g_autofree char *escaped = g_key_file_get_value (file, OPTIONS, key, NULL);
  gboolean is_space = g_str_has_suffix (escaped, " ");

  if (!is_space && !g_str_has_suffix (escaped, "\t"))
    return;

  g_string_append_len (value, escaped, (gssize) strlen (escaped) - 1);
  g_key_file_set_value (file, OPTIONS, key, g_string_append (value, is_space ? "\\s" : "\\t")->str);
}

static void
put (Writer *self, const char *name, const char *value)
{
  guint n_earlier = GPOINTER_TO_UINT (g_hash_table_lookup (self->n_uses, name));
  g_autofree char *key = dup_key (name, n_earlier);

  g_hash_table_insert (self->n_uses, (gpointer) name, GUINT_TO_POINTER (n_earlier + 1));
  g_key_file_set_string (self->file, OPTIONS, key, value);
  escape_last_blank (self->file, key);
}

static void
put_location (Writer *self, const char *name, const char *location)
{
  g_autofree char *path = self->error == NULL ? dup_local_path (location, &self->error) : NULL;
  g_autofree char *relative = path != NULL ? dup_relative_path (path, self->folder) : NULL;

  if (relative != NULL)
    put (self, name, relative);
}

static void
put_option_cb (const EmberOption *option, const char *value, gpointer writer)
{
  if (option->kind == &ember_value_locations)
    put_location (writer, option->name, value);
  else
    put (writer, option->name, value != NULL ? value : "true");
}

static void
put_fingerprints (Writer *self, const char *name, const EmberDocument *document)
{
  for (guint i = 0; document != NULL && document->fingerprints != NULL && document->fingerprints[i] != NULL;
       i++)
    {
      g_autofree char *key = dup_key (name, i);

      g_key_file_set_string (self->file, FINGERPRINTS, key, document->fingerprints[i]);
    }
}

static gboolean
check_replaceable (const char *path, GError **error)
{
  g_autoptr (GKeyFile) old = g_key_file_new ();
  g_autoptr (GError) cause = NULL;
  g_autofree char *name = ember_location_dup_name (path);

  return load (old, path, &cause) || !g_error_matches (cause, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED)
         || ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                        _ ("%s was saved by a newer Emberline, and is left as it is"), name);
}

static gboolean
write_text (const EmberRequest *request, GKeyFile *file, const char *path, GError **error)
{
  EmberRequest traces = *request;
  g_autofree char *text = g_key_file_to_data (file, NULL, NULL);
  g_autoptr (EmberOutput) output = NULL;
  g_auto (GStrv) inputs = NULL;

  traces.view_files = NULL;
  inputs = ember_request_dup_inputs (&traces);
  output = ember_output_new_for_location (path, (const char *const *) inputs, error);
  if (output == NULL)
    return FALSE;

  ember_output_puts (output, text);
  return ember_output_finish (output, error);
}

gboolean
ember_saved_view_write (const EmberRequest *request, const EmberDocument *document, const EmberDocument *base,
                        const char *location, GError **error)
{
  g_autofree char *path = dup_local_path (location, error);
  g_autofree char *folder = path != NULL ? dup_real_folder (path, TRUE) : NULL;
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GHashTable) n_uses = g_hash_table_new (g_str_hash, g_str_equal);
  Writer writer = { file, folder, n_uses };

  if (path == NULL || !check_replaceable (path, error))
    return FALSE;

  g_key_file_set_integer (file, HEAD, "version", VERSION);
  ember_options_foreach_used (request, EMBER_REQUEST_NOTE, put_option_cb, &writer);
  for (gsize i = 0; request->files[i] != NULL; i++)
    put_location (&writer, FILE_KEY, request->files[i]);
  ember_options_foreach_used (request, EMBER_REQUEST_SAVED & ~EMBER_REQUEST_NOTE, put_option_cb, &writer);
  put_fingerprints (&writer, FILE_KEY, document);
  put_fingerprints (&writer, BASE_KEY, base);

  if (writer.error == NULL)
    return write_text (request, file, path, error);

  g_propagate_error (error, writer.error);
  return FALSE;
}
