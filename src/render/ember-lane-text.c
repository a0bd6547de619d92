/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What lanes are called, and what is said about them. */

#include "ember-lanes.h"

#include <glib/gi18n.h>

#include "ember-counter-index.h"
#include "ember-owner.h"
#include "ember-text.h"
#include "ember-units.h"

#define MAX_NAME_BYTES 300

/* The states of more threads are not summed for a tooltip. */
#define MAX_DESCRIBED_THREADS 200

/* py-spy writes `Thread 12 "worker"`, after `Process 7 ` if it follows several. A narrow label would cut off
 * the part that matters. */
static char *
dup_thread_title (const char *name)
{
  const char *quote = strstr (name, " \"");
  const char *last = name + strlen (name) - 1;
  int n_before = quote != NULL ? (int) (quote - name) : 0;

  if (!(g_str_has_prefix (name, "Thread ") || g_str_has_prefix (name, "Process ")) || quote == NULL
      || last < quote + 2 || *last != '"')
    return g_strdup (name);

  return last == quote + 2
             ? g_strndup (name, n_before)
             : g_strdup_printf ("%.*s (%.*s)", (int) (last - quote - 2), quote + 2, n_before, name);
}

char *
ember_lane_dup_title (const EmberLane *self, const EmberLanes *lanes)
{
  const EmberProfile *profile = ember_lanes_get_profile (lanes);

  switch (self->kind)
    {
    case EMBER_LANE_THREAD:
      return dup_thread_title (ember_thread_get_title (&profile->threads[self->thread]));
    case EMBER_LANE_MARKERS:
      return g_strdup (*profile->events.marker_tracks[self->item].title != '\0'
                           ? profile->events.marker_tracks[self->item].title
                           : _ ("Markers"));
    case EMBER_LANE_COUNTER:
      return g_strdup (profile->events.counters[self->item].name);
    case EMBER_LANE_ALL_THREADS:
      return g_strdup (_ ("All threads"));
    case EMBER_LANE_PROCESS:
      return g_strdup (self->owner != NULL && *self->owner->process_name != '\0' ? self->owner->process_name
                                                                                 : _ ("Process"));
    case EMBER_LANE_IDLE_THREADS:
      return g_strdup_printf (ngettext ("%u idle thread", "%u idle threads", self->n_threads),
                              self->n_threads);
    case EMBER_LANE_MARKERS_GROUP:
      return g_strdup_printf (ngettext ("%u lane of markers", "%u lanes of markers", self->item), self->item);
    default:
      return g_strdup_printf (ngettext ("%u counter", "%u counters", self->item), self->item);
    }
}

char *
ember_lane_dup_id (const EmberLane *self, const EmberLanes *lanes)
{
  const EmberThread *thread =
      self->kind == EMBER_LANE_THREAD ? &ember_lanes_get_profile (lanes)->threads[self->thread] : NULL;

  if (self->kind == EMBER_LANE_PROCESS && self->owner != NULL)
    return g_strdup (!ember_owner_name_has_id (self->owner->process_name, self->owner->process_id)
                         ? self->owner->process_id
                         : "");
  if (thread != NULL && lanes->is_ambiguous[self->thread])
    return g_strdup_printf ("#%u", self->thread + 1);
  return g_strdup (thread != NULL && !ember_owner_name_has_id (ember_thread_get_title (thread), thread->id)
                       ? thread->id
                       : "");
}

static void
take_fact (GString *text, const char *label, char *value)
{
  g_string_append_printf (text, "\n%s: ", label);
  ember_text_append_line (text, value, MAX_NAME_BYTES);
  g_free (value);
}

static void
add_states (GString *text, const EmberLane *self, const EmberLanes *lanes, EmberRange range)
{
  gboolean knows_states = ember_profile_has (ember_lanes_get_profile (lanes), EMBER_FEATURE_STATES);
  EmberWeight sum = { 0 };

  for (guint32 i = 0; i < self->n_threads && self->n_threads <= MAX_DESCRIBED_THREADS; i++)
    {
      EmberWeight weight;

      ember_time_index_get_activity (lanes->time_index, self->threads[i], range, 1, &weight);
      ember_weight_merge (&sum, &weight);
    }

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (sum.by_state[state] > 0)
      take_fact (text, knows_states ? ember_state_get_label (state) : _ ("Active"),
                 ember_format_duration ((double) sum.by_state[state]));
}

static void
add_values (GString *text, const EmberProfile *profile, guint32 counter, EmberRange range)
{
  EmberCounterStats stats = ember_counter_index_sum_range (ember_counter_index_get (profile), counter, range);
  const char *unit = profile->events.counters[counter].unit;

  if (stats.count == 0)
    return;

  take_fact (text, _ ("Min"), ember_format_counter_value (unit, stats.min));
  take_fact (text, _ ("Max"), ember_format_counter_value (unit, stats.max));
  take_fact (text, _ ("Mean"), ember_format_counter_value (unit, stats.sum / (double) stats.count));
}

char *
ember_lane_describe (const EmberLane *self, const EmberLanes *lanes, EmberRange range)
{
  const EmberProfile *profile = ember_lanes_get_profile (lanes);
  const EmberThread *thread = self->thread != EMBER_NONE ? &profile->threads[self->thread] : NULL;
  EmberOwner process = self->owner != NULL ? *self->owner : (EmberOwner){ .process_id = "" };
  g_autofree char *title = ember_lane_dup_title (self, lanes);
  g_autofree char *id = ember_lane_dup_id (self, lanes);
  GString *text = g_string_new (NULL);

  ember_text_append_line (text, title, MAX_NAME_BYTES);
  if (*id != '\0')
    g_string_append_printf (text, " (%s)", id);

  if (thread != NULL)
    process = (EmberOwner){ EMBER_NONE, thread->process_id, thread->process_name };
  if (thread != NULL && self->kind != EMBER_LANE_THREAD)
    take_fact (text, _ ("Thread"), ember_owner_describe (self->owner, profile));
  if (*process.process_id != '\0' && self->kind != EMBER_LANE_PROCESS)
    take_fact (text, _ ("Process"), ember_owner_describe (&process, profile));

  if (self->kind == EMBER_LANE_COUNTER)
    add_values (text, profile, self->item, range);
  else
    add_states (text, self, lanes, ember_range_clamp (range, profile));
  return g_string_free (text, FALSE);
}
