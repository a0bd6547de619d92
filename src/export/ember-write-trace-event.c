/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trace Event JSON: the rows of a range, in time order, as calls. Samples that weigh time
 * become stretches of that length; others are listed as samples. */

#include "ember-export-private.h"

#include <glib/gi18n.h>

#include "ember-build-tree.h"
#include "ember-idle.h"
#include "ember-row-weigher.h"
#include "ember-trace-calls-writer.h"
#include "ember-units.h"
#include "ember-waiters.h"

typedef struct
{
  EmberRowWeigher weigher;
  EmberRowWeigher cpu; /* its track is NULL where no metric has the CPU time of its calls */
  gboolean has_states;
  EmberRowRange row_range;
  gsize row;
} Cursor;

typedef struct
{
  const EmberExport *export;
  const EmberProfile *profile;
  const EmberQuery *query;
  guint32 metric;
  EmberJsonWriter json;
  EmberTree tree;             /* the profile's stacks after the query's filters */
  EmberStatsByStack by_stack; /* by stack: its node of that tree */
  EmberIdle *idle;
  EmberWaiters waiters;
  guint8 *chosen;
  gboolean keeps_ids;
  GArray *entered; /* guint32 */

  /* The thread being written. */
  EmberTraceCallsWriter calls;
  guint32 node;
} Writer;

static void
writer_clear (Writer *self)
{
  ember_tree_clear (&self->tree);
  ember_stats_by_stack_clear (&self->by_stack);
  g_array_unref (self->entered);
  ember_idle_unref (self->idle);
  g_free (self->chosen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static gboolean
parse_id (const char *text, gint64 *id)
{
  return g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, id, NULL);
}

/* Viewers want numbers, and would mix up the threads of merged files that share one. */
static gboolean
has_distinct_numeric_ids (const EmberProfile *profile)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (const EmberThread *thread = profile->threads; thread < profile->threads + profile->n_threads; thread++)
    {
      gint64 pid = 0, tid;

      if (!parse_id (thread->id, &tid)
          || (*thread->process_id != '\0' && !parse_id (thread->process_id, &pid))
          || !g_hash_table_add (seen, GSIZE_TO_POINTER (pid << 32 | tid)))
        return FALSE;
    }

  return TRUE;
}

static void
begin_thread (Writer *self, guint32 index)
{
  const EmberThread *thread = &self->profile->threads[index];

  self->calls = (EmberTraceCallsWriter){ &self->json };
  if (!parse_id (thread->process_id, &self->calls.pid))
    self->calls.pid = 0;
  if (!self->keeps_ids || !parse_id (thread->id, &self->calls.tid))
    self->calls.tid = index + 1;

  self->node = EMBER_ROOT_NODE;
}

static void
write_name (Writer *self, const char *kind, const char *name)
{
  if (*name == '\0')
    return;

  ember_trace_calls_writer_begin_event (&self->calls, "M", kind);
  ember_json_begin_object (&self->json, "args");
  ember_json_put_string (&self->json, "name", name);
  ember_json_end_object (&self->json);
  ember_json_end_object (&self->json);
}

static const char *
get_name (const Writer *self, guint32 node)
{
  return ember_node_name_get_bare_text (self->profile, ember_tree_get_name_id (&self->tree, node));
}

static void
enter (Writer *self, guint32 node, gboolean resumes)
{
  EmberStringId name_id = ember_tree_get_name_id (&self->tree, node);
  gboolean has_namesakes = ember_profile_is_unique_name (self->profile, name_id);

  ember_trace_calls_writer_enter (&self->calls, get_name (self, node),
                                  has_namesakes ? ember_node_name_get_text (self->profile, name_id) : NULL,
                                  resumes);
}

static void
move_to (Writer *self, guint32 target, EmberCallEnding ending, gboolean resumes)
{
  const EmberStack *nodes = self->tree.nodes;
  guint32 common = target;

  g_array_set_size (self->entered, 0);
  while (self->node != common)
    if (nodes[self->node].depth >= nodes[common].depth)
      {
        ember_trace_calls_writer_leave (&self->calls, ending);
        self->node = nodes[self->node].parent;
      }
    else
      {
        g_array_append_val (self->entered, common);
        common = nodes[common].parent;
      }

  for (guint i = self->entered->len; i-- > 0;)
    enter (self, g_array_index (self->entered, guint32, i), resumes);
  self->node = target;
}

