/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of the lists of markers and of counters. */

#include "ember-event-list-private.h"

#include "ember-counter-index.h"
#include "ember-label-filter.h"

static gboolean
is_chosen (const EmberLister *self, const EmberOwner *owner)
{
  return self->query->threads == NULL || (owner->thread != EMBER_NONE && self->chosen[owner->thread]);
}

static guint
group_hash (gconstpointer group)
{
  const EmberEventRow *self = group;

  return g_str_hash (self->name) * 31 + (self->value != NULL ? g_str_hash (self->value) : 0);
}

static gboolean
group_equal (gconstpointer a, gconstpointer b)
{
  const EmberEventRow *left = a;
  const EmberEventRow *right = b;

  return g_str_equal (left->name, right->name) && g_strcmp0 (left->value, right->value) == 0
         && g_strcmp0 (left->unit, right->unit) == 0;
}

/* A set of rows that each stand for all of one name, value and unit. */
static GHashTable *
groups_new (void)
{
  return g_hash_table_new_full (group_hash, group_equal, g_free, NULL);
}

static EmberEventRow *
ensure_group (GHashTable *groups, const EmberEventRow *member)
{
  EmberEventRow *group = g_hash_table_lookup (groups, member);

  if (group == NULL)
    {
      group = g_new (EmberEventRow, 1);
      *group = (EmberEventRow){ .name = member->name, .value = member->value, .unit = member->unit };
      g_hash_table_add (groups, group);
    }
  return group;
}

static void
add_groups (EmberLister *self, GHashTable *groups)
{
  GHashTableIter iter;
  gpointer row;

  g_hash_table_iter_init (&iter, groups);
  while (g_hash_table_iter_next (&iter, NULL, &row))
    ember_lister_add (self, row);
}

/* What is known of a marker's name. */
enum
{
  NAME_IS_TESTED = 1 << 0,
  NAME_IS_CHOSEN = 1 << 1, /* by the query's markers */
  NAME_IS_FOUND = 1 << 2,  /* by the search */
};

typedef struct
{
  EmberLister *lister;
  EmberRange range; /* on the tracks' clock */
  const EmberLabelFilter *filter;
  guint8 *name_flags;      /* by string */
  EmberEventRow **by_name; /* by string: the group of those that are not split, or NULL */
  GHashTable *groups;
} MarkerLister;

static gboolean
is_listed (const MarkerLister *self, const EmberMarker *marker)
{
  const EmberLister *lister = self->lister;
  const EmberQuery *query = lister->query;
  guint8 *flags = &self->name_flags[marker->name];
  gboolean is_wanted;

  if (*flags == 0)
    {
      const char *name = ember_profile_get_string (lister->profile, marker->name);

      *flags = NAME_IS_TESTED | (ember_lister_finds (lister, name) ? NAME_IS_FOUND : 0);
      if (query->markers == NULL || g_strv_contains ((const char *const *) query->markers, name))
        *flags |= NAME_IS_CHOSEN;
    }

  is_wanted = (*flags & NAME_IS_CHOSEN) && ember_label_filter_test (self->filter, marker->labels);
  return (query->takes_rest ? !is_wanted : is_wanted)
         && ((*flags & NAME_IS_FOUND)
             || ember_search_test_labels (lister->options->search, marker->labels, lister->job));
}

/* Most markers are not split, and find their group without a hash of their name. */
static EmberEventRow *
ensure_marker_group (const MarkerLister *self, EmberStringId name, const EmberEventRow *row)
{
  if (row->value != NULL)
    return ensure_group (self->groups, row);

  if (self->by_name[name] == NULL)
    self->by_name[name] = ensure_group (self->groups, row);
  return self->by_name[name];
}

