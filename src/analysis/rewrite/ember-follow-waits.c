/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Following waits: at each instant of a wait that another thread ends, the stack gains "[woken by NAME]" and
 * that thread's stack, and so on while that one waits too. See docs/waits.md. */

#include "ember-rewrite-private.h"
#include "ember-trie.h"
#include "ember-wait-budget.h"
#include "ember-waiters.h"
#include "ember-waker.h"

/* One thread of a chain. */
typedef struct
{
  guint32 thread;
  EmberStackId stack; /* of the chain up to here */
  EmberDoing doing;   /* it holds no longer than those before it do */
} Link;

typedef struct
{
  const EmberProfile *profile;
  EmberJob *job;
  EmberWaiters waiters;
  guint32 metric;
  EmberWaker *wakers; /* by thread */
  guint8 *is_in_chain;
  EmberWaitBudget budget;

  /* Of the attempt at hand. */
  EmberRewriter *rewriter;
  EmberFrameId *waker_frames; /* by thread, or 0 */
  EmberTrie joins;            /* one level, keyed by a stack and the one on top of it */
  GArray *joined;             /* EmberStackId, by node of that */
  GArray *path;
  EmberWaitCost cost;
  Link chain[EMBER_WAIT_MAX_CHAIN + 1]; /* from the thread that is being rewritten */
  guint n_links;
} Follower;

static gboolean
is_over_budget (const Follower *self)
{
  return ember_wait_budget_is_passed (&self->budget, &self->cost);
}

static EmberFrameId
get_waker_frame (Follower *self, guint32 thread)
{
  if (self->waker_frames[thread] == EMBER_FRAME_NONE)
    {
      g_autofree char *name = ember_waker_frame_dup_name (self->profile->threads[thread].name);

      self->waker_frames[thread] = ember_rewriter_add_named_frame (
          self->rewriter, &(EmberFrame){ .category = EMBER_CATEGORY_WAKER, .is_borrowed = TRUE }, name);
    }
  return self->waker_frames[thread];
}

/* @below with the frames of @top on it. */
static EmberStackId
join (Follower *self, EmberStackId below, EmberStackId top, EmberStackId source)
{
  guint32 node = ember_trie_ensure (&self->joins, 0, (guint64) below << 32 | top);

  if (node == self->joined->len)
    {
      ember_rewrite_list_path (self->profile, top, self->path);
      for (guint i = 0; i < self->path->len; i++)
        {
          EmberFrameId frame = self->profile->stacks[g_array_index (self->path, EmberStackId, i)].frame;

          below = ember_rewriter_add_stack (self->rewriter, below,
                                            ember_rewriter_borrow_frame (self->rewriter, frame), source);
        }
      g_array_append_val (self->joined, below);
    }
  return g_array_index (self->joined, EmberStackId, node);
}

static void
push_link (Follower *self, Link link)
{
  self->is_in_chain[link.thread] = TRUE;
  self->chain[self->n_links++] = link;
}

static void
pop_link (Follower *self)
{
  self->is_in_chain[self->chain[--self->n_links].thread] = FALSE;
}

/* Makes the chain that of @time_ns, and returns its last link. */
static const Link *
update_chain (Follower *self, gint64 time_ns, EmberStackId source)
{
  gboolean is_short = self->chain[0].doing.wait_ns < self->budget.min_wait_ns;

  while (self->n_links > 1 && self->chain[self->n_links - 1].doing.until_ns <= time_ns)
    pop_link (self);

  for (;;)
    {
      const Link *last = &self->chain[self->n_links - 1];
      Link next = { last->doing.waker };

      if (next.thread == EMBER_NONE || self->is_in_chain[next.thread] || (is_short && self->n_links > 1))
        return last;
      if (self->n_links > self->budget.max_chain)
        {
          self->cost.has_cut_chain = TRUE;
          return last;
        }

      self->cost.n_looks++;
      next.doing = is_short ? ember_waker_get_state (&self->wakers[next.thread], time_ns)
                            : ember_waker_get_doing (&self->wakers[next.thread], time_ns);
      next.doing.until_ns = MIN (next.doing.until_ns, last->doing.until_ns);
      next.stack =
          ember_rewriter_add_stack (self->rewriter, last->stack, get_waker_frame (self, next.thread), source);
      if (next.doing.waker != EMBER_NONE)
        next.doing.stack = ember_waiters_resolve (&self->waiters, next.doing.stack, next.doing.state);
      if (next.doing.stack != EMBER_STACK_EMPTY)
        next.stack = join (self, next.stack, next.doing.stack, source);
      push_link (self, next);
    }
}

static gint64
round_up (gint64 time_ns, gint64 step_ns)
{
  return time_ns + (step_ns - time_ns % step_ns) % step_ns;
}

typedef struct
{
  const EmberTrack *track;
  gsize row;
  gboolean is_written; /* its first part, which has its operation and its labels */
  EmberStackId last_stack;
  EmberState last_state;
} RowAtHand;

static void
write_part (Follower *self, RowAtHand *at, gint64 time_ns, EmberStackId stack, EmberState state)
{
  EmberRow row = at->track->rows[at->row];

  if (at->is_written && stack == at->last_stack && state == at->last_state)
    return;

  ember_rewriter_add_row (self->rewriter, time_ns, stack, state,
                          at->is_written ? EMBER_OP_NONE : ember_row_get_op (row), at->row);
  if (!at->is_written || at->track->kind == EMBER_TRACK_SPANS)
    ember_rewriter_copy_labels (self->rewriter, at->row);
  *at = (RowAtHand){ at->track, at->row, TRUE, stack, state };
}

