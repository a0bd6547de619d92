/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-subject.h"

/* A function has a row in each group. A thread of its name is no part of it. Returns its name in the table,
 * or NULL. */
static const char *
sum_rows (const EmberTable *table, const char *name, EmberTableRow *sum, EmberBaselineRow *before)
{
  guint32 first = ember_table_find (table, name);
  gboolean is_grouped = table->graph->group_depth > 0;

  if (first == EMBER_NONE)
    return NULL;

  for (guint32 i = is_grouped ? 0 : first; i < (is_grouped ? table->n_rows : first + 1); i++)
    {
      const EmberTableRow *row = &table->rows[i];

      if (!g_str_equal (row->name, table->rows[first].name) || row->is_group != table->rows[first].is_group)
        continue;

      sum->frame = MAX (sum->frame, row->frame);
      sum->name_id = row->name_id;
      sum->is_group = row->is_group;
      ember_weight_merge (&sum->self, &row->self);
      ember_weight_merge (&sum->total, &row->total);
      ember_durations_merge (&sum->calls, &row->calls);
      if (table->baseline == NULL)
        continue;

      ember_weight_merge (&before->self, &table->baseline_rows[i].self);
      ember_weight_merge (&before->total, &table->baseline_rows[i].total);
      before->calls += table->baseline_rows[i].calls;
    }

  return table->rows[first].name;
}

EmberSubject *
ember_subject_new (EmberView *view)
{
  EmberResult *result = ember_view_get_result (view);
  const char *name = ember_view_get_selected_name (view);
  const char *const *path = ember_view_get_selected_path (view);
  EmberSubject *self;
  const char *found;

  if (result == NULL)
    return NULL;

  self = g_new0 (EmberSubject, 1);
  self->result = ember_result_ref (result);

  if (name == NULL)
    return self;

  found = sum_rows (ember_result_get_plain_table (result), name, &self->row, &self->before);
  self->row.name = self->name = g_strdup (found != NULL ? found : name);
  if (result->comparison != NULL)
    sum_rows (result->comparison->table, self->name, &self->after, &self->before);

  if (path != NULL && !result->plain->query->bottom_up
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
