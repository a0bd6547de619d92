/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The reports for people to read: --text, --files, --file and --method. */

#include "ember-escape.h"
#include "ember-numbers.h"
#include "ember-source.h"
#include "ember-stackprof-report.h"

#define RULE "==================================\n"

/* How many lines after its first are listed of a method that has no counts. */
#define LINES_WITHOUT_COUNTS 6

static gboolean
matches (const EmberStackprofReport *self, const EmberRegex *regex, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  return ember_regex_test (regex, valid, self->job);
}

static gboolean
matches_any (const EmberStackprofReport *self, const GPtrArray *regexes, const char *name)
{
  for (guint i = 0; i < regexes->len; i++)
    if (matches (self, regexes->pdata[i], name))
      return TRUE;
  return FALSE;
}

static gboolean
has_any_prefix (const GPtrArray *prefixes, const char *file)
{
  for (guint i = 0; i < prefixes->len; i++)
    if (g_str_has_prefix (file, prefixes->pdata[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_selected (EmberStackprofReport *self, const EmberStackprofFrame *frame)
{
  return (self->select_files->len == 0 || has_any_prefix (self->select_files, frame->file))
         && (self->select_names->len == 0 || matches_any (self, self->select_names, frame->name))
         && !has_any_prefix (self->reject_files, frame->file)
         && !matches_any (self, self->reject_names, frame->name);
}

gboolean
ember_stackprof_print_text (EmberStackprofReport *self, GError **error)
{
  const EmberStackprofDump *dump = self->dump;
  g_autoptr (GArray) ranks = ember_stackprof_rank_frames (dump, self->sort_total);
  g_autofree char *modeline = ember_stackprof_dup_modeline (dump);

  ember_stackprof_put (self, RULE "  Mode: ", modeline, "\n");
  ember_output_printf (
      self->output, "  Samples: %ld (%s%% miss rate)\n", (glong) dump->samples,
      ember_ruby_format_percent (dump->missed_samples, dump->missed_samples + dump->samples, 2).text);
  ember_output_printf (self->output, "  GC: %ld (%s%%)\n", (glong) dump->gc_samples,
                       ember_ruby_format_percent (dump->gc_samples, dump->samples, 2).text);
  ember_output_puts (self->output, RULE "     TOTAL    (pct)     SAMPLES    (pct)     FRAME\n");

  for (guint i = 0, n_printed = 0; i < ranks->len && ember_stackprof_has_room (self, n_printed); i++)
    {
      const EmberStackprofFrame *frame =
          ember_stackprof_dump_get_frame (dump, ember_stackprof_get_ranked (ranks, i));

      if (!is_selected (self, frame))
        continue;

      ember_output_printf (self->output, "% 10ld %8s  % 10ld %8s", (glong) frame->total,
                           ember_stackprof_format_share (self, frame->total).text, (glong) frame->self,
                           ember_stackprof_format_share (self, frame->self).text);
      ember_stackprof_put (self, "     ", frame->name, "\n");
      n_printed++;
    }

  return TRUE;
}

/* The counted lines of one source file. A line may be there several times. */
typedef struct
{
  const char *path;
  GArray *lines;
  gint64 total;
  gint64 self;
} Source;

static Source *
source_new (const char *path)
{
  Source *source = g_new0 (Source, 1);

  source->path = path;
  source->lines = g_array_new (FALSE, FALSE, sizeof (EmberStackprofLine));
  return source;
}

static void
source_free (Source *self)
{
  g_array_unref (self->lines);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Source, source_free)

static void
source_add (Source *self, const GArray *lines)
{
  for (guint i = 0; i < ember_stackprof_count (lines); i++)
    {
      const EmberStackprofLine *line = &g_array_index (lines, EmberStackprofLine, i);

      g_array_append_vals (self->lines, line, 1);
      self->total += line->total;
      self->self += line->self;
    }
}

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  const Source *left = *(Source *const *) a;
  const Source *right = *(Source *const *) b;

  return EMBER_COMPARE (right->self, left->self);
}

/* By self, the heaviest first. */
static GPtrArray *
collect_sources (const EmberStackprofDump *dump)
{
  GPtrArray *sources = g_ptr_array_new_with_free_func ((GDestroyNotify) source_free);
  g_autoptr (GHashTable) by_path = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < dump->frames->len; i++)
    {
      const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (dump, i);
      Source *source = g_hash_table_lookup (by_path, frame->file);

      if (frame->lines == NULL)
        continue;

      if (source == NULL)
        {
          source = source_new (frame->file);
          g_ptr_array_add (sources, source);
          g_hash_table_insert (by_path, (gpointer) frame->file, source);
        }

      source_add (source, frame->lines);
    }

  g_ptr_array_sort (sources, compare_sources);
  return sources;
}

gboolean
ember_stackprof_print_files (EmberStackprofReport *self, GError **error)
{
  g_autoptr (GPtrArray) sources = collect_sources (self->dump);

  for (guint i = 0; i < sources->len && ember_stackprof_has_room (self, i); i++)
    {
      const Source *source = sources->pdata[i];

      ember_output_printf (self->output, "% 5ld  (%5s%%) / % 5ld  (%5s%%)", (glong) source->total,
                           ember_ruby_format_percent (source->total, self->dump->samples, 1).text,
                           (glong) source->self,
                           ember_ruby_format_percent (source->self, self->dump->samples, 1).text);
      ember_stackprof_put (self, "   ", source->path, "\n");
    }

  return TRUE;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  const EmberStackprofLine *left = a;
  const EmberStackprofLine *right = b;

  return EMBER_COMPARE (left->number, right->number);
}

/* Prints the counts of line @number, and moves @position in the sorted @lines past them. */
static void
print_gutter (EmberStackprofReport *self, const GArray *lines, guint *position, gint64 number)
{
  EmberStackprofLine sum = { 0 };

  for (; *position < lines->len; (*position)++)
    {
      const EmberStackprofLine *line = &g_array_index (lines, EmberStackprofLine, *position);

      if (line->number > number)
        break;
      if (line->number == number)
        sum = (EmberStackprofLine){ number, sum.total + line->total, sum.self + line->self };
    }

  if (sum.number == 0)
    ember_output_printf (self->output, "%15s", "");
  else
    ember_output_printf (self->output, "% 5ld  %8s", (glong) sum.total,
                         ember_stackprof_format_share (self, sum.total).text);

  if (sum.self == 0)
    ember_output_printf (self->output, "%19s", "");
  else
    ember_output_printf (self->output, " / % 5ld  %7s  ", (glong) sum.self,
                         ember_stackprof_format_share (self, sum.self).text);

  ember_output_printf (self->output, "| % 5ld  | ", (glong) number);
}

/* Source goes to a file or a pipe byte for byte, whatever its encoding. */
static void
put_code (EmberStackprofReport *self, EmberSlice code)
{
  g_autofree char *line = NULL;
  g_autoptr (GString) printable = NULL;

  if (!self->is_terminal)
    {
      ember_output_write (self->output, code.text, code.length);
      return;
    }

  line = ember_slice_dup (code);
  printable = g_string_new (NULL);
  ember_append_printable (printable, line, "\t");
  ember_output_puts (self->output, printable->str);
}

static void
print_listing (EmberStackprofReport *self, Source *source, gint64 first, gint64 last)
{
  g_autoptr (EmberInput) input = ember_source_file_open (source->path, self->job, NULL);
  g_autoptr (EmberReader) reader = NULL;
  guint position = 0;
  EmberSlice rest;

  if (input == NULL)
    {
      ember_output_puts (self->output, "        SOURCE UNAVAILABLE\n");
      return;
    }

  reader = ember_input_open_part (input, 0, ember_input_get_size (input));
  rest.length = ember_reader_fill (reader, ember_input_get_size (input));
  rest.text = (const char *) reader->next;
  g_array_sort (source->lines, compare_lines);

  for (gint64 number = 1; rest.length > 0 && number <= last; number++)
    {
      EmberSlice code = ember_slice_take_field (&rest, '\n');

      if (number < first)
        continue;

      code.length -= ember_slice_has_suffix (code, "\r");
      print_gutter (self, source->lines, &position, number);
      put_code (self, code);
      ember_output_write (self->output, code.text + code.length, rest.text - code.text - code.length);
    }
}

gboolean
ember_stackprof_print_file (EmberStackprofReport *self, GError **error)
{
  g_autoptr (GPtrArray) sources = collect_sources (self->dump);

  for (guint i = 0; i < sources->len; i++)
    {
      Source *source = sources->pdata[i];

      if (strstr (source->path, self->file_text) != NULL)
        print_listing (self, source, 1, G_MAXINT64);
    }

  return TRUE;
}

static GArray *
ranks_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (EmberStackprofRank));
}

