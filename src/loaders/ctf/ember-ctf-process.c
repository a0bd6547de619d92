/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-process.h"

#include "ember-address-tree.h"

struct _EmberCtfMapping
{
  guint64 base;
  guint64 size;
  char *path;
  char *build_id;
  gboolean is_unloaded;
};

struct _EmberCtfProcess
{
  GPtrArray *mappings;  /* all there ever were */
  GPtrArray *functions; /* likewise */
  GTree *loaded;        /* mappings by base */
  GHashTable *current;  /* functions by address */

  /* Functions by address that wait for their module: its constructors run before it is announced. */
  GTree *unmapped;
};

static void
mapping_free (gpointer data)
{
  EmberCtfMapping *mapping = data;

  g_free (mapping->build_id);
  g_free (mapping->path);
  g_free (mapping);
}

EmberCtfProcess *
ember_ctf_process_new (void)
{
  EmberCtfProcess *self = g_new (EmberCtfProcess, 1);

  self->mappings = g_ptr_array_new_with_free_func (mapping_free);
  self->functions = g_ptr_array_new_with_free_func (g_free);
  self->loaded = ember_address_tree_new ();
  self->current = g_hash_table_new (NULL, NULL);
  self->unmapped = ember_address_tree_new ();

  return self;
}

void
ember_ctf_process_free (EmberCtfProcess *self)
{
  g_tree_unref (self->unmapped);
  g_hash_table_unref (self->current);
  g_tree_unref (self->loaded);
  g_ptr_array_unref (self->functions);
  g_ptr_array_unref (self->mappings);
  g_free (self);
}

/* The last loaded mapping that overlaps the addresses from @first to @last, both included. */
static EmberCtfMapping *
find_mapping (EmberCtfProcess *self, guint64 first, guint64 last)
{
  EmberCtfMapping *mapping = ember_address_tree_find_below (self->loaded, last);

  return mapping != NULL && mapping->base + mapping->size > first ? mapping : NULL;
}

static void
assign_unmapped (EmberCtfProcess *self, EmberCtfMapping *mapping)
{
  EmberCtfFunction *function;

  while ((function = ember_address_tree_find_below (self->unmapped, mapping->base + mapping->size - 1))
             != NULL
         && function->address >= mapping->base)
    {
      function->mapping = mapping;
      g_tree_remove (self->unmapped, GSIZE_TO_POINTER (function->address));
    }
}

void
ember_ctf_process_load (EmberCtfProcess *self, guint64 base, guint64 size, EmberSlice path)
{
  EmberCtfMapping *mapping = g_tree_lookup (self->loaded, GSIZE_TO_POINTER (base));

  /* Several events may report one load. */
  if (size == 0 || size > G_MAXUINT64 - base || (mapping != NULL && ember_slice_equal (path, mapping->path)))
    return;

  while ((mapping = find_mapping (self, base, base + size - 1)) != NULL)
    ember_ctf_process_unload (self, mapping->base);

  mapping = g_new (EmberCtfMapping, 1);
  *mapping = (EmberCtfMapping){ base, size, ember_slice_dup (path) };
  g_ptr_array_add (self->mappings, mapping);
  g_tree_insert (self->loaded, GSIZE_TO_POINTER (base), mapping);
  assign_unmapped (self, mapping);
}

void
ember_ctf_process_set_build_id (EmberCtfProcess *self, guint64 base, EmberSlice build_id)
{
  EmberCtfMapping *mapping = g_tree_lookup (self->loaded, GSIZE_TO_POINTER (base));

  if (mapping != NULL && mapping->build_id == NULL)
    mapping->build_id = ember_slice_dup (build_id);
}

void
ember_ctf_process_unload (EmberCtfProcess *self, guint64 base)
{
  EmberCtfMapping *mapping = g_tree_lookup (self->loaded, GSIZE_TO_POINTER (base));

  if (mapping != NULL)
    mapping->is_unloaded = TRUE;
  g_tree_remove (self->loaded, GSIZE_TO_POINTER (base));
}

EmberCtfFunction *
ember_ctf_process_get_function (EmberCtfProcess *self, guint64 address)
{
  EmberCtfFunction *function = g_hash_table_lookup (self->current, GSIZE_TO_POINTER (address));

  if (G_LIKELY (function != NULL && (function->mapping == NULL || !function->mapping->is_unloaded)))
    return function;

  function = g_new (EmberCtfFunction, 1);
  *function = (EmberCtfFunction){ .address = address, .mapping = find_mapping (self, address, address) };
  g_ptr_array_add (self->functions, function);
  g_hash_table_insert (self->current, GSIZE_TO_POINTER (address), function);
  if (function->mapping == NULL)
    g_tree_insert (self->unmapped, GSIZE_TO_POINTER (address), function);

  return function;
}

EmberFrameId
ember_ctf_function_get_frame (EmberCtfFunction *self, EmberSymbolizer *symbolizer, EmberBuilder *builder)
{
  EmberLocation location = { .address = self->address };
  EmberFrame frame;

  if (self->frame != EMBER_FRAME_NONE)
    return self->frame;

  if (self->mapping != NULL)
    {
      location.module =
          ember_symbolizer_add_module (symbolizer, self->mapping->path, self->mapping->build_id);
      location.base = self->mapping->base;
    }

  frame = ember_symbolizer_describe (symbolizer, &location);
  self->frame = ember_builder_add_frame (builder, &frame);

  return self->frame;
}
