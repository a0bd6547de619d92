/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A finished scan, packed: each field takes only as many bytes as its largest value in this summary needs. */

#pragma once

#include "ember-scan.h"

typedef struct _EmberBlockSummary EmberBlockSummary;

/* The scan has read @n_rows, and its stats hold nothing else. Free the result with g_free(). */
EmberBlockSummary *ember_block_summary_new (const EmberScan *scan, gsize n_rows);
gsize ember_block_summary_get_size (const EmberBlockSummary *self);

/* About the size that ember_block_summary_new() would give, without a look at the entries. */
gsize ember_block_summary_estimate_size (const EmberScan *scan);

/* Whether its stacks are so many for its rows that few of them will come again in its neighbours. */
gboolean ember_block_summary_is_diverse (const EmberBlockSummary *self);

/* Has the same effect on @scan as reading the rows again, but that a diverse one gives its stacks new
 * entries. */
void ember_block_summary_replay (const EmberBlockSummary *self, EmberScan *scan);
