/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-event-writer.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "ember-builder-private.h"

#define POLL_EVERY_ITEMS 65536

static void
list_clear (gpointer data)
{
  ember_buffer_clear (&((EmberEventList *) data)->items);
}

static GArray *
new_lists (void)
{
  GArray *lists = g_array_new (FALSE, TRUE, sizeof (EmberEventList));

  g_array_set_clear_func (lists, list_clear);
  return lists;
}

void
ember_event_lists_init (EmberEventLists *self)
{
  self->markers = new_lists ();
  self->counters = new_lists ();
  self->schedules = new_lists ();
  self->ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

void
ember_event_lists_clear (EmberEventLists *self)
{
  g_array_unref (self->markers);
  g_array_unref (self->counters);
  g_array_unref (self->schedules);
  g_hash_table_unref (self->ids);
  list_clear (&self->flows);
}

static inline void
append (EmberBuilder *self, EmberEventList *list, gconstpointer item, gsize size)
{
  if (++self->events.n_items % POLL_EVERY_ITEMS == 0)
    self->events.has_stopped = !ember_job_poll (self->job);
  if (self->events.has_stopped)
    return;

  memcpy ((char *) ember_buffer_ensure (&list->items, (list->n_items + 1) * size) + list->n_items * size,
          item, size);
  list->n_items++;
  list->is_sorted = FALSE;
}

static guint32
ensure_list (EmberBuilder *self, GArray *lists, const EmberOwner *owner, const char *name, const char *unit)
{
  EmberProfileStore *store = self->store;
  const char *process_id = ember_profile_store_keep (store, owner->process_id);
  const char *kept_name = ember_profile_store_keep (store, name);
  g_autofree char *key = g_strdup_printf ("%d %u %u %p %p", lists == self->events.markers, self->n_parts,
                                          owner->thread, (gpointer) process_id, (gpointer) kept_name);
  gpointer known;

  if (g_hash_table_lookup_extended (self->events.ids, key, NULL, &known))
    return GPOINTER_TO_UINT (known);

  if (lists->len == EMBER_MAX_THREADS)
    {
      ember_job_fail (self->job, EMBER_ERROR_LIMIT,
                      _ ("There are more counters or lanes of markers than the limit of %u"),
                      EMBER_MAX_THREADS);
      return 0;
    }

  g_hash_table_insert (self->events.ids, g_steal_pointer (&key), GUINT_TO_POINTER (lists->len));
  g_array_append_vals (
      lists,
      &(EmberEventList){
          .owner = { owner->thread, process_id, ember_profile_store_keep (store, owner->process_name) },
          .name = kept_name,
          .unit = ember_profile_store_keep (store, unit),
      },
      1);
  return lists->len - 1;
}

guint32
ember_builder_add_marker_track (EmberBuilder *self, const EmberOwner *owner, const char *title)
{
  return ensure_list (self, self->events.markers, owner, title, NULL);
}

guint32
ember_builder_add_counter (EmberBuilder *self, const EmberOwner *owner, const char *name, const char *unit)
{
  return ensure_list (self, self->events.counters, owner, name != NULL && *name != '\0' ? name : "[unknown]",
                      unit);
}

void
ember_builder_add_marker (EmberBuilder *self, guint32 track, const EmberMarker *marker)
{
  EmberMarker checked = *marker;

  checked.start_ns = ember_track_builder_check_time (self->job, marker->start_ns);
  checked.end_ns = ember_track_builder_check_time (self->job, marker->end_ns);
  checked.end_ns = MAX (checked.start_ns, checked.end_ns);
  if (checked.name == 0)
    checked.name = ember_builder_add_string (self, "[unknown]", -1);
  append (self, &g_array_index (self->events.markers, EmberEventList, track), &checked, sizeof checked);
}

void
ember_builder_add_counter_value (EmberBuilder *self, guint32 counter, gint64 time_ns, double value)
{
  EmberCounterValue checked = { ember_track_builder_check_time (self->job, time_ns), value };

  if (isfinite (value))
    append (self, &g_array_index (self->events.counters, EmberEventList, counter), &checked, sizeof checked);
  else
    ember_builder_count_repairs (self, EMBER_REPAIR_DROPPED, 1);
}

void
ember_builder_add_flow (EmberBuilder *self, const EmberFlow *flow)
{
  EmberFlow checked = *flow;

  checked.from_ns = ember_track_builder_check_time (self->job, flow->from_ns);
  checked.to_ns = ember_track_builder_check_time (self->job, flow->to_ns);
  append (self, &self->events.flows, &checked, sizeof checked);
}

static EmberEventList *
ensure_schedule (EmberBuilder *self, guint32 thread)
{
  if (thread >= self->events.schedules->len)
    g_array_set_size (self->events.schedules, thread + 1);

  return &g_array_index (self->events.schedules, EmberEventList, thread);
}

void
ember_builder_add_state_change (EmberBuilder *self, guint32 thread, const EmberStateChange *change)
{
  EmberStateChange checked = *change;

  checked.time_ns = ember_track_builder_check_time (self->job, change->time_ns);
  if (checked.waker == thread)
    checked.waker = EMBER_NONE;
  self->events.has_wakeups |= checked.waker != EMBER_NONE;
  append (self, ensure_schedule (self, thread), &checked, sizeof checked);
}

void
ember_builder_take_schedule (EmberBuilder *self, guint32 thread, EmberBuffer *changes, gsize n_changes)
{
  EmberEventList *list = ensure_schedule (self, thread);

  g_return_if_fail (list->items.data == NULL);

  for (gsize i = 0; i < n_changes && !self->events.has_wakeups; i++)
    self->events.has_wakeups = ((const EmberStateChange *) changes->data)[i].waker != EMBER_NONE;

  ember_buffer_trim (changes, n_changes * sizeof (EmberStateChange));
  list->items = *changes;
  list->n_items = n_changes;
  list->is_sorted = TRUE;
  *changes = (EmberBuffer){ 0 };
}

EmberSchedule
ember_builder_get_schedule (EmberBuilder *self, guint32 thread)
{
  const EmberEventList *list;

  if (thread >= self->events.schedules->len)
    return (EmberSchedule){ 0 };

  list = &g_array_index (self->events.schedules, EmberEventList, thread);
  return (EmberSchedule){ list->items.data, list->n_items };
}
