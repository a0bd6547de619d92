/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stack-table.h"

#define UNVISITED (EMBER_NONE - 1)

typedef struct
{
  guint32 parent;
  EmberFrameId frame;
  EmberStackId stack;
} Row;

struct _EmberStackTable
{
  EmberBuilder *builder;
  GArray *rows;
  GPtrArray *path; /* the rows between one that is asked for and its first resolved ancestor */
};

EmberStackTable *
ember_stack_table_new (EmberBuilder *builder)
{
  EmberStackTable *self = g_new (EmberStackTable, 1);

  *self = (EmberStackTable){ builder, g_array_new (FALSE, FALSE, sizeof (Row)), g_ptr_array_new () };
  return self;
}

void
ember_stack_table_free (EmberStackTable *self)
{
  g_array_unref (self->rows);
  g_ptr_array_unref (self->path);
  g_free (self);
}

void
ember_stack_table_add (EmberStackTable *self, guint32 parent, EmberFrameId frame)
{
  Row row = { parent, frame, frame == EMBER_NONE ? EMBER_NONE : UNVISITED };

  g_array_append_val (self->rows, row);
}

/* Returns the stack on which the path rests. Its rows count as broken meanwhile, which ends a cycle. */
static EmberStackId
climb (EmberStackTable *self, guint32 index)
{
  while (index < self->rows->len)
    {
      Row *row = &g_array_index (self->rows, Row, index);

      if (row->stack != UNVISITED)
        return row->stack;

      row->stack = EMBER_NONE;
      g_ptr_array_add (self->path, row);
      if (row->parent == EMBER_NONE)
        return EMBER_STACK_EMPTY;
      index = row->parent;
    }

  return EMBER_NONE;
}

EmberStackId
ember_stack_table_resolve (EmberStackTable *self, guint32 row)
{
  EmberStackId stack = climb (self, row);

  while (self->path->len > 0)
    {
      Row *step = g_ptr_array_steal_index_fast (self->path, self->path->len - 1);

      if (stack != EMBER_NONE && step->frame != EMBER_FRAME_NONE)
        stack = ember_builder_add_stack (self->builder, stack, step->frame);
      step->stack = stack;
    }

  return stack;
}
