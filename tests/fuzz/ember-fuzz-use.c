/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks of a profile what users ask, and checks what must hold whatever the file said. */

#include "ember-fuzz-private.h"

#include "ember-event-list.h"
#include "ember-export.h"
#include "ember-file-summary.h"
#include "ember-label-keys.h"
#include "ember-lines.h"
#include "ember-listing.h"
#include "ember-overview.h"
#include "ember-stackprof-file.h"
#include "ember-stackprof-merge.h"
#include "ember-stackprof-report.h"

#define N_PIXELS 64
#define MAX_THREADS_DRAWN 4
#define MAX_LISTED_EVENTS 4

static void
check_summary (const EmberProfile *profile)
{
  g_autoptr (GArray) summary = ember_file_summary_collect (profile);

  for (guint i = 0; i < summary->len; i++)
    g_assert_true (g_utf8_validate (g_array_index (summary, EmberFileSummaryLine, i).value, -1, NULL));
}

gboolean
ember_fuzz_check_profile (EmberProfile *profile)
{
  if (profile == NULL)
    return FALSE;

  for (guint i = 0; i < profile->warnings->len; i++)
    g_assert_true (g_utf8_validate (g_ptr_array_index (profile->warnings, i), -1, NULL));
  for (guint32 i = 0; i < profile->n_threads; i++)
    g_assert_true (g_utf8_validate (profile->threads[i].name, -1, NULL));

  ember_profile_unref (profile);
  return TRUE;
}

static void
check_sums (const EmberCallgraph *graph)
{
  gint64 sum = 0;

  for (guint32 node = 0; node < graph->n_nodes; node++)
    sum += ember_callgraph_get_self (graph, node);

  if (graph->top_down == NULL)
    g_assert_cmpint (sum, ==, ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
}

static const char *
pick_name (const EmberProfile *profile, guint32 *dice)
{
  return ember_profile_get_frame_name (profile, ember_fuzz_pick (dice, profile->n_frames));
}

static GStrv
dup_one (const char *text)
{
  return g_strdupv ((char *[]){ (char *) text, NULL });
}

/* Of one of the rows that have any. */
static GStrv
pick_label (const EmberProfile *profile, guint32 *dice)
{
  const EmberTrack *track =
      profile->n_tracks > 0 ? &profile->tracks[ember_fuzz_pick (dice, profile->n_tracks)] : NULL;
  const EmberLabels *labels = track != NULL && track->n_labels > 0
                                  ? track->labels[ember_fuzz_pick (dice, track->n_labels)].labels
                                  : NULL;
  g_autofree char *text = NULL;
  EmberLabel label;

  return ember_labels_next (&labels, &label) ? dup_one (text = g_strjoin ("=", label.key, label.value, NULL))
                                             : NULL;
}

static void
vary_events (EmberQuery *query, const EmberProfile *profile, guint32 *dice)
{
  const EmberLabelKeys *keys = ember_label_keys_get (profile);
  const EmberEvents *events = &profile->events;

  if (keys->n_keys > 0 && ember_fuzz_pick (dice, 2))
    query->split_by = g_strdup (keys->keys[ember_fuzz_pick (dice, keys->n_keys)].name);
  if (ember_fuzz_pick (dice, 2))
    query->labels = pick_label (profile, dice);
  if (events->n_marker_tracks > 0 && ember_fuzz_pick (dice, 2))
    {
      const EmberMarkerTrack *track = &events->marker_tracks[ember_fuzz_pick (dice, events->n_marker_tracks)];

      query->markers = dup_one (
          ember_profile_get_string (profile, track->markers[ember_fuzz_pick (dice, track->n_markers)].name));
    }
  query->takes_rest = ember_query_keeps_part (query) && ember_fuzz_pick (dice, 2);
  query->follow_waits = ember_fuzz_pick (dice, 2);
}

static void
vary_query (EmberQuery *query, const EmberProfile *profile, guint32 *dice)
{
  gint64 duration_ns = profile->end_ns - profile->start_ns;

  ember_query_set_metric (query, profile->metrics[ember_fuzz_pick (dice, profile->n_metrics)].name);
  query->grouping = ember_fuzz_pick (dice, EMBER_GROUP_THREAD + 1);
  query->by = ember_fuzz_pick (dice, EMBER_BY_NAME + 1);
  query->cpu = ember_fuzz_pick (dice, EMBER_CPU_OFF + 1);
  query->bottom_up = ember_fuzz_pick (dice, 2);
  query->graft = ember_fuzz_pick (dice, 2);
  query->hide_idle = query->hide_scheduler = ember_fuzz_pick (dice, 2);
  query->own_code = ember_fuzz_pick (dice, 2);

  if (ember_fuzz_pick (dice, 2))
    query->range = (EmberRange){ duration_ns / 4, duration_ns / 2 + 1 };
  while (ember_fuzz_pick (dice, 3) == 0)
    {
      EmberFilterKind kind = ember_fuzz_pick (dice, EMBER_FILTER_COLLAPSE_RECURSION + 1);

      ember_query_add_filter (query, kind,
                              kind != EMBER_FILTER_COLLAPSE_RECURSION ? pick_name (profile, dice) : NULL);
    }

  vary_events (query, profile, dice);
  ember_query_fit (query, profile);
}

/* The profile is compared with itself, or with its second half. */
static void
add_baseline (EmberRequest *request, const EmberProfile *profile, guint32 *dice)
{
  request->base_files = g_strsplit ("base", " ", -1);
  if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    request->base_range = (EmberRange){ (profile->end_ns - profile->start_ns) / 2, EMBER_RANGE_OPEN_END };
  request->shares = ember_fuzz_pick (dice, 2);
  request->side = ember_fuzz_pick (dice, EMBER_SIDE_BOTH + 1);
}

static void
use_search (const EmberTimeIndex *time_index, EmberRange range, guint32 *dice, EmberJob *job)
{
  EmberProfile *profile = ember_time_index_get_profile (time_index);
  g_autoptr (EmberSearch) search = ember_search_new (pick_name (profile, dice), EMBER_SEARCH_NAME, NULL);
  g_autoptr (EmberMatches) matches = ember_matches_new (search, profile, NULL);
  EmberBox from = { .range.start_ns = range.end_ns / 2 };
  EmberBox box;

  if (ember_time_index_find_match (time_index, matches, NULL, &from, ember_fuzz_pick (dice, 2), job, &box))
    g_assert_cmpint (box.range.start_ns, <=, box.range.end_ns);

  g_free (ember_time_index_dup_match_density (time_index, matches, EMBER_BY_FUNCTION,
                                              ember_time_index_get_busiest (time_index),
                                              MIN (profile->n_threads, 1), range, N_PIXELS, job));
}

static void
use_time_index (EmberProfile *profile, guint32 *dice, EmberJob *job)
{
  g_autoptr (EmberTimeIndex) time_index = ember_time_index_new (profile, NULL, job);
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (EmberBox));
  EmberRange range = { 0, MAX (profile->end_ns - profile->start_ns, 1) };
  EmberWeight bins[N_PIXELS];
  EmberBox box;

  for (guint32 i = 0; time_index != NULL && i < MIN (profile->n_threads, MAX_THREADS_DRAWN); i++)
    {
      guint32 thread = ember_time_index_get_busiest (time_index)[i];

      ember_time_index_get_activity (time_index, thread, range, N_PIXELS, bins);
      ember_time_index_get_boxes (time_index, thread, range, N_PIXELS, 1, 16, boxes);
      ember_time_index_find_box (time_index, thread, range.end_ns / 2, 1, &box);
    }

  if (time_index != NULL)
    use_search (time_index, range, dice, job);
}

