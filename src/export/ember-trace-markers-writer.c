/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-markers-writer.h"

typedef struct
{
  const EmberExport *export;
  const EmberProfile *profile;
  EmberJsonWriter *json;
  EmberTraceNumbering *numbering;
  const guint8 *chosen;
  gboolean has_all_threads;
  EmberRange range; /* on the clock of the tracks */
  gint64 n_ids;
} Writer;

static gboolean
is_in_range (const Writer *self, gint64 time_ns)
{
  return time_ns >= self->range.start_ns && time_ns < self->range.end_ns;
}

static void
begin_event (Writer *self, const char *phase, const char *name, EmberTraceIds ids, gint64 time_ns)
{
  ember_trace_begin_event (self->json, phase, name, ids);
  ember_json_put_microseconds (self->json, "ts", time_ns - self->profile->start_ns);
}

/* Sets @ids, and writes the name of a process. FALSE if the query leaves the owner out. */
static gboolean
begin_owner (Writer *self, const EmberOwner *owner, EmberTraceIds *ids)
{
  *ids = ember_trace_number_owner (self->numbering, owner);
  if (owner->thread != EMBER_NONE)
    return self->chosen[owner->thread];

  if (self->has_all_threads)
    ember_trace_write_name (self->json, "process_name", owner->process_name, *ids);
  return self->has_all_threads;
}

static void
write_instant (Writer *self, const EmberMarker *marker, const EmberOwner *owner, EmberTraceIds ids)
{
  const char *scope = owner->thread != EMBER_NONE ? "t" : *owner->process_id != '\0' ? "p" : "g";

  begin_event (self, "i", ember_profile_get_string (self->profile, marker->name), ids, marker->start_ns);
  ember_json_put_string (self->json, "s", scope);
  ember_trace_put_labels (self->json, marker->labels, NULL);
  ember_json_end_object (self->json);
}

static void
write_span (Writer *self, const EmberMarker *marker, EmberTraceIds ids)
{
  const char *name = ember_profile_get_string (self->profile, marker->name);
  const char *category = ember_labels_get (marker->labels, "category");

  begin_event (self, "b", name, ids, MAX (marker->start_ns, self->range.start_ns));
  ember_json_put_integer (self->json, "id", ++self->n_ids);
  ember_trace_put_labels (self->json, marker->labels, NULL);
  ember_json_end_object (self->json);

  if (marker->is_unfinished && ember_range_is_all (self->export->result->graph->query->range))
    return;

  /* The category is a part of what an end is paired by. */
  begin_event (self, "e", name, ids, MIN (marker->end_ns, self->range.end_ns));
  ember_json_put_integer (self->json, "id", self->n_ids);
  if (category != NULL)
    ember_json_put_string (self->json, "cat", category);
  ember_json_end_object (self->json);
}

static void
write_markers (Writer *self, const EmberMarkerTrack *track)
{
  const EmberMarker *end = track->markers + ember_marker_track_find (track, self->range.end_ns);
  EmberTraceIds ids;

  if (!begin_owner (self, &track->owner, &ids))
    return;

  for (const EmberMarker *marker = track->markers; marker < end && ember_export_can_continue (self->export);
       marker++)
    if (marker->end_ns > marker->start_ns || marker->is_unfinished)
      {
        if (marker->end_ns > self->range.start_ns)
          write_span (self, marker, ids);
      }
    else if (is_in_range (self, marker->start_ns))
      write_instant (self, marker, &track->owner, ids);
}

/* Readers call a counter after its event and its argument, with a space between. */
static void
write_counter (Writer *self, const EmberCounter *counter)
{
  const char *space = strrchr (counter->name, ' ');
  g_autofree char *name =
      g_strndup (counter->name, space != NULL ? (gsize) (space - counter->name) : strlen (counter->name));
  gsize end = ember_counter_find (counter, self->range.end_ns);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  EmberTraceIds ids;

  if (!begin_owner (self, &counter->owner, &ids))
    return;

  for (gsize i = ember_counter_find (counter, self->range.start_ns);
       i < end && ember_export_can_continue (self->export); i++)
    {
      begin_event (self, "C", name, ids, counter->values[i].time_ns);
      ember_json_begin_object (self->json, "args");
      ember_json_take_number (self->json, space != NULL ? space + 1 : "",
                              g_strdup (g_ascii_dtostr (number, sizeof number, counter->values[i].value)));
      ember_json_end_object (self->json);
      ember_json_end_object (self->json);
    }
}

static void
write_flow_point (Writer *self, const char *phase, const EmberFlow *flow, guint32 thread, gint64 time_ns)
{
  begin_event (self, phase, ember_profile_get_string (self->profile, flow->name),
               ember_trace_number_thread (self->numbering, thread), time_ns);
  ember_json_put_string (self->json, "cat", "flow");
  ember_json_put_integer (self->json, "id", self->n_ids);
  ember_json_put_string (self->json, "bp", "e");
  ember_json_end_object (self->json);
}

static void
write_flow (Writer *self, const EmberFlow *flow)
{
  if (!self->chosen[flow->from_thread] || !self->chosen[flow->to_thread] || !is_in_range (self, flow->from_ns)
      || !is_in_range (self, flow->to_ns))
    return;

  self->n_ids++;
  write_flow_point (self, "s", flow, flow->from_thread, flow->from_ns);
  write_flow_point (self, "f", flow, flow->to_thread, flow->to_ns);
}

void
ember_trace_export_markers (const EmberExport *export, EmberJsonWriter *json, EmberTraceNumbering *numbering)
{
  const EmberCallgraph *graph = export->result->graph;
  const EmberEvents *events = &graph->profile->events;
  g_autofree guint8 *chosen = ember_query_choose_threads (graph->query, graph->profile);
  Writer self = {
    .export = export,
    .profile = graph->profile,
    .json = json,
    .numbering = numbering,
    .chosen = chosen,
    .has_all_threads = graph->query->threads == NULL,
    .range = ember_range_to_clock (graph->query->range, graph->profile),
  };

  for (guint32 i = 0; i < events->n_marker_tracks; i++)
    write_markers (&self, &events->marker_tracks[i]);
  for (guint32 i = 0; i < events->n_counters; i++)
    write_counter (&self, &events->counters[i]);
  for (gsize i = 0; i < events->n_flows && ember_export_can_continue (export); i++)
    write_flow (&self, &events->flows[i]);
}
