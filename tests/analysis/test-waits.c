/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Following waits, held against an account of each instant; and its limits. */

#include <sched.h>

#include "ember-awaited.h"
#include "ember-call-details.h"
#include "ember-call-writer.h"
#include "ember-event-writer.h"
#include "ember-random-schedule.h"
#include "ember-true-stacks.h"

#define N_SEEDS 20
#define N_QUERIES 15

/* Where the rules lead from one thread at one instant. */
typedef struct
{
  EmberState state;
  guint thread; /* the last */
  guint n_links;
  gboolean is_cycle;
  char stack[256];
} Chain;

static Chain
work_out_chain (const EmberRandomSchedule *schedule, guint thread, guint tick)
{
  const EmberTrueTick *now = &schedule->ticks[thread][tick];
  g_autoptr (GString) stack = g_string_new (now->stack);
  guint seen = 1U << thread;
  guint n_links = 0;
  Chain chain;

  for (; stack->len > 0 && now->waker != EMBER_NONE && !(seen & 1U << now->waker); n_links++)
    {
      thread = now->waker;
      seen |= 1U << thread;
      now = &schedule->ticks[thread][tick];
      g_string_append_printf (stack, ";[woken by t%u]%s%s", thread, *now->stack != '\0' ? ";" : "",
                              now->stack);
    }

  chain = (Chain){ now->state, thread, n_links, n_links > 0 && now->waker != EMBER_NONE };
  g_strlcpy (chain.stack, stack->str, sizeof chain.stack);
  return chain;
}

static gint64
weigh (const EmberRandomSchedule *schedule, const EmberQuery *query, guint thread, guint tick)
{
  gint64 start_ns = MAX ((gint64) tick * EMBER_SCHEDULE_TICK_NS, query->range.start_ns);
  gint64 end_ns = MIN ((gint64) (tick + 1) * EMBER_SCHEDULE_TICK_NS, query->range.end_ns);

  if ((query->threads != NULL && (guint) (query->threads[0][1] - '0') != thread)
      || (query->markers != NULL && schedule->is_marked[tick] == query->takes_rest))
    return 0;
  return MAX (end_ns - start_ns, 0);
}

/* The only filters are those of pick_query(). */
static void
add_filtered (GHashTable *stacks, const EmberQuery *query, Chain chain, gint64 weight)
{
  g_autoptr (GString) stack = g_string_new (chain.stack);
  const EmberFilter *filter = query->filters->len > 0 ? (gpointer) query->filters->data : NULL;
  const char *found = strstr (chain.stack, "draw");

  if (query->cpu != EMBER_CPU_ANY && (query->cpu == EMBER_CPU_ON) != (chain.state == EMBER_STATE_RUNNING))
    return;

  if (filter != NULL && filter->kind == EMBER_FILTER_HIDE)
    g_string_replace (stack, ";draw", "", 0);
  else if (filter != NULL && filter->kind == EMBER_FILTER_FOCUS)
    g_string_assign (stack, found != NULL ? found : "");
  else if (filter != NULL && found != NULL)
    return;
  ember_true_stacks_add (stacks, stack->str, chain.state, weight);
}

static const char *
pick (GRand *rand, const char *const *choices)
{
  return choices[g_rand_int_range (rand, 0, (int) g_strv_length ((GStrv) choices))];
}

#define PICK(rand, ...) pick (rand, (const char *[]){ __VA_ARGS__, NULL })

static EmberQuery *
pick_query (GRand *rand)
{
  g_autoptr (GString) options = g_string_new ("--follow-waits");
  int grain_ns = g_rand_boolean (rand) ? EMBER_SCHEDULE_TICK_NS : 1;
  int n_grains = EMBER_SCHEDULE_N_TICKS * EMBER_SCHEDULE_TICK_NS / grain_ns;
  int start = g_rand_int_range (rand, 0, n_grains / 2);

  g_string_append (options, PICK (rand, "", "", " --state=on", " --state=off"));
  g_string_append (options, PICK (rand, "", "", "", " --hide=draw", " --drop=draw", " --focus=draw"));
  g_string_append (options, PICK (rand, "", "", " --thread=t0", " --thread=t3"));
  g_string_append (options, PICK (rand, "", "", "", " --marker=frame", " --marker=frame --rest"));
  if (g_rand_int_range (rand, 0, 4) > 0)
    g_string_append_printf (options, " --range=%dns:%dns", start * grain_ns,
                            g_rand_int_range (rand, start + 1, n_grains) * grain_ns);

  g_test_message ("%s", options->str);
  return ember_test_parse_query (options->str);
}

