/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file's own tree of stacks: numbered rows that each name a frame and a parent row, in any order. */

#pragma once

#include "ember-builder.h"

typedef struct _EmberStackTable EmberStackTable;

EmberStackTable *ember_stack_table_new (EmberBuilder *builder);
void ember_stack_table_free (EmberStackTable *self);

/* Appends a row. @parent is EMBER_NONE at a root. A row with EMBER_FRAME_NONE has its parent's stack, and one
 * whose @frame is EMBER_NONE is broken. */
void ember_stack_table_add (EmberStackTable *self, guint32 parent, EmberFrameId frame);

/* EMBER_NONE if @row or one of its ancestors is missing, broken, or its own ancestor. */
EmberStackId ember_stack_table_resolve (EmberStackTable *self, guint32 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStackTable, ember_stack_table_free)
