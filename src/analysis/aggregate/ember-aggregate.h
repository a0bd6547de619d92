/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-callgraph.h"
#include "ember-index.h"

/* The top-down graph of a query that the profile can answer, without any cache. @index is for the query's
 * metric, CPU filter and idle time, or NULL. NULL if the job fails. */
EmberCallgraph *ember_aggregate (EmberProfile *profile, const EmberQuery *query, const EmberIndex *index,
                                 EmberJob *job);

/* The frame at the root of the thread's stacks, or EMBER_FRAME_NONE. */
EmberFrameId ember_aggregate_get_group (const EmberThread *thread, EmberGrouping grouping);
