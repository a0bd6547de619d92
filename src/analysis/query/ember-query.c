/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-query.h"

#include "ember-strv.h"

static void
filter_clear (gpointer data)
{
  g_free (((EmberFilter *) data)->argument);
}

GArray *
ember_filters_new (void)
{
  GArray *filters = g_array_new (FALSE, FALSE, sizeof (EmberFilter));

  g_array_set_clear_func (filters, filter_clear);
  return filters;
}

void
ember_filters_add (GArray *filters, EmberFilterKind kind, const char *argument)
{
  EmberFilter filter = { kind, argument != NULL ? g_utf8_make_valid (argument, -1) : NULL };

  g_array_append_val (filters, filter);
}

void
ember_filters_add_all (GArray *filters, const GArray *others)
{
  for (guint i = 0; i < others->len; i++)
    ember_filters_add (filters, g_array_index (others, EmberFilter, i).kind,
                       g_array_index (others, EmberFilter, i).argument);
}

EmberQuery *
ember_query_new (void)
{
  EmberQuery *self = g_new0 (EmberQuery, 1);

  self->range = EMBER_RANGE_ALL;
  self->filters = ember_filters_new ();
  return self;
}

EmberQuery *
ember_query_copy (const EmberQuery *self)
{
  EmberQuery *copy = g_memdup2 (self, sizeof *self);

  copy->threads = g_strdupv (self->threads);
  copy->metric = g_strdup (self->metric);
  copy->labels = g_strdupv (self->labels);
  copy->markers = g_strdupv (self->markers);
  copy->split_by = g_strdup (self->split_by);
  copy->idle_patterns = g_strdupv (self->idle_patterns);
  copy->own_patterns = g_strdupv (self->own_patterns);
  copy->library_patterns = g_strdupv (self->library_patterns);
  copy->filters = ember_filters_new ();
  ember_filters_add_all (copy->filters, self->filters);
  return copy;
}

void
ember_query_free (EmberQuery *self)
{
  g_strfreev (self->threads);
  g_free (self->metric);
  g_strfreev (self->labels);
  g_strfreev (self->markers);
  g_free (self->split_by);
  g_strfreev (self->idle_patterns);
  g_strfreev (self->own_patterns);
  g_strfreev (self->library_patterns);
  g_array_unref (self->filters);
  g_free (self);
}

gboolean
ember_filters_equal (const GArray *a, const GArray *b)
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
have_same_rules (const EmberQuery *a, const EmberQuery *b)
{
  return !a->hide_idle == !b->hide_idle && !a->hide_scheduler == !b->hide_scheduler
         && !a->own_code == !b->own_code && ember_strv_equal (a->idle_patterns, b->idle_patterns)
         && ember_strv_equal (a->own_patterns, b->own_patterns)
         && ember_strv_equal (a->library_patterns, b->library_patterns);
}

static gboolean
use_events_alike (const EmberQuery *a, const EmberQuery *b)
{
  return ember_strv_equal (a->labels, b->labels) && ember_strv_equal (a->markers, b->markers)
         && !a->takes_rest == !b->takes_rest && !a->follow_waits == !b->follow_waits
         && g_strcmp0 (a->split_by, b->split_by) == 0;
}

gboolean
ember_query_equal (const EmberQuery *a, const EmberQuery *b)
{
  return ember_range_equal (a->range, b->range) && a->cpu == b->cpu && a->grouping == b->grouping
         && a->by == b->by && !a->bottom_up == !b->bottom_up && !a->graft == !b->graft
         && g_strcmp0 (a->metric, b->metric) == 0 && ember_strv_equal (a->threads, b->threads)
         && ember_filters_equal (a->filters, b->filters) && have_same_rules (a, b) && use_events_alike (a, b);
}

void
ember_query_set_metric (EmberQuery *self, const char *metric)
{
  ember_str_set (&self->metric, metric);
}

guint32
ember_query_find_metric (const EmberQuery *self, const EmberProfile *profile)
{
  if (self->metric != NULL)
    return ember_profile_find_metric (profile, self->metric);

  /* Grafting shows samples, which are not the default beside calls. */
  for (guint32 i = 0; self->graft && i < profile->n_metrics; i++)
    if (!profile->metrics[i].has_calls)
      return i;

  return 0;
}

void
ember_query_set_threads (EmberQuery *self, const char *const *threads)
{
  ember_strv_set (&self->threads, threads);
}

void
ember_query_add_filter (EmberQuery *self, EmberFilterKind kind, const char *argument)
{
  ember_filters_add (self->filters, kind, argument);
}

void
ember_query_ask_for_samples (EmberQuery *self)
{
  ember_query_set_metric (self, NULL);
  self->graft = TRUE;
  self->cpu = EMBER_CPU_ANY;
}
