/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stackprof-merge.h"

#include <glib/gi18n.h>

#include "ember-stackprof-report.h"
#include "ember-trie.h"

typedef struct
{
  const EmberStackprofFrame *first; /* for name, file and line */
  gint64 total;
  gint64 self;
  GArray *edges; /* as in EmberStackprofFrame */
  GArray *lines;
} Frame;

/* The sums of a frame's edges, or lines, each at its position in the frame's array. */
typedef struct
{
  EmberTrie trie;    /* under the frame's node, by callee or by line */
  GArray *positions; /* guint, by node */
} Index;

typedef struct
{
  const GPtrArray *dumps;
  EmberStrings *ids; /* a frame's index is its string's id less one */
  GArray *frames;
  GPtrArray *indices; /* by dump, the merged index of each of its frames */
  Index edges;
  Index lines;
  gboolean has_overflowed;
  EmberRubyDocument *document;
} Merge;

static const EmberStackprofDump *
get_dump (Merge *self, guint index)
{
  return g_ptr_array_index (self->dumps, index);
}

static gboolean
check_combinable (const EmberStackprofDump *first, const EmberStackprofDump *other, GError **error)
{
  g_autofree char *first_modeline = ember_stackprof_dup_modeline (first);
  g_autofree char *other_modeline = ember_stackprof_dup_modeline (other);

  if (!g_str_equal (first_modeline, other_modeline))
    return ember_fail (error, EMBER_ERROR_MISMATCH, _ ("cannot combine %s with %s"), first_modeline,
                       other_modeline);
  if (first->version != other->version)
    return ember_fail (error, EMBER_ERROR_MISMATCH, _ ("cannot combine v%s with v%s"),
                       ember_ruby_format_float (first->version).text,
                       ember_ruby_format_float (other->version).text);
  return TRUE;
}

static void
accumulate (Merge *self, gint64 *sum, gint64 count)
{
  self->has_overflowed |= __builtin_add_overflow (*sum, count, sum);
}

static void
index_init (Index *self)
{
  ember_trie_init (&self->trie);
  self->positions = g_array_new (FALSE, TRUE, sizeof (guint));
}

static void
index_clear (Index *self)
{
  ember_trie_clear (&self->trie);
  g_array_unref (self->positions);
}

/* The position in @array of the entry for @key, which is appended, as zeros, if it is new. */
static guint
index_ensure (Index *self, guint32 frame, gint64 key, GArray *array)
{
  guint32 node = ember_trie_ensure (&self->trie, ember_trie_ensure (&self->trie, 0, frame), key);

  if (node >= self->positions->len)
    {
      g_array_set_size (self->positions, node + 1);
      g_array_index (self->positions, guint, node) = array->len;
      g_array_set_size (array, array->len + 1);
    }

  return g_array_index (self->positions, guint, node);
}

static guint32
ensure_frame (Merge *self, const EmberStackprofFrame *frame)
{
  const EmberRubyValue *line = ember_ruby_lookup (frame->hash, "line");
  g_autofree char *line_text = line != NULL ? ember_ruby_dup_text (line) : NULL;
  g_autofree char *place = g_strconcat (frame->name, frame->file, line_text, NULL);
  g_autofree char *id = g_compute_checksum_for_string (G_CHECKSUM_SHA256, place, -1);
  guint32 index = ember_strings_add (self->ids, id, strlen (id)) - 1;

  if (index == self->frames->len)
    g_array_append_vals (self->frames, &(Frame){ .first = frame }, 1);
  return index;
}

static void
sum_edges (Merge *self, guint32 index, const GArray *edges, const guint32 *indices)
{
  Frame *frame = &g_array_index (self->frames, Frame, index);

  if (frame->edges == NULL)
    frame->edges = g_array_new (FALSE, TRUE, sizeof (EmberStackprofEdge));

  for (guint i = 0; i < edges->len; i++)
    {
      const EmberStackprofEdge *edge = &g_array_index (edges, EmberStackprofEdge, i);
      guint position = index_ensure (&self->edges, index, indices[edge->callee], frame->edges);
      EmberStackprofEdge *sum = &g_array_index (frame->edges, EmberStackprofEdge, position);

      sum->callee = indices[edge->callee];
      accumulate (self, &sum->count, edge->count);
    }
}

static void
sum_lines (Merge *self, guint32 index, const GArray *lines)
{
  Frame *frame = &g_array_index (self->frames, Frame, index);

  if (frame->lines == NULL)
    frame->lines = g_array_new (FALSE, TRUE, sizeof (EmberStackprofLine));

  for (guint i = 0; i < lines->len; i++)
    {
      const EmberStackprofLine *line = &g_array_index (lines, EmberStackprofLine, i);
      guint position = index_ensure (&self->lines, index, line->number, frame->lines);
      EmberStackprofLine *sum = &g_array_index (frame->lines, EmberStackprofLine, position);

      sum->number = line->number;
      accumulate (self, &sum->total, line->total);
      accumulate (self, &sum->self, line->self);
    }
}

