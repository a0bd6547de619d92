/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-idle.h"

#include "ember-pattern.h"
#include "ember-row-weigher.h"
#include "ember-traits.h"

/* A thread only ever sleeps if it does anything else for at most this share of its time. */
#define MAX_AWAKE_SHARE 0.02

/* Its sleep lies at most this many of the program's functions below its loop. */
#define MAX_SLEEPER_DEPTH 2

/* Once a thread has worked for this share of its time, the rest of its rows tell nothing new. */
#define BUSY_SHARE 0.1

/* So many equal samples in a row are no coincidence. */
#define MIN_STILL_SAMPLES 20

#define IN_TASK G_MAXUINT8

G_STATIC_ASSERT (EMBER_N_STATES <= 8);

struct _EmberIdle
{
  gboolean is_empty;
  guint8 *states;         /* by stack */
  guint8 *sleeper_states; /* the same, for a thread that only ever sleeps */
  guint8 *is_sleeper;     /* by thread */
  guint8 storage[];
};

/* What the frames of a stack say, read from its root. */
typedef struct
{
  guint8 work_depth;   /* how many of the program's functions lie above the loop; or IN_TASK */
  guint8 in_loop : 1;  /* a loop or the thread's start was seen, so the stack is not cut short */
  guint8 at_start : 1; /* the program's next function is the thread's outermost */
  guint8 is_idle : 1;
  guint8 is_marked : 1; /* by one of the user's patterns */
  guint8 waits : 1;     /* in a call that may wait for work */
  guint8 sleeps : 1;
} Place;

typedef struct
{
  const EmberProfile *profile;
  const EmberTraits *traits;
  guint32 metric;
  guint blocked_states;
  guint unsure_states;
  Place *places; /* by stack */
  EmberIdle *idle;
} Finder;

static Place
enter_program_function (Place place, EmberTraits frame)
{
  gboolean is_loop = place.at_start || (frame.traits & EMBER_TRAIT_LOOP_NAME);

  /* A library that waits for work can call the program back, and that is work. */
  if (frame.origin == EMBER_ORIGIN_OWN && (frame.traits & EMBER_TRAITS_WAITING) == 0 && !place.waits)
    place.is_idle = FALSE;

  place.at_start = FALSE;
  place.in_loop |= is_loop;
  if (!is_loop && !place.waits && !place.sleeps && place.work_depth < IN_TASK)
    place.work_depth++;

  return place;
}

static Place
enter (Place place, EmberTraits frame)
{
  if (frame.traits & (EMBER_TRAIT_LOOP | EMBER_TRAIT_START))
    place = (Place){ .in_loop = TRUE,
                     .at_start = (frame.traits & EMBER_TRAIT_START) != 0,
                     .is_marked = place.is_marked };
  else if (frame.traits & EMBER_TRAIT_TASK)
    place = (Place){ .work_depth = IN_TASK, .is_marked = place.is_marked };
  else if (frame.origin <= EMBER_ORIGIN_LIBRARY && (frame.traits & EMBER_TRAITS_WAITING) == 0)
    place = enter_program_function (place, frame);

  /* A wait for work takes its own lock again when it wakes, and that is part of it. */
  if ((frame.traits & EMBER_TRAIT_REAL_WAIT) && !place.waits && !place.is_idle)
    place.work_depth = IN_TASK;

  place.sleeps |= (frame.traits & EMBER_TRAIT_SLEEP) != 0;
  place.waits |= (frame.traits & EMBER_TRAIT_WAIT) != 0;
  place.is_idle |=
      (frame.traits & EMBER_TRAIT_IDLE)
      || ((frame.traits & EMBER_TRAIT_WAIT) && place.in_loop && place.work_depth == 0 && !place.sleeps);
  return place;
}

static guint8 *
dup_marked_frames (const EmberProfile *profile, GStrv texts)
{
  guint8 *is_marked = g_new0 (guint8, profile->n_frames);

  for (; texts != NULL && *texts != NULL; texts++)
    {
      EmberPattern pattern;

      ember_pattern_init (&pattern, *texts, profile, FALSE);
      for (EmberFrameId id = 1; id < profile->n_frames; id++)
        is_marked[id] |= ember_pattern_test_frame (&pattern, id);
      ember_pattern_clear (&pattern);
    }

  return is_marked;
}

static void
read_stacks (Finder *self, GStrv patterns)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint8 *is_marked = dup_marked_frames (profile, patterns);

  for (EmberStackId id = 1; id < profile->n_stacks; id++)
    {
      EmberFrameId frame = profile->stacks[id].frame;
      Place place = enter (self->places[profile->stacks[id].parent], self->traits[frame]);
      gboolean top_waits = is_marked[frame] || ember_traits_show_waiting (self->traits[frame]);
      guint states = self->blocked_states | (top_waits ? self->unsure_states : 0);

      place.is_marked |= is_marked[frame];
      self->places[id] = place;

      if (place.is_idle || place.is_marked)
        self->idle->states[id] = states;
      if (place.is_idle || place.is_marked
          || ((place.sleeps || place.waits) && place.work_depth <= MAX_SLEEPER_DEPTH))
        self->idle->sleeper_states[id] = states;

      self->idle->is_empty &= self->idle->states[id] == 0;
    }
}

