/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whom others waited for, summed up from a graph with followed waits. */

#pragma once

#include "ember-analyzer.h"

typedef struct
{
  char *thread; /* its name */
  gint64 weight;
  char *function; /* in which it spent most of that time: the user's own, if it was in one; or NULL */
  gint64 function_weight;
} EmberAwaitedThread;

typedef struct
{
  GArray *threads;   /* EmberAwaitedThread, the heaviest first */
  gint64 unfollowed; /* the waits that no known thread ended */
  gint64 total;      /* of all waits */
} EmberAwaited;

/* With a @function, those that ended the waits in and under it. Without one, those at the end of every chain,
 * where the time really went. The profile must have wakeups. The first call follows all waits. */
EmberAwaited *ember_awaited_new (EmberAnalyzer *analyzer, const EmberQuery *query, const char *function,
                                 EmberJob *job, GError **error);
void ember_awaited_free (EmberAwaited *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAwaited, ember_awaited_free)
