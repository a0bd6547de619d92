/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Queries and lists of labels and markers on random traces, held against a plain account. */

#include "ember-calls.h"
#include "ember-event-list.h"
#include "ember-random-trace.h"
#include "ember-true-stacks.h"

#define N_SEEDS 8
#define N_EVENTS 300
#define N_QUERIES 30

#define KINDS 0x07U
#define SIZES 0x18U

typedef struct
{
  EmberRandomTrace *trace;
  EmberAnalyzer *analyzer;
  EmberQuery *query;
  guint labels; /* those of the query */
} Case;

static gboolean
has_labels (const Case *self, guint labels)
{
  return (!(self->labels & KINDS) || (labels & self->labels & KINDS))
         && (!(self->labels & SIZES) || (labels & self->labels & SIZES));
}

static gboolean
is_named (const Case *self, const EmberTrueCall *marker)
{
  return self->query->markers == NULL
         || g_strv_contains ((const char *const *) self->query->markers, marker->name);
}

static gboolean
is_chosen (const Case *self, guint thread)
{
  return self->query->threads == NULL || (guint) (self->query->threads[0][0] - '0') == thread;
}

static const EmberTrueCall *
get_marker (const Case *self, guint index)
{
  return &g_array_index (self->trace->markers, EmberTrueCall, index);
}

/* Whether markers cover @time_ns. Lowers @until_ns to where that may change. */
static gboolean
is_marked (const Case *self, gint64 time_ns, gint64 *until_ns)
{
  gboolean is_covered = self->query->markers == NULL;

  for (guint i = 0; i < self->trace->markers->len; i++)
    {
      const EmberTrueCall *marker = get_marker (self, i);

      if (marker->end_ns > time_ns)
        *until_ns = MIN (*until_ns, marker->start_ns > time_ns ? marker->start_ns : marker->end_ns);
      is_covered |= is_named (self, marker) && marker->start_ns <= time_ns && time_ns < marker->end_ns;
    }
  return is_covered;
}

/* A sample weighs as much as its one nanosecond. */
static gint64
weigh (const Case *self, const EmberTrueSlice *slice)
{
  const EmberQuery *query = self->query;
  gint64 end_ns = MIN (query->metric != NULL ? slice->start_ns + 1 : slice->end_ns, query->range.end_ns);
  gint64 weight = 0;

  if (!is_chosen (self, slice->thread) || *slice->stack == '\0'
      || (query->cpu == EMBER_CPU_OFF && !ember_state_is_off_cpu (slice->state)))
    return 0;

  for (gint64 time_ns = MAX (slice->start_ns, query->range.start_ns); time_ns < end_ns;)
    {
      gint64 until_ns = end_ns;

      if ((is_marked (self, time_ns, &until_ns) && has_labels (self, slice->labels)) != query->takes_rest)
        weight += until_ns - time_ns;
      time_ns = until_ns;
    }
  return weight;
}

static const GArray *
get_slices (const Case *self)
{
  return self->query->metric != NULL ? self->trace->samples : self->trace->slices;
}

static void
check_stacks (const Case *self)
{
  g_autoptr (GHashTable) stacks = ember_true_stacks_new ();

  for (guint i = 0; i < get_slices (self)->len; i++)
    {
      const EmberTrueSlice *slice = &g_array_index (get_slices (self), EmberTrueSlice, i);

      ember_true_stacks_add (stacks, self->query->split_by != NULL ? slice->split_stack : slice->stack,
                             slice->state, weigh (self, slice));
    }
  ember_true_stacks_check (stacks, self->analyzer, self->query);
}

static EmberEventList *
list_new (const Case *self, EmberListKind kind, guint max_rows)
{
  return ember_event_list_new (self->analyzer, self->query,
                               &(EmberEventListOptions){ kind, .max_rows = max_rows }, NULL, NULL);
}

static gboolean
meets_range (const Case *self, const EmberTrueCall *call)
{
  EmberRange range = self->query->range;

  return call->start_ns < range.end_ns && (call->end_ns > range.start_ns || call->start_ns >= range.start_ns);
}

/* The samples that have weight in the query, or the calls in its range. */
static guint
count_labeled (const Case *self, guint label)
{
  guint count = 0;

  for (guint i = 0; self->query->metric != NULL && i < self->trace->samples->len; i++)
    {
      const EmberTrueSlice *sample = &g_array_index (self->trace->samples, EmberTrueSlice, i);

      count += sample->labels & 1U << label && weigh (self, sample) > 0;
    }
  for (guint i = 0; self->query->metric == NULL && i < self->trace->calls->len; i++)
    {
      const EmberTrueCall *call = &g_array_index (self->trace->calls, EmberTrueCall, i);

      count += call->labels & 1U << label && is_chosen (self, call->thread) && meets_range (self, call);
    }
  return count;
}

