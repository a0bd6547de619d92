/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-query.h"

static void
filter_clear (gpointer data)
{
  g_free (((EmberFilter *) data)->argument);
}

EmberQuery *
ember_query_new (void)
{
  EmberQuery *self = g_new0 (EmberQuery, 1);

  self->range = EMBER_RANGE_ALL;
  self->filters = g_array_new (FALSE, FALSE, sizeof (EmberFilter));
  g_array_set_clear_func (self->filters, filter_clear);

  return self;
}

EmberQuery *
ember_query_copy (const EmberQuery *self)
{
  EmberQuery *copy = ember_query_new ();
  GArray *filters = copy->filters;

  *copy = *self;
  copy->threads = g_strdupv (self->threads);
  copy->metric = g_strdup (self->metric);
  copy->filters = filters;

  for (guint i = 0; i < self->filters->len; i++)
    {
      const EmberFilter *filter = &g_array_index (self->filters, EmberFilter, i);

      ember_query_add_filter (copy, filter->kind, filter->argument);
    }

  return copy;
}

void
ember_query_free (EmberQuery *self)
{
  g_strfreev (self->threads);
  g_free (self->metric);
  g_array_unref (self->filters);
  g_free (self);
}

static gboolean
filters_equal (const GArray *a, const GArray *b)
{
  if (a->len != b->len)
    return FALSE;

  for (guint i = 0; i < a->len; i++)
    {
      const EmberFilter *left = &g_array_index (a, EmberFilter, i);
      const EmberFilter *right = &g_array_index (b, EmberFilter, i);

      if (left->kind != right->kind || g_strcmp0 (left->argument, right->argument) != 0)
        return FALSE;
    }

  return TRUE;
}

static gboolean
threads_equal (GStrv a, GStrv b)
{
  return a == NULL || b == NULL ? a == b : g_strv_equal ((const char *const *) a, (const char *const *) b);
}

gboolean
ember_query_equal (const EmberQuery *a, const EmberQuery *b)
{
  return ember_range_equal (a->range, b->range) && a->cpu == b->cpu && a->grouping == b->grouping
         && a->by == b->by && !a->bottom_up == !b->bottom_up && !a->graft == !b->graft
         && g_strcmp0 (a->metric, b->metric) == 0 && threads_equal (a->threads, b->threads)
         && filters_equal (a->filters, b->filters);
}

void
ember_query_set_metric (EmberQuery *self, const char *metric)
{
  g_autofree char *old = self->metric;

  self->metric = g_strdup (metric);
}

void
ember_query_set_threads (EmberQuery *self, const char *const *threads)
{
  g_auto (GStrv) old = self->threads;

  self->threads = threads != NULL && threads[0] != NULL ? g_strdupv ((GStrv) threads) : NULL;
}

void
ember_query_add_thread (EmberQuery *self, const char *thread)
{
  guint length = self->threads != NULL ? g_strv_length (self->threads) : 0;

  self->threads = g_renew (char *, self->threads, length + 2);
  self->threads[length] = g_strdup (thread);
  self->threads[length + 1] = NULL;
}

void
ember_query_add_filter (EmberQuery *self, EmberFilterKind kind, const char *argument)
{
  EmberFilter filter = { kind, argument != NULL ? g_utf8_make_valid (argument, -1) : NULL };

  g_array_append_val (self->filters, filter);
}
