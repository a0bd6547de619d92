/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The callers and callees of one function, on both sides if the result compares. */

#pragma once

#include "ember-result.h"

typedef struct
{
  const char *name; /* both names live as long as the result */
  const char *bare_name;
  gint64 weights[2]; /* by EmberSide: of the stacks in which the two are next to each other */
  guint64 calls;     /* of after; 0 where unknown */
} EmberNeighborWeights;

typedef struct
{
  GArray *callers; /* EmberNeighborWeights: the heaviest first, or the one that changed most */
  GArray *callees;
} EmberNeighbors;

/* @name is as the result's table has it. Blocks. */
EmberNeighbors *ember_neighbors_new (const EmberResult *result, const char *name);
void ember_neighbors_free (EmberNeighbors *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberNeighbors, ember_neighbors_free)
