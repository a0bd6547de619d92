/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A request is everything that reproduces a view. The window's state holds one, both programs read one from
 * their command line, a copied command prints one, and a saved view is one on disk. It is a plain struct that
 * owns its strings: fill in its fields directly. Each field has a row in ember-option-table.c. */

#pragma once

#include "ember-calls.h"
#include "ember-search.h"
#include "ember-view-options.h"

/* The groups of fields and options. Each command takes those that mean something to it. */
typedef enum
{
  EMBER_REQUEST_INPUT = 1 << 0,
  EMBER_REQUEST_MEMORY = 1 << 1,
  EMBER_REQUEST_SOURCE = 1 << 2,
  EMBER_REQUEST_QUERY = 1 << 3,
  EMBER_REQUEST_BASELINE = 1 << 4,
  EMBER_REQUEST_FUNCTION = 1 << 5, /* --function, for a command that does not name it otherwise */
  EMBER_REQUEST_CALLS = 1 << 6,
  EMBER_REQUEST_SEARCH = 1 << 7,
  EMBER_REQUEST_SORT = 1 << 8,
  EMBER_REQUEST_TREE = 1 << 9,
  EMBER_REQUEST_LOOKS = 1 << 10,
  EMBER_REQUEST_ZOOM = 1 << 11,
  EMBER_REQUEST_VISIBLE = 1 << 12,
  EMBER_REQUEST_SELECTION = 1 << 13,
  EMBER_REQUEST_NOTE = 1 << 14,
  EMBER_REQUEST_PICTURE = 1 << 15,
  EMBER_REQUEST_GRAPHVIZ = 1 << 16,

  EMBER_REQUEST_COMPARISON = EMBER_REQUEST_BASELINE | EMBER_REQUEST_FUNCTION | EMBER_REQUEST_CALLS,
  EMBER_REQUEST_ROWS = EMBER_REQUEST_SEARCH | EMBER_REQUEST_SORT | EMBER_REQUEST_TREE,
  EMBER_REQUEST_VIEW = EMBER_REQUEST_LOOKS | EMBER_REQUEST_ZOOM | EMBER_REQUEST_VISIBLE
                       | EMBER_REQUEST_SELECTION | EMBER_REQUEST_NOTE,

  /* What a result depends on. */
  EMBER_REQUEST_ANSWERED = EMBER_REQUEST_QUERY | EMBER_REQUEST_COMPARISON | EMBER_REQUEST_SEARCH,
  /* What is on the screen; what a saved view holds; what `emberline` takes. */
  EMBER_REQUEST_SHOWN = EMBER_REQUEST_ANSWERED | EMBER_REQUEST_ROWS | EMBER_REQUEST_VIEW,
  EMBER_REQUEST_SAVED = EMBER_REQUEST_SHOWN | EMBER_REQUEST_INPUT,
  EMBER_REQUEST_WINDOW = EMBER_REQUEST_SAVED | EMBER_REQUEST_MEMORY | EMBER_REQUEST_SOURCE,
  EMBER_REQUEST_ALL = EMBER_REQUEST_WINDOW | EMBER_REQUEST_PICTURE | EMBER_REQUEST_GRAPHVIZ,
} EmberRequestParts;

#define EMBER_REQUEST_DEFAULT_MAX_NODES 80
#define EMBER_MAX_OPTIONS 128

