/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trace Event JSON: the rows of a range, in time order, as calls. Samples that weigh time
 * become stretches of that length; others are listed as samples. */

#include "ember-export-private.h"

#include <glib/gi18n.h>

#include "ember-build-tree.h"
#include "ember-idle.h"
#include "ember-trace-cursor.h"
#include "ember-trace-markers-writer.h"
#include "ember-units.h"
#include "ember-waiters.h"

/* A node that is being entered. */
typedef struct
{
  guint32 node;
  const EmberLabels *labels;
} Entry;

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
  EmberTraceNumbering numbering;
  GArray *entered; /* Entry, the innermost first */

  /* The thread being written. */
  EmberTraceCallsWriter calls;
  guint32 node;
  const EmberLabels *sample_labels; /* of the sample or span that `node` comes from */
} Writer;

static void
writer_clear (Writer *self)
{
  ember_tree_clear (&self->tree);
  ember_stats_by_stack_clear (&self->by_stack);
  g_array_unref (self->entered);
  ember_idle_unref (self->idle);
  ember_trace_numbering_clear (&self->numbering);
  g_free (self->chosen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static void
begin_thread (Writer *self, guint32 thread)
{
  self->calls = (EmberTraceCallsWriter){ &self->json, ember_trace_number_thread (&self->numbering, thread) };
  self->node = EMBER_ROOT_NODE;
}

static const char *
get_name (const Writer *self, guint32 node)
{
  return ember_node_name_get_bare_text (self->profile, self->tree.nodes[node].name_id);
}

static void
enter (Writer *self, const Entry *entry, gboolean resumes)
{
  EmberStringId name_id = self->tree.nodes[entry->node].name_id;
  gboolean has_namesakes = ember_profile_is_unique_name (self->profile, name_id);

  ember_trace_calls_writer_enter (&self->calls, get_name (self, entry->node),
                                  has_namesakes ? ember_node_name_get_text (self->profile, name_id) : NULL,
                                  entry->labels, resumes);
}

/* Gives each node that is being entered the labels of the open call that the filters have made into it. */
static void
label_calls (Writer *self, const EmberTraceCursor *cursor)
{
  const EmberTrack *track = cursor->weigher.track;
  Entry *entries = (Entry *) self->entered->data;
  guint32 top_depth = self->tree.nodes[entries[0].node].depth;
  EmberStackId stack =
      ember_profile_get_own_stack (self->profile, ember_row_get_stack (track->rows[cursor->row]));

  for (guint i = cursor->calls.open->len; i-- > 0; stack = self->profile->stacks[stack].parent)
    {
      const EmberStackEntry *call = &self->by_stack.entries[stack];
      guint32 place;

      if (call->stack == EMBER_NONE || call->stats.calls.count == 0
          || self->tree.nodes[call->stack].depth > top_depth)
        continue;

      place = top_depth - self->tree.nodes[call->stack].depth;
      if (place >= self->entered->len)
        break;
      if (entries[place].node == call->stack)
        entries[place].labels = ember_track_get_labels (track, g_array_index (cursor->calls.open, gsize, i));
    }
}

/* A sample's labels go to its outermost call, which then holds just the time that has them. */
static void
label_entries (Writer *self, const EmberTraceCursor *cursor)
{
  if (self->entered->len > 0 && cursor->calls.open != NULL)
    label_calls (self, cursor);
  else if (self->entered->len > 0 && self->node == EMBER_ROOT_NODE)
    g_array_index (self->entered, Entry, self->entered->len - 1).labels = self->sample_labels;
}

static void
leave_all (Writer *self)
{
  for (; self->node != EMBER_ROOT_NODE; self->node = self->tree.nodes[self->node].parent)
    ember_trace_calls_writer_leave (&self->calls, EMBER_CALL_ENDS);
}

static void
move_to (Writer *self, const EmberTraceCursor *cursor, guint32 target, EmberCallEnding ending,
         gboolean resumes)
{
  const EmberNode *nodes = self->tree.nodes;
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
        g_array_append_vals (self->entered, &(Entry){ .node = common }, 1);
        common = nodes[common].parent;
      }

  label_entries (self, cursor);
  for (guint i = self->entered->len; i-- > 0;)
    enter (self, &g_array_index (self->entered, Entry, i), resumes);
  self->node = target;
}

/* The root where the query leaves the row out. */
static guint32
find_node (const Writer *self, const EmberTraceCursor *cursor)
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

/* Stretches keep their length, and so their sums. One that would overlap the one before starts later, and a
 * sample that nearly follows another joins it. */
static void
write_stretch (Writer *self, const EmberTraceCursor *cursor)
{
  const EmberTrack *track = cursor->weigher.track;
  EmberRow row = track->rows[cursor->row];
  guint32 node = find_node (self, cursor);
  gint64 start_ns = ember_trace_cursor_get_start (cursor) - self->profile->start_ns;
  gint64 length_ns = ember_trace_cursor_get_length (cursor) - ember_trace_cursor_get_idle_part (cursor);
  gboolean joins = track->kind == EMBER_TRACK_SAMPLES && self->node != EMBER_ROOT_NODE;
  const EmberLabels *sample_labels =
      track->kind != EMBER_TRACK_CALLS ? ember_track_get_labels (track, cursor->row) : NULL;
  gboolean resumes = ember_row_get_op (row) == EMBER_OP_PUT_BACK;
  gboolean begins_call =
      (resumes || ember_row_get_op (row) == EMBER_OP_ENTER) && cursor->row >= cursor->row_range.first;

  if (node == EMBER_ROOT_NODE && track->kind != EMBER_TRACK_CALLS)
    return;
  if (length_ns == 0 && self->node == EMBER_ROOT_NODE && !begins_call)
    return;

  if (start_ns - self->calls.clock_ns > (joins ? length_ns : 0))
    {
      leave_all (self);
      self->calls.clock_ns = start_ns;
    }

  if (sample_labels != self->sample_labels)
    leave_all (self);
  self->sample_labels = sample_labels;

  move_to (self, cursor, node, ember_trace_cursor_get_ending (cursor), resumes);
  ember_trace_calls_writer_spend (&self->calls, length_ns, ember_trace_cursor_get_cpu (cursor, length_ns));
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
cursor_init (EmberTraceCursor *cursor, const Writer *self, const EmberTrack *track, guint32 metric)
{
  *cursor = (EmberTraceCursor){ 0 };
  if (!self->chosen[track->thread] || !track->on_timeline || metric == EMBER_NONE
      || track->sources[self->metric].kind == EMBER_SOURCE_NONE
      || !ember_row_weigher_init (&cursor->weigher, track, metric, EMBER_CPU_ANY)
      || !ember_row_range_init (&cursor->row_range, self->profile, track, self->query->range))
    return FALSE;

  cursor->weigher.idle = ember_idle_get_states (self->idle, track->thread);
  cursor->row = cursor->row_range.first - (track->kind != EMBER_TRACK_SAMPLES && cursor->row_range.first > 0);
  return cursor->row < cursor->row_range.end;
}

static void
cursor_clear (gpointer data)
{
  EmberTraceCursor *cursor = data;

  if (cursor->calls.open != NULL)
    ember_open_calls_clear (&cursor->calls);
}

static GArray *
open_cursors (Writer *self, const EmberThread *thread)
{
  GArray *cursors = g_array_new (FALSE, FALSE, sizeof (EmberTraceCursor));

  g_array_set_clear_func (cursors, cursor_clear);
  for (guint32 i = 0; i < thread->n_tracks; i++)
    {
      const EmberTrack *track = &self->profile->tracks[thread->first_track + i];
      guint32 cpu_metric = find_time_metric (self, track, EMBER_METRIC_ON_CPU);
      guint32 metric = find_time_metric (self, track, 0);
      EmberTraceCursor cursor;

      if (!cursor_init (&cursor, self, track, metric))
        continue;

      if (track->kind == EMBER_TRACK_CALLS && cpu_metric != EMBER_NONE)
        ember_row_weigher_init (&cursor.cpu, track, cpu_metric, EMBER_CPU_ANY);
      cursor.has_states = (self->profile->metrics[metric].flags & EMBER_METRIC_STATES) != 0;
      self->calls.has_cpu |= cursor.cpu.track != NULL || cursor.has_states;
      self->calls.has_overlaps |= ember_trace_cursor_has_overlaps (&cursor);

      if (track->kind == EMBER_TRACK_CALLS && track->n_labels > 0)
        {
          ember_open_calls_init (&cursor.calls);
          ember_open_calls_run (&cursor.calls, track, cursor.row);
        }
      g_array_append_val (cursors, cursor);
    }

  return cursors;
}

static void
write_thread (Writer *self, const EmberThread *thread)
{
  g_autoptr (GArray) open = open_cursors (self, thread);
  EmberTraceCursor *cursors = (EmberTraceCursor *) open->data;

  if (self->chosen[thread - self->profile->threads])
    {
      ember_trace_write_name (&self->json, "process_name", thread->process_name, self->calls.ids);
      ember_trace_write_name (&self->json, "thread_name", thread->name, self->calls.ids);
    }

  ember_trace_calls_writer_start (&self->calls);
  while (open->len > 0 && ember_export_can_continue (self->export))
    {
      guint next = 0;
      EmberTraceCursor *cursor;

      for (guint i = 1; i < open->len; i++)
        if (ember_trace_cursor_get_start (&cursors[i]) < ember_trace_cursor_get_start (&cursors[next]))
          next = i;

      cursor = &cursors[next];
      if (cursor->calls.open != NULL)
        ember_open_calls_step (&cursor->calls, cursor->row,
                               ember_row_get_op (cursor->weigher.track->rows[cursor->row]));

      write_stretch (self, cursor);
      if (++cursor->row == cursor->row_range.end)
        g_array_remove_index (open, next);
    }

  leave_all (self);
  ember_trace_calls_writer_finish (&self->calls);
}

static void
write_samples (Writer *self, const EmberTrack *track, guint8 *is_used)
{
  EmberTraceCursor cursor;

  if (track->kind != EMBER_TRACK_SAMPLES || !cursor_init (&cursor, self, track, self->metric))
    return;

  begin_thread (self, track->thread);
  for (; cursor.row < cursor.row_range.end && ember_export_can_continue (self->export); cursor.row++)
    {
      guint32 node = find_node (self, &cursor);

      if (node == EMBER_ROOT_NODE || ember_trace_cursor_weigh_sample (&cursor) == 0)
        continue;

      ember_json_begin_object (&self->json, NULL);
      ember_json_put_integer (&self->json, "pid", self->calls.ids.pid);
      ember_json_put_integer (&self->json, "tid", self->calls.ids.tid);
      ember_json_put_microseconds (&self->json, "ts",
                                   ember_trace_cursor_get_start (&cursor) - self->profile->start_ns);
      ember_json_put_integer (&self->json, "sf", node);
      ember_json_take_number (&self->json, "weight",
                              ember_print_weight (&self->profile->metrics[self->metric],
                                                  ember_trace_cursor_weigh_sample (&cursor)));
      ember_trace_put_labels (&self->json, ember_track_get_labels (track, cursor.row), NULL);
      ember_json_end_object (&self->json);

      for (; node != EMBER_ROOT_NODE && !is_used[node]; node = self->tree.nodes[node].parent)
        is_used[node] = TRUE;
    }
}

static void
write_samples_and_frames (Writer *self)
{
  g_autofree guint8 *is_used = g_new0 (guint8, self->tree.n_nodes);

  ember_json_begin_array (&self->json, "samples");
  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    write_samples (self, &self->profile->tracks[i], is_used);
  ember_json_end_array (&self->json);

  ember_json_begin_object (&self->json, "stackFrames");
  for (guint32 node = 1; node < self->tree.n_nodes; node++)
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
    .entered = g_array_new (FALSE, FALSE, sizeof (Entry)),
  };

  if (!check_query (&self, error))
    return FALSE;
  if (!ember_build_tree_of_stacks (&self.tree, &self.by_stack, self.profile, self.query, export->job))
    return ember_job_check (export->job, error);

  ember_trace_numbering_init (&self.numbering, self.profile);
  ember_json_begin_object (&self.json, NULL);
  ember_json_begin_array (&self.json, "traceEvents");
  for (guint32 i = 0; i < self.profile->n_threads; i++)
    {
      begin_thread (&self, i);
      write_thread (&self, &self.profile->threads[i]);
    }
  ember_trace_export_markers (export, &self.json, &self.numbering);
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
