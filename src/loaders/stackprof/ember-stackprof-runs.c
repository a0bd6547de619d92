/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads `raw`, in which each run is its depth, so many frame ids, and its repeats.
 *
 * Nothing marks where a run begins, and the collector's frames have the ids 1, 3 and 5, which are also common
 * depths and repeats. One item too many or too few can so give runs that look valid. If anything in the array
 * is amiss, a run is therefore believed only if the counts and edges of its frames bear it out. */

#include "ember-stackprof-parser.h"

/* How often the search for the next run may look at each item, on average. */
#define MAX_LOOKS_PER_ITEM 16

/* Reads an array, packed or not. */
typedef struct
{
  const gint64 *packed;
  EmberRubyIter iter;
  gsize n_left;
  EmberRubyValue integer;
} Items;

typedef struct
{
  EmberStackprofParser *parser;
  EmberStackprofDump *dump;
  gsize n_items;
  guint32 *frames; /* those of a run lie at the position of its first item */

  /* Only for checking. */
  EmberTrie edges; /* one level, keyed by caller and callee */
  gint64 *n_roots; /* by frame: how many samples begin with it; NULL if the dump has no edges */
  guint64 n_looks_left;
  gboolean
      is_well_formed; /* only the sum of its repeats is amiss, which may be the fault of the other counts */
} Reader;

static Items
get_items (EmberStackprofParser *parser, const EmberRubyValue *array)
{
  Items items = { .iter = ember_ruby_iterate (array), .integer.type = EMBER_RUBY_INTEGER };

  if (array->type == EMBER_RUBY_INTEGERS)
    {
      items.packed = ember_ruby_get_integers (parser->dump->document, array);
      items.n_left = array->length;
    }
  else if (array->type == EMBER_RUBY_ARRAY)
    for (EmberRubyIter iter = items.iter; ember_ruby_next (&iter) != NULL;)
      items.n_left++;
  else
    ember_stackprof_parser_add_flaw (parser, "raw");

  return items;
}

static inline const EmberRubyValue *
take_item (Items *self)
{
  self->n_left--;
  if (self->packed == NULL)
    return ember_ruby_next (&self->iter);

  self->integer.integer = *self->packed++;
  return &self->integer;
}

/* FALSE if it is no number, or the items end before its run does. */
static gboolean
take_depth (Items *items, guint32 *depth)
{
  const EmberRubyValue *value = take_item (items);

  if (value->type != EMBER_RUBY_INTEGER || (guint64) value->integer >= items->n_left)
    return FALSE;

  *depth = value->integer;
  return TRUE;
}

static gboolean
take_repeats (Items *items, gint64 *repeats)
{
  const EmberRubyValue *value = take_item (items);

  *repeats = value->integer;
  return value->type == EMBER_RUBY_INTEGER && *repeats >= 0;
}

static guint32 *
get_frames_at (const Reader *self, const Items *items)
{
  return self->frames + (self->n_items - items->n_left);
}

/* StackProf counts some samples of which it keeps neither a stack nor a time. */
static gboolean
has_times_for (const EmberStackprofDump *dump, gint64 n_samples)
{
  const EmberRubyValue *deltas = ember_ruby_lookup (dump->root, "raw_timestamp_deltas");

  return ember_ruby_is (deltas, EMBER_RUBY_INTEGERS) && deltas->length == (guint64) n_samples;
}

/* FALSE if something is amiss. */
static gboolean
read_unchecked (Reader *self, Items items, gboolean is_cut)
{
  const EmberStackprofDump *dump = self->dump;
  gint64 n_samples = 0;

  while (items.n_left > 0)
    {
      guint32 *frames = get_frames_at (self, &items);
      EmberStackprofRun run = { .frames = frames };

      if (!take_depth (&items, &run.depth))
        return is_cut && items.packed != NULL && n_samples <= dump->samples;

      for (guint32 i = 0; i < run.depth; i++)
        if ((frames[i] = ember_stackprof_parser_find_frame (self->parser, take_item (&items))) == EMBER_NONE)
          return FALSE;
      if (!take_repeats (&items, &run.repeats))
        return FALSE;

      n_samples = ember_saturating_add (n_samples, run.repeats);
      g_array_append_val (dump->runs, run);
    }

  self->is_well_formed = TRUE;

  /* Old versions keep no stacks for garbage collection. */
  return dump->samples == 0 || n_samples == dump->samples || n_samples == dump->samples - dump->gc_samples
         || (n_samples < dump->samples && has_times_for (dump, n_samples));
}

static guint64
make_edge_key (guint32 caller, guint32 callee)
{
  return (guint64) caller << 32 | callee;
}

/* Each time that a frame is in a stack, it is a root or a callee, and a leaf or a caller. */
static void
index_edges (Reader *self)
{
  g_autofree gint64 *n_roots = g_new0 (gint64, self->dump->frames->len);

  ember_trie_init (&self->edges);
  for (guint caller = 0; caller < self->dump->frames->len; caller++)
    {
      const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, caller);

      n_roots[caller] += frame->self;
      for (guint i = 0; i < ember_stackprof_count (frame->edges); i++)
        {
          const EmberStackprofEdge *edge = &g_array_index (frame->edges, EmberStackprofEdge, i);

          ember_trie_ensure (&self->edges, 0, make_edge_key (caller, edge->callee));
          n_roots[caller] += edge->count;
          n_roots[edge->callee] -= edge->count;
        }
    }

  if (self->edges.n_nodes > 1)
    self->n_roots = g_steal_pointer (&n_roots);
}