/* The root where the query leaves the row out. */
static guint32
find_node (const Writer *self, const Cursor *cursor)
{
  EmberRow row = cursor->weigher.track->rows[cursor->row];
  EmberStackId stack = ember_row_get_stack (row);
  EmberState state = ember_row_get_state (row);
  gboolean is_idle = (ember_row_weigher_get_idle_states (&cursor->weigher, stack) & 1U << state) != 0;
  guint32 node = is_idle ? EMBER_NONE
                         : self->by_stack.entries[ember_waiters_resolve (&self->waiters, stack, state)].stack;
  gboolean counts =
      self->query->cpu == EMBER_CPU_ANY
      || (self->query->cpu == EMBER_CPU_ON ? ember_state_is_on_cpu (state) : ember_state_is_off_cpu (state));

  return node != EMBER_NONE && counts ? node : EMBER_ROOT_NODE;
}

static gint64
get_start (const Cursor *cursor)
{
  return MAX (ember_track_get_time (cursor->weigher.track, cursor->row), cursor->row_range.start_ns);
}

static gint64
weigh_sample (const Cursor *cursor)
{
  EmberWeight weight = { 0 };

  return ember_row_weigher_weigh (&cursor->weigher, cursor->weigher.source.kind, cursor->row,
                                  ember_row_get_state (cursor->weigher.track->rows[cursor->row]), 0, &weight);
}

static gint64
get_length (const Cursor *cursor)
{
  const EmberTrack *track = cursor->weigher.track;

  if (track->kind == EMBER_TRACK_SAMPLES)
    return MAX (weigh_sample (cursor), 0);
  if (cursor->row + 1 == track->n_rows)
    return 0;

  return MIN (ember_track_get_time (track, cursor->row + 1), cursor->row_range.end_ns) - get_start (cursor);
}

/* The idle part of a row that the file splits into running and waiting. */
static gint64
get_idle_part (const Cursor *cursor)
{
  const EmberRowWeigher *weigher = &cursor->weigher;
  guint states =
      ember_row_weigher_get_idle_states (weigher, ember_row_get_stack (weigher->track->rows[cursor->row]));
  EmberWeight weight = { 0 };

  if (states == 0 || weigher->source.kind != EMBER_SOURCE_ELAPSED_SPLIT)
    return 0;

  ember_row_weigher_weigh_clipped (weigher, &cursor->row_range, cursor->row, &weight);
  return ember_weight_drop (&weight, states);
}

static EmberCallEnding
get_ending (const Cursor *cursor)
{
  const EmberTrack *track = cursor->weigher.track;
  EmberOp op = ember_row_get_op (track->rows[cursor->row]);
  const EmberUnfinishedCall *call =
      op == EMBER_OP_LEAVE
          ? ember_track_find_unfinished (track, ember_row_get_stack (track->rows[cursor->row - 1]))
          : NULL;

  if (op == EMBER_OP_LIFT)
    return EMBER_CALL_IS_LIFTED;

  return call != NULL && call->first_row < cursor->row ? EMBER_CALL_IS_UNFINISHED : EMBER_CALL_ENDS;
}

/* How much of the row, which lasts @length_ns, was on the CPU. Negative if unknown. */
static gint64
get_cpu (const Cursor *cursor, gint64 length_ns)
{
  EmberState state = ember_row_get_state (cursor->weigher.track->rows[cursor->row]);
  EmberWeight weight = { 0 };

  if (state == EMBER_STATE_UNKNOWN || cursor->weigher.source.has_unknown_state)
    return -1;
  if (cursor->cpu.track != NULL)
    return ember_row_weigher_weigh_clipped (&cursor->cpu, &cursor->row_range, cursor->row, &weight);
  if (!cursor->has_states)
    return -1;

  return ember_state_is_on_cpu (state) ? length_ns : 0;
}

/* Stretches keep their length, and so their sums. One that would overlap the one before starts later, and a
 * sample that nearly follows another joins it. */
static void
write_stretch (Writer *self, const Cursor *cursor)
{
  const EmberTrack *track = cursor->weigher.track;
  EmberRow row = track->rows[cursor->row];
  guint32 node = find_node (self, cursor);
  gint64 start_ns = get_start (cursor) - self->profile->start_ns;
  gint64 length_ns = get_length (cursor) - get_idle_part (cursor);
  gboolean joins = track->kind == EMBER_TRACK_SAMPLES && self->node != EMBER_ROOT_NODE;
  gboolean resumes = ember_row_get_op (row) == EMBER_OP_PUT_BACK;
  gboolean begins_call =
      (resumes || ember_row_get_op (row) == EMBER_OP_ENTER) && cursor->row >= cursor->row_range.first;

  if (node == EMBER_ROOT_NODE && track->kind != EMBER_TRACK_CALLS)
    return;
  if (length_ns == 0 && self->node == EMBER_ROOT_NODE && !begins_call)
    return;

  if (start_ns - self->calls.clock_ns > (joins ? length_ns : 0))
    {
      move_to (self, EMBER_ROOT_NODE, EMBER_CALL_ENDS, FALSE);
      self->calls.clock_ns = start_ns;
    }

  move_to (self, node, get_ending (cursor), resumes);
  ember_trace_calls_writer_spend (&self->calls, length_ns, get_cpu (cursor, length_ns));
}

