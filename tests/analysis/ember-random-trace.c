/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-random-trace.h"

#include "ember-call-writer.h"
#include "ember-event-writer.h"
#include "ember-label-writer.h"
#include "ember-sample-writer.h"

#define MAX_DEPTH 6
#define N_KINDS 3
#define N_MARKERS_PER_THREAD 8

/* Negative, as Erlang's monotonic clock is. */
#define ORIGIN_NS G_GINT64_CONSTANT (-576460751000000123)

const char *const ember_random_names[EMBER_RANDOM_N_NAMES] = { "a", "b", "c", "d", "e" };
const EmberLabel ember_random_labels[EMBER_RANDOM_N_LABELS] = {
  { "kind", "x" }, { "kind", "y" }, { "kind", "z" }, { "size", "1" }, { "size", "2" },
};

typedef struct
{
  EmberRandomTrace *trace;
  GRand *rand;
  EmberBuilder *builder;
  EmberCallWriter *calls;
  EmberSampleWriter *samples;
  EmberLabelWriter *labels;
  guint thread;
  EmberTrueCall open[MAX_DEPTH];
  guint depth;
  EmberState state;
  gint64 now_ns;
} Player;

static gboolean
one_in (Player *self, int n)
{
  return g_rand_int_range (self->rand, 0, n) == 0;
}

const char *
ember_true_labels_get_kind (guint labels)
{
  for (guint i = 0; i < N_KINDS; i++)
    if (labels & 1U << i)
      return ember_random_labels[i].value;
  return NULL;
}

static guint
pick_labels (Player *self)
{
  guint labels = one_in (self, 2) ? 1U << g_rand_int_range (self->rand, 0, N_KINDS) : 0;

  return labels
         | (one_in (self, 2) ? 1U << g_rand_int_range (self->rand, N_KINDS, EMBER_RANDOM_N_LABELS) : 0);
}

static const EmberLabels *
make_labels (Player *self, guint labels)
{
  for (guint i = 0; i < EMBER_RANDOM_N_LABELS; i++)
    if (labels & 1U << i)
      ember_label_writer_add (self->labels, ember_random_labels[i].key, -1, ember_random_labels[i].value, -1);
  return ember_label_writer_finish (self->labels);
}

static void
add_sample (Player *self, EmberTrueSlice sample, EmberStackId stack)
{
  const char *kind = ember_true_labels_get_kind (sample.labels = pick_labels (self));
  g_autofree char *split = kind != NULL ? g_strdup_printf ("kind=%s;%s", kind, sample.stack) : NULL;

  sample.split_stack = split != NULL && stack != EMBER_STACK_EMPTY
                           ? g_string_chunk_insert_const (self->trace->stacks, split)
                           : sample.stack;
  ember_sample_writer_add (self->samples, ORIGIN_NS + self->now_ns, stack, self->state, NULL);
  ember_sample_writer_label (self->samples, make_labels (self, sample.labels));
  g_array_append_val (self->trace->samples, sample);
}

static void
pass_time (Player *self)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (GString) split = g_string_new (NULL);
  EmberTrueSlice slice = { self->thread, NULL, self->state, self->now_ns, self->now_ns };
  EmberStackId stack = EMBER_STACK_EMPTY;

  for (guint i = 0; i < self->depth; i++)
    {
      const char *kind = ember_true_labels_get_kind (self->open[i].labels);

      slice.labels |= self->open[i].labels;
      g_string_append_printf (split, "%s%s", i > 0 ? ";" : "", self->open[i].name);
      if (kind != NULL)
        g_string_append_printf (split, " (%s)", kind);
      g_string_append_printf (names, "%s%s", i > 0 ? ";" : "", self->open[i].name);
      stack = ember_builder_add_stack (self->builder, stack,
                                       ember_builder_add_named_frame (self->builder, self->open[i].name, -1));
    }

  slice.stack = g_string_chunk_insert_const (self->trace->stacks, names->str);
  slice.split_stack = g_string_chunk_insert_const (self->trace->stacks, split->str);
  if (one_in (self, 2))
    add_sample (self, slice, stack);

  if (!one_in (self, 3))
    self->now_ns +=
        g_rand_int_range (self->rand, 1, 50) * (one_in (self, 200) ? G_GINT64_CONSTANT (300000000) : 1);
  slice.end_ns = self->now_ns;
  g_array_append_val (self->trace->slices, slice);
}

static void
enter (Player *self)
{
  /* Deep calls have few names, so that stacks repeat and blocks get summaries. */
  const char *name =
      ember_random_names[g_rand_int_range (self->rand, 0, self->depth < 2 ? EMBER_RANDOM_N_NAMES : 2)];

  self->open[self->depth++] = (EmberTrueCall){ self->thread, pick_labels (self), name, self->now_ns };
  ember_call_writer_enter (self->calls, ORIGIN_NS + self->now_ns,
                           ember_builder_add_named_frame (self->builder, name, -1));
  ember_call_writer_label (self->calls, make_labels (self, self->open[self->depth - 1].labels));
}

static void
leave (Player *self, guint depth)
{
  self->open[depth - 1].end_ns = self->now_ns;
  g_array_append_val (self->trace->calls, self->open[depth - 1]);
  for (guint i = depth; i < self->depth; i++)
    self->open[i - 1] = self->open[i];

  self->depth--;
  ember_call_writer_leave_under (self->calls, ORIGIN_NS + self->now_ns, depth);
}

