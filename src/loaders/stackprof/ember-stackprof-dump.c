/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stackprof-dump.h"

#include <glib/gi18n.h>

#include "ember-json-mend.h"
#include "ember-stackprof-parser.h"

void
ember_stackprof_parser_add_flaw (EmberStackprofParser *self, const char *key)
{
  if (self->dump->n_flaws++ == 0)
    ember_fail (&self->dump->flaw, EMBER_ERROR_DAMAGED, _ ("“%s” in this StackProf dump is malformed"), key);
}

gint64
ember_stackprof_parser_check_count (EmberStackprofParser *self, const char *key, gint64 count)
{
  if (count < 0)
    ember_stackprof_parser_add_flaw (self, key);
  else if (count <= EMBER_MAX_MAGNITUDE - self->sum)
    {
      self->sum += count;
      return count;
    }
  else if (self->error == NULL)
    ember_fail (&self->error, EMBER_ERROR_LIMIT, _ ("The counts are too large: their sum would overflow"));

  return 0;
}

/* What is absent counts as zero. */
static gint64
to_count (EmberStackprofParser *self, const char *key, const EmberRubyValue *value)
{
  return value == NULL ? 0
                       : ember_stackprof_parser_check_count (
                           self, key, value->type == EMBER_RUBY_INTEGER ? value->integer : -1);
}

static gint64
get_count (EmberStackprofParser *self, const EmberRubyValue *hash, const char *key)
{
  return to_count (self, key, ember_ruby_lookup (hash, key));
}

static const char *
get_text (EmberStackprofParser *self, const EmberRubyValue *hash, const char *key, const char *fallback)
{
  const EmberRubyValue *value = ember_ruby_lookup (hash, key);

  if (ember_ruby_is_text (value))
    return value->text;
  if (value != NULL)
    ember_stackprof_parser_add_flaw (self, key);
  return fallback;
}

/* FALSE, and no error, for NULL. */
static gboolean
check_hash (EmberStackprofParser *self, const char *key, const EmberRubyValue *value)
{
  if (value == NULL || self->error != NULL)
    return FALSE;

  if (value->type == EMBER_RUBY_HASH)
    for (EmberRubyIter iter = ember_ruby_iterate (value); ember_ruby_next (&iter) != NULL;)
      self->n_inspected++;

  if (self->n_inspected > self->dump->document->n_values)
    ember_fail (&self->error, EMBER_ERROR_DAMAGED, _ ("“%s” in this StackProf dump is malformed"), key);
  else if (value->type != EMBER_RUBY_HASH)
    ember_stackprof_parser_add_flaw (self, key);

  return self->error == NULL && value->type == EMBER_RUBY_HASH;
}

static void
add_id (EmberStackprofParser *self, const EmberRubyValue *id)
{
  if (id->type == EMBER_RUBY_INTEGER && ember_stackprof_parser_find_frame (self, id) == EMBER_NONE)
    ember_trie_add (&self->ids, EMBER_STACKPROF_INTEGER_IDS, id->integer);
  else if (ember_ruby_is_text (id) && ember_stackprof_parser_find_frame (self, id) == EMBER_NONE)
    ember_trie_add (&self->ids, EMBER_STACKPROF_TEXT_IDS, (guintptr) id->text);
  else
    {
      /* The later frames still need their numbers. */
      ember_trie_add_root (&self->ids);
      ember_stackprof_parser_add_flaw (self, "frames");
    }
}

static GArray *
read_edges (EmberStackprofParser *self, const EmberRubyValue *hash)
{
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (EmberStackprofEdge));
  const EmberRubyValue *key;
  const EmberRubyValue *value;

  for (EmberRubyIter iter = ember_ruby_iterate (hash); ember_ruby_next_pair (&iter, &key, &value);)
    {
      EmberStackprofEdge edge = { ember_stackprof_parser_find_frame (self, key),
                                  to_count (self, "edges", value) };

      if (edge.callee != EMBER_NONE)
        g_array_append_val (edges, edge);
      else if (self->dump->n_flaws++ == 0)
        ember_fail (&self->dump->flaw, EMBER_ERROR_DAMAGED,
                    _ ("“%s” in this StackProf dump refers to a frame that is not there"), "edges");
    }

  return edges;
}

static GArray *
read_lines (EmberStackprofParser *self, const EmberRubyValue *hash)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (EmberStackprofLine));
  const EmberRubyValue *key;
  const EmberRubyValue *value;

  for (EmberRubyIter iter = ember_ruby_iterate (hash); ember_ruby_next_pair (&iter, &key, &value);)
    {
      EmberStackprofLine line = { .number = key->integer };

      /* Code made by eval can have negative lines, which JSON's keys leave as text. */
      if (key->type != EMBER_RUBY_INTEGER
          && !(ember_ruby_is_text (key)
               && g_ascii_string_to_signed (key->text, 10, G_MININT32, 0, &line.number, NULL)))
        {
          ember_stackprof_parser_add_flaw (self, "lines");
          continue;
        }

      if (value->type == EMBER_RUBY_INTEGERS && value->length == 2)
        {
          const gint64 *pair = self->dump->document->integers + value->first_integer;

          line.total = ember_stackprof_parser_check_count (self, "lines", pair[0]);
          line.self = ember_stackprof_parser_check_count (self, "lines", pair[1]);
        }
      else /* Version 1.0 has only the self count. */
        line.total = line.self = to_count (self, "lines", value);

      g_array_append_val (lines, line);
    }

  return lines;
}

