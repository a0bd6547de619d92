/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Threads that call, block and wake each other at random: as systrace text, as a Perfetto trace, and as a
 * plain account of each microsecond. Thread N is called "tN", and has the id N + 1. */

#pragma once

#include "ember-test.h"

#define EMBER_SCHEDULE_N_THREADS 6
#define EMBER_SCHEDULE_N_TICKS 300
#define EMBER_SCHEDULE_TICK_NS 1000
#define EMBER_SCHEDULE_N_NAMES 4

typedef struct
{
  const char *stack; /* names joined by ";" */
  EmberState state;
  guint32 waker; /* the other thread that ends this blocked stretch, or EMBER_NONE */
} EmberTrueTick;

typedef struct
{
  GString *systrace;
  GString *perfetto;
  EmberTrueTick ticks[EMBER_SCHEDULE_N_THREADS][EMBER_SCHEDULE_N_TICKS];
  gboolean is_marked[EMBER_SCHEDULE_N_TICKS]; /* by a marker called "frame" */
} EmberRandomSchedule;

/* The first is at the root of every stack, and nowhere else. */
extern const char *const ember_schedule_names[EMBER_SCHEDULE_N_NAMES];

/* The last thread has no calls. Some wakeups come from threads that are blocked themselves, as they do where
 * events were lost, so there are cycles. */
EmberRandomSchedule *ember_random_schedule_new (GRand *rand);
void ember_random_schedule_free (EmberRandomSchedule *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRandomSchedule, ember_random_schedule_free)