static guint32 *
sum_dump (Merge *self, const EmberStackprofDump *dump)
{
  guint32 *indices = g_new0 (guint32, dump->frames->len);

  for (guint i = 0; i < dump->frames->len; i++)
    indices[i] = ensure_frame (self, ember_stackprof_dump_get_frame (dump, i));

  for (guint i = 0; i < dump->frames->len; i++)
    {
      const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (dump, i);
      Frame *sum = &g_array_index (self->frames, Frame, indices[i]);

      accumulate (self, &sum->total, frame->total);
      accumulate (self, &sum->self, frame->self);
      if (frame->edges != NULL)
        sum_edges (self, indices[i], frame->edges, indices);
      if (frame->lines != NULL)
        sum_lines (self, indices[i], frame->lines);
    }

  return indices;
}

static void
add_text (Merge *self, EmberRubyType type, const char *text)
{
  ember_ruby_add_text (self->document, type, (EmberSlice){ text, strlen (text) });
}

static void
add_id (Merge *self, guint32 index)
{
  add_text (self, EMBER_RUBY_STRING, ember_strings_get (self->ids, index + 1));
}

static void
add_count (Merge *self, const char *key, gint64 count)
{
  add_text (self, EMBER_RUBY_SYMBOL, key);
  ember_ruby_add_integer (self->document, count);
}

static guint32
open_member (Merge *self, const char *key, EmberRubyType type)
{
  add_text (self, EMBER_RUBY_SYMBOL, key);
  return ember_ruby_open (self->document, type);
}

/* Copies a number, text or nil, if @hash has one under @key. */
static void
copy_member (Merge *self, const EmberRubyValue *hash, const char *key)
{
  const EmberRubyValue *value = ember_ruby_find (hash, key);

  if (ember_ruby_is_text (value))
    {
      add_text (self, EMBER_RUBY_SYMBOL, key);
      add_text (self, value->type, value->text);
    }
  else if (ember_ruby_is (value, EMBER_RUBY_INTEGER) || ember_ruby_is (value, EMBER_RUBY_FLOAT))
    {
      add_text (self, EMBER_RUBY_SYMBOL, key);
      ember_ruby_add (self->document, (EmberRubyValue){ .type = value->type, .integer = value->integer });
    }
  else if (value != NULL)
    open_member (self, key, EMBER_RUBY_NIL);
}

static void
add_edges (Merge *self, const GArray *edges)
{
  guint32 hash = open_member (self, "edges", EMBER_RUBY_HASH);

  for (guint i = 0; i < edges->len; i++)
    {
      add_id (self, g_array_index (edges, EmberStackprofEdge, i).callee);
      ember_ruby_add_integer (self->document, g_array_index (edges, EmberStackprofEdge, i).count);
    }

  ember_ruby_close (self->document, hash);
}

static void
add_lines (Merge *self, const GArray *lines)
{
  guint32 hash = open_member (self, "lines", EMBER_RUBY_HASH);

  for (guint i = 0; i < lines->len; i++)
    {
      const EmberStackprofLine *line = &g_array_index (lines, EmberStackprofLine, i);

      ember_ruby_add_integer (self->document, line->number);
      ember_ruby_open (self->document, EMBER_RUBY_INTEGERS);
      ember_ruby_pack (self->document, line->total);
      ember_ruby_pack (self->document, line->self);
    }

  ember_ruby_close (self->document, hash);
}

static void
add_frame (Merge *self, guint32 index)
{
  const Frame *frame = &g_array_index (self->frames, Frame, index);
  guint32 hash;

  add_id (self, index);
  hash = ember_ruby_open (self->document, EMBER_RUBY_HASH);

  copy_member (self, frame->first->hash, "name");
  copy_member (self, frame->first->hash, "file");
  copy_member (self, frame->first->hash, "line");
  add_count (self, "total_samples", frame->total);
  add_count (self, "samples", frame->self);
  if (frame->edges != NULL)
    add_edges (self, frame->edges);
  if (frame->lines != NULL)
    add_lines (self, frame->lines);
  add_text (self, EMBER_RUBY_SYMBOL, "hash");
  add_id (self, index);

  ember_ruby_close (self->document, hash);
}

static void
add_runs (Merge *self, const GArray *runs, const guint32 *indices)
{
  for (guint i = 0; i < ember_stackprof_count (runs); i++)
    {
      const EmberStackprofRun *run = &g_array_index (runs, EmberStackprofRun, i);

      ember_ruby_add_integer (self->document, run->depth);
      for (guint32 y = 0; y < run->depth; y++)
        add_id (self, indices[run->frames[y]]);
      ember_ruby_add_integer (self->document, run->repeats);
    }
}

