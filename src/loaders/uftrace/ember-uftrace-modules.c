/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-uftrace-modules.h"

#include "ember-address-space.h"

#define MAP_BUILD_ID " build-id:"

/* Python's functions are numbered from 1 and listed as the symbols of a module that the map does not have. */
#define PYTHON_MODULE "python.fake"

/* What a session's map says. */
typedef struct
{
  const EmberMaps *maps;       /* a module is an EmberUftraceBinary, and an offset counts from its base */
  EmberUftraceBinary *program; /* or NULL */
} Layout;

typedef struct
{
  EmberLocation location;
  EmberUftraceBinary *binary; /* or NULL */
} Place;

struct _EmberUftraceModules
{
  const EmberUftraceFolder *folder;
  const EmberUftraceInfo *info;
  EmberSymbolizer *symbolizer;
  GMutex lock;
  EmberAddressSpace *space;
  GHashTable *binaries; /* by path and build id */
  GHashTable *layouts;  /* by session */
  GHashTable *frames;   /* by image, and then by address, since threads mostly call the same functions */
};

EmberUftraceModules *
ember_uftrace_modules_new (const EmberUftraceFolder *folder, const EmberUftraceInfo *info,
                           EmberSymbolizer *symbolizer)
{
  EmberUftraceModules *self = g_new (EmberUftraceModules, 1);

  *self = (EmberUftraceModules){ folder, info, symbolizer };
  g_mutex_init (&self->lock);
  self->space = ember_address_space_new ();
  self->binaries =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) ember_uftrace_binary_free);
  self->layouts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->frames = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);

  return self;
}

