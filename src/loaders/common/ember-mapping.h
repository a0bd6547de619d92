/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the path of a mapping on Linux says about the code in it. */

#pragma once

#include "ember-builder.h"
#include "ember-slice.h"

/* A frame with the module and category of @path, which may be empty. It has no name. */
EmberFrame ember_mapping_describe (EmberBuilder *builder, EmberSlice path);

/* The name for code without a symbol: "[libc.so.6]", or "[unknown]" if @module is 0. */
EmberStringId ember_mapping_name_unknown (EmberBuilder *builder, EmberStringId module);

/* On 64-bit Linux the kernel has the top of the address space. perf writes -1 for a frame that it lost. */
static inline gboolean
ember_mapping_is_kernel_address (guint64 address)
{
  return address >= G_GUINT64_CONSTANT (0xffff000000000000) && address != G_MAXUINT64;
}
