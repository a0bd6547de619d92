/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-random-schedule.h"

#include "ember-test-perfetto.h"

#define ORIGIN_S 100
#define PID 1
#define MAX_DEPTH 4
#define MAX_EVENTS_PER_TICK 4

const char *const ember_schedule_names[EMBER_SCHEDULE_N_NAMES] = { "main", "parse", "draw", "lock" };

typedef struct
{
  int tid;
  const char *calls[MAX_DEPTH + 1];
  guint depth;
  EmberState state;
  guint blocked_tick;
} Thread;

typedef struct
{
  EmberRandomSchedule *schedule;
  GRand *rand;
  Thread threads[EMBER_SCHEDULE_N_THREADS];
  guint tick;
  gboolean is_marked;
} Player;

static gboolean
one_in (Player *self, int n)
{
  return g_rand_int_range (self->rand, 0, n) == 0;
}

static Thread *
pick_thread (Player *self)
{
  return &self->threads[g_rand_int_range (self->rand, 0, EMBER_SCHEDULE_N_THREADS)];
}

static gint64
get_time (const Player *self)
{
  return ORIGIN_S * G_GINT64_CONSTANT (1000000000) + (gint64) self->tick * EMBER_SCHEDULE_TICK_NS;
}

static const char *
get_name (int tid)
{
  g_autofree char *name = g_strdup_printf ("t%d", tid - 1);

  return tid > 0 ? g_intern_string (name) : "swapper";
}

/* Returns the text, for the rest of the line. */
static GString *
begin_line (Player *self, int tid, gboolean is_interrupt)
{
  g_string_append_printf (self->schedule->systrace, "%16s-%d (%5d) [000] d.%c2 %d.%06u: ", get_name (tid),
                          tid, PID, is_interrupt ? 'h' : '.', ORIGIN_S, self->tick);
  return self->schedule->systrace;
}

static void
write_mark (Player *self, const Thread *thread, const char *text)
{
  g_string_append_printf (begin_line (self, thread->tid, FALSE), "tracing_mark_write: %s\n", text);
  ember_test_perfetto_mark (self->schedule->perfetto, get_time (self), thread->tid, text);
}

static void
set_state (Player *self, Thread *thread, EmberState state)
{
  int previous = state == EMBER_STATE_RUNNING ? 0 : thread->tid;
  int next = thread->tid - previous;
  const char *letter = state == EMBER_STATE_BLOCKED ? &"SD"[one_in (self, 2)] : "R";

  g_string_append_printf (begin_line (self, previous, FALSE),
                          "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%c ==> "
                          "next_comm=%s next_pid=%d next_prio=120\n",
                          get_name (previous), previous, *letter, get_name (next), next);
  ember_test_perfetto_switch (self->schedule->perfetto, get_time (self), 0, previous, *letter, next);
  thread->state = state;
  thread->blocked_tick = self->tick;
}

/* It changes nothing unless the thread is blocked. */
static void
wake (Player *self, Thread *thread)
{
  const Thread *waker = pick_thread (self);
  gboolean is_interrupt = one_in (self, 6);
  int waker_tid = one_in (self, 8) ? 0 : waker->tid;

  g_string_append_printf (begin_line (self, waker_tid, is_interrupt),
                          "sched_waking: comm=%s pid=%d prio=120 target_cpu=000\n", get_name (thread->tid),
                          thread->tid);
  ember_test_perfetto_waking (self->schedule->perfetto, get_time (self), 0,
                              is_interrupt ? EMBER_TEST_INTERRUPT : waker_tid, thread->tid);
  if (thread->state != EMBER_STATE_BLOCKED)
    return;

  thread->state = EMBER_STATE_WAIT_CPU;
  if (!is_interrupt && waker_tid != 0 && waker != thread)
    for (guint tick = thread->blocked_tick; tick < self->tick; tick++)
      self->schedule->ticks[thread->tid - 1][tick].waker = waker_tid - 1;
}

static void
enter (Player *self, Thread *thread)
{
  const char *name =
      ember_schedule_names[thread->depth > 0 ? g_rand_int_range (self->rand, 1, EMBER_SCHEDULE_N_NAMES) : 0];
  g_autofree char *text = g_strconcat ("B|" G_STRINGIFY (PID) "|", name, NULL);

  thread->calls[thread->depth++] = name;
  write_mark (self, thread, text);
}

static void
leave (Player *self, Thread *thread)
{
  thread->calls[--thread->depth] = NULL;
  write_mark (self, thread, "E|" G_STRINGIFY (PID));
}

static void
toggle_marker (Player *self)
{
  self->is_marked = !self->is_marked;
  write_mark (self, &self->threads[0],
              self->is_marked ? "S|" G_STRINGIFY (PID) "|frame|1" : "F|" G_STRINGIFY (PID) "|frame|1");
}

static void
act (Player *self, Thread *thread)
{
  if (one_in (self, thread->state == EMBER_STATE_BLOCKED ? 4 : 10))
    wake (self, thread);
  else if (thread->state != EMBER_STATE_RUNNING)
    {
      if (thread->state == EMBER_STATE_WAIT_CPU || one_in (self, 30))
        set_state (self, thread, EMBER_STATE_RUNNING);
    }
  else if (one_in (self, 3))
    set_state (self, thread, one_in (self, 5) ? EMBER_STATE_WAIT_CPU : EMBER_STATE_BLOCKED);
  else if (thread->tid == EMBER_SCHEDULE_N_THREADS)
    return;
  else if (thread->depth == 0 || (thread->depth < MAX_DEPTH && one_in (self, 2)))
    enter (self, thread);
  else
    leave (self, thread);
}

static void
pass_tick (Player *self)
{
  for (guint i = 0; i < EMBER_SCHEDULE_N_THREADS; i++)
    {
      g_autofree char *stack = g_strjoinv (";", (GStrv) self->threads[i].calls);

      self->schedule->ticks[i][self->tick] =
          (EmberTrueTick){ g_intern_string (stack), self->threads[i].state, EMBER_NONE };
    }
  self->schedule->is_marked[self->tick++] = self->is_marked;
}

EmberRandomSchedule *
ember_random_schedule_new (GRand *rand)
{
  EmberRandomSchedule *self = g_new0 (EmberRandomSchedule, 1);
  Player player = { self, rand };

  self->systrace = g_string_new ("# tracer: nop\n");
  self->perfetto = g_string_new (NULL);
  for (int tid = 1; tid <= EMBER_SCHEDULE_N_THREADS; tid++)
    {
      player.threads[tid - 1].tid = tid;
      ember_test_perfetto_thread (self->perfetto, PID, tid, get_name (tid));
      set_state (&player, &player.threads[tid - 1], EMBER_STATE_RUNNING);
    }

  /* Ranges count from the first call. */
  enter (&player, &player.threads[0]);
  toggle_marker (&player);
  pass_tick (&player);

  while (player.tick < EMBER_SCHEDULE_N_TICKS)
    {
      for (int n = g_rand_int_range (rand, 0, MAX_EVENTS_PER_TICK + 1); n > 0; n--)
        act (&player, pick_thread (&player));
      if (one_in (&player, 15))
        toggle_marker (&player);
      pass_tick (&player);
    }

  if (player.is_marked)
    toggle_marker (&player);
  for (Thread *thread = player.threads; thread < player.threads + EMBER_SCHEDULE_N_THREADS; thread++)
    while (thread->depth > 0)
      leave (&player, thread);
  return self;
}

void
ember_random_schedule_free (EmberRandomSchedule *self)
{
  g_string_free (self->systrace, TRUE);
  g_string_free (self->perfetto, TRUE);
  g_free (self);
}
