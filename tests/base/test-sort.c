/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sort.h"
#include "ember-test.h"

typedef struct
{
  gint32 key;
  guint32 place;
} Item;

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return ((const Item *) a)->key - ((const Item *) b)->key;
}

/* GLib's sort is stable too. The keys range from nearly sorted to shuffled. */
static void
test_like_glib (void)
{
  for (guint32 n_items = 0; n_items < 300; n_items++)
    {
      g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
      g_autoptr (GArray) expected = NULL;
      gint32 spread = g_test_rand_int_range (1, 1 << (1 + n_items % 10));

      for (guint32 i = 0; i < n_items; i++)
        g_array_append_vals (items, &(Item){ (gint32) i / 4 + g_test_rand_int_range (0, spread), i }, 1);
      expected = g_array_copy (items);
      g_array_sort (expected, compare_keys);

      ember_sort (items->data, n_items, sizeof (Item), compare_keys, NULL);
      g_assert_cmpmem (items->data, n_items * sizeof (Item), expected->data, n_items * sizeof (Item));
    }
}

static void
test_cancelled (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (EmberJob) job = ember_job_new (cancellable);
  Item items[] = { { 2 }, { 1 } };

  g_cancellable_cancel (cancellable);
  ember_sort (items, G_N_ELEMENTS (items), sizeof (Item), compare_keys, job);
  g_assert_cmpint (items[0].key, ==, 2);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/sort/like-glib", test_like_glib);
  g_test_add_func ("/sort/cancelled", test_cancelled);
  return g_test_run ();
}
