/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the ancestors of a stack in a number of steps that is logarithmic in its depth. */

#include "ember-track-time-index.h"

/* The lengths of the jumps along a path are those of a skew-binary number, so they depend only on the
 * depth. */
EmberStackId *
ember_track_time_index_make_jumps (const EmberStack *stacks, guint32 n_stacks)
{
  EmberStackId *jumps = g_new0 (EmberStackId, n_stacks);

  for (EmberStackId id = 1; id < n_stacks; id++)
    {
      EmberStackId parent = stacks[id].parent;
      EmberStackId far = jumps[parent];

      jumps[id] = stacks[parent].depth - stacks[far].depth == stacks[far].depth - stacks[jumps[far]].depth
                      ? jumps[far]
                      : parent;
    }

  return jumps;
}

EmberStackId
ember_track_time_index_climb (const EmberTrackTimeIndex *self, EmberStackId stack, guint32 depth)
{
  while (self->stacks[stack].depth > depth)
    stack = self->stacks[self->jumps[stack]].depth >= depth ? self->jumps[stack] : self->stacks[stack].parent;

  return stack;
}

EmberStackId
ember_track_time_index_find_common_stack (const EmberTrackTimeIndex *self, EmberStackId a, EmberStackId b)
{
  a = ember_track_time_index_climb (self, a, self->stacks[b].depth);
  b = ember_track_time_index_climb (self, b, self->stacks[a].depth);

  while (a != b)
    {
      gboolean can_jump = self->jumps[a] != self->jumps[b];

      a = can_jump ? self->jumps[a] : self->stacks[a].parent;
      b = can_jump ? self->jumps[b] : self->stacks[b].parent;
    }

  return a;
}
