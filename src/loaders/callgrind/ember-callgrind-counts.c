/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-callgrind-counts.h"

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-path.h"

typedef struct
{
  const EmberCallgrindCosts *costs;
  const EmberStrings *names;
  EmberBuilder *builder;
  gboolean is_exported;
  EmberFrameId *frames; /* by function; EMBER_FRAME_NONE for what is no function */

  /* Of the event that is being written. */
  guint event;
  EmberCallgrindMetric metric;
  gint64 sum;
} Writer;

static const EmberCallgrindRow *
get_function (const Writer *self, guint32 id)
{
  return ember_callgrind_table_get (&self->costs->functions, id);
}

static EmberCallgrindSums
get_function_sums (const Writer *self, guint32 id, guint event)
{
  return ember_callgrind_table_get_sums (&self->costs->functions, id, event);
}

/* Its name is still one of `names`. */
static EmberFrame
describe_function (const Writer *self, guint32 id)
{
  guint64 home = ember_callgrind_table_get_first_key (&self->costs->functions, id);

  return (EmberFrame){ .name = ember_callgrind_table_get_second_key (&self->costs->functions, id),
                       .file = (guint32) home,
                       .module = home >> 32 };
}

static gboolean
is_in_header (const Writer *self, guint32 id)
{
  const char *name =
      ember_path_get_file_name (ember_builder_get_string (self->builder, describe_function (self, id).file));
  const char *extension = strrchr (name, '.');

  return extension == NULL || extension[1] == 'h' || g_str_equal (extension, ".tcc");
}

static gboolean
is_likelier_home (const Writer *self, guint32 id, guint32 other)
{
  if (is_in_header (self, id) != is_in_header (self, other))
    return is_in_header (self, other);

  return get_function_sums (self, id, 0).self > get_function_sums (self, other, 0).self;
}

/* By name: the listed function that the others of that name are part of, or NULL where that is open. */
static GHashTable *
find_homes (const Writer *self, gboolean joins_all)
{
  const EmberCallgrindTable *functions = &self->costs->functions;
  GHashTable *homes = g_hash_table_new (NULL, NULL);

  for (guint32 id = 1; id < functions->keys.n_nodes; id++)
    if (ember_callgrind_table_is_row (functions, id) && get_function (self, id)->is_listed)
      {
        gpointer name = GUINT_TO_POINTER (describe_function (self, id).name);
        gpointer known;

        if (!g_hash_table_lookup_extended (homes, name, NULL, &known)
            || (joins_all && is_likelier_home (self, id, GPOINTER_TO_UINT (known))))
          g_hash_table_insert (homes, name, GUINT_TO_POINTER (id));
        else if (!joins_all)
          g_hash_table_insert (homes, name, NULL);
      }

  return homes;
}

/* cachegrind, which has no calls, lists a function again under each file of which code is inlined in it. Some
 * other writers leave out the file of a callee. */
static void
add_frames (Writer *self)
{
  const EmberCallgrindTable *functions = &self->costs->functions;
  gboolean joins_all = self->costs->edges.keys.n_nodes == 1 && !self->is_exported;
  g_autoptr (GHashTable) homes = find_homes (self, joins_all);

  for (guint32 id = 1; id < functions->keys.n_nodes; id++)
    {
      const EmberCallgrindRow *row = get_function (self, id);
      EmberFrame frame;
      guint32 home;

      if (!row->is_listed && !row->is_called)
        continue;

      frame = describe_function (self, id);
      home = GPOINTER_TO_UINT (g_hash_table_lookup (homes, GUINT_TO_POINTER (frame.name)));
      if (home != 0)
        frame = describe_function (self, home);

      if (row->stated_name != 0)
        {
          frame.name = row->stated_name;
          frame.first_line = row->stated_line;
          frame.is_stub = row->is_stub;
        }

      if (frame.name == EMBER_CALLGRIND_NO_FUNCTION)
        continue;

      frame.name = ember_builder_add_string (self->builder, ember_strings_get (self->names, frame.name), -1);
      self->frames[id] = ember_builder_add_frame (self->builder, &frame);
    }
}

static gint64
weigh (const Writer *self, gint64 cost)
{
  return ember_saturating_multiply (cost, self->metric.factor);
}

/* In Emberline's export, calls into a function that is already running cost nothing. */
static gint64
get_total (const Writer *self, guint32 id)
{
  const EmberCallgrindRow *row = get_function (self, id);
  EmberCallgrindSums sums = get_function_sums (self, id, self->event);

  if (row->has_stated_total)
    return row->stated_total;
  if (self->is_exported && row->is_called)
    return sums.called;

  return MIN (sums.total, self->sum);
}

static void
write_functions (const Writer *self)
{
  for (guint32 id = 1; id < self->costs->functions.keys.n_nodes; id++)
    if (self->frames[id] != EMBER_FRAME_NONE)
      {
        const EmberCallgrindRow *row = get_function (self, id);
        EmberFunctionCount count = { self->metric.metric, self->frames[id],
                                     weigh (self, get_function_sums (self, id, self->event).self),
                                     weigh (self, get_total (self, id)),
                                     self->is_exported ? row->stated_calls : row->calls };

        if (self->event == 0 || count.self != 0 || count.total != 0 || count.calls != 0)
          ember_builder_count_function (self->builder, &count);
      }
}

