/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The functions and edges that a profile without stacks states for one metric, in an order from callers to
 * callees. Both are numbered from 1, so that 0 ends a list. */

#pragma once

#include "ember-job.h"
#include "ember-profile.h"

typedef struct
{
  EmberFrameId frame;
  gint64 self;
  gint64 total;
  gint64 called;    /* the weight of all edges to it */
  guint32 first_in; /* edges */
  guint32 first_out;
  guint32 position; /* in the order */
} EmberNetFunction;

/* It has a weight above 0, and two different ends. */
typedef struct
{
  guint32 caller;
  guint32 callee;
  gint64 weight;
  guint32 next_in; /* of the same callee */
  guint32 next_out;
} EmberNetEdge;

typedef struct
{
  EmberNetFunction *functions;
  guint32 n_functions; /* with the unused first, as is n_edges */
  EmberNetEdge *edges;
  guint32 n_edges;
  guint32 *order; /* by position, from 1: a function */
} EmberCallNet;

/* FALSE if the job fails. It must be cleared even so. */
gboolean ember_call_net_init (EmberCallNet *self, const EmberProfile *profile, guint32 metric, EmberJob *job);
void ember_call_net_clear (EmberCallNet *self);

/* FALSE for the edges that close cycles, which lead against the order. */
static inline gboolean
ember_call_net_leads_forward (const EmberCallNet *self, guint32 edge)
{
  return self->functions[self->edges[edge].caller].position
         < self->functions[self->edges[edge].callee].position;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberCallNet, ember_call_net_clear)
