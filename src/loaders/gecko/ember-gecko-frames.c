/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gecko-frames.h"

#include "ember-gecko-location.h"
#include "ember-numbers.h"
#include "ember-words.h"

typedef struct
{
  EmberBuilder *builder;
  const EmberStrings *text;
  const GArray *strings; /* may be NULL */
  const GArray *categories;
  const EmberGeckoTables *tables;
  const EmberGeckoTable *sources;
  const GArray *libs; /* may be NULL */
  EmberGeckoSymbols *symbols;
} Resolver;

static gboolean
has_string (const Resolver *self, guint32 index)
{
  return self->strings != NULL && index < self->strings->len;
}

static EmberSlice
get_string (const Resolver *self, guint32 index)
{
  EmberStringId id = has_string (self, index) ? g_array_index (self->strings, EmberStringId, index) : 0;

  return ember_strings_get_slice (self->text, id);
}

static EmberStringId
add_string (const Resolver *self, EmberSlice text)
{
  return ember_builder_add_string (self->builder, text.text, text.length);
}

static EmberStringId
add_cell (const Resolver *self, const EmberGeckoTable *table, EmberGeckoColumn column, guint32 row)
{
  return add_string (self, get_string (self, ember_gecko_table_get_index (table, column, row)));
}

static guint32
get_line (const EmberGeckoTable *table, EmberGeckoColumn column, guint32 row)
{
  return ember_to_line (ember_gecko_table_get_index (table, column, row));
}

static gboolean
describe_location (const Resolver *self, guint32 string, EmberFrame *frame)
{
  EmberGeckoLocation location = ember_gecko_location_parse (get_string (self, string));

  frame->file = add_string (self, location.file);
  frame->module = add_string (self, location.module);
  frame->first_line = location.line;

  if (location.is_root_scope)
    {
      g_autofree char *name =
          g_strconcat ("(root scope) ", ember_builder_get_string (self->builder, frame->file), NULL);

      frame->name = ember_builder_add_string (self->builder, name, -1);
    }
  else
    frame->name = add_string (self, location.name);

  return has_string (self, string);
}

static gboolean
describe_func (const Resolver *self, guint32 func, EmberFrame *frame)
{
  const EmberGeckoTable *funcs = &self->tables->funcs;
  guint32 name = ember_gecko_table_get_index (funcs, EMBER_GECKO_NAME, func);
  guint32 source = ember_gecko_table_get_index (funcs, EMBER_GECKO_SOURCE, func);
  guint32 resource = ember_gecko_table_get_index (funcs, EMBER_GECKO_RESOURCE, func);

  frame->name = add_string (self, get_string (self, name));
  frame->file = source != EMBER_NONE ? add_cell (self, self->sources, EMBER_GECKO_SOURCE_NAME, source)
                                     : add_cell (self, funcs, EMBER_GECKO_FILE_NAME, func);
  frame->module = add_cell (self, &self->tables->resources, EMBER_GECKO_NAME, resource);
  frame->first_line = get_line (funcs, EMBER_GECKO_LINE_NUMBER, func);

  /* Vernier's file for a method that is written in C. */
  frame->is_builtin = g_str_equal (ember_builder_get_string (self->builder, frame->file), "<cfunc>");
  if (frame->is_builtin)
    frame->file = frame->first_line = frame->line = 0;

  return has_string (self, name);
}

static EmberCategory
get_category (const Resolver *self, guint32 row, const char *name)
{
  const EmberGeckoTable *frames = &self->tables->frames;
  guint32 category = ember_gecko_table_get_index (frames, EMBER_GECKO_CATEGORY, row);
  EmberSlice tier = get_string (self, ember_gecko_table_get_index (frames, EMBER_GECKO_IMPLEMENTATION, row));

  if (g_str_equal (name, "(root)"))
    return EMBER_CATEGORY_NOT_CODE;
  if (ember_gecko_table_get (frames, EMBER_GECKO_INLINE_DEPTH, row) > 0)
    return EMBER_CATEGORY_INLINED;
  if (ember_slice_equal (tier, "baseline") || ember_slice_equal (tier, "ion"))
    return EMBER_CATEGORY_JIT;

  return category < self->categories->len ? g_array_index (self->categories, EmberCategory, category)
                                          : EMBER_CATEGORY_CODE;
}

static gboolean
parse_address (const char *name, guint64 *address)
{
  return g_str_has_prefix (name, "0x")
         && ember_slice_to_unsigned ((EmberSlice){ name + 2, strlen (name + 2) }, 16, address);
}

/* In the processed form. Before version 70 a frame's library is that of its function's resource. */
static const EmberGeckoLib *
find_listed_lib (const Resolver *self, guint32 row, guint32 func, guint64 *address)
{
  const EmberGeckoTables *tables = self->tables;
  guint32 resource = ember_gecko_table_get_index (&tables->funcs, EMBER_GECKO_RESOURCE, func);
  guint32 offset = ember_gecko_table_get_index (&tables->frames, EMBER_GECKO_ADDRESS, row);
  guint32 lib = ember_gecko_table_get_index (&tables->frames, EMBER_GECKO_LIB, row);

  if (lib == EMBER_NONE)
    lib = ember_gecko_table_get_index (&tables->resources, EMBER_GECKO_LIB, resource);

  *address = offset;
  return lib < self->libs->len && offset != EMBER_NONE ? &g_array_index (self->libs, EmberGeckoLib, lib)
                                                       : NULL;
}