static void
check_stacks (const EmberRandomSchedule *schedule, EmberAnalyzer *analyzer, const EmberQuery *query)
{
  g_autoptr (GHashTable) stacks = ember_true_stacks_new ();

  for (guint thread = 0; thread < EMBER_SCHEDULE_N_THREADS; thread++)
    for (guint tick = 0; tick < EMBER_SCHEDULE_N_TICKS; tick++)
      add_filtered (stacks, query, work_out_chain (schedule, thread, tick),
                    weigh (schedule, query, thread, tick));
  ember_true_stacks_check (stacks, analyzer, query);
}

/* The total and all calls are those of the query that does not follow. */
static void
check_nothing_is_added (EmberAnalyzer *analyzer, const EmberQuery *query)
{
  EmberQuery plain = *query;
  g_autoptr (EmberCallgraph) followed = ember_analyzer_run (analyzer, query, NULL, NULL);
  g_autoptr (EmberCallgraph) graph = NULL;

  plain.follow_waits = FALSE;
  graph = ember_analyzer_run (analyzer, &plain, NULL, NULL);
  g_assert_cmpint (ember_callgraph_get_total (followed, EMBER_ROOT_NODE), ==,
                   ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
  g_assert_cmpuint (ember_test_get_calls (analyzer, query, "[woken by t1]").count, ==, 0);

  for (guint i = 0; i < EMBER_SCHEDULE_N_NAMES; i++)
    {
      EmberDurations got = ember_test_get_calls (analyzer, query, ember_schedule_names[i]);
      EmberDurations expected = ember_test_get_calls (analyzer, &plain, ember_schedule_names[i]);

      g_assert_cmpuint (got.count, ==, expected.count);
      g_assert_cmpint (got.min, ==, expected.min);
      g_assert_cmpint (got.max, ==, expected.max);
      g_assert_true (got.sum == expected.sum);
    }
}

/* Without a @function the time goes to the end of each chain, and with one to its first link. */
static void
check_awaited (const EmberRandomSchedule *schedule, EmberAnalyzer *analyzer, const EmberQuery *query,
               const char *function)
{
  g_autoptr (EmberAwaited) awaited = ember_awaited_new (analyzer, query, function, NULL, NULL);
  gint64 weights[EMBER_SCHEDULE_N_THREADS] = { 0 };
  gint64 unfollowed = 0;
  gint64 total = 0;

  for (guint thread = 0; thread < EMBER_SCHEDULE_N_THREADS; thread++)
    for (guint tick = 0; tick < EMBER_SCHEDULE_N_TICKS; tick++)
      {
        const EmberTrueTick *now = &schedule->ticks[thread][tick];
        gint64 weight = weigh (schedule, query, thread, tick);

        if (now->state != EMBER_STATE_BLOCKED || !strstr (now->stack, function != NULL ? function : "main"))
          continue;

        total += weight;
        if (now->waker == EMBER_NONE)
          unfollowed += weight;
        else
          weights[function != NULL ? now->waker : work_out_chain (schedule, thread, tick).thread] += weight;
      }

  g_assert_cmpint (awaited->unfollowed, ==, unfollowed);
  g_assert_cmpint (awaited->total, ==, total);
  for (guint i = 0; i < awaited->threads->len; i++)
    {
      const EmberAwaitedThread *thread = &g_array_index (awaited->threads, EmberAwaitedThread, i);

      g_assert_cmpint (thread->weight, ==, weights[thread->thread[1] - '0']);
      g_assert_true (i == 0 || thread->weight <= thread[-1].weight);
    }
}

/* What the chart says of the wait under the pointer. */
static void
check_waits (const EmberRandomSchedule *schedule, const EmberProfile *profile)
{
  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    for (guint tick = 0; tick < EMBER_SCHEDULE_N_TICKS; tick++)
      {
        const EmberTrueTick *now = &schedule->ticks[profile->threads[thread].name[1] - '0'][tick];
        EmberWait wait = { .waker = EMBER_NONE };

        g_assert_cmpint (ember_wait_find (profile, thread, (gint64) tick * EMBER_SCHEDULE_TICK_NS, &wait), ==,
                         now->state == EMBER_STATE_BLOCKED);
        g_assert_cmpuint (wait.waker < EMBER_WAKER_INTERRUPT
                              ? (guint32) (profile->threads[wait.waker].name[1] - '0')
                              : EMBER_NONE,
                          ==, now->waker);
      }
}

static void
check_trace (const EmberRandomSchedule *schedule, const GString *trace, GRand *rand)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (trace->str, (gssize) trace->len);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);

  check_waits (schedule, profile);
  for (guint i = 0; i < N_QUERIES; i++)
    {
      g_autoptr (EmberQuery) query = pick_query (rand);

      check_stacks (schedule, analyzer, query);
      if (query->filters->len > 0)
        continue;

      check_awaited (schedule, analyzer, query, NULL);
      check_awaited (schedule, analyzer, query, "lock");
      if (query->cpu == EMBER_CPU_ANY)
        check_nothing_is_added (analyzer, query);
    }
}

