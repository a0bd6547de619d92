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

  return has_string (self, name);
}

static EmberCategory
get_category (const Resolver *self, guint32 row, const char *name)
{
  const EmberGeckoTable *frames = &self->tables->frames;
  guint32 category = ember_gecko_table_get_index (frames, EMBER_GECKO_CATEGORY, row);
  EmberSlice tier = get_string (self, ember_gecko_table_get_index (frames, EMBER_GECKO_IMPLEMENTATION, row));

  if (g_str_equal (name, "(root)"))
    return EMBER_CATEGORY_MARKER;
  if (ember_gecko_table_get (frames, EMBER_GECKO_INLINE_DEPTH, row) > 0)
    return EMBER_CATEGORY_INLINED;
  if (ember_slice_equal (tier, "baseline") || ember_slice_equal (tier, "ion"))
    return EMBER_CATEGORY_JIT;

  return category < self->categories->len ? g_array_index (self->categories, EmberCategory, category)
                                          : EMBER_CATEGORY_CODE;
}

/* EMBER_NONE if the frame leads to no name. */
static EmberFrameId
add_frame (const Resolver *self, guint32 row)
{
  const EmberGeckoTable *frames = &self->tables->frames;
  guint32 func = ember_gecko_table_get_index (frames, EMBER_GECKO_FUNC, row);
  guint32 location = ember_gecko_table_get_index (frames, EMBER_GECKO_LOCATION, row);
  EmberFrame frame = { .line = get_line (frames, EMBER_GECKO_LINE, row) };

  if (!(func != EMBER_NONE ? describe_func (self, func, &frame) : describe_location (self, location, &frame)))
    return EMBER_NONE;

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

EmberStackTable *
ember_gecko_resolve_stacks (const EmberGeckoDocument *document, const EmberGeckoProcess *process,
                            const EmberGeckoTables *tables, EmberBuilder *builder)
{
  EmberStackTable *stacks = ember_stack_table_new (builder);
  g_autofree EmberFrameId *frames = g_new (EmberFrameId, tables->frames.n_rows);
  Resolver resolver = {
    .builder = builder,
    .text = document->strings,
    .strings = tables->strings != NULL ? tables->strings : process->shared.strings,
    .categories = process->meta.categories,
    .tables = tables,
    .sources = &process->shared.sources,
  };

  for (guint32 row = 0; row < tables->frames.n_rows; row++)
    frames[row] = ember_job_poll (ember_builder_get_job (builder)) ? add_frame (&resolver, row) : EMBER_NONE;

  for (guint32 row = 0; row < tables->stacks.n_rows; row++)
    {
      guint32 frame = ember_gecko_table_get_index (&tables->stacks, EMBER_GECKO_FRAME, row);

      ember_stack_table_add (stacks, get_parent (&tables->stacks, row),
                             frame < tables->frames.n_rows ? frames[frame] : EMBER_NONE);
    }

  return stacks;
}