/* The query's own metric if that is of time and has @flags; else the first that is; or EMBER_NONE. */
static guint32
find_time_metric (const Writer *self, const EmberTrack *track, EmberMetricFlags flags)
{
  guint32 found = EMBER_NONE;

  for (guint32 i = 0; i < self->profile->n_metrics; i++)
    {
      const EmberMetric *metric = &self->profile->metrics[i];

      if (metric->unit == EMBER_UNIT_NANOSECONDS && metric->scale == 0 && (metric->flags & flags) == flags
          && track->sources[i].kind != EMBER_SOURCE_NONE && (found == EMBER_NONE || i == self->metric))
        found = i;
    }

  return found;
}

static gboolean
cursor_init (Cursor *cursor, const Writer *self, const EmberTrack *track, guint32 metric)
{
  *cursor = (Cursor){ 0 };
  if (!self->chosen[track->thread] || !track->on_timeline || metric == EMBER_NONE
      || track->sources[self->metric].kind == EMBER_SOURCE_NONE
      || !ember_row_weigher_init (&cursor->weigher, track, metric, EMBER_CPU_ANY)
      || !ember_row_range_init (&cursor->row_range, self->profile, track, self->query->range))
    return FALSE;

  cursor->weigher.idle = ember_idle_get_states (self->idle, track->thread);
  cursor->row = cursor->row_range.first - (track->kind != EMBER_TRACK_SAMPLES && cursor->row_range.first > 0);
  return cursor->row < cursor->row_range.end;
}

static gboolean
has_overlaps (const Cursor *cursor)
{
  for (gsize row = cursor->row; row < cursor->row_range.end; row++)
    if (ember_row_get_op (cursor->weigher.track->rows[row]) == EMBER_OP_LIFT)
      return TRUE;

  return FALSE;
}

static GArray *
open_cursors (Writer *self, const EmberThread *thread)
{
  GArray *cursors = g_array_new (FALSE, FALSE, sizeof (Cursor));

  for (guint32 i = 0; i < thread->n_tracks; i++)
    {
      const EmberTrack *track = &self->profile->tracks[thread->first_track + i];
      guint32 cpu_metric = find_time_metric (self, track, EMBER_METRIC_ON_CPU);
      guint32 metric = find_time_metric (self, track, 0);
      Cursor cursor;

      if (!cursor_init (&cursor, self, track, metric))
        continue;

      if (track->kind == EMBER_TRACK_CALLS && cpu_metric != EMBER_NONE)
        ember_row_weigher_init (&cursor.cpu, track, cpu_metric, EMBER_CPU_ANY);
      cursor.has_states = (self->profile->metrics[metric].flags & EMBER_METRIC_STATES) != 0;
      self->calls.has_cpu |= cursor.cpu.track != NULL || cursor.has_states;
      self->calls.has_overlaps |= has_overlaps (&cursor);
      g_array_append_val (cursors, cursor);
    }

  return cursors;
}

static void
write_thread (Writer *self, const EmberThread *thread)
{
  g_autoptr (GArray) open = open_cursors (self, thread);
  Cursor *cursors = (Cursor *) open->data;

  if (self->chosen[thread - self->profile->threads])
    {
      write_name (self, "process_name", thread->process_name);
      write_name (self, "thread_name", thread->name);
    }

  ember_trace_calls_writer_start (&self->calls);
  while (open->len > 0 && ember_export_goes_on (self->export))
    {
      guint next = 0;

      for (guint i = 1; i < open->len; i++)
        if (get_start (&cursors[i]) < get_start (&cursors[next]))
          next = i;

      write_stretch (self, &cursors[next]);
      if (++cursors[next].row == cursors[next].row_range.end)
        g_array_remove_index (open, next);
    }

  move_to (self, EMBER_ROOT_NODE, EMBER_CALL_ENDS, FALSE);
  ember_trace_calls_writer_finish (&self->calls);
}

