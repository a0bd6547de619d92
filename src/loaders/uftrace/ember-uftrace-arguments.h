/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Arguments and return values are stored without a length, so to read them one must work out what
 * uftrace was asked to record for the function. */

#pragma once

#include "ember-uftrace-modules.h"

/* An argument or a return value. */
typedef struct
{
  char name[12]; /* such as "arg1" */
  char format;   /* uftrace's letter; an "s" is a 16-bit length and that many bytes */
  guint16 size;  /* of any other, in bytes */
} EmberUftraceItem;

typedef struct _EmberUftraceArguments EmberUftraceArguments;

/* @info and @modules must outlive the result. */
EmberUftraceArguments *ember_uftrace_arguments_new (const EmberUftraceInfo *info,
                                                    EmberUftraceModules *modules, EmberJob *job);
void ember_uftrace_arguments_free (EmberUftraceArguments *self);

/* The EmberUftraceItem that follow an entry to the function at @address, or an exit from it; none if they are
 * unknown. Thread-safe. */
GArray *ember_uftrace_arguments_dup_layout (EmberUftraceArguments *self, const EmberUftraceImage *image,
                                            guint64 address, gboolean is_exit);
