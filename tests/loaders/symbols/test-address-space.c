/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-address-space.h"
#include "ember-test.h"

#define N_PROCESSES 4
#define N_ADDRESSES 64

/* What one address holds, in the plain account that the address space is held against. */
typedef struct
{
  gpointer module;
  guint64 offset;
} Cell;

static void
assert_maps (const EmberMaps *maps, const Cell *cells)
{
  for (guint64 address = 0; address < N_ADDRESSES; address++)
    {
      const EmberMap *map = ember_maps_find (maps, address);

      g_assert_true ((map != NULL ? map->module : NULL) == cells[address].module);
      if (map != NULL)
        g_assert_cmpuint (address - map->start + map->offset, ==, cells[address].offset);
    }
}

static void
test_random_changes (void)
{
  g_autoptr (EmberAddressSpace) space = ember_address_space_new ();
  Cell cells[N_PROCESSES][N_ADDRESSES] = { 0 };
  Cell earlier_cells[N_ADDRESSES] = { 0 };
  const EmberMaps *earlier = NULL;

  for (guint step = 1; step < 3000; step++)
    {
      gint32 pid = g_test_rand_int_range (0, N_PROCESSES);
      gint32 other = g_test_rand_int_range (0, N_PROCESSES);
      gint32 action = g_test_rand_int_range (0, 20);
      EmberMap map = { g_test_rand_int_range (0, N_ADDRESSES), g_test_rand_int_range (0, N_ADDRESSES + 1),
                       step * 100, action > 4 ? GUINT_TO_POINTER (step) : NULL };

      if (action == 0)
        {
          ember_address_space_clear (space, pid);
          memset (cells[pid], 0, sizeof cells[pid]);
        }
      else if (action == 1)
        {
          ember_address_space_fork (space, pid, other);
          memmove (cells[pid], cells[other], sizeof cells[pid]);
        }
      else
        {
          if (map.module != NULL)
            ember_address_space_map (space, pid, &map);
          else
            ember_address_space_unmap (space, pid, map.start, map.end);
          for (guint64 address = map.start; address < map.end; address++)
            cells[pid][address] = (Cell){ map.module, map.offset + address - map.start };
        }

      assert_maps (ember_address_space_snapshot (space, pid), cells[pid]);
      assert_maps (ember_address_space_snapshot (space, other), cells[other]);
      assert_maps (earlier, earlier_cells);
      if (step % 10 == 0)
        {
          earlier = ember_address_space_snapshot (space, pid);
          memcpy (earlier_cells, cells[pid], sizeof earlier_cells);
        }
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/address-space/random-changes", test_random_changes);

  return g_test_run ();
}
