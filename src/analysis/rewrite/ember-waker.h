/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a thread that others waited for was doing at an instant. Times are on the tracks' clock. */

#pragma once

#include "ember-profile.h"

/* A thread's stack and state, and for how long they hold at least. */
typedef struct
{
  EmberStackId stack; /* may be empty */
  EmberState state;
  guint32 waker; /* the thread that ends its wait, if it is blocked and one does; else EMBER_NONE */
  gint64 until_ns;
  gint64 wait_ns; /* the length of all of that wait */
} EmberDoing;

/* Reads one thread. Instants may come in any order, but one that follows the last costs least. */
typedef struct
{
  /*< private >*/
  const EmberSchedule *schedule;
  const EmberTrack *lasting; /* its calls, else its spans, or NULL */
  const EmberTrack *samples; /* NULL beside calls */
  gsize next_change;
  gsize next_row;
  const EmberEpoch *epoch; /* of the row before that */
} EmberWaker;

/* The profile must have wakeups. Only tracks that weigh in @metric count. */
void ember_waker_init (EmberWaker *self, const EmberProfile *profile, guint32 thread, guint32 metric);

/* The first leaves the stack empty, and so holds for longer. */
EmberDoing ember_waker_get_state (EmberWaker *self, gint64 time_ns);
EmberDoing ember_waker_get_doing (EmberWaker *self, gint64 time_ns);
