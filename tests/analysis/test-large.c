/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What only large profiles reach: a track that workers share, stats that go to the graph in batches, and the
 * sort of a long table. */

#include "ember-aggregate.h"
#include "ember-test.h"

#define N_EVENTS 200000
#define N_FUNCTIONS 10
#define N_NAMES 3000
#define DEPTH 16

static const EmberIndexTuning small_summaries = { .step_rows = 256,
                                                  .bytes_per_row = 1.5,
                                                  .min_diverse_entries = 1024 };
static const EmberIndexTuning any_summaries = { .step_rows = 4096,
                                                .bytes_per_row = 16,
                                                .min_diverse_entries = 1024 };

typedef struct
{
  guint function;
  gint64 start_ns;
  gint64 end_ns;
  guint caller; /* its index, plus 1 */
} Call;

/* Stacks hardly repeat in the middle, so the summaries there are diverse, or too large to be kept. */
static EmberProfile *
record_calls (GRand *rand, GArray *calls)
{
  g_autoptr (GString) script = g_string_new (NULL);
  guint top = 0, depth = 0;
  gint64 now_ns = 0;

  for (guint i = 0; i < N_EVENTS || depth > 0; i++)
    {
      gboolean is_varied = i * 4 / N_EVENTS == 1 || i * 4 / N_EVENTS == 2;

      if (i < N_EVENTS
          && (depth == 0 || (depth < (is_varied ? DEPTH : 3) && g_rand_int_range (rand, 0, 5) < 3)))
        {
          Call call = { g_rand_int_range (rand, 0, is_varied ? N_FUNCTIONS : 3), now_ns, .caller = top };

          top = g_array_append_val (calls, call)->len;
          depth++;
          g_string_append_printf (script, "%" G_GINT64_FORMAT "+f%u ", now_ns, call.function);
        }
      else
        {
          g_array_index (calls, Call, top - 1).end_ns = now_ns;
          top = g_array_index (calls, Call, top - 1).caller;
          depth--;
          g_string_append_printf (script, "%" G_GINT64_FORMAT "- ", now_ns);
        }

      /* Some weights do not fit the cells of a graph. */
      now_ns += i % 5000 == 1 ? G_MAXINT32 : g_rand_int_range (rand, 1, 50);
    }

  return ember_test_profile_from_script (g_strchomp (script->str));
}

static gboolean
is_recursive (const GArray *calls, const Call *call)
{
  for (guint above = call->caller; above != 0; above = g_array_index (calls, Call, above - 1).caller)
    if (g_array_index (calls, Call, above - 1).function == call->function)
      return TRUE;

  return FALSE;
}

static void
assert_table (EmberCallgraph *graph, const GArray *calls)
{
  g_autoptr (EmberTable) table = ember_table_new (graph);
  EmberRange range = graph->query->range;
  EmberDurations durations[N_FUNCTIONS] = { 0 };
  gint64 selves[N_FUNCTIONS] = { 0 }, totals[N_FUNCTIONS] = { 0 };

  for (guint i = 0; i < calls->len; i++)
    {
      const Call *call = &g_array_index (calls, Call, i);
      gint64 length_ns = MIN (call->end_ns, range.end_ns) - MAX (call->start_ns, range.start_ns);

      if (length_ns <= 0)
        continue;

      ember_durations_add (&durations[call->function], length_ns);
      totals[call->function] += is_recursive (calls, call) ? 0 : length_ns;
      selves[call->function] += length_ns;
      if (call->caller != 0)
        selves[g_array_index (calls, Call, call->caller - 1).function] -= length_ns;
    }

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      guint function = row->name[1] - '0';

      g_assert_cmpint (ember_weight_get_sum (&row->self), ==, selves[function]);
      g_assert_cmpint (ember_weight_get_sum (&row->total), ==, totals[function]);
      g_assert_cmpmem (&row->calls, sizeof row->calls, &durations[function], sizeof row->calls);
      durations[function].count = 0;
    }

  for (guint function = 0; function < N_FUNCTIONS; function++)
    g_assert_cmpuint (durations[function].count, ==, 0);
}

