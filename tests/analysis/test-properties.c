/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Queries on random traces and ranges, held against answers worked out call by call. */

#include "ember-aggregate.h"
#include "ember-call-writer.h"
#include "ember-callgraph-private.h"
#include "ember-calls.h"
#include "ember-random-trace.h"
#include "ember-strv.h"
#include "ember-time-index.h"

#define N_SEEDS 6
#define N_EVENTS 700
#define N_QUERIES 25
#define N_BINS 7

/* With tiny blocks. In turn, none of their summaries is diverse, some are, and all are. */
static EmberIndex *
index_new (const EmberRandomTrace *trace, const EmberQuery *query, const EmberIdle *idle)
{
  static const gsize min_diverse_entries[] = { G_MAXSIZE, 4, 0 };
  static guint turn;
  EmberIndexTuning tuning = { 5, 60, min_diverse_entries[turn++ % G_N_ELEMENTS (min_diverse_entries)] };

  return ember_index_new (trace->profile, ember_query_find_metric (query, trace->profile), query->cpu, idle,
                          &tuning, NULL);
}

static gboolean
counts (const EmberTrueSlice *slice, const EmberQuery *query)
{
  return (query->threads == NULL || (guint) (query->threads[0][0] - '0') == slice->thread)
         && (query->cpu == EMBER_CPU_ANY
             || (query->cpu == EMBER_CPU_ON ? ember_state_is_on_cpu (slice->state)
                                            : ember_state_is_off_cpu (slice->state)));
}

static gint64
weigh (const EmberTrueSlice *slice, const EmberQuery *query)
{
  if (!counts (slice, query))
    return 0;
  if (query->metric == NULL)
    return ember_true_slice_get_overlap (slice, query->range);

  return slice->start_ns >= query->range.start_ns && slice->start_ns < query->range.end_ns;
}

static gboolean
meets (const EmberTrueCall *call, const EmberQuery *query)
{
  EmberRange range = query->range;

  if (range.start_ns == range.end_ns
      || (query->threads != NULL && (guint) (query->threads[0][0] - '0') != call->thread))
    return FALSE;

  return call->start_ns < range.end_ns && (call->end_ns > range.start_ns || call->start_ns >= range.start_ns);
}

static gint64
weigh_call (const EmberRandomTrace *trace, const EmberTrueCall *call, const EmberQuery *query)
{
  EmberRange clipped = { MAX (call->start_ns, query->range.start_ns),
                         MIN (call->end_ns, query->range.end_ns) };
  gint64 weight = 0;

  for (guint i = call->thread * N_EVENTS; i < (call->thread + 1) * N_EVENTS; i++)
    if (counts (&g_array_index (trace->slices, EmberTrueSlice, i), query))
      weight += ember_true_slice_get_overlap (&g_array_index (trace->slices, EmberTrueSlice, i), clipped);

  return weight;
}

static EmberTableRow
work_out_row (const EmberRandomTrace *trace, const EmberQuery *query, const char *name)
{
  const GArray *slices = query->metric == NULL ? trace->slices : trace->samples;
  EmberTableRow row = { name };

  for (guint i = 0; i < slices->len; i++)
    {
      const EmberTrueSlice *slice = &g_array_index (slices, EmberTrueSlice, i);

      row.self.by_state[slice->state] += g_str_has_suffix (slice->stack, name) ? weigh (slice, query) : 0;
      row.total.by_state[slice->state] += strstr (slice->stack, name) != NULL ? weigh (slice, query) : 0;
    }

  for (guint i = 0; i < trace->calls->len && query->metric == NULL; i++)
    {
      const EmberTrueCall *call = &g_array_index (trace->calls, EmberTrueCall, i);

      if (call->name == name && meets (call, query))
        ember_durations_add (&row.calls, weigh_call (trace, call, query));
    }

  return row;
}

