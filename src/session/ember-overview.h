/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Overview: a handful of facts about a result, each of which leads somewhere. It says nothing rather than
 * something trivial, and never takes idle time for a wait, whatever the query hides. */

#pragma once

#include "ember-result.h"

typedef enum
{
  EMBER_FINDING_NOTABLE,    /* markers that people record a trace for, such as an app's start */
  EMBER_FINDING_TASK,       /* one piece of work that keeps an event loop or a pool's thread for long */
  EMBER_FINDING_CPU,        /* where most running time goes */
  EMBER_FINDING_TIME,       /* the same, in a file that cannot tell running from waiting */
  EMBER_FINDING_WEIGHT,     /* the same, in a metric that is not of time */
  EMBER_FINDING_WAIT,       /* a lock, a disk, a reply or a sleep inside real work */
  EMBER_FINDING_SPLIT,      /* the heaviest value of the label that the view is split by */
  EMBER_FINDING_SAMPLED,    /* what the samples say, in a view of the calls beside them */
  EMBER_FINDING_AWAITED,    /* the thread and the function that others waited for most */
  EMBER_FINDING_MARKER,     /* a marker that lasts far longer than the others of its name */
  EMBER_FINDING_OUTLIERS,   /* a function whose slow calls stand out */
  EMBER_FINDING_CONTENTION, /* threads were ready to run, and had no CPU */
  EMBER_FINDING_UNRELIABLE, /* a flaw of the recording */
  EMBER_FINDING_THREADS,    /* why the total exceeds the elapsed time */
  EMBER_FINDING_CHANGE,     /* a comparison's headline; it comes first */
  EMBER_FINDING_LABEL,      /* one that the compared calls share */
  EMBER_FINDING_GREW,
  EMBER_FINDING_SHRANK,
  EMBER_N_FINDING_KINDS
} EmberFindingKind;

typedef enum
{
  EMBER_LINK_SUMMARY,    /* the file's summary */
  EMBER_LINK_FUNCTION,   /* the named function, selected */
  EMBER_LINK_SLOW_CALLS, /* its slowest calls, compared with its others */
  EMBER_LINK_WAITS,      /* the graph with waits followed, and the named function selected */
  EMBER_LINK_SAMPLES,    /* the samples under the calls, likewise */
  EMBER_LINK_SPLIT,      /* the graph split by the label that the finding is named after, likewise */
  EMBER_LINK_RANGE,
  EMBER_LINK_MARKER, /* only the time of the markers which the finding is named after */
  EMBER_LINK_LABEL,  /* only the calls that have the label which the finding is named after */
} EmberLinkKind;

typedef struct
{
  EmberLinkKind kind;
  double slowest; /* the share of the calls that is compared */

  gboolean hides_idle; /* the calls were measured without idle time that is in them */
  EmberRange range;    /* to select; or, along with markers, to zoom to unless it is empty */
  gsize key_length;    /* of the key in the name KEY=VALUE */
  GStrv threads;       /* to choose along with the markers; or NULL */
} EmberLink;

/* Texts are translated, and hold names from the file: they are never markup. */
typedef struct
{
  EmberFindingKind kind;
  char *name;   /* a function's unique name, or a marker's or a label's; or NULL */
  double value; /* in whole units; negative for what shrank */
  EmberUnit unit;
  double share; /* from 0 to 1: of the view's total, of its CPU time, or of all changes. 0 if it has none */
  char *figure; /* short, such as "31%" or "1.2 s" */
  char *text;   /* one sentence, which makes sense without the rest */
  char *detail; /* what that adds to name and figure, perhaps nothing; NULL to show all of it */
  const char *heading; /* where that of its kind would mislead; else NULL */
  EmberLink link;
} EmberFinding;

/* An array of EmberFinding that frees them, the most important first. It can be empty. Blocks; @quick leaves
 * out what reads all rows, so that it costs at most one more query. */
GArray *ember_overview_new (const EmberResult *result, gboolean quick, EmberJob *job, GError **error);

/* Whether its name, if it has one, is to be found in the graph and the table. */
static inline gboolean
ember_finding_names_function (const EmberFinding *self)
{
  return self->kind != EMBER_FINDING_NOTABLE && self->kind != EMBER_FINDING_MARKER
         && self->kind != EMBER_FINDING_LABEL;
}

/* Edits @request to where the finding leads. FALSE, and no change, if that is the file's summary. */
gboolean ember_finding_follow (const EmberFinding *self, EmberRequest *request);

/* A word for programs ("cpu"), and a translated heading for people ("Most CPU"). */
const char *ember_finding_kind_get_id (EmberFindingKind kind);
const char *ember_finding_get_heading (const EmberFinding *self);
