/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps all of the records but the stacks. Those take the maps of their time to be understood, and are too
 * large to be kept until the records are in the order of time. */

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
  EMBER_PERF_CHANGE_ADOPT, /* a fork that perf made up for a thread that was already running */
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

/* For now, the `stack` of a sample is its number among the file's samples, and that of an
 * EMBER_PERF_OTHER_RECORD is an index of the scan's `changes`. */
typedef struct
{
  guint64 time_ns; /* when it applies, also if it has no time of its own */
  EmberPerfRecord record;
} EmberPerfPending;

/* The file up to the end of a round. */
typedef struct
{
  guint64 latest_ns;
  guint32 n_samples;
} EmberPerfRound;

typedef struct
{
  EmberPerfFile *file;
  EmberLabelWriter *labels;

  EmberPerfBatch batch;
  GArray *pending; /* the replay moves these into the batch */
  GArray *changes;
  EmberStrings *texts;
  GHashTable *deferred_chains; /* GBytes, by cookie */

  /* perf writes the buffers of all CPUs in rounds. No later record has a time before the end of the last
   * round but one. */
  EmberPerfRound settled;

  guint32 n_samples;
  guint64 n_records; /* that became pending */
  guint64 n_malformed;
  guint64 n_dumps;
  guint64 n_foreign_dumps; /* of a processor that we cannot unwind */
  gboolean has_hardware_trace;

  /*< private >*/
  guint64 time_ns;
  guint64 latest_ns;
  EmberPerfRound last_round;
  EmberTrie counters; /* by id, and then by thread */
  GArray *counter_values;
} EmberPerfScan;

/* Records of pipe mode are added to @file. */
void ember_perf_scan_init (EmberPerfScan *self, EmberPerfFile *file, EmberBuilder *builder);
void ember_perf_scan_clear (EmberPerfScan *self);
void ember_perf_scan_read (EmberPerfScan *self, const EmberPerfBlock *block);
