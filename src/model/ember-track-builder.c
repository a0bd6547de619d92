/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-track-builder.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-limits.h"
#include "ember-numbers.h"
#include "ember-row-order.h"

/* The job is polled, and with it the memory budget, at least once in so many rows. */
#define ROWS_PER_POLL ((gsize) 1 << 17)

static void
column_clear (gpointer data)
{
  ember_buffer_clear (&((EmberTrackBuilderColumn *) data)->weights);
}

EmberTrackBuilder *
ember_track_builder_new (gsize size, EmberJob *job, EmberTrackKind kind, guint32 thread)
{
  EmberTrackBuilder *self = g_malloc0 (size);

  self->job = job;
  self->kind = kind;
  self->thread = thread;
  self->on_timeline = TRUE;
  self->columns = g_array_new (FALSE, TRUE, sizeof (EmberTrackBuilderColumn));
  g_array_set_clear_func (self->columns, column_clear);
  self->sources = g_array_new (FALSE, FALSE, sizeof (EmberTrackBuilderSource));

  return self;
}

void
ember_track_builder_free (EmberTrackBuilder *self)
{
  if (self->clear != NULL)
    self->clear (self);

  ember_buffer_clear (&self->row_buffer);
  ember_buffer_clear (&self->epochs);
  ember_buffer_clear (&self->unfinished_rows);
  ember_buffer_clear (&self->labels);
  g_array_unref (self->columns);
  g_array_unref (self->sources);
  g_free (self->stack_map);
  g_free (self);
}

static void
set_room (EmberTrackBuilder *self, gsize room)
{
  self->room = room;
  self->rows = ember_buffer_ensure (&self->row_buffer, room * sizeof (EmberRow));
  for (guint i = 0; i < self->columns->len; i++)
    ember_buffer_ensure (&g_array_index (self->columns, EmberTrackBuilderColumn, i).weights,
                         room * sizeof (gint64));
}

guint
ember_track_builder_add_column (EmberTrackBuilder *self)
{
  g_array_set_size (self->columns, self->columns->len + 1);
  set_room (self, self->room);

  return self->columns->len - 1;
}

void
ember_track_builder_add_source (EmberTrackBuilder *self, const EmberTrackBuilderSource *source)
{
  g_array_append_val (self->sources, *source);
}

void
ember_track_builder_raise_scale (EmberTrackBuilder *self, guint column, guint scale)
{
  EmberTrackBuilderColumn *entry = &g_array_index (self->columns, EmberTrackBuilderColumn, column);
  gint64 *weights = entry->weights.data;

  for (; entry->scale < scale; entry->scale++)
    {
      entry->magnitude = entry->magnitude <= G_MAXINT64 / 10 ? entry->magnitude * 10 : G_MAXINT64;
      for (gsize i = 0; i < self->n_rows; i++)
        if (__builtin_mul_overflow (weights[i], 10, &weights[i]))
          ember_job_fail (self->job, EMBER_ERROR_LIMIT,
                          _ ("A weight is too large to be kept with as many decimals as the others have"));
    }
}

gint64
ember_track_builder_check_time (EmberJob *job, gint64 time_ns)
{
  if (time_ns >= -EMBER_MAX_MAGNITUDE && time_ns <= EMBER_MAX_MAGNITUDE)
    return time_ns;

  ember_job_fail (job, EMBER_ERROR_LIMIT, _ ("A timestamp lies beyond the limit of 146 years from zero"));
  return 0;
}

static void
note_epoch (EmberTrackBuilder *self, gsize row, gint64 time_ns)
{
  gint64 base_ns = time_ns - (guint32) time_ns;
  EmberEpoch *epochs;

  if (self->n_epochs > 0 && base_ns == self->epoch_ns)
    return;

  epochs = ember_buffer_ensure (&self->epochs, (self->n_epochs + 2) * sizeof (EmberEpoch));
  epochs[self->n_epochs++] = (EmberEpoch){ row, base_ns };
  self->epoch_ns = base_ns;
}

gboolean
ember_track_builder_make_room (EmberTrackBuilder *self, gint64 time_ns)
{
  if (ember_track_builder_check_time (self->job, time_ns) != time_ns)
    return FALSE;

  if (self->n_rows == self->room)
    {
      if (!ember_job_poll (self->job))
        return FALSE;
      set_room (self, self->room + CLAMP (self->room, 8, ROWS_PER_POLL));
    }

  note_epoch (self, self->n_rows, time_ns);
  return TRUE;
}

void
ember_track_builder_label (EmberTrackBuilder *self, gsize row, const EmberLabels *labels)
{
  EmberRowLabels *entries;

  if (labels == NULL)
    return;

  entries = ember_buffer_ensure (&self->labels, (self->n_labels + 1) * sizeof *entries);
  if (self->n_labels > 0 && entries[self->n_labels - 1].row == row)
    self->n_labels--;
  entries[self->n_labels++] = (EmberRowLabels){ row, labels };
}

gboolean
ember_track_builder_prepend (EmberTrackBuilder *self, gsize count)
{
  EmberEpoch *epochs = self->epochs.data;

  if (self->n_rows == 0 || !ember_job_reserve (self->job, count * sizeof (EmberRow)))
    return FALSE;

  set_room (self, MAX (self->room, self->n_rows + count));
  memmove (self->rows + count, self->rows, self->n_rows * sizeof (EmberRow));
  for (gsize i = 0; i < count; i++)
    self->rows[i] = self->rows[count];

  for (guint i = 0; i < self->columns->len; i++)
    {
      gint64 *weights = ember_track_builder_get_column (self, i);

      memmove (weights + count, weights, self->n_rows * sizeof (gint64));
      memset (weights, 0, count * sizeof (gint64));
    }

  for (gsize i = 1; i < self->n_epochs; i++)
    epochs[i].first_row += count;
  for (gsize i = 0; i < self->n_unfinished; i++)
    ((gsize *) self->unfinished_rows.data)[i] += count;
  for (gsize i = 0; i < self->n_labels; i++)
    ((EmberRowLabels *) self->labels.data)[i].row += count;

  self->n_rows += count;
  return TRUE;
}

