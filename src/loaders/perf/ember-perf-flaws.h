/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Counts lost samples and faulty stacks, and tells the user their share and what to do. */

#pragma once

#include "ember-perf-batch.h"

typedef struct
{
  guint64 n_records;
  guint64 n_lost_records;
  guint64 n_lost_samples;
  guint64 n_samples;
  guint64 n_broken;    /* the call chain ends at an address in no module */
  guint64 n_rootless;  /* it has a single frame outside the kernel */
  guint64 n_truncated; /* it is as deep as perf's limit */
  guint64 n_out_of_dump;
  guint64 n_stuck;
  guint64 n_unnamed;
  GArray *unnamed_by_module; /* guint64, by the builder's id of the module */
} EmberPerfFlaws;

void ember_perf_flaws_init (EmberPerfFlaws *self);
void ember_perf_flaws_clear (EmberPerfFlaws *self);
void ember_perf_flaws_add_batch (EmberPerfFlaws *self, const EmberPerfBatch *batch);
void ember_perf_flaws_add_sample (EmberPerfFlaws *self, const EmberPerfStack *stack, EmberPerfChain chain);
void ember_perf_flaws_report (const EmberPerfFlaws *self, EmberBuilder *builder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberPerfFlaws, ember_perf_flaws_clear)
