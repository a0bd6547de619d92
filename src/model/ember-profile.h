/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A profile is everything that was loaded, in the one form that all formats share. It never changes and is
 * reference-counted, so threads share it without locks. All its text is valid UTF-8. */

#pragma once

#include "ember-events.h"

typedef guint32 EmberFrameId;

/* The frame of the empty stack. Its name is empty. */
#define EMBER_FRAME_NONE 0

typedef enum
{
  EMBER_CATEGORY_CODE,
  EMBER_CATEGORY_KERNEL,
  EMBER_CATEGORY_JIT,
  EMBER_CATEGORY_INLINED,
  EMBER_CATEGORY_GC,
  EMBER_CATEGORY_WAKER,
  EMBER_CATEGORY_NOT_CODE, /* no function: a separator, "(idle)", a thread at the root */
  EMBER_N_CATEGORIES
} EmberCategory;

/* A place in the code. Zero means unknown. A function is all the frames of one name and one home: the file
 * and first line that declare it, else the module. */
typedef struct
{
  EmberStringId name;
  EmberStringId file;
  EmberStringId module;
  guint32 first_line; /* where the function begins */
  guint32 line;       /* the line that was running */
  EmberCategory category;
  guint8 is_builtin;   /* part of the interpreter, and so without a file */
  guint8 is_stub;      /* a PLT entry, named after the function to which it leads */
  guint16 is_borrowed; /* a frame of the thread that was waited for, on top of the wait; no call */
} EmberFrame;

/* One of several functions that share a name. */
typedef struct
{
  EmberStringId name;
  EmberFrameId frame; /* one of its frames */
} EmberNamesake;

typedef struct
{
  EmberStackId parent;
  EmberFrameId frame;
  guint32 depth; /* 0 for the empty stack */
} EmberStack;

typedef enum
{
  EMBER_UNIT_NANOSECONDS,
  EMBER_UNIT_BYTES,
  EMBER_UNIT_COUNT,
} EmberUnit;

typedef enum
{
  EMBER_METRIC_STATES = 1 << 0,          /* the file tells which part was on the CPU and which off it */
  EMBER_METRIC_ON_CPU = 1 << 1,          /* all of it was on the CPU, by its nature */
  EMBER_METRIC_BASELINE = 1 << 2,        /* the "before" to which the file compares its first metric */
  EMBER_METRIC_UNITLESS = 1 << 3,        /* the file does not say what its numbers count */
  EMBER_METRIC_SUMS = 1 << 4,            /* a row on the timeline may stand for many samples */
  EMBER_METRIC_ESTIMATED_CALLS = 1 << 5, /* calls were pieced together from samples */
  EMBER_METRIC_COUNTED_CALLS = 1 << 6,   /* its EmberCounts tell how often each function was called */
} EmberMetricFlags;

typedef struct
{
  const char *name; /* as --metric takes it */
  EmberUnit unit;
  guint scale; /* weights are in units of 10^-scale */
  EmberMetricFlags flags;
  gboolean has_calls;
  guint states;      /* a bit for each EmberState that the rows of its tracks have */
  const char *event; /* what it counts, where its name leaves that open, such as "cycles"; or NULL */
  gint64 magnitude;  /* the sum of all its weights, without their signs */

  /* The mean weight of a sample, or 0 if that is unknown; and a bit for each state that is sampled. */
  double weight_per_sample;
  guint sampled_states;
} EmberMetric;

typedef struct
{
  const char *id;         /* the file's own; empty if the format has no threads */
  const char *name;       /* never empty */
  const char *alias;      /* what the program calls it, where the format fixes the name; or empty */
  const char *process_id; /* empty if unknown */
  const char *process_name;
  EmberFrameId frame; /* the names again, as the roots of a grouped graph */
  EmberFrameId process_frame;
  guint32 first_track; /* a thread's tracks are neighbours */
  guint32 n_tracks;    /* 0 if it has only events */
  gboolean is_twin;    /* see ember_builder_set_thread_twin() */
} EmberThread;

/* What people know it by. */
static inline const char *
ember_thread_get_title (const EmberThread *self)
{
  return *self->alias != '\0' ? self->alias : self->name;
}