static void
check_label_list (const Case *self)
{
  g_autoptr (EmberEventList) list = list_new (self, EMBER_LIST_LABELS, G_MAXUINT);

  for (guint label = 0; label < EMBER_RANDOM_N_LABELS; label++)
    {
      gint64 expected = 0;
      EmberEventRow listed = { 0 };

      for (guint i = 0; i < get_slices (self)->len; i++)
        if (g_array_index (get_slices (self), EmberTrueSlice, i).labels & 1U << label)
          expected += weigh (self, &g_array_index (get_slices (self), EmberTrueSlice, i));
      for (guint i = 0; i < list->rows->len; i++)
        if (g_str_equal (ember_event_list_get_row (list, i)->value, ember_random_labels[label].value))
          listed = *ember_event_list_get_row (list, i);
      g_assert_cmpint ((gint64) listed.total, ==, expected);

      /* Labels and markers cut calls into parts. */
      if (self->query->metric != NULL || !ember_query_keeps_part (self->query))
        g_assert_cmpuint (listed.count, ==, count_labeled (self, label));
    }
}

static void
check_marker_lists (const Case *self)
{
  g_autoptr (EmberEventList) names = list_new (self, EMBER_LIST_MARKER_NAMES, G_MAXUINT);
  g_autoptr (EmberEventList) longest = list_new (self, EMBER_LIST_MARKERS, 1);
  EmberRange range = self->query->range;
  EmberDurations expected = { 0 };
  EmberEventRow listed = { 0 };

  for (guint i = 0; i < self->trace->markers->len; i++)
    {
      const EmberTrueCall *marker = get_marker (self, i);

      if (is_chosen (self, marker->thread)
          && (is_named (self, marker) && has_labels (self, marker->labels)) != self->query->takes_rest
          && meets_range (self, marker))
        ember_durations_add (&expected,
                             MIN (marker->end_ns, range.end_ns) - MAX (marker->start_ns, range.start_ns));
    }
  for (guint i = 0; i < names->rows->len; i++)
    {
      listed.count += ember_event_list_get_row (names, i)->count;
      listed.total += ember_event_list_get_row (names, i)->total;
    }

  g_assert_cmpuint (listed.count, ==, expected.count);
  g_assert_cmpint ((gint64) listed.total, ==, (gint64) expected.sum);
  g_assert_cmpuint (longest->rows->len + longest->n_left_out, ==, expected.count);
  if (expected.count > 0)
    g_assert_cmpint ((gint64) ember_event_list_get_row (longest, 0)->total, ==, expected.max);
}

static void
pick_query (Case *self, GRand *rand)
{
  static const char *const markers[] = { "", "", " --marker=frame", " --marker=frame --marker=pause" };
  g_autoptr (GString) options = g_string_new (markers[g_rand_int_range (rand, 0, G_N_ELEMENTS (markers))]);
  EmberRange range = ember_random_trace_pick_range (self->trace, rand);

  for (int n = g_rand_int_range (rand, -1, 4); n > 0; n--)
    {
      int label = g_rand_int_range (rand, 0, EMBER_RANDOM_N_LABELS);

      self->labels |= 1U << label;
      g_string_append_printf (options, " --label=%s=%s", ember_random_labels[label].key,
                              ember_random_labels[label].value);
    }

  g_string_append (options, options->len > 0 && g_rand_boolean (rand) ? " --rest" : "");
  g_string_append (options, g_rand_boolean (rand) ? " --split-by=kind" : "");
  g_string_append (options, g_rand_int_range (rand, 0, 3) == 0 ? " --metric=samples" : "");
  g_string_append (options, g_rand_int_range (rand, 0, 4) == 0 ? " --state=off" : "");
  g_string_append (options, g_rand_int_range (rand, 0, 4) == 0 ? " --thread=1" : " --by=function");
  self->query = ember_test_parse_query (options->str);
  if (range.start_ns < range.end_ns && g_rand_int_range (rand, 0, 4) > 0)
    self->query->range = range;
  g_test_message ("%s from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, options->str,
                  self->query->range.start_ns, self->query->range.end_ns);
}

static void
test_random_queries (void)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (EmberRandomTrace) trace = ember_random_trace_new (rand, N_EVENTS);
      g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (trace->profile);

      for (guint i = 0; i < N_QUERIES; i++)
        {
          Case at_hand = { trace, analyzer };

          pick_query (&at_hand, rand);
          check_stacks (&at_hand);
          check_label_list (&at_hand);
          check_marker_lists (&at_hand);
          ember_query_free (at_hand.query);
        }
    }
}