static const char *
get_missing_name (const EmberStackprofParser *self)
{
  return self->dump->is_mended ? EMBER_JSON_UNREADABLE : "(unknown)";
}

/* Returns its index. */
static guint32
add_missing_frame (EmberStackprofParser *self)
{
  EmberStackprofFrame frame = { .name = get_missing_name (self), .file = "" };

  g_array_append_val (self->dump->frames, frame);
  return self->dump->frames->len - 1;
}

static void
read_frame (EmberStackprofParser *self, const EmberRubyValue *id, const EmberRubyValue *hash)
{
  const EmberRubyValue *line = ember_ruby_lookup (hash, "line");
  const EmberRubyValue *edges = ember_ruby_lookup (hash, "edges");
  const EmberRubyValue *lines = ember_ruby_lookup (hash, "lines");
  EmberStackprofFrame frame = { .id = id, .hash = hash };
  guint64 n_flaws = self->dump->n_flaws;

  frame.name = get_text (self, hash, "name", get_missing_name (self));
  frame.file = get_text (self, hash, "file", "");
  frame.line = ember_ruby_is (line, EMBER_RUBY_INTEGER) ? line->integer : 0;
  frame.total = get_count (self, hash, "total_samples");
  frame.self = get_count (self, hash, "samples");
  frame.edges = check_hash (self, "edges", edges) ? read_edges (self, edges) : NULL;
  frame.lines = check_hash (self, "lines", lines) ? read_lines (self, lines) : NULL;
  frame.is_whole = !hash->is_cut && self->dump->n_flaws == n_flaws;

  g_array_append_val (self->dump->frames, frame);
}

static void
read_frames (EmberStackprofParser *self, const EmberRubyValue *frames)
{
  const EmberRubyValue *id;
  const EmberRubyValue *frame;
  guint64 n_flaws = self->dump->n_flaws;

  for (EmberRubyIter iter = ember_ruby_iterate (frames); ember_ruby_next_pair (&iter, &id, &frame);)
    add_id (self, id);

  for (EmberRubyIter iter = ember_ruby_iterate (frames); ember_ruby_next_pair (&iter, &id, &frame);)
    if (check_hash (self, "frames", frame))
      read_frame (self, id, frame);
    else
      add_missing_frame (self);

  if (self->dump->is_mended && self->dump->n_flaws > n_flaws)
    self->lost_frame = add_missing_frame (self);
}

/* An array with a value for each item of the stacks. If it does not fit, the stacks are shown without it. */
static const gint64 *
get_parallel_array (EmberStackprofDump *self, const char *key, guint64 length)
{
  const EmberRubyValue *array = ember_ruby_lookup (self->root, key);

  if (ember_ruby_is (array, EMBER_RUBY_INTEGERS) && array->length == length)
    return ember_ruby_get_integers (self->document, array);

  if (array != NULL)
    g_ptr_array_add (self->warnings,
                     g_strdup_printf (_ ("“%s” does not match the stacks and is ignored."), key));
  return NULL;
}

static void
read_raw_lines (EmberStackprofDump *self)
{
  EmberStackprofRun *runs = (gpointer) self->runs->data;
  const gint64 *lines;
  guint64 length = 0;

  for (guint i = 0; i < self->runs->len; i++)
    length += runs[i].depth + 2;

  lines = get_parallel_array (self, "raw_lines", length);
  self->has_raw_lines = lines != NULL;

  for (guint i = 0; lines != NULL && i < self->runs->len; i++)
    {
      runs[i].lines = lines + 1;
      lines += runs[i].depth + 2;
    }
}

static int
find_delta_sign (const EmberStackprofDump *self)
{
  gint64 n_positive = 0;
  gint64 n_negative = 0;

  for (gint64 i = 0; self->deltas_us != NULL && i < self->n_raw_samples; i++)
    {
      n_positive += self->deltas_us[i] > 0;
      n_negative += self->deltas_us[i] < 0;
    }

  return n_negative > n_positive ? -1 : n_positive > 0;
}

static void
read_raw (EmberStackprofParser *self, const EmberRubyValue *raw)
{
  EmberStackprofDump *dump = self->dump;

  ember_stackprof_parser_read_runs (self, raw);
  if (self->error != NULL)
    return;

  read_raw_lines (dump);
  dump->timestamps_us = get_parallel_array (dump, "raw_sample_timestamps", dump->n_raw_samples);
  dump->deltas_us = get_parallel_array (dump, "raw_timestamp_deltas", dump->n_raw_samples);
  dump->delta_sign = find_delta_sign (dump);

  if ((raw->is_cut || dump->flaw != NULL) && dump->runs->len == 0)
    g_clear_pointer (&dump->runs, g_array_unref);
  else if (raw->is_cut || (dump->flaw != NULL && dump->n_raw_samples < dump->samples))
    g_ptr_array_add (dump->warnings, g_strdup_printf (_ ("Samples whose stacks were read: %ld of %ld."),
                                                      (glong) dump->n_raw_samples, (glong) dump->samples));
}

