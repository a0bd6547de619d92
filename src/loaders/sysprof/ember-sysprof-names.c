/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sysprof-names.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "ember-address-space.h"
#include "ember-demangle.h"
#include "ember-mapping.h"
#include "ember-nm.h"
#include "ember-skipped.h"
#include "ember-stacks.h"
#include "ember-symbol-files.h"
#include "ember-trie.h"
#include "ember-words.h"

/* From here on an address is no frame, but says whose code follows. */
#define FIRST_CONTEXT ((guint64) -4095)
#define CONTEXT_KERNEL ((guint64) -128)

/* The names of compiled code have addresses of their own, which are the same in all processes. */
#define ANY_PID 0

#define SYMBOL_SIZE 32
#define NO_SYMBOL_PREFIX "In file "
#define KERNEL_MODULE "[kernel.kallsyms]"
#define POLL_EVERY 4096

/* A file that is mapped. */
typedef struct
{
  char *path;
  char *build_id; /* may be empty */
  guint64 inode;
  EmberFrame frame;
  gboolean is_paired;
  EmberElf *elf; /* or NULL */
} Module;

typedef struct
{
  EmberFrameId frame;
  gboolean has_name;
} Place;

struct _EmberSysprofNames
{
  EmberBuilder *builder;
  EmberSymbolFiles *files;  /* NULL unless this machine's files are to be read */
  EmberSymbolTable *kernel; /* or NULL */
  GHashTable *modules;

  /* The `module` of these is the id of a name. */
  EmberAddressSpace *jit_names;
  EmberAddressSpace *symbols;

  /* Sysprof reads the maps of running processes while it is already sampling, so a sample can come before its
   * map. It then takes the last that its process ever had there. */
  EmberAddressSpace *maps;
  EmberAddressSpace *last_maps;

  EmberTrie keys; /* by process, its maps, the context, and the address */
  GArray *places; /* Place, by the node of the key */
  GArray *frames; /* EmberFrameId, of the stack at hand */
  guint64 n_stacks;
  guint64 n_unnamed;
};

static void
module_free (gpointer data)
{
  Module *module = data;

  g_free (module->path);
  g_free (module->build_id);
  g_free (module);
}

static Module *
ensure_module (EmberSysprofNames *self, EmberSlice path, EmberSlice build_id, guint64 inode)
{
  g_autofree char *key = g_strdup_printf ("%" G_GUINT64_FORMAT " %.*s %.*s", inode, (int) build_id.length,
                                          build_id.text, (int) path.length, path.text);
  Module *module = g_hash_table_lookup (self->modules, key);

  if (module != NULL)
    return module;

  module = g_new0 (Module, 1);
  module->path = ember_slice_dup (path);
  module->build_id = ember_slice_dup (build_id);
  module->inode = inode;
  module->frame = ember_mapping_describe (self->builder, path);
  g_hash_table_insert (self->modules, g_steal_pointer (&key), module);
  return module;
}

static gboolean
add_map (EmberSysprofNames *self, EmberAddressSpace *space, EmberSysprofRecord record)
{
  EmberCursor *body = &record.body;
  EmberMap map;
  guint64 inode;
  EmberSlice rest;
  EmberSlice path;
  EmberSlice build_id;

  map.start = ember_cursor_read_le (body, 8);
  map.end = ember_cursor_read_le (body, 8);
  map.offset = ember_cursor_read_le (body, 8);
  inode = ember_cursor_read_le (body, 8);
  if (body->overrun)
    return FALSE;

  rest = ember_cursor_take_slice (body, ember_cursor_get_remaining (body));
  path = ember_slice_take_field (&rest, '\0');
  build_id = ember_slice_take_field (&rest, '\0');

  /* Junk may follow the path. */
  if (!ember_take_prefix (&build_id, "@") || build_id.length < 8
      || !ember_consists_of (build_id, "0123456789abcdef"))
    build_id.length = 0;

  map.module = ensure_module (self, path, build_id, inode);
  ember_address_space_map (space, record.pid, &map);
  return TRUE;
}

static void
add_name (EmberSysprofNames *self, EmberAddressSpace *space, gint32 pid, EmberMap range, EmberSlice name)
{
  if (name.length == 0
      || (name.length >= strlen (NO_SYMBOL_PREFIX)
          && g_ascii_strncasecmp (name.text, NO_SYMBOL_PREFIX, strlen (NO_SYMBOL_PREFIX)) == 0))
    return;

  range.module = GUINT_TO_POINTER (ember_builder_add_string (self->builder, name.text, (gssize) name.length));
  ember_address_space_map (space, pid, &range);
}

static void
add_jit_names (EmberSysprofNames *self, EmberCursor body)
{
  for (guint64 count = ember_cursor_read_le (&body, 4); count > 0 && !body.overrun; count--)
    {
      guint64 address = ember_cursor_read_le (&body, 8);
      EmberSlice name = ember_take_c_string (&body);

      if (!body.overrun)
        add_name (self, self->jit_names, ANY_PID, (EmberMap){ address, address + 1 }, name);
    }
}

