/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-modules.h"

#include "ember-address-space.h"
#include "ember-nm.h"
#include "ember-numbers.h"
#include "ember-words.h"

#define MAP_BUILD_ID " build-id:"
#define HEADER_BUILD_ID "# build-id: "

/* Python's functions are numbered from 1 and listed as the symbols of a module that the map does not have. */
#define PYTHON_MODULE "python.fake"

/* A program or library. */
typedef struct
{
  char *path;
  char *build_id;
  EmberModule *module;   /* NULL until its files are read */
  GHashTable *functions; /* the address of a symbol → EmberUftraceFunction, from the .dbg file */
} Binary;

typedef struct
{
  EmberLocation location;
  Binary *binary;
} Place;

struct _EmberUftraceModules
{
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer;
  EmberInput *folder;
  const EmberUftraceInfo *info;
  GHashTable *binaries;     /* by path and build id */
  EmberAddressSpace *space; /* a module is a Binary, and an offset counts from its base */
  GHashTable *maps;         /* session → EmberMaps */
  GStringChunk *texts;
};

static void
binary_free (gpointer data)
{
  Binary *binary = data;

  g_clear_pointer (&binary->functions, g_hash_table_unref);
  g_free (binary->build_id);
  g_free (binary->path);
  g_free (binary);
}

EmberUftraceModules *
ember_uftrace_modules_new (EmberBuilder *builder, EmberSymbolizer *symbolizer, EmberInput *folder,
                           const EmberUftraceInfo *info)
{
  EmberUftraceModules *self = g_new (EmberUftraceModules, 1);

  *self = (EmberUftraceModules){ builder, symbolizer, folder, info };
  self->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, binary_free);
  self->space = ember_address_space_new ();
  self->maps = g_hash_table_new (NULL, NULL);
  self->texts = g_string_chunk_new (4096);

  return self;
}

void
ember_uftrace_modules_free (EmberUftraceModules *self)
{
  g_hash_table_unref (self->maps);
  ember_address_space_free (self->space);
  g_hash_table_unref (self->binaries);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static Binary *
ensure_binary (EmberUftraceModules *self, const char *path, const char *build_id)
{
  g_autofree char *key = g_strconcat (path, "\n", build_id, NULL);
  Binary *binary = g_hash_table_lookup (self->binaries, key);

  if (binary == NULL)
    {
      binary = g_new0 (Binary, 1);
      binary->path = g_strdup (path);
      binary->build_id = g_strdup (build_id);
      g_hash_table_insert (self->binaries, g_steal_pointer (&key), binary);
    }

  return binary;
}

/* Where two binaries share a file name, uftrace tells them apart by the start of the build id. */
static EmberInput *
find_side_file (EmberUftraceModules *self, const Binary *binary, const char *extension)
{
  const char *file_name = ember_path_get_file_name (binary->path);
  g_autofree char *plain = g_strconcat (file_name, extension, NULL);
  g_autofree char *distinct =
      g_strdup_printf ("%s-%.4s%s", file_name, binary->build_id != NULL ? binary->build_id : "", extension);
  EmberInput *input = ember_input_new_child (self->folder, distinct, NULL);

  return input != NULL ? input : ember_input_new_child (self->folder, plain, NULL);
}

static char *
dup_header_build_id (EmberInput *input)
{
  EmberSlice head = ember_input_get_text_head (input);

  while (ember_slice_has_prefix (head, "#"))
    {
      EmberSlice line = ember_slice_take_field (&head, '\n');

      if (ember_take_prefix (&line, HEADER_BUILD_ID))
        return ember_slice_dup (ember_slice_trim (line));
    }

  return NULL;
}

static const char *
keep_text (EmberUftraceModules *self, EmberSlice text)
{
  return g_string_chunk_insert_len (self->texts, text.text, text.length);
}

static void
read_debug_detail (EmberUftraceModules *self, EmberUftraceFunction *function, EmberSlice tag,
                   EmberSlice value)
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
read_debug_file (EmberUftraceModules *self, Binary *binary, EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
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
          g_hash_table_insert (binary->functions, GSIZE_TO_POINTER (address), function);
        }
      else if (function != NULL)
        read_debug_detail (self, function, tag, ember_slice_trim (line));
    }
}

static void
read_binary (EmberUftraceModules *self, Binary *binary)
{
  g_autoptr (EmberInput) symbols = find_side_file (self, binary, ".sym");
  g_autoptr (EmberInput) debug = find_side_file (self, binary, ".dbg");

  if (binary->build_id == NULL && symbols != NULL)
    binary->build_id = dup_header_build_id (symbols);

  binary->module = ember_symbolizer_add_module (self->symbolizer, binary->path, binary->build_id);
  binary->functions = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  if (symbols != NULL)
    ember_module_take_symbols (binary->module, ember_nm_read (symbols));
  if (debug != NULL)
    read_debug_file (self, binary, debug);
}

/* `START-END PERMISSIONS OFFSET DEVICE INODE PATH [build-id:HEX]` */
static gboolean
parse_mapping (EmberUftraceModules *self, EmberSlice line, EmberMap *mapping)
{
  g_autofree char *path = NULL;
  char *build_id;

  if (!ember_slice_to_unsigned (ember_slice_take_field (&line, '-'), 16, &mapping->start)
      || !ember_slice_to_unsigned (ember_slice_take_field (&line, ' '), 16, &mapping->end))
    return FALSE;

  for (guint i = 0; i < 4; i++)
    ember_slice_take_field (&line, ' ');

  path = ember_slice_dup (ember_slice_trim (line));
  if (*path == '\0' || *path == '[')
    return FALSE;

  build_id = g_strrstr (path, MAP_BUILD_ID);
  if (build_id != NULL)
    *build_id = '\0';

  mapping->module = ensure_binary (self, path, build_id != NULL ? build_id + strlen (MAP_BUILD_ID) : NULL);
  return TRUE;
}

