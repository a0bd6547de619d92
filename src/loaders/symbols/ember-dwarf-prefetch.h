/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the debugging information about addresses in other threads, before it is asked for. Unpacking that of
 * the C library alone can take a tenth of a second. */

#pragma once

#include "ember-elf.h"
#include "ember-job.h"

typedef struct _EmberDwarfPrefetch EmberDwarfPrefetch;

EmberDwarfPrefetch *ember_dwarf_prefetch_new (EmberJob *job);

/* Waits until all is read, or the job has failed. */
void ember_dwarf_prefetch_free (EmberDwarfPrefetch *self);

/* Until @self is freed, @elf must stay, and ember_elf_get_dwarf() must not be called on it. */
void ember_dwarf_prefetch_add (EmberDwarfPrefetch *self, EmberElf *elf, guint64 address);
