/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The heap profiles of heapprofd. Each dump has the sums since the start, so the last of each stack counts.
 */

#pragma once

#include "ember-perfetto-stacks.h"

typedef struct _EmberPerfettoHeap EmberPerfettoHeap;

EmberPerfettoHeap *ember_perfetto_heap_new (EmberTasks *tasks, EmberPerfettoStacks *stacks);
void ember_perfetto_heap_free (EmberPerfettoHeap *self);

void ember_perfetto_heap_add (EmberPerfettoHeap *self, EmberPerfettoSequence *sequence, EmberSlice packet);

/* A dump's stacks can follow it. Call this before @sequence is cleared, and for each at the end of the file.
 */
void ember_perfetto_heap_find_stacks (EmberPerfettoHeap *self, EmberPerfettoSequence *sequence);

gboolean ember_perfetto_heap_is_empty (const EmberPerfettoHeap *self);

/* Allocations have no times, but a profile has a timeline only if all its rows are on it. So they all
 * take @last_ns, the time of the last call or sample, unless that is EMBER_PERFETTO_NO_TIME. */
void ember_perfetto_heap_write (EmberPerfettoHeap *self, gint64 last_ns);
