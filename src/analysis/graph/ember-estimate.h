/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call graph of a profile that has edges but no stacks.
 *
 * It assumes that a function does the same whoever calls it, so each caller gets a slice of the function and
 * of all its callees. A function is on a path only once: a recursive call adds to the outer one. The self
 * weights of a function's nodes sum to exactly what the file states, and so do those of the whole graph. */

#pragma once

#include "ember-callgraph.h"
#include "ember-job.h"

/* The graph has at most twice so many nodes, and two more for each function. */
#define EMBER_ESTIMATE_MAX_SLICES 100000

/* Top-down. NULL if the job fails. */
EmberCallgraph *ember_estimate_graph (EmberProfile *profile, const EmberQuery *query, EmberJob *job);