static void
add_marker (const MarkerLister *self, const EmberMarkerTrack *track, const EmberMarker *marker)
{
  EmberLister *lister = self->lister;
  gint64 start_ns = MAX (marker->start_ns, self->range.start_ns);
  gint64 length_ns = MIN (marker->end_ns, self->range.end_ns) - start_ns;
  EmberEventRow row = {
    .name = ember_profile_get_string (lister->profile, marker->name),
    .value =
        lister->query->split_by != NULL ? ember_labels_get (marker->labels, lister->query->split_by) : NULL,
    .owner = &track->owner,
    .labels = marker->labels,
  };
  EmberEventRow *group = lister->options->kind == EMBER_LIST_MARKER_NAMES
                             ? ensure_marker_group (self, marker->name, &row)
                             : &row;

  if (group->count == 0 || length_ns > group->max)
    group->start_ns = start_ns - lister->profile->start_ns;
  group->is_unfinished |= marker->is_unfinished && marker->end_ns <= self->range.end_ns;
  ember_event_row_count (group, length_ns);

  if (group == &row)
    ember_lister_add (lister, &row);
}

void
ember_lister_add_markers (EmberLister *self)
{
  const EmberEvents *events = &self->profile->events;
  gsize n_strings = ember_strings_get_count (self->profile->strings);
  g_autoptr (EmberLabelFilter) filter = ember_label_filter_new (self->query->labels);
  g_autoptr (GHashTable) groups = groups_new ();
  g_autofree guint8 *name_flags = g_new0 (guint8, n_strings);
  g_autofree EmberEventRow **by_name = g_new0 (EmberEventRow *, n_strings);
  EmberRange range = ember_range_to_clock (self->query->range, self->profile);
  MarkerLister markers = { self, range, filter, name_flags, by_name, groups };

  for (const EmberMarkerTrack *track = events->marker_tracks;
       track < events->marker_tracks + events->n_marker_tracks; track++)
    {
      gsize end = is_chosen (self, &track->owner) ? ember_marker_track_find (track, range.end_ns) : 0;

      for (gsize i = 0; i < end; i++)
        {
          const EmberMarker *marker = &track->markers[i];

          if (i % EMBER_LISTER_ITEMS_PER_POLL == 0 && !ember_job_poll (self->job))
            return;
          if ((marker->end_ns > range.start_ns || marker->start_ns >= range.start_ns)
              && is_listed (&markers, marker))
            add_marker (&markers, track, marker);
        }
    }
  add_groups (self, groups);
}

static void
add_values (EmberLister *self, const EmberCounter *counter)
{
  EmberRange range = ember_range_to_clock (self->query->range, self->profile);
  gsize end = ember_counter_find (counter, range.end_ns);

  for (gsize i = ember_counter_find (counter, range.start_ns); i < end; i++)
    {
      EmberEventRow row = { .name = counter->name,
                            .unit = counter->unit,
                            .owner = &counter->owner,
                            .start_ns = counter->values[i].time_ns - self->profile->start_ns };

      if (i % EMBER_LISTER_ITEMS_PER_POLL == 0 && !ember_job_poll (self->job))
        return;
      ember_event_row_count (&row, counter->values[i].value);
      ember_lister_add (self, &row);
    }
}

static void
add_to_group (const EmberLister *self, GHashTable *groups, guint32 index)
{
  const EmberCounter *counter = &self->profile->events.counters[index];
  EmberCounterStats stats =
      ember_counter_index_sum_range (ember_counter_index_get (self->profile), index, self->query->range);
  EmberEventRow *group;

  if (stats.count == 0)
    return;

  group = ensure_group (groups, &(EmberEventRow){ .name = counter->name, .unit = counter->unit });
  group->min = group->count > 0 ? MIN (group->min, stats.min) : stats.min;
  group->max = group->count > 0 ? MAX (group->max, stats.max) : stats.max;
  group->total += stats.sum;
  group->count += stats.count;
}

void
ember_lister_add_counters (EmberLister *self)
{
  const EmberEvents *events = &self->profile->events;
  g_autoptr (GHashTable) groups = groups_new ();

  for (guint32 i = 0; i < events->n_counters; i++)
    {
      const EmberCounter *counter = &events->counters[i];

      if (!is_chosen (self, &counter->owner) || !ember_lister_finds (self, counter->name))
        continue;

      if (self->options->kind == EMBER_LIST_COUNTER_VALUES)
        add_values (self, counter);
      else
        add_to_group (self, groups, i);
    }
  add_groups (self, groups);
}
