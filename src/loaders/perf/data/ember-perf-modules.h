/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the maps of a recording hold, and the files on this machine that tell about it. Those are sought only
 * for modules that some stack passes through. */

#pragma once

#include "ember-address-space.h"
#include "ember-elf.h"
#include "ember-jit.h"
#include "ember-perf-file.h"

typedef enum
{
  EMBER_PERF_MODULE_FILE,
  EMBER_PERF_MODULE_JIT, /* the offsets of this and the next three are addresses */
  EMBER_PERF_MODULE_KERNEL,
  EMBER_PERF_MODULE_KERNEL_MODULE,
  EMBER_PERF_MODULE_KERNEL_FUNCTION,
} EmberPerfModuleKind;

typedef struct
{
  EmberPerfModuleKind kind;
  guint32 index; /* from 0, without gaps */
  char *path;    /* of a kernel function, its name */

  char *build_id; /* may be empty */

  /* Once it is open. */
  EmberFrame frame; /* without a name */
  const EmberSymbolTable *symbols;
  EmberElf *elf;
  EmberJit *jit_dump;
  EmberJit *jit_map;
  gboolean has_jit_times;

  /*< private >*/
  gboolean is_open;
  char *jit_dump_path;
  guint64 shift;
} EmberPerfModule;

typedef struct _EmberPerfModules EmberPerfModules;

/* @recording_path may be NULL. @symbols are those of EmberLoadOptions. */
EmberPerfModules *ember_perf_modules_new (EmberBuilder *builder, const EmberPerfFile *file,
                                          const char *recording_path, const char *const *symbols,
                                          GError **error);
void ember_perf_modules_free (EmberPerfModules *self);

/* These give @map its module, and may change its offset. @build_id may be empty. */
void ember_perf_modules_add_user_map (EmberPerfModules *self, gint32 pid, const char *path,
                                      const char *build_id, EmberMap *map);
void ember_perf_modules_add_kernel_map (EmberPerfModules *self, const char *path, const char *build_id,
                                        EmberMap *map);
void ember_perf_modules_add_kernel_function (EmberPerfModules *self, const char *name, EmberMap *map);

/* For the kernel's addresses that are in no map. It has no symbols. */
EmberPerfModule *ember_perf_modules_get_bare_kernel (EmberPerfModules *self);

/* Finds the module's files. Only the first call does anything. */
void ember_perf_modules_open (EmberPerfModules *self, EmberPerfModule *module);

/* Warns of the open modules whose files are missing or in doubt. */
void ember_perf_modules_report (EmberPerfModules *self);

/* The address by which the symbols of an open module know the byte at @offset. */
gboolean ember_perf_module_find_address (const EmberPerfModule *self, guint64 offset, guint64 *address);
