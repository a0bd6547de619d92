/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A table of the markers, the counters or the labels that a query meets, for both programs. Immutable. Fields
 * are for reading. */

#pragma once

#include "ember-analyzer.h"
#include "ember-search.h"

typedef enum
{
  EMBER_LIST_MARKER_NAMES,
  EMBER_LIST_MARKERS,
  EMBER_LIST_COUNTERS, /* those of one name and unit are one row */
  EMBER_LIST_COUNTER_VALUES,
  EMBER_LIST_LABELS, /* of calls and samples, each with the weight that has it */
  EMBER_N_LISTS
} EmberListKind;

/* Each kind of list fills in what its columns show. Texts belong to the profile. */
typedef struct
{
  long double total; /* or the one marker's length, or the one value */
  long double min;
  long double max;
  guint64 count;
  gint64 start_ns;   /* from the profile's start; of the longest, in a row for several markers */
  const char *name;  /* or a label's key */
  const char *value; /* of the label; for markers, of the one that the query splits by; else NULL */
  const char *unit;
  const EmberOwner *owner;
  const EmberLabels *labels;
  gboolean is_unfinished;
} EmberEventRow;

typedef enum
{
  EMBER_FIELD_NAME,
  EMBER_FIELD_VALUE,
  EMBER_FIELD_UNIT,
  EMBER_FIELD_OWNER,
  EMBER_FIELD_LABELS,
  EMBER_FIELD_START, /* this and all after it are numbers */
  EMBER_FIELD_COUNT,
  EMBER_FIELD_TOTAL,
  EMBER_FIELD_MIN,
  EMBER_FIELD_MAX,
  EMBER_FIELD_MEAN,
} EmberField;

typedef struct
{
  const char *id;
  const char *title; /* untranslated; NULL if only programs see it */
  EmberField field;
} EmberEventColumn;

typedef struct
{
  EmberListKind kind;
  const char *key;              /* only the labels of this key; may be NULL */
  const EmberSearch *search;    /* in names and labels; may be NULL */
  const EmberEventColumn *sort; /* NULL for the kind's usual one */
  gboolean reverse;             /* of the usual order: rising for texts and starts, else falling */
  guint max_rows;
} EmberEventListOptions;

typedef struct
{
  EmberListKind kind;
  EmberProfile *profile;
  const EmberMetric *metric; /* of the weights of labels */
  GArray *rows;              /* EmberEventRow */
  guint64 n_left_out;        /* beyond max_rows */
  const EmberEventColumn *sort;
  gboolean is_descending;
} EmberEventList;

/* Blocks. Markers and counters obey the query's range and threads. Markers are also chosen by its labels and
 * markers, or are the rest. */
EmberEventList *ember_event_list_new (EmberAnalyzer *analyzer, const EmberQuery *query,
                                      const EmberEventListOptions *options, EmberJob *job, GError **error);
void ember_event_list_free (EmberEventList *self);

static inline const EmberEventRow *
ember_event_list_get_row (const EmberEventList *self, guint index)
{
  return &g_array_index (self->rows, EmberEventRow, index);
}

/* They end in one without an id. */
const EmberEventColumn *ember_event_columns_get (EmberListKind kind);

/* An EMBER_ERROR_USAGE if there is none. */
const EmberEventColumn *ember_event_columns_find (EmberListKind kind, const char *id, GError **error);

static inline gboolean
ember_field_is_text (EmberField field)
{
  return field < EMBER_FIELD_START;
}

/* A cell for people; and for programs, where a number is exact. */
char *ember_event_list_format (const EmberEventList *self, const EmberEventRow *row, EmberField field);
char *ember_event_list_print (const EmberEventList *self, const EmberEventRow *row, EmberField field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberEventList, ember_event_list_free)
