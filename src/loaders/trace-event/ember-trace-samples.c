/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-samples.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-skipped.h"
#include "ember-stack-table.h"

/* A profile's own start and the time of its first event differ by more than this only on different clocks. */
#define SAME_CLOCK_NS 100000000

/* The samples of one V8 profile. */
typedef struct
{
  gint64 start_ns;
  guint32 thread;
  GArray *samples;
} Recording;

static void
unref_samples (gpointer samples)
{
  if (samples != NULL)
    g_array_unref (samples);
}

static GArray *
ensure_samples (GPtrArray *by_thread, guint32 thread)
{
  if (by_thread->pdata[thread] == NULL)
    by_thread->pdata[thread] = g_array_new (FALSE, FALSE, sizeof (EmberV8Sample));

  return by_thread->pdata[thread];
}

static EmberTracePiece *
get_piece (EmberTrace *self, guint index)
{
  return &g_array_index (self->pieces, EmberTracePiece, index);
}

static guint64
get_profile_key (const EmberTrace *self, const EmberTracePiece *piece)
{
  return (guint64) ember_trace_get_thread (self, piece->thread)->pid << 32 | piece->id;
}

static int
compare_pieces (gconstpointer a, gconstpointer b, gpointer trace)
{
  const EmberTracePiece *left = a;
  const EmberTracePiece *right = b;
  int by_key = EMBER_COMPARE (get_profile_key (trace, left), get_profile_key (trace, right));
  int by_time = EMBER_COMPARE (left->time_ns, right->time_ns);

  return by_key != 0 ? by_key : by_time != 0 ? by_time : EMBER_COMPARE (left->kind, right->kind);
}

/* Chrome converts the times of events to a clock that goes on while the machine sleeps, but not "startTime".
 */
static gboolean
is_on_other_clock (const EmberTracePiece *piece)
{
  return piece->kind == EMBER_TRACE_PIECE_START && piece->time_ns != EMBER_JSON_MISSING && piece->time_ns != 0
         && ABS (piece->time_ns - piece->content->start_ns) > SAME_CLOCK_NS;
}

/* Appends to the piece at @first the chunks that continue it, and returns the index after them. A profile
 * belongs to the thread of its start: chunks carry the sampler's own. */
static guint
join_chunks (EmberTrace *self, guint first)
{
  EmberTracePiece *start = get_piece (self, first);
  guint next = first + 1;

  for (; next < self->pieces->len; next++)
    {
      const EmberTracePiece *piece = get_piece (self, next);

      if (piece->kind != EMBER_TRACE_PIECE_CHUNK
          || get_profile_key (self, piece) != get_profile_key (self, start))
        break;
      ember_v8_profile_append (start->content, piece->content);
    }

  if (start->content->start_ns == EMBER_JSON_MISSING || is_on_other_clock (start))
    start->content->start_ns = start->time_ns;

  return next;
}

static int
compare_recordings (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Recording *) a)->start_ns, ((const Recording *) b)->start_ns);
}

/* Node runs two samplers at once, so a profile that begins during an earlier one of its thread is left out.
 * Returns the number of samples that this costs. */
static guint
add_recording (GPtrArray *by_thread, const Recording *recording)
{
  GArray *samples;

  if (recording->samples->len == 0)
    return 0;

  samples = ensure_samples (by_thread, recording->thread);
  if (samples->len > 0
      && g_array_index (samples, EmberV8Sample, samples->len - 1).time_ns > recording->start_ns)
    return recording->samples->len;

  g_array_append_vals (samples, recording->samples->data, recording->samples->len);
  return 0;
}

static void
add_v8_samples (EmberTrace *self, EmberBuilder *builder, GPtrArray *by_thread, EmberV8Counts *counts)
{
  g_autoptr (GArray) recordings = g_array_new (FALSE, FALSE, sizeof (Recording));
  guint64 n_doubled = 0;

  g_array_sort_with_data (self->pieces, compare_pieces, self);
  for (guint i = 0; i < self->pieces->len;)
    {
      const EmberTracePiece *start = get_piece (self, i);
      Recording recording = { .thread = start->thread };

      i = join_chunks (self, i);
      recording.start_ns = start->content->start_ns;
      recording.samples = ember_v8_resolve_samples (start->content, builder, counts);
      g_array_append_val (recordings, recording);
    }

  g_array_sort (recordings, compare_recordings);
  for (guint i = 0; i < recordings->len; i++)
    {
      n_doubled += add_recording (by_thread, &g_array_index (recordings, Recording, i));
      g_array_unref (g_array_index (recordings, Recording, i).samples);
    }

  ember_skipped_note (builder, "doubled_samples", _ ("Samples of a second, simultaneous profile left out"),
                      n_doubled, counts->n_samples);
}

static void
add_table_samples (EmberTrace *self, EmberBuilder *builder, GPtrArray *by_thread, EmberV8Counts *counts)
{
  g_autoptr (EmberStackTable) stacks = ember_stack_table_new (builder);
  g_autofree guint32 *rows = g_new0 (guint32, ember_strings_get_count (self->strings));
  const EmberTraceStackFrame *frames = (gpointer) self->stack_frames->data;

  /* Unknown ids map to row 0, which is marked as broken. */
  ember_stack_table_add (stacks, EMBER_NONE, EMBER_NONE);
  for (guint i = 0; i < self->stack_frames->len; i++)
    rows[frames[i].id] = i + 1;
  for (guint i = 0; i < self->stack_frames->len; i++)
    ember_stack_table_add (stacks, frames[i].parent_id != 0 ? rows[frames[i].parent_id] : EMBER_NONE,
                           ember_trace_add_frame (self, builder, frames[i].name));

  for (guint i = 0; i < self->samples->len; i++)
    {
      const EmberTraceSample *read = &g_array_index (self->samples, EmberTraceSample, i);
      EmberV8Sample sample = { read->time_ns, ember_stack_table_resolve (stacks, rows[read->frame_id]),
                               EMBER_STATE_RUNNING, read->weight, read->labels };

      if (sample.stack == EMBER_NONE || sample.time_ns == EMBER_JSON_MISSING || sample.weight < 0)
        counts->n_broken++;
      else
        g_array_append_val (ensure_samples (by_thread, read->thread), sample);
    }

  counts->n_samples += self->samples->len;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberV8Sample *) a)->time_ns, ((const EmberV8Sample *) b)->time_ns);
}

GPtrArray *
ember_trace_resolve_samples (EmberTrace *self, EmberBuilder *builder)
{
  GPtrArray *by_thread = g_ptr_array_new_with_free_func (unref_samples);
  EmberV8Counts counts = { 0 };

  g_ptr_array_set_size (by_thread, self->threads->len);
  add_v8_samples (self, builder, by_thread, &counts);
  if (self->samples->len > 0)
    add_table_samples (self, builder, by_thread, &counts);
  ember_v8_report (&counts, builder);

  for (guint i = 0; i < by_thread->len; i++)
    if (by_thread->pdata[i] != NULL)
      g_array_sort (by_thread->pdata[i], compare_samples);

  return by_thread;
}
