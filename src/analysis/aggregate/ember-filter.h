/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-job.h"
#include "ember-tree.h"

/* Where a filter takes a node. */
typedef struct
{
  guint32 node;         /* EMBER_NONE if its weight is dropped */
  gboolean keeps_calls; /* FALSE if the weight goes to another function */
} EmberMove;

/* Fills the empty @to with what the filter leaves of @from. Both are by frame; @by is the query's, which says
 * whether a call of a namesake is recursion. Returns a move for each old node, to be freed with g_free(). The
 * moves are not to be trusted if the job has failed. */
EmberMove *ember_filter_apply (const EmberFilter *self, EmberBy by, const EmberTree *from, EmberTree *to,
                               EmberJob *job);
