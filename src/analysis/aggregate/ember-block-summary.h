/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A finished scan, packed: each field takes only as many bytes as its largest value in this summary needs. */

#pragma once

#include "ember-scan.h"
#include "ember-stack-columns.h"

typedef struct _EmberBlockSummary EmberBlockSummary;

/* The scan's stats hold nothing else. A summary @is_diverse if few of its stacks will come again in its
 * neighbours. Its stats are then not packed, but kept in columns. */
EmberBlockSummary *ember_block_summary_new (const EmberScan *scan, gboolean is_diverse);
void ember_block_summary_free (EmberBlockSummary *self);
gsize ember_block_summary_get_size (const EmberBlockSummary *self);

/* About the size that ember_block_summary_new() would give, without a look at the entries. */
gsize ember_block_summary_estimate_size (const EmberScan *scan);

/* NULL unless it is diverse. */
const EmberStackColumns *ember_block_summary_get_columns (const EmberBlockSummary *self);

/* Has the same effect on @scan as reading the rows again, but that it leaves out the stats in columns. */
void ember_block_summary_replay (const EmberBlockSummary *self, EmberScan *scan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberBlockSummary, ember_block_summary_free)
