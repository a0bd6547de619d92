/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A query is the question: where did the time go, in this range, on these threads? It names things as the
 * user does, so one query fits several profiles: a reloaded file, or both sides of a comparison. */

#pragma once

#include "ember-limits.h"
#include "ember-profile.h"

/* Half-open, in nanoseconds from the profile's start_ns, as are all times that analysis takes and gives. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
} EmberRange;

#define EMBER_RANGE_OPEN_END G_MAXINT64
#define EMBER_RANGE_ALL ((EmberRange){ 0, EMBER_RANGE_OPEN_END })

typedef enum
{
  EMBER_CPU_ANY,
  EMBER_CPU_ON,
  EMBER_CPU_OFF,
} EmberCpuFilter;

/* What stands at the root of the graph. Threads, or processes, of one name are one group. */
typedef enum
{
  EMBER_GROUP_ALL,
  EMBER_GROUP_PROCESS,
  EMBER_GROUP_THREAD,
} EmberGrouping;

/* What makes two frames the same node and the same row. */
typedef enum
{
  EMBER_BY_FUNCTION,
  EMBER_BY_FILE,
  EMBER_BY_MODULE,
  EMBER_BY_NAME,  /* functions that share a name are one */
  EMBER_BY_FRAME, /* nothing is merged, so each node keeps its file and line; nodes are named after functions
                   */
} EmberBy;

/* A pattern matches the name that it spells out, and whatever it matches as an unanchored regular
 * expression. */
typedef enum
{
  EMBER_FILTER_FOCUS,              /* a name, or a pattern for all of one: its outermost calls become roots */
  EMBER_FILTER_FOCUS_PATH,         /* a path as ember_path_join() writes it: only that subtree is kept */
  EMBER_FILTER_HIDE,               /* a pattern: those frames go, and their time goes to their callers */
  EMBER_FILTER_HIDE_MODULE,        /* the same, with a pattern for the frame's module */
  EMBER_FILTER_DROP,               /* a pattern: stacks that contain it go, with their time */
  EMBER_FILTER_COLLAPSE_RECURSION, /* no argument: a function already on the stack is returned to */
} EmberFilterKind;

typedef struct
{
  EmberFilterKind kind;
  char *argument;
} EmberFilter;

typedef struct
{
  EmberRange range;
  GStrv threads; /* ids, names, or "#N" for the Nth from 1; NULL for all */
  char *metric;  /* NULL for the profile's default */
  EmberCpuFilter cpu;
  EmberGrouping grouping;
  EmberBy by;
  gboolean bottom_up;
  gboolean graft;  /* each sampled stack hangs under the instrumented call that was running */
  GArray *filters; /* EmberFilter, applied in order */

  /* See docs/labels-and-markers.md and docs/waits.md. */
  GStrv labels;          /* "KEY=VALUE": only the calls and samples that have them */
  GStrv markers;         /* only the time that markers of these names cover */
  gboolean takes_rest;   /* what those two leave out, instead */
  gboolean follow_waits; /* on top of each wait stands what the thread that ended it was doing */
  char *split_by;        /* the key of a label, or NULL */

  /* Any profile takes these; they do nothing where they cannot apply. See docs/idle-and-own-code.md. */
  gboolean hide_idle;      /* waiting for work is left out */
  GStrv idle_patterns;     /* waits in and under these functions are idle too */
  gboolean hide_scheduler; /* a wait goes to the code that waited, without the kernel's frames above it */
  gboolean own_code;       /* each run of frames that are not the user's own is folded into its first */
  GStrv own_patterns;      /* functions, files and modules that are the user's own, whatever the rules say */
  GStrv library_patterns;  /* and those that are not */
} EmberQuery;

EmberQuery *ember_query_new (void);
EmberQuery *ember_query_copy (const EmberQuery *self);
void ember_query_free (EmberQuery *self);
gboolean ember_query_equal (const EmberQuery *a, const EmberQuery *b);

void ember_query_set_metric (EmberQuery *self, const char *metric);
void ember_query_set_threads (EmberQuery *self, const char *const *threads);

void ember_query_add_filter (EmberQuery *self, EmberFilterKind kind, const char *argument);

/* Turns a query about calls into one about the samples under them. */
void ember_query_ask_for_samples (EmberQuery *self);

/* Lists of EmberFilter, such as a query's. */
GArray *ember_filters_new (void);
void ember_filters_add (GArray *filters, EmberFilterKind kind, const char *argument);
void ember_filters_add_all (GArray *filters, const GArray *others);
gboolean ember_filters_equal (const GArray *a, const GArray *b);

