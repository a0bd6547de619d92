/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-places.h"

#include "ember-demangle.h"
#include "ember-dwarf-prefetch.h"
#include "ember-mapping.h"
#include "ember-trie.h"

#define CACHE_BITS 15

/* x86: a direct call is this opcode and 4 bytes of distance. An indirect one has 2 to 7 bytes. */
#define DIRECT_CALL 0xe8
#define DIRECT_CALL_SIZE 5
#define INDIRECT_CALL 0xff
#define MAX_CALL_SIZE 7

typedef struct
{
  EmberPerfModule *module; /* NULL for EMBER_PERF_NOWHERE */
  guint64 offset;
  guint64 time_ns; /* at which compiled code was there */
  EmberUnwindRule *rule;
  const EmberSymbol *callee; /* of the call that ends here; NULL if that could be any */
  guint32 first_frame;
  guint32 n_frames; /* 0 until it is described */
  guint8 has_sought_rule : 1;
  guint8 has_sought_call : 1;
  guint8 ends_call : 1;
} Place;

typedef struct
{
  guint64 address;
  const EmberMaps *maps;
  guint32 place;
} CacheEntry;

struct _EmberPerfPlaces
{
  EmberBuilder *builder;
  EmberPerfModules *modules;
  EmberPerfModule *bare_kernel;
  const EmberMaps *kernel_maps;
  const EmberMaps *maps;
  guint64 time_ns;

  EmberDwarfPrefetch *prefetch; /* until the first place is described */
  EmberTrie keys;               /* by module, with the function if it is compiled code, and then by offset */
  GArray *places;               /* by node of `keys` */
  GArray *frames;               /* EmberPerfFrame */
  GArray *dwarf_frames;
  GHashTable *names; /* the builder's ids, by the address of a text of the symbols */
  CacheEntry cache[1 << CACHE_BITS];
};

static void
place_clear (gpointer data)
{
  g_clear_pointer (&((Place *) data)->rule, ember_unwind_rule_free);
}

EmberPerfPlaces *
ember_perf_places_new (EmberBuilder *builder, EmberPerfModules *modules)
{
  EmberPerfPlaces *self = g_new0 (EmberPerfPlaces, 1);

  self->builder = builder;
  self->modules = modules;
  self->bare_kernel = ember_perf_modules_get_bare_kernel (modules);
  self->prefetch = ember_dwarf_prefetch_new (ember_builder_get_job (builder));
  ember_trie_init (&self->keys);
  self->places = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Place)), 1);
  g_array_set_clear_func (self->places, place_clear);
  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberPerfFrame));
  self->dwarf_frames = g_array_new (FALSE, FALSE, sizeof (EmberDwarfFrame));
  self->names = g_hash_table_new (NULL, NULL);

  return self;
}

void
ember_perf_places_free (EmberPerfPlaces *self)
{
  g_clear_pointer (&self->prefetch, ember_dwarf_prefetch_free);
  ember_trie_clear (&self->keys);
  g_array_unref (self->places);
  g_array_unref (self->frames);
  g_array_unref (self->dwarf_frames);
  g_hash_table_unref (self->names);
  g_free (self);
}

void
ember_perf_places_set_kernel_maps (EmberPerfPlaces *self, const EmberMaps *maps)
{
  self->kernel_maps = maps;
}

void
ember_perf_places_enter (EmberPerfPlaces *self, const EmberMaps *maps, guint64 time_ns)
{
  self->maps = maps;
  self->time_ns = time_ns;
}

/* Valid until another is added. */
static inline Place *
get_place (EmberPerfPlaces *self, guint32 id)
{
  return &g_array_index (self->places, Place, id);
}

static gboolean
find_compiled (const EmberPerfModule *module, guint64 address, guint64 time_ns, EmberJitPlace *found)
{
  return module->jit_dump != NULL
         && ember_jit_find (module->jit_dump, address, module->has_jit_times ? time_ns : G_MAXUINT64, found);
}

static guint32
ensure_place (EmberPerfPlaces *self, EmberPerfModule *module, guint64 offset)
{
  guint64 key = module->index;
  EmberJitPlace compiled;
  guint64 address;
  guint32 id;

  ember_perf_modules_open (self->modules, module);
  if (find_compiled (module, offset, self->time_ns, &compiled))
    key |= ((guint64) compiled.id + 1) << 32;

  id = ember_trie_ensure (&self->keys, ember_trie_ensure (&self->keys, 0, key), offset);
  if (id >= self->places->len)
    {
      g_array_set_size (self->places, id + 1);
      *get_place (self, id) = (Place){ module, offset, self->time_ns };
      if (module->elf != NULL && ember_perf_module_find_address (module, offset, &address))
        ember_dwarf_prefetch_add (self->prefetch, module->elf, address);
    }

  return id;
}

