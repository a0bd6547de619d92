/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace.h"

#define MINUTE_NS G_GINT64_CONSTANT (60000000000)
#define YEAR_NS (MINUTE_NS * 60 * 24 * 365)

/* The clock is far from 0 if the time before the trace is so many times as long as the trace. */
#define FAR_FROM_ZERO_RATIO 10

static void
thread_clear (gpointer data)
{
  EmberTraceThread *thread = data;

  ember_trace_log_clear (&thread->log);
  ember_trace_losses_clear (&thread->losses);
  g_clear_pointer (&thread->flow_points, g_array_unref);
}

EmberTrace *
ember_trace_new (EmberBuilder *builder)
{
  EmberTrace *self = g_new0 (EmberTrace, 1);

  self->extent = (EmberTraceExtent){ .first_ns = EMBER_MAX_MAGNITUDE,
                                     .last_ns = -EMBER_MAX_MAGNITUDE,
                                     .last_call_ns = -EMBER_MAX_MAGNITUDE };
  self->builder = builder;
  self->strings = ember_strings_new ();
  self->threads = g_array_new (FALSE, FALSE, sizeof (EmberTraceThread));
  self->samples = g_array_new (FALSE, FALSE, sizeof (EmberTraceSample));
  self->stack_frames = g_array_new (FALSE, FALSE, sizeof (EmberTraceStackFrame));
  self->pieces = ember_v8_pieces_new ();
  self->markers = g_array_new (FALSE, FALSE, sizeof (EmberTraceMarker));
  self->values = g_array_new (FALSE, FALSE, sizeof (EmberTraceValue));
  self->id = g_string_new (NULL);
  self->bind_id = g_string_new (NULL);
  self->scratch = g_string_new (NULL);
  self->kept_strings = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_strings_free);
  self->kept_names = g_ptr_array_new_with_free_func (g_free);
  g_array_set_clear_func (self->threads, thread_clear);
  ember_trie_init (&self->thread_keys);
  ember_trace_args_init (&self->args, builder, self->strings);

  return self;
}

void
ember_trace_free (EmberTrace *self)
{
  g_clear_pointer (&self->strings, ember_strings_free);
  g_array_unref (self->threads);
  g_clear_pointer (&self->system.kernel, ember_kernel_free);
  g_array_unref (self->samples);
  g_array_unref (self->stack_frames);
  g_array_unref (self->pieces);
  g_array_unref (self->markers);
  g_array_unref (self->values);
  ember_trace_args_clear (&self->args);
  g_string_free (self->id, TRUE);
  g_string_free (self->bind_id, TRUE);
  g_string_free (self->scratch, TRUE);
  g_ptr_array_unref (self->kept_strings);
  g_ptr_array_unref (self->kept_names);
  ember_trie_clear (&self->thread_keys);
  g_free (self);
}

guint32
ember_trace_ensure_thread (EmberTrace *self, EmberStringId pid, EmberStringId tid)
{
  guint32 index = ember_trie_ensure (&self->thread_keys, 0, (guint64) pid << 32 | tid) - 1;

  if (G_UNLIKELY (index == self->threads->len))
    {
      EmberTraceThread thread = { .pid = pid, .tid = tid };

      g_array_append_val (self->threads, thread);
    }

  return index;
}

static const EmberStringId *
absorb_strings (EmberTrace *self, EmberTrace *later)
{
  guint32 count = ember_strings_get_count (later->strings);
  EmberStringId *names = g_new (EmberStringId, count);

  for (guint32 i = 0; i < count; i++)
    names[i] = ember_strings_add (self->strings, ember_strings_get (later->strings, i),
                                  ember_strings_get_length (later->strings, i));

  if (later->pieces->len > 0)
    g_ptr_array_add (self->kept_strings, g_steal_pointer (&later->strings));
  g_ptr_array_add (self->kept_names, names);

  return names;
}

static void
absorb_flow_points (EmberTraceThread *thread, EmberTraceThread *later, const EmberStringId *names)
{
  g_autoptr (GArray) points = g_steal_pointer (&later->flow_points);

  for (guint i = 0; i < points->len; i++)
    {
      EmberTraceFlowPoint *point = &g_array_index (points, EmberTraceFlowPoint, i);

      point->key = names[point->key];
      point->name = names[point->name];
    }

  if (thread->flow_points == NULL)
    thread->flow_points = g_steal_pointer (&points);
  else
    g_array_append_vals (thread->flow_points, points->data, points->len);
}

static guint32
absorb_thread (EmberTrace *self, EmberTraceThread *later, const EmberStringId *names)
{
  guint32 index = ember_trace_ensure_thread (self, names[later->pid], names[later->tid]);
  EmberTraceThread *thread = ember_trace_get_thread (self, index);

  if (later->name != 0)
    thread->name = names[later->name];
  if (later->process_name != 0)
    thread->process_name = names[later->process_name];
  ember_trace_log_absorb (&thread->log, &later->log, names);
  ember_trace_losses_absorb (&thread->losses, &later->losses, self->counts.n_malformed);
  if (later->flow_points != NULL)
    absorb_flow_points (thread, later, names);
  thread->has_markers |= later->has_markers;

  return index;
}