static void
test_random (gconstpointer is_perfetto)
{
  guint longest = 0;
  guint n_cycles = 0;

  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (EmberRandomSchedule) schedule = ember_random_schedule_new (rand);

      g_test_message ("seed %u", seed);
      check_trace (schedule, is_perfetto != NULL ? schedule->perfetto : schedule->systrace, rand);
      for (guint tick = 0; tick < EMBER_SCHEDULE_N_TICKS; tick++)
        {
          longest = MAX (longest, work_out_chain (schedule, 0, tick).n_links);
          n_cycles += work_out_chain (schedule, 0, tick).is_cycle;
        }
    }

  /* Or the schedules have proved little. */
  g_assert_cmpuint (longest, >=, 3);
  g_assert_cmpuint (n_cycles, >, 0);
}

/* The first thread works for @n_calls calls of 10 ns, and the others wait from the start: each for the one
 * before it, or all for the first. */
static EmberProfile *
make_waiters (guint n_threads, guint n_calls, gboolean is_chain)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  EmberFrameId lock = ember_builder_add_named_frame (builder, "lock", -1);
  EmberFrameId steps[] = { ember_builder_add_named_frame (builder, "parse", -1),
                           ember_builder_add_named_frame (builder, "draw", -1) };

  for (guint i = 0; i < n_threads; i++)
    {
      g_autofree char *name = g_strdup_printf ("t%u", i);
      guint32 thread = ember_builder_add_thread (builder, name + 1, name);
      EmberCallWriter *calls = ember_call_writer_new (builder, thread);
      gint64 end_ns = (gint64) 10 * n_calls + (is_chain ? i : 0);

      ember_call_writer_measure (calls, wall, EMBER_SOURCE_ELAPSED);
      for (gint64 call = 0; i == 0 && call < n_calls; call++)
        {
          ember_call_writer_enter (calls, 10 * call, steps[call % 7 == 0]);
          ember_call_writer_leave (calls, 10 * call + 10);
        }

      if (i > 0)
        {
          ember_call_writer_enter (calls, 0, lock);
          ember_call_writer_set_state (calls, 0, EMBER_STATE_BLOCKED);
          ember_call_writer_leave (calls, end_ns);
          ember_builder_add_state_change (builder, thread,
                                          &(EmberStateChange){ 0, EMBER_STATE_BLOCKED, EMBER_NONE });
          ember_builder_add_state_change (
              builder, thread, &(EmberStateChange){ end_ns, EMBER_STATE_RUNNING, is_chain ? thread - 1 : 0 });
        }
      ember_call_writer_close (calls, NULL, NULL);
    }
  return ember_builder_finish (builder, NULL);
}

/* Checks that it keeps the total, and the budgets of stacks and of looks at a waker. */
static EmberCallgraph *
follow_within_budget (EmberProfile *profile)
{
  g_autoptr (EmberCallgraph) plain = ember_test_run (profile, NULL);
  EmberCallgraph *graph = ember_test_run (profile, "--follow-waits");

  g_assert_cmpint (ember_callgraph_get_total (graph, EMBER_ROOT_NODE), ==,
                   ember_callgraph_get_total (plain, EMBER_ROOT_NODE));
  g_assert_cmpuint (graph->profile->n_stacks, <=, 200000 + 2 * profile->n_stacks);
  g_assert_cmpuint (graph->profile->n_rows, <=, 2000000 + 4 * profile->n_rows);
  return graph;
}

