/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stretch of `perf script` text, reduced to records. It shares nothing, so that the parts of a file can
 * be read in parallel. A recording repeats the same few lines, so each is parsed only once. */

#pragma once

#include "ember-label-writer.h"
#include "ember-perf-line.h"
#include "ember-reader.h"
#include "ember-strings.h"
#include "ember-trie.h"

typedef struct
{
  EmberPerfBatch batch; /* in the file's order; the stack of a record is a node of `stacks` */
  EmberLabelWriter *labels;
  EmberStrings *frame_lines;
  EmberStrings *source_lines;
  EmberTrie stacks;  /* a key is a frame line, with its source line in the high half */
  GString *comments; /* those above the first record */
  guint64 n_lines;
  guint64 n_unread_frames; /* lines within a call chain that are no frames */
  guint64 n_stray_frames;  /* frames that follow no header */
  guint64 n_other_lines;   /* between samples */
  guint64 cut_offset;      /* where a sample begins that the end of the file cuts short; or G_MAXUINT64 */
} EmberPerfPart;

EmberPerfPart *ember_perf_part_new (EmberBuilder *builder);
void ember_perf_part_free (EmberPerfPart *self);

/* Reads the records whose headers begin before @end_offset. @reader is at the start of a line, and its own
 * offsets count from @base_offset. */
void ember_perf_part_read (EmberPerfPart *self, EmberReader *reader, guint64 base_offset, guint64 end_offset);

/* Whether all names that it has read are valid UTF-8. */
gboolean ember_perf_part_is_utf8 (const EmberPerfPart *self);
