/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gives the nodes of a V8 profile their frames and stacks, and its samples their times. */

#pragma once

#include "ember-v8-profile.h"

#define EMBER_V8_WEIGHT_DECIMALS 6
#define EMBER_V8_WEIGHT_ONE 1000000

typedef struct
{
  gint64 time_ns;
  EmberStackId stack;
  EmberState state;
  gint64 weight;             /* in millionths; only the samples of a trace can have another than 1 */
  const EmberLabels *labels; /* likewise */
} EmberV8Sample;

typedef struct
{
  guint64 n_samples;
  guint64 n_broken;    /* left out */
  guint64 n_stackless; /* counted for "(root)" */
} EmberV8Counts;

typedef enum
{
  EMBER_V8_TIMED = 1 << 0,
  EMBER_V8_AS_WALL = 1 << 1, /* each sample also lasts until the next, in "wall" */
  EMBER_V8_TELLS_IDLE = 1 << 2,
  EMBER_V8_WEIGHTED = 1 << 3,   /* the weights are a metric, "weight" */
  EMBER_V8_FRACTIONAL = 1 << 4, /* and they keep their decimals */
} EmberV8Flags;

/* Whether the samples have times. If not, they all get the same. */
gboolean ember_v8_is_timed (const EmberV8Profile *profile);

/* EmberV8Sample, in time order. Those without a time are left out. Adds to @counts. */
GArray *ember_v8_resolve_samples (const EmberV8Profile *profile, EmberBuilder *builder,
                                  EmberV8Counts *counts);

/* Warns of the samples that were not whole. */
void ember_v8_report (const EmberV8Counts *counts, EmberBuilder *builder);

/* Each sample counts 1 in "samples". */
void ember_v8_write_samples (const GArray *samples, EmberBuilder *builder, guint32 thread,
                             EmberV8Flags flags);

/* Writes what the nodes themselves hold, without times: "bytes" of a heap profile, and otherwise the hit
 * counts as "samples". Returns how many nodes have any. */
guint ember_v8_write_nodes (const EmberV8Profile *profile, EmberBuilder *builder, guint32 thread);