/* Markers that overlap make one stretch; those that only touch stay two. */
static gint64
find_stretch_end (const Case *self, gint64 start_ns)
{
  gint64 end_ns = start_ns;

  for (guint round = 0; round < self->trace->markers->len; round++)
    for (guint i = 0; i < self->trace->markers->len; i++)
      if (is_named (self, get_marker (self, i))
          && get_marker (self, i)->start_ns < MAX (end_ns, start_ns + 1))
        end_ns = MAX (end_ns, get_marker (self, i)->end_ns);
  return end_ns;
}

static guint
count_instant_calls (const Case *self, const char *name, gint64 time_ns)
{
  const EmberTrueCall *calls = (gpointer) self->trace->calls->data;
  guint count = 0;

  for (const EmberTrueCall *call = calls; call < calls + self->trace->calls->len; call++)
    count += call->name == name && call->start_ns == time_ns && call->end_ns == time_ns;
  return count;
}

static void
check_calls_of_markers (const Case *self, const char *name)
{
  g_autoptr (EmberQuery) of_range = ember_query_new ();
  EmberDurations got = ember_test_get_calls (self->analyzer, self->query, name);
  EmberDurations expected = { 0 };
  guint n_instants =
      0; /* calls of no length as a stretch begins: they may go with a caller that ends there */

  for (gint64 time_ns = 0; time_ns < G_MAXINT64;)
    {
      gint64 until_ns = G_MAXINT64;

      if (is_marked (self, time_ns, &until_ns))
        {
          EmberDurations calls;

          of_range->range = (EmberRange){ time_ns, until_ns = find_stretch_end (self, time_ns) };
          calls = ember_test_get_calls (self->analyzer, of_range, name);
          ember_durations_merge (&expected, &calls);
          n_instants += count_instant_calls (self, name, time_ns);
        }
      time_ns = until_ns;
    }

  g_assert_cmpuint (got.count, <=, expected.count);
  g_assert_cmpuint (got.count + n_instants, >=, expected.count);
  g_assert_cmpint (got.max, ==, expected.max);
  g_assert_true (got.sum == expected.sum);
}

static void
check_split_calls (const Case *self, const char *name, const char *kind)
{
  g_autoptr (EmberQuery) query = ember_test_parse_query ("--split-by kind");
  g_autofree char *split_name = kind != NULL ? g_strdup_printf ("%s (%s)", name, kind) : g_strdup (name);
  EmberDurations got = ember_test_get_calls (self->analyzer, query, split_name);
  EmberDurations expected = { 0 };

  for (guint i = 0; i < self->trace->calls->len; i++)
    {
      const EmberTrueCall *call = &g_array_index (self->trace->calls, EmberTrueCall, i);

      if (call->name == name && g_strcmp0 (ember_true_labels_get_kind (call->labels), kind) == 0)
        ember_durations_add (&expected, call->end_ns - call->start_ns);
    }

  g_assert_cmpuint (got.count, ==, expected.count);
  g_assert_true (got.sum == expected.sum);
}

static void
test_random_calls (void)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (EmberRandomTrace) trace = ember_random_trace_new (rand, N_EVENTS);
      g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (trace->profile);
      g_autoptr (EmberQuery) query = ember_test_parse_query ("--marker frame");
      const Case at_hand = { trace, analyzer, query };

      for (guint i = 0; i < EMBER_RANDOM_N_NAMES; i++)
        {
          check_calls_of_markers (&at_hand, ember_random_names[i]);
          check_split_calls (&at_hand, ember_random_names[i], NULL);
          check_split_calls (&at_hand, ember_random_names[i], "x");
        }
    }
}

static void
test_calls_of_no_length (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_load_data ("# tracer: nop\n"
                            " app-1 (1) [000] .... 1.000000: tracing_mark_write: B|1|before\n"
                            " app-1 (1) [000] .... 1.000010: tracing_mark_write: B|1|at_its_end\n"
                            " app-1 (1) [000] .... 1.000010: tracing_mark_write: E|1\n"
                            " app-1 (1) [000] .... 1.000010: tracing_mark_write: E|1\n"
                            " app-1 (1) [000] .... 1.000010: tracing_mark_write: S|1|frame|1\n"
                            " app-1 (1) [000] .... 1.000010: tracing_mark_write: B|1|first\n"
                            " app-1 (1) [000] .... 1.000010: tracing_mark_write: E|1\n"
                            " app-1 (1) [000] .... 1.000020: tracing_mark_write: B|1|last\n"
                            " app-1 (1) [000] .... 1.000020: tracing_mark_write: E|1\n"
                            " app-1 (1) [000] .... 1.000030: tracing_mark_write: F|1|frame|1\n",
                            -1);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_test_parse_query ("--marker frame");

  g_assert_cmpuint (ember_test_get_calls (analyzer, query, "before").count, ==, 0);
  g_assert_cmpuint (ember_test_get_calls (analyzer, query, "first").count, ==, 1);
  g_assert_cmpuint (ember_test_get_calls (analyzer, query, "last").count, ==, 1);
}

