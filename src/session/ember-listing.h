/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lines that a table shows for a result: its functions, or the open part of its call tree; filtered by
 * the search, and sorted. Immutable. Fields are for reading. */

#pragma once

#include "ember-result.h"

/* Begin with ember_request_get_listing_options(). */
typedef struct
{
  /* If it is NONE, or the table lacks it: self for functions and total for a tree, or their change. */
  EmberColumn sort;
  gboolean reverse;
  guint max_lines;

  gboolean is_tree;
  GHashTable *folds;     /* see ember_folds_new(); NULL opens all branches */
  guint max_depth;       /* 0 for all */
  double min_share;      /* of the whole, for a branch's total */
  gboolean without_rows; /* the table stays empty; see ember_listing_dup_rows() */
} EmberListingOptions;

typedef struct
{
  guint32 node;        /* of the result's drawn graph */
  guint32 parent_line; /* EMBER_NONE at depth 1 */
  guint64 key;         /* stands for its path in any graph */
  gboolean has_children;
  gboolean is_open;
} EmberBranch;

typedef struct
{
  EmberResult *result;
  EmberTable *table;
  guint n_lines;
  guint n_left_out; /* beyond max_lines */
  GArray *branches; /* EmberBranch, by line; NULL for functions */
  EmberColumn sort;
  gboolean is_descending;
  long double largest_change[2]; /* of self, and of the total, in all of the result */

  /*< private >*/
  guint32 *rows;
} EmberListing;

EmberListingOptions ember_request_get_listing_options (const EmberRequest *request);

/* Blocks. */
EmberListing *ember_listing_new (const EmberResult *result, const EmberListingOptions *options);
void ember_listing_free (EmberListing *self);

/* A table of some lines of a tree. A row is many times larger than a branch, so a long tree is best written
 * piece by piece. */
EmberTable *ember_listing_dup_rows (const EmberListing *self, guint first, guint count);

/* Whether text and web pages show @column: details are left out, and so is what a comparison does not
 * compare, unless the lines are sorted by it. */
gboolean ember_listing_shows_column (const EmberListing *self, EmberColumn column);

/* An EMBER_ERROR_USAGE if the table lacks the column that @options sort by. */
gboolean ember_listing_check (const EmberListing *self, const EmberListingOptions *options, GError **error);

/* The line of that path in a tree, else the first of that name; or EMBER_NONE. @path may be NULL. */
guint32 ember_listing_find (const EmberListing *self, const char *name, const char *const *path);

/* The path that a line stands for. For a function that is its widest node within its group, or NULL. */
GStrv ember_listing_dup_path (const EmberListing *self, guint line);

/* The branches that the user has opened or closed. The others are open if they are heavy. */
GHashTable *ember_folds_new (void);
GHashTable *ember_folds_copy (GHashTable *folds);
void ember_folds_set (GHashTable *folds, guint64 key, gboolean is_open);
void ember_folds_reveal (GHashTable *folds, const char *const *path);

static inline guint32
ember_listing_get_row (const EmberListing *self, guint line)
{
  return self->rows != NULL ? self->rows[line] : line;
}

static inline const EmberBranch *
ember_listing_get_branch (const EmberListing *self, guint line)
{
  return self->branches != NULL ? &g_array_index (self->branches, EmberBranch, line) : NULL;
}

/* From 1. */
static inline guint32
ember_listing_get_depth (const EmberListing *self, guint line)
{
  return self->branches != NULL
             ? self->result->drawn->nodes[ember_listing_get_branch (self, line)->node].depth
             : 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberListing, ember_listing_free)
