/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The gem's reports. Scripts read them, so they keep its layout to the byte and are not translated. */

#pragma once

#include "ember-input.h"
#include "ember-output.h"
#include "ember-regex.h"
#include "ember-ruby-format.h"
#include "ember-stackprof-dump.h"

typedef struct
{
  const EmberStackprofDump *dump;
  EmberInput *input; /* where the dump is from; NULL after a merge */
  EmberJob *job;
  EmberOutput *output;
  gboolean is_terminal;

  guint limit; /* 0: none */
  gboolean sort_total;
  double node_fraction;
  char *file_text;
  EmberRegex *method;
  GPtrArray *select_files; /* char *: absolute prefixes */
  GPtrArray *reject_files;
  GPtrArray *select_names; /* EmberRegex */
  GPtrArray *reject_names;
} EmberStackprofReport;

typedef gboolean EmberStackprofPrintFunc (EmberStackprofReport *self, GError **error);

EmberStackprofPrintFunc ember_stackprof_print_text;
EmberStackprofPrintFunc ember_stackprof_print_files;
EmberStackprofPrintFunc ember_stackprof_print_file;
EmberStackprofPrintFunc ember_stackprof_print_method;
EmberStackprofPrintFunc ember_stackprof_print_callgrind;
EmberStackprofPrintFunc ember_stackprof_print_graphviz;
EmberStackprofPrintFunc ember_stackprof_print_stackcollapse;
EmberStackprofPrintFunc ember_stackprof_print_timeline_flamegraph;
EmberStackprofPrintFunc ember_stackprof_print_alphabetical_flamegraph;
EmberStackprofPrintFunc ember_stackprof_print_json;
EmberStackprofPrintFunc ember_stackprof_print_debug;
EmberStackprofPrintFunc ember_stackprof_print_dump;

/* Text from a dump, with its control characters spelled out, between two pieces of layout. */
void ember_stackprof_put (EmberStackprofReport *self, const char *before, const char *text,
                          const char *after);

/* "wall(1000)" */
char *ember_stackprof_dup_modeline (const EmberStackprofDump *dump);

/* "(12.5%)" of all samples. */
EmberNumeral ember_stackprof_format_share (EmberStackprofReport *self, gint64 count);

/* Anything that has an index, with the weight to sort it by. */
typedef struct
{
  guint32 index;
  gint64 weight;
} EmberStackprofRank;

/* The heaviest first; ties keep their order. */
void ember_stackprof_sort_ranks (GArray *ranks);
GArray *ember_stackprof_rank_frames (const EmberStackprofDump *dump, gboolean by_total);

static inline guint32
ember_stackprof_get_ranked (const GArray *ranks, guint position)
{
  return g_array_index (ranks, EmberStackprofRank, position).index;
}

/* Whether the limit allows another entry after @n_printed. */
static inline gboolean
ember_stackprof_has_room (const EmberStackprofReport *self, guint n_printed)
{
  return self->limit == 0 || n_printed < self->limit;
}
