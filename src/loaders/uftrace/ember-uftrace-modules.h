/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files `sid-*.map`, and the binaries that they name: what is at an address. Each file is read when it is
 * first needed. An image may be NULL, for a thread that has none. */

#pragma once

#include "ember-uftrace-binary.h"
#include "ember-uftrace-info.h"
#include "ember-uftrace-tasks.h"

typedef struct _EmberUftraceModules EmberUftraceModules;

/* The arguments must outlive the result. */
EmberUftraceModules *ember_uftrace_modules_new (const EmberUftraceFolder *folder,
                                                const EmberUftraceInfo *info, EmberSymbolizer *symbolizer);
void ember_uftrace_modules_free (EmberUftraceModules *self);

/* Reads the symbols of the image's program ahead of their use. This and the next are thread-safe. */
void ember_uftrace_modules_prepare (EmberUftraceModules *self, const EmberUftraceImage *image);
EmberUftraceFunction ember_uftrace_modules_find (EmberUftraceModules *self, const EmberUftraceImage *image,
                                                 guint64 address);

/* Not thread-safe. */
EmberFrameId ember_uftrace_modules_add_frame (EmberUftraceModules *self, const EmberUftraceImage *image,
                                              guint64 address);