static void
absorb_markers_and_values (EmberTrace *self, const EmberTrace *later, const EmberStringId *names,
                           const guint32 *threads)
{
  for (guint i = 0; i < later->markers->len; i++)
    {
      const EmberTraceMarker *old = &g_array_index (later->markers, EmberTraceMarker, i);
      EmberTraceMarker marker = { old->time_ns,    old->labels,          names[old->name],
                                  names[old->key], threads[old->thread], old->kind };

      g_array_append_val (self->markers, marker);
    }

  for (guint i = 0; i < later->values->len; i++)
    {
      const EmberTraceValue *old = &g_array_index (later->values, EmberTraceValue, i);
      EmberTraceValue value = { old->time_ns, old->value, names[old->name], threads[old->thread] };

      g_array_append_val (self->values, value);
    }
}

static void
add_counts (EmberTraceCounts *self, const EmberTraceCounts *later)
{
  if (self->n_malformed == 0)
    self->first_malformed_offset = later->first_malformed_offset;

  self->n_events += later->n_events;
  self->n_malformed += later->n_malformed;
  self->n_untimed += later->n_untimed;
  self->n_summaries += later->n_summaries;
  for (gsize i = 0; i < G_N_ELEMENTS (self->unread); i++)
    self->unread[i] += later->unread[i];
}

static void
add_extent (EmberTraceExtent *self, const EmberTraceExtent *later)
{
  self->first_ns = MIN (self->first_ns, later->first_ns);
  self->last_ns = MAX (self->last_ns, later->last_ns);
  self->last_call_ns = MAX (self->last_call_ns, later->last_call_ns);
  self->n_at_zero += later->n_at_zero;
  self->n_open_after_zero += later->n_open_after_zero;
}

void
ember_trace_absorb (EmberTrace *self, EmberTrace *later)
{
  const EmberStringId *names = absorb_strings (self, later);
  g_autofree guint32 *threads = g_new0 (guint32, later->threads->len);

  for (guint32 i = 0; i < later->threads->len; i++)
    threads[i] = absorb_thread (self, ember_trace_get_thread (later, i), names);

  for (guint i = 0; i < later->samples->len; i++)
    {
      const EmberTraceSample *old = &g_array_index (later->samples, EmberTraceSample, i);
      EmberTraceSample sample = { old->time_ns, old->weight, threads[old->thread], names[old->frame_id],
                                  old->labels };

      g_array_append_val (self->samples, sample);
    }

  for (guint i = 0; i < later->pieces->len; i++)
    {
      EmberV8Piece *old = &g_array_index (later->pieces, EmberV8Piece, i);
      EmberV8Piece piece = {
        old->kind, old->time_ns, threads[old->thread], names[old->id], 0, g_steal_pointer (&old->content)
      };

      g_array_append_val (self->pieces, piece);
    }

  absorb_markers_and_values (self, later, names, threads);
  self->args.has_invalid_text |= later->args.has_invalid_text;
  add_counts (&self->counts, &later->counts);
  add_extent (&self->extent, &later->extent);
}

/* Empty events cost nothing to leave out. A call with a length may really have begun at 0, unless the clock
 * counts from 1970. */
static gboolean
zero_means_no_time (const EmberTraceExtent *extent)
{
  if (extent->n_at_zero == 0 || extent->first_ns > extent->last_ns)
    return FALSE;
  if (extent->n_open_after_zero > 0)
    return extent->first_ns > YEAR_NS;

  return extent->first_ns > MINUTE_NS
         && extent->first_ns / FAR_FROM_ZERO_RATIO > extent->last_ns - extent->first_ns;
}

guint64
ember_trace_drop_zero_times (EmberTrace *self)
{
  EmberTraceSample *samples = (gpointer) self->samples->data;
  guint n_kept = 0;

  if (!zero_means_no_time (&self->extent))
    return 0;

  self->hides_time_zero = TRUE;
  for (guint32 i = 0; i < self->threads->len; i++)
    ember_trace_get_thread (self, i)->log.hides_time_zero = TRUE;

  for (guint i = 0; i < self->samples->len; i++)
    if (samples[i].time_ns != 0)
      samples[n_kept++] = samples[i];
  g_array_set_size (self->samples, n_kept);

  return self->extent.n_at_zero;
}

EmberFrameId
ember_trace_add_frame (const EmberTrace *self, EmberBuilder *builder, EmberStringId name)
{
  return ember_builder_add_named_frame (builder, ember_strings_get (self->strings, name),
                                        ember_strings_get_length (self->strings, name));
}

EmberStringId
ember_trace_add_string (const EmberTrace *self, EmberBuilder *builder, EmberStringId string)
{
  return ember_builder_add_string (builder, ember_strings_get (self->strings, string),
                                   ember_strings_get_length (self->strings, string));
}
