/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-buffer.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((gsize) 2 << 20)

/* Sanitizers watch the heap, and follow no mremap(). */
#ifdef EMBER_SANITIZED
#define MAPPED_FROM G_MAXSIZE
#else
#define MAPPED_FROM HUGE_PAGE
#endif

static gsize
round_to_huge_pages (gsize size)
{
  return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

static void
remap (EmberBuffer *self, gsize capacity)
{
  gboolean was_mapped = self->capacity >= MAPPED_FROM;
  gpointer data = was_mapped ? mremap (self->data, self->capacity, capacity, MREMAP_MAYMOVE)
                             : mmap (NULL, capacity, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (data == MAP_FAILED)
    g_error ("Failed to map %" G_GSIZE_FORMAT " bytes", capacity);

  madvise (data, capacity, MADV_HUGEPAGE);
  if (!was_mapped && self->data != NULL)
    {
      memcpy (data, self->data, self->capacity);
      g_free (self->data);
    }

  *self = (EmberBuffer){ data, capacity };
}

void
ember_buffer_grow (EmberBuffer *self, gsize size)
{
  gsize capacity = MAX (size, self->capacity * 2);

  if (capacity >= MAPPED_FROM)
    {
      remap (self, round_to_huge_pages (capacity));
      return;
    }

  self->data = g_realloc (self->data, capacity);
  memset ((guint8 *) self->data + self->capacity, 0, capacity - self->capacity);
  self->capacity = capacity;
}

/* The last huge page is there as a whole, however little of it was written. */
static void
trim_mapping (EmberBuffer *self, gsize size)
{
  gsize page_size = sysconf (_SC_PAGESIZE);
  gsize kept = (size + page_size - 1) / page_size * page_size;

  remap (self, MAX (MAPPED_FROM, round_to_huge_pages (size)));
  madvise ((guint8 *) self->data + kept, self->capacity - kept, MADV_DONTNEED);
}

void
ember_buffer_trim (EmberBuffer *self, gsize size)
{
  if (size >= self->capacity)
    return;

  if (self->capacity >= MAPPED_FROM)
    trim_mapping (self, size);
  else
    *self = (EmberBuffer){ g_realloc (self->data, size), size };
}

void
ember_buffer_clear (EmberBuffer *self)
{
  if (self->capacity >= MAPPED_FROM)
    munmap (self->data, self->capacity);
  else
    g_free (self->data);

  *self = (EmberBuffer){ 0 };
}