static void
test_short_chain_is_whole (void)
{
  g_autoptr (EmberProfile) profile = make_waiters (65, 1, TRUE);
  g_autoptr (EmberCallgraph) graph = follow_within_budget (profile);
  g_autoptr (EmberTable) table = ember_table_new (graph);

  g_assert_null (graph->profile->caveat);
  g_assert_cmpint (ember_weight_get_sum (&ember_test_get_row (table, "draw")->total), ==, 650);
}

static void
test_long_chain_is_cut (void)
{
  g_autoptr (EmberProfile) profile = make_waiters (5000, 10, TRUE);
  g_autoptr (EmberCallgraph) graph = follow_within_budget (profile);

  g_assert_true (g_regex_match_simple ("^Waits are followed through at most \\d+ threads\\.$",
                                       graph->profile->caveat, 0, 0));
}

static void
test_many_waiters_are_sampled (void)
{
  g_autoptr (EmberProfile) profile = make_waiters (1000, 10000, FALSE);
  g_autoptr (EmberCallgraph) graph = follow_within_budget (profile);
  g_autoptr (EmberTable) table = ember_table_new (graph);

  g_assert_nonnull (strstr (graph->profile->caveat, "sampled every"));
  g_assert_cmpfloat_with_epsilon ((double) ember_weight_get_sum (&ember_test_get_row (table, "draw")->total)
                                      / (double) table->total,
                                  1.0 / 7, 0.01);
}

/* Waits for thread 0, each time in a new function: for 10 ns, and every hundredth time for 1 µs. Returns when
 * the last wait ends. */
static gint64
add_waiter (EmberBuilder *builder, guint32 wall, guint number, guint n_waits)
{
  g_autofree char *id = g_strdup_printf ("%u", number + 2);
  guint32 thread = ember_builder_add_thread (builder, id, "waiter");
  EmberCallWriter *calls = ember_call_writer_new (builder, thread);
  gint64 time_ns = 0;

  ember_call_writer_measure (calls, wall, EMBER_SOURCE_ELAPSED);
  ember_call_writer_set_state (calls, 0, EMBER_STATE_BLOCKED);
  for (guint i = 0; i < n_waits; i++)
    {
      g_autofree char *name = g_strdup_printf ("wait%u", number * n_waits + i);

      ember_call_writer_enter (calls, time_ns, ember_builder_add_named_frame (builder, name, -1));
      ember_builder_add_state_change (builder, thread,
                                      &(EmberStateChange){ time_ns, EMBER_STATE_BLOCKED, EMBER_NONE });
      time_ns += i % 100 == 0 ? 1000 : 10;
      ember_builder_add_state_change (builder, thread,
                                      &(EmberStateChange){ time_ns, EMBER_STATE_RUNNING, 0 });
      ember_call_writer_leave (calls, time_ns);
    }

  ember_call_writer_close (calls, NULL, NULL);
  return time_ns;
}

static EmberProfile *
make_different_waits (guint n_waiters, guint n_waits_each)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  EmberCallWriter *worker =
      ember_call_writer_new (builder, ember_builder_add_thread (builder, "1", "worker"));
  gint64 end_ns = 0;

  ember_call_writer_measure (worker, wall, EMBER_SOURCE_ELAPSED);
  for (guint depth = 0; depth < 50; depth++)
    ember_call_writer_enter (worker, 0, ember_builder_add_named_frame (builder, "work", -1));
  for (guint i = 0; i < n_waiters; i++)
    end_ns = add_waiter (builder, wall, i, n_waits_each);

  ember_call_writer_leave_to (worker, end_ns, 0);
  ember_call_writer_close (worker, NULL, NULL);
  return ember_builder_finish (builder, NULL);
}

