/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The builder's frames and stacks, with what tells whether a stack is whole and where it was taken. */

#pragma once

#include "ember-builder.h"

typedef struct
{
  EmberFrameId id;
  EmberStringId module;
  guint8 is_inlined : 1;
  guint8 is_unnamed : 1;
  guint8 is_kernel : 1;
  guint8 is_entry_point : 1; /* where programs or threads begin, such as main() */
  guint8 is_interrupt : 1;   /* where the kernel begins to serve one */
} EmberPerfFrame;

typedef struct
{
  EmberStackId stack;
  EmberStringId module; /* of its leaf */
  guint8 depth;         /* without inlined frames; it stops at 255 */
  guint8 user_depth;    /* likewise, and without the kernel's frames */
  guint8 has_unnamed_leaf : 1;
  guint8 has_unknown_root : 1; /* its address is in no module */
  guint8 has_entry_point : 1;
  guint8 has_kernel_names : 1;
  guint8 has_interrupt : 1;
} EmberPerfStack;

EmberPerfFrame ember_perf_frame_add (EmberBuilder *builder, const EmberFrame *frame, gboolean is_inlined,
                                     gboolean is_unnamed);

/* A zeroed stack is the empty one. */
void ember_perf_stack_push (EmberPerfStack *self, EmberBuilder *builder, const EmberPerfFrame *frame);