/* Joins the dumps' arrays of that name, if each has one that matches its stacks. */
static void
join_arrays (Merge *self, const char *key, gboolean is_complete)
{
  if (!is_complete)
    return;

  open_member (self, key, EMBER_RUBY_INTEGERS);
  for (guint i = 0; i < self->dumps->len; i++)
    {
      const EmberStackprofDump *dump = get_dump (self, i);
      const EmberRubyValue *array = dump->frames->len > 0 ? ember_ruby_lookup (dump->root, key) : NULL;

      for (guint32 j = 0; array != NULL && j < array->length; j++)
        ember_ruby_pack (self->document, dump->document->integers[array->first_integer + j]);
    }
}

static void
add_raw (Merge *self)
{
  gboolean has_lines = TRUE;
  gboolean has_timestamps = TRUE;
  gboolean has_deltas = TRUE;
  guint32 array;

  for (guint i = 0; i < self->dumps->len; i++)
    {
      const EmberStackprofDump *dump = get_dump (self, i);

      /* The gem writes no raw keys where it took no samples. */
      if (dump->frames->len == 0)
        continue;
      if (dump->runs == NULL)
        return;

      has_lines &= dump->has_raw_lines;
      has_timestamps &= dump->timestamps_us != NULL;
      has_deltas &= dump->deltas_us != NULL;
    }

  array = open_member (self, "raw", EMBER_RUBY_ARRAY);
  for (guint i = 0; i < self->dumps->len; i++)
    if (get_dump (self, i)->frames->len > 0)
      add_runs (self, get_dump (self, i)->runs, self->indices->pdata[i]);
  ember_ruby_close (self->document, array);

  join_arrays (self, "raw_lines", has_lines);
  join_arrays (self, "raw_sample_timestamps", has_timestamps);
  join_arrays (self, "raw_timestamp_deltas", has_deltas);
}

static void
add_header (Merge *self)
{
  const EmberRubyValue *last = get_dump (self, self->dumps->len - 1)->root;
  gint64 samples = 0;
  gint64 gc_samples = 0;
  gint64 missed_samples = 0;

  for (guint i = 0; i < self->dumps->len; i++)
    {
      accumulate (self, &samples, get_dump (self, i)->samples);
      accumulate (self, &gc_samples, get_dump (self, i)->gc_samples);
      accumulate (self, &missed_samples, get_dump (self, i)->missed_samples);
    }

  copy_member (self, last, "version");
  copy_member (self, last, "mode");
  copy_member (self, last, "interval");
  add_count (self, "samples", samples);
  add_count (self, "gc_samples", gc_samples);
  add_count (self, "missed_samples", missed_samples);
}

static void
build_document (Merge *self, gboolean keep_raw)
{
  guint32 root = ember_ruby_open (self->document, EMBER_RUBY_HASH);
  guint32 frames;

  add_header (self);
  frames = open_member (self, "frames", EMBER_RUBY_HASH);
  for (guint i = 0; i < self->frames->len; i++)
    add_frame (self, i);
  ember_ruby_close (self->document, frames);

  if (keep_raw && self->frames->len > 0)
    add_raw (self);
  ember_ruby_close (self->document, root);
}

static void
clear_frame (gpointer data)
{
  Frame *frame = data;

  g_clear_pointer (&frame->edges, g_array_unref);
  g_clear_pointer (&frame->lines, g_array_unref);
}

EmberStackprofDump *
ember_stackprof_merge (const GPtrArray *dumps, gboolean keep_raw, GError **error)
{
  g_autoptr (EmberRubyDocument) document = ember_ruby_document_new ();
  g_autoptr (EmberStrings) ids = ember_strings_new ();
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GPtrArray) indices = g_ptr_array_new_with_free_func (g_free);
  Merge merge = { dumps, ids, frames, indices, .document = document };
  EmberStackprofDump *merged;

  for (guint i = dumps->len; i-- > 0;)
    if (!check_combinable (get_dump (&merge, dumps->len - 1), get_dump (&merge, i), error))
      return NULL;

  g_array_set_clear_func (frames, clear_frame);
  g_ptr_array_set_size (indices, dumps->len);
  index_init (&merge.edges);
  index_init (&merge.lines);

  /* From last to first, like the gem: it sets the order of the frames, and so of ties in the reports. */
  for (guint i = dumps->len; i-- > 0;)
    indices->pdata[i] = sum_dump (&merge, get_dump (&merge, i));

  index_clear (&merge.edges);
  index_clear (&merge.lines);
  build_document (&merge, keep_raw);

  if (merge.has_overflowed)
    {
      ember_fail (error, EMBER_ERROR_LIMIT, _ ("The counts are too large: their sum would overflow"));
      return NULL;
    }

  merged = ember_stackprof_dump_new (g_steal_pointer (&document), FALSE, error);
  for (guint i = 0; merged != NULL && i < dumps->len; i++)
    merged->is_cut |= get_dump (&merge, i)->is_cut;

  return merged;
}
