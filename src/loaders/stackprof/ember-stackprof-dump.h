/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One StackProf dump, checked, with its frame ids turned into indices. Everything keeps the file's order, no
 * count is negative, and all the counts together fit into EMBER_MAX_MAGNITUDE. */

#pragma once

#include "ember-error.h"
#include "ember-numbers.h"
#include "ember-ruby.h"

typedef struct
{
  guint32 callee;
  gint64 count; /* of every level of a recursion */
} EmberStackprofEdge;

typedef struct
{
  gint64 number;
  gint64 total; /* of every level of a recursion */
  gint64 self;
} EmberStackprofLine;

typedef struct
{
  const EmberRubyValue *id; /* an integer, or text */
  const EmberRubyValue *hash;
  const char *name; /* not always valid UTF-8; within a dump, equal text is one pointer */
  const char *file;
  gint64 line; /* 0 if unknown */
  gint64 total;
  gint64 self;
  GArray *edges;     /* EmberStackprofEdge, or NULL */
  GArray *lines;     /* EmberStackprofLine, or NULL */
  gboolean is_whole; /* none of its values is malformed or lost */
} EmberStackprofFrame;

/* Consecutive samples of one stack. */
typedef struct
{
  const guint32 *frames; /* the root first */
  const gint64 *lines;   /* one for each of them; NULL unless the dump `has_raw_lines` */
  guint32 depth;
  gint64 repeats;
  gboolean is_broken; /* its frames are not there, or do not call each other; only in a dump with a `flaw` */
} EmberStackprofRun;

typedef struct
{
  EmberRubyDocument *document;
  const EmberRubyValue *root;
  guint64 marshal_size; /* of the data in the file; 0 unless that is Marshal */
  GPtrArray *warnings;  /* char * */
  gboolean is_cut;
  gboolean is_mended;         /* its file is malformed JSON */
  gboolean lacks_later_dumps; /* they follow it in its file, but cannot be read */

  /* Values that make no sense are taken as absent. Then ids and hashes may be wrong or NULL. */
  GError *flaw; /* about the first of them, or NULL */
  guint64 n_flaws;

  double version;
  const char *mode;
  gint64 interval; /* 0 if there is none */
  gint64 samples;
  gint64 gc_samples;
  gint64 missed_samples;
  GArray *frames; /* EmberStackprofFrame */

  GArray *runs; /* EmberStackprofRun in time order; NULL if recorded without `raw` */
  gint64 n_raw_samples;
  gboolean has_raw_lines;
  const gint64 *timestamps_us; /* one for each raw sample, or NULL */
  const gint64 *deltas_us;     /* likewise; see ember_stackprof_dump_get_delta() */
  int delta_sign;              /* that of most deltas; 0 if they are all zero, or absent */

  /*< private >*/
  EmberBuffer run_frames;
} EmberStackprofDump;

/* Takes @document. A dump with flaws is refused only if none of its samples is left. */
EmberStackprofDump *ember_stackprof_dump_new (EmberRubyDocument *document, gboolean is_mended,
                                              GError **error);
void ember_stackprof_dump_free (EmberStackprofDump *self);

/* NULL unless they are there in full. */
const EmberRubyValue *ember_stackprof_find_frames (const EmberRubyDocument *document);

static inline const EmberStackprofFrame *
ember_stackprof_dump_get_frame (const EmberStackprofDump *self, guint index)
{
  return &g_array_index (self->frames, EmberStackprofFrame, index);
}

/* The microseconds since the sample before. The gem once wrote them all with the wrong sign. */
static inline gint64
ember_stackprof_dump_get_delta (const EmberStackprofDump *self, gsize sample)
{
  return self->delta_sign != 0
             ? MAX (ember_saturating_multiply (self->deltas_us[sample], self->delta_sign), 0)
             : 0;
}

/* Of an array that may be NULL. */
static inline guint
ember_stackprof_count (const GArray *array)
{
  return array != NULL ? array->len : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStackprofDump, ember_stackprof_dump_free)