void
ember_track_builder_truncate (EmberTrackBuilder *self, gsize n_rows)
{
  const EmberEpoch *epochs = self->epochs.data;

  while (self->n_epochs > 0 && epochs[self->n_epochs - 1].first_row >= n_rows)
    self->n_epochs--;

  if (self->n_epochs > 0)
    self->epoch_ns = epochs[self->n_epochs - 1].base_ns;
  self->n_rows = self->room = n_rows;
}

EmberTrack
ember_track_builder_view (EmberTrackBuilder *self)
{
  EmberEpoch *epochs = ember_buffer_ensure (&self->epochs, (self->n_epochs + 1) * sizeof (EmberEpoch));

  epochs[self->n_epochs] = (EmberEpoch){ self->n_rows, G_MAXINT64 };

  return (EmberTrack){
    .kind = self->kind,
    .thread = self->thread,
    .on_timeline = self->on_timeline,
    .rows = self->rows,
    .n_rows = self->n_rows,
    .epochs = epochs,
    .n_epochs = self->n_epochs,
    .labels = self->labels.data,
    .n_labels = self->n_labels,
  };
}

/* The epochs of the sorted rows, which are noted before the rows move. */
static void
reorder_epochs (EmberTrackBuilder *self, const EmberTrack *unsorted, const GArray *moves)
{
  G_GNUC_UNUSED g_auto (EmberBuffer) old = self->epochs;
  gsize to = 0;

  self->epochs = (EmberBuffer){ 0 };
  self->n_epochs = 0;
  for (guint i = 0; i < moves->len; i++)
    {
      const EmberRowMove *move = &g_array_index (moves, EmberRowMove, i);

      for (const EmberEpoch *epoch = ember_track_get_epoch (unsorted, move->from);
           epoch->first_row < move->from + move->count; epoch++)
        note_epoch (self, to + MAX (epoch->first_row, move->from) - move->from, epoch->base_ns);
      to += move->count;
    }
}

/* The labels of rows that move together are neighbours too. */
static void
reorder_labels (EmberTrackBuilder *self, const EmberTrack *unsorted, const GArray *moves)
{
  g_autoptr (GArray) label_moves = g_array_sized_new (FALSE, FALSE, sizeof (EmberRowMove), moves->len);
  EmberRowLabels *labels = self->labels.data;
  gsize to = 0;

  for (guint i = 0; i < moves->len; i++)
    {
      const EmberRowMove *move = &g_array_index (moves, EmberRowMove, i);
      gsize first = ember_track_find_labels (unsorted, move->from);
      EmberRowMove label_move = { first,
                                  ember_track_find_labels (unsorted, move->from + move->count) - first };

      g_array_append_val (label_moves, label_move);
    }

  for (guint i = 0; i < moves->len; i++)
    {
      const EmberRowMove *move = &g_array_index (moves, EmberRowMove, i);
      const EmberRowMove *label_move = &g_array_index (label_moves, EmberRowMove, i);

      for (gsize j = 0; j < label_move->count && to != move->from; j++)
        labels[label_move->from + j].row += to - move->from;
      to += move->count;
    }

  ember_row_order_apply (label_moves, labels, sizeof *labels);
}

static void
sort_rows (EmberTrackBuilder *self)
{
  EmberTrack track = ember_track_builder_view (self);
  g_autoptr (GArray) moves = ember_row_order_find (&track, self->job);

  if (moves == NULL)
    return;

  if (self->n_labels > 0)
    reorder_labels (self, &track, moves);
  reorder_epochs (self, &track, moves);

  ember_row_order_apply (moves, self->rows, sizeof (EmberRow));
  for (guint i = 0; i < self->columns->len; i++)
    ember_row_order_apply (moves, ember_track_builder_get_column (self, i), sizeof (gint64));
}

static void
map_stacks (EmberTrackBuilder *self)
{
  const guint32 *map = self->stack_map;
  EmberRow *end = self->rows + self->n_rows;

  for (EmberRow *row = self->rows; row < end; row++)
    row->word = map[ember_row_get_stack (*row)] << EMBER_ROW_STACK_SHIFT
                | (row->word & ((1U << EMBER_ROW_STACK_SHIFT) - 1));
}

static void
sum_column (EmberTrackBuilderColumn *column, gsize n_rows)
{
  const gint64 *weights = column->weights.data;
  EmberInt128 sum = 0;

  for (gsize i = 0; i < n_rows; i++)
    sum += weights[i] < 0 ? -(guint64) weights[i] : (guint64) weights[i];
  column->magnitude = (gint64) MIN (sum, G_MAXINT64);
}

void
ember_track_builder_seal (EmberTrackBuilder *self)
{
  if (self->n_rows == 0)
    return;

  if (self->unsorted && ember_job_reserve (self->job, self->n_rows * sizeof (EmberRowLabels)))
    sort_rows (self);
  if (self->stack_map != NULL)
    map_stacks (self);
  for (guint i = 0; i < self->columns->len; i++)
    sum_column (&g_array_index (self->columns, EmberTrackBuilderColumn, i), self->n_rows);
}
