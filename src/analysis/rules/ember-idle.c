/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-idle.h"

#include "ember-parallel.h"
#include "ember-place.h"
#include "ember-row-weigher.h"
#include "ember-traits.h"

/* A thread only ever sleeps if it does anything else for at most this share of the time that it sleeps. One
 * that sleeps in its loop itself, as a timer does, may do more. */
#define MAX_AWAKE_SHARE 0.02
#define MAX_TIMER_AWAKE_SHARE 0.2

/* Its sleep lies at most this many of the program's functions below its loop. */
#define MAX_SLEEPER_DEPTH 2

/* Once a thread has worked for this share of its time, the rest of its rows tell nothing new. */
#define BUSY_SHARE 0.25

/* A service thread is blocked in one call for this share of the recording. */
#define MIN_SERVICE_SHARE 0.9

/* So many equal samples in a row are no coincidence. */
#define MIN_STILL_SAMPLES 20

/* A join ends within this share of its length after the thread that it waits for. */
#define MAX_JOIN_LAG 0.02

G_STATIC_ASSERT (EMBER_N_STATES <= 8);

struct _EmberIdle
{
  gboolean is_empty;
  guint8 *states;         /* by stack */
  guint8 *sleeper_states; /* the same, for a thread that only ever sleeps */
  guint8 *is_sleeper;     /* by thread */
  guint8 storage[];
};

typedef struct
{
  const EmberProfile *profile;
  guint32 metric;
  guint blocked_states;
  guint unsure_states;
  const EmberPlace *places; /* by stack */
  EmberIdle *idle;
} Finder;

static void
mark_idle (Finder *self, EmberStackId stack, guint states)
{
  self->idle->states[stack] |= states;
  self->idle->sleeper_states[stack] |= states;
  self->idle->is_empty &= states == 0;
}

static void
find_idle_places (Finder *self)
{
  for (EmberStackId id = 1; id < self->profile->n_stacks; id++)
    {
      EmberPlace place = self->places[id];
      guint states = self->blocked_states | (place.top_waits ? self->unsure_states : 0);

      if (place.is_idle || place.is_marked)
        mark_idle (self, id, states);
      else if ((place.sleeps || place.waits) && place.work_depth <= MAX_SLEEPER_DEPTH)
        self->idle->sleeper_states[id] = states;
    }
}

/* The stack on which @track is blocked for most of the life of @other, and goes on as soon as that ends. The
 * empty stack if there is none. */
static EmberStackId
find_join (const EmberTrack *track, const EmberTrack *other)
{
  gint64 born_ns = ember_track_get_time (other, 0);
  gint64 ended_ns = ember_track_get_time (other, other->n_rows - 1);
  gsize next = ember_track_find_row (track, ended_ns);
  double start_ns, end_ns;

  if (next == 0 || next == track->n_rows
      || !ember_state_is_off_cpu (ember_row_get_state (track->rows[next - 1])))
    return EMBER_STACK_EMPTY;

  start_ns = (double) ember_track_get_time (track, next - 1) - born_ns;
  end_ns = (double) ember_track_get_time (track, next) - born_ns;
  if (start_ns > ((double) ended_ns - born_ns) / 2
      || end_ns + born_ns - ended_ns > MAX_JOIN_LAG * (end_ns - start_ns)
      || ember_track_get_time (track, next) == ember_track_get_time (track, track->n_rows - 1))
    return EMBER_STACK_EMPTY;

  return ember_row_get_stack (track->rows[next - 1]);
}

/* A trace of only the program's own calls has no pthread_join() to go by, but the times give it away. The
 * thread that began first is the one that starts and joins the others. */
static void
find_joins (Finder *self)
{
  const EmberTrack *tracks = self->profile->tracks;
  const EmberTrack *end = tracks + self->profile->n_tracks;
  const EmberTraits *traits = ember_traits_get (self->profile);
  const EmberTrack *first = NULL;

  for (const EmberTrack *track = tracks; track < end; track++)
    if (track->kind == EMBER_TRACK_CALLS && track->on_timeline
        && (first == NULL || ember_track_get_time (track, 0) < ember_track_get_time (first, 0)))
      first = track;

  for (const EmberTrack *track = tracks; first != NULL && track < end; track++)
    if (track != first && track->kind == EMBER_TRACK_CALLS && track->on_timeline)
      {
        EmberStackId stack = find_join (first, track);
        EmberPlace place = self->places[stack];

        if (place.in_loop && place.work_depth <= 1
            && traits[self->profile->stacks[stack].frame].origin == EMBER_ORIGIN_OWN)
          mark_idle (self, stack, self->blocked_states);
      }
}

/* What one thread did. */
typedef struct
{
  double idle;
  double asleep;
  double asleep_in_loop; /* the part of that outside all work */
  double busy;
  EmberStackId only_stack; /* of all its rows; else EMBER_NONE */
  gsize n_rows;
  EmberStackId longest_stack; /* of the longest time that it was blocked */
  gint64 longest_ns;
} Activity;