static void
play (Player *self, guint n_events)
{
  enter (self);

  for (guint i = 0; i < n_events; i++)
    {
      pass_time (self);
      if (one_in (self, 8))
        {
          self->state = g_rand_int_range (self->rand, 0, EMBER_N_STATES);
          ember_call_writer_set_state (self->calls, ORIGIN_NS + self->now_ns, self->state);
        }
      else if (self->depth == 0 || (self->depth < MAX_DEPTH && one_in (self, 2)))
        enter (self);
      else
        leave (self, one_in (self, 30) ? (guint) g_rand_int_range (self->rand, 1, (int) self->depth + 1)
                                       : self->depth);
    }

  while (self->depth > 0)
    leave (self, self->depth);
  ember_call_writer_touch (self->calls, ORIGIN_NS + self->now_ns);
}

/* They begin and end with events of the thread, and the last ends with it. */
static void
add_markers (Player *self, guint32 track, guint n_events)
{
  const GArray *slices = self->trace->slices;
  const EmberTrueSlice *own = &g_array_index (slices, EmberTrueSlice, slices->len - n_events);

  for (guint i = 1; i <= N_MARKERS_PER_THREAD; i++)
    {
      int last =
          i < N_MARKERS_PER_THREAD ? g_rand_int_range (self->rand, 0, (int) n_events) : (int) n_events - 1;
      int first = g_rand_int_range (self->rand, MAX (last - (int) n_events / 10, 0), last + 1);
      EmberTrueCall marker = { self->thread, pick_labels (self), one_in (self, 3) ? "pause" : "frame",
                               own[first].start_ns,
                               one_in (self, 8) ? own[first].start_ns : own[last].end_ns };

      g_array_append_val (self->trace->markers, marker);
      ember_builder_add_marker (self->builder, track,
                                &(EmberMarker){ ORIGIN_NS + marker.start_ns, ORIGIN_NS + marker.end_ns,
                                                make_labels (self, marker.labels),
                                                ember_builder_add_string (self->builder, marker.name, -1) });
    }
}

EmberRandomTrace *
ember_random_trace_new (GRand *rand, guint n_events)
{
  EmberRandomTrace *self = g_new0 (EmberRandomTrace, 1);
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  guint32 samples = ember_builder_add_metric (builder, "samples", EMBER_UNIT_COUNT, EMBER_METRIC_STATES);

  self->calls = g_array_new (FALSE, FALSE, sizeof (EmberTrueCall));
  self->slices = g_array_new (FALSE, FALSE, sizeof (EmberTrueSlice));
  self->samples = g_array_new (FALSE, FALSE, sizeof (EmberTrueSlice));
  self->stacks = g_string_chunk_new (4096);
  self->markers = g_array_new (FALSE, FALSE, sizeof (EmberTrueCall));

  for (guint i = 0; i < EMBER_RANDOM_N_THREADS; i++)
    {
      g_autofree char *id = g_strdup_printf ("%u", i);
      guint32 thread = ember_builder_add_thread (builder, id, NULL);
      Player player = {
        self,
        rand,
        builder,
        ember_call_writer_new (builder, thread),
        ember_sample_writer_new (builder, thread, TRUE),
        ember_label_writer_new (builder),
        thread,
        .now_ns = (gint64) i * 100,
      };

      ember_call_writer_measure (player.calls, wall, EMBER_SOURCE_ELAPSED);
      ember_sample_writer_measure_constant (player.samples, samples, 1);
      play (&player, n_events);
      add_markers (&player, ember_builder_add_marker_track (builder, EMBER_OWNED_BY_THREAD (thread), NULL),
                   n_events);
      ember_call_writer_close (player.calls, NULL, NULL);
    }

  self->profile = ember_builder_finish (builder, NULL);
  g_assert_nonnull (self->profile);

  return self;
}

void
ember_random_trace_free (EmberRandomTrace *self)
{
  ember_profile_unref (self->profile);
  g_array_unref (self->calls);
  g_array_unref (self->slices);
  g_array_unref (self->samples);
  g_array_unref (self->markers);
  g_string_chunk_free (self->stacks);
  g_free (self);
}

static gint64
pick_time (const EmberRandomTrace *self, GRand *rand)
{
  const EmberTrueSlice *slice =
      &g_array_index (self->slices, EmberTrueSlice, g_rand_int_range (rand, 0, (int) self->slices->len));

  return slice->start_ns + (g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, 0, 40));
}

EmberRange
ember_random_trace_pick_range (const EmberRandomTrace *self, GRand *rand)
{
  gint64 a = pick_time (self, rand);
  gint64 b = g_rand_int_range (rand, 0, 4) > 0 ? pick_time (self, rand) : a + g_rand_int_range (rand, 0, 100);

  return (EmberRange){ MIN (a, b), MAX (a, b) };
}

gint64
ember_true_slice_get_overlap (const EmberTrueSlice *self, EmberRange range)
{
  return MAX (MIN (self->end_ns, range.end_ns) - MAX (self->start_ns, range.start_ns), 0);
}