static char *
dup_counts (const char *json, const char *options, EmberListKind kind)
{
  g_autoptr (EmberProfile) profile = ember_test_load_data (json, -1);
  g_autoptr (EmberAnalyzer) analyzer = ember_analyzer_new (profile);
  g_autoptr (EmberQuery) query = ember_test_parse_query (options);
  g_autoptr (EmberEventList) list = list_new (&(Case){ NULL, analyzer, query }, kind, G_MAXUINT);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < list->rows->len; i++)
    {
      const EmberEventRow *row = ember_event_list_get_row (list, i);

      g_string_append_printf (text, "%s[%s] %u; ", row->name, row->value != NULL ? row->value : "none",
                              (guint) row->count);
    }
  return g_string_free (text, FALSE);
}

/* The call that ends as the range starts is outside it, although a call of no length comes before its end. */
static void
test_label_of_call_before_range (void)
{
  g_autofree char *counts = dup_counts (
      "[{\"ph\":\"B\",\"pid\":1,\"tid\":1,\"name\":\"outer\",\"ts\":0,\"args\":{\"k\":\"before\"}},"
      "{\"ph\":\"B\",\"pid\":1,\"tid\":1,\"name\":\"inner\",\"ts\":5,\"args\":{\"k\":\"instant\"}},"
      "{\"ph\":\"E\",\"pid\":1,\"tid\":1,\"ts\":5},{\"ph\":\"E\",\"pid\":1,\"tid\":1,\"ts\":5}]",
      "--range 5us:", EMBER_LIST_LABELS);

  g_assert_cmpstr (counts, ==, "k[instant] 1; ");
}

static void
test_empty_value_splits_markers (void)
{
  g_autofree char *counts =
      dup_counts ("[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"main\",\"ts\":0,\"dur\":9},"
                  "{\"ph\":\"i\",\"pid\":1,\"tid\":1,\"name\":\"get\",\"ts\":1,\"args\":{\"url\":\"\"}},"
                  "{\"ph\":\"i\",\"pid\":1,\"tid\":1,\"name\":\"get\",\"ts\":2}]",
                  "--split-by url", EMBER_LIST_MARKER_NAMES);

  g_assert_cmpstr (counts, ==, "get[none] 1; get[] 1; ");
}

/* One call for each word: its length in microseconds, and a letter for its label "table". All have the same
 * "host" and an "id" of their own. Those of 9 µs are the chosen ones. */
static char *
dup_shared_label (const char *words)
{
  g_autoptr (GString) json = g_string_new (NULL);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberAnalyzer) analyzer = NULL;
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCalls) calls = NULL;
  EmberSharedLabel shared;

  for (gsize i = 0; i < strlen (words); i += 3)
    g_string_append_printf (json,
                            "%c{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"query\",\"ts\":%zu,\"dur\":%c,"
                            "\"args\":{\"host\":\"db\",\"id\":%zu,\"table\":\"%c\"}}",
                            i > 0 ? ',' : '[', 10 * i, words[i], i, words[i + 1]);
  g_string_append_c (json, ']');

  profile = ember_test_load_data (json->str, -1);
  analyzer = ember_analyzer_new (profile);
  calls = ember_calls_new (analyzer, query, "query", NULL, NULL, NULL);
  return ember_calls_find_shared_label (calls, (EmberBand){ 9000, 9000 }, &shared)
             ? ember_shared_label_describe (&shared)
             : NULL;
}

static void
test_shared_label (void)
{
  static const char *const cases[][2] = {
    { "9a 9a 9b 1a 1b 1b 1b 1b 1b 1b 1b 1b",
      "2 of these 3 calls have table=a, against 11.1% of the others." },
    { "9b 9b 9a 9a 1c 1c", "2 of these 4 calls have table=a, against 0.0% of the others." },
    { "9c 9c 9d 9d 1a 1a", "2 of these 4 calls have table=c, against 0.0% of the others." },
    { "9a 1b 1b 1b", NULL },    /* one call shares nothing */
    { "9a 9a 1a 1a 1b", NULL }, /* most others have it too */
    { "9a 9a", NULL },          /* there are no others */
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = dup_shared_label (cases[i][0]);

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/labels/random-queries", test_random_queries);
  g_test_add_func ("/labels/random-calls", test_random_calls);
  g_test_add_func ("/labels/calls-of-no-length", test_calls_of_no_length);
  g_test_add_func ("/labels/label-of-call-before-range", test_label_of_call_before_range);
  g_test_add_func ("/labels/empty-value-splits-markers", test_empty_value_splits_markers);
  g_test_add_func ("/labels/shared-label", test_shared_label);
  return g_test_run ();
}