static void
assert_same_durations (const EmberDurations *got, const EmberDurations *expected)
{
  g_assert_cmpuint (got->count, ==, expected->count);
  g_assert_cmpint (got->min, ==, expected->min);
  g_assert_cmpint (got->max, ==, expected->max);
  g_assert_true (got->sum == expected->sum);
  g_assert_true (got->squares == expected->squares);
}

static void
assert_row (EmberCallgraph *graph, const EmberTableRow *expected)
{
  g_autoptr (EmberTable) table = ember_table_new (graph);
  guint32 index = ember_table_find (table, expected->name);
  EmberTableRow got = index != EMBER_NONE ? table->rows[index] : (EmberTableRow){ 0 };

  g_assert_cmpmem (&got.self, sizeof got.self, &expected->self, sizeof expected->self);
  g_assert_cmpmem (&got.total, sizeof got.total, &expected->total, sizeof expected->total);
  assert_same_durations (&got.calls, &expected->calls);
}

static void
check_query (const EmberRandomTrace *trace, const EmberQuery *query)
{
  g_autoptr (EmberIdle) idle = ember_idle_dup (trace->profile, query);
  g_autoptr (EmberIndex) index = index_new (trace, query, idle);
  g_autoptr (EmberCallgraph) indexed = ember_aggregate (trace->profile, query, index, NULL);
  g_autoptr (EmberCallgraph) rescanned = ember_aggregate (trace->profile, query, NULL, NULL);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (trace->profile);
  g_autofree char *indexed_stacks = ember_test_fold_by_state (indexed);
  g_autofree char *rescanned_stacks = ember_test_fold_by_state (rescanned);

  g_assert_cmpuint (ember_index_get_size (index), >, 0);
  g_assert_cmpstr (indexed_stacks, ==, rescanned_stacks);

  for (guint i = 0; i < EMBER_RANDOM_N_NAMES; i++)
    {
      EmberTableRow expected = work_out_row (trace, query, ember_random_names[i]);
      g_autoptr (EmberCalls) calls = ember_calls_new (analyzer, query, expected.name, NULL, NULL, NULL);

      assert_row (indexed, &expected);
      assert_row (rescanned, &expected);
      if (query->metric != NULL)
        continue;

      assert_same_durations (&calls->figures[EMBER_FIGURE_DURATION].stats, &expected.calls);
      g_assert_cmpint (calls->figures[EMBER_FIGURE_SELF].stats.sum, ==,
                       ember_weight_get_sum (&expected.self));
    }
}

static void
test_ranges (gconstpointer seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (EmberRandomTrace) trace = ember_random_trace_new (rand, N_EVENTS);

  for (guint i = 0; i < N_QUERIES; i++)
    {
      g_autoptr (EmberQuery) query = ember_query_new ();

      query->range = i > 0 ? ember_random_trace_pick_range (trace, rand) : EMBER_RANGE_ALL;
      query->cpu = g_rand_int_range (rand, EMBER_CPU_ANY, EMBER_CPU_OFF + 1);
      if (i % 3 == 1)
        ember_strv_add (&query->threads, "1");
      if (i % 4 == 3)
        ember_query_set_metric (query, "samples");

      check_query (trace, query);
    }
}

