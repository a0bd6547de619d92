/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A request is everything that reproduces a view. Both programs read one from their command line, and it can
 * be written back as one. It is a plain struct that owns its strings: fill in its fields directly. */

#pragma once

#include "ember-calls.h"
#include "ember-search.h"
#include "ember-view-options.h"

/* The groups of fields and options. Each command takes those that mean something to it. */
typedef enum
{
  EMBER_REQUEST_INPUT = 1 << 0,
  EMBER_REQUEST_QUERY = 1 << 1,
  EMBER_REQUEST_BASELINE = 1 << 2,
  EMBER_REQUEST_FUNCTION = 1 << 3, /* --function, for a command that does not name it otherwise */
  EMBER_REQUEST_CALLS = 1 << 4,
  EMBER_REQUEST_SOURCE = 1 << 5,
  EMBER_REQUEST_ROWS = 1 << 6,
  EMBER_REQUEST_VIEW = 1 << 7,
  EMBER_REQUEST_PICTURE = 1 << 8,
  EMBER_REQUEST_GRAPHVIZ = 1 << 9,

  /* What `emberline` takes. */
  EMBER_REQUEST_WINDOW = EMBER_REQUEST_PICTURE - 1,
} EmberRequestParts;

#define EMBER_REQUEST_DEFAULT_MAX_NODES 80

/* NULL and zero mean "not given", except where a field says otherwise. */
typedef struct
{
  /* EMBER_REQUEST_INPUT */
  GStrv files; /* locations; they are the command's operands, so no option fills them in */
  char *input_format;
  GStrv symbols;
  guint64 max_memory_bytes;

  /* EMBER_REQUEST_QUERY */
  EmberQuery *query; /* never NULL */

  /* EMBER_REQUEST_BASELINE. The baseline answers the same query, except for what is given here. */
  GStrv base_files;
  gboolean has_base_range;
  EmberRange base_range;
  GStrv base_threads;
  gboolean base_all_threads;
  gboolean no_compare; /* a file's own "before", as in a two-column folded file, is left aside */
  gboolean shares;
  EmberSide side;

  /* EMBER_REQUEST_FUNCTION and EMBER_REQUEST_CALLS */
  char *function;
  GStrv call_path; /* as ember_callgraph_dup_path() gives it: only the function's calls at that node */
  double slowest;  /* this share of its calls, from 0 to 1, is compared with the rest */
  gboolean has_band;
  EmberBand band; /* or else these are */

  /* EMBER_REQUEST_SOURCE */
  GStrv source_roots;

  /* EMBER_REQUEST_ROWS */
  char *search;
  gboolean search_is_regex;
  EmberColumn sort; /* EMBER_N_COLUMNS: by self weight, or by its change in a comparison */
  gboolean reverse; /* of the usual order, which is rising for text and falling for numbers */

  /* EMBER_REQUEST_VIEW */
  EmberViewOptions view;
  GStrv zoom_path;

  /* EMBER_REQUEST_PICTURE */
  guint width_px;
  double scale;
  char *title;

  /* EMBER_REQUEST_GRAPHVIZ */
  guint max_nodes;   /* EMBER_REQUEST_DEFAULT_MAX_NODES at first; 0 for no limit */
  double min_share;  /* of a function's total, from 0 to 1 */
  char *node_filter; /* a regular expression */
} EmberRequest;

EmberRequest *ember_request_new (void);
EmberRequest *ember_request_copy (const EmberRequest *self);
void ember_request_free (EmberRequest *self);

/* A GOptionGroup for each heading of --help among @parts. They write into @self, which must outlive the
 * parsing. The caller owns the list and the groups. */
GList *ember_request_new_option_groups (EmberRequest *self, EmberRequestParts parts);

/* The reverse, for the options that differ from their defaults. */
void ember_request_append_arguments (const EmberRequest *self, EmberRequestParts parts,
                                     GStrvBuilder *arguments);

/* After parsing: an EMBER_ERROR_USAGE if options contradict each other, or the search is malformed. */
gboolean ember_request_check (const EmberRequest *self, GError **error);

/* Loads @files, which are the request's or its baseline's, with its options and memory budget. Blocks. */
EmberProfile *ember_request_load (const EmberRequest *self, const char *const *files, EmberJob *job,
                                  GError **error);

/* The files of both sides: what an output must not overwrite. */
GStrv ember_request_dup_inputs (const EmberRequest *self);

/* NULL without a search, and for one that ember_request_check() refuses. */
EmberSearch *ember_request_dup_search (const EmberRequest *self);

gboolean ember_request_has_baseline (const EmberRequest *self);

static inline gboolean
ember_request_compares_calls (const EmberRequest *self)
{
  return self->slowest > 0 || self->has_band;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRequest, ember_request_free)
