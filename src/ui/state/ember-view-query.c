/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shorthands that change one part of the view's query. */

#include "ember-view.h"

static EmberQuery *
copy_query (EmberView *self)
{
  return ember_query_copy (ember_view_get_query (self));
}

void
ember_view_set_range (EmberView *self, EmberRange range)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  query->range = range;
  ember_view_set_query (self, query);
}

void
ember_view_set_range_between (EmberView *self, gint64 a_ns, gint64 b_ns)
{
  const EmberProfile *profile = ember_view_get_profile (self);
  gint64 duration_ns = profile != NULL ? profile->end_ns - profile->start_ns : 0;
  EmberRange range = { CLAMP (MIN (a_ns, b_ns), 0, duration_ns), CLAMP (MAX (a_ns, b_ns), 0, duration_ns) };

  if (range.start_ns == range.end_ns)
    return;

  /* A half-open range up to the last instant would leave out the last sample. */
  if (range.end_ns == duration_ns)
    range.end_ns = EMBER_RANGE_OPEN_END;

  ember_view_set_range (self, range);
}

void
ember_view_set_chosen_threads (EmberView *self, const guint8 *chosen)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  if (chosen != NULL)
    ember_query_set_chosen_threads (query, ember_view_get_profile (self), chosen);
  else
    ember_query_set_threads (query, NULL);

  ember_view_set_query (self, query);
}

void
ember_view_set_metric (EmberView *self, const char *metric)
{
  g_autoptr (EmberQuery) query = copy_query (self);
  const EmberProfile *profile = ember_view_get_profile (self);

  ember_query_set_metric (query, metric);
  if (profile != NULL)
    {
      /* The new metric may know nothing of states. */
      ember_query_fit (query, profile);
      if (!query->graft && ember_query_find_metric (query, profile) == 0)
        ember_query_set_metric (query, NULL);
    }

  ember_view_set_query (self, query);
}

void
ember_view_set_cpu (EmberView *self, EmberCpuFilter cpu)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  query->cpu = cpu;
  ember_view_set_query (self, query);
}

void
ember_view_set_grouping (EmberView *self, EmberGrouping grouping)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  query->grouping = grouping;
  ember_view_set_query (self, query);
}

void
ember_view_set_by (EmberView *self, EmberBy by)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  query->by = by;
  ember_view_set_query (self, query);
}

void
ember_view_set_bottom_up (EmberView *self, gboolean bottom_up)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  query->bottom_up = bottom_up;
  ember_view_set_query (self, query);
}

void
ember_view_set_graft (EmberView *self, gboolean graft)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  query->graft = graft;
  ember_view_set_query (self, query);
}

void
ember_view_add_filter (EmberView *self, EmberFilterKind kind, const char *argument)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  if (query->filters->len > 0)
    {
      const EmberFilter *last = &g_array_index (query->filters, EmberFilter, query->filters->len - 1);

      if (last->kind == kind && g_strcmp0 (last->argument, argument) == 0)
        return;
    }

  ember_query_add_filter (query, kind, argument);
  ember_view_set_query (self, query);
}

void
ember_view_remove_filter (EmberView *self, guint index)
{
  g_autoptr (EmberQuery) query = copy_query (self);

  g_return_if_fail (index < query->filters->len);

  g_array_remove_index (query->filters, index);
  ember_view_set_query (self, query);
}
