/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-profile.h"

/* Stands for everything; its total is the graph's. As a child or a sibling, it means "none". */
#define EMBER_ROOT_NODE 0

/* A call path in a graph. A parent's id is below its children's. Siblings are in no useful order. */
typedef struct
{
  guint32 parent;
  guint32 first_child;
  guint32 next_sibling;
  guint32 depth;
  EmberStringId name_id; /* the function's unique name, or its file or module; 0 if that is unknown */
  EmberFrameId frame;    /* one of the frames that were merged here */
} EmberNode;
