/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Following waits: at each instant of a wait that another thread ends, the stack gains "[woken by NAME]" and
 * that thread's stack, and so on while that one waits too. See docs/waits.md.
 *
 * Workers find the chains of several tracks side by side. One at a time, and in the order of the tracks, they
 * make stacks of them, count them against the budget and write the rows. So the number of workers does not
 * change the result. */

#include <stdatomic.h>

#include "ember-parallel.h"
#include "ember-rewrite-private.h"
#include "ember-wait-chains.h"

/* Handing the chains of a shorter track from one worker to another costs more than it saves. */
#define MIN_SHARED_ROWS 256

typedef struct
{
  EmberProfile *profile;
  EmberJob *job;
  EmberWaitBudget budget;
  GPtrArray *finders; /* EmberChainFinder, by worker */

  /* Of the attempt at hand. */
  _Atomic guint32 last_track;      /* no later one is needed, since the budget is passed; or EMBER_NONE */
  EmberWaitChains *_Atomic *found; /* by track, until it is written */
  GMutex lock;                     /* for what follows */
  guint32 next_track;              /* to be written */
  EmberRewriter *rewriter;
  EmberFrameId *waker_frames; /* by thread, or 0 */
  EmberWaitCost cost;
} Follower;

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

/* Fills in @stacks for the nodes of @wait. Returns how many of them are new. */
static guint32
add_stacks (Follower *self, const EmberWaitChains *chains, const EmberNewWait *wait, EmberStackId *stacks)
{
  guint32 n_before = ember_rewriter_count_new_stacks (self->rewriter);

  for (guint32 id = wait->first_node; id < wait->end_node; id++)
    {
      const EmberChainNode *node = ember_wait_chains_get_node (chains, id);
      EmberStackId below = node->below != EMBER_CHAIN_NONE ? stacks[node->below] : node->stack;
      EmberFrameId frame =
          node->waker != EMBER_NONE
              ? get_waker_frame (self, node->waker)
              : ember_rewriter_borrow_frame (self->rewriter, self->profile->stacks[node->stack].frame);

      stacks[id] = ember_rewriter_add_stack (self->rewriter, below, frame, wait->stack);
    }
  return ember_rewriter_count_new_stacks (self->rewriter) - n_before;
}

static gboolean
is_within_budget (const Follower *self)
{
  return !ember_wait_budget_is_passed (&self->budget, self->cost.n_looks, self->cost.n_stacks);
}

/* Fills in @stacks, by node, and adds to the cost. FALSE if that passes the budget. Chains that pass it by
 * themselves are only counted, all as new. */
static gboolean
add_chains (Follower *self, const EmberWaitChains *chains, EmberStackId *stacks)
{
  guint64 n_earlier_rows = self->cost.n_rows;
  guint64 n_earlier_looks = self->cost.n_looks;

  self->cost.has_cut_chain |= chains->has_cut_chain;
  for (gsize i = 0; i < chains->n_new_waits; i++)
    {
      const EmberNewWait *wait = (const EmberNewWait *) chains->new_waits.data + i;
      guint32 n_stacks = chains->is_over_budget ? wait->end_node - wait->first_node
                                                : add_stacks (self, chains, wait, stacks);

      if (!ember_wait_budget_is_short (&self->budget, wait->wait_ns))
        ember_wait_cost_add_stacks (&self->cost, wait->wait_ns, n_stacks);
      self->cost.n_rows = n_earlier_rows + wait->row + 1;
      self->cost.n_looks = n_earlier_looks + wait->n_looks;
      if (!is_within_budget (self))
        return FALSE;
    }

  self->cost.n_rows = n_earlier_rows + chains->n_rows;
  self->cost.n_looks = n_earlier_looks + chains->n_looks;
  return is_within_budget (self);
}

/* Writes the rows that one row of the old track becomes. */
typedef struct
{
  EmberRewriter *rewriter;
  const EmberTrack *track;
  gsize row;
  gboolean has_begun; /* the first of them has its operation */
  EmberStackId last_stack;
  EmberState last_state;
} RowWriter;

static inline void
write_part (RowWriter *self, gint64 time_ns, EmberStackId stack, EmberState state)
{
  EmberOp op = self->has_begun ? EMBER_OP_NONE : ember_row_get_op (self->track->rows[self->row]);

  if (self->has_begun && stack == self->last_stack && state == self->last_state)
    return;

  ember_rewriter_add_row (self->rewriter, time_ns, stack, state, op, self->row);
  if (self->track->n_labels > 0 && (!self->has_begun || self->track->kind == EMBER_TRACK_SPANS))
    ember_rewriter_copy_labels (self->rewriter, self->row);
  self->has_begun = TRUE;
  self->last_stack = stack;
  self->last_state = state;
}

static inline void
write_own_part (RowWriter *self, gint64 time_ns)
{
  EmberRow row = self->track->rows[self->row];

  write_part (self, time_ns, ember_row_get_stack (row), ember_row_get_state (row));
}

/* The row has the parts from @part on that begin before @end_ns. Returns the next. An operation is on the
 * thread's own frames, so those come back before it and after. */