/* A hole may have taken its key. Any other array then gives no runs. */
static const EmberRubyValue *
find_raw (const EmberStackprofDump *self)
{
  const EmberRubyValue *raw = ember_ruby_lookup (self->root, "raw");
  EmberRubyIter iter = ember_ruby_iterate (self->root);
  const EmberRubyValue *key;
  const EmberRubyValue *value;

  while (self->is_mended && (raw == NULL || ember_ruby_is_text (raw))
         && ember_ruby_next_pair (&iter, &key, &value))
    if (ember_ruby_is_text (key) && g_str_equal (key->text, EMBER_JSON_UNREADABLE)
        && (value->type == EMBER_RUBY_ARRAY || value->type == EMBER_RUBY_INTEGERS))
      raw = value;

  return raw;
}

static void
read_header (EmberStackprofParser *self)
{
  EmberStackprofDump *dump = self->dump;
  const EmberRubyValue *version = ember_ruby_lookup (dump->root, "version");

  if (ember_ruby_is (version, EMBER_RUBY_FLOAT))
    dump->version = version->real;
  else if (ember_ruby_is (version, EMBER_RUBY_INTEGER))
    dump->version = version->integer;

  dump->mode = get_text (self, dump->root, "mode", "");
  dump->interval = get_count (self, dump->root, "interval");
  dump->samples = get_count (self, dump->root, "samples");
  dump->gc_samples = get_count (self, dump->root, "gc_samples");
  dump->missed_samples = get_count (self, dump->root, "missed_samples");
}

const EmberRubyValue *
ember_stackprof_find_frames (const EmberRubyDocument *document)
{
  const EmberRubyValue *root = document->n_values > 0 ? ember_ruby_resolve (document->values) : NULL;
  const EmberRubyValue *frames =
      ember_ruby_is (root, EMBER_RUBY_HASH) ? ember_ruby_lookup (root, "frames") : NULL;

  return ember_ruby_is (frames, EMBER_RUBY_HASH) && !frames->is_cut ? frames : NULL;
}

static gboolean
has_samples (const EmberStackprofDump *self)
{
  for (guint i = 0; i < ember_stackprof_count (self->runs); i++)
    if (!g_array_index (self->runs, EmberStackprofRun, i).is_broken)
      return TRUE;

  for (guint i = 0; self->runs == NULL && i < self->frames->len; i++)
    if (ember_stackprof_dump_get_frame (self, i)->self > 0)
      return TRUE;

  return FALSE;
}

static void
clear_frame (gpointer data)
{
  EmberStackprofFrame *frame = data;

  g_clear_pointer (&frame->edges, g_array_unref);
  g_clear_pointer (&frame->lines, g_array_unref);
}

EmberStackprofDump *
ember_stackprof_dump_new (EmberRubyDocument *document, gboolean is_mended, GError **error)
{
  g_autoptr (EmberStackprofDump) self = g_new0 (EmberStackprofDump, 1);
  const EmberRubyValue *frames = ember_stackprof_find_frames (document);
  const EmberRubyValue *raw;
  EmberStackprofParser parser = { self, .lost_frame = EMBER_NONE };

  self->document = document;
  self->is_mended = is_mended;
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->frames = g_array_new (FALSE, FALSE, sizeof (EmberStackprofFrame));
  g_array_set_clear_func (self->frames, clear_frame);

  if (frames == NULL)
    {
      ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                  _ ("This data is not a profile: a StackProf dump has a hash named “frames”"));
      return NULL;
    }

  self->root = ember_ruby_resolve (document->values);
  raw = find_raw (self);

  ember_trie_init (&parser.ids);
  ember_trie_add_root (&parser.ids);
  read_header (&parser);
  read_frames (&parser, frames);
  if (raw != NULL && parser.error == NULL)
    read_raw (&parser, raw);
  ember_trie_clear (&parser.ids);

  if (parser.error == NULL && self->flaw != NULL && !has_samples (self))
    parser.error = g_steal_pointer (&self->flaw);
  if (parser.error == NULL)
    return g_steal_pointer (&self);

  g_propagate_error (error, parser.error);
  return NULL;
}

void
ember_stackprof_dump_free (EmberStackprofDump *self)
{
  ember_ruby_document_free (self->document);
  g_ptr_array_unref (self->warnings);
  g_clear_error (&self->flaw);
  g_array_unref (self->frames);
  g_clear_pointer (&self->runs, g_array_unref);
  ember_buffer_clear (&self->run_frames);
  g_free (self);
}