/* @wait is of the row's own thread, from @time_ns on. */
static void
follow_wait (Follower *self, RowAtHand *at, gint64 time_ns, EmberDoing wait)
{
  EmberRow row = at->track->rows[at->row];
  EmberStackId source = ember_row_get_stack (row);

  push_link (self, (Link){ at->track->thread,
                           ember_waiters_resolve (&self->waiters, source, ember_row_get_state (row)), wait });
  while (time_ns < wait.until_ns && !is_over_budget (self))
    {
      guint32 n_before = ember_rewriter_count_new_stacks (self->rewriter);
      const Link *last = update_chain (self, time_ns, source);

      if (wait.wait_ns >= self->budget.min_wait_ns)
        ember_wait_cost_add_stacks (&self->cost, wait.wait_ns,
                                    ember_rewriter_count_new_stacks (self->rewriter) - n_before);
      write_part (self, at, time_ns, last->stack, last->doing.state);
      time_ns = round_up (last->doing.until_ns, self->budget.step_ns);
    }
  while (self->n_links > 0)
    pop_link (self);
}

static void
follow_row (Follower *self, const EmberTrack *track, gsize index, gint64 time_ns, gint64 end_ns)
{
  EmberRow row = track->rows[index];
  EmberStackId stack = ember_row_get_stack (row);
  EmberState state = ember_row_get_state (row);
  gboolean may_wait = stack != EMBER_STACK_EMPTY && ember_state_is_off_cpu (state) && time_ns < end_ns;
  RowAtHand at = { track, index };

  /* An operation is on the thread's own frames, before it and after. */
  if (!may_wait || ember_row_get_op (row) != EMBER_OP_NONE)
    write_part (self, &at, time_ns, stack, state);

  while (may_wait && time_ns < end_ns)
    {
      EmberDoing own = ember_waker_get_state (&self->wakers[track->thread], time_ns);

      own.until_ns = MIN (own.until_ns, end_ns);
      if (own.waker != EMBER_NONE)
        follow_wait (self, &at, time_ns, own);
      else
        write_part (self, &at, time_ns, stack, state);
      time_ns = own.until_ns;
    }

  if (may_wait && track->kind == EMBER_TRACK_CALLS
      && ember_row_get_op (track->rows[index + 1]) != EMBER_OP_NONE)
    write_part (self, &at, end_ns, stack, state);
}

static void
follow_track (Follower *self, const EmberTrack *track)
{
  const EmberEpoch *epoch = track->epochs;
  gint64 time_ns = ember_track_step_time (track, &epoch, 0);

  ember_rewriter_begin_track (self->rewriter, track);
  for (gsize row = 0; row < track->n_rows && !is_over_budget (self) && ember_rewrite_poll (self->job, row);
       row++)
    {
      gint64 end_ns = row + 1 < track->n_rows ? ember_track_step_time (track, &epoch, row + 1) : time_ns;

      follow_row (self, track, row, time_ns, end_ns);
      time_ns = end_ns;
      self->cost.n_rows++;
    }
  ember_rewriter_end_track (self->rewriter);
}

static EmberProfile *
attempt (Follower *self, EmberProfile *profile)
{
  g_autoptr (EmberRewriter) rewriter = self->rewriter = ember_rewriter_new (profile, self->job);
  g_autofree EmberFrameId *waker_frames = self->waker_frames = g_new0 (EmberFrameId, profile->n_threads);
  g_autofree char *caveat = NULL;

  ember_trie_init (&self->joins);
  g_array_set_size (self->joined, 1);
  self->cost = (EmberWaitCost){ 0 };

  for (const EmberTrack *track = profile->tracks;
       track < profile->tracks + profile->n_tracks && !is_over_budget (self) && ember_job_poll (self->job);
       track++)
    if (track->kind != EMBER_TRACK_SAMPLES && track->sources[self->metric].kind != EMBER_SOURCE_NONE)
      follow_track (self, track);
    else
      ember_rewriter_keep_track (rewriter, track);
  ember_trie_clear (&self->joins);

  if (is_over_budget (self))
    {
      ember_wait_budget_relax (&self->budget, &self->cost);
      return NULL;
    }

  caveat = ember_wait_budget_describe (&self->budget, &self->cost);
  return ember_rewriter_finish (rewriter, caveat);
}

EmberProfile *
ember_follow_waits (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  g_autofree EmberWaker *wakers = g_new (EmberWaker, profile->n_threads);
  g_autofree guint8 *is_in_chain = g_new0 (guint8, profile->n_threads);
  g_autoptr (GArray) joined = g_array_new (FALSE, TRUE, sizeof (EmberStackId));
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (EmberStackId));
  Follower self = {
    .profile = profile,
    .job = job,
    .waiters = ember_waiters_get (profile, query),
    .metric = ember_query_find_metric (query, profile),
    .wakers = wakers,
    .is_in_chain = is_in_chain,
    .joined = joined,
    .path = path,
  };
  EmberProfile *followed = NULL;

  ember_wait_budget_init (&self.budget, profile);
  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    ember_waker_init (&wakers[thread], profile, thread, self.metric);

  while (followed == NULL && ember_job_poll (job))
    followed = attempt (&self, profile);
  return followed;
}