static gboolean
can_check (const Reader *self, guint32 frame)
{
  return self->n_roots != NULL && ember_stackprof_dump_get_frame (self->dump, frame)->is_whole;
}

/* @caller is EMBER_NONE at the root. */
static gboolean
can_call (const Reader *self, guint32 caller, guint32 callee)
{
  if (caller == EMBER_NONE)
    return !can_check (self, callee) || self->n_roots[callee] > 0;

  return !can_check (self, caller) || ember_trie_find (&self->edges, 0, make_edge_key (caller, callee)) != 0;
}

static gboolean
can_repeat (const Reader *self, const EmberStackprofRun *run)
{
  if (self->is_well_formed)
    return TRUE;
  if (self->dump->samples > 0 && run->repeats > self->dump->samples)
    return FALSE;

  return run->is_broken || run->depth == 0 || !can_check (self, run->frames[run->depth - 1])
         || run->repeats <= ember_stackprof_dump_get_frame (self->dump, run->frames[run->depth - 1])->self;
}

/* Where runs may be misaligned, a lost frame's id must be too large for a depth. */
static guint32
take_frame (Reader *self, Items *items, gboolean is_aligned)
{
  const EmberRubyValue *id = take_item (items);
  guint32 frame = ember_stackprof_parser_find_frame (self->parser, id);

  if (frame == EMBER_NONE && id->type == EMBER_RUBY_INTEGER
      && (is_aligned || id->integer > (gint64) self->n_items))
    return self->parser->lost_frame;

  return frame;
}

/* FALSE if no run begins at @items. Only where one @is_aligned can it be a broken one. */
static gboolean
take_run (Reader *self, Items *items, gboolean is_aligned, EmberStackprofRun *run)
{
  guint32 *frames = get_frames_at (self, items);

  *run = (EmberStackprofRun){ .frames = frames };
  if (!take_depth (items, &run->depth) || (run->depth == 0 && !is_aligned))
    return FALSE;

  for (guint32 i = 0; i < run->depth; i++)
    {
      if (self->n_looks_left == 0 || (run->is_broken && !is_aligned))
        return FALSE;

      self->n_looks_left--;
      frames[i] = take_frame (self, items, is_aligned);
      run->is_broken = run->is_broken || frames[i] == EMBER_NONE
                       || !can_call (self, i > 0 ? frames[i - 1] : EMBER_NONE, frames[i]);
    }

  return take_repeats (items, &run->repeats) && can_repeat (self, run) && (is_aligned || !run->is_broken);
}

/* Whether two runs follow each other from @items on, or one ends the array. */
static gboolean
begins_runs (Reader *self, Items items)
{
  EmberStackprofRun run;

  return take_run (self, &items, FALSE, &run) && (items.n_left == 0 || take_run (self, &items, FALSE, &run));
}

/* Past the first item. */
static Items
find_next_runs (Reader *self, Items items)
{
  do
    take_item (&items);
  while (items.n_left > 0 && !begins_runs (self, items));

  return items;
}

/* A broken run that ends just where the next runs begin is kept, so that the times of later samples still
 * fit.
 */
static void
read_checked (Reader *self, Items items, gboolean is_cut)
{
  while (items.n_left > 0)
    {
      Items rest = items;
      EmberStackprofRun run;
      gboolean is_run = take_run (self, &rest, TRUE, &run);
      gboolean is_whole = is_run && !run.is_broken;
      Items next = is_whole ? rest : find_next_runs (self, items);

      /* What is amiss just before a cut is lost with it. */
      if (!is_whole && is_cut && next.n_left == 0)
        return;

      if (is_run && next.n_left == rest.n_left)
        g_array_append_val (self->dump->runs, run);
      if (!is_whole)
        ember_stackprof_parser_add_flaw (self->parser, "raw");
      items = next;
    }
}

void
ember_stackprof_parser_read_runs (EmberStackprofParser *self, const EmberRubyValue *raw)
{
  EmberStackprofDump *dump = self->dump;
  Items items = get_items (self, raw);
  Reader reader = {
    .parser = self,
    .dump = dump,
    .n_items = items.n_left,
    .frames = ember_buffer_ensure (&dump->run_frames, (items.n_left + 1) * sizeof (guint32)),
    .n_looks_left = (guint64) items.n_left * MAX_LOOKS_PER_ITEM,
  };

  dump->runs = g_array_new (FALSE, FALSE, sizeof (EmberStackprofRun));
  if (!read_unchecked (&reader, items, raw->is_cut))
    {
      g_array_set_size (dump->runs, 0);
      index_edges (&reader);
      read_checked (&reader, items, raw->is_cut);
      ember_trie_clear (&reader.edges);
      g_free (reader.n_roots);
    }

  for (guint i = 0; i < dump->runs->len; i++)
    dump->n_raw_samples += ember_stackprof_parser_check_count (
        self, "raw", g_array_index (dump->runs, EmberStackprofRun, i).repeats);
}
