/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads a log of the kernel's events in time order, by merging its runs. Events of equal time keep the order
 * of the file. */

#pragma once

#include "ember-kernel-log.h"
#include "ember-numbers.h"

#define EMBER_KERNEL_REPLAY_BATCH 512

typedef struct
{
  gint64 first_ns;  /* earlier events are stale, and left out */
  gint64 offset_ns; /* is added to the times of the others */
} EmberKernelTimes;

typedef struct
{
  gint64 time_ns;
  const EmberKernelEvent *event;
} EmberReplayedEvent;

typedef struct
{
  EmberReplayedEvent batch[EMBER_KERNEL_REPLAY_BATCH];
  guint64 n_stale;

  /*< private >*/
  const EmberKernelLog *log;
  EmberJob *job;
  EmberKernelTimes times;
  gsize next_run;
  EmberInt128 *tree;
  guint32 n_leaves;
  GArray *free_leaves; /* guint32 */
  guint n_batches;
} EmberKernelReplay;

/* Nothing may be added to @log from now on. */
void ember_kernel_replay_init (EmberKernelReplay *self, EmberKernelLog *log, EmberKernelTimes times,
                               EmberJob *job);
void ember_kernel_replay_clear (EmberKernelReplay *self);

/* Puts the next events into `batch`, and returns their number; 0 after the last, or if the job has failed. */
gsize ember_kernel_replay_read (EmberKernelReplay *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberKernelReplay, ember_kernel_replay_clear)
