/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of the lists of markers and of counters. */

#include "ember-event-list-private.h"

#include "ember-counter-index.h"
#include "ember-label-filter.h"

#define ITEMS_PER_POLL 16384

static gboolean
is_chosen (const EmberLister *self, const EmberOwner *owner)
{
  return self->query->threads == NULL || (owner->thread != EMBER_NONE && self->chosen[owner->thread]);
}

/* Rows are found by their name, and their value or unit. */
static GHashTable *
groups_new (void)
{
  return g_hash_table_new_full (ember_label_hash, ember_label_equal, g_free, g_free);
}

static EmberEventRow *
ensure_group (GHashTable *groups, const EmberEventRow *member)
{
  const char *detail = member->unit != NULL ? member->unit : member->value;
  EmberLabel key = { member->name, detail != NULL ? detail : "" };
  EmberEventRow *group = g_hash_table_lookup (groups, &key);

  if (group == NULL)
    {
      group = g_new0 (EmberEventRow, 1);
      *group = (EmberEventRow){ .name = member->name, .value = member->value, .unit = member->unit };
      g_hash_table_insert (groups, g_memdup2 (&key, sizeof key), group);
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

typedef enum
{
  NAME_UNSEEN,
  NAME_LEFT_OUT, /* by the query's markers */
  NAME_KEPT,
  NAME_FOUND, /* by the search too */
} NameVerdict;

typedef struct
{
  EmberLister *lister;
  EmberRange range; /* on the tracks' clock */
  const EmberLabelFilter *filter;
  guint8 *verdicts;        /* NameVerdict, by string */
  EmberEventRow **by_name; /* by string: the group of those that are not split, or NULL */
  GHashTable *groups;
} MarkerLister;

static gboolean
is_listed (const MarkerLister *self, const EmberMarker *marker)
{
  const EmberLister *lister = self->lister;
  const EmberQuery *query = lister->query;
  guint8 *verdict = &self->verdicts[marker->name];

  if (*verdict == NAME_UNSEEN)
    {
      const char *name = ember_profile_get_string (lister->profile, marker->name);

      *verdict = ember_lister_finds (lister, name) ? NAME_FOUND : NAME_KEPT;
      if (query->markers != NULL && !g_strv_contains ((const char *const *) query->markers, name))
        *verdict = NAME_LEFT_OUT;
    }

  return *verdict != NAME_LEFT_OUT && ember_label_filter_test (self->filter, marker->labels)
         && (*verdict == NAME_FOUND
             || ember_search_test_labels (lister->options->search, marker->labels, lister->job));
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
  EmberEventRow *group = &row;

  if (lister->options->kind == EMBER_LIST_MARKER_NAMES)
    {
      group = row.value == NULL ? self->by_name[marker->name] : NULL;
      if (group == NULL)
        group = ensure_group (self->groups, &row);
      if (row.value == NULL)
        self->by_name[marker->name] = group;
    }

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
  g_autofree guint8 *verdicts = g_new0 (guint8, n_strings);
  g_autofree EmberEventRow **by_name = g_new0 (EmberEventRow *, n_strings);
  MarkerLister markers = { self,    ember_range_to_clock (self->query->range, self->profile),
                           filter,  verdicts,
                           by_name, groups };

  for (const EmberMarkerTrack *track = events->marker_tracks;
       track < events->marker_tracks + events->n_marker_tracks; track++)
    {
      gsize end = is_chosen (self, &track->owner) ? ember_marker_track_find (track, markers.range.end_ns) : 0;

      for (gsize i = 0; i < end; i++)
        {
          const EmberMarker *marker = &track->markers[i];

          if (i % ITEMS_PER_POLL == 0 && !ember_job_poll (self->job))
            return;
          if ((marker->end_ns > markers.range.start_ns || marker->start_ns >= markers.range.start_ns)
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

      if (i % ITEMS_PER_POLL == 0 && !ember_job_poll (self->job))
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
    if (!is_chosen (self, &events->counters[i].owner) || !ember_lister_finds (self, events->counters[i].name))
      continue;
    else if (self->options->kind == EMBER_LIST_COUNTER_VALUES)
      add_values (self, &events->counters[i]);
    else
      add_to_group (self, groups, i);
  add_groups (self, groups);
}