/* What is at an address of compiled code depends on the time, so it is not cached. */
static guint32
find_uncached (EmberPerfPlaces *self, const EmberMaps *maps, guint64 address, CacheEntry *entry)
{
  const EmberMap *map = ember_maps_find (maps, address);
  guint32 id =
      map != NULL ? ensure_place (self, map->module, address - map->start + map->offset) : EMBER_PERF_NOWHERE;

  if (map == NULL || !((EmberPerfModule *) map->module)->has_jit_times)
    *entry = (CacheEntry){ address, maps, id };

  return id;
}

static inline guint32
find (EmberPerfPlaces *self, const EmberMaps *maps, guint64 address)
{
  guint64 hash = (address + GPOINTER_TO_SIZE (maps)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  CacheEntry *entry = &self->cache[hash >> (64 - CACHE_BITS)];

  return G_LIKELY (entry->address == address && entry->maps == maps)
             ? entry->place
             : find_uncached (self, maps, address, entry);
}

guint32
ember_perf_places_find_user (EmberPerfPlaces *self, guint64 address)
{
  return find (self, self->maps, address);
}

guint32
ember_perf_places_find_kernel (EmberPerfPlaces *self, guint64 address)
{
  guint32 id = find (self, self->kernel_maps, address);

  return id != EMBER_PERF_NOWHERE ? id : ensure_place (self, self->bare_kernel, 0);
}

static const EmberSymbol *
find_symbol (const Place *place, gint64 distance, guint64 *address)
{
  if (place->module == NULL || !ember_perf_module_find_address (place->module, place->offset, address))
    return NULL;

  return ember_symbol_table_find (place->module->symbols, *address + (guint64) distance,
                                  EMBER_ADDRESS_INSIDE);
}

static const EmberUnwindRule *
find_rule_cb (guint64 address, gpointer user_data)
{
  EmberPerfPlaces *self = user_data;
  guint32 id = find (self, self->maps, address);
  Place *place = get_place (self, id);
  guint64 own_address;

  if (G_UNLIKELY (!place->has_sought_rule) && place->module != NULL && place->module->elf != NULL
      && ember_perf_module_find_address (place->module, place->offset, &own_address))
    place->rule = ember_elf_read_rule (place->module->elf, own_address);

  place->has_sought_rule = TRUE;
  return place->rule;
}

static gboolean
is_code_cb (guint64 address, gpointer user_data)
{
  return ember_perf_places_find_user (user_data, address) != EMBER_PERF_NOWHERE;
}

/* @place is the last byte of the instruction. Where the code is not at hand, it may be a call. */
static void
seek_call (Place *place)
{
  guint8 code[MAX_CALL_SIZE];
  const guint8 *end = code + sizeof code;
  guint64 address;

  place->has_sought_call = TRUE;
  place->ends_call =
      place->module->elf == NULL
      || !ember_elf_read_code (place->module->elf, place->offset + 1 - sizeof code, code, sizeof code);
  if (place->ends_call)
    return;

  for (gsize size = 2; size <= MAX_CALL_SIZE; size++)
    place->ends_call |= *(end - size) == INDIRECT_CALL && (*(end - size + 1) & 0x38) == 0x10;
  if (*(end - DIRECT_CALL_SIZE) != DIRECT_CALL)
    return;

  place->ends_call = TRUE;
  place->callee = find_symbol (place, (gint64) (gint32) ember_load_le (end - 4, 4) + 1, &address);
  if (place->callee != NULL && place->callee->is_stub)
    place->callee = NULL;
}

static gboolean
can_return_to_cb (guint64 address, guint64 return_address, gpointer user_data)
{
  EmberPerfPlaces *self = user_data;
  guint32 callee = find (self, self->maps, address);
  guint32 caller = find (self, self->maps, return_address - 1);
  Place *call = get_place (self, caller);
  guint64 own_address;

  if (caller == EMBER_PERF_NOWHERE)
    return FALSE;
  if (!call->has_sought_call)
    seek_call (call);

  return call->ends_call
         && (call->callee == NULL || call->callee == find_symbol (get_place (self, callee), 0, &own_address));
}

EmberCode
ember_perf_places_get_code (EmberPerfPlaces *self)
{
  return (EmberCode){ find_rule_cb, is_code_cb, can_return_to_cb, self };
}

/* @text lives as long as the modules, or is NULL. */
static EmberStringId
add_text (EmberPerfPlaces *self, const char *text, gboolean is_mangled)
{
  EmberStringId id = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, text));
  g_autofree char *demangled = NULL;

  if (id != 0 || text == NULL)
    return id;

  demangled = is_mangled ? ember_demangle (text) : NULL;
  id = ember_builder_add_string (self->builder, is_mangled ? demangled : text, -1);
  g_hash_table_insert (self->names, (gpointer) text, GUINT_TO_POINTER (id));
  return id;
}