/* An embedded file, which is unpacked as any other input is. NULL if there is none. */
static EmberInput *
open_file (EmberSysprofNames *self, const EmberSysprofCapture *capture, const char *path)
{
  g_autoptr (GBytes) bytes = ember_sysprof_capture_dup_file (capture, path);

  return bytes != NULL ? ember_input_new_for_bytes (bytes, path, ember_builder_get_job (self->builder))
                       : NULL;
}

/* Ranges, up to one of zeros, and then their names. Sysprof 3 gives the last address of a range, and later
 * versions the one after it. FALSE if the capture has no such file. */
static gboolean
read_symbols (EmberSysprofNames *self, const EmberSysprofCapture *capture, const char *path,
              gboolean is_end_included)
{
  g_autoptr (EmberInput) input = open_file (self, capture, path);
  g_autoptr (EmberReader) reader = input != NULL ? ember_input_peek (input) : NULL;
  gsize size = reader != NULL ? ember_reader_fill (reader, G_MAXUINT32) : 0;

  for (gsize i = 0; i < size / SYMBOL_SIZE
                    && (i % POLL_EVERY != 0 || ember_job_poll (ember_builder_get_job (self->builder)));
       i++)
    {
      const guint8 *symbol = reader->next + i * SYMBOL_SIZE;
      EmberMap range = { ember_load_le (symbol, 8), ember_load_le (symbol + 8, 8) };
      EmberCursor name = ember_cursor_over (reader->next, size);

      if (range.start == 0 && range.end == 0)
        break;

      range.end += is_end_included;
      ember_cursor_take (&name, ember_load_le (symbol + 20, 4));
      add_name (self, self->symbols, (gint32) ember_load_le (symbol + 16, 4), range,
                ember_sysprof_take_text (&name, G_MAXUINT16));
    }

  if (input != NULL)
    ember_damage_report (self->builder, path, ember_input_get_damage (input));
  return input != NULL;
}

static void
read_kernel_symbols (EmberSysprofNames *self, const EmberSysprofCapture *capture)
{
  g_autoptr (EmberInput) input = open_file (self, capture, "/proc/kallsyms.gz");

  if (input == NULL)
    input = open_file (self, capture, "/proc/kallsyms");
  if (input != NULL)
    self->kernel = ember_nm_read (input);
}

EmberSysprofNames *
ember_sysprof_names_new (EmberBuilder *builder, const EmberSysprofCapture *capture, const char *const *paths,
                         GError **error)
{
  g_autoptr (EmberSysprofNames) self = g_new0 (EmberSysprofNames, 1);
  EmberJob *job = ember_builder_get_job (builder);
  gboolean has_symbols;

  self->builder = builder;
  self->modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, module_free);
  self->jit_names = ember_address_space_new ();
  self->symbols = ember_address_space_new ();
  self->maps = ember_address_space_new ();
  self->last_maps = ember_address_space_new ();
  ember_trie_init (&self->keys);
  self->places = g_array_new (FALSE, TRUE, sizeof (Place));
  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberFrameId));

  for (gsize i = 0; i < capture->n_records && (i % POLL_EVERY != 0 || ember_job_poll (job)); i++)
    {
      EmberSysprofRecord record = ember_sysprof_capture_get (capture, i);

      if (record.type == EMBER_SYSPROF_MAP)
        add_map (self, self->last_maps, record);
      else if (record.type == EMBER_SYSPROF_JIT_NAMES)
        add_jit_names (self, record.body);
    }

  read_kernel_symbols (self, capture);
  has_symbols = read_symbols (self, capture, "__symbols__.gz", FALSE)
                || read_symbols (self, capture, "__symbols__", TRUE);
  if (has_symbols && (paths == NULL || *paths == NULL))
    return g_steal_pointer (&self);

  self->files = ember_symbol_files_new (paths, job, error);
  return self->files != NULL ? g_steal_pointer (&self) : NULL;
}

void
ember_sysprof_names_free (EmberSysprofNames *self)
{
  g_clear_pointer (&self->files, ember_symbol_files_free);
  g_clear_pointer (&self->kernel, ember_symbol_table_free);
  g_hash_table_unref (self->modules);
  ember_address_space_free (self->jit_names);
  ember_address_space_free (self->symbols);
  ember_address_space_free (self->maps);
  ember_address_space_free (self->last_maps);
  ember_trie_clear (&self->keys);
  g_array_unref (self->places);
  g_array_unref (self->frames);
  g_free (self);
}

gboolean
ember_sysprof_names_add_map (EmberSysprofNames *self, EmberSysprofRecord record)
{
  return add_map (self, self->maps, record);
}

void
ember_sysprof_names_fork (EmberSysprofNames *self, gint32 pid, gint32 parent_pid)
{
  ember_address_space_fork (self->maps, pid, parent_pid);
}

/* Without a build id, only its inode shows that the file at a path is still the one that ran. */
static EmberElf *
find_elf (EmberSysprofNames *self, const Module *module)
{
  EmberElf *elf = ember_symbol_files_pair (self->files, module->path, module->build_id);
  GStatBuf status;

  if (elf == NULL || *module->build_id != '\0' || g_ptr_array_find (self->files->elves, elf, NULL))
    return elf;

  return g_stat (module->path, &status) == 0 && status.st_ino == module->inode ? elf : NULL;
}

