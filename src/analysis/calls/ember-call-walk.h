/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Goes through the rows of a query and follows some of the calls in them, one by one. */

#pragma once

#include "ember-calls.h"
#include "ember-stats-by-stack.h"

/* A followed call. Calls are numbered in the order in which they are met, which is the same in every walk. */
typedef struct
{
  guint64 number;
  EmberCall call;
  gint64 figures[EMBER_N_FIGURES];
} EmberWalkedCall;

typedef enum
{
  EMBER_ROLE_FOLLOWED = 1 << 0, /* its calls are followed */
  EMBER_ROLE_SELF = 1 << 1,     /* its weight is the innermost followed call's own, like a hidden callee's */
} EmberRole;

typedef struct _EmberCallWalk EmberCallWalk;
struct _EmberCallWalk
{
  const EmberProfile *profile;
  const EmberQuery *query;
  const guint8 *threads; /* by thread: whether to walk it */
  const guint8 *roles;   /* by stack: EmberRole flags */
  guint64 n_calls;       /* the number of the next call */

  /* Each may be NULL. */
  void (*begin) (EmberCallWalk *self, guint64 number);
  void (*end) (EmberCallWalk *self, const EmberWalkedCall *call);

  /* Gets the weight that is spent inside followed calls, unless it is NULL. Those two may change it. */
  EmberStatsByStack *spent;
};

/* Walks one of the profile's tracks, if the query takes calls from it. Advances the job by its rows. */
void ember_call_walk_run (EmberCallWalk *self, const EmberTrack *track, EmberJob *job);
