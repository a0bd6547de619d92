/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sorts the markers, counters, flows and schedules, and hands them to the profile. */

#include "ember-builder-private.h"

#include "ember-numbers.h"
#include "ember-sort.h"

static EmberEventList *
get_list (GArray *lists, guint index)
{
  return &g_array_index (lists, EmberEventList, index);
}

static void
mark_owners (GArray *lists, gboolean *is_used)
{
  for (guint i = 0; i < lists->len; i++)
    if (get_list (lists, i)->n_items > 0 && get_list (lists, i)->owner.thread != EMBER_NONE)
      is_used[get_list (lists, i)->owner.thread] = TRUE;
}

static gboolean
are_all_used (const gboolean *is_used, guint n_threads)
{
  for (guint i = 0; i < n_threads; i++)
    if (!is_used[i])
      return FALSE;

  return TRUE;
}

void
ember_builder_mark_threads_with_events (EmberBuilder *self, gboolean *is_used)
{
  EmberEventLists *events = &self->events;
  const EmberFlow *flows = events->flows.items.data;

  mark_owners (events->markers, is_used);
  mark_owners (events->counters, is_used);
  for (gsize i = 0; i < events->flows.n_items; i++)
    is_used[flows[i].from_thread] = is_used[flows[i].to_thread] = TRUE;

  /* A system trace has millions of changes of state. */
  if (are_all_used (is_used, self->store->threads->len))
    return;

  for (guint thread = 0; thread < events->schedules->len; thread++)
    {
      const EmberEventList *list = get_list (events->schedules, thread);
      const EmberStateChange *changes = list->items.data;

      for (gsize i = 0; i < list->n_items; i++)
        if (changes[i].waker < EMBER_WAKER_INTERRUPT)
          is_used[changes[i].waker] = TRUE;
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static int
compare_markers (gconstpointer a, gconstpointer b)
{
  const EmberMarker *left = a;
  const EmberMarker *right = b;

  return left->start_ns != right->start_ns ? EMBER_COMPARE (left->start_ns, right->start_ns)
                                           : EMBER_COMPARE (right->end_ns, left->end_ns);
}

static int
compare_flows (gconstpointer a, gconstpointer b)
{
  const EmberFlow *left = a;
  const EmberFlow *right = b;

  return left->from_thread != right->from_thread ? EMBER_COMPARE (left->from_thread, right->from_thread)
                                                 : EMBER_COMPARE (left->from_ns, right->from_ns);
}

/* The sort is stable, and may need room for a copy. */
static gpointer
adopt_sorted (EmberBuilder *self, EmberEventList *list, gsize size, GCompareFunc compare)
{
  if (!list->is_sorted && ember_job_reserve (self->job, list->n_items * size))
    ember_sort (list->items.data, list->n_items, size, compare, self->job);

  return ember_profile_store_adopt (self->store, &list->items, list->n_items * size);
}

typedef struct
{
  EmberBuilder *builder;
  EmberEvents *events;
  const guint32 *thread_map;
  gboolean is_renumbered;    /* some thread has another index now */
  GHashTable *process_names; /* by id */
} Adopter;

static EmberOwner
resolve_owner (const Adopter *self, EmberOwner owner)
{
  const char *name = g_hash_table_lookup (self->process_names, owner.process_id);

  if (owner.thread != EMBER_NONE)
    {
      guint32 index = self->thread_map[owner.thread];
      const EmberThread *thread = &g_array_index (self->builder->store->threads, EmberThread, index);

      return (EmberOwner){ index, thread->process_id, thread->process_name };
    }

  if (*owner.process_name == '\0' && *owner.process_id != '\0' && name != NULL)
    owner.process_name = name;
  return owner;
}

static void
include_times (EmberEventLists *lists, gint64 first_ns, gint64 last_ns)
{
  lists->first_ns = MIN (lists->first_ns, first_ns);
  lists->last_ns = MAX (lists->last_ns, last_ns);
}

static void
adopt_markers (const Adopter *self)
{
  EmberEventLists *lists = &self->builder->events;
  EmberMarkerTrack *tracks =
      ember_profile_store_allocate (self->builder->store, lists->markers->len * sizeof *tracks);

  self->events->marker_tracks = tracks;
  for (guint i = 0; i < lists->markers->len; i++)
    {
      EmberEventList *list = get_list (lists->markers, i);
      const EmberMarker *markers;

      if (list->n_items == 0)
        continue;

      markers = adopt_sorted (self->builder, list, sizeof *markers, compare_markers);
      tracks[self->events->n_marker_tracks++] =
          (EmberMarkerTrack){ resolve_owner (self, list->owner), list->name, markers, list->n_items };
      for (gsize k = 0; k < list->n_items; k++)
        {
          include_times (lists, markers[k].start_ns, markers[k].end_ns);
          lists->has_labels |= markers[k].labels != NULL;
        }
    }
}

static void
adopt_counters (const Adopter *self)
{
  EmberEventLists *lists = &self->builder->events;
  EmberCounter *counters =
      ember_profile_store_allocate (self->builder->store, lists->counters->len * sizeof *counters);

  self->events->counters = counters;
  for (guint i = 0; i < lists->counters->len; i++)
    {
      EmberEventList *list = get_list (lists->counters, i);
      const EmberCounterValue *values;

      if (list->n_items == 0)
        continue;

      values = adopt_sorted (self->builder, list, sizeof *values, compare_times);
      counters[self->events->n_counters++] =
          (EmberCounter){ resolve_owner (self, list->owner), list->name, list->unit, values, list->n_items };
      include_times (lists, values[0].time_ns, values[list->n_items - 1].time_ns);
    }
}

static void
adopt_flows (const Adopter *self)
{
  EmberEventList *list = &self->builder->events.flows;
  EmberFlow *flows = adopt_sorted (self->builder, list, sizeof *flows, compare_flows);

  for (gsize i = 0; i < list->n_items; i++)
    {
      flows[i].from_thread = self->thread_map[flows[i].from_thread];
      flows[i].to_thread = self->thread_map[flows[i].to_thread];
    }
  self->events->flows = flows;
  self->events->n_flows = list->n_items;
}

static void
adopt_schedules (const Adopter *self)
{
  GArray *lists = self->builder->events.schedules;
  EmberSchedule *schedules = ember_profile_store_allocate (
      self->builder->store, self->builder->store->threads->len * sizeof *schedules);

  self->events->schedules = schedules;
  for (guint thread = 0; thread < lists->len; thread++)
    {
      EmberEventList *list = get_list (lists, thread);
      EmberStateChange *changes;

      if (self->thread_map[thread] == EMBER_NONE)
        continue;

      changes = adopt_sorted (self->builder, list, sizeof *changes, compare_times);
      for (gsize i = 0; self->is_renumbered && i < list->n_items; i++)
        if (changes[i].waker < EMBER_WAKER_INTERRUPT)
          changes[i].waker = self->thread_map[changes[i].waker];
      schedules[self->thread_map[thread]] = (EmberSchedule){ changes, list->n_items };
    }
}

void
ember_builder_adopt_events (EmberBuilder *self, const guint32 *thread_map)
{
  g_autoptr (GHashTable) process_names = g_hash_table_new (NULL, NULL);
  guint n_threads = self->store->threads->len;
  gboolean is_renumbered = n_threads > 0 && thread_map[n_threads - 1] != n_threads - 1;
  Adopter adopter = { self, &self->store->public.events, thread_map, is_renumbered, process_names };

  /* The profile's text is interned, so ids can be told apart by their addresses. */
  for (guint i = 0; i < n_threads; i++)
    {
      const EmberThread *thread = &g_array_index (self->store->threads, EmberThread, i);

      g_hash_table_insert (process_names, (gpointer) thread->process_id, (gpointer) thread->process_name);
    }

  self->events.first_ns = G_MAXINT64;
  self->events.last_ns = G_MININT64;
  adopt_markers (&adopter);
  adopt_counters (&adopter);
  adopt_flows (&adopter);
  if (self->events.has_wakeups)
    adopt_schedules (&adopter);
}