void
ember_uftrace_modules_free (EmberUftraceModules *self)
{
  g_hash_table_unref (self->frames);
  g_hash_table_unref (self->layouts);
  g_hash_table_unref (self->binaries);
  ember_address_space_free (self->space);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static EmberUftraceBinary *
ensure_binary (EmberUftraceModules *self, const char *path, const char *build_id)
{
  g_autofree char *key = g_strconcat (path, "\n", build_id, NULL);
  EmberUftraceBinary *binary = g_hash_table_lookup (self->binaries, key);

  if (binary == NULL)
    {
      binary = ember_uftrace_binary_new (path, build_id);
      g_hash_table_insert (self->binaries, g_steal_pointer (&key), binary);
    }

  return binary;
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
read_map (EmberUftraceModules *self, const EmberUftraceSession *session, EmberInput *input, Layout *layout)
{
  g_autoptr (EmberReader) reader = ember_uftrace_open_text (input);
  g_autoptr (GHashTable) bases = g_hash_table_new (NULL, NULL);
  guint64 lowest = G_MAXUINT64;
  EmberSlice line;
  EmberMap map;

  while (ember_reader_read_line (reader, &line))
    if (parse_mapping (self, line, &map))
      {
        gboolean is_program = g_str_equal (((EmberUftraceBinary *) map.module)->path, session->program);
        gboolean is_absolute = is_program && !self->info->has_relative_symbols;

        if (is_program)
          layout->program = map.module;
        if (!g_hash_table_contains (bases, map.module))
          g_hash_table_insert (bases, map.module, GSIZE_TO_POINTER (is_absolute ? 0 : map.start));

        map.offset = map.start - GPOINTER_TO_SIZE (g_hash_table_lookup (bases, map.module));
        ember_address_space_map (self->space, 0, &map);
        lowest = MIN (lowest, map.start);
      }

  return lowest;
}

static Layout *
read_layout (EmberUftraceModules *self, const EmberUftraceSession *session)
{
  g_autofree char *name = g_strdelimit (g_strdup_printf ("sid-%s.map", session->id), "/", '_');
  g_autoptr (EmberInput) input = ember_uftrace_folder_open (self->folder, name);
  Layout *layout = g_new0 (Layout, 1);
  guint64 lowest;

  ember_address_space_clear (self->space, 0);
  lowest = input != NULL ? read_map (self, session, input, layout) : G_MAXUINT64;
  if (g_strv_contains ((const char *const *) self->folder->names, PYTHON_MODULE ".sym"))
    ember_address_space_map (
        self->space, 0,
        &(EmberMap){ 0, MIN (lowest, G_MAXUINT32), 0, ensure_binary (self, PYTHON_MODULE, NULL) });

  layout->maps = ember_address_space_snapshot (self->space, 0);
  return layout;
}

static const Layout *
ensure_layout (EmberUftraceModules *self, const EmberUftraceSession *session)
{
  Layout *layout = g_hash_table_lookup (self->layouts, session);

  if (layout == NULL)
    {
      layout = read_layout (self, session);
      g_hash_table_insert (self->layouts, (gpointer) session, layout);
    }

  return layout;
}

static Place
place_in (EmberUftraceModules *self, EmberUftraceBinary *binary, guint64 base, guint64 address)
{
  return (Place){
    { address, ember_uftrace_binary_ensure_module (binary, self->folder, self->symbolizer), base }, binary
  };
}

/* Moves @best to @library if that has a symbol at the address, or begins nearer below it. Returns whether the
 * search is over. */
static gboolean
try_library (EmberUftraceModules *self, const EmberUftraceLibrary *library, Place *best)
{
  guint64 address = best->location.address;
  gboolean has_symbol;
  Place place;

  if (library->base > address || address - library->base > G_MAXUINT32)
    return FALSE;

  place = place_in (self, ensure_binary (self, library->path, NULL), library->base, address);
  has_symbol = ember_symbolizer_find (self->symbolizer, &place.location) != NULL;
  if (has_symbol || library->base > best->location.base)
    *best = place;

  return has_symbol || !ember_job_poll (ember_builder_get_job (self->folder->builder));
}

/* The recording has neither the size of a library from dlopen() nor the time when it was closed. So this
 * takes the process's newest library with a symbol at the address; else any of the session's with one; else
 * the nearest below the address. */
static Place
place_in_libraries (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  const GPtrArray *libraries = image->session->libraries;
  Place best = { .location.address = address };

  for (const EmberUftraceLibrary *library = image->last_library; library != NULL; library = library->previous)
    if (try_library (self, library, &best))
      return best;

  for (guint i = 0; i < libraries->len; i++)
    if (try_library (self, g_ptr_array_index (libraries, i), &best))
      break;

  return best;
}

static Place
locate (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  const EmberMap *map;

  if (image == NULL)
    return (Place){ .location.address = address };

  map = ember_maps_find (ensure_layout (self, image->session)->maps, address);
  return map != NULL ? place_in (self, map->module, map->start - map->offset, address)
                     : place_in_libraries (self, image, address);
}

static EmberUftraceFunction
find_function (EmberUftraceModules *self, Place place)
{
  const EmberSymbol *symbol = ember_symbolizer_find (self->symbolizer, &place.location);

  if (symbol == NULL)
    return (EmberUftraceFunction){ 0 };

  return place.binary != NULL ? ember_uftrace_binary_describe (place.binary, symbol)
                              : (EmberUftraceFunction){ symbol->name };
}

void
ember_uftrace_modules_prepare (EmberUftraceModules *self, const EmberUftraceImage *image)
{
  EmberUftraceBinary *program;

  g_mutex_lock (&self->lock);
  program = image != NULL ? ensure_layout (self, image->session)->program : NULL;
  if (program != NULL)
    ember_symbolizer_prepare (self->symbolizer,
                              ember_uftrace_binary_ensure_module (program, self->folder, self->symbolizer));
  g_mutex_unlock (&self->lock);
}

EmberUftraceFunction
ember_uftrace_modules_find (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  EmberUftraceFunction function;

  g_mutex_lock (&self->lock);
  function = find_function (self, locate (self, image, address));
  g_mutex_unlock (&self->lock);

  return function;
}

static EmberFrameId
add_frame (EmberUftraceModules *self, Place place)
{
  EmberBuilder *builder = self->folder->builder;
  EmberUftraceFunction function = find_function (self, place);
  EmberFrame frame = ember_symbolizer_describe (self->symbolizer, &place.location);

  /* DWARF has the whole path, the recording only its end. */
  if (frame.file == 0 && function.file != NULL)
    {
      frame.file = ember_builder_add_string (builder, function.file, -1);
      frame.first_line = function.line;
    }

  return ember_builder_add_frame (builder, &frame);
}

EmberFrameId
ember_uftrace_modules_add_frame (EmberUftraceModules *self, const EmberUftraceImage *image, guint64 address)
{
  GHashTable *frames = g_hash_table_lookup (self->frames, image);
  EmberFrameId frame;

  if (frames == NULL)
    {
      frames = g_hash_table_new (NULL, NULL);
      g_hash_table_insert (self->frames, (gpointer) image, frames);
    }

  frame = GPOINTER_TO_UINT (g_hash_table_lookup (frames, GSIZE_TO_POINTER (address)));
  if (frame == EMBER_FRAME_NONE)
    {
      frame = add_frame (self, locate (self, image, address));
      g_hash_table_insert (frames, GSIZE_TO_POINTER (address), GUINT_TO_POINTER (frame));
    }

  return frame;
}
