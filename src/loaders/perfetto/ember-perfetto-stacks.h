/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call stacks of samples and allocations. "traceconv symbolize" appends their names to the file, so they
 * go to the builder only at its end. */

#pragma once

#include "ember-perfetto-sequence.h"

typedef struct _EmberPerfettoStacks EmberPerfettoStacks;

EmberPerfettoStacks *ember_perfetto_stacks_new (EmberBuilder *builder);
void ember_perfetto_stacks_free (EmberPerfettoStacks *self);

/* A number for the stack that @id means in @sequence now; EMBER_NONE if that or one of its frames is missing.
 */
guint32 ember_perfetto_stacks_find (EmberPerfettoStacks *self, EmberPerfettoSequence *sequence, guint64 id);

void ember_perfetto_stacks_add_symbols (EmberPerfettoStacks *self, EmberSlice module);

/* After the whole file: the builder's stack for such a number. */
EmberStackId ember_perfetto_stacks_resolve (EmberPerfettoStacks *self, guint32 stack);
