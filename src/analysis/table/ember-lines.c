/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lines.h"

#include "ember-numbers.h"
#include "ember-table.h"
#include "ember-trie.h"

typedef struct
{
  const EmberProfile *profile;
  GArray *lines;
  GArray *on_stack; /* guint32, by entry of `lines` */
  GArray *entries;  /* guint32, by node of `places`: its entry plus 1 */
  EmberTrie places; /* a file and a line, and under that a function */
  gboolean takes_all;
  EmberStringId file;
  gboolean by_function;
  EmberBy identity; /* by function or by name */
} Collector;

/* EMBER_NONE for a line that is unknown or not wanted. */
static guint32
ensure_line (Collector *self, EmberFrameId id, EmberStringId file, guint32 number)
{
  EmberStringId function = ember_node_name_of_frame (self->profile, id, self->identity);
  guint32 place;

  if (number == 0 || file == 0 || (!self->takes_all && file != self->file))
    return EMBER_NONE;

  place = ember_trie_ensure (&self->places, 0, (guint64) file << 32 | number);
  if (self->by_function)
    place = ember_trie_ensure (&self->places, place, function);

  g_array_set_size (self->entries, self->places.n_nodes);
  if (g_array_index (self->entries, guint32, place) == 0)
    {
      EmberLine line = { .file = file, .function = function, .line = number };

      g_array_append_val (self->lines, line);
      g_array_set_size (self->on_stack, self->lines->len);
      g_array_index (self->entries, guint32, place) = self->lines->len;
    }

  return g_array_index (self->entries, guint32, place) - 1;
}

static void
collect_nodes (Collector *self, const EmberCallgraph *graph)
{
  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      EmberFrameId frame = graph->nodes[walk.node].frame;
      guint32 index =
          ensure_line (self, frame, self->profile->frames[frame].file, self->profile->frames[frame].line);
      EmberLine *line;

      if (index == EMBER_NONE)
        continue;

      if (walk.leaving)
        {
          g_array_index (self->on_stack, guint32, index)--;
          continue;
        }

      line = &g_array_index (self->lines, EmberLine, index);
      line->self += ember_callgraph_get_self (graph, walk.node);
      if (g_array_index (self->on_stack, guint32, index)++ == 0)
        line->total += ember_callgraph_get_total (graph, walk.node);
    }
}

typedef struct
{
  gint64 self;
  gint64 total;
} Sums;

/* By node name. NULL on an error. */
static Sums *
sum_functions (EmberAnalyzer *analyzer, const EmberMetric *metric, EmberBy identity, EmberJob *job,
               GError **error)
{
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberCallgraph) graph = NULL;
  g_autoptr (EmberTable) table = NULL;
  Sums *sums;

  query->by = identity;
  ember_query_set_metric (query, metric->name);
  graph = ember_analyzer_run (analyzer, query, job, error);
  if (graph == NULL)
    return NULL;

  table = ember_table_new (graph);
  sums = g_new0 (Sums, ember_strings_get_count (graph->profile->strings));
  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    sums[row->name_id] = (Sums){ ember_weight_get_sum (&row->self), ember_weight_get_sum (&row->total) };

  return sums;
}

/* The metric whose weights are the file's counts themselves. */
static const EmberMetric *
find_counting_metric (const EmberProfile *profile, const EmberMetric *metric)
{
  gboolean is_sampled = profile->counts.weight_per_count[metric - profile->metrics] != 0;

  for (guint32 i = 0; i < profile->n_metrics && is_sampled; i++)
    if (profile->counts.weight_per_count[i] == 1)
      return &profile->metrics[i];

  return metric;
}

/* As much of a function's @weight as @part is of its @count. A file counts a line again at each level of a
 * recursion, but no line can outweigh its function. */
static gint64
apportion (gint64 weight, gint64 part, gint64 count)
{
  return count > 0 ? (gint64) ((EmberInt128) weight * MIN (part, count) / count) : 0;
}