static void
add_frame (EmberPerfPlaces *self, EmberFrame frame, gboolean is_inlined)
{
  gboolean is_unnamed = frame.name == 0;
  EmberPerfFrame added;

  if (is_unnamed)
    frame.name = ember_mapping_name_unknown (self->builder, frame.module);
  if (is_inlined && frame.category != EMBER_CATEGORY_KERNEL)
    frame.category = EMBER_CATEGORY_INLINED;

  added = ember_perf_frame_add (self->builder, &frame, is_inlined, is_unnamed);
  g_array_append_val (self->frames, added);
}

/* The function itself goes by its symbol, which tells clones such as "parse.constprop.0" apart. */
static void
add_dwarf_frames (EmberPerfPlaces *self, EmberFrame frame)
{
  for (guint i = 0; i < self->dwarf_frames->len; i++)
    {
      const EmberDwarfFrame *source = &g_array_index (self->dwarf_frames, EmberDwarfFrame, i);

      if (i > 0)
        frame.name = add_text (self, source->name, TRUE);
      frame.file = add_text (self, source->file, FALSE);
      frame.first_line = source->first_line;
      frame.line = source->line;
      add_frame (self, frame, i > 0);
    }
}

static void
describe (EmberPerfPlaces *self, const Place *place)
{
  const EmberPerfModule *module = place->module;
  EmberFrame frame = module->frame;
  guint64 address;
  const EmberSymbol *symbol = find_symbol (place, 0, &address);
  EmberDwarf *dwarf = NULL;
  EmberJitPlace compiled;

  if (symbol != NULL && symbol->is_stub)
    {
      g_autofree char *target = ember_demangle (symbol->name);
      g_autofree char *name = g_strconcat (target, "@plt", NULL);

      frame.name = ember_builder_add_string (self->builder, name, -1);
    }
  else if (symbol != NULL)
    {
      frame.name = add_text (self, symbol->name, TRUE);
      dwarf = module->elf != NULL ? ember_elf_get_dwarf (module->elf) : NULL;
    }
  else if (module->kind == EMBER_PERF_MODULE_KERNEL_FUNCTION)
    frame.name = add_text (self, module->path, FALSE);
  else if (find_compiled (module, place->offset, place->time_ns, &compiled)
           || (module->jit_map != NULL
               && ember_jit_find (module->jit_map, place->offset, G_MAXUINT64, &compiled)))
    {
      frame.name = add_text (self, compiled.name, FALSE);
      frame.file = add_text (self, compiled.file, FALSE);
      frame.line = compiled.line;
    }

  if (dwarf == NULL)
    {
      add_frame (self, frame, FALSE);
      return;
    }

  ember_dwarf_find_frames (dwarf, address, symbol->address, self->dwarf_frames);
  add_dwarf_frames (self, frame);
}

void
ember_perf_places_push (EmberPerfPlaces *self, guint32 place, EmberPerfStack *stack)
{
  Place *entry = get_place (self, place);

  if (entry->n_frames == 0)
    {
      g_clear_pointer (&self->prefetch, ember_dwarf_prefetch_free);
      entry->first_frame = self->frames->len;
      if (place == EMBER_PERF_NOWHERE)
        add_frame (self, (EmberFrame){ 0 }, FALSE);
      else
        describe (self, entry);
      entry->n_frames = self->frames->len - entry->first_frame;
    }

  for (guint32 i = 0; i < entry->n_frames; i++)
    ember_perf_stack_push (stack, self->builder,
                           &g_array_index (self->frames, EmberPerfFrame, entry->first_frame + i));
}