static EmberStringId
name_from_file (EmberSysprofNames *self, const EmberMap *map, guint64 address)
{
  Module *module = map->module;
  g_autofree char *name = NULL;
  const EmberSymbol *symbol;

  if (!module->is_paired)
    module->elf = find_elf (self, module);
  module->is_paired = TRUE;

  if (module->elf == NULL
      || !ember_elf_find_address (module->elf, address - map->start + map->offset, &address))
    return 0;

  symbol = ember_symbol_table_find (ember_elf_get_symbols (module->elf), address, EMBER_ADDRESS_INSIDE);
  name = symbol != NULL ? ember_demangle (symbol->name) : NULL;
  return name != NULL ? ember_builder_add_string (self->builder, name, -1) : 0;
}

/* To those who may not see them, the kernel shows all its symbols at 0. */
static EmberStringId
name_from_kernel (EmberSysprofNames *self, guint64 address)
{
  const EmberSymbol *symbol =
      self->kernel != NULL ? ember_symbol_table_find (self->kernel, address, EMBER_ADDRESS_INSIDE) : NULL;

  return symbol != NULL && symbol->address != 0 ? ember_builder_add_string (self->builder, symbol->name, -1)
                                                : 0;
}

static EmberStringId
find_name (EmberAddressSpace *names, gint32 pid, guint64 address)
{
  const EmberMap *range = ember_address_space_find (names, pid, address);

  return range != NULL ? GPOINTER_TO_UINT (range->module) : 0;
}

/* The name is 0 if there is none. */
static EmberFrame
describe (EmberSysprofNames *self, gint32 pid, guint64 address, gboolean is_kernel)
{
  EmberFrame frame = { .name = find_name (self->jit_names, ANY_PID, address),
                       .category = EMBER_CATEGORY_JIT };
  const EmberMap *map = ember_address_space_find (self->maps, pid, address);

  if (frame.name != 0)
    return frame;

  if (map == NULL)
    map = ember_address_space_find (self->last_maps, pid, address);

  if (is_kernel)
    frame = ember_mapping_describe (self->builder, (EmberSlice){ KERNEL_MODULE, strlen (KERNEL_MODULE) });
  else
    frame = map != NULL ? ((Module *) map->module)->frame : (EmberFrame){ 0 };

  frame.name = find_name (self->symbols, pid, address);
  if (frame.name == 0 && is_kernel)
    frame.name = name_from_kernel (self, address);
  else if (frame.name == 0 && map != NULL && self->files != NULL)
    frame.name = name_from_file (self, map, address);

  return frame;
}

static Place
find_place (EmberSysprofNames *self, guint32 maps_node, gint32 pid, guint64 address, gboolean is_kernel)
{
  guint32 node =
      ember_trie_ensure (&self->keys, ember_trie_ensure (&self->keys, maps_node, is_kernel), address);
  Place *place;
  EmberFrame frame;

  if (node >= self->places->len)
    g_array_set_size (self->places, node + 1);

  place = &g_array_index (self->places, Place, node);
  if (place->frame != EMBER_FRAME_NONE)
    return *place;

  frame = describe (self, pid, address, is_kernel);
  place->has_name = frame.name != 0;
  if (!place->has_name)
    frame.name = ember_mapping_name_unknown (self->builder, frame.module);
  place->frame = ember_builder_add_frame (self->builder, &frame);

  return *place;
}

EmberStackId
ember_sysprof_names_add_stack (EmberSysprofNames *self, gint32 pid, EmberSlice addresses)
{
  guint32 maps_node = ember_trie_ensure (&self->keys, ember_trie_ensure (&self->keys, 0, (guint32) pid),
                                         GPOINTER_TO_SIZE (ember_address_space_snapshot (self->maps, pid)));
  gboolean is_kernel = FALSE;

  g_array_set_size (self->frames, 0);
  for (gsize i = 0; i + 8 <= addresses.length; i += 8)
    {
      guint64 address = ember_load_le ((const guint8 *) addresses.text + i, 8);
      Place place;

      if (address >= FIRST_CONTEXT)
        {
          is_kernel = address == CONTEXT_KERNEL;
          continue;
        }

      place = find_place (self, maps_node, pid, address, is_kernel);
      self->n_unnamed += self->frames->len == 0 && !place.has_name;
      g_array_append_val (self->frames, place.frame);
    }

  self->n_stacks++;
  return ember_stacks_add_leaf_first (self->builder, EMBER_STACK_EMPTY, self->frames, 0, self->frames->len);
}

void
ember_sysprof_names_report (EmberSysprofNames *self)
{
  ember_skipped_report (self->builder, "unnamed_samples", _ ("Samples in code without symbols"),
                        self->n_unnamed, self->n_stacks,
                        _ ("Give the programs and libraries with --symbols, or install their debugging "
                           "symbols and record again."));
}