/* What is hidden plus what is shown is the whole, and nothing is hidden but blocked time under "b". */
static void
check_hidden (const EmberRandomTrace *trace, const EmberQuery *query)
{
  g_autoptr (EmberIdle) idle = ember_idle_dup (trace->profile, query);
  g_autoptr (EmberIndex) index = index_new (trace, query, idle);
  g_autoptr (EmberCallgraph) indexed = ember_aggregate (trace->profile, query, index, NULL);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (trace->profile);
  g_autoptr (EmberCallgraph) rescanned = ember_analyzer_run (analyzer, query, NULL, NULL);
  g_autoptr (EmberTable) table = ember_table_new (rescanned);
  EmberWeight shown = { 0 };
  EmberWeight total;
  gint64 hidden = 0;

  for (guint i = 0; i < trace->slices->len; i++)
    {
      const EmberTrueSlice *slice = &g_array_index (trace->slices, EmberTrueSlice, i);
      gboolean is_blocked = slice->state == EMBER_STATE_BLOCKED || slice->state == EMBER_STATE_OFF_CPU;

      if (is_blocked ? strchr (slice->stack, 'b') != NULL
                     : slice->state == EMBER_STATE_UNKNOWN && g_str_has_suffix (slice->stack, "b"))
        hidden += weigh (slice, query);
      else if (*slice->stack != '\0')
        shown.by_state[slice->state] += weigh (slice, query);
    }

  total = ember_callgraph_get_total_weight (indexed, EMBER_ROOT_NODE);
  g_assert_cmpint (indexed->idle_weight, ==, hidden);
  g_assert_cmpint (rescanned->idle_weight, ==, hidden);
  g_assert_cmpmem (&total, sizeof shown, &shown, sizeof shown);

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      g_autoptr (EmberCalls) calls = ember_calls_new (analyzer, query, row->name, NULL, NULL, NULL);

      assert_row (indexed, row);

      /* A library's call that outlives its caller can be folded for only a part of its time. */
      if (!query->own_code || strchr ("ac", *row->name) == NULL)
        assert_same_durations (&calls->figures[EMBER_FIGURE_DURATION].stats, &row->calls);
    }
}

static void
test_hidden (gconstpointer seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (EmberRandomTrace) trace = ember_random_trace_new (rand, N_EVENTS);
  g_autoptr (EmberQuery) query =
      ember_test_parse_query ("--hide-idle --idle b --hide-scheduler --library [ac]");

  for (guint i = 0; i < N_QUERIES; i++)
    {
      query->range = i > 0 ? ember_random_trace_pick_range (trace, rand) : EMBER_RANGE_ALL;
      query->cpu = g_rand_int_range (rand, EMBER_CPU_ANY, EMBER_CPU_OFF + 1);
      query->own_code = i % 2;
      check_hidden (trace, query);
    }
}

static gint
find_name (const GPtrArray *names, const char *name)
{
  guint index;

  return g_ptr_array_find_with_equal_func ((GPtrArray *) names, name, g_str_equal, &index) ? (gint) index
                                                                                           : -1;
}

/* What the manual says that a filter does to one stack. */
static void
filter_stack (GPtrArray *names, const EmberFilter *filter)
{
  gint first = filter->argument != NULL ? find_name (names, filter->argument) : -1;

  if (filter->kind == EMBER_FILTER_FOCUS)
    g_ptr_array_remove_range (names, 0, first >= 0 ? (guint) first : names->len);
  else if ((filter->kind == EMBER_FILTER_DROP && first >= 0)
           || (filter->kind == EMBER_FILTER_FOCUS_PATH && first != 0))
    g_ptr_array_set_size (names, 0);

  for (; filter->kind == EMBER_FILTER_HIDE && first >= 0; first = find_name (names, filter->argument))
    g_ptr_array_remove_index (names, first);

  for (guint i = 0; filter->kind == EMBER_FILTER_COLLAPSE_RECURSION && i < names->len; i++)
    {
      guint earlier = find_name (names, names->pdata[i]);

      g_ptr_array_remove_range (names, earlier + 1, i - earlier);
      i = earlier;
    }
}

