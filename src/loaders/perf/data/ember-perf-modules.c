/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-modules.h"

#include <fnmatch.h>
#include <time.h>

#include "ember-mapping.h"
#include "ember-path.h"
#include "ember-perf-kernel.h"
#include "ember-perf-module-report.h"
#include "ember-words.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define VDSO_NAME "[vdso]"

struct _EmberPerfModules
{
  EmberBuilder *builder;
  const EmberPerfFile *file;
  char *recording_path;
  EmberSymbolFiles *files;
  GHashTable *by_key;
  GPtrArray *opened; /* in that order */

  EmberPerfKernel kernel;
  EmberPerfModule *kernel_module;
  char *kernel_reference;
  EmberPerfKernelSymbols kernel_symbols;
  gboolean has_sought_kernel;
  EmberElf *own_vdso;
};

static void
module_free (gpointer data)
{
  EmberPerfModule *self = data;

  g_clear_pointer (&self->jit_dump, ember_jit_free);
  g_clear_pointer (&self->jit_map, ember_jit_free);
  g_free (self->jit_dump_path);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

EmberPerfModules *
ember_perf_modules_new (EmberBuilder *builder, const EmberPerfFile *file, const char *recording_path,
                        const char *const *symbols, GError **error)
{
  EmberSymbolFiles *files = ember_symbol_files_new (symbols, ember_builder_get_job (builder), error);
  EmberPerfModules *self;

  if (files == NULL)
    return NULL;

  self = g_new (EmberPerfModules, 1);
  *self = (EmberPerfModules){ builder, file, g_strdup (recording_path), files };
  self->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, module_free);
  self->opened = g_ptr_array_new ();
  self->kernel = (EmberPerfKernel){ "", file->facts[EMBER_PERF_FACT_KERNEL] };

  return self;
}

void
ember_perf_modules_free (EmberPerfModules *self)
{
  g_clear_pointer (&self->own_vdso, ember_elf_free);
  g_clear_pointer (&self->kernel_symbols.kallsyms, ember_symbol_table_free);
  g_free (self->kernel_reference);
  g_ptr_array_unref (self->opened);
  g_hash_table_unref (self->by_key);
  ember_symbol_files_free (self->files);
  g_free (self->recording_path);
  g_free (self);
}

static EmberPerfModule *
ensure (EmberPerfModules *self, EmberPerfModuleKind kind, const char *path, const char *build_id)
{
  g_autofree char *key = g_strdup_printf ("%d %s %s", kind, build_id, path);
  EmberPerfModule *module = g_hash_table_lookup (self->by_key, key);

  if (module == NULL)
    {
      module = g_new (EmberPerfModule, 1);
      *module = (EmberPerfModule){ kind, g_hash_table_size (self->by_key), g_strdup (path),
                                   .build_id = g_strdup (build_id) };
      g_hash_table_insert (self->by_key, g_steal_pointer (&key), module);
    }

  return module;
}

