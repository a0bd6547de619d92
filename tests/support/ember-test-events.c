/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-test-events.h"

static GString *
add_line (GPtrArray *lines)
{
  GString *line = g_string_new (NULL);

  g_ptr_array_add (lines, line);
  return line;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(GString *const *) a)->str, (*(GString *const *) b)->str);
}

/* Takes @lines. */
static char *
join_sorted (GPtrArray *lines)
{
  GString *text = g_string_new (NULL);

  g_ptr_array_sort (lines, compare_lines);
  for (guint i = 0; i < lines->len; i++)
    {
      g_autoptr (GString) line = g_ptr_array_index (lines, i);

      g_string_append_printf (text, "%s\n", line->str);
    }

  g_ptr_array_unref (lines);
  return g_string_free (text, FALSE);
}

static void
append_labels (GString *line, const EmberLabels *labels)
{
  g_autofree char *text = ember_labels_to_text (labels, ", ");

  if (labels != NULL)
    g_string_append_printf (line, " {%s}", text);
}

static GString *
append_owner (GString *line, const EmberProfile *profile, const EmberOwner *owner)
{
  if (owner->thread != EMBER_NONE)
    g_string_append_printf (line, "t%s", profile->threads[owner->thread].id);
  else
    g_string_append_printf (line, "%s%s", *owner->process_id != '\0' ? "p" : "-", owner->process_id);

  return line;
}

char *
ember_test_dump_labels (const EmberProfile *profile)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (const EmberTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    for (gsize i = 0; i < track->n_labels; i++)
      {
        EmberStackId stack = ember_row_get_stack (track->rows[track->labels[i].row]);
        const char *name = ember_profile_get_frame_name (profile, profile->stacks[stack].frame);

        append_labels (g_string_append (add_line (lines), name), track->labels[i].labels);
      }

  return join_sorted (lines);
}

char *
ember_test_dump_markers (const EmberProfile *profile)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (guint32 i = 0; i < profile->events.n_marker_tracks; i++)
    {
      const EmberMarkerTrack *track = &profile->events.marker_tracks[i];

      for (const EmberMarker *marker = track->markers; marker < track->markers + track->n_markers; marker++)
        {
          GString *line = append_owner (add_line (lines), profile, &track->owner);

          g_string_append_printf (line, " %s %ld..%ld%s", ember_strings_get (profile->strings, marker->name),
                                  marker->start_ns, marker->end_ns, marker->is_unfinished ? "+" : "");
          append_labels (line, marker->labels);
        }
    }

  return join_sorted (lines);
}

char *
ember_test_dump_counters (const EmberProfile *profile)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (guint32 i = 0; i < profile->events.n_counters; i++)
    {
      const EmberCounter *counter = &profile->events.counters[i];
      GString *line = append_owner (add_line (lines), profile, &counter->owner);

      g_string_append_printf (line, " %s [%s]:", counter->name, counter->unit);
      for (gsize j = 0; j < counter->n_values; j++)
        g_string_append_printf (line, " %ld=%g", counter->values[j].time_ns, counter->values[j].value);
    }

  return join_sorted (lines);
}

char *
ember_test_dump_flows (const EmberProfile *profile)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (gsize i = 0; i < profile->events.n_flows; i++)
    {
      const EmberFlow *flow = &profile->events.flows[i];

      g_string_append_printf (add_line (lines), "%s: t%s %ld > t%s %ld",
                              ember_strings_get (profile->strings, flow->name),
                              profile->threads[flow->from_thread].id, flow->from_ns,
                              profile->threads[flow->to_thread].id, flow->to_ns);
    }

  return join_sorted (lines);
}

char *
ember_test_dump_wakeups (const EmberProfile *profile)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (guint32 thread = 0; profile->events.schedules != NULL && thread < profile->n_threads; thread++)
    for (gsize i = 0; i < profile->events.schedules[thread].n_changes; i++)
      {
        const EmberStateChange *change = &profile->events.schedules[thread].changes[i];
        gboolean is_thread = change->waker < EMBER_WAKER_INTERRUPT;

        if (change->waker != EMBER_NONE)
          g_string_printf (add_line (lines), "t%s %ld by %s%s", profile->threads[thread].id, change->time_ns,
                           is_thread ? "t" : "an interrupt",
                           is_thread ? profile->threads[change->waker].id : "");
      }

  return join_sorted (lines);
}
