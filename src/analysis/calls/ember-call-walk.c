/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-call-walk.h"

#include "ember-idle.h"
#include "ember-open-calls.h"
#include "ember-row-weigher.h"
#include "ember-waiters.h"

#define ROWS_PER_POLL ((gsize) 1 << 16)

/* While a call is open, its duration and its CPU time hold the clocks at its start. */
typedef EmberWalkedCall OpenCall;

typedef struct
{
  EmberCallWalk *walk;
  EmberWaiters waiters;
  EmberRowWeigher weigher;
  EmberRowRange row_range;
  const EmberEpoch *epoch; /* of a row at or before the one at hand */
  GArray *open;            /* OpenCall: the followed ones, outermost first */
  GArray *lifted;          /* OpenCall; a depth of 0 stands for one that is not followed */
  guint32 depth;
  gint64 clock; /* these two run only inside followed calls */
  gint64 cpu_clock;
} Walker;

static OpenCall *
get_top (GArray *calls)
{
  return &g_array_index (calls, OpenCall, calls->len - 1);
}

static OpenCall
pop (GArray *calls)
{
  OpenCall top = *get_top (calls);

  g_array_set_size (calls, calls->len - 1);
  return top;
}

static gboolean
top_is_followed (const Walker *self)
{
  return self->open->len > 0 && get_top (self->open)->call.depth == self->depth;
}

static void
begin_call (Walker *self, guint32 depth, gint64 time_ns, gsize entry_row)
{
  OpenCall call = {
    .number = self->walk->n_calls++,
    .call = { .thread = self->weigher.track->thread,
              .depth = depth,
              .labels = ember_track_get_labels (self->weigher.track, entry_row),
              .range.start_ns = time_ns - self->walk->profile->start_ns },
    .figures = { [EMBER_FIGURE_DURATION] = self->clock, [EMBER_FIGURE_CPU] = self->cpu_clock },
  };

  g_array_append_val (self->open, call);
  if (self->walk->begin != NULL)
    self->walk->begin (self->walk, call.number);
}

/* Ends the call that is the top frame of @stack until just before @row. */
static void
end_call (Walker *self, EmberStackId stack, gsize row, gint64 time_ns)
{
  const EmberUnfinishedCall *unfinished = ember_track_find_unfinished (self->weigher.track, stack);
  EmberWalkedCall walked = pop (self->open);

  walked.call.is_unfinished = unfinished != NULL && unfinished->first_row < row;
  walked.call.range.end_ns = time_ns - self->walk->profile->start_ns;
  walked.figures[EMBER_FIGURE_DURATION] = self->clock - walked.figures[EMBER_FIGURE_DURATION];
  walked.figures[EMBER_FIGURE_CPU] = self->cpu_clock - walked.figures[EMBER_FIGURE_CPU];
  if (self->walk->end != NULL)
    self->walk->end (self->walk, &walked);
}

static void
lift (Walker *self)
{
  OpenCall call = top_is_followed (self) ? pop (self->open) : (OpenCall){ 0 };

  g_array_append_val (self->lifted, call);
}

static void
put_back (Walker *self)
{
  OpenCall call = pop (self->lifted);

  if (call.call.depth > 0)
    {
      call.call.depth = self->depth;
      g_array_append_val (self->open, call);
    }
}

static inline void
apply_op (Walker *self, gsize index, gint64 time_ns)
{
  const EmberRow *rows = self->weigher.track->rows;
  EmberRow row = rows[index];

  switch (ember_row_get_op (row))
    {
    case EMBER_OP_ENTER:
      self->depth++;
      if (self->walk->roles[ember_row_get_stack (row)] & EMBER_ROLE_FOLLOWED)
        begin_call (self, self->depth, time_ns, index);
      break;
    case EMBER_OP_LEAVE:
      if (top_is_followed (self))
        end_call (self, ember_row_get_stack (rows[index - 1]), index, time_ns);
      self->depth--;
      break;
    case EMBER_OP_LIFT:
      lift (self);
      self->depth--;
      break;
    case EMBER_OP_PUT_BACK:
      self->depth++;
      put_back (self);
      break;
    default:
      break;
    }
}

/* The part of @weight, spent on @stack, that is the innermost followed call's own. */
static gint64
weigh_self (const Walker *self, EmberStackId stack, EmberWeight weight)
{
  guint moved_states = ember_waiters_get_moved_states (&self->waiters, stack);
  gint64 moved = moved_states != 0 ? ember_weight_drop (&weight, moved_states) : 0;
  gint64 own = self->walk->roles[stack] & EMBER_ROLE_SELF ? ember_weight_get_sum (&weight) : 0;

  return moved != 0 && (self->walk->roles[self->waiters.by_stack[stack]] & EMBER_ROLE_SELF) ? own + moved
                                                                                            : own;
}