/* The map is in rising order, so a binary's base is the start of its first line. Returns the lowest start. */
static guint64
read_map (EmberUftraceModules *self, const EmberUftraceSession *session, EmberInput *input)
{
  g_autoptr (EmberReader) reader = ember_reader_as_text (ember_input_peek (input));
  g_autoptr (GHashTable) bases = g_hash_table_new (NULL, NULL);
  guint64 lowest = G_MAXUINT64;
  EmberSlice line;
  EmberMap map;

  while (ember_reader_read_line (reader, &line))
    if (parse_mapping (self, line, &map))
      {
        gboolean is_absolute = !self->info->has_relative_symbols
                               && g_str_equal (((Binary *) map.module)->path, session->program);

        if (!g_hash_table_contains (bases, map.module))
          g_hash_table_insert (bases, map.module, GSIZE_TO_POINTER (is_absolute ? 0 : map.start));

        map.offset = map.start - GPOINTER_TO_SIZE (g_hash_table_lookup (bases, map.module));
        ember_address_space_map (self->space, 0, &map);
        lowest = MIN (lowest, map.start);
      }

  return lowest;
}

static const EmberMaps *
read_session (EmberUftraceModules *self, const EmberUftraceSession *session)
{
  g_autofree char *name = g_strdelimit (g_strdup_printf ("sid-%s.map", session->id), "/", '_');
  g_autoptr (EmberInput) input = ember_input_new_child (self->folder, name, NULL);
  g_autoptr (EmberInput) python = ember_input_new_child (self->folder, PYTHON_MODULE ".sym", NULL);
  guint64 lowest;

  ember_address_space_clear (self->space, 0);
  lowest = input != NULL ? read_map (self, session, input) : G_MAXUINT64;
  if (python != NULL)
    ember_address_space_map (
        self->space, 0,
        &(EmberMap){ 0, MIN (lowest, G_MAXUINT32), 0, ensure_binary (self, PYTHON_MODULE, NULL) });

  return ember_address_space_snapshot (self->space, 0);
}

static Place
place_in (EmberUftraceModules *self, Binary *binary, guint64 base, guint64 address)
{
  if (binary->module == NULL)
    read_binary (self, binary);

  return (Place){ { address, binary->module, base }, binary };
}

/* The recording has neither the size of a library from dlopen() nor the time when it was closed. So this
 * takes the newest one with a symbol at the address, then one that was opened later, then the nearest below
 * it. */
static Place
place_in_libraries (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  const GArray *libraries = image->session->libraries;
  Place nearest = { .location.address = address };

  for (guint i = 0; i < libraries->len && ember_job_poll (ember_builder_get_job (self->builder)); i++)
    {
      const EmberUftraceLibrary *library = &g_array_index (
          libraries, EmberUftraceLibrary, i < image->n_libraries ? image->n_libraries - 1 - i : i);
      Place place;

      if (library->base > address || address - library->base > G_MAXUINT32)
        continue;

      place = place_in (self, ensure_binary (self, library->path, NULL), library->base, address);
      if (ember_symbolizer_find (self->symbolizer, &place.location) != NULL)
        return place;
      if (library->base > nearest.location.base)
        nearest = place;
    }

  return nearest;
}

static Place
locate (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  const EmberMap *map;

  if (image == NULL)
    return (Place){ .location.address = address };

  if (!g_hash_table_contains (self->maps, image->session))
    g_hash_table_insert (self->maps, (gpointer) image->session,
                         (gpointer) read_session (self, image->session));

  map = ember_maps_find (g_hash_table_lookup (self->maps, image->session), address);
  return map != NULL ? place_in (self, map->module, map->start - map->offset, address)
                     : place_in_libraries (self, image, address);
}

static EmberUftraceFunction
find_function (EmberUftraceModules *self, const Place *place)
{
  const EmberSymbol *symbol = ember_symbolizer_find (self->symbolizer, &place->location);
  const EmberUftraceFunction *known = NULL;
  EmberUftraceFunction function = { 0 };

  if (symbol != NULL && place->binary != NULL)
    known = g_hash_table_lookup (place->binary->functions, GSIZE_TO_POINTER (symbol->address));
  if (known != NULL)
    function = *known;

  function.name = symbol != NULL ? symbol->name : NULL;
  return function;
}

EmberUftraceFunction
ember_uftrace_modules_find (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  Place place = locate (self, image, address);

  return find_function (self, &place);
}

EmberFrameId
ember_uftrace_modules_add_frame (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  Place place = locate (self, image, address);
  EmberUftraceFunction function = find_function (self, &place);
  EmberFrame frame = ember_symbolizer_describe (self->symbolizer, &place.location);

  /* DWARF has the whole path, the recording only its end. */
  if (frame.file == 0 && function.file != NULL)
    {
      frame.file = ember_builder_add_string (self->builder, function.file, -1);
      frame.first_line = function.line;
    }

  return ember_builder_add_frame (self->builder, &frame);
}