static void
test_one_thread (gconstpointer tuning)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (Call));
  g_autoptr (EmberProfile) profile = record_calls (rand, calls);
  g_autoptr (EmberIndex) index = ember_index_new (profile, 0, EMBER_CPU_ANY, NULL, tuning, NULL);
  g_autoptr (EmberQuery) query = ember_query_new ();

  g_assert_cmpuint (profile->n_stacks, >, 20000);
  g_assert_cmpuint (ember_index_get_size (index), >, 0);

  for (guint i = 0; i < 8; i++)
    {
      g_autoptr (EmberCallgraph) indexed = ember_aggregate (profile, query, index, NULL);
      g_autoptr (EmberCallgraph) rescanned = ember_aggregate (profile, query, NULL, NULL);

      assert_table (indexed, calls);
      assert_table (rescanned, calls);
      g_assert_cmpuint (indexed->n_nodes, ==, rescanned->n_nodes);

      query->range.start_ns = (gint64) (g_rand_double_range (rand, 0, 0.5) * (double) profile->end_ns);
      query->range.end_ns = (gint64) (g_rand_double_range (rand, 0.5, 1) * (double) profile->end_ns);
    }
}

/* Enough for several workers to fill the graph's columns. Each wait goes from the scheduler to its waiter. */
static void
test_many_stacks (void)
{
  static const char *const options[] = { "", "--hide-scheduler",
                                         "--hide-scheduler --group thread --hide f1" };
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberIndex) index = NULL;

  for (guint i = 0, now_ns = 0; i < 40000; i++, now_ns += 10)
    g_string_append_printf (script, "%s%u+f%u %u+g%u %u+__schedule %u~blocked %u~running %u- %u- %u- ",
                            i % 20000 == 0 ? "@worker " : "", now_ns, i / 200, now_ns + 1, i % 200,
                            now_ns + 2, now_ns + 3, now_ns + 5, now_ns + 6, now_ns + 7, now_ns + 8);
  profile = ember_test_profile_from_script (g_strchomp (script->str));
  index = ember_index_new (profile, 0, EMBER_CPU_ANY, NULL, &any_summaries, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autoptr (EmberQuery) query = ember_test_parse_query (options[i]);
      g_autoptr (EmberCallgraph) indexed = ember_aggregate (profile, query, index, NULL);
      g_autoptr (EmberCallgraph) rescanned = ember_aggregate (profile, query, NULL, NULL);
      g_autofree char *got = ember_test_fold_by_state (indexed);
      g_autofree char *expected = ember_test_fold_by_state (rescanned);

      g_assert_true (g_str_equal (got, expected));
      g_assert_cmpint (indexed->has_hidden_scheduler, ==, query->hide_scheduler);
    }
}

static void
assert_sorted (const EmberTable *table, EmberColumn column, gboolean descending)
{
  g_autofree guint32 *order = ember_table_dup_order (table, column, descending);

  /* Two rows are always sorted by comparing them. */
  for (guint32 i = 1; i < table->n_rows; i++)
    {
      guint32 pair[] = { order[i], order[i - 1] };

      g_assert_cmpuint (pair[0], !=, pair[1]);
      ember_table_sort (table, pair, 2, column, descending);
      g_assert_cmpuint (pair[0], ==, order[i - 1]);
    }
}

static void
test_long_table (void)
{
  static const char *const words[] = { "", "a", "A", "_", "é", "org.example.", "org.Example" };
  /* The last two are one number as doubles. */
  static const char *const weights[] = { "1", "1", "1", "2", "300", "9007199254740992", "9007199254740993" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberTable) table = NULL;

  for (guint i = 0; i < N_NAMES; i++)
    {
      g_string_append (text, "main;std::vector");
      for (guint j = 0; j < 5; j++)
        g_string_append (text, words[g_rand_int_range (rand, 0, G_N_ELEMENTS (words))]);
      g_string_append_printf (text, " %s\n", weights[i < 200 ? 5 + i % 2 : i % 5]);
    }

  profile = ember_test_load_data (text->str, (gssize) text->len);
  table = ember_test_table (profile, NULL);
  g_assert_cmpuint (table->n_rows, >, N_NAMES / 2);

  for (gboolean descending = FALSE; descending <= TRUE; descending++)
    {
      assert_sorted (table, EMBER_COLUMN_SELF, descending);
      assert_sorted (table, EMBER_COLUMN_NAME, descending);
      assert_sorted (table, EMBER_COLUMN_MEAN, descending);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_data_func ("/large/one-thread/small-summaries", &small_summaries, test_one_thread);
  g_test_add_data_func ("/large/one-thread/diverse-summaries", &any_summaries, test_one_thread);
  g_test_add_func ("/large/many-stacks", test_many_stacks);
  g_test_add_func ("/large/long-table", test_long_table);

  return g_test_run ();
}
