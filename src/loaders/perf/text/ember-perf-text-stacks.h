/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the frame lines of all parts into the builder's frames and stacks. */

#pragma once

#include "ember-builder.h"
#include "ember-perf-part.h"

/* Gives the batch of each of @parts a stack for each node of its trie. */
void ember_perf_text_add_stacks (EmberBuilder *builder, GPtrArray *parts);