static gboolean
collect_counts (Collector *self, EmberLines *lines, EmberAnalyzer *analyzer, EmberJob *job, GError **error)
{
  const EmberProfile *profile = self->profile;
  const EmberMetric *counting = find_counting_metric (profile, lines->metric);
  gint64 weight_per_count = MAX (profile->counts.weight_per_count[lines->metric - profile->metrics], 1);
  g_autofree Sums *weights = sum_functions (analyzer, lines->metric, self->identity, job, error);
  g_autofree Sums *counts =
      weights != NULL ? sum_functions (analyzer, counting, self->identity, job, error) : NULL;

  for (guint i = 0; counts != NULL && i < profile->counts.lines->len; i++)
    {
      const EmberLineCount *count = &g_array_index (profile->counts.lines, EmberLineCount, i);
      EmberStringId function = ember_node_name_of_frame (profile, count->frame, self->identity);
      EmberStringId file = count->file != 0 ? count->file : profile->frames[count->frame].file;
      guint32 index = &profile->metrics[count->metric] == counting
                          ? ensure_line (self, count->frame, file, count->line)
                          : EMBER_NONE;
      gint64 own, total;
      EmberLine *line;

      if (index == EMBER_NONE)
        continue;

      line = &g_array_index (self->lines, EmberLine, index);
      own = apportion (weights[function].self, count->self, counts[function].self);
      total = MAX (own, apportion (weights[function].total, count->total, counts[function].total));

      /* The parts of a merged profile each have an entry for the line. */
      total =
          MIN (total, MAX ((self->by_function ? MIN (weights[function].total, lines->total) : lines->total)
                               - line->total,
                           0));
      line->self += own;
      line->total += total;
      lines->is_estimate |= own != count->self * weight_per_count || total != count->total * weight_per_count;
    }

  return counts != NULL;
}

static int
compare_lines (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberLine *left = a;
  const EmberLine *right = b;

  if (left->file != right->file)
    return g_strcmp0 (ember_profile_get_string (user_data, left->file),
                      ember_profile_get_string (user_data, right->file));
  if (left->line != right->line)
    return left->line < right->line ? -1 : 1;

  return g_strcmp0 (ember_profile_get_string (user_data, left->function),
                    ember_profile_get_string (user_data, right->function));
}

/* The query whose graph has the lines, or for stated counts at least their total. */
static EmberQuery *
make_query (const EmberProfile *profile, const EmberQuery *asked)
{
  EmberQuery *query;

  if (profile->counts.lines->len > 0)
    {
      query = ember_query_new ();
      ember_query_set_metric (query, asked->metric);
    }
  else
    query = ember_query_copy (asked);

  query->by = EMBER_BY_FRAME;
  query->grouping = EMBER_GROUP_ALL;
  query->bottom_up = FALSE;

  return query;
}

EmberLines *
ember_lines_new (EmberAnalyzer *analyzer, const EmberQuery *query, const char *file, gboolean by_function,
                 EmberJob *job, GError **error)
{
  g_autoptr (EmberQuery) by_frame = make_query (ember_analyzer_get_profile (analyzer), query);
  g_autoptr (EmberProfile) profile = ember_analyzer_dup_profile (analyzer, by_frame, job, error);
  g_autoptr (GArray) on_stack = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GArray) entries = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (EmberCallgraph) graph = NULL;
  Collector collector = { profile,
                          NULL,
                          on_stack,
                          entries,
                          .takes_all = file == NULL,
                          .by_function = by_function,
                          .identity = query->by == EMBER_BY_NAME ? EMBER_BY_NAME : EMBER_BY_FUNCTION };
  g_autoptr (EmberLines) self = NULL;
  gboolean is_collected = TRUE;

  if (profile == NULL)
    return NULL;

  graph = ember_analyzer_run (analyzer, by_frame, job, error);
  if (graph == NULL)
    return NULL;

  self = g_new0 (EmberLines, 1);
  self->lines = collector.lines = g_array_new (FALSE, FALSE, sizeof (EmberLine));
  self->metric = graph->metric;
  self->total = ember_callgraph_get_total (graph, EMBER_ROOT_NODE);
  self->is_whole_profile = profile->counts.lines->len > 0;

  collector.file = file != NULL ? ember_profile_find_string (profile, file) : EMBER_NONE;
  ember_trie_init (&collector.places);
  if (self->is_whole_profile)
    is_collected = collect_counts (&collector, self, analyzer, job, error);
  else
    collect_nodes (&collector, graph);
  ember_trie_clear (&collector.places);

  g_array_sort_with_data (self->lines, compare_lines, profile);
  return is_collected ? g_steal_pointer (&self) : NULL;
}

void
ember_lines_keep_function (EmberLines *self, EmberStringId function)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->lines->len; i++)
    if (g_array_index (self->lines, EmberLine, i).function == function)
      g_array_index (self->lines, EmberLine, n_kept++) = g_array_index (self->lines, EmberLine, i);

  g_array_set_size (self->lines, n_kept);
}

void
ember_lines_free (EmberLines *self)
{
  g_array_unref (self->lines);
  g_free (self);
}