static gboolean
is_without_file (const char *path)
{
  static const char *const prefixes[] = { "//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                          "/memfd:", "[anon",     "[heap",          "[stack" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (path, prefixes[i]))
      return TRUE;

  return *path == '\0';
}

static EmberPerfModule *
ensure_jit (EmberPerfModules *self, gint32 pid)
{
  g_autofree char *name = g_strdup_printf ("perf-%d.map", pid);

  return ensure (self, EMBER_PERF_MODULE_JIT, name, "");
}

static EmberInput *
open_regular (EmberPerfModules *self, const char *path)
{
  if (path == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  return ember_input_new_for_path (path, path, ember_builder_get_job (self->builder), NULL);
}

/* Among the user's files, beside the recording, and then at @path unless that was on another machine. */
static EmberInput *
open_side_file (EmberPerfModules *self, const char *path)
{
  const char *name = ember_path_get_file_name (path);
  const char *host = self->file->facts[EMBER_PERF_FACT_HOST];
  g_autofree char *folder = self->recording_path != NULL ? g_path_get_dirname (self->recording_path) : NULL;
  g_autofree char *beside = folder != NULL ? g_build_filename (folder, name, NULL) : NULL;
  EmberInput *input = open_regular (self, ember_symbol_files_find_side_file (self->files, name));

  if (input == NULL)
    input = open_regular (self, beside);
  if (input == NULL && (host == NULL || g_str_equal (host, g_get_host_name ())))
    input = open_regular (self, path);

  return input;
}

static void
open_jit_dump (EmberPerfModules *self, EmberPerfModule *module)
{
  const struct perf_event_attr *attr = &ember_perf_file_find_attr (self->file, 0)->attr;
  g_autoptr (EmberInput) input =
      module->jit_dump_path != NULL ? open_side_file (self, module->jit_dump_path) : NULL;

  module->jit_dump = input != NULL ? ember_jit_new_for_dump (input) : NULL;
  module->has_jit_times = module->jit_dump != NULL && ember_jit_has_times (module->jit_dump)
                          && attr->use_clockid && attr->clockid == CLOCK_MONOTONIC;
}

static void
add_jit_dump (EmberPerfModules *self, EmberPerfModule *module, const char *path)
{
  if (module->jit_dump_path != NULL)
    return;

  module->jit_dump_path = g_strdup (path);
  if (module->is_open)
    open_jit_dump (self, module);
}

/* A runtime announces its jitdump file by mapping it. */
void
ember_perf_modules_add_user_map (EmberPerfModules *self, gint32 pid, const char *path, const char *build_id,
                                 EmberMap *map)
{
  if (is_without_file (path) && *build_id == '\0')
    {
      map->module = ensure_jit (self, pid);
      map->offset = map->start;
      return;
    }

  map->module = ensure (self, EMBER_PERF_MODULE_FILE, path, build_id);
  if (fnmatch ("jit-*.dump", ember_path_get_file_name (path), 0) == 0)
    add_jit_dump (self, ensure_jit (self, pid), path);
}

/* The kernel's own map is called "[kernel.kallsyms]_text", and has the address of that symbol as its offset.
 */
void
ember_perf_modules_add_kernel_map (EmberPerfModules *self, const char *path, const char *build_id,
                                   EmberMap *map)
{
  if (g_str_has_prefix (path, KERNEL_NAME))
    {
      map->module = self->kernel_module = ensure (self, EMBER_PERF_MODULE_KERNEL, KERNEL_NAME, build_id);
      g_free (self->kernel_reference);
      self->kernel_reference = g_strdup (path + strlen (KERNEL_NAME));
      self->kernel.reference = self->kernel_reference;
      self->kernel.map = *map;
    }
  else
    map->module = ensure (self, EMBER_PERF_MODULE_KERNEL_MODULE, path, build_id);

  map->offset = map->start;
}

void
ember_perf_modules_add_kernel_function (EmberPerfModules *self, const char *name, EmberMap *map)
{
  map->module = ensure (self, EMBER_PERF_MODULE_KERNEL_FUNCTION, name, "");
}

EmberPerfModule *
ember_perf_modules_get_bare_kernel (EmberPerfModules *self)
{
  return ensure (self, EMBER_PERF_MODULE_KERNEL_FUNCTION, "", "");
}

/* In pipe mode, the list of build ids grows after the maps. */
static void
complete_build_id (EmberPerfModules *self, EmberPerfModule *module)
{
  const char *listed = g_hash_table_lookup (self->file->build_ids, module->path);

  if (*module->build_id == '\0' && listed != NULL && !module->is_open)
    {
      g_free (module->build_id);
      module->build_id = g_strdup (listed);
    }
}

/* Modules move independently of the kernel, so only the symbols of the same boot suit them. */
static void
open_kernel (EmberPerfModules *self, EmberPerfModule *module)
{
  const EmberPerfKernelSymbols *found = &self->kernel_symbols;

  if (!self->has_sought_kernel && self->kernel_module != NULL)
    {
      complete_build_id (self, self->kernel_module);
      self->kernel.build_id = self->kernel_module->build_id;
      self->kernel_symbols =
          ember_perf_kernel_find_symbols (&self->kernel, self->files, ember_builder_get_job (self->builder));
      self->has_sought_kernel = TRUE;
    }

  if (module->kind == EMBER_PERF_MODULE_KERNEL && found->vmlinux != NULL)
    {
      module->elf = found->vmlinux;
      module->shift = found->vmlinux_shift;
    }
  else if (module->kind == EMBER_PERF_MODULE_KERNEL || found->shift == 0)
    {
      module->symbols = found->kallsyms;
      module->shift = found->shift;
    }
}

static void
open_jit_map (EmberPerfModules *self, EmberPerfModule *module)
{
  g_autofree char *path = g_build_filename ("/tmp", module->path, NULL);
  g_autoptr (EmberInput) input = open_side_file (self, path);

  module->jit_map = input != NULL ? ember_jit_new_for_map (input) : NULL;
}

static EmberElf *
find_own_vdso (EmberPerfModules *self, const EmberPerfModule *module)
{
  if (self->own_vdso == NULL)
    self->own_vdso = ember_elf_new_for_vdso ();
  if (self->own_vdso == NULL)
    return NULL;

  if (*module->build_id != '\0' ? g_str_equal (module->build_id, ember_elf_get_build_id (self->own_vdso))
                                : ember_perf_kernel_has_running_release (self->kernel.release))
    return self->own_vdso;

  return NULL;
}

static void
open_file (EmberPerfModules *self, EmberPerfModule *module)
{
  EmberSlice text = { module->path, strlen (module->path) };
  g_autofree char *path = NULL;

  /* What is now in the place of a deleted file is another one, unless its build id says otherwise. */
  if (ember_take_suffix (&text, " (deleted)") && *module->build_id == '\0')
    ember_take_prefix (&text, "/");

  path = ember_slice_dup (text);
  module->elf = ember_symbol_files_pair (self->files, path, module->build_id);
  if (module->elf == NULL && g_str_equal (path, VDSO_NAME))
    module->elf = find_own_vdso (self, module);
}

void
ember_perf_modules_open (EmberPerfModules *self, EmberPerfModule *module)
{
  const char *path = module->kind == EMBER_PERF_MODULE_KERNEL_FUNCTION ? KERNEL_NAME : module->path;

  if (module->is_open)
    return;

  complete_build_id (self, module);
  module->is_open = TRUE;
  g_ptr_array_add (self->opened, module);
  module->frame = ember_mapping_describe (self->builder, (EmberSlice){ path, strlen (path) });
  if (module->kind >= EMBER_PERF_MODULE_KERNEL)
    module->frame.category = EMBER_CATEGORY_KERNEL;

  if (module->kind == EMBER_PERF_MODULE_FILE)
    open_file (self, module);
  else if (module->kind == EMBER_PERF_MODULE_JIT)
    {
      open_jit_map (self, module);
      open_jit_dump (self, module);
    }
  else if (module->kind != EMBER_PERF_MODULE_KERNEL_FUNCTION)
    open_kernel (self, module);

  if (module->elf != NULL)
    module->symbols = ember_elf_get_symbols (module->elf);
}

void
ember_perf_modules_report (EmberPerfModules *self)
{
  for (guint i = 0; i < self->opened->len; i++)
    ember_perf_module_report (g_ptr_array_index (self->opened, i), self->builder, self->recording_path);
}

gboolean
ember_perf_module_find_address (const EmberPerfModule *self, guint64 offset, guint64 *address)
{
  if (self->symbols == NULL)
    return FALSE;
  if (self->kind == EMBER_PERF_MODULE_FILE)
    return ember_elf_find_address (self->elf, offset, address);

  *address = offset + self->shift;
  return TRUE;
}
