/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Some writers put concurrent work, such as a server's requests, on one thread. Those calls overlap without
 * nesting, so they are no stack: read as one, they would get callers that they never had, and take memory
 * that grows with the square of their number. They are moved to lanes, in each of which no two overlap. */

#pragma once

#include "ember-trace-pairing.h"

/* NULL if @calls are a stack, apart from a few overlaps. Otherwise all of them again, as EmberTraceCalls:
 * first those that nest with all others, and then the lanes. Calls that are known to be @one_stack are only
 * split where they would take too much memory. */
GPtrArray *ember_trace_split_into_lanes (const EmberTraceCalls *calls, gboolean one_stack);
