/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The callgrind format: for each function, its self cost by line and the inclusive cost of its calls.
 *
 * Readers take a function's inclusive cost to be the sum of the calls to it. So a call into a function that
 * is already on the stack costs nothing here, and a function that is both a root and a callee is also called
 * by a made-up "(root)". What the format cannot say of a function is in comments that only Emberline reads:
 * "# total: N" and "# calls: N" where the calls do not tell them, and "# namesake: LINE NAME", perhaps with
 * "# stub". */

#include "ember-export-private.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-edges.h"
#include "ember-escape.h"
#include "ember-lines.h"
#include "ember-trie.h"

#define ROOT_NAME "(root)"
#define UNKNOWN_FILE "???"

/* The trie has three levels: functions, by name and file; their lines; and the functions called there. */
typedef struct
{
  gint64 cost; /* of a function: that of the calls to it */
  guint64 calls;

  /* Of a function. */
  EmberFrameId frame;
  EmberStringId name;
  guint32 n_active;
  gboolean is_called;
  gint64 cost_as_root;
  guint64 calls_as_root;
  gint64 stated_total; /* in a profile without stacks */
} Item;

typedef enum
{
  NAMES_OF_FUNCTIONS = 1 << 0,
  NAMES_OF_FILES = 1 << 1,
  NAMES_OF_MODULES = 1 << 2,
} Names;

typedef struct
{
  const EmberExport *export;
  const EmberProfile *profile;
  gboolean has_modules;
  gboolean knows_calls;
  EmberBy identity;     /* by function or by name */
  EmberTrie bare_names; /* the names and files that are taken */
  EmberTrie trie;
  GArray *items;       /* Item, by node of the trie */
  EmberFrameId *homes; /* by unique name: a frame that has the function's file, if any */
  guint8 *written;     /* by string: the Names under which its number is known */
} Writer;