static void
use_function (const EmberResult *result, guint32 *dice, EmberJob *job)
{
  const EmberCallgraph *graph = result->graph;
  const char *name = ember_callgraph_get_name (graph, ember_fuzz_pick (dice, graph->n_nodes));
  g_autoptr (EmberLines) lines = ember_lines_new (result->analyzer, graph->query, NULL, TRUE, job, NULL);
  g_autoptr (EmberCalls) calls = ember_calls_new (result->analyzer, graph->query, name, NULL, job, NULL);
  g_autoptr (EmberComparison) comparison = NULL;

  g_assert_true (lines != NULL || !ember_job_poll (job));
  if (calls == NULL || calls->count == 0)
    return;

  g_assert_cmpint (calls->p50, <=, calls->p99);
  comparison = ember_calls_compare (calls, ember_calls_get_slowest_band (calls, 0.25), job, NULL);
  if (comparison != NULL)
    g_assert_cmpint (comparison->scaling.mode, ==, EMBER_COMPARE_PER_CALL);
}

/* Pictures cost as much as dozens of other exports, so they come up more rarely. */
static void
use_export (const EmberRequest *request, const EmberResult *result, guint32 *dice, EmberJob *job)
{
  const EmberExportFormat *format = ember_export_get_formats ();
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  g_autoptr (GError) error = NULL;
  guint n_formats = 0;

  while (format[n_formats].id != NULL)
    n_formats++;

  format += ember_fuzz_pick (dice, MAX (n_formats, 1));
  if ((format->flags & EMBER_EXPORT_PICTURE) && ember_fuzz_pick (dice, 8) != 0)
    return;

  if (!ember_export_write (format, request, result, output, job, &error))
    g_assert_nonnull (error);
}

static void
use_table (const EmberRequest *request, const EmberResult *result, guint32 *dice)
{
  EmberListingOptions options = ember_request_get_listing_options (request);
  g_autoptr (EmberListing) listing = ember_listing_new (result, &options);
  const EmberTable *table = listing->table;
  guint32 row = ember_fuzz_pick (dice, MAX (table->n_rows, 1));

  g_assert_true (listing->n_lines <= table->n_rows);
  for (EmberColumn column = EMBER_COLUMN_NONE + 1; row < table->n_rows && column < EMBER_N_COLUMNS; column++)
    {
      g_autofree char *cell = ember_table_format_cell (table, row, column);

      g_assert_true (g_utf8_validate (cell, -1, NULL));
    }
}