/* Zero is the default of each field, except where it says otherwise. */
typedef struct
{
  /* The command's operands, so no option fills them in. */
  GStrv files;
  GStrv view_files; /* the saved views that they, or the baseline, came from */

  /* EMBER_REQUEST_INPUT, EMBER_REQUEST_MEMORY and EMBER_REQUEST_SOURCE */
  char *input_format;
  GStrv symbols;
  guint64 max_memory_bytes;
  GStrv source_roots;

  /* EMBER_REQUEST_QUERY */
  EmberQuery *query; /* never NULL */

  /* EMBER_REQUEST_BASELINE. The baseline answers the same query, except for what is given here. */
  GStrv base_files;
  EmberRange base_range; /* EMBER_RANGE_UNSET at first */
  GStrv base_threads;
  gboolean base_all_threads;
  gboolean base_rest;
  gboolean no_compare; /* a file's own "before", as in a two-column folded file, is left aside */
  gboolean shares;
  EmberSide side; /* EMBER_SIDE_BOTH at first */

  /* EMBER_REQUEST_FUNCTION and EMBER_REQUEST_CALLS */
  char *function;
  GStrv call_path; /* as ember_callgraph_dup_path() gives it: only the function's calls at that node */
  double slowest;  /* this share of its calls, from 0 to 1, is compared with the rest */
  EmberRange band; /* or else those of these durations, both included; EMBER_RANGE_UNSET at first */

  /* EMBER_REQUEST_ROWS */
  char *search;
  gboolean search_is_regex;
  EmberColumn sort; /* see ember_listing_new() for the default */
  gboolean reverse; /* of the usual order, which is rising for text and falling for numbers */
  gboolean lists_tree;

  /* EMBER_REQUEST_VIEW */
  EmberViewOptions view;
  gboolean no_split; /* by the key that the profile suggests */
  GStrv pinned_threads;
  char *lane_search;
  GStrv zoom_path;
  EmberRange visible; /* what the timeline and the chart show; EMBER_RANGE_UNSET at first */
  char *selected_name;
  GStrv selected_path; /* if one node is meant; in a bottom-up graph that is not a call path */
  char *note;

  /* EMBER_REQUEST_PICTURE */
  guint width_px;
  double scale;
  char *title;
  gboolean shows_timeline;
  guint max_depth; /* a number of rows, EMBER_DEPTH_AUTOMATIC or EMBER_DEPTH_ALL */

  /* EMBER_REQUEST_GRAPHVIZ */
  guint max_nodes;   /* EMBER_REQUEST_DEFAULT_MAX_NODES at first; 0 for no limit */
  double min_share;  /* of a function's total, from 0 to 1 */
  char *node_filter; /* a regular expression */

  /*< private >*/
  guint8 is_given[EMBER_MAX_OPTIONS]; /* by option: its field was set by name, if only to the default */
} EmberRequest;

#define EMBER_RANGE_UNSET ((EmberRange){ -1, -1 })

EmberRequest *ember_request_new (void);
EmberRequest *ember_request_copy (const EmberRequest *self);
void ember_request_free (EmberRequest *self);

/* The parts in which the two differ. */
EmberRequestParts ember_request_compare (const EmberRequest *a, const EmberRequest *b);

/* Takes @parts from @other; or, if that is NULL, sets them back to their defaults. */
void ember_request_set_parts (EmberRequest *self, const EmberRequest *other, EmberRequestParts parts);

/* Takes what @other was given. Its filters follow those that are there, and its comparison replaces one of
 * another kind. */
void ember_request_override (EmberRequest *self, const EmberRequest *other);

/* Takes from @usual whatever was not given and is still the default, without marking it as given. */
void ember_request_fill_in (EmberRequest *self, const EmberRequest *usual);

/* Marks all options as given, so that the window fills in none of them; or all as not given. */
void ember_request_give_all (EmberRequest *self, gboolean is_given);

/* The parts in which an option was given. */
EmberRequestParts ember_request_get_given (const EmberRequest *self);

/* After parsing: an EMBER_ERROR_USAGE if options contradict each other, or the search is malformed. */
gboolean ember_request_check (const EmberRequest *self, GError **error);

/* A translated sentence if it names a label that @profile lacks, which is allowed but likely a typo; or NULL.
 */
char *ember_request_dup_label_warning (const EmberRequest *self, const EmberProfile *profile);

/* All files that it names: what an output must not overwrite. */
GStrv ember_request_dup_inputs (const EmberRequest *self);

/* Splits by the key that @profile suggests, as the window does, unless the request says otherwise. */
void ember_request_choose_split (EmberRequest *self, const EmberProfile *profile);

/* NULL without a search, and for one that ember_request_check() refuses. */
EmberSearch *ember_request_dup_search (const EmberRequest *self);

/* Its visible range, cut to the profile. Unless it is given, a chart shows the query's range, and other views
 * all. */
EmberRange ember_request_get_visible (const EmberRequest *self, const EmberProfile *profile);

static inline gboolean
ember_range_is_set (EmberRange range)
{
  return range.start_ns >= 0;
}

static inline gboolean
ember_request_has_baseline (const EmberRequest *self)
{
  return self->base_files != NULL || ember_range_is_set (self->base_range) || self->base_threads != NULL
         || self->base_all_threads || self->base_rest;
}

static inline gboolean
ember_request_compares_calls (const EmberRequest *self)
{
  return self->slowest > 0 || ember_range_is_set (self->band);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRequest, ember_request_free)
