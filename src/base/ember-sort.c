/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-sort.h"

#include <string.h>

#include "ember-bisect.h"
#include "ember-buffer.h"

#define POLL_EVERY_ITEMS 65536

/* How many of the sorted @items come before @item, or are equal to it. */
static gsize
count_up_to (const char *items, gsize n_items, gsize size, const char *item, GCompareFunc compare)
{
  return EMBER_FIND_FIRST_NOT (i, n_items, compare (items + i * size, item) <= 0);
}

/* Joins the runs from @next to @right and from there to @end. */
static void
merge (char *next, const char *right, const char *end, gsize size, GCompareFunc compare, EmberBuffer *spare)
{
  const char *left = memcpy (ember_buffer_ensure (spare, right - next), next, right - next);
  const char *left_end = left + (right - next);

  for (; left < left_end && right < end; next += size)
    {
      const char **least = compare (left, right) <= 0 ? &left : &right;

      memcpy (next, *least, size);
      *least += size;
    }

  memcpy (next, left, left_end - left);
}

void
ember_sort (gpointer items, gsize n_items, gsize size, GCompareFunc compare, EmberJob *job)
{
  g_auto (EmberBuffer) spare = { 0 };

  for (gsize width = 1; width < n_items; width *= 2)
    for (gsize middle = width; middle < n_items; middle += 2 * width)
      {
        char *right = (char *) items + middle * size;
        char *left = right - width * size;

        if ((middle - width) % POLL_EVERY_ITEMS == 0 && !ember_job_poll (job))
          return;
        if (compare (right - size, right) > 0)
          merge (left + count_up_to (left, width - 1, size, right, compare) * size, right,
                 right + MIN (width, n_items - middle) * size, size, compare, &spare);
      }
}
