/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-dwarf-prefetch.h"

#include "ember-parallel.h"

#define MAX_WORKERS 8

/* Addresses so close are nearly always of one unit. */
#define PAGE_BITS 12

typedef struct
{
  EmberElf *elf;
  guint64 address;
} Request;

struct _EmberDwarfPrefetch
{
  EmberJob *job;
  GPtrArray *workers; /* GThreadPool of one thread, as libdw is not thread-safe */
  GHashTable *workers_by_elf;
  GHashTable *pages; /* hashes of those that were asked for; a collision only delays the work */
};

static void
read_cb (gpointer data, gpointer job)
{
  g_autofree Request *request = data;
  EmberDwarf *dwarf = ember_job_poll (job) ? ember_elf_get_dwarf (request->elf) : NULL;

  if (dwarf != NULL)
    ember_dwarf_prepare (dwarf, request->address);
}

static void
worker_free (gpointer pool)
{
  g_thread_pool_free (pool, FALSE, TRUE);
}

EmberDwarfPrefetch *
ember_dwarf_prefetch_new (EmberJob *job)
{
  EmberDwarfPrefetch *self = g_new (EmberDwarfPrefetch, 1);

  *self = (EmberDwarfPrefetch){ job, g_ptr_array_new_with_free_func (worker_free),
                                g_hash_table_new (NULL, NULL), g_hash_table_new (NULL, NULL) };
  return self;
}

void
ember_dwarf_prefetch_free (EmberDwarfPrefetch *self)
{
  g_ptr_array_unref (self->workers);
  g_hash_table_unref (self->workers_by_elf);
  g_hash_table_unref (self->pages);
  g_free (self);
}

/* One processor is left to the caller. NULL if no thread can be started. */
static GThreadPool *
choose_worker (EmberDwarfPrefetch *self)
{
  if (self->workers->len + 1 < ember_parallel_get_width (MAX_WORKERS + 1))
    {
      g_autoptr (GError) error = NULL;
      GThreadPool *pool = g_thread_pool_new (read_cb, self->job, 1, TRUE, &error);

      if (error == NULL)
        g_ptr_array_add (self->workers, pool);
      else if (pool != NULL)
        worker_free (pool);
    }

  return self->workers->len > 0 ? g_ptr_array_index (self->workers, g_hash_table_size (self->workers_by_elf)
                                                                        % self->workers->len)
                                : NULL;
}

void
ember_dwarf_prefetch_add (EmberDwarfPrefetch *self, EmberElf *elf, guint64 address)
{
  gpointer worker;

  if (!g_hash_table_add (self->pages,
                         GSIZE_TO_POINTER (GPOINTER_TO_SIZE (elf) * 8191 + (address >> PAGE_BITS))))
    return;

  if (!g_hash_table_lookup_extended (self->workers_by_elf, elf, NULL, &worker))
    {
      worker = ember_elf_can_prefetch_dwarf (elf) ? choose_worker (self) : NULL;
      g_hash_table_insert (self->workers_by_elf, elf, worker);
    }

  if (worker != NULL)
    g_thread_pool_push (worker, g_memdup2 (&(Request){ elf, address }, sizeof (Request)), NULL);
}
