/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-subject.h"

/* A function has a row in each group. A thread of its name is no part of it. */
static void
sum_rows (EmberSubject *self, const EmberTable *table, guint32 any_row)
{
  const EmberTableRow *any = &table->rows[any_row];
  gboolean is_grouped = table->graph->group_depth > 0;

  for (guint32 i = is_grouped ? 0 : any_row; i < (is_grouped ? table->n_rows : any_row + 1); i++)
    if (table->rows[i].name == any->name && table->rows[i].is_group == any->is_group)
      {
        self->row.frame = table->rows[i].frame;
        self->row.name_id = table->rows[i].name_id;
        ember_weight_merge (&self->row.self, &table->rows[i].self);
        ember_weight_merge (&self->row.total, &table->rows[i].total);
        ember_durations_merge (&self->row.calls, &table->rows[i].calls);
      }
}

static guint32
find_heaviest_row (const EmberTable *table)
{
  guint32 heaviest = 0;

  for (guint32 i = 1; i < table->n_rows; i++)
    if (ember_weight_get_sum (&table->rows[i].self) > ember_weight_get_sum (&table->rows[heaviest].self))
      heaviest = i;

  return heaviest;
}

EmberSubject *
ember_subject_new (EmberView *view)
{
  EmberResult *result = ember_view_get_result (view);
  const char *name = ember_view_get_selected_name (view);
  const char *const *path = ember_view_get_selected_path (view);
  EmberSubject *self;
  guint32 row;

  if (result == NULL || (name == NULL && ember_result_get_plain_table (result)->n_rows == 0))
    return NULL;

  row = name != NULL ? ember_table_find (ember_result_get_plain_table (result), name)
                     : find_heaviest_row (ember_result_get_plain_table (result));
  self = g_new0 (EmberSubject, 1);
  self->result = ember_result_ref (result);
  self->is_selected = name != NULL;
  self->row.name = self->name =
      g_strdup (row != EMBER_NONE ? ember_result_get_plain_table (result)->rows[row].name : name);
  if (row != EMBER_NONE)
    sum_rows (self, ember_result_get_plain_table (result), row);

  if (path != NULL && path[0] != NULL && !result->request->query->bottom_up
      && result->plain->nodes[ember_callgraph_find_path (result->plain, path)].depth
             == g_strv_length ((GStrv) path))
    self->path = g_strdupv ((GStrv) path);

  return self;
}

void
ember_subject_free (EmberSubject *self)
{
  ember_result_unref (self->result);
  g_free (self->name);
  g_strfreev (self->path);
  g_strfreev (self->source_roots);
  g_free (self);
}
