/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is mapped where, in each process of a recording. Apply the changes in the order of their times. A
 * lookup answers for the time that has been reached, and a snapshot keeps that answer for later.
 * Not thread-safe. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 start;
  guint64 end;     /* excluded */
  guint64 offset;  /* of `start` in the file */
  gpointer module; /* the caller's own, and borrowed */
} EmberMap;

typedef struct _EmberAddressSpace EmberAddressSpace;

/* The maps of one process at one time. It never changes, so its pointer can be the key of a cache. NULL has
 * no maps. */
typedef struct _EmberMaps EmberMaps;

EmberAddressSpace *ember_address_space_new (void);
void ember_address_space_free (EmberAddressSpace *self);

/* @map replaces what it overlaps; the rest of an older map stays. One that is empty, or ends before its
 * start, is ignored. */
void ember_address_space_map (EmberAddressSpace *self, gint32 pid, const EmberMap *map);
void ember_address_space_unmap (EmberAddressSpace *self, gint32 pid, guint64 start, guint64 end);

/* The maps of @pid become those of @parent_pid. */
void ember_address_space_fork (EmberAddressSpace *self, gint32 pid, gint32 parent_pid);

/* Forgets the maps of @pid, as an exec does. */
void ember_address_space_clear (EmberAddressSpace *self, gint32 pid);

/* The map that holds @address, or NULL. Maps and snapshots live as long as the address space. */
const EmberMap *ember_address_space_find (EmberAddressSpace *self, gint32 pid, guint64 address);
const EmberMaps *ember_address_space_snapshot (EmberAddressSpace *self, gint32 pid);
const EmberMap *ember_maps_find (const EmberMaps *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAddressSpace, ember_address_space_free)