static char *
dup_expected_stack (const EmberRandomTrace *trace, const EmberTrueSlice *slice, const EmberQuery *query)
{
  g_auto (GStrv) parts = g_strsplit (slice->stack, ";", -1);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  GString *stack;

  for (gsize i = 0; parts[i] != NULL; i++)
    g_ptr_array_add (names, parts[i]);
  for (guint i = 0; i < query->filters->len; i++)
    filter_stack (names, &g_array_index (query->filters, EmberFilter, i));
  if (names->len == 0)
    return NULL;

  stack = g_string_new (NULL);
  if (query->grouping != EMBER_GROUP_ALL)
    {
      const EmberThread *thread = &trace->profile->threads[slice->thread];

      g_string_append_printf (stack, "%s;",
                              query->grouping == EMBER_GROUP_THREAD ? thread->name : thread->process_name);
    }
  for (guint i = 0; i < names->len; i++)
    g_string_append_printf (stack, "%s;",
                            (const char *) names->pdata[query->bottom_up ? names->len - 1 - i : i]);

  return g_string_free (g_string_append (stack, ember_state_get_id (slice->state)), FALSE);
}

/* Takes each true slice off the weight of its stack in @graph, which must leave nothing. */
static guint
assert_stacks (const EmberRandomTrace *trace, const EmberQuery *query, const EmberCallgraph *graph)
{
  const GArray *slices = query->metric == NULL ? trace->slices : trace->samples;
  g_autoptr (GHashTable) rest = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *folded = ember_test_fold_by_state (graph);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (folded), "\n", -1);
  g_autoptr (GList) weights = NULL;

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      const char *space = strrchr (lines[i], ' ');

      g_hash_table_insert (rest, g_strndup (lines[i], space - lines[i]),
                           GSIZE_TO_POINTER (g_ascii_strtoull (space, NULL, 10)));
    }

  for (guint i = 0; i < slices->len; i++)
    {
      const EmberTrueSlice *slice = &g_array_index (slices, EmberTrueSlice, i);
      char *stack = dup_expected_stack (trace, slice, query);

      if (stack != NULL)
        g_hash_table_insert (
            rest, stack,
            GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (rest, stack)) - weigh (slice, query)));
    }

  weights = g_hash_table_get_values (rest);
  for (GList *link = weights; link != NULL; link = link->next)
    g_assert_null (link->data);

  return g_strv_length (lines);
}

static EmberQuery *
pick_shape (const EmberRandomTrace *trace, GRand *rand)
{
  static const EmberFilterKind kinds[] = { EMBER_FILTER_FOCUS, EMBER_FILTER_FOCUS_PATH, EMBER_FILTER_HIDE,
                                           EMBER_FILTER_DROP, EMBER_FILTER_COLLAPSE_RECURSION };
  EmberQuery *query = ember_query_new ();

  query->range = ember_random_trace_pick_range (trace, rand);
  query->cpu = g_rand_int_range (rand, EMBER_CPU_ANY, EMBER_CPU_OFF + 1);
  query->grouping = g_rand_int_range (rand, EMBER_GROUP_ALL, EMBER_GROUP_THREAD + 1);
  query->bottom_up = g_rand_boolean (rand);
  ember_query_set_metric (query, g_rand_int_range (rand, 0, 4) == 0 ? "samples" : NULL);

  for (int n = g_rand_int_range (rand, 0, 4); n > 0; n--)
    {
      EmberFilterKind kind = kinds[g_rand_int_range (rand, 0, G_N_ELEMENTS (kinds))];
      const char *name = ember_random_names[g_rand_int_range (rand, 0, EMBER_RANDOM_N_NAMES)];

      ember_query_add_filter (query, kind, kind != EMBER_FILTER_COLLAPSE_RECURSION ? name : NULL);
    }

  return query;
}