/* What one thread did. */
typedef struct
{
  double idle;
  double asleep;
  double busy;
  EmberStackId only_stack; /* of all its rows; else EMBER_NONE */
  gsize n_rows;
} Activity;

static void
add_row (const Finder *self, Activity *activity, EmberStackId stack, const EmberWeight *weight)
{
  activity->only_stack = activity->n_rows++ == 0 || activity->only_stack == stack ? stack : EMBER_NONE;

  for (guint state = 0; state < EMBER_N_STATES; state++)
    if (self->idle->states[stack] & 1U << state)
      activity->idle += weight->by_state[state];
    else if (self->idle->sleeper_states[stack] & 1U << state)
      activity->asleep += weight->by_state[state];
    else if (state != EMBER_STATE_WAIT_CPU)
      activity->busy += weight->by_state[state];
}

static void
add_track (const Finder *self, Activity *activity, const EmberTrack *track)
{
  const EmberEpoch *epoch = track->epochs;
  double enough = G_MAXDOUBLE;
  EmberRowWeigher weigher;

  if (!ember_row_weigher_init (&weigher, track, self->metric, EMBER_CPU_ANY))
    return;

  if (track->kind == EMBER_TRACK_CALLS)
    enough = BUSY_SHARE
             * ((double) ember_track_get_time (track, track->n_rows - 1) - ember_track_get_time (track, 0));

  for (gsize row = 0; row < track->n_rows && activity->busy <= enough; row++)
    {
      gint64 time_ns = ember_track_step_time (track, &epoch, row);
      gint64 next_ns = row + 1 < track->n_rows ? ember_track_step_time (track, &epoch, row + 1) : time_ns;
      EmberStackId stack = ember_row_get_stack (track->rows[row]);
      EmberWeight weight = { 0 };

      ember_row_weigher_weigh (&weigher, weigher.source.kind, row, ember_row_get_state (track->rows[row]),
                               next_ns - time_ns, &weight);
      if (stack != EMBER_STACK_EMPTY)
        add_row (self, activity, stack, &weight);
    }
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

/* If no other thread works, then the sleep is what the program does, and it stays. */
static void
find_sleepers (Finder *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree Activity *activities = g_new0 (Activity, profile->n_threads);
  double work = 0;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    add_track (self, &activities[profile->tracks[i].thread], &profile->tracks[i]);

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      Activity *activity = &activities[i];

      if (stands_still (self, activity))
        {
          self->idle->sleeper_states[activity->only_stack] |= self->unsure_states;
          activity->asleep += activity->busy;
          activity->busy = 0;
        }

      self->idle->is_sleeper[i] = activity->busy + activity->idle < MAX_AWAKE_SHARE * activity->asleep;
      work += self->idle->is_sleeper[i] ? 0 : activity->busy + activity->asleep;
    }

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      self->idle->is_sleeper[i] &= work >= MAX_AWAKE_SHARE * activities[i].asleep;
      self->idle->is_empty &= !self->idle->is_sleeper[i];
    }
}

static gpointer
find_idle (const EmberProfile *profile, gconstpointer data)
{
  const EmberQuery *query = data;
  guint32 metric = ember_query_find_metric (query, profile);
  g_autofree Place *places = g_new0 (Place, profile->n_stacks);
  EmberIdle *idle =
      g_atomic_rc_box_alloc0 (sizeof (EmberIdle) + 2 * (gsize) profile->n_stacks + profile->n_threads);
  Finder finder = {
    .profile = profile,
    .traits = ember_traits_get (profile),
    .metric = metric,
    /* A thread that waits for a CPU has work. */
    .blocked_states = ember_metric_get_off_states (&profile->metrics[metric]) & ~(1U << EMBER_STATE_WAIT_CPU),
    .unsure_states = ember_metric_get_unsure_states (&profile->metrics[metric]),
    .places = places,
    .idle = idle,
  };

  idle->is_empty = TRUE;
  idle->states = idle->storage;
  idle->sleeper_states = idle->states + profile->n_stacks;
  idle->is_sleeper = idle->sleeper_states + profile->n_stacks;

  read_stacks (&finder, query->idle_patterns);
  if (profile->n_threads > 1)
    find_sleepers (&finder);

  return idle;
}

EmberIdle *
ember_idle_dup (const EmberProfile *profile, const EmberQuery *query)
{
  guint32 metric = ember_query_find_metric (query, profile);
  g_autofree char *patterns = NULL;
  g_autofree char *key = NULL;
  g_autoptr (EmberIdle) self = NULL;

  if (!query->hide_idle || metric == EMBER_NONE || !ember_metric_can_wait (&profile->metrics[metric]))
    return NULL;

  patterns = ember_patterns_dup_key (query->idle_patterns);
  key = g_strdup_printf ("idle %u %s", metric, patterns);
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