static const EmberWaitPart *
write_followed_row (RowWriter *self, const EmberWaitPart *part, const EmberStackId *stacks, gint64 time_ns,
                    gint64 end_ns)
{
  const EmberRow *row = &self->track->rows[self->row];

  if (ember_row_get_op (row[0]) != EMBER_OP_NONE || part->time_ns > time_ns)
    write_own_part (self, time_ns);

  for (; part->time_ns < end_ns; part++)
    if (part->node != EMBER_CHAIN_NONE)
      write_part (self, part->time_ns, stacks[part->node], part->state);
    else
      write_own_part (self, part->time_ns);

  if (ember_row_get_op (row[1]) != EMBER_OP_NONE)
    write_own_part (self, end_ns);
  return part;
}

static void
write_rows (Follower *self, const EmberTrack *track, const EmberWaitPart *part, const EmberStackId *stacks)
{
  const EmberEpoch *epoch = track->epochs;
  gint64 time_ns = ember_track_step_time (track, &epoch, 0);

  ember_rewriter_begin_track (self->rewriter, track);
  for (gsize row = 0; row < track->n_rows && ember_rewrite_poll (self->job, row); row++)
    {
      gint64 end_ns = row + 1 < track->n_rows ? ember_track_step_time (track, &epoch, row + 1) : time_ns;
      RowWriter writer = { self->rewriter, track, row };

      if (part->time_ns < end_ns)
        part = write_followed_row (&writer, part, stacks, time_ns, end_ns);
      else
        write_own_part (&writer, time_ns);
      time_ns = end_ns;
    }
  ember_rewriter_end_track (self->rewriter);
}

static void
write_track (Follower *self, const EmberTrack *track, const EmberWaitChains *chains)
{
  g_autofree EmberStackId *stacks = g_new (EmberStackId, chains->n_nodes);

  if (!add_chains (self, chains, stacks))
    return;

  if (chains->n_parts > 0)
    write_rows (self, track, chains->parts.data, stacks);
  else
    ember_rewriter_keep_track (self->rewriter, track);
}

static void
write_found_tracks (Follower *self)
{
  for (; is_within_budget (self) && self->found[self->next_track] != NULL; self->next_track++)
    {
      EmberWaitChains *chains = atomic_exchange (&self->found[self->next_track], NULL);

      write_track (self, &self->profile->tracks[self->next_track], chains);
      ember_wait_chains_free (chains);
    }
}

/* A worker does not wait for one that is writing. What both then miss is written later. */
static void
follow_track (gsize index, guint worker, gpointer user_data)
{
  Follower *self = user_data;
  EmberWaitChains *chains;

  if (index > self->last_track || !ember_job_poll (self->job))
    return;

  chains = ember_chain_finder_run (self->finders->pdata[worker], &self->profile->tracks[index]);
  if (chains->is_over_budget)
    self->last_track = index;
  self->found[index] = chains;

  if (g_mutex_trylock (&self->lock))
    {
      write_found_tracks (self);
      if (!is_within_budget (self))
        self->last_track = 0;
      g_mutex_unlock (&self->lock);
    }
}

/* NULL if the job fails; or if the budget is passed, which it then relaxes. */
static EmberProfile *
attempt (Follower *self)
{
  const EmberProfile *profile = self->profile;
  g_autoptr (EmberRewriter) rewriter = self->rewriter = ember_rewriter_new (self->profile, self->job);
  g_autofree EmberFrameId *waker_frames = self->waker_frames = g_new0 (EmberFrameId, profile->n_threads);
  g_autofree gpointer found = self->found = g_malloc0_n (profile->n_tracks + 1, sizeof *self->found);
  g_autofree char *caveat = NULL;

  self->last_track = EMBER_NONE;
  self->next_track = 0;
  self->cost = (EmberWaitCost){ 0 };
  ember_parallel_run (self->finders->len, profile->n_tracks, follow_track, self);
  write_found_tracks (self);
  for (guint32 i = self->next_track; i < profile->n_tracks; i++)
    if (self->found[i] != NULL)
      ember_wait_chains_free (self->found[i]);

  if (!is_within_budget (self))
    {
      ember_wait_budget_relax (&self->budget, &self->cost);
      return NULL;
    }

  caveat = ember_wait_budget_describe (&self->budget, &self->cost);
  return ember_rewriter_finish (rewriter, caveat);
}

static guint
count_workers (const EmberProfile *profile)
{
  guint64 n_rows = 0;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i].n_rows >= MIN_SHARED_ROWS)
      n_rows += profile->tracks[i].n_rows;
  return ember_parallel_get_width_for_rows (profile->n_tracks, n_rows);
}

EmberProfile *
ember_follow_waits (EmberProfile *profile, const EmberQuery *query, EmberJob *job)
{
  g_autoptr (GPtrArray) finders = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_chain_finder_free);
  Follower self = { .profile = profile, .job = job, .finders = finders };
  EmberProfile *followed = NULL;

  ember_wait_budget_init (&self.budget, profile);
  for (guint n = count_workers (profile); n > 0; n--)
    g_ptr_array_add (finders, ember_chain_finder_new (profile, query, &self.budget, job));

  /* The rows are read twice: to find the chains, and to write them. */
  ember_job_expect (job, profile->n_rows);
  g_mutex_init (&self.lock);
  while (followed == NULL && ember_job_poll (job))
    followed = attempt (&self);
  g_mutex_clear (&self.lock);
  return followed;
}
