/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fields of a sample, and those that end the kernel's other records. All borrows from the record. */

#pragma once

#include "ember-perf-file.h"
#include "ember-perf-stream.h"

#define EMBER_PERF_BRANCH_SIZE 24

/* Whose record it is, and when it was made. */
typedef struct
{
  gint32 pid; /* -1 if it does not say */
  gint32 tid;
  guint64 time_ns;
  gboolean has_time;
} EmberPerfStamp;

typedef struct
{
  EmberPerfAttr *attr;
  EmberPerfStamp stamp;
  guint64 ip;
  guint64 period; /* 0 if it is unknown */

  /* The counters that were read, of `counter_size` bytes each. They begin with their value. */
  EmberSlice counters;
  guint counter_size;
  guint counter_id_offset;

  EmberSlice chain; /* words of 8 bytes */
  EmberSlice raw;
  EmberSlice branches;
  guint64 register_abi;
  EmberSlice registers;
  EmberSlice dump; /* the part that is valid */
} EmberPerfSample;

/* FALSE if it is malformed, or of no known event. */
gboolean ember_perf_sample_parse (EmberPerfSample *self, const EmberPerfFile *file, EmberCursor body);

/* Takes the stamp off the end of @body. */
EmberPerfStamp ember_perf_stamp_take (const EmberPerfFile *file, EmberCursor *body);

/* Whether it has registers and a stack to unwind, and whether we can. */
gboolean ember_perf_sample_has_dump (const EmberPerfSample *self);
gboolean ember_perf_sample_can_unwind (const EmberPerfSample *self, const EmberPerfFile *file);

/* FALSE if there is nothing that we can unwind. */
gboolean ember_perf_sample_get_state (const EmberPerfSample *self, const EmberPerfFile *file,
                                      EmberThreadState *state);