static void
write_samples (Writer *self, const EmberTrack *track, guint8 *is_used)
{
  Cursor cursor;

  if (track->kind != EMBER_TRACK_SAMPLES || !cursor_init (&cursor, self, track, self->metric))
    return;

  begin_thread (self, track->thread);
  for (; cursor.row < cursor.row_range.end && ember_export_goes_on (self->export); cursor.row++)
    {
      guint32 node = find_node (self, &cursor);

      if (node == EMBER_ROOT_NODE || weigh_sample (&cursor) == 0)
        continue;

      ember_json_begin_object (&self->json, NULL);
      ember_json_put_integer (&self->json, "pid", self->calls.pid);
      ember_json_put_integer (&self->json, "tid", self->calls.tid);
      ember_json_put_microseconds (&self->json, "ts", get_start (&cursor) - self->profile->start_ns);
      ember_json_put_integer (&self->json, "sf", node);
      ember_json_take_number (
          &self->json, "weight",
          ember_print_weight (&self->profile->metrics[self->metric], weigh_sample (&cursor)));
      ember_json_end_object (&self->json);

      for (; node != EMBER_ROOT_NODE && !is_used[node]; node = self->tree.nodes[node].parent)
        is_used[node] = TRUE;
    }
}

static void
write_samples_and_frames (Writer *self)
{
  g_autofree guint8 *is_used = g_new0 (guint8, self->tree.trie.n_nodes);

  ember_json_begin_array (&self->json, "samples");
  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    write_samples (self, &self->profile->tracks[i], is_used);
  ember_json_end_array (&self->json);

  ember_json_begin_object (&self->json, "stackFrames");
  for (guint32 node = 1; node < self->tree.trie.n_nodes; node++)
    if (is_used[node])
      {
        g_autofree char *id = g_strdup_printf ("%u", node);

        ember_json_begin_object (&self->json, id);
        ember_json_put_string (&self->json, "name", get_name (self, node));
        ember_json_put_string (
            &self->json, "category",
            ember_category_get_id (self->profile->frames[self->tree.nodes[node].frame].category));
        if (self->tree.nodes[node].parent != EMBER_ROOT_NODE)
          ember_json_put_integer (&self->json, "parent", self->tree.nodes[node].parent);
        ember_json_end_object (&self->json);
      }
  ember_json_end_object (&self->json);
}

static gboolean
check_query (const Writer *self, GError **error)
{
  gboolean is_on_timeline = FALSE;

  if (self->query->graft || ember_result_compares_calls (self->export->result))
    return ember_fail (
        error, EMBER_ERROR_USAGE,
        _ ("Trace Event JSON holds a range as it was recorded: no grafted samples or chosen calls"));

  for (const EmberTrack *track = self->profile->tracks;
       track < self->profile->tracks + self->profile->n_tracks; track++)
    {
      EmberSourceKind kind = track->sources[self->metric].kind;

      is_on_timeline |= kind != EMBER_SOURCE_NONE && track->on_timeline;
      if (self->query->cpu != EMBER_CPU_ANY && kind == EMBER_SOURCE_ELAPSED_SPLIT)
        return ember_fail (
            error, EMBER_ERROR_USAGE,
            _ ("The profile says how long a call was on the CPU, but not when; leave out the state"));
    }

  return is_on_timeline
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("This metric has no place on the timeline"));
}

gboolean
ember_write_trace_event (const EmberExport *export, GError **error)
{
  const EmberCallgraph *graph = export->result->graph;
  g_auto (Writer) self = {
    .export = export,
    .profile = graph->profile,
    .query = graph->query,
    .metric = graph->metric - graph->profile->metrics,
    .json = { export->output },
    .idle = ember_idle_dup (graph->profile, graph->query),
    .waiters = ember_waiters_get (graph->profile, graph->query),
    .chosen = ember_query_choose_threads (graph->query, graph->profile),
    .keeps_ids = has_distinct_numeric_ids (graph->profile),
    .entered = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };

  if (!check_query (&self, error))
    return FALSE;
  if (!ember_build_tree_of_stacks (&self.tree, &self.by_stack, self.profile, self.query, export->job))
    return ember_job_check (export->job, error);

  ember_json_begin_object (&self.json, NULL);
  ember_json_begin_array (&self.json, "traceEvents");
  for (guint32 i = 0; i < self.profile->n_threads; i++)
    {
      begin_thread (&self, i);
      write_thread (&self, &self.profile->threads[i]);
    }
  ember_json_end_array (&self.json);

  if (graph->metric->unit != EMBER_UNIT_NANOSECONDS)
    write_samples_and_frames (&self);

  if (graph->metric->unit == EMBER_UNIT_NANOSECONDS
      && (!graph->metric->has_calls || (graph->metric->flags & EMBER_METRIC_ESTIMATED_CALLS)))
    ember_json_put_string (&self.json, "emberlineCalls", "estimated");

  ember_json_put_string (&self.json, "displayTimeUnit", "ns");
  ember_json_end_object (&self.json);
  return TRUE;
}