/* Whether @profile can answer. If not, an EMBER_ERROR_USAGE says what it has instead. */
gboolean ember_query_check (const EmberQuery *self, const EmberProfile *profile, GError **error);

/* Whether some label has @key, unless that is NULL. A query can name one that none has. */
gboolean ember_query_check_label_key (const char *key, const EmberProfile *profile, GError **error);

/* Takes out what @profile cannot answer, such as the threads of an earlier run. */
void ember_query_fit (EmberQuery *self, const EmberProfile *profile);

/* The metric's index, or EMBER_NONE. */
guint32 ember_query_find_metric (const EmberQuery *self, const EmberProfile *profile);

/* For each of the profile's threads, whether it is chosen. Free it with g_free(). */
guint8 *ember_query_choose_threads (const EmberQuery *self, const EmberProfile *profile);

/* The first of the query's threads that the profile lacks, or NULL. */
const char *ember_query_find_unknown_thread (const EmberQuery *self, const EmberProfile *profile);

/* Chooses exactly these threads, by id where that is unambiguous. None means all. */
void ember_query_set_chosen_threads (EmberQuery *self, const EmberProfile *profile, const guint8 *chosen);

/* A short translated description, such as "Hide malloc". */
char *ember_filter_describe (const EmberFilter *self);

/* The same for the query's label, or marker, of that index. */
char *ember_query_describe_label (const EmberQuery *self, guint index);
char *ember_query_describe_marker (const EmberQuery *self, guint index);

/* The pattern that matches @name and nothing else; and the reverse, which is NULL for any other pattern. */
char *ember_pattern_for_name (const char *name);
char *ember_pattern_dup_name (const char *pattern);

/* The pattern for what a search finds: anywhere in a name, or for a filter that matches all of one. */
char *ember_pattern_for_search (const char *text, gboolean is_regex, gboolean is_whole);

/* A text that is the same only for equal lists of patterns. */
char *ember_patterns_dup_key (GStrv patterns);

/* Function names from the root, joined by ";". A ";" or "\" in a name gets a "\" before it. */
char *ember_path_join (const char *const *names);
GStrv ember_path_split (const char *path);

/* Whether labels or markers narrow it to a part of the time. */
static inline gboolean
ember_query_keeps_part (const EmberQuery *self)
{
  return self->labels != NULL || self->markers != NULL;
}

/* Whether two choices of the profile's threads are the same. Either may be NULL. */
static inline gboolean
ember_query_chosen_equal (const guint8 *a, const guint8 *b, const EmberProfile *profile)
{
  return a == NULL || b == NULL ? a == b : memcmp (a, b, profile->n_threads) == 0;
}

static inline gboolean
ember_by_names_functions (EmberBy by)
{
  return by != EMBER_BY_FILE && by != EMBER_BY_MODULE;
}

static inline gboolean
ember_range_is_all (EmberRange self)
{
  return self.start_ns <= 0 && self.end_ns == EMBER_RANGE_OPEN_END;
}

static inline gboolean
ember_range_equal (EmberRange a, EmberRange b)
{
  return a.start_ns == b.start_ns && a.end_ns == b.end_ns;
}

/* @self, cut to the profile's duration. */
static inline EmberRange
ember_range_clamp (EmberRange self, const EmberProfile *profile)
{
  gint64 duration_ns = profile->end_ns - profile->start_ns;

  return (EmberRange){ CLAMP (self.start_ns, 0, duration_ns), CLAMP (self.end_ns, 0, duration_ns) };
}

static inline EmberRange
ember_marker_get_range (const EmberMarker *self, const EmberProfile *profile)
{
  return (EmberRange){ self->start_ns - profile->start_ns, self->end_ns - profile->start_ns };
}

/* The same stretch on the clock of the tracks. All of the time includes what precedes the profile's start. */
static inline EmberRange
ember_range_to_clock (EmberRange self, const EmberProfile *profile)
{
  if (ember_range_is_all (self))
    return (EmberRange){ G_MININT64, G_MAXINT64 };
  return (EmberRange){ profile->start_ns + MIN (self.start_ns, EMBER_MAX_MAGNITUDE + 1),
                       profile->start_ns + MIN (self.end_ns, EMBER_MAX_MAGNITUDE + 1) };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberQuery, ember_query_free)
