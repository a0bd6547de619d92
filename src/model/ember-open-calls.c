/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-open-calls.h"

void
ember_open_calls_init (EmberOpenCalls *self)
{
  self->open = g_array_new (FALSE, FALSE, sizeof (gsize));
  self->lifted = g_array_new (FALSE, FALSE, sizeof (gsize));
}

void
ember_open_calls_clear (EmberOpenCalls *self)
{
  g_clear_pointer (&self->open, g_array_unref);
  g_clear_pointer (&self->lifted, g_array_unref);
}

/* Takes the last of @from, and puts it on @to unless that is NULL. A failed load leaves unbalanced rows. */
static gsize
move_last (GArray *from, GArray *to)
{
  gsize row;

  if (from->len == 0)
    return EMBER_NO_ROW;

  row = g_array_index (from, gsize, from->len - 1);
  g_array_set_size (from, from->len - 1);
  if (to != NULL)
    g_array_append_val (to, row);
  return row;
}

gsize
ember_open_calls_step (EmberOpenCalls *self, gsize row, EmberOp op)
{
  switch (op)
    {
    case EMBER_OP_ENTER:
      g_array_append_val (self->open, row);
      return row;
    case EMBER_OP_LEAVE:
      return move_last (self->open, NULL);
    case EMBER_OP_LIFT:
      return move_last (self->open, self->lifted);
    case EMBER_OP_PUT_BACK:
      return move_last (self->lifted, self->open);
    default:
      return EMBER_NO_ROW;
    }
}

void
ember_open_calls_run (EmberOpenCalls *self, const EmberTrack *track, gsize end)
{
  for (gsize row = 0; row < end; row++)
    ember_open_calls_step (self, row, ember_row_get_op (track->rows[row]));
}
