/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a second profile from one that is finished: the same recording, with other rows. All that is not
 * rewritten is shared with the original. A limit that is passed fails the job. */

#pragma once

#include "ember-job.h"
#include "ember-profile.h"

typedef struct _EmberRewriter EmberRewriter;

EmberRewriter *ember_rewriter_new (EmberProfile *original, EmberJob *job);
void ember_rewriter_free (EmberRewriter *self);

/* The name of @frame does not count: it is @name, and so is that of its function. */
EmberFrameId ember_rewriter_add_named_frame (EmberRewriter *self, const EmberFrame *frame, const char *name);

/* A frame of the original as a borrowed one. */
EmberFrameId ember_rewriter_borrow_frame (EmberRewriter *self, EmberFrameId frame);

/* The stack stands for @source, which is one of the original's. */
EmberStackId ember_rewriter_add_stack (EmberRewriter *self, EmberStackId parent, EmberFrameId frame,
                                       EmberStackId source);
guint32 ember_rewriter_count_new_stacks (const EmberRewriter *self);

/* Each track of the original is kept, rewritten or, by neither, left out; in their order. */
void ember_rewriter_keep_track (EmberRewriter *self, const EmberTrack *track);
void ember_rewriter_begin_track (EmberRewriter *self, const EmberTrack *track);
void ember_rewriter_end_track (EmberRewriter *self);

/* Rows must keep the rules of the track's kind. A row takes its weights from @source_row of the old track, in
 * proportion to how much of that it covers; with EMBER_NO_ROW it weighs nothing but its length. */
void ember_rewriter_add_row (EmberRewriter *self, gint64 time_ns, EmberStackId stack, EmberState state,
                             EmberOp op, gsize source_row);

/* Gives the last row the labels of that row of the old track. */
void ember_rewriter_copy_labels (EmberRewriter *self, gsize source_row);

/* Takes these in the place of the original's. See EmberCounts. */
void ember_rewriter_take_counts (EmberRewriter *self, GArray *functions, GArray *edges);

/* Once. @caveat may be NULL. NULL if the job has failed. */
EmberProfile *ember_rewriter_finish (EmberRewriter *self, const char *caveat);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRewriter, ember_rewriter_free)
