/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-stackprof-report.h"

#include "ember-escape.h"
#include "ember-numbers.h"

void
ember_stackprof_put (EmberStackprofReport *self, const char *before, const char *text, const char *after)
{
  ember_output_puts (self->output, before);
  ember_write_printable (self->output, text);
  ember_output_puts (self->output, after);
}

char *
ember_stackprof_dup_modeline (const EmberStackprofDump *dump)
{
  if (dump->interval == 0)
    return g_strdup_printf ("%s()", dump->mode);
  return g_strdup_printf ("%s(%ld)", dump->mode, (glong) dump->interval);
}

EmberNumeral
ember_stackprof_format_share (EmberStackprofReport *self, gint64 count)
{
  EmberNumeral share;

  g_snprintf (share.text, sizeof share.text, "(%s%%)",
              ember_ruby_format_percent (count, self->dump->samples, 1).text);
  return share;
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  const EmberStackprofRank *left = a;
  const EmberStackprofRank *right = b;

  return EMBER_COMPARE (right->weight, left->weight);
}

void
ember_stackprof_sort_ranks (GArray *ranks)
{
  g_array_sort (ranks, compare_ranks);
}

GArray *
ember_stackprof_rank_frames (const EmberStackprofDump *dump, gboolean by_total)
{
  GArray *ranks = g_array_new (FALSE, FALSE, sizeof (EmberStackprofRank));

  for (guint i = 0; i < dump->frames->len; i++)
    {
      const EmberStackprofFrame *frame = ember_stackprof_dump_get_frame (dump, i);
      EmberStackprofRank rank = { i, by_total ? frame->total : frame->self };

      g_array_append_val (ranks, rank);
    }

  ember_stackprof_sort_ranks (ranks);
  return ranks;
}
