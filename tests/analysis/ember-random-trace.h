/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A random profile, beside a plain account of it from which the right answers follow without any of the code
 * under test. Times in the account are offsets from the first event. */

#pragma once

#include "ember-test.h"

#define EMBER_RANDOM_N_THREADS 3
#define EMBER_RANDOM_N_NAMES 5
#define EMBER_RANDOM_N_LABELS 5

typedef struct
{
  guint thread;
  guint labels; /* a bit for each of ember_random_labels */
  const char *name;
  gint64 start_ns;
  gint64 end_ns;
} EmberTrueCall;

/* A stretch in which nothing changed, or with no length a sample. */
typedef struct
{
  guint thread;
  const char *stack; /* names joined by ";" */
  EmberState state;
  gint64 start_ns;
  gint64 end_ns;
  const char *split_stack; /* the stack when it is split by "kind" */
  guint labels;            /* of the sample, or of all open calls */
} EmberTrueSlice;

typedef struct
{
  EmberProfile *profile; /* with the metrics "wall" and "samples" */
  GArray *calls;         /* EmberTrueCall */
  GArray *slices;        /* EmberTrueSlice, thread by thread in time order */
  GArray *samples;       /* EmberTrueSlice */
  GArray *markers;       /* EmberTrueCall, called "frame" or "pause" */
  GStringChunk *stacks;
} EmberRandomTrace;

extern const char *const ember_random_names[EMBER_RANDOM_N_NAMES];

/* kind=x, kind=y, kind=z, size=1 and size=2. */
extern const EmberLabel ember_random_labels[EMBER_RANDOM_N_LABELS];

/* It has recursion, events at the same instant, gaps of seconds, and calls that outlive their callers. */
EmberRandomTrace *ember_random_trace_new (GRand *rand, guint n_events);
void ember_random_trace_free (EmberRandomTrace *self);

/* Its ends are often the very times of events. */
EmberRange ember_random_trace_pick_range (const EmberRandomTrace *self, GRand *rand);

/* The value of "kind" among the labels of one call, sample or marker; or NULL. */
const char *ember_true_labels_get_kind (guint labels);

gint64 ember_true_slice_get_overlap (const EmberTrueSlice *self, EmberRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRandomTrace, ember_random_trace_free)