/* The ranks of each frame's callers. The gem lists ties in the reverse of the file's order. */
static GPtrArray *
collect_callers (const EmberStackprofDump *dump)
{
  GPtrArray *callers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < dump->frames->len; i++)
    g_ptr_array_add (callers, ranks_new ());

  for (guint i = dump->frames->len; i-- > 0;)
    {
      const GArray *edges = ember_stackprof_dump_get_frame (dump, i)->edges;

      for (guint j = 0; j < ember_stackprof_count (edges); j++)
        {
          const EmberStackprofEdge *edge = &g_array_index (edges, EmberStackprofEdge, j);
          EmberStackprofRank rank = { i, edge->count };

          g_array_append_val (callers->pdata[edge->callee], rank);
        }
    }

  return callers;
}

static void
print_neighbors (EmberStackprofReport *self, GArray *ranks, gint64 whole)
{
  ember_stackprof_sort_ranks (ranks);
  for (guint i = 0; i < ranks->len; i++)
    {
      const EmberStackprofRank *rank = &g_array_index (ranks, EmberStackprofRank, i);

      ember_output_printf (self->output, "   % 5ld  (%7s%%)", (glong) rank->weight,
                           ember_ruby_format_percent (rank->weight, whole, 1).text);
      ember_stackprof_put (self, "  ", ember_stackprof_dump_get_frame (self->dump, rank->index)->name, "\n");
    }
}