static void
write_edges (const Writer *self)
{
  const EmberCallgrindTable *edges = &self->costs->edges;

  for (guint32 id = 1; id < edges->keys.n_nodes; id++)
    if (ember_callgrind_table_is_row (edges, id))
      {
        const EmberCallgrindRow *row = ember_callgrind_table_get (edges, id);
        guint32 caller = ember_callgrind_table_get_first_key (edges, id);
        guint32 callee = ember_callgrind_table_get_second_key (edges, id);
        gint64 cost = ember_callgrind_table_get_sums (edges, id, self->event).total;

        /* Without levels, each call of a recursion counts those within it again. */
        if (caller == callee)
          cost = MIN (cost, get_total (self, callee));

        if (self->frames[caller] != EMBER_FRAME_NONE && self->frames[callee] != EMBER_FRAME_NONE)
          ember_builder_count_edge (
              self->builder, &(EmberEdgeCount){ self->metric.metric, self->frames[caller],
                                                self->frames[callee], weigh (self, cost), row->calls });
      }
}

static void
write_lines (const Writer *self)
{
  const EmberCallgrindTable *lines = &self->costs->lines;

  for (guint32 id = 1; id < lines->keys.n_nodes; id++)
    if (ember_callgrind_table_is_row (lines, id))
      {
        const EmberCallgrindRow *row = ember_callgrind_table_get (lines, id);
        EmberCallgrindSums sums = ember_callgrind_table_get_sums (lines, id, self->event);
        guint64 place = ember_callgrind_table_get_second_key (lines, id);
        gint64 total =
            row->recurses ? MAX (sums.total, sums.self) : ember_saturating_add (sums.total, sums.deeper);
        EmberLineCount count = { self->metric.metric,
                                 self->frames[ember_callgrind_table_get_first_key (lines, id)],
                                 place >> 32,
                                 (guint32) place,
                                 weigh (self, sums.self),
                                 weigh (self, total) };

        if (count.frame != EMBER_FRAME_NONE && count.file != 0 && count.line != 0 && count.total != 0)
          ember_builder_count_line (self->builder, &count);
      }
}

/* Takes away the functions that nothing calls, until only cycles and what they call can be left. */
static gboolean
has_cycle (const EmberCallgrindCosts *costs)
{
  const EmberCallgrindTable *edges = &costs->edges;
  const EmberTrieNode *nodes = edges->keys.nodes;
  g_autofree guint32 *n_callers = g_new0 (guint32, costs->functions.keys.n_nodes);
  g_autofree guint32 *uncalled = g_new (guint32, costs->functions.keys.n_nodes);
  guint32 n_uncalled = 0;

  for (guint32 id = 1; id < edges->keys.n_nodes; id++)
    n_callers[nodes[id].key] += ember_callgrind_table_get (edges, id)->is_outer;
  for (guint32 id = 0; id < costs->functions.keys.n_nodes; id++)
    if (n_callers[id] == 0)
      uncalled[n_uncalled++] = id;

  for (guint32 i = 0; i < n_uncalled; i++)
    {
      guint32 caller = ember_trie_find (&edges->keys, 0, uncalled[i]);

      for (guint32 id = caller != 0 ? nodes[caller].last_child : 0; id != 0; id = nodes[id].previous_sibling)
        if (ember_callgrind_table_get (edges, id)->is_outer && --n_callers[nodes[id].key] == 0)
          uncalled[n_uncalled++] = nodes[id].key;
    }

  return n_uncalled < costs->functions.keys.n_nodes;
}

gint64
ember_callgrind_sum_event (const EmberCallgrindCosts *costs, guint event)
{
  gint64 sum = 0;

  for (guint32 id = 1; id < costs->functions.keys.n_nodes; id++)
    sum = ember_saturating_add (sum, ember_callgrind_table_get_sums (&costs->functions, id, event).self);

  return sum;
}

void
ember_callgrind_write_counts (const EmberCallgrindCosts *costs, const EmberStrings *names,
                              const EmberCallgrindHeader *header, EmberBuilder *builder)
{
  g_autofree EmberFrameId *frames = g_new0 (EmberFrameId, costs->functions.keys.n_nodes);
  Writer self = { costs, names, builder, header->creator == EMBER_CALLGRIND_BY_EMBERLINE, frames };
  gboolean has_calls = self.is_exported ? costs->has_stated_calls : costs->edges.keys.n_nodes > 1;

  add_frames (&self);
  for (; self.event < header->events->len && ember_job_poll (ember_builder_get_job (builder)); self.event++)
    {
      self.metric = ember_callgrind_header_add_metric (header, builder, self.event,
                                                       has_calls ? EMBER_METRIC_COUNTED_CALLS : 0);
      self.sum = ember_callgrind_sum_event (costs, self.event);
      write_functions (&self);
      write_edges (&self);
      write_lines (&self);
    }

  if (!self.is_exported && !costs->has_levels && has_cycle (costs))
    ember_builder_warn (builder,
                        _ ("Some functions call each other, and the file does not tell the levels of such a "
                           "recursion apart. Their totals may be too high; self costs are exact."));
}
