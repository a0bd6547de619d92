/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The functions that one process compiled while it ran, from the files that runtimes write for perf. */

#pragma once

#include "ember-input.h"

typedef struct _EmberJit EmberJit;

typedef struct
{
  guint32 id; /* tells functions apart that had one address at different times */
  const char *name;
  const char *file; /* or NULL */
  guint32 line;
} EmberJitPlace;

/* From perf-PID.map: lines of `START SIZE NAME`. They have no times, so a later one wins. */
EmberJit *ember_jit_new_for_map (EmberInput *input);

/* From jit-PID.dump; NULL if it is no such file. One that is cut short is read as far as it goes. */
EmberJit *ember_jit_new_for_dump (EmberInput *input);
void ember_jit_free (EmberJit *self);

/* Whether its times are those of CLOCK_MONOTONIC. */
gboolean ember_jit_has_times (const EmberJit *self);

/* What was at @address at that time; G_MAXUINT64 is the end. The text lives as long as @self. */
gboolean ember_jit_find (const EmberJit *self, guint64 address, guint64 time_ns, EmberJitPlace *place);
