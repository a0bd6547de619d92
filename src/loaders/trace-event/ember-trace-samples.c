/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-samples.h"

#include "ember-numbers.h"
#include "ember-stack-table.h"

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

  if (start->content->start_ns == EMBER_JSON_MISSING)
    start->content->start_ns = start->time_ns;

  return next;
}

static int
compare_recordings (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Recording *) a)->start_ns, ((const Recording *) b)->start_ns);
}

/* Node runs two samplers at once, so a profile that begins during an earlier one of its thread is dropped. */
static void
add_recording (GPtrArray *by_thread, const Recording *recording)
{
  GArray *samples;

  if (recording->samples->len == 0)
    return;

  samples = ensure_samples (by_thread, recording->thread);
  if (samples->len == 0
      || g_array_index (samples, EmberV8Sample, samples->len - 1).time_ns <= recording->start_ns)
    g_array_append_vals (samples, recording->samples->data, recording->samples->len);
}

static guint64
add_v8_samples (EmberTrace *self, EmberBuilder *builder, GPtrArray *by_thread)
{
  g_autoptr (GArray) recordings = g_array_new (FALSE, FALSE, sizeof (Recording));
  guint64 n_unresolved = 0;

  g_array_sort_with_data (self->pieces, compare_pieces, self);
  for (guint i = 0; i < self->pieces->len;)
    {
      const EmberTracePiece *start = get_piece (self, i);
      Recording recording = { .thread = start->thread };

      i = join_chunks (self, i);
      recording.start_ns = start->content->start_ns;
      recording.samples = ember_v8_resolve_samples (start->content, builder, &n_unresolved);
      g_array_append_val (recordings, recording);
    }

  g_array_sort (recordings, compare_recordings);
  for (guint i = 0; i < recordings->len; i++)
    {
      add_recording (by_thread, &g_array_index (recordings, Recording, i));
      g_array_unref (g_array_index (recordings, Recording, i).samples);
    }

  return n_unresolved;
}

static guint64
add_table_samples (EmberTrace *self, EmberBuilder *builder, GPtrArray *by_thread)
{
  g_autoptr (EmberStackTable) stacks = ember_stack_table_new (builder);
  g_autofree guint32 *rows = g_new0 (guint32, ember_strings_get_count (self->strings));
  const EmberTraceStackFrame *frames = (gpointer) self->stack_frames->data;
  guint64 n_unresolved = 0;

  /* Row 0 is broken, and is where every unknown id leads. */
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
                               EMBER_STATE_RUNNING };

      if (sample.stack == EMBER_NONE)
        n_unresolved++;
      else
        g_array_append_val (ensure_samples (by_thread, read->thread), sample);
    }

  return n_unresolved;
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
  guint64 n_unresolved;

  g_ptr_array_set_size (by_thread, self->threads->len);
  n_unresolved = add_v8_samples (self, builder, by_thread);
  if (self->samples->len > 0)
    n_unresolved += add_table_samples (self, builder, by_thread);
  ember_stack_table_report_unresolved (builder, n_unresolved);

  for (guint i = 0; i < by_thread->len; i++)
    if (by_thread->pdata[i] != NULL)
      g_array_sort (by_thread->pdata[i], compare_samples);

  return by_thread;
}