typedef enum
{
  EMBER_FEATURE_STACKS = 1 << 0, /* without them there are no tracks, only EmberCounts */
  EMBER_FEATURE_TIMELINE = 1 << 1,
  EMBER_FEATURE_THREADS = 1 << 2,
  EMBER_FEATURE_CALLS = 1 << 3,
  EMBER_FEATURE_STATES = 1 << 4,
  EMBER_FEATURE_LINES = 1 << 5,
  EMBER_FEATURE_GRAFT = 1 << 6, /* some thread has both calls and samples */
  EMBER_FEATURE_LABELS = 1 << 7,
  EMBER_FEATURE_MARKERS = 1 << 8,
  EMBER_FEATURE_COUNTERS = 1 << 9,
  EMBER_FEATURE_FLOWS = 1 << 10,
  EMBER_FEATURE_WAKEUPS = 1 << 11,
} EmberFeature;

/* Totals that a file states outright, for the whole profile and one metric. Entries of one thing add up. */
typedef struct
{
  guint32 metric;
  EmberFrameId frame;
  gint64 self;
  gint64 total;
  guint64 calls; /* recursive ones too */
} EmberFunctionCount;

typedef struct
{
  guint32 metric;
  EmberFrameId caller;
  EmberFrameId callee;
  gint64 weight; /* the callee's total in these calls */
  guint64 calls;
} EmberEdgeCount;

typedef struct
{
  guint32 metric;
  EmberFrameId frame;
  EmberStringId file; /* where that is not the frame's, as in inlined code; else 0 */
  guint32 line;
  gint64 self;
  gint64 total;
} EmberLineCount;

typedef struct
{
  GArray *functions; /* EmberFunctionCount; only in a profile without stacks */
  GArray *edges;     /* EmberEdgeCount; likewise */
  GArray *lines;     /* EmberLineCount; used where frames carry no line */

  /* By metric: what one counted sample weighs, or 0 if the weights were measured. Such a metric needs no
   * lines of its own: they follow from those of the metric in which a sample weighs 1. */
  gint64 *weight_per_count;
} EmberCounts;

/* A line of the file's summary. */
typedef struct
{
  const char *id;    /* for programs, in snake_case */
  const char *label; /* translated */
  const char *value;
} EmberFact;

typedef enum
{
  EMBER_REPAIR_NEVER_ENTERED, /* calls that were already running when the recording began */
  EMBER_REPAIR_NEVER_LEFT,    /* calls still open at its end */
  EMBER_REPAIR_TIME_RAISED,   /* events whose time went backwards */
  EMBER_REPAIR_DROPPED,       /* events that matched nothing */
  EMBER_N_REPAIRS
} EmberRepair;

typedef struct _EmberProfile EmberProfile;

struct _EmberProfile
{
  EmberFeature features;
  gboolean is_damaged; /* part of the recording is missing; a warning says how */

  /* The first and the last instant, if there is a timeline. Users count time from start_ns. Markers and
   * counters may begin before that; they can make the timeline longer than the tracks. */
  gint64 start_ns;
  gint64 end_ns;
  gint64 tracks_end_ns;

  const EmberStrings *strings;
  const EmberFrame *frames;
  guint32 n_frames;

  /* By frame: the unique name of its function. That is its own name, unless it has namesakes: then it is a
   * name such as "load (db.py)". Those are the last strings of a loaded profile, and namesakes of one name
   * are neighbours. */
  const EmberStringId *functions;
  EmberStringId first_unique_name;
  GArray *namesakes; /* EmberNamesake, by unique name from the first */
  const EmberStack *stacks;
  guint32 n_stacks;
  const EmberMetric *metrics; /* the first is the default */
  guint32 n_metrics;
  const EmberThread *threads;
  guint32 n_threads;
  const EmberTrack *tracks;
  guint32 n_tracks;
  guint64 n_rows; /* of all tracks */
  EmberCounts counts;
  EmberEvents events;
  const char *suggested_split; /* the key of the label that tells its calls apart, or NULL */

  const char *format_id; /* as --input-format takes it; several are joined by "+" */
  const char *format_label;
  GPtrArray *inputs;          /* char *: the names of what was opened */
  GArray *facts;              /* EmberFact */
  GPtrArray *warnings;        /* char *: whole translated sentences */
  const char *main_warning;   /* the first that may concern 5% of the file or more, or NULL */
  GPtrArray *missing_modules; /* char *: programs and libraries whose addresses stayed bare */
  guint64 repairs[EMBER_N_REPAIRS];