static void
writer_clear (Writer *self)
{
  ember_trie_clear (&self->trie);
  ember_trie_clear (&self->bare_names);
  g_array_unref (self->items);
  g_free (self->written);
  g_free (self->homes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static Item *
get_item (Writer *self, guint32 id)
{
  if (id >= self->items->len)
    g_array_set_size (self->items, id + 1);

  return &g_array_index (self->items, Item, id);
}

static guint64
make_key (EmberStringId name, EmberStringId file)
{
  return (guint64) name << 32 | file;
}

static EmberFrameId *
find_homes (const EmberProfile *profile)
{
  EmberFrameId *homes = g_new0 (EmberFrameId, ember_strings_get_count (profile->strings));

  for (EmberFrameId id = profile->n_frames; id-- > 1;)
    if (profile->frames[id].file != 0)
      homes[profile->functions[id]] = id;

  return homes;
}

/* Readers tell functions apart by name and file. Of two that share both, the later gets its unique name. */
static guint32
ensure_function (Writer *self, EmberFrameId any)
{
  EmberFrameId home = self->homes[self->profile->functions[any]];
  EmberFrameId id = self->profile->frames[any].file == 0 && home != EMBER_FRAME_NONE ? home : any;
  const EmberFrame *frame = &self->profile->frames[id];
  EmberStringId unique_name = ember_node_name_of_frame (self->profile, id, self->identity);
  guint32 function = ember_trie_ensure (&self->trie, 0, make_key (unique_name, frame->file));
  Item *item = get_item (self, function);

  self->has_modules |= frame->module != 0;
  if (item->frame == EMBER_FRAME_NONE)
    {
      item->frame = id;
      item->name = ember_trie_find (&self->bare_names, 0, make_key (frame->name, frame->file)) != 0
                       ? unique_name
                       : frame->name;
      ember_trie_ensure (&self->bare_names, 0, make_key (frame->name, frame->file));
    }

  return function;
}

static guint32
ensure_line (Writer *self, EmberFrameId id, gboolean has_line)
{
  const EmberFrame *frame = &self->profile->frames[id];

  return ember_trie_ensure (&self->trie, ensure_function (self, id),
                            has_line && frame->line != 0 ? frame->line : frame->first_line);
}

static void
add_call (Writer *self, guint32 line, guint32 callee, gint64 cost, guint64 calls)
{
  Item *call = get_item (self, ember_trie_ensure (&self->trie, line, callee));

  call->cost += cost;
  call->calls += calls;
  get_item (self, callee)->cost += cost;
  get_item (self, callee)->is_called = TRUE;
}

static void
enter_node (Writer *self, const EmberCallgraph *graph, guint32 id, guint32 function)
{
  const EmberNode *node = &graph->nodes[id];
  guint64 calls = ember_callgraph_get_calls (graph, id).count;
  gint64 cost = get_item (self, function)->n_active++ == 0 ? ember_callgraph_get_total (graph, id) : 0;

  get_item (self, function)->calls += calls;
  get_item (self, ensure_line (self, node->frame, TRUE))->cost += ember_callgraph_get_self (graph, id);

  if (node->parent != EMBER_ROOT_NODE)
    add_call (self, ensure_line (self, graph->nodes[node->parent].frame, TRUE), function, cost, calls);
  else
    {
      get_item (self, function)->cost_as_root += cost;
      get_item (self, function)->calls_as_root += calls;
    }
}

static void
add_stacks (Writer *self, const EmberCallgraph *graph)
{
  for (EmberWalk walk = { 0 }; ember_callgraph_walk (graph, &walk);)
    {
      guint32 function = ensure_function (self, graph->nodes[walk.node].frame);

      if (walk.leaving)
        get_item (self, function)->n_active--;
      else
        enter_node (self, graph, walk.node, function);
    }
}

static void
add_counts (Writer *self, EmberCallgraph *graph)
{
  g_autoptr (EmberTable) table = ember_table_new (graph);
  g_autoptr (GArray) edges = ember_edges_collect (graph, NULL);
  g_autofree EmberFrameId *frames = g_new0 (EmberFrameId, ember_strings_get_count (self->profile->strings));

  for (const EmberTableRow *row = table->rows; row < table->rows + table->n_rows; row++)
    {
      Item *function = get_item (self, ensure_function (self, row->frame));

      function->stated_total = ember_weight_get_sum (&row->total);
      function->calls = row->calls.count;
      frames[row->name_id] = row->frame;
      get_item (self, ensure_line (self, row->frame, FALSE))->cost += ember_weight_get_sum (&row->self);
    }

  for (guint i = 0; i < edges->len; i++)
    {
      const EmberEdge *edge = &g_array_index (edges, EmberEdge, i);
      guint32 line = ensure_line (self, frames[edge->caller], FALSE);

      add_call (self, line, ensure_function (self, frames[edge->callee]),
                edge->caller != edge->callee ? edge->weight : 0, edge->calls);
    }
}

/* Lines that are known only as totals describe the whole profile, so they are used only without filters. */
static gboolean
spread_over_counted_lines (Writer *self, const EmberCallgraph *graph, GError **error)
{
  const EmberQuery *query = graph->query;
  g_autoptr (EmberLines) lines = NULL;

  if (self->profile->counts.lines == NULL || self->profile->counts.lines->len == 0
      || !ember_range_is_all (query->range) || query->threads != NULL || query->filters->len > 0
      || graph->idle_weight != 0 || query->own_code)
    return TRUE;

  lines = ember_lines_new (self->export->result->analyzer, query, NULL, TRUE, self->export->job, error);
  for (guint i = 0; lines != NULL && i < lines->lines->len; i++)
    {
      const EmberLine *line = &g_array_index (lines->lines, EmberLine, i);
      guint32 function = ember_trie_find (&self->trie, 0, make_key (line->function, line->file));
      guint32 first = function != 0 ? ensure_line (self, get_item (self, function)->frame, FALSE) : 0;
      gint64 moved = first != 0 ? MIN (line->self, get_item (self, first)->cost) : 0;

      if (moved <= 0)
        continue;

      get_item (self, first)->cost -= moved;
      get_item (self, ember_trie_ensure (&self->trie, function, line->line))->cost += moved;
    }

  return lines != NULL;
}

/* With its number first, a name that itself begins like "(1)" is not taken for one. */
static void
write_name (Writer *self, const char *key, Names names, EmberStringId id)
{
  EmberOutput *output = self->export->output;

  ember_output_printf (output, "%s=(%u)", key, id + 1);
  if (!(self->written[id] & names))
    {
      ember_output_putc (output, ' ');
      ember_write_printable (output, id != 0 ? ember_profile_get_string (self->profile, id) : UNKNOWN_FILE);
    }

  self->written[id] |= names;
  ember_output_putc (output, '\n');
}

/* Without a count, readers would take the cost for the caller's own. */
static void
write_call (Writer *self, guint32 line, guint32 callee, gint64 cost, guint64 calls)
{
  const EmberFrame *frame = &self->profile->frames[get_item (self, callee)->frame];

  if (self->has_modules)
    write_name (self, "cob", NAMES_OF_MODULES, frame->module);
  write_name (self, "cfl", NAMES_OF_FILES, frame->file);
  write_name (self, "cfn", NAMES_OF_FUNCTIONS, get_item (self, callee)->name);
  ember_output_printf (self->export->output, "calls=%" G_GUINT64_FORMAT " %u\n%u %" G_GINT64_FORMAT "\n",
                       MAX (calls, 1), frame->first_line, line, cost);
}

/* What a reader takes the function's total to be. */
static gint64
get_implied_total (Writer *self, guint32 function)
{
  const EmberTrieNode *nodes = self->trie.nodes;
  gint64 total = 0;

  if (get_item (self, function)->is_called)
    return get_item (self, function)->cost;

  for (guint32 line = nodes[function].last_child; line != 0; line = nodes[line].previous_sibling)
    {
      total += get_item (self, line)->cost;
      for (guint32 id = nodes[line].last_child; id != 0; id = nodes[id].previous_sibling)
        total += get_item (self, id)->cost;
    }

  return total;
}

static void
write_comments (Writer *self, guint32 function)
{
  Item item = *get_item (self, function);
  const EmberFrame *frame = &self->profile->frames[item.frame];

  if (ember_node_name_of_frame (self->profile, item.frame, self->identity) != frame->name)
    {
      ember_output_printf (self->export->output, "# namesake: %u ", frame->first_line);
      ember_write_printable (self->export->output, ember_profile_get_string (self->profile, frame->name));
      ember_output_puts (self->export->output, frame->is_stub ? "\n# stub\n" : "\n");
    }

  if (!ember_profile_has (self->profile, EMBER_FEATURE_STACKS)
      && item.stated_total != get_implied_total (self, function))
    ember_output_printf (self->export->output, "# total: %" G_GINT64_FORMAT "\n", item.stated_total);
  if (self->knows_calls)
    ember_output_printf (self->export->output, "# calls: %" G_GUINT64_FORMAT "\n", item.calls);
}

static void
write_function (Writer *self, guint32 function)
{
  const EmberTrieNode *nodes = self->trie.nodes;
  const EmberFrame *frame = &self->profile->frames[get_item (self, function)->frame];

  ember_output_putc (self->export->output, '\n');
  if (self->has_modules)
    write_name (self, "ob", NAMES_OF_MODULES, frame->module);
  write_name (self, "fl", NAMES_OF_FILES, frame->file);
  write_name (self, "fn", NAMES_OF_FUNCTIONS, get_item (self, function)->name);
  write_comments (self, function);

  for (guint32 line = nodes[function].last_child; line != 0; line = nodes[line].previous_sibling)
    {
      ember_output_printf (self->export->output, "%u %" G_GINT64_FORMAT "\n", (guint) nodes[line].key,
                           get_item (self, line)->cost);

      for (guint32 id = nodes[line].last_child; id != 0; id = nodes[id].previous_sibling)
        write_call (self, nodes[line].key, nodes[id].key, get_item (self, id)->cost,
                    get_item (self, id)->calls);
    }
}

static void
write_calls_from_root (Writer *self)
{
  gboolean is_begun = FALSE;

  for (guint32 id = self->trie.nodes[0].last_child; id != 0; id = self->trie.nodes[id].previous_sibling)
    {
      Item function = *get_item (self, id);

      if (!function.is_called || function.cost_as_root == 0)
        continue;

      if (!is_begun)
        ember_output_printf (self->export->output, "\nfl=%s\nfn=(%u) %s\n0 0\n", UNKNOWN_FILE,
                             ember_strings_get_count (self->profile->strings) + 1, ROOT_NAME);
      is_begun = TRUE;
      write_call (self, 0, id, function.cost_as_root, function.calls_as_root);
    }
}

static void
write_header (Writer *self, const EmberCallgraph *graph)
{
  EmberOutput *output = self->export->output;
  g_autofree char *title = ember_export_dup_title (self->profile);
  g_autofree char *event = ember_export_dup_scaled_metric_name (graph->metric);

  g_strcanon (event, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  ember_output_puts (output, "# callgrind format\nversion: 1\ncreator: emberline " EMBER_VERSION "\ncmd: ");
  ember_write_printable (output, title);
  if (graph->metric->unit == EMBER_UNIT_BYTES)
    ember_output_puts (output, "\ndesc: Unit: bytes");
  ember_output_printf (output, "\npositions: line\nevents: %s%s\nsummary: %" G_GINT64_FORMAT "\n", event,
                       graph->metric->unit == EMBER_UNIT_NANOSECONDS ? "_ns" : "",
                       ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
}

static gboolean
check_costs (const Writer *self, GError **error)
{
  for (guint i = 0; i < self->items->len; i++)
    if (g_array_index (self->items, Item, i).cost < 0)
      return ember_fail (error, EMBER_ERROR_USAGE, _ ("The callgrind format cannot hold negative weights"));

  return TRUE;
}

gboolean
ember_write_callgrind (const EmberExport *export, GError **error)
{
  const EmberProfile *profile = export->result->graph->profile;
  EmberBy identity = export->result->graph->query->by == EMBER_BY_NAME ? EMBER_BY_NAME : EMBER_BY_FUNCTION;
  gboolean has_stacks = ember_profile_has (profile, EMBER_FEATURE_STACKS);
  g_autoptr (EmberCallgraph) graph =
      ember_result_dup_graph (export->result, has_stacks ? EMBER_BY_FRAME : identity,
                              export->result->graph->query->grouping, export->job, error);
  g_auto (Writer) self = { export,
                           profile,
                           .identity = identity,
                           .items = g_array_new (FALSE, TRUE, sizeof (Item)),
                           .homes = find_homes (profile),
                           .written = g_new0 (guint8, ember_strings_get_count (profile->strings)) };

  ember_trie_init (&self.trie);
  ember_trie_init (&self.bare_names);
  if (graph == NULL)
    return FALSE;

  self.knows_calls = (graph->has_calls || (graph->metric->flags & EMBER_METRIC_COUNTED_CALLS))
                     && !(graph->metric->flags & EMBER_METRIC_ESTIMATED_CALLS);
  if (has_stacks)
    add_stacks (&self, graph);
  else
    add_counts (&self, graph);
  if (!spread_over_counted_lines (&self, graph, error) || !check_costs (&self, error))
    return FALSE;

  write_header (&self, graph);
  for (guint32 id = 1; id < self.trie.n_nodes && ember_export_can_continue (export); id++)
    if (self.trie.nodes[id].parent == 0)
      write_function (&self, id);

  write_calls_from_root (&self);
  return TRUE;
}