/* For any row, of which the part in the row range counts. */
static void
spend_row (Walker *self, gsize index)
{
  const EmberRowWeigher *weigher = &self->weigher;
  EmberRow row = weigher->track->rows[index];
  guint idle_states = ember_row_weigher_get_idle_states (weigher, ember_row_get_stack (row));
  EmberWeight weight = { 0 };
  gint64 sum = ember_row_weigher_weigh_clipped (weigher, &self->row_range, index, &weight);

  self->clock += idle_states != 0 ? sum - ember_weight_drop (&weight, idle_states) : sum;
  self->cpu_clock += ember_weight_get_on_cpu (&weight);
  get_top (self->open)->figures[EMBER_FIGURE_SELF] += weigh_self (self, ember_row_get_stack (row), weight);
  if (self->walk->spent != NULL)
    ember_weight_merge (&ember_stats_by_stack_get (self->walk->spent, ember_row_get_stack (row))->self,
                        &weight);
}

/* Does the same for whole rows, faster, up to one that may be idle or belong to a waiter. Returns that. */
static gsize
spend_plain_rows (Walker *self, gsize first, gsize end)
{
  const EmberRowWeigher weigher = self->weigher;
  const EmberTrack track = *weigher.track;
  const EmberWaiters waiters = self->waiters;
  const guint8 *roles = self->walk->roles;
  const EmberEpoch *epoch = self->epoch;
  EmberStatsByStack *spent = self->walk->spent;
  gint64 time_ns = ember_track_step_time (&track, &epoch, first);
  EmberWeight total = { 0 };
  gint64 own = 0;
  gsize row;

  for (row = first; row < end; row++)
    {
      EmberStackId stack = ember_row_get_stack (track.rows[row]);
      EmberState state = ember_row_get_state (track.rows[row]);
      gint64 length_ns = ember_track_step_time (&track, &epoch, row + 1) - time_ns;
      gint64 weight;

      if (G_UNLIKELY (ember_row_weigher_get_idle_states (&weigher, stack) != 0
                      || ember_waiters_get_moved_states (&waiters, stack) != 0))
        break;

      time_ns += length_ns;
      weight = ember_row_weigher_weigh (&weigher, weigher.source.kind, row, state, length_ns, &total);
      own += weight & -(gint64) ((roles[stack] & EMBER_ROLE_SELF) != 0);
      if (spent != NULL)
        ember_row_weigher_weigh (&weigher, weigher.source.kind, row, state, length_ns,
                                 &ember_stats_by_stack_get (spent, stack)->self);
    }

  self->clock += ember_weight_get_sum (&total);
  self->cpu_clock += ember_weight_get_on_cpu (&total);
  get_top (self->open)->figures[EMBER_FIGURE_SELF] += own;
  return row;
}

/* The last row of the row range may reach out of it. */
static void
spend_rows (Walker *self, gsize first, gsize end)
{
  for (gsize row = first; (row = spend_plain_rows (self, row, MIN (end, self->row_range.end - 1))) < end;)
    {
      spend_row (self, row++);
      if (row == end)
        return;
    }
}

/* Passes the rows from @first on that only change the depth, which nearly all do. Returns the next. Entries
 * and exits come in no order that can be predicted, so it has a single branch. */
static gsize
pass_other_calls (Walker *self, gsize first, gsize end)
{
  const EmberRow *rows = self->weigher.track->rows;
  const guint8 *roles = self->walk->roles;
  guint32 followed_depth = self->open->len > 0 ? get_top (self->open)->call.depth : 0;
  guint32 depth = self->depth;
  gsize row;

  for (row = first; row < end; row++)
    {
      EmberOp op = ember_row_get_op (rows[row]);
      guint enters = op == EMBER_OP_ENTER;
      guint is_followed = (roles[ember_row_get_stack (rows[row])] & EMBER_ROLE_FOLLOWED) != 0;
      guint32 next_depth = depth + enters - (op == EMBER_OP_LEAVE);

      if ((enters & is_followed) | (next_depth < followed_depth) | (op > EMBER_OP_LEAVE))
        break;
      depth = next_depth;
    }

  self->depth = depth;
  return row;
}

/* A call that ends at the row range's very start is outside it. Goes through the rows of that instant, and
 * takes the depths of such calls out of @earlier, which has one for each call open before it. */
