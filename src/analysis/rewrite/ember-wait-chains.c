/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-wait-chains.h"

#include "ember-pair-map.h"
#include "ember-rewrite-private.h"
#include "ember-waker.h"

#define PARTS_PER_POLL 16384

/* One thread of a chain. */
typedef struct
{
  guint32 thread;
  guint32 node;     /* of the chain up to here */
  EmberDoing doing; /* it holds no longer than those before it do */
} Link;

struct _EmberChainFinder
{
  const EmberProfile *profile;
  const EmberWaitBudget *budget;
  EmberJob *job;
  guint32 metric;
  EmberWaiters waiters;
  EmberWaker *wakers; /* by thread */
  guint8 *is_in_chain;
  EmberBuffer missing; /* EmberStackId */

  /* Of the track at hand. */
  EmberWaitChains chains;
  EmberPairMap first_wakers; /* nodes, by the stack that waits and the waker */
  EmberPairMap later_wakers; /* by the node below and the waker */
  EmberPairMap frames; /* by the waker's node and the stack that ends in the frame, however deep that is */
  guint32 n_counted_nodes;              /* those that count against the budget */
  Link links[EMBER_WAIT_MAX_CHAIN + 1]; /* from the track's own thread */
  guint n_links;
  gboolean has_failed;
};

void
ember_wait_chains_free (EmberWaitChains *self)
{
  ember_buffer_clear (&self->nodes);
  ember_buffer_clear (&self->new_waits);
  ember_buffer_clear (&self->parts);
  g_free (self);
}

EmberChainFinder *
ember_chain_finder_new (const EmberProfile *profile, const EmberQuery *query, const EmberWaitBudget *budget,
                        EmberJob *job)
{
  EmberChainFinder *self = g_new (EmberChainFinder, 1);

  *self = (EmberChainFinder){
    .profile = profile,
    .budget = budget,
    .job = job,
    .metric = ember_query_find_metric (query, profile),
    .waiters = ember_waiters_get (profile, query),
    .wakers = g_new (EmberWaker, profile->n_threads),
    .is_in_chain = g_new0 (guint8, profile->n_threads),
  };
  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    ember_waker_init (&self->wakers[thread], profile, thread, self->metric);
  return self;
}

void
ember_chain_finder_free (EmberChainFinder *self)
{
  g_free (self->wakers);
  g_free (self->is_in_chain);
  ember_buffer_clear (&self->missing);
  g_free (self);
}

static guint32
add_node (EmberWaitChains *self, EmberChainNode node)
{
  guint32 id = self->n_nodes++;

  ((EmberChainNode *) ember_buffer_ensure (&self->nodes, (id + 1) * sizeof node))[id] = node;
  return id;
}

/* The node of "[woken by NAME]" on top of @last. */
static guint32
ensure_waker_node (EmberChainFinder *self, const Link *last)
{
  gboolean is_first = last->node == EMBER_CHAIN_NONE;
  EmberPairMap *map = is_first ? &self->first_wakers : &self->later_wakers;
  guint32 below = is_first ? last->doing.stack : last->node;
  guint32 node = ember_pair_map_get (map, below, last->doing.waker);

  if (node == 0)
    {
      node = add_node (&self->chains, (EmberChainNode){ last->node, last->doing.waker, last->doing.stack });
      ember_pair_map_add (map, below, last->doing.waker, node);
    }
  return node;
}

/* The node of @stack on top of @waker_node. */
static guint32
ensure_stack_node (EmberChainFinder *self, guint32 waker_node, EmberStackId stack)
{
  guint32 node = 0;
  gsize n_missing = 0;

  for (; stack != EMBER_STACK_EMPTY && (node = ember_pair_map_get (&self->frames, waker_node, stack)) == 0;
       stack = self->profile->stacks[stack].parent, n_missing++)
    ((EmberStackId *) ember_buffer_ensure (&self->missing, (n_missing + 1) * sizeof stack))[n_missing] =
        stack;

  if (node == 0)
    node = waker_node;
  while (n_missing > 0)
    {
      stack = ((const EmberStackId *) self->missing.data)[--n_missing];
      node = add_node (&self->chains, (EmberChainNode){ node, EMBER_NONE, stack });
      ember_pair_map_add (&self->frames, waker_node, stack, node);
    }
  return node;
}

static void
push_link (EmberChainFinder *self, Link link)
{
  self->is_in_chain[link.thread] = TRUE;
  self->links[self->n_links++] = link;
}

static void
pop_link (EmberChainFinder *self)
{
  self->is_in_chain[self->links[--self->n_links].thread] = FALSE;
}

/* Makes the chain that of @time_ns, and returns its last link. */
static const Link *
update_chain (EmberChainFinder *self, gint64 time_ns, gboolean is_short)
{
  while (self->n_links > 1 && self->links[self->n_links - 1].doing.until_ns <= time_ns)
    pop_link (self);

  for (;;)
    {
      const Link *last = &self->links[self->n_links - 1];
      Link next = { last->doing.waker };

      if (next.thread == EMBER_NONE || self->is_in_chain[next.thread] || (is_short && self->n_links > 1))
        return last;
      if (self->n_links > self->budget->max_chain)
        {
          self->chains.has_cut_chain = TRUE;
          return last;
        }

      self->chains.n_looks++;
      next.doing = is_short ? ember_waker_get_state (&self->wakers[next.thread], time_ns)
                            : ember_waker_get_doing (&self->wakers[next.thread], time_ns);
      next.doing.until_ns = MIN (next.doing.until_ns, last->doing.until_ns);
      if (next.doing.waker != EMBER_NONE)
        next.doing.stack = ember_waiters_resolve (&self->waiters, next.doing.stack, next.doing.state);
      next.node = ensure_stack_node (self, ensure_waker_node (self, last), next.doing.stack);
      push_link (self, next);
    }
}

