/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The reports of raw samples: --stackcollapse and the flame graphs. */

#include <glib/gi18n.h>

#include "ember-numbers.h"
#include "ember-stackprof-report.h"

/* A run at its place in the flame graph. */
typedef struct
{
  const EmberStackprofRun *run;
  gint64 x;
} Column;

static gboolean
require_runs (const EmberStackprofDump *dump, GError **error)
{
  return dump->runs != NULL
         || ember_fail (error, EMBER_ERROR_EMPTY,
                        _ ("The profile does not include raw samples. Record it with “raw: true”"));
}

gboolean
ember_stackprof_print_stackcollapse (EmberStackprofReport *self, GError **error)
{
  if (!require_runs (self->dump, error))
    return FALSE;

  for (guint i = 0; i < self->dump->runs->len && !ember_output_has_failed (self->output); i++)
    {
      const EmberStackprofRun *run = &g_array_index (self->dump->runs, EmberStackprofRun, i);

      for (guint32 y = 0; y < run->depth; y++)
        ember_stackprof_put (self, y > 0 ? ";" : "",
                             ember_stackprof_dump_get_frame (self->dump, run->frames[y])->name, "");
      ember_output_printf (self->output, " %ld\n", (glong) run->repeats);
    }

  return TRUE;
}

/* The gem sorts a run as one list: its ids, then its repeats. */
static EmberRubyValue
get_sort_key (const EmberStackprofDump *dump, const EmberStackprofRun *run, guint32 y)
{
  if (y < run->depth)
    return *ember_stackprof_dump_get_frame (dump, run->frames[y])->id;
  return (EmberRubyValue){ .type = EMBER_RUBY_INTEGER, .integer = run->repeats };
}

static int
compare_keys (EmberRubyValue left, EmberRubyValue right)
{
  if (ember_ruby_is_text (&left) != ember_ruby_is_text (&right))
    return ember_ruby_is_text (&left) ? 1 : -1;
  if (ember_ruby_is_text (&left))
    return strcmp (left.text, right.text);
  return EMBER_COMPARE (left.integer, right.integer);
}

static int
compare_columns (gconstpointer a, gconstpointer b, gpointer dump)
{
  const EmberStackprofRun *left = ((const Column *) a)->run;
  const EmberStackprofRun *right = ((const Column *) b)->run;
  int order = 0;

  for (guint32 y = 0; order == 0 && y <= MIN (left->depth, right->depth); y++)
    order = compare_keys (get_sort_key (dump, left, y), get_sort_key (dump, right, y));

  return order != 0 ? order : EMBER_COMPARE (left->depth, right->depth);
}

static GArray *
lay_out_columns (const EmberStackprofDump *dump, gboolean sorted)
{
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (Column));
  gint64 x = 0;

  for (guint i = 0; i < dump->runs->len; i++)
    {
      Column column = { &g_array_index (dump->runs, EmberStackprofRun, i) };

      g_array_append_val (columns, column);
    }

  if (sorted)
    g_array_sort_with_data (columns, compare_columns, (gpointer) dump);

  for (guint i = 0; i < columns->len; i++)
    {
      g_array_index (columns, Column, i).x = x;
      x += g_array_index (columns, Column, i).run->repeats;
    }

  return columns;
}

static void
keep_columns_above (GArray *columns, guint32 y)
{
  guint n_kept = 0;

  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (columns, Column, i).run->depth > y)
      g_array_index (columns, Column, n_kept++) = g_array_index (columns, Column, i);

  g_array_set_size (columns, n_kept);
}

/* What every box of a frame ends with. */
static char *
dup_box_tail (const EmberStackprofFrame *frame)
{
  g_autofree char *name = ember_ruby_dup_dumped (frame->name, strlen (frame->name));
  g_autofree char *file = ember_ruby_dup_dumped (frame->file, strlen (frame->file));
  g_autofree char *id = ember_ruby_is_text (frame->id)
                            ? ember_ruby_dup_dumped (frame->id->text, frame->id->length)
                            : ember_ruby_dup_text (frame->id);

  return g_strdup_printf ("\"frame_id\":%s,\"frame\":%s,\"file\":%s}\n", id, name, file);
}

/* Joins the neighbours that have the same frame at depth @y, moves @position past them, and returns the
 * width. */
static gint64
take_box (const GArray *columns, guint *position, guint32 y)
{
  const Column *first = &g_array_index (columns, Column, *position);
  gint64 width = 0;

  for (; *position < columns->len; (*position)++)
    {
      const Column *column = &g_array_index (columns, Column, *position);

      if (column->x != first->x + width || column->run->frames[y] != first->run->frames[y])
        break;
      width += column->run->repeats;
    }

  return width;
}

static gboolean
print_flamegraph (EmberStackprofReport *self, gboolean sorted, GError **error)
{
  g_autoptr (GPtrArray) tails = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) columns = NULL;
  const char *separator = "";

  if (!require_runs (self->dump, error))
    return FALSE;

  columns = lay_out_columns (self->dump, sorted);
  for (guint i = 0; i < self->dump->frames->len && ember_job_poll (self->job); i++)
    g_ptr_array_add (tails, dup_box_tail (ember_stackprof_dump_get_frame (self->dump, i)));
  if (!ember_job_check (self->job, error))
    return FALSE;

  ember_output_puts (self->output, "flamegraph([\n");
  for (guint32 y = 0; columns->len > 0; y++)
    {
      keep_columns_above (columns, y);
      for (guint position = 0; position < columns->len;)
        {
          const Column *first = &g_array_index (columns, Column, position);
          gint64 width = take_box (columns, &position, y);

          if (width == self->dump->n_raw_samples)
            continue;

          ember_output_printf (self->output, "%s{\"x\":%ld,\"y\":%u,\"width\":%ld,", separator,
                               (glong) first->x, y, (glong) width);
          ember_output_puts (self->output, tails->pdata[first->run->frames[y]]);
          separator = ",";
        }
    }
  ember_output_puts (self->output, "])\n");

  return TRUE;
}

gboolean
ember_stackprof_print_timeline_flamegraph (EmberStackprofReport *self, GError **error)
{
  return print_flamegraph (self, FALSE, error);
}

gboolean
ember_stackprof_print_alphabetical_flamegraph (EmberStackprofReport *self, GError **error)
{
  return print_flamegraph (self, TRUE, error);
}