static void
add_wait (const Finder *self, Activity *activity, EmberStackId stack, const EmberWeight *weight)
{
  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (self->idle->states[stack] & 1U << state)
      activity->idle += weight->by_state[state];
    else if (self->idle->sleeper_states[stack] & 1U << state)
      {
        activity->asleep += weight->by_state[state];
        activity->asleep_in_loop += self->places[stack].work_depth == 0 ? weight->by_state[state] : 0;
      }
    else if (state != EMBER_STATE_WAIT_CPU)
      activity->busy += weight->by_state[state];
}

static Activity
add_track (const Finder *self, Activity activity, const EmberTrack *track)
{
  const EmberEpoch *epoch = track->epochs;
  double enough = G_MAXDOUBLE;
  EmberWeight total = { 0 };
  EmberRowWeigher weigher, of_work;

  if (!ember_row_weigher_init (&weigher, track, self->metric, EMBER_CPU_ANY))
    return activity;

  of_work = weigher;
  of_work.uncounted |= 1U << EMBER_STATE_WAIT_CPU;
  if (track->kind == EMBER_TRACK_CALLS)
    enough = BUSY_SHARE
             * ((double) ember_track_get_time (track, track->n_rows - 1) - ember_track_get_time (track, 0));

  for (gsize row = 0; row < track->n_rows && activity.busy <= enough; row++)
    {
      gint64 time_ns = ember_track_step_time (track, &epoch, row);
      gint64 next_ns = row + 1 < track->n_rows ? ember_track_step_time (track, &epoch, row + 1) : time_ns;
      EmberStackId stack = ember_row_get_stack (track->rows[row]);
      EmberState state = ember_row_get_state (track->rows[row]);
      gint64 blocked_before = total.by_state[EMBER_STATE_BLOCKED];
      gint64 work =
          ember_row_weigher_weigh (&of_work, of_work.source.kind, row, state, next_ns - time_ns, &total);

      if (next_ns - time_ns > activity.longest_ns && total.by_state[EMBER_STATE_BLOCKED] > blocked_before)
        {
          activity.longest_stack = stack;
          activity.longest_ns = next_ns - time_ns;
        }
      if (stack == EMBER_STACK_EMPTY)
        continue;

      activity.only_stack = activity.n_rows++ == 0 || activity.only_stack == stack ? stack : EMBER_NONE;
      if (self->idle->sleeper_states[stack] == 0)
        activity.busy += (double) work;
      else
        {
          EmberWeight weight = { 0 };

          ember_row_weigher_weigh (&weigher, weigher.source.kind, row, state, next_ns - time_ns, &weight);
          add_wait (self, &activity, stack, &weight);
        }
    }

  return activity;
}

typedef struct
{
  const Finder *finder;
  Activity *activities; /* by thread */
} Survey;

static void
survey_thread (gsize item, guint worker, gpointer user_data)
{
  const Survey *survey = user_data;
  const EmberProfile *profile = survey->finder->profile;
  const EmberThread *thread = &profile->threads[item];

  for (guint32 i = thread->first_track; i < thread->first_track + thread->n_tracks; i++)
    survey->activities[item] = add_track (survey->finder, survey->activities[item], &profile->tracks[i]);
}

/* A sampler that sees neither states nor native calls shows a sleeping thread on one line of its outermost
 * function, all the time. */
static gboolean
stands_still (const Finder *self, const Activity *activity)
{
  EmberStackId stack = activity->only_stack;

  return (self->unsure_states & 1U << EMBER_STATE_RUNNING) && activity->n_rows >= MIN_STILL_SAMPLES
         && stack != EMBER_NONE && self->places[stack].in_loop && self->places[stack].work_depth == 0
         && self->profile->frames[self->profile->stacks[stack].frame].line != 0;
}

/* A runtime's thread that waits all along, in whatever call, for a debugger or a signal that never comes. */
static gboolean
is_service (const Finder *self, const Activity *activity)
{
  const EmberProfile *profile = self->profile;
  const EmberTraits *traits = ember_traits_get (profile);

  if ((double) activity->longest_ns < MIN_SERVICE_SHARE * (double) (profile->end_ns - profile->start_ns)
      || activity->longest_stack == EMBER_STACK_EMPTY)
    return FALSE;

  for (EmberStackId id = activity->longest_stack; id != EMBER_STACK_EMPTY; id = profile->stacks[id].parent)
    if (traits[profile->stacks[id].frame].origin == EMBER_ORIGIN_OWN)
      return FALSE;
  return TRUE;
}

