/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-flows.h"

#include <glib/gi18n.h>

#include "ember-event-writer.h"
#include "ember-numbers.h"
#include "ember-skipped.h"

void
ember_trace_append_flow_point (GArray **points, const EmberTraceFlowPoint *point)
{
  if (*points == NULL)
    *points = g_array_new (FALSE, FALSE, sizeof *point);

  g_array_append_vals (*points, point, 1);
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

  return EMBER_TRACE_UNBOUND;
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

void
ember_trace_take_flow_points (GArray *all, GArray *points, guint32 thread)
{
  if (points == NULL)
    return;

  for (guint i = 0; i < points->len; i++)
    g_array_index (points, EmberTraceFlowPoint, i).thread = thread;
  g_array_append_vals (all, points->data, points->len);
  g_array_unref (points);
}

static EmberStringId
add_name (EmberStringId name, const EmberStrings *names, EmberBuilder *builder)
{
  return names != NULL ? ember_builder_add_string (builder, ember_strings_get (names, name),
                                                   ember_strings_get_length (names, name))
                       : name;
}

void
ember_trace_write_flows (GArray *all, const EmberStrings *names, EmberBuilder *builder)
{
  const EmberTraceFlowPoint *from = NULL;
  guint64 n_unbound = 0;

  g_array_sort (all, compare_in_chains);
  for (guint i = 0; i < all->len; i++)
    {
      const EmberTraceFlowPoint *point = &g_array_index (all, EmberTraceFlowPoint, i);
      gboolean is_bound = point->bound_ns != EMBER_TRACE_UNBOUND;

      if (from != NULL && (from->key != point->key || !point->leads_in))
        from = NULL;
      if (from != NULL && is_bound)
        ember_builder_add_flow (builder,
                                &(EmberFlow){ from->bound_ns, point->bound_ns, from->thread, point->thread,
                                              add_name (from->name, names, builder) });

      if (point->leads_out && is_bound)
        from = point;
      else if (point->is_last)
        from = NULL;
      n_unbound += !is_bound;
    }

  ember_skipped_note (builder, "unbound_flows", _ ("Flow events outside any call"), n_unbound, all->len);
}
