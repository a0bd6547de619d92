/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The ids that tie track events together, and the flows that they make. */

#include "ember-perfetto-events-private.h"

guint64
ember_perfetto_events_make_key (EmberPerfettoEvents *self, const Event *event)
{
  EmberSlice categories =
      ember_perfetto_labels_join_categories (self->labels, event->sequence, &event->decoded->fields);
  EmberSlice scope = ember_protobuf_bytes (event->legacy, LEGACY_ID_SCOPE);
  const guint64 parts[] = {
    'A',
    ember_builder_add_string (self->builder, categories.text, categories.length),
    ember_builder_add_string (self->builder, scope.text, scope.length),
    get_id (event),
    ember_protobuf_has (event->legacy, LEGACY_LOCAL_ID) ? get_pid (event) : EMBER_NO_PID,
  };

  return ember_marker_pairs_make_key (self->kernel->pairs, parts, sizeof parts);
}

static void
add_flow_point (const Event *event, EmberTraceFlowPoint point)
{
  point.time_ns = event->time_ns;
  point.bound_ns = EMBER_TRACE_UNBOUND;
  ember_trace_append_flow_point (&event->track->flow_points, &point);
}

static guint32
make_flow_key (EmberPerfettoEvents *self, guint64 id)
{
  const guint64 parts[] = { 'W', id };

  return ember_marker_pairs_make_key (self->kernel->pairs, parts, sizeof parts);
}

static void
add_flows (EmberPerfettoEvents *self, const Event *event, guint field, EmberTraceBinding binding)
{
  gboolean is_last = field == EVENT_ENDING_FLOWS || field == EVENT_OLD_ENDING_FLOWS;
  gboolean is_fixed = field == EVENT_FLOWS || field == EVENT_ENDING_FLOWS;
  EmberProtobufIter ids = ember_protobuf_iterate (event->decoded->fields.whole, field);
  guint64 id;

  while (is_fixed ? ember_protobuf_next_fixed64 (&ids, &id) : ember_protobuf_next_integer (&ids, &id))
    add_flow_point (event, (EmberTraceFlowPoint){ .key = make_flow_key (self, id),
                                                  .binding = binding,
                                                  .leads_in = TRUE,
                                                  .leads_out = !is_last,
                                                  .is_last = is_last });
}

void
ember_perfetto_events_add_flows (EmberPerfettoEvents *self, const Event *event, EmberTraceBinding binding)
{
  guint64 direction = ember_protobuf_integer (event->legacy, LEGACY_FLOW_DIRECTION);

  if (ember_outline_has (&event->decoded->fields, EVENT_FLOWS))
    add_flows (self, event, EVENT_FLOWS, binding);
  if (ember_outline_has (&event->decoded->fields, EVENT_ENDING_FLOWS))
    add_flows (self, event, EVENT_ENDING_FLOWS, binding);
  if (ember_outline_has (&event->decoded->fields, EVENT_OLD_FLOWS))
    add_flows (self, event, EVENT_OLD_FLOWS, binding);
  if (ember_outline_has (&event->decoded->fields, EVENT_OLD_ENDING_FLOWS))
    add_flows (self, event, EVENT_OLD_ENDING_FLOWS, binding);

  if (direction != 0)
    add_flow_point (event,
                    (EmberTraceFlowPoint){
                        .key = make_flow_key (self, ember_protobuf_integer (event->legacy, LEGACY_FLOW)),
                        .binding = binding,
                        .leads_in = (direction & FLOW_IN) != 0,
                        .leads_out = (direction & FLOW_OUT) != 0,
                    });
}

void
ember_perfetto_events_add_legacy_flow (EmberPerfettoEvents *self, const Event *event, char phase)
{
  gboolean binds_next = phase == 'f' && ember_protobuf_integer (event->legacy, LEGACY_BINDS_AROUND) == 0;

  add_flow_point (event, (EmberTraceFlowPoint){
                             .key = ember_perfetto_events_make_key (self, event),
                             .name = get_name (self, event),
                             .binding = binds_next ? EMBER_TRACE_BIND_NEXT : EMBER_TRACE_BIND_AROUND,
                             .leads_in = phase != 's',
                             .leads_out = phase != 'f',
                             .is_last = phase == 'f',
                         });
}
