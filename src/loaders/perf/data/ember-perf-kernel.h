/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The symbols of the kernel that was recorded. Another's, or those of another boot, would give wrong names.
 */

#pragma once

#include "ember-address-space.h"
#include "ember-symbol-files.h"

/* What the recording says. */
typedef struct
{
  const char *build_id;  /* may be empty */
  const char *release;   /* or NULL */
  const char *reference; /* a symbol, such as "_text" */
  EmberMap map;          /* its offset is the address that the reference had */
} EmberPerfKernel;

typedef struct
{
  EmberSymbolTable *kallsyms; /* or NULL */
  guint64 shift;              /* from the recording's addresses to theirs */
  EmberElf *vmlinux;          /* borrowed; or NULL */
  guint64 vmlinux_shift;
} EmberPerfKernelSymbols;

EmberPerfKernelSymbols ember_perf_kernel_find_symbols (const EmberPerfKernel *self, EmberSymbolFiles *files,
                                                       EmberJob *job);

/* Whether @release, which may be NULL, is that of the running kernel. */
gboolean ember_perf_kernel_has_running_release (const char *release);