static void
test_shapes (gconstpointer seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (EmberRandomTrace) trace = ember_random_trace_new (rand, N_EVENTS);
  guint n_stacks = 0;

  for (guint i = 0; i < 2 * N_QUERIES; i++)
    {
      g_autoptr (EmberQuery) query = pick_shape (trace, rand);
      g_autoptr (EmberIndex) index = index_new (trace, query, NULL);
      g_autoptr (EmberCallgraph) indexed = ember_aggregate (trace->profile, query, index, NULL);
      g_autoptr (EmberCallgraph) rescanned = ember_aggregate (trace->profile, query, NULL, NULL);
      g_autoptr (EmberCallgraph) shown =
          query->bottom_up ? ember_callgraph_invert (indexed, NULL) : ember_callgraph_ref (indexed);

      n_stacks += assert_stacks (trace, query, shown);

      g_assert_cmpuint (indexed->n_nodes, ==, rescanned->n_nodes);
      for (guint32 node = 1; node < indexed->n_nodes; node++)
        {
          g_auto (GStrv) path = ember_callgraph_dup_path (indexed, node);
          EmberDurations got = ember_callgraph_get_calls (indexed, node);
          EmberDurations expected = ember_callgraph_get_calls (
              rescanned, ember_callgraph_find_path (rescanned, (const char *const *) path));

          assert_same_durations (&got, &expected);
        }
    }

  g_assert_cmpuint (n_stacks, >, N_QUERIES);
}

static void
check_activity (const EmberRandomTrace *trace, const EmberTimeIndex *time_index, const EmberMatches *matches,
                EmberRange range)
{
  const guint32 thread = 1;
  g_autofree gint64 *density = ember_time_index_dup_match_density (time_index, matches, EMBER_BY_FUNCTION,
                                                                   &thread, 1, range, N_BINS, NULL);
  gint64 length_ns = range.end_ns - range.start_ns;
  EmberWeight bins[N_BINS];

  ember_time_index_get_activity (time_index, thread, range, N_BINS, bins);

  for (guint bin = 0; bin < N_BINS; bin++)
    {
      EmberRange part = { range.start_ns + length_ns * bin / N_BINS,
                          range.start_ns + length_ns * (bin + 1) / N_BINS };
      EmberWeight expected = { 0 };
      gint64 present_ns = 0;

      for (guint i = 0; i < trace->slices->len; i++)
        {
          const EmberTrueSlice *slice = &g_array_index (trace->slices, EmberTrueSlice, i);
          gint64 overlap_ns = slice->thread == thread && *slice->stack != '\0'
                                  ? ember_true_slice_get_overlap (slice, part)
                                  : 0;

          expected.by_state[slice->state] += overlap_ns;
          present_ns += strchr (slice->stack, 'c') != NULL ? overlap_ns : 0;
        }

      g_assert_cmpmem (&bins[bin], sizeof bins[bin], &expected, sizeof expected);
      g_assert_cmpint (density[bin], ==, present_ns);
    }
}

/* A box several pixels wide is the call that is found in its middle, to a pixel or two. */
static guint
check_boxes (const EmberTimeIndex *time_index, EmberRange range, guint start_slack_px)
{
  const guint n_pixels = 60;
  gint64 pixel_ns = (range.end_ns - range.start_ns) / n_pixels + 1;
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));
  guint n_checked = 0;

  ember_time_index_get_boxes (time_index, 0, range, n_pixels, 1, G_MAXUINT32, boxes);

  for (guint i = 0; i < boxes->len; i++)
    {
      const EmberBox *box = &g_array_index (boxes, EmberBox, i);
      EmberBox exact;

      g_assert_cmpint (box->range.start_ns, >=, range.start_ns);
      g_assert_cmpint (box->range.start_ns, <=, box->range.end_ns);
      g_assert_cmpint (box->range.end_ns, <=, range.end_ns);
      if (box->is_many || box->range.end_ns - box->range.start_ns < 5 * pixel_ns)
        continue;

      g_assert_true (ember_time_index_find_box (time_index, 0, (box->range.start_ns + box->range.end_ns) / 2,
                                                ember_time_index_get_stacks (time_index)[box->stack].depth,
                                                &exact));
      g_assert_cmpuint (exact.stack, ==, box->stack);
      g_assert_cmpint (ABS (MAX (exact.range.start_ns, range.start_ns) - box->range.start_ns), <=,
                       start_slack_px * pixel_ns);
      g_assert_cmpint (ABS (MIN (exact.range.end_ns, range.end_ns) - box->range.end_ns), <=, 2 * pixel_ns);
      n_checked++;
    }

  return n_checked;
}