static void
drop_ended_calls (const Walker *self, guint8 *earlier)
{
  const EmberTrack *track = self->weigher.track;
  g_autoptr (GArray) open = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GArray) lifted = g_array_new (FALSE, TRUE, sizeof (guint32));
  gsize end = ember_track_find_row (track, self->row_range.start_ns + 1);

  for (guint32 depth = 1; depth <= self->depth; depth++)
    g_array_append_val (open, depth);

  for (gsize row = self->row_range.first; row < end; row++)
    {
      EmberOp op = ember_row_get_op (track->rows[row]);
      GArray *from = op == EMBER_OP_PUT_BACK ? lifted : open;
      guint32 depth = 0;

      if (op == EMBER_OP_NONE)
        continue;

      if (op != EMBER_OP_ENTER)
        {
          depth = g_array_index (from, guint32, from->len - 1);
          g_array_set_size (from, from->len - 1);
        }

      if (op == EMBER_OP_LEAVE)
        earlier[depth] = FALSE;
      else
        g_array_append_val (op == EMBER_OP_LIFT ? lifted : open, depth);
    }
}

static EmberStackId
get_own_stack (const Walker *self, gsize row)
{
  return ember_profile_get_own_stack (self->walk->profile,
                                      ember_row_get_stack (self->weigher.track->rows[row]));
}

static void
begin_earlier_calls (Walker *self)
{
  const EmberStack *stacks = self->walk->profile->stacks;
  gsize first = self->row_range.first;
  EmberStackId stack = first > 0 ? get_own_stack (self, first - 1) : EMBER_STACK_EMPTY;
  g_autofree guint8 *earlier = g_new0 (guint8, (gsize) stacks[stack].depth + 1);

  g_auto (EmberOpenCalls) calls = { 0 };

  /* Only their labels need the rows that entered them. */
  ember_open_calls_init (&calls);
  if (self->weigher.track->n_labels > 0 && stack != EMBER_STACK_EMPTY)
    ember_open_calls_run (&calls, self->weigher.track, first);

  self->depth = stacks[stack].depth;
  for (; stack != EMBER_STACK_EMPTY; stack = stacks[stack].parent)
    earlier[stacks[stack].depth] = self->walk->roles[stack] & EMBER_ROLE_FOLLOWED;

  drop_ended_calls (self, earlier);
  for (guint32 depth = 1; depth <= self->depth; depth++)
    if (earlier[depth])
      begin_call (self, depth, self->row_range.start_ns,
                  depth <= calls.open->len ? g_array_index (calls.open, gsize, depth - 1) : EMBER_NO_ROW);
}

static void
walk_rows (Walker *self, gsize first, gsize end)
{
  for (gsize row = first, next; row < end; row = next)
    {
      apply_op (self, row, ember_track_step_time (self->weigher.track, &self->epoch, row));
      next = pass_other_calls (self, row + 1, end);
      if (self->open->len > 0)
        spend_rows (self, row, next);
    }
}

static void
walk_track (Walker *self, EmberJob *job)
{
  const EmberTrack *track = self->weigher.track;
  const EmberRowRange *row_range = &self->row_range;

  self->epoch = ember_track_get_epoch (track, row_range->first);
  begin_earlier_calls (self);
  if (self->open->len > 0)
    spend_row (self, row_range->first - 1);

  for (gsize first = row_range->first; first < row_range->end; first += ROWS_PER_POLL)
    {
      if (!ember_job_poll (job))
        return;

      walk_rows (self, first, MIN (first + ROWS_PER_POLL, row_range->end));
      ember_job_advance (job, MIN (ROWS_PER_POLL, row_range->end - first));
    }

  for (EmberStackId stack = get_own_stack (self, row_range->end - 1); self->open->len > 0;
       stack = self->walk->profile->stacks[stack].parent, self->depth--)
    if (top_is_followed (self))
      end_call (self, stack, row_range->end, row_range->end_ns);
}

void
ember_call_walk_run (EmberCallWalk *self, const EmberTrack *track, EmberJob *job)
{
  const EmberProfile *profile = self->profile;
  g_autoptr (GArray) open = NULL;
  g_autoptr (GArray) lifted = NULL;
  g_autoptr (EmberIdle) idle = NULL;
  Walker walker = { .walk = self };

  if (track->kind != EMBER_TRACK_CALLS || !self->threads[track->thread]
      || !ember_row_weigher_init (&walker.weigher, track, ember_query_find_metric (self->query, profile),
                                  self->query->cpu)
      || !ember_row_range_init (&walker.row_range, profile, track, self->query->range))
    return;

  idle = ember_idle_dup (profile, self->query);
  walker.weigher.idle = ember_idle_get_states (idle, track->thread);
  walker.waiters = ember_waiters_get (profile, self->query);
  walker.open = open = g_array_new (FALSE, FALSE, sizeof (OpenCall));
  walker.lifted = lifted = g_array_new (FALSE, FALSE, sizeof (OpenCall));
  walk_track (&walker, job);
}
