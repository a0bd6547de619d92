/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the waits of one track waited for. The chains are a tree of their own, whose nodes are not yet stacks
 * of a profile, so those of several tracks can be found side by side. */

#pragma once

#include "ember-job.h"
#include "ember-wait-budget.h"
#include "ember-waiters.h"

/* Stands for no chain at all. */
#define EMBER_CHAIN_NONE 0

/* One frame of a chain. It comes after the one below it. */
typedef struct
{
  guint32 below;      /* EMBER_CHAIN_NONE: this is the first waker, and stands on `stack` */
  guint32 waker;      /* the thread of a "[woken by NAME]"; EMBER_NONE for the top frame of `stack` */
  EmberStackId stack; /* of the original */
} EmberChainNode;

/* A wait that was the first to need some nodes. */
typedef struct
{
  gsize row;
  guint64 n_looks; /* of the track, up to the end of this wait */
  gint64 wait_ns;
  EmberStackId stack; /* of the row */
  guint32 first_node;
  guint32 end_node;
} EmberNewWait;

/* Lasts until the next part, or the end of its row. */
typedef struct
{
  gint64 time_ns;
  guint32 node; /* EMBER_CHAIN_NONE: the row has its own stack and state again */
  EmberState state;
} EmberWaitPart;

typedef struct
{
  EmberBuffer nodes; /* EmberChainNode; the first is unused */
  guint32 n_nodes;
  EmberBuffer new_waits; /* EmberNewWait */
  gsize n_new_waits;
  EmberBuffer parts; /* EmberWaitPart, by time; followed by one more, at G_MAXINT64 */
  gsize n_parts;
  gsize n_rows; /* that were read */
  guint64 n_looks;
  gboolean has_cut_chain;
  gboolean is_over_budget; /* by themselves, so the rest of the track was not read */
} EmberWaitChains;

void ember_wait_chains_free (EmberWaitChains *self);

static inline const EmberChainNode *
ember_wait_chains_get_node (const EmberWaitChains *self, guint32 id)
{
  return (const EmberChainNode *) self->nodes.data + id;
}

/* One for each worker. It borrows its arguments, and reads @budget anew for each track. */
typedef struct _EmberChainFinder EmberChainFinder;

EmberChainFinder *ember_chain_finder_new (const EmberProfile *profile, const EmberQuery *query,
                                          const EmberWaitBudget *budget, EmberJob *job);
void ember_chain_finder_free (EmberChainFinder *self);

/* The result does not depend on the tracks that the finder has read before. Samples have no chains, and
 * neither has a track without weight in the query's metric. */
EmberWaitChains *ember_chain_finder_run (EmberChainFinder *self, const EmberTrack *track);