static void
test_time_index (gconstpointer seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (EmberRandomTrace) trace = ember_random_trace_new (rand, 4 * N_EVENTS);
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (trace->profile, NULL, NULL);
  g_autoptr (EmberSearch) search = ember_search_new ("c", EMBER_SEARCH_NAME, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, trace->profile, NULL);
  guint n_checked = 0;

  for (guint i = 0; i < N_QUERIES; i++)
    {
      EmberRange range = ember_random_trace_pick_range (trace, rand);

      check_activity (trace, time_index, matches, range);
      n_checked += check_boxes (time_index, range, 1);
    }

  g_assert_cmpuint (n_checked, >, 0);
}

/* Phases of several milliseconds, each full of calls of 100 ns. */
static EmberProfile *
make_dense_profile (GRand *rand)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new (NULL);
  guint32 wall = ember_builder_add_metric (builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_METRIC_STATES);
  EmberCallWriter *writer = ember_call_writer_new (builder, ember_builder_add_thread (builder, "1", NULL));
  EmberFrameId step = ember_builder_add_named_frame (builder, "step", -1);
  gint64 now_ns = 0;

  ember_call_writer_measure (writer, wall, EMBER_SOURCE_ELAPSED);
  for (guint phase = 0; phase < 8; phase++)
    {
      ember_call_writer_enter (writer, now_ns,
                               ember_builder_add_named_frame (builder, phase % 2 ? "odd" : "even", -1));
      for (int i = g_rand_int_range (rand, 10000, 30000); i > 0; i--)
        {
          ember_call_writer_enter (writer, now_ns += 100, step);
          ember_call_writer_leave (writer, now_ns += 100);
        }
      ember_call_writer_leave (writer, now_ns);
    }

  ember_call_writer_close (writer, NULL, NULL);
  return ember_builder_finish (builder, NULL);
}

/* A pixel holds many blocks of the index, whose rows are then not read. */
static void
test_dense_boxes (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (EmberProfile) profile = make_dense_profile (rand);
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, NULL);

  for (guint i = 0; i < N_QUERIES; i++)
    {
      gint64 start_ns = g_rand_int_range (rand, 0, 4000000);
      EmberRange range = { start_ns, start_ns + 12000000 };
      gint64 bin_ns = (range.end_ns - range.start_ns) / N_BINS;
      EmberWeight bins[N_BINS];

      g_assert_cmpuint (check_boxes (time_index, range, 2), >=, 2);
      ember_time_index_get_rough_activity (time_index, 0, range, N_BINS, bins);
      for (guint bin = 0; bin < N_BINS; bin++)
        g_assert_cmpint (ABS (ember_weight_get_sum (&bins[bin]) - bin_ns), <=, bin_ns / 2);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);

  for (guint seed = 1; seed <= N_SEEDS; seed++)
    {
      g_autofree char *shapes = g_strdup_printf ("/properties/filters-and-groups/%u", seed);
      g_autofree char *hidden = g_strdup_printf ("/properties/hidden-idle/%u", seed);
      g_autofree char *ranges = g_strdup_printf ("/properties/ranges/%u", seed);
      g_autofree char *time_index = g_strdup_printf ("/properties/time-index/%u", seed);

      g_test_add_data_func (shapes, GUINT_TO_POINTER (seed), test_shapes);
      g_test_add_data_func (hidden, GUINT_TO_POINTER (seed), test_hidden);
      g_test_add_data_func (ranges, GUINT_TO_POINTER (seed), test_ranges);
      g_test_add_data_func (time_index, GUINT_TO_POINTER (seed), test_time_index);
    }

  g_test_add_func ("/properties/dense-boxes", test_dense_boxes);
  return g_test_run ();
}
