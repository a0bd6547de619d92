/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-kernel.h"

#include <sys/utsname.h>

#include "ember-nm.h"

#define RUNNING_SYMBOLS "/proc/kallsyms"

gboolean
ember_perf_kernel_has_running_release (const char *release)
{
  struct utsname names;

  return uname (&names) == 0 && g_strcmp0 (release, names.release) == 0;
}

/* The files of /proc do not tell their size, so they cannot be an EmberInput. */
static GBytes *
read_file (const char *path)
{
  char *text = NULL;
  gsize size = 0;

  if (path != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents (path, &text, &size, NULL);

  return g_bytes_new_take (text, size);
}

static gboolean
is_running_build (const char *build_id)
{
  EmberBuildId id = ember_build_id_read_kernel ();
  g_autofree char *running = ember_build_id_to_text (id.bytes, id.size);

  return g_str_equal (running, build_id);
}

/* It has no table if the file has no address for the reference, as /proc/kallsyms for an ordinary user. */
static EmberPerfKernelSymbols
read_kallsyms (const EmberPerfKernel *self, const char *path, EmberJob *job)
{
  g_autoptr (GBytes) bytes = read_file (path);
  g_autoptr (EmberInput) input = ember_input_new_for_bytes (bytes, "kallsyms", job);
  g_autoptr (EmberSymbolTable) table = ember_nm_read (input);
  const EmberSymbol *reference = ember_symbol_table_find_name (table, self->reference);
  EmberPerfKernelSymbols symbols = { 0 };

  if (reference == NULL || reference->address == 0)
    return symbols;

  symbols.shift = reference->address - self->map.offset;
  ember_symbol_table_sort_by_merit (table);
  symbols.kallsyms = g_steal_pointer (&table);
  return symbols;
}

/* Without a build id, the running kernel must lie at the same address, and have the same release or end. */
static EmberPerfKernelSymbols
read_running (const EmberPerfKernel *self, EmberJob *job)
{
  EmberPerfKernelSymbols symbols = { 0 };

  if (*self->build_id != '\0')
    return is_running_build (self->build_id) ? read_kallsyms (self, RUNNING_SYMBOLS, job) : symbols;
  if (self->release != NULL && !ember_perf_kernel_has_running_release (self->release))
    return symbols;

  symbols = read_kallsyms (self, RUNNING_SYMBOLS, job);
  if (symbols.kallsyms != NULL
      && (symbols.shift != 0
          || (self->release == NULL
              && ember_symbol_table_find (symbols.kallsyms, self->map.end, EMBER_ADDRESS_ENTRY) == NULL)))
    g_clear_pointer (&symbols.kallsyms, ember_symbol_table_free);

  return symbols;
}

EmberPerfKernelSymbols
ember_perf_kernel_find_symbols (const EmberPerfKernel *self, EmberSymbolFiles *files, EmberJob *job)
{
  g_autofree char *cached = ember_symbol_files_dup_cache_path (self->build_id, "kallsyms");
  EmberPerfKernelSymbols symbols = { 0 };
  guint64 reference = 0;
  EmberElf *vmlinux;

  /* A recorder that may not see the kernel's addresses writes 0. */
  if (self->map.offset == 0)
    return symbols;

  symbols = read_kallsyms (self, ember_symbol_files_find_side_file (files, "kallsyms"), job);
  if (symbols.kallsyms == NULL && *self->build_id != '\0')
    symbols = read_kallsyms (self, cached, job);
  if (symbols.kallsyms == NULL)
    symbols = read_running (self, job);

  /* It has lines and inlined frames too, but nothing about modules. */
  vmlinux = ember_symbol_files_pair (files, "vmlinux", self->build_id);
  if (vmlinux != NULL
      && (symbols.kallsyms == NULL || g_str_equal (ember_elf_get_build_id (vmlinux), self->build_id)))
    reference = ember_elf_find_name (vmlinux, self->reference);
  if (reference == 0)
    return symbols;

  symbols.vmlinux = vmlinux;
  symbols.vmlinux_shift = reference - self->map.offset;
  return symbols;
}
