/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-binary.h"

#include "ember-nm.h"
#include "ember-numbers.h"
#include "ember-path.h"
#include "ember-words.h"

#define HEADER_PATH "# path name: "
#define HEADER_BUILD_ID "# build-id: "

/* Of binaries that share a file name, only one has `NAME.sym`. The others have `NAME-XXXX.sym`, with so many
 * digits of their build id, or of a checksum if they have none. */
#define SUFFIX_DIGITS 4

EmberUftraceBinary *
ember_uftrace_binary_new (const char *path, const char *build_id)
{
  EmberUftraceBinary *self = g_new0 (EmberUftraceBinary, 1);

  self->path = g_strdup (path);
  self->build_id = g_strdup (build_id);

  return self;
}

void
ember_uftrace_binary_free (EmberUftraceBinary *self)
{
  g_clear_pointer (&self->functions, g_hash_table_unref);
  g_clear_pointer (&self->texts, g_string_chunk_free);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

/* What follows @prefix in the comments that begin a .sym file, or NULL. @input may be NULL. */
static char *
dup_header (EmberInput *input, const char *prefix)
{
  EmberSlice head = input != NULL ? ember_input_get_text_head (input) : (EmberSlice){ "", 0 };

  while (ember_slice_has_prefix (head, "#"))
    {
      EmberSlice line = ember_slice_take_field (&head, '\n');

      if (ember_take_prefix (&line, prefix))
        return ember_slice_dup (ember_slice_trim (line));
    }

  return NULL;
}

/* Whether the file @name, which has that @suffix, is of this binary. The recording gives no build id for a
 * library from dlopen(). */
static gboolean
is_own_file (const EmberUftraceBinary *self, const EmberUftraceFolder *folder, const char *name,
             EmberSlice suffix)
{
  g_autoptr (EmberInput) input = NULL;
  g_autofree char *path = NULL;

  if (self->build_id != NULL && strncmp (self->build_id, suffix.text, suffix.length) == 0)
    return TRUE;

  input = ember_uftrace_folder_open (folder, name);
  path = dup_header (input, HEADER_PATH);
  return g_strcmp0 (path, self->path) == 0;
}

/* The name of its files without their extension. */
static char *
dup_stem (const EmberUftraceBinary *self, const EmberUftraceFolder *folder)
{
  const char *file_name = ember_path_get_file_name (self->path);

  for (GStrv name = folder->names; *name != NULL; name++)
    {
      EmberSlice suffix = { *name, strlen (*name) };

      if (ember_take_prefix (&suffix, file_name) && ember_take_prefix (&suffix, "-")
          && (ember_take_suffix (&suffix, ".sym") || ember_take_suffix (&suffix, ".dbg"))
          && suffix.length == SUFFIX_DIGITS && is_own_file (self, folder, *name, suffix))
        return ember_slice_dup (ember_slice_between (*name, ember_slice_get_end (suffix)));
    }

  return g_strdup (file_name);
}

static EmberInput *
open_file (const EmberUftraceFolder *folder, const char *stem, const char *extension)
{
  g_autofree char *name = g_strconcat (stem, extension, NULL);

  return ember_uftrace_folder_open (folder, name);
}

static const char *
keep_text (EmberUftraceBinary *self, EmberSlice text)
{
  return g_string_chunk_insert_len (self->texts, text.text, text.length);
}

static void
read_debug_detail (EmberUftraceBinary *self, EmberUftraceFunction *function, EmberSlice tag, EmberSlice value)
{
  guint64 line;

  if (ember_slice_equal (tag, "L:")
      && ember_slice_to_unsigned (ember_slice_take_field (&value, ' '), 10, &line))
    {
      function->line = ember_to_line (line);
      function->file = keep_text (self, value);
    }
  else if (ember_slice_equal (tag, "A:") && ember_slice_has_prefix (value, "@"))
    function->arguments = keep_text (self, value) + 1;
  else if (ember_slice_equal (tag, "R:") && ember_slice_has_prefix (value, "@"))
    function->return_value = keep_text (self, value) + 1;
}

/* `F: ADDRESS NAME`, followed by lines about that function. */
static void
read_debug_file (EmberUftraceBinary *self, EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_uftrace_open_text (input);
  EmberUftraceFunction *function = NULL;
  EmberSlice line;

  while (ember_reader_read_line (reader, &line))
    {
      EmberSlice tag = ember_slice_take_field (&line, ' ');
      guint64 address;

      if (ember_slice_equal (tag, "F:")
          && ember_slice_to_unsigned (ember_slice_take_field (&line, ' '), 16, &address))
        {
          function = g_new0 (EmberUftraceFunction, 1);
          g_hash_table_insert (self->functions, GSIZE_TO_POINTER (address), function);
        }
      else if (function != NULL)
        read_debug_detail (self, function, tag, ember_slice_trim (line));
    }
}

static void
read_files (EmberUftraceBinary *self, const EmberUftraceFolder *folder, EmberSymbolizer *symbolizer)
{
  g_autofree char *stem = dup_stem (self, folder);
  g_autoptr (EmberInput) symbols = open_file (folder, stem, ".sym");
  g_autoptr (EmberInput) debug = open_file (folder, stem, ".dbg");

  if (self->build_id == NULL)
    self->build_id = dup_header (symbols, HEADER_BUILD_ID);

  self->module = ember_symbolizer_add_module (symbolizer, self->path, self->build_id);
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->texts = g_string_chunk_new (4096);

  if (symbols != NULL)
    ember_module_take_symbols (self->module, ember_nm_read (symbols));
  if (debug != NULL)
    read_debug_file (self, debug);
}

EmberModule *
ember_uftrace_binary_ensure_module (EmberUftraceBinary *self, const EmberUftraceFolder *folder,
                                    EmberSymbolizer *symbolizer)
{
  if (self->module == NULL)
    read_files (self, folder, symbolizer);

  return self->module;
}

EmberUftraceFunction
ember_uftrace_binary_describe (const EmberUftraceBinary *self, const EmberSymbol *symbol)
{
  const EmberUftraceFunction *known =
      g_hash_table_lookup (self->functions, GSIZE_TO_POINTER (symbol->address));
  EmberUftraceFunction function = known != NULL ? *known : (EmberUftraceFunction){ 0 };

  function.name = symbol->name;
  return function;
}
