/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The maps of a process are a treap: a search tree by address that is also a heap by a random priority, and
 * so stays shallow. A change copies the nodes on its path and shares all others with the snapshots before it.
 */

#include "ember-address-space.h"

#define NODES_PER_BLOCK 256

struct _EmberMaps
{
  EmberMap map;
  EmberMaps *below;
  EmberMaps *above;
  guint32 priority;
  guint32 change; /* the one that made this node, and that alone may alter it */
};

struct _EmberAddressSpace
{
  GHashTable *by_pid; /* EmberMaps */
  GPtrArray *blocks;
  EmberMaps *spare;
  guint n_spare;
  guint32 change;
  guint64 random;
};

EmberAddressSpace *
ember_address_space_new (void)
{
  EmberAddressSpace *self = g_new0 (EmberAddressSpace, 1);

  self->by_pid = g_hash_table_new (NULL, NULL);
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->random = g_random_int ();

  return self;
}

void
ember_address_space_free (EmberAddressSpace *self)
{
  g_hash_table_unref (self->by_pid);
  g_ptr_array_unref (self->blocks);
  g_free (self);
}

static EmberMaps *
copy_node (EmberAddressSpace *self, const EmberMaps *node)
{
  if (self->n_spare == 0)
    {
      self->spare = g_new (EmberMaps, NODES_PER_BLOCK);
      self->n_spare = NODES_PER_BLOCK;
      g_ptr_array_add (self->blocks, self->spare);
    }

  *self->spare = *node;
  self->spare->change = self->change;
  self->n_spare--;

  return self->spare++;
}

static EmberMaps *
make_writable (EmberAddressSpace *self, EmberMaps *node)
{
  return node->change == self->change ? node : copy_node (self, node);
}

/* Into the maps that start below @address, and the others. */
static void
split (EmberAddressSpace *self, EmberMaps *node, guint64 address, EmberMaps **below, EmberMaps **above)
{
  while (node != NULL)
    {
      node = make_writable (self, node);
      if (node->map.start < address)
        {
          *below = node;
          below = &node->above;
          node = node->above;
        }
      else
        {
          *above = node;
          above = &node->below;
          node = node->below;
        }
    }

  *below = *above = NULL;
}

static EmberMaps *
join (EmberAddressSpace *self, EmberMaps *below, EmberMaps *above)
{
  EmberMaps *root = NULL;
  EmberMaps **link = &root;

  while (below != NULL && above != NULL)
    if (below->priority > above->priority)
      {
        *link = make_writable (self, below);
        link = &(*link)->above;
        below = *link;
      }
    else
      {
        *link = make_writable (self, above);
        link = &(*link)->below;
        above = *link;
      }

  *link = below != NULL ? below : above;
  return root;
}

/* Adds the part of @map from @start to @end, which lies above all of @maps. */
static EmberMaps *
append (EmberAddressSpace *self, EmberMaps *maps, const EmberMap *map, guint64 start, guint64 end)
{
  EmberMaps node = { .map = { start, end, map->offset + (start - map->start), map->module } };

  self->random = self->random * G_GUINT64_CONSTANT (6364136223846793005) + 1;
  node.priority = self->random >> 32;

  return join (self, maps, copy_node (self, &node));
}

/* The highest map that overlaps the addresses from @first to @last, both included. */
static const EmberMap *
find_overlap (const EmberMaps *node, guint64 first, guint64 last)
{
  const EmberMap *found = NULL;

  for (; node != NULL; node = node->map.start <= last ? node->above : node->below)
    if (node->map.start <= last)
      found = &node->map;

  return found != NULL && found->end > first ? found : NULL;
}

const EmberMap *
ember_maps_find (const EmberMaps *self, guint64 address)
{
  return find_overlap (self, address, address);
}

static EmberMaps *
get_maps (EmberAddressSpace *self, gint32 pid)
{
  return g_hash_table_lookup (self->by_pid, GINT_TO_POINTER (pid));
}

/* Puts @map, or nothing if that is NULL, in the place of all from @start to @end. */
static void
replace (EmberAddressSpace *self, gint32 pid, guint64 start, guint64 end, const EmberMap *map)
{
  EmberMaps *maps = get_maps (self, pid);
  const EmberMap *first = ember_maps_find (maps, start);
  const EmberMap *last = ember_maps_find (maps, end - 1);
  EmberMaps *rest, *replaced, *above;

  self->change++;
  split (self, maps, first != NULL ? first->start : start, &maps, &rest);
  split (self, rest, end, &replaced, &above);

  if (first != NULL && first->start < start)
    maps = append (self, maps, first, first->start, start);
  if (map != NULL)
    maps = append (self, maps, map, start, end);
  if (last != NULL && last->end > end)
    maps = append (self, maps, last, end, last->end);

  g_hash_table_insert (self->by_pid, GINT_TO_POINTER (pid), join (self, maps, above));
}

void
ember_address_space_map (EmberAddressSpace *self, gint32 pid, const EmberMap *map)
{
  if (map->start < map->end)
    replace (self, pid, map->start, map->end, map);
}

void
ember_address_space_unmap (EmberAddressSpace *self, gint32 pid, guint64 start, guint64 end)
{
  if (start < end && find_overlap (get_maps (self, pid), start, end - 1) != NULL)
    replace (self, pid, start, end, NULL);
}

void
ember_address_space_fork (EmberAddressSpace *self, gint32 pid, gint32 parent_pid)
{
  g_hash_table_insert (self->by_pid, GINT_TO_POINTER (pid), get_maps (self, parent_pid));
}

void
ember_address_space_clear (EmberAddressSpace *self, gint32 pid)
{
  g_hash_table_remove (self->by_pid, GINT_TO_POINTER (pid));
}

const EmberMap *
ember_address_space_find (EmberAddressSpace *self, gint32 pid, guint64 address)
{
  return ember_maps_find (get_maps (self, pid), address);
}

const EmberMaps *
ember_address_space_snapshot (EmberAddressSpace *self, gint32 pid)
{
  return get_maps (self, pid);
}