  /* Only in a profile that ember-rewriter.h made from another. All strings, frames, stacks and threads of
   * that one keep their ids, and new ones follow them. */
  EmberProfile *original;
  const EmberStackId *original_stacks; /* by new stack, from the first: the one that it stands for */
  const char *caveat;                  /* a translated sentence on how it is inexact, or NULL */
};

EmberProfile *ember_profile_ref (EmberProfile *self);
void ember_profile_unref (EmberProfile *self);

/* EMBER_NONE if there is none. */
guint32 ember_profile_find_metric (const EmberProfile *self, const char *name);
EmberStringId ember_profile_find_string (const EmberProfile *self, const char *text);

/* Works something out from a profile. Returns an atomic rc box that owns nothing else. */
typedef gpointer (*EmberDeriveFunc) (const EmberProfile *profile, gconstpointer data);

/* What @derive makes of the profile and @data, which @key must describe fully. The first function keeps it as
 * long as the profile lives. The second keeps only the last few, and returns a reference. Thread-safe. */
gconstpointer ember_profile_get_derived (const EmberProfile *self, const char *key, EmberDeriveFunc derive,
                                         gconstpointer data);
gpointer ember_profile_dup_derived (const EmberProfile *self, const char *key, EmberDeriveFunc derive,
                                    gconstpointer data);

/* How to record so that the profile has @feature next time, or NULL. */
const char *ember_profile_get_advice (const EmberProfile *self, EmberFeature feature);

/* Returns FALSE, with an EMBER_ERROR_USAGE that gives @reason and then that advice. */
gboolean ember_profile_fail_lacking (const EmberProfile *self, EmberFeature feature, const char *reason,
                                     GError **error);

/* The thread's track of that kind, or NULL; of several, the first. */
const EmberTrack *ember_profile_find_track (const EmberProfile *self, guint32 thread, EmberTrackKind kind);

static inline gboolean
ember_profile_has (const EmberProfile *self, EmberFeature feature)
{
  return (self->features & feature) != 0;
}

static inline const char *
ember_profile_get_string (const EmberProfile *self, EmberStringId id)
{
  return ember_strings_get (self->strings, id);
}

static inline const char *
ember_profile_get_frame_name (const EmberProfile *self, EmberFrameId frame)
{
  return ember_strings_get (self->strings, self->frames[frame].name);
}

static inline const char *
ember_profile_get_function_name (const EmberProfile *self, EmberFrameId frame)
{
  return ember_strings_get (self->strings, self->functions[frame]);
}

static inline gboolean
ember_profile_is_unique_name (const EmberProfile *self, EmberStringId name)
{
  return name >= self->first_unique_name && name - self->first_unique_name < self->namesakes->len;
}

/* "load" for "load (db.py)". Any other id is returned as it is. */
static inline EmberStringId
ember_profile_get_bare_name (const EmberProfile *self, EmberStringId name)
{
  return ember_profile_is_unique_name (self, name)
             ? g_array_index (self->namesakes, EmberNamesake, name - self->first_unique_name).name
             : name;
}

/* The stack of the original for which a stack of a rewritten profile stands. */
static inline EmberStackId
ember_profile_get_original_stack (const EmberProfile *self, EmberStackId stack)
{
  return stack < self->original->n_stacks ? stack : self->original_stacks[stack - self->original->n_stacks];
}

/* @stack without its borrowed frames. */
static inline EmberStackId
ember_profile_get_own_stack (const EmberProfile *self, EmberStackId stack)
{
  while (self->frames[self->stacks[stack].frame].is_borrowed)
    stack = self->stacks[stack].parent;
  return stack;
}

/* The loaded profile from which it was rewritten, or itself. */
const EmberProfile *ember_profile_get_loaded (const EmberProfile *self);

/* Whether all string ids of @other mean the same in @self. */
gboolean ember_profile_has_names_of (const EmberProfile *self, const EmberProfile *other);

/* Whether @name is that of several functions. */
gboolean ember_profile_is_shared_name (const EmberProfile *self, const char *name);

/* Words for programs ("ns", "kernel", "never_entered"), and translated ones for people. */
const char *ember_unit_get_id (EmberUnit unit);
const char *ember_metric_get_label (const EmberMetric *metric);
const char *ember_category_get_id (EmberCategory category);
const char *ember_category_get_label (EmberCategory category);
const char *ember_repair_get_id (EmberRepair repair);
const char *ember_repair_get_label (EmberRepair repair);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberProfile, ember_profile_unref)
