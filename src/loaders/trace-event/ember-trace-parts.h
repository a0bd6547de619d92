/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the array of events, on all cores where the file allows.
 *
 * A plain file is cut where an event seems to begin, and each part is parsed on its own. That is a guess, as
 * the place may lie in a string or in an event's arguments. So a part counts only if the parser of the text
 * before it arrives at that very byte between two events; otherwise that parser just goes on.
 *
 * A malformed event is counted, and reading goes on at the next object that looks like an event. */

#pragma once

#include "ember-trace.h"

/* *@json is at the array. It may be replaced by another scanner, which is then past the array. @input
 * is what it reads if it is from ember_json_document_open_stored(), and otherwise NULL. */
void ember_trace_read_events (EmberTrace *self, EmberInput *input, EmberJson **json);