/* If no other thread works, then the sleep is what the program does, and it stays. */
static void
find_sleepers (Finder *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree Activity *activities = g_new0 (Activity, profile->n_threads);
  double work = 0;

  ember_parallel_run (ember_parallel_get_width_for_rows (profile->n_threads, profile->n_rows),
                      profile->n_threads, survey_thread, &(Survey){ self, activities });

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      Activity *activity = &activities[i];

      if (stands_still (self, activity))
        {
          self->idle->sleeper_states[activity->only_stack] |= self->unsure_states;
          activity->asleep += activity->busy;
          activity->busy = 0;
        }

      if (is_service (self, activity))
        {
          self->idle->sleeper_states[activity->longest_stack] |= self->blocked_states;
          *activity = (Activity){ .asleep = (double) activity->longest_ns };
        }

      self->idle->is_sleeper[i] =
          activity->busy + activity->idle
          < MAX (MAX_AWAKE_SHARE * activity->asleep, MAX_TIMER_AWAKE_SHARE * activity->asleep_in_loop);
      work += self->idle->is_sleeper[i] ? 0 : activity->busy + activity->asleep;
    }

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      self->idle->is_sleeper[i] &= work >= MAX_AWAKE_SHARE * activities[i].asleep;
      self->idle->is_empty &= !self->idle->is_sleeper[i];
    }
}

static EmberIdle *
idle_new (const EmberProfile *profile)
{
  EmberIdle *self =
      g_atomic_rc_box_alloc0 (sizeof *self + 2 * (gsize) profile->n_stacks + profile->n_threads);

  self->states = self->storage;
  self->sleeper_states = self->states + profile->n_stacks;
  self->is_sleeper = self->sleeper_states + profile->n_stacks;
  return self;
}

static gpointer
find_idle (const EmberProfile *profile, gconstpointer data)
{
  const EmberQuery *query = data;
  guint32 metric = ember_query_find_metric (query, profile);
  g_autofree EmberPlace *places = ember_places_new (profile, query->idle_patterns);
  EmberIdle *idle = idle_new (profile);
  Finder finder = {
    .profile = profile,
    .metric = metric,
    /* A thread that waits for a CPU has work. */
    .blocked_states = ember_metric_get_off_states (&profile->metrics[metric]) & ~(1U << EMBER_STATE_WAIT_CPU),
    .unsure_states = ember_metric_get_unsure_states (&profile->metrics[metric]),
    .places = places,
    .idle = idle,
  };

  idle->is_empty = TRUE;

  find_idle_places (&finder);
  find_joins (&finder);
  if (profile->n_threads > 1)
    find_sleepers (&finder);

  return idle;
}

/* A stack of a rewritten profile is idle where the one that it stands for is. What a thread's wait for work
 * has borrowed is idle in any state. */
static guint8
inherit_states (const EmberProfile *profile, const guint8 *states, EmberStackId stack)
{
  guint8 inherited = states[ember_profile_get_original_stack (profile, stack)];

  return inherited != 0 && profile->frames[profile->stacks[stack].frame].is_borrowed ? G_MAXUINT8 : inherited;
}

static gpointer
inherit_idle (const EmberProfile *profile, gconstpointer data)
{
  const EmberIdle *original = data;
  EmberIdle *idle = idle_new (profile);

  for (EmberStackId id = 0; id < profile->n_stacks; id++)
    {
      idle->states[id] = inherit_states (profile, original->states, id);
      idle->sleeper_states[id] = inherit_states (profile, original->sleeper_states, id);
    }
  memcpy (idle->is_sleeper, original->is_sleeper, profile->n_threads);
  return idle;
}

EmberIdle *
ember_idle_dup (const EmberProfile *profile, const EmberQuery *query) /* NOLINT(misc-no-recursion) */
{
  guint32 metric = ember_query_find_metric (query, profile);
  g_autofree char *patterns = NULL;
  g_autofree char *key = NULL;
  g_autoptr (EmberIdle) self = NULL;

  if (!query->hide_idle || metric == EMBER_NONE || !ember_metric_can_wait (&profile->metrics[metric]))
    return NULL;

  patterns = ember_patterns_dup_key (query->idle_patterns);
  key = g_strdup_printf ("idle %u %s", metric, patterns);
  if (profile->original != NULL)
    {
      g_autoptr (EmberIdle) original = ember_idle_dup (profile->original, query);

      return original != NULL ? ember_profile_dup_derived (profile, key, inherit_idle, original) : NULL;
    }

  self = ember_profile_dup_derived (profile, key, find_idle, query);

  return self->is_empty ? NULL : g_steal_pointer (&self);
}

EmberIdle *
ember_idle_ref (EmberIdle *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

void
ember_idle_unref (EmberIdle *self)
{
  if (self != NULL)
    g_atomic_rc_box_release (self);
}

const guint8 *
ember_idle_get_states (const EmberIdle *self, guint32 thread)
{
  if (self == NULL)
    return NULL;

  return self->is_sleeper[thread] ? self->sleeper_states : self->states;
}
