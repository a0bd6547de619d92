/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stats by stack, in the columns that a graph has. Where stacks hardly repeat, most of the cells go into a
 * graph as they are. Immutable. */

#pragma once

#include "ember-node-stats.h"
#include "ember-stats-by-stack.h"

typedef struct
{
  EmberNodeStats stats; /* by index in `stacks` */
  guint32 n_stacks;
  EmberStackId stacks[]; /* each has weight or calls */
} EmberStackColumns;

/* Those of a query's threads go under the frame of their group, or EMBER_FRAME_NONE. */
typedef struct
{
  const EmberStackColumns *columns;
  EmberFrameId group;
} EmberGroupedColumns;

EmberStackColumns *ember_stack_columns_new (const EmberStatsByStack *by_stack);
void ember_stack_columns_free (EmberStackColumns *self);
gsize ember_stack_columns_get_size (const EmberStackColumns *self);