static gint64
round_up (gint64 time_ns, gint64 step_ns)
{
  return step_ns > 1 ? time_ns + (step_ns - time_ns % step_ns) % step_ns : time_ns;
}

static gboolean
goes_on (const EmberChainFinder *self)
{
  return !self->chains.is_over_budget && !self->has_failed;
}

static void
add_part (EmberChainFinder *self, EmberWaitPart part)
{
  gsize index = self->chains.n_parts++;

  ((EmberWaitPart *) ember_buffer_ensure (&self->chains.parts, (index + 2) * sizeof part))[index] = part;
  if (self->chains.n_parts % PARTS_PER_POLL == 0)
    self->has_failed = !ember_job_poll (self->job);
}

static void
add_new_wait (EmberWaitChains *self, EmberNewWait wait)
{
  gsize index = self->n_new_waits++;

  ((EmberNewWait *) ember_buffer_ensure (&self->new_waits, (index + 1) * sizeof wait))[index] = wait;
}

/* @own is the link of the track's thread, whose @row waits from @time_ns on. */
static void
follow_wait (EmberChainFinder *self, const EmberTrack *track, gsize row, gint64 time_ns, Link own)
{
  EmberWaitChains *chains = &self->chains;
  gboolean is_short = ember_wait_budget_is_short (self->budget, own.doing.wait_ns);
  guint32 first_node = chains->n_nodes;

  push_link (self, own);
  while (time_ns < own.doing.until_ns && goes_on (self))
    {
      guint32 n_nodes = chains->n_nodes;
      const Link *last = update_chain (self, time_ns, is_short);

      add_part (self, (EmberWaitPart){ time_ns, last->node, last->doing.state });
      self->n_counted_nodes += is_short ? 0 : chains->n_nodes - n_nodes;
      chains->is_over_budget =
          ember_wait_budget_is_passed (self->budget, chains->n_looks, self->n_counted_nodes);
      time_ns = round_up (last->doing.until_ns, self->budget->step_ns);
    }
  while (self->n_links > 0)
    pop_link (self);

  if (chains->n_nodes > first_node)
    add_new_wait (chains,
                  (EmberNewWait){ row, chains->n_looks, own.doing.wait_ns,
                                  ember_row_get_stack (track->rows[row]), first_node, chains->n_nodes });
}

/* A row that is off the CPU may hold several waits, and time that nobody is waited for. */
static void
follow_row (EmberChainFinder *self, const EmberTrack *track, gsize index, gint64 time_ns, gint64 end_ns)
{
  EmberRow row = track->rows[index];
  gboolean was_followed = FALSE;

  while (time_ns < end_ns && goes_on (self))
    {
      EmberDoing own = ember_waker_get_state (&self->wakers[track->thread], time_ns);

      own.stack =
          ember_waiters_resolve (&self->waiters, ember_row_get_stack (row), ember_row_get_state (row));
      own.until_ns = MIN (own.until_ns, end_ns);
      if (own.waker != EMBER_NONE)
        follow_wait (self, track, index, time_ns, (Link){ track->thread, EMBER_CHAIN_NONE, own });
      else if (was_followed)
        add_part (self, (EmberWaitPart){ time_ns, EMBER_CHAIN_NONE });

      was_followed = own.waker != EMBER_NONE;
      time_ns = own.until_ns;
    }
}

/* Returns how many it has read. */
static gsize
follow_rows (EmberChainFinder *self, const EmberTrack *track)
{
  const EmberEpoch *epoch = track->epochs;
  gsize row = 0;

  for (; row < track->n_rows && goes_on (self) && ember_rewrite_poll (self->job, row); row++)
    if (ember_state_is_off_cpu (ember_row_get_state (track->rows[row]))
        && ember_row_get_stack (track->rows[row]) != EMBER_STACK_EMPTY && row + 1 < track->n_rows)
      {
        gint64 time_ns = ember_track_step_time (track, &epoch, row);

        follow_row (self, track, row, time_ns, ember_track_step_time (track, &epoch, row + 1));
      }
  return row;
}

EmberWaitChains *
ember_chain_finder_run (EmberChainFinder *self, const EmberTrack *track)
{
  EmberWaitChains *chains = &self->chains;

  *chains = (EmberWaitChains){ .n_nodes = 1 };
  self->n_counted_nodes = 0;
  if (track->kind != EMBER_TRACK_SAMPLES && track->sources[self->metric].kind != EMBER_SOURCE_NONE)
    chains->n_rows = follow_rows (self, track);
  ember_pair_map_clear (&self->first_wakers);
  ember_pair_map_clear (&self->later_wakers);
  ember_pair_map_clear (&self->frames);

  if (chains->n_parts > 0)
    ((EmberWaitPart *) chains->parts.data)[chains->n_parts].time_ns = G_MAXINT64;
  return g_memdup2 (chains, sizeof *chains);
}
