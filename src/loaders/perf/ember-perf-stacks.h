/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the frame lines of all parts into the builder's frames and stacks. */

#pragma once

#include "ember-builder.h"
#include "ember-perf-part.h"

/* A node of EmberPerfPart.stacks. */
typedef struct
{
  EmberStackId stack;
  EmberStringId module; /* of its leaf */
  guint8 depth;         /* without inlined frames; it stops at 255 */
  guint8 user_depth;    /* likewise, and without the kernel's frames */
  guint8 has_unnamed_leaf : 1;
  guint8 has_unknown_root : 1; /* its address is in no module */
  guint8 has_entry_point : 1;  /* some frame is where programs or threads begin, such as main() */
} EmberPerfStack;

/* For each of @parts, an array of EmberPerfStack by node. */
GPtrArray *ember_perf_add_stacks (EmberBuilder *builder, GPtrArray *parts);
