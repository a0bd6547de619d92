/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-random-trace.h"

#include "ember-call-writer.h"
#include "ember-sample-writer.h"

#define MAX_DEPTH 6

/* Negative, as Erlang's monotonic clock is. */
#define ORIGIN_NS G_GINT64_CONSTANT (-576460751000000123)

const char *const ember_random_names[EMBER_RANDOM_N_NAMES] = { "a", "b", "c", "d", "e" };

typedef struct
{
  EmberRandomTrace *trace;
  GRand *rand;
  EmberBuilder *builder;
  EmberCallWriter *calls;
  EmberSampleWriter *samples;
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

static void
pass_time (Player *self)
{
  g_autoptr (GString) names = g_string_new (NULL);
  EmberTrueSlice slice = { self->thread, NULL, self->state, self->now_ns, self->now_ns };
  EmberStackId stack = EMBER_STACK_EMPTY;

  for (guint i = 0; i < self->depth; i++)
    {
      g_string_append_printf (names, "%s%s", i > 0 ? ";" : "", self->open[i].name);
      stack = ember_builder_add_stack (self->builder, stack,
                                       ember_builder_add_named_frame (self->builder, self->open[i].name, -1));
    }

  slice.stack = g_intern_string (names->str);
  if (one_in (self, 2))
    {
      ember_sample_writer_add (self->samples, ORIGIN_NS + self->now_ns, stack, self->state, NULL);
      g_array_append_val (self->trace->samples, slice);
    }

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

  self->open[self->depth++] = (EmberTrueCall){ self->thread, name, self->now_ns };
  ember_call_writer_enter (self->calls, ORIGIN_NS + self->now_ns,
                           ember_builder_add_named_frame (self->builder, name, -1));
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
        thread,
        .now_ns = (gint64) i * 100,
      };

      ember_call_writer_measure (player.calls, wall, EMBER_SOURCE_ELAPSED);
      ember_sample_writer_measure_constant (player.samples, samples, 1);
      play (&player, n_events);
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
