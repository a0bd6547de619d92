/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-address-space.h"

#include "ember-address-tree.h"

/* The maps of a process, and of those that forked from it and have changed nothing since. */
typedef struct
{
  GTree *by_start; /* EmberMap; none overlap */
  guint64 version;
  guint n_users;
} Maps;

struct _EmberAddressSpace
{
  GHashTable *by_pid;
  guint64 last_version;
};

static gboolean
free_map_cb (gpointer start, gpointer map, gpointer user_data)
{
  g_free (map);
  return FALSE;
}

static void
maps_unref (gpointer data)
{
  Maps *maps = data;

  if (--maps->n_users > 0)
    return;

  g_tree_foreach (maps->by_start, free_map_cb, NULL);
  g_tree_unref (maps->by_start);
  g_free (maps);
}

static void
maps_insert (Maps *maps, const EmberMap *map)
{
  g_tree_insert (maps->by_start, GSIZE_TO_POINTER (map->start), g_memdup2 (map, sizeof *map));
}

static gboolean
copy_map_cb (gpointer start, gpointer map, gpointer copy)
{
  maps_insert (copy, map);
  return FALSE;
}

static void
maps_remove (Maps *maps, guint64 start, guint64 end)
{
  EmberMap *map;

  while ((map = ember_address_tree_find_below (maps->by_start, end - 1)) != NULL && map->end > start)
    {
      if (map->end > end)
        maps_insert (maps, &(EmberMap){ end, map->end, map->offset + (end - map->start), map->module });

      if (map->start < start)
        map->end = start;
      else
        {
          g_tree_remove (maps->by_start, GSIZE_TO_POINTER (map->start));
          g_free (map);
        }
    }
}

EmberAddressSpace *
ember_address_space_new (void)
{
  EmberAddressSpace *self = g_new0 (EmberAddressSpace, 1);

  self->by_pid = g_hash_table_new_full (NULL, NULL, NULL, maps_unref);
  return self;
}

void
ember_address_space_free (EmberAddressSpace *self)
{
  g_hash_table_unref (self->by_pid);
  g_free (self);
}

static Maps *
get_maps (EmberAddressSpace *self, gint32 pid)
{
  return g_hash_table_lookup (self->by_pid, GINT_TO_POINTER (pid));
}

/* The maps of @pid, shared with no other process and under a new version. */
static Maps *
begin_change (EmberAddressSpace *self, gint32 pid)
{
  Maps *shared = get_maps (self, pid);
  Maps *maps = shared;

  if (shared == NULL || shared->n_users > 1)
    {
      maps = g_new (Maps, 1);
      *maps = (Maps){ .by_start = ember_address_tree_new (), .n_users = 1 };
      if (shared != NULL)
        g_tree_foreach (shared->by_start, copy_map_cb, maps);
      g_hash_table_insert (self->by_pid, GINT_TO_POINTER (pid), maps);
    }

  maps->version = ++self->last_version;
  return maps;
}

void
ember_address_space_map (EmberAddressSpace *self, gint32 pid, const EmberMap *map)
{
  Maps *maps;

  if (map->start >= map->end)
    return;

  maps = begin_change (self, pid);
  maps_remove (maps, map->start, map->end);
  maps_insert (maps, map);
}

void
ember_address_space_unmap (EmberAddressSpace *self, gint32 pid, guint64 start, guint64 end)
{
  if (start < end)
    maps_remove (begin_change (self, pid), start, end);
}

void
ember_address_space_fork (EmberAddressSpace *self, gint32 pid, gint32 parent_pid)
{
  Maps *maps = get_maps (self, parent_pid);

  if (maps == NULL)
    {
      ember_address_space_clear (self, pid);
      return;
    }

  maps->n_users++;
  g_hash_table_insert (self->by_pid, GINT_TO_POINTER (pid), maps);
}

void
ember_address_space_clear (EmberAddressSpace *self, gint32 pid)
{
  g_hash_table_remove (self->by_pid, GINT_TO_POINTER (pid));
}

const EmberMap *
ember_address_space_find (EmberAddressSpace *self, gint32 pid, guint64 address)
{
  const Maps *maps = get_maps (self, pid);
  const EmberMap *map = maps != NULL ? ember_address_tree_find_below (maps->by_start, address) : NULL;

  return map != NULL && address < map->end ? map : NULL;
}

guint64
ember_address_space_get_version (EmberAddressSpace *self, gint32 pid)
{
  const Maps *maps = get_maps (self, pid);

  return maps != NULL ? maps->version : 0;
}
