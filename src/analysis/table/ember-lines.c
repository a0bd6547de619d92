/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-lines.h"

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
ensure_line (Collector *self, EmberFrameId id, guint32 number)
{
  const EmberFrame *frame = &self->profile->frames[id];
  EmberStringId function = ember_node_name_of_frame (self->profile, id, self->identity);
  guint32 place;

  if (number == 0 || frame->file == 0 || (!self->takes_all && frame->file != self->file))
    return EMBER_NONE;

  place = ember_trie_ensure (&self->places, 0, (guint64) frame->file << 32 | number);
  if (self->by_function)
    place = ember_trie_ensure (&self->places, place, function);

  g_array_set_size (self->entries, self->places.n_nodes);
  if (g_array_index (self->entries, guint32, place) == 0)
    {
      EmberLine line = { .file = frame->file, .function = function, .line = number };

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
      guint32 index = ensure_line (self, frame, self->profile->frames[frame].line);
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

static void
collect_counts (Collector *self, gint64 weight)
{
  const GArray *counts = self->profile->counts.lines;

  for (guint i = 0; i < counts->len; i++)
    {
      const EmberCount *count = &g_array_index (counts, EmberCount, i);
      guint32 index = ensure_line (self, count->frame, count->line);

      if (index != EMBER_NONE)
        {
          g_array_index (self->lines, EmberLine, index).self += count->self * weight;
          g_array_index (self->lines, EmberLine, index).total += count->total * weight;
        }
    }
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

/* Where each sample has a duration of its own, a count gives only an estimate of time, which would not add up
 * to the table's. */
static gboolean
follows_counts (const EmberProfile *profile, guint32 metric)
{
  for (guint32 i = 0; i < profile->n_tracks && profile->metrics[metric].unit == EMBER_UNIT_NANOSECONDS; i++)
    if (profile->tracks[i].sources[metric].kind == EMBER_SOURCE_COLUMN)
      return FALSE;

  return profile->counts.weight_per_count[metric] != 0;
}

static guint32
choose_counted_metric (const EmberProfile *profile, guint32 wanted)
{
  for (guint32 i = 0; i < profile->n_metrics && !follows_counts (profile, wanted); i++)
    if (follows_counts (profile, i))
      return i;

  return wanted;
}

/* The query whose graph has the lines, or for stated counts at least their total. */
static EmberQuery *
make_query (const EmberProfile *profile, const EmberQuery *asked)
{
  EmberQuery *query;

  if (profile->counts.lines->len > 0)
    {
      guint32 metric = choose_counted_metric (profile, ember_query_find_metric (asked, profile));

      query = ember_query_new ();
      ember_query_set_metric (query, profile->metrics[metric].name);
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
  EmberProfile *profile = ember_analyzer_get_profile (analyzer);
  g_autoptr (GArray) on_stack = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GArray) entries = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (EmberQuery) by_frame = NULL;
  g_autoptr (EmberCallgraph) graph = NULL;
  Collector collector = { profile,
                          NULL,
                          on_stack,
                          entries,
                          .takes_all = file == NULL,
                          .by_function = by_function,
                          .identity = query->by == EMBER_BY_NAME ? EMBER_BY_NAME : EMBER_BY_FUNCTION };
  EmberLines *self;

  if (!ember_query_check (query, profile, error))
    return NULL;

  by_frame = make_query (profile, query);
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
    collect_counts (&collector, profile->counts.weight_per_count[graph->metric - profile->metrics]);
  else
    collect_nodes (&collector, graph);
  ember_trie_clear (&collector.places);

  g_array_sort_with_data (self->lines, compare_lines, profile);
  return self;
}

void
ember_lines_free (EmberLines *self)
{
  g_array_unref (self->lines);
  g_free (self);
}