static void
print_callees (EmberStackprofReport *self, const EmberStackprofFrame *frame)
{
  g_autoptr (GArray) ranks = ranks_new ();

  for (guint i = 0; i < frame->edges->len; i++)
    {
      const EmberStackprofEdge *edge = &g_array_index (frame->edges, EmberStackprofEdge, i);
      EmberStackprofRank rank = { edge->callee, edge->count };

      g_array_append_val (ranks, rank);
    }

  ember_output_printf (self->output, "  callees (%ld total):\n", (glong) (frame->total - frame->self));
  print_neighbors (self, ranks, frame->total - frame->self);
}

static void
print_code (EmberStackprofReport *self, const EmberStackprofFrame *frame, gint64 first)
{
  g_autoptr (Source) source = source_new (frame->file);
  gint64 last = frame->lines != NULL ? 0 : MIN (first, G_MAXINT32) + LINES_WITHOUT_COUNTS;

  source_add (source, frame->lines);
  for (guint i = 0; i < source->lines->len; i++)
    last = MAX (last, MIN (g_array_index (source->lines, EmberStackprofLine, i).number, G_MAXINT32) + 1);

  ember_output_puts (self->output, "  code:\n");
  print_listing (self, source, first, last);
}

static void
print_one_method (EmberStackprofReport *self, const EmberStackprofFrame *frame, GArray *callers)
{
  gint64 line = ember_ruby_lookup (frame->hash, "line") != NULL ? frame->line : 1;

  ember_stackprof_put (self, "", frame->name, " ");
  ember_stackprof_put (self, "(", frame->file, ":");
  ember_output_printf (self->output, "%ld)\n  samples: % 5ld self %s  /  % 5ld total %s\n", (glong) line,
                       (glong) frame->self, ember_stackprof_format_share (self, frame->self).text,
                       (glong) frame->total, ember_stackprof_format_share (self, frame->total).text);

  if (callers->len > 0)
    ember_output_puts (self->output, "  callers:\n");
  print_neighbors (self, callers, frame->total);

  if (frame->edges != NULL)
    print_callees (self, frame);
  print_code (self, frame, line);
}

gboolean
ember_stackprof_print_method (EmberStackprofReport *self, GError **error)
{
  g_autoptr (GArray) ranks = ember_stackprof_rank_frames (self->dump, FALSE);
  g_autoptr (GPtrArray) callers = collect_callers (self->dump);

  for (guint i = 0; i < ranks->len; i++)
    {
      guint32 index = ember_stackprof_get_ranked (ranks, i);
      const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (self->dump, index);

      if (matches (self, self->method, frame->name))
        print_one_method (self, frame, callers->pdata[index]);
    }

  return TRUE;
}
