/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sums the costs of a callgrind file by function, line and edge. A file may give each of them many times. */

#pragma once

#include "ember-callgrind-header.h"
#include "ember-trie.h"

/* Rows of sums that a pair of keys finds. A row's id is a node of the trie that is no child of its root. */
typedef struct
{
  EmberTrie keys;
  EmberBuffer rows; /* EmberCallgrindRow */
  EmberBuffer sums; /* EmberCallgrindSums */
  gsize n_sums;
  guint n_events;
} EmberCallgrindTable;

typedef struct
{
  gint64 self;
  gint64 total;  /* at the outermost level of a recursion */
  gint64 deeper; /* a line's total at the other levels */
  gint64 called; /* the cost of the calls to a function */
} EmberCallgrindSums;

/* A function's keys are its module and file, then its name. A line's are its function, then its file and
 * number. An edge's are its caller and its callee. */
typedef struct
{
  guint64 calls;      /* to a function, or along an edge */
  gboolean is_listed; /* a function has costs of its own, and is not only called */
  gboolean is_called;
  gboolean recurses; /* a line calls into a deeper level of a recursion */
  gboolean is_outer; /* an edge joins the outermost levels of two functions */

  /* What Emberline's export says of a function in comments. */
  gboolean has_stated_total;
  gint64 stated_total;
  guint64 stated_calls;
  EmberStringId stated_name;
  guint32 stated_line;
  gboolean is_stub;

  /* In the table's sums. The events after the last that has a cost take no room. */
  guint32 n_sums;
  gsize first_sum;
} EmberCallgrindRow;

typedef struct
{
  EmberCallgrindTable functions;
  EmberCallgrindTable lines;
  EmberCallgrindTable edges;
  gboolean has_stated_calls;
  gboolean has_levels;
} EmberCallgrindCosts;

/* The name of the caller that Emberline's export makes up for functions that are both roots and callees. */
#define EMBER_CALLGRIND_NO_FUNCTION EMBER_NONE

/* A function at one level. callgrind writes "fib'2" for the levels of a recursion below the first. */
typedef struct
{
  guint32 function;
  gboolean is_deeper;
} EmberCallgrindLevel;

/* Where a cost arose. */
typedef struct
{
  EmberCallgrindLevel level;
  EmberStringId file;
  guint32 line;
} EmberCallgrindPlace;

EmberCallgrindCosts *ember_callgrind_costs_new (guint n_events);
void ember_callgrind_costs_free (EmberCallgrindCosts *self);

guint32 ember_callgrind_costs_ensure_function (EmberCallgrindCosts *self, EmberStringId module,
                                               EmberStringId file, EmberStringId name);

/* @costs has one for each event. */
void ember_callgrind_costs_add_own (EmberCallgrindCosts *self, const EmberCallgrindPlace *place,
                                    const gint64 *costs);
void ember_callgrind_costs_add_call (EmberCallgrindCosts *self, const EmberCallgrindPlace *place,
                                     EmberCallgrindLevel callee, guint64 calls, const gint64 *costs);

/* Valid until a row is added to the table. */
static inline EmberCallgrindRow *
ember_callgrind_table_get (const EmberCallgrindTable *self, guint32 id)
{
  return (EmberCallgrindRow *) self->rows.data + id;
}

static inline EmberCallgrindSums
ember_callgrind_table_get_sums (const EmberCallgrindTable *self, guint32 id, guint event)
{
  const EmberCallgrindRow *row = ember_callgrind_table_get (self, id);

  return event < row->n_sums ? ((const EmberCallgrindSums *) self->sums.data)[row->first_sum + event]
                             : (EmberCallgrindSums){ 0 };
}

static inline gboolean
ember_callgrind_table_is_row (const EmberCallgrindTable *self, guint32 id)
{
  return self->keys.nodes[id].parent != 0;
}

static inline guint64
ember_callgrind_table_get_first_key (const EmberCallgrindTable *self, guint32 id)
{
  return self->keys.nodes[self->keys.nodes[id].parent].key;
}

static inline guint64
ember_callgrind_table_get_second_key (const EmberCallgrindTable *self, guint32 id)
{
  return self->keys.nodes[id].key;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCallgrindCosts, ember_callgrind_costs_free)