/* One waiter passes the budget by itself, and several only together. */
static void
test_short_waits_are_only_named (gconstpointer n_waiters)
{
  g_autoptr (EmberProfile) profile =
      make_different_waits (GPOINTER_TO_UINT (n_waiters), 10000 / GPOINTER_TO_UINT (n_waiters));
  g_autoptr (EmberCallgraph) graph = follow_within_budget (profile);
  g_autoptr (EmberTable) table = ember_table_new (graph);
  const EmberTableRow *waker = ember_test_get_row (table, "[woken by worker]");

  g_assert_cmpstr (
      graph->profile->caveat, ==,
      "There are too many different waits, so those under 13 ns show only which thread ended them.");
  g_assert_cmpint (waker->self.by_state[EMBER_STATE_RUNNING], ==, 99000);
  g_assert_cmpint (waker->total.by_state[EMBER_STATE_RUNNING], ==, 199000);
}

static EmberCallgraph *
follow_on_one_core (EmberProfile *profile)
{
  cpu_set_t allowed, one;
  EmberCallgraph *graph;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  g_assert_no_errno (sched_getaffinity (0, sizeof allowed, &allowed));
  g_assert_no_errno (sched_setaffinity (0, sizeof one, &one));
  graph = ember_test_run (profile, "--follow-waits");
  g_assert_no_errno (sched_setaffinity (0, sizeof allowed, &allowed));
  return graph;
}

/* The profile has enough rows for several workers, and passes the budget. */
static void
test_workers_change_nothing (void)
{
  g_autoptr (EmberProfile) profile = make_different_waits (60, 1000);
  g_autoptr (EmberCallgraph) alone = follow_on_one_core (profile);
  g_autoptr (EmberCallgraph) together = follow_within_budget (profile);
  const EmberProfile *a = alone->profile;
  const EmberProfile *b = together->profile;

  g_assert_nonnull (a->caveat);
  g_assert_cmpstr (a->caveat, ==, b->caveat);
  g_assert_cmpmem (a->stacks, a->n_stacks * sizeof (EmberStack), b->stacks,
                   b->n_stacks * sizeof (EmberStack));
  g_assert_cmpuint (a->n_tracks, ==, b->n_tracks);
  for (guint32 i = 0; i < a->n_tracks; i++)
    g_assert_cmpmem (a->tracks[i].rows, a->tracks[i].n_rows * sizeof (EmberRow), b->tracks[i].rows,
                     b->tracks[i].n_rows * sizeof (EmberRow));
}

static void
test_awaited_function (void)
{
  g_autoptr (EmberProfile) profile = make_waiters (3, 7, TRUE);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query =
      ember_test_parse_query ("--thread t2 --range 0ns:70ns --bottom-up --state off");
  g_autoptr (EmberAwaited) in_all = ember_awaited_new (analyzer, query, NULL, NULL, NULL);
  g_autoptr (EmberAwaited) in_lock = ember_awaited_new (analyzer, query, "lock", NULL, NULL);
  g_autoptr (EmberAwaited) in_parse = ember_awaited_new (analyzer, query, "parse", NULL, NULL);
  const EmberAwaitedThread *last = (gpointer) in_all->threads->data;
  const EmberAwaitedThread *first = (gpointer) in_lock->threads->data;

  g_assert_cmpstr (last->thread, ==, "t0");
  g_assert_cmpstr (last->function, ==, "parse");
  g_assert_cmpint (last->function_weight, ==, 60);
  g_assert_cmpstr (first->thread, ==, "t1");
  g_assert_cmpstr (first->function, ==, "lock");
  g_assert_cmpint (first->function_weight, ==, 70);

  /* It is only borrowed, so it waited for nobody. */
  g_assert_cmpint (in_parse->total, ==, 0);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_data_func ("/waits/random/systrace", NULL, test_random);
  g_test_add_data_func ("/waits/random/perfetto", "", test_random);
  g_test_add_func ("/waits/short-chain-is-whole", test_short_chain_is_whole);
  g_test_add_func ("/waits/long-chain-is-cut", test_long_chain_is_cut);
  g_test_add_func ("/waits/many-waiters-are-sampled", test_many_waiters_are_sampled);
  g_test_add_data_func ("/waits/short-waits-are-only-named/one-waiter", GUINT_TO_POINTER (1),
                        test_short_waits_are_only_named);
  g_test_add_data_func ("/waits/short-waits-are-only-named/ten-waiters", GUINT_TO_POINTER (10),
                        test_short_waits_are_only_named);
  g_test_add_func ("/waits/workers-change-nothing", test_workers_change_nothing);
  g_test_add_func ("/waits/awaited-function", test_awaited_function);
  return g_test_run ();
}
