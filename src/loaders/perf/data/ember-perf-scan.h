/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The first pass over the records. It keeps all but the stacks, which take the maps of their time to be
 * understood: the records are not in the order of time, and the stacks are too large to be kept for sorting.
 */

#pragma once

#include "ember-perf-batch.h"
#include "ember-perf-sample.h"
#include "ember-trie.h"

typedef enum
{
  EMBER_PERF_CHANGE_MAP,
  EMBER_PERF_CHANGE_UNMAP, /* something that is no code takes the place */
  EMBER_PERF_CHANGE_KERNEL_MAP,
  EMBER_PERF_CHANGE_KERNEL_FUNCTION, /* such as a BPF program */
  EMBER_PERF_CHANGE_RENAME,
  EMBER_PERF_CHANGE_EXEC,
  EMBER_PERF_CHANGE_FORK,
  EMBER_PERF_CHANGE_ADOPT, /* perf's stand-in for the fork of a thread that already ran */
} EmberPerfChangeKind;

/* A record that changes the maps or the name of a thread. */
typedef struct
{
  EmberPerfChangeKind kind;
  gint32 pid;
  gint32 tid;
  gint32 parent_pid;
  gint32 parent_tid;
  EmberStringId name; /* these two are among the scan's `texts` */
  EmberStringId build_id;
  guint64 start;
  guint64 end;
  guint64 offset;
} EmberPerfChange;

typedef struct
{
  guint64 time_ns;
  guint32 record;
} EmberPerfTurn;

typedef struct
{
  EmberPerfFile *file;
  EmberLabelWriter *labels;

  /* In the file's order. For now, the `stack` of a sample is its number among the file's samples, and that of
   * an EMBER_PERF_OTHER_RECORD is an index of `changes`. */
  EmberPerfBatch batch;
  GArray *turns; /* for each record: when it applies, also if it has no time of its own */
  GArray *changes;
  EmberStrings *texts;
  GHashTable *deferred_chains; /* GBytes, by cookie */

  guint32 n_samples;
  guint64 n_malformed;
  guint64 n_dumps;
  guint64 n_foreign_dumps; /* of a processor that we cannot unwind */
  gboolean has_hardware_trace;

  /*< private >*/
  guint64 time_ns;
  EmberTrie counters; /* by id, and then by thread */
  GArray *counter_values;
} EmberPerfScan;

/* Records of pipe mode are added to @file. */
void ember_perf_scan_init (EmberPerfScan *self, EmberPerfFile *file, EmberBuilder *builder);
void ember_perf_scan_clear (EmberPerfScan *self);
void ember_perf_scan_read (EmberPerfScan *self, EmberPerfStream *stream);