/* In the Gecko form, where addresses are those at run time and Firefox lists the libraries in their order. */
static const EmberGeckoLib *
find_mapped_lib (const Resolver *self, guint64 *address)
{
  const EmberGeckoLib *libs = (gpointer) self->libs->data;

  for (guint low = 0, high = self->libs->len; low < high;)
    {
      const EmberGeckoLib *lib = &libs[low + (high - low) / 2];

      if (lib->start < 0 || lib->end < 0 || *address >= (guint64) lib->end)
        low = lib - libs + 1;
      else if (*address < (guint64) lib->start)
        high = lib - libs;
      else
        {
          *address += MAX (lib->offset, 0) - lib->start;
          return lib;
        }
    }

  return NULL;
}

/* FALSE if the frame at @row is an address, and stays one. */
static gboolean
name_address (const Resolver *self, guint32 row, guint32 func, EmberFrame *frame)
{
  const EmberGeckoLib *lib;
  guint64 address;

  if (!parse_address (ember_builder_get_string (self->builder, frame->name), &address))
    return TRUE;
  if (self->libs == NULL)
    return FALSE;

  lib = func != EMBER_NONE ? find_listed_lib (self, row, func, &address) : find_mapped_lib (self, &address);
  if (lib == NULL || !ember_gecko_symbols_describe (self->symbols, lib, address, frame))
    return FALSE;

  if (frame->module == 0 && lib->name != NULL)
    frame->module = ember_builder_add_string (self->builder, lib->name, -1);
  return TRUE;
}

/* EMBER_NONE if the frame leads to no name. */
static EmberFrameId
add_frame (const Resolver *self, guint32 row, guint8 *is_address)
{
  const EmberGeckoTable *frames = &self->tables->frames;
  guint32 func = ember_gecko_table_get_index (frames, EMBER_GECKO_FUNC, row);
  guint32 location = ember_gecko_table_get_index (frames, EMBER_GECKO_LOCATION, row);
  EmberFrame frame = { .line = get_line (frames, EMBER_GECKO_LINE, row) };

  if (!(func != EMBER_NONE ? describe_func (self, func, &frame) : describe_location (self, location, &frame)))
    return EMBER_NONE;

  *is_address = !name_address (self, row, func, &frame);
  frame.category = get_category (self, row, ember_builder_get_string (self->builder, frame.name));

  return ember_builder_add_frame (self->builder, &frame);
}

static guint32
get_parent (const EmberGeckoTable *stacks, guint32 row)
{
  guint32 offset = ember_gecko_table_get_index (stacks, EMBER_GECKO_PREFIX_OFFSET, row);

  if (offset == EMBER_NONE)
    return ember_gecko_table_get_index (stacks, EMBER_GECKO_PREFIX, row);
  if (offset > row)
    return stacks->n_rows;

  return offset != 0 ? row - offset : EMBER_NONE;
}

EmberGeckoStacks *
ember_gecko_stacks_new (const EmberGeckoDocument *document, const EmberGeckoProcess *process,
                        const EmberGeckoTables *tables, EmberGeckoSymbols *symbols, EmberBuilder *builder)
{
  EmberGeckoStacks *self = g_new (EmberGeckoStacks, 1);
  g_autofree EmberFrameId *frames = g_new (EmberFrameId, tables->frames.n_rows);
  g_autofree guint8 *is_address = g_new0 (guint8, tables->frames.n_rows);
  EmberFrameId lost_frame =
      document->is_mended ? ember_builder_add_named_frame (builder, EMBER_JSON_UNREADABLE, -1) : EMBER_NONE;
  Resolver resolver = {
    .builder = builder,
    .text = document->strings,
    .strings = tables->strings != NULL ? tables->strings : process->shared.strings,
    .categories = process->meta.categories,
    .tables = tables,
    .sources = &process->shared.sources,
    .libs = tables->libs != NULL ? tables->libs : process->shared.libs,
    .symbols = symbols,
  };

  self->table = ember_stack_table_new (builder);
  self->ends_in_address = g_new0 (guint8, tables->stacks.n_rows + 1);
  self->lost_row = document->is_mended ? tables->stacks.n_rows : EMBER_NONE;
  self->has_names = FALSE;

  for (guint32 row = 0; row < tables->frames.n_rows; row++)
    frames[row] = ember_job_poll (ember_builder_get_job (builder))
                      ? add_frame (&resolver, row, &is_address[row])
                      : EMBER_NONE;

  for (guint32 row = 0; row < tables->stacks.n_rows; row++)
    {
      guint32 frame = ember_gecko_table_get_index (&tables->stacks, EMBER_GECKO_FRAME, row);
      EmberFrameId id = frame < tables->frames.n_rows ? frames[frame] : EMBER_NONE;
      guint32 parent = get_parent (&tables->stacks, row);

      self->ends_in_address[row] = frame < tables->frames.n_rows && is_address[frame];
      self->has_names |= id != EMBER_NONE;
      ember_stack_table_add (self->table, parent != EMBER_NONE ? MIN (parent, self->lost_row) : EMBER_NONE,
                             id != EMBER_NONE ? id : lost_frame);
    }

  ember_stack_table_add (self->table, EMBER_NONE, lost_frame);
  return self;
}

void
ember_gecko_stacks_free (EmberGeckoStacks *self)
{
  ember_stack_table_free (self->table);
  g_free (self->ends_in_address);
  g_free (self);
}
