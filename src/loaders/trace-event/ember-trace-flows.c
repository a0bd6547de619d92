/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-flows.h"

#include <glib/gi18n.h>

#include "ember-event-writer.h"
#include "ember-numbers.h"
#include "ember-skipped.h"

void
ember_trace_add_flow_point (EmberTrace *self, const EmberTraceFields *fields)
{
  EmberTraceThread *thread = ember_trace_get_thread (self, ember_trace_ensure_thread_of (self, fields));
  EmberTraceFlowPoint point = { .time_ns = fields->time_ns, .bound_ns = EMBER_JSON_MISSING };

  if (strchr ("stf", fields->phase) != NULL)
    {
      point.key = ember_trace_make_key (self, fields, self->id);
      point.name = fields->name;
      point.leads_in = fields->phase != 's';
      point.leads_out = fields->phase != 'f';
      point.binding = fields->phase == 'f' && fields->binding_point != 'e' ? EMBER_TRACE_BIND_NEXT
                                                                           : EMBER_TRACE_BIND_AROUND;
    }
  else
    {
      point.key = ember_trace_make_key (self, fields, self->bind_id);
      point.leads_in = fields->has_flow_in;
      point.leads_out = fields->has_flow_out;
      point.binding = EMBER_TRACE_BIND_OWN;
    }

  if (thread->flow_points == NULL)
    thread->flow_points = g_array_new (FALSE, FALSE, sizeof point);
  g_array_append_val (thread->flow_points, point);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberTraceFlowPoint *) a)->time_ns,
                        ((const EmberTraceFlowPoint *) b)->time_ns);
}

/* @next is the first call that begins at or after the point, and @end_ns the latest end of those before. */
static gint64
bind (const EmberTraceFlowPoint *point, const EmberTraceCall *next, gint64 end_ns)
{
  if (next != NULL && (next->start_ns == point->time_ns || point->binding == EMBER_TRACE_BIND_NEXT))
    return next->start_ns;

  /* A call does not cover the time of its end, but a flow may leave from there. */
  if (point->binding == EMBER_TRACE_BIND_AROUND && end_ns >= point->time_ns)
    return MIN (point->time_ns, end_ns - 1);

  return EMBER_JSON_MISSING;
}

void
ember_trace_bind_flow_points (GArray *points, const EmberTraceCalls *calls)
{
  const EmberTraceCall *sorted = calls->calls.data;
  gint64 end_ns = G_MININT64;
  gsize next = 0;

  g_array_sort (points, compare_times);
  for (guint i = 0; i < points->len; i++)
    {
      EmberTraceFlowPoint *point = &g_array_index (points, EmberTraceFlowPoint, i);

      /* An empty call covers no time, so nothing can lie in it. */
      for (; next < calls->n_calls; next++)
        if (sorted[next].end_ns == sorted[next].start_ns)
          continue;
        else if (sorted[next].start_ns < point->time_ns)
          end_ns = MAX (end_ns, sorted[next].end_ns);
        else
          break;

      point->bound_ns = bind (point, next < calls->n_calls ? &sorted[next] : NULL, end_ns);
    }
}

/* At one time, a flow starts before it goes on, and goes on before it ends. */
static int
compare_in_chains (gconstpointer a, gconstpointer b)
{
  const EmberTraceFlowPoint *left = a;
  const EmberTraceFlowPoint *right = b;

  if (left->key != right->key)
    return EMBER_COMPARE (left->key, right->key);
  if (left->time_ns != right->time_ns)
    return EMBER_COMPARE (left->time_ns, right->time_ns);

  return (left->leads_in - left->leads_out) - (right->leads_in - right->leads_out);
}

static GArray *
steal_points (EmberTrace *self)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (EmberTraceFlowPoint));

  for (guint32 i = 0; i < self->threads->len; i++)
    {
      EmberTraceThread *thread = ember_trace_get_thread (self, i);
      g_autoptr (GArray) points = g_steal_pointer (&thread->flow_points);

      for (guint j = 0; points != NULL && j < points->len; j++)
        {
          g_array_index (points, EmberTraceFlowPoint, j).thread = thread->added;
          g_array_append_vals (all, &g_array_index (points, EmberTraceFlowPoint, j), 1);
        }
    }

  return all;
}

void
ember_trace_write_flows (EmberTrace *self, EmberBuilder *builder)
{
  g_autoptr (GArray) points = steal_points (self);
  const EmberTraceFlowPoint *from = NULL;
  guint64 n_unbound = 0;

  g_array_sort (points, compare_in_chains);
  for (guint i = 0; i < points->len; i++)
    {
      const EmberTraceFlowPoint *point = &g_array_index (points, EmberTraceFlowPoint, i);
      gboolean is_bound = point->bound_ns != EMBER_JSON_MISSING;

      if (from != NULL && (from->key != point->key || !point->leads_in))
        from = NULL;
      if (from != NULL && is_bound)
        ember_builder_add_flow (builder,
                                &(EmberFlow){ from->bound_ns, point->bound_ns, from->thread, point->thread,
                                              ember_trace_add_string (self, builder, from->name) });

      /* Several calls may take the flow of one "bind_id" in, but an "f" ends its flow. */
      if (point->leads_out && is_bound)
        from = point;
      else if (!point->leads_out && point->binding != EMBER_TRACE_BIND_OWN)
        from = NULL;
      n_unbound += !is_bound;
    }

  ember_skipped_note (builder, "unbound_flows", _ ("Flow events outside any call"), n_unbound, points->len);
}
