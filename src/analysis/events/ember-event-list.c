/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sorts the rows of a list, and keeps no more of them than it shows. */

#include "ember-event-list-private.h"

#include "ember-numbers.h"

void
ember_event_row_count (EmberEventRow *self, long double size)
{
  self->min = self->count > 0 ? MIN (self->min, size) : size;
  self->max = self->count > 0 ? MAX (self->max, size) : size;
  self->total += size;
  self->count++;
}

long double
ember_event_row_get_number (const EmberEventRow *self, EmberField field)
{
  switch (field)
    {
    case EMBER_FIELD_START:
      return self->start_ns;
    case EMBER_FIELD_COUNT:
      return self->count;
    case EMBER_FIELD_MIN:
      return self->min;
    case EMBER_FIELD_MAX:
      return self->max;
    case EMBER_FIELD_MEAN:
      return self->total / MAX (self->count, 1);
    default:
      return self->total;
    }
}

static const char *
get_sort_text (const EmberEventList *self, const EmberEventRow *row, EmberField field)
{
  const EmberLabels *labels = row->labels;
  EmberLabel first = { 0 };

  switch (field)
    {
    case EMBER_FIELD_VALUE:
      return row->value;
    case EMBER_FIELD_UNIT:
      return row->unit;
    case EMBER_FIELD_OWNER:
      return row->owner->thread != EMBER_NONE ? self->profile->threads[row->owner->thread].name
                                              : row->owner->process_name;
    case EMBER_FIELD_LABELS:
      ember_labels_next (&labels, &first);
      return first.value;
    default:
      return row->name;
    }
}

static int
compare_by (const EmberEventList *self, const EmberEventRow *a, const EmberEventRow *b, EmberField field)
{
  if (ember_field_is_text (field))
    return g_strcmp0 (get_sort_text (self, a, field), get_sort_text (self, b, field));
  return EMBER_COMPARE (ember_event_row_get_number (a, field), ember_event_row_get_number (b, field));
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  static const EmberField ties[] = { EMBER_FIELD_NAME, EMBER_FIELD_VALUE, EMBER_FIELD_START };
  const EmberEventList *self = user_data;
  int order = self->is_descending ? compare_by (self, b, a, self->sort->field)
                                  : compare_by (self, a, b, self->sort->field);

  for (gsize i = 0; order == 0 && i < G_N_ELEMENTS (ties); i++)
    order = compare_by (self, a, b, ties[i]);
  return order;
}

static void
sort_and_cut (EmberLister *self)
{
  GArray *rows = self->list->rows;

  g_array_sort_with_data (rows, compare_rows, self->list);
  if (rows->len > self->options->max_rows)
    {
      self->list->n_left_out += rows->len - self->options->max_rows;
      self->is_full = self->options->max_rows > 0;
      g_array_set_size (rows, self->options->max_rows);
    }
}

void
ember_lister_add (EmberLister *self, const EmberEventRow *row)
{
  EmberEventList *list = self->list;

  if (self->is_full
      && compare_rows (row, ember_event_list_get_row (list, self->options->max_rows - 1), list) >= 0)
    list->n_left_out++;
  else
    g_array_append_vals (list->rows, row, 1);

  if (list->rows->len / 2 > self->options->max_rows)
    sort_and_cut (self);
}

gboolean
ember_lister_finds (const EmberLister *self, const char *text)
{
  return self->options->search == NULL || ember_search_test (self->options->search, text, self->job);
}

static const EmberEventColumn *
get_usual_sort (EmberListKind kind)
{
  static const char *const ids[EMBER_N_LISTS] = {
    [EMBER_LIST_MARKER_NAMES] = "total",  [EMBER_LIST_MARKERS] = "duration", [EMBER_LIST_COUNTERS] = "name",
    [EMBER_LIST_COUNTER_VALUES] = "time", [EMBER_LIST_LABELS] = "total",
  };

  return ember_event_columns_find (kind, ids[kind], NULL);
}

EmberEventList *
ember_event_list_new (EmberAnalyzer *analyzer, const EmberQuery *query, const EmberEventListOptions *options,
                      EmberJob *job, GError **error)
{
  g_autoptr (EmberEventList) self = g_new0 (EmberEventList, 1);
  EmberProfile *loaded = ember_analyzer_get_profile (analyzer);
  g_autofree guint8 *chosen = ember_query_choose_threads (query, loaded);
  EmberLister lister = { self, NULL, query, options, chosen, job };

  self->kind = options->kind;
  self->rows = g_array_new (FALSE, FALSE, sizeof (EmberEventRow));
  self->sort = options->sort != NULL ? options->sort : get_usual_sort (options->kind);
  self->is_descending = (self->sort->field > EMBER_FIELD_START) != (options->reverse != FALSE);

  if (!ember_query_check (query, loaded, error) || !ember_query_check_label_key (options->key, loaded, error))
    return NULL;

  lister.profile = self->profile = options->kind == EMBER_LIST_LABELS
                                       ? ember_analyzer_dup_profile (analyzer, query, job, error)
                                       : ember_profile_ref (loaded);
  if (self->profile == NULL)
    return NULL;
  self->metric = &self->profile->metrics[ember_query_find_metric (query, self->profile)];

  if (options->kind == EMBER_LIST_LABELS)
    ember_lister_add_labels (&lister);
  else if (options->kind == EMBER_LIST_MARKERS || options->kind == EMBER_LIST_MARKER_NAMES)
    ember_lister_add_markers (&lister);
  else
    ember_lister_add_counters (&lister);

  sort_and_cut (&lister);
  return ember_job_check (job, error) ? g_steal_pointer (&self) : NULL;
}

void
ember_event_list_free (EmberEventList *self)
{
  g_clear_pointer (&self->profile, ember_profile_unref);
  g_array_unref (self->rows);
  g_free (self);
}