static void
use_overview (const EmberResult *result, EmberJob *job)
{
  g_autoptr (GArray) findings = ember_overview_new (result, FALSE, job, NULL);

  g_assert_true (findings != NULL || !ember_job_poll (job));
  for (guint i = 0; findings != NULL && i < findings->len; i++)
    g_assert_true (g_utf8_validate (g_array_index (findings, EmberFinding, i).text, -1, NULL));
}

static void
use_event_list (EmberAnalyzer *analyzer, const EmberQuery *query, guint32 *dice, EmberJob *job)
{
  EmberEventListOptions options = { ember_fuzz_pick (dice, EMBER_N_LISTS), .max_rows = MAX_LISTED_EVENTS };
  g_autoptr (EmberEventList) list = ember_event_list_new (analyzer, query, &options, job, NULL);

  g_assert_true (list != NULL || !ember_job_poll (job));
  for (guint i = 0; list != NULL && i < list->rows->len; i++)
    for (const EmberEventColumn *column = ember_event_columns_get (list->kind); column->id != NULL; column++)
      {
        g_autofree char *shown =
            ember_event_list_format (list, ember_event_list_get_row (list, i), column->field);
        g_autofree char *printed =
            ember_event_list_print (list, ember_event_list_get_row (list, i), column->field);

        g_assert_true (g_utf8_validate (shown, -1, NULL) && g_utf8_validate (printed, -1, NULL));
      }
}

void
ember_fuzz_use_request (const EmberRequest *request, EmberProfile *profile, guint32 dice, EmberJob *job)
{
  g_autoptr (EmberDocument) document = ember_document_new ((const char *[]){ "-", NULL }, profile);
  g_autoptr (EmberResult) result = NULL;
  g_autoptr (GError) error = NULL;

  if (ember_fuzz_pick (&dice, 4) == 0)
    ember_analyzer_build_index (document->analyzer, request->query, job);

  result =
      ember_result_new (request, document, request->base_files != NULL ? document : NULL, NULL, job, &error);
  g_assert_true ((result == NULL) == (error != NULL));
  if (result == NULL)
    return;

  check_sums (result->graph);
  use_table (request, result, &dice);
  use_overview (result, job);
  use_function (result, &dice, job);
  use_export (request, result, &dice, job);
  use_event_list (document->analyzer, request->query, &dice, job);
}

gboolean
ember_fuzz_use_profile (EmberProfile *profile, guint32 dice, EmberJob *job)
{
  g_autoptr (EmberRequest) request = NULL;

  if (profile == NULL)
    return FALSE;

  check_summary (profile);
  if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    use_time_index (profile, &dice, job);

  request = ember_request_new ();
  request->width_px = 400;
  request->view.view = ember_fuzz_pick (&dice, EMBER_VIEW_CHART + 1);
  if (ember_fuzz_pick (&dice, 2))
    vary_query (request->query, profile, &dice);
  if (ember_fuzz_pick (&dice, 4) == 0)
    add_baseline (request, profile, &dice);

  ember_fuzz_use_request (request, profile, dice, job);
  return ember_fuzz_check_profile (profile);
}

void
ember_fuzz_use_stackprof (EmberInput *input, guint32 dice, EmberJob *job)
{
  static EmberStackprofPrintFunc *const reports[] = {
    ember_stackprof_print_text,          ember_stackprof_print_files,
    ember_stackprof_print_file,          ember_stackprof_print_method,
    ember_stackprof_print_callgrind,     ember_stackprof_print_graphviz,
    ember_stackprof_print_stackcollapse, ember_stackprof_print_timeline_flamegraph,
    ember_stackprof_print_json,          ember_stackprof_print_alphabetical_flamegraph,
    ember_stackprof_print_debug,         ember_stackprof_print_dump,
  };
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberStackprofDump) dump = ember_stackprof_dump_read (input, &error);
  g_autoptr (EmberStackprofDump) merged = NULL;
  g_autoptr (EmberOutput) output = ember_output_new_for_memory ();
  g_autoptr (EmberRegex) method = ember_regex_new ("a", 0, NULL);
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  g_autofree char *file_text = g_strdup (".rb");
  EmberStackprofReport report = {
    .dump = dump,
    .input = input,
    .job = job,
    .output = output,
    .is_terminal = ember_fuzz_pick (&dice, 2),
    .node_fraction = 0.005,
    .file_text = file_text,
    .method = method,
    .select_files = none,
    .reject_files = none,
    .select_names = none,
    .reject_names = none,
  };

  if (dump != NULL && ember_fuzz_pick (&dice, 3) == 0)
    {
      g_autoptr (GPtrArray) dumps = g_ptr_array_new ();

      g_ptr_array_add (dumps, dump);
      g_ptr_array_add (dumps, dump);
      report.dump = merged = ember_stackprof_merge (dumps, TRUE, &error);
      report.input = NULL;
    }

  if (report.dump == NULL || !reports[ember_fuzz_pick (&dice, G_N_ELEMENTS (reports))](&report, &error))
    g_assert_nonnull (error);
}
