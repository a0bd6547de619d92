/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What each thread did over time, at any zoom: the data behind the timeline and the flame chart. Unless said
 * otherwise the cost follows the pixels, not the events, so these run while drawing.
 *
 * A thread is shown by its calls. If it has none it is shown by its spans and samples, and a sample lasts for
 * the time that it stands for, or until the next. Immutable and reference-counted. */

#pragma once

#include "ember-idle.h"
#include "ember-job.h"
#include "ember-search.h"

typedef struct _EmberTimeIndex EmberTimeIndex;

/* A frame for as long as it stays on the stack. */
typedef struct
{
  guint32 thread;
  EmberStackId stack; /* it is the top frame of this stack of the index; its depth is the box's row, from 1 */
  EmberRange range;
  gboolean is_many; /* several calls too short to tell apart, found at these pixels */
} EmberBox;

/* What a timeline leaves blank under @query; NULL if nothing. */
EmberIdle *ember_time_index_dup_idle (const EmberProfile *profile, const EmberQuery *query);

/* Reads all rows. The profile must have a timeline. Activity leaves out @idle, which may be NULL. NULL if the
 * job fails. */
EmberTimeIndex *ember_time_index_new (EmberProfile *profile, EmberIdle *idle, EmberJob *job);
const EmberIdle *ember_time_index_get_idle (const EmberTimeIndex *self);

/* The index of a flame chart: its stacks are what the filters of @query leave, and a frame that neighbouring
 * samples and waits share is one box. States stay as recorded. It may read all rows. NULL if the job fails.
 */
EmberTimeIndex *ember_time_index_new_for_chart (EmberTimeIndex *recorded, const EmberQuery *query,
                                                EmberJob *job);

/* All of @query that such an index depends on. */
EmberQuery *ember_time_index_dup_chart_query (const EmberQuery *query);

EmberTimeIndex *ember_time_index_ref (EmberTimeIndex *self);
void ember_time_index_unref (EmberTimeIndex *self);
EmberProfile *ember_time_index_get_profile (const EmberTimeIndex *self);

/* What its boxes refer to. Only in an index of the recording itself are these the profile's stacks. */
const EmberStack *ember_time_index_get_stacks (const EmberTimeIndex *self);
gsize ember_time_index_get_size (const EmberTimeIndex *self);

/* All threads, those with the most time on the CPU first; or with the most time that is not idle, if that is
 * left out. */
const guint32 *ember_time_index_get_busiest (const EmberTimeIndex *self);
guint32 ember_time_index_get_max_depth (const EmberTimeIndex *self, guint32 thread);

/* Cuts @range, which must be finite, into @n_bins equal parts, and gives for each the nanoseconds that the
 * thread spent in each state with a stack. Samples beside spans can add up to a little more than the part. */
void ember_time_index_get_activity (const EmberTimeIndex *self, guint32 thread, EmberRange range,
                                    guint n_bins, EmberWeight *bins);

/* Quicker where rows are dense, but each part may begin and end up to half a part early. */
void ember_time_index_get_rough_activity (const EmberTimeIndex *self, guint32 thread, EmberRange range,
                                          guint n_bins, EmberWeight *bins);

/* The activity in all of the recording. */
const EmberWeight *ember_time_index_get_total (const EmberTimeIndex *self, guint32 thread);

typedef struct
{
  const guint32 *threads;
  guint32 n_threads;
  EmberRange range;
  guint n_bins;
  gint64 *running_ns; /* by bin */
  guint32 *leaders;   /* by bin: the thread that ran most, or of very many any that ran; else EMBER_NONE */
} EmberRunningRequest;

/* Gives for each such part the nanoseconds in which the threads were not known to be off the CPU. The first
 * call for a set of very many threads reads their rows. */
void ember_time_index_sum_running (const EmberTimeIndex *self, const EmberRunningRequest *request,
                                   EmberJob *job);

/* For each such part, the recorded stack whose top frame is the innermost that has most of the running time
 * around there; or the empty stack. @threads has the thread to look at in each part, or EMBER_NONE. */
void ember_time_index_get_phases (const EmberTimeIndex *self, const guint32 *threads, EmberRange range,
                                  guint n_bins, EmberStackId *phases);

/* Appends to @boxes the EmberBox that meet @range, at depths from @min_depth to @max_depth, for a drawing
 * @n_pixels wide. Ends are cut to the range, and are right to a pixel or two. */
void ember_time_index_get_boxes (const EmberTimeIndex *self, guint32 thread, EmberRange range, guint n_pixels,
                                 guint32 min_depth, guint32 max_depth, GArray *boxes);

/* The call at that instant and depth, with its exact ends. */
gboolean ember_time_index_find_box (const EmberTimeIndex *self, guint32 thread, gint64 time_ns, guint32 depth,
                                    EmberBox *box);

/* The same for the innermost call. */
gboolean ember_time_index_find_innermost (const EmberTimeIndex *self, guint32 thread, gint64 time_ns,
                                          EmberBox *box);

/* The labels of the call of a box that has its exact ends; NULL if it has none, or is not one call. */
const EmberLabels *ember_time_index_get_labels (const EmberTimeIndex *self, const EmberBox *box);

/* Whether the box, which may be cut to a view, is of a call that never ended. */
gboolean ember_time_index_is_unfinished (const EmberTimeIndex *self, const EmberBox *box);

/* The same for a depth in the recorded stack. For a call that the filters hide, it is its caller. */
gboolean ember_time_index_find_recorded_call (const EmberTimeIndex *self, guint32 thread, gint64 time_ns,
                                              guint32 depth, EmberBox *box);

/* The @first, or else the last, call at @depth that meets @range. It reads rows until it has found one. */
gboolean ember_time_index_find_in_range (const EmberTimeIndex *self, guint32 thread, guint32 depth,
                                         EmberRange range, gboolean first, EmberBox *box);

/* Whether the call of a box, which has its exact ends, goes on in time that the filters drop. */
gboolean ember_time_index_is_part_of_call (const EmberTimeIndex *self, const EmberBox *box);

/* These two read rows one by one, so they belong in a worker. */

/* The next, or previous, call of a matching function on the @chosen threads (NULL: all), in the order of
 * start, thread and depth. @from is the previous result, or any box with a start; it is not found again. */
gboolean ember_time_index_find_match (const EmberTimeIndex *self, const EmberMatches *matches,
                                      const guint8 *chosen, const EmberBox *from, gboolean forward,
                                      EmberJob *job, EmberBox *box);

/* For each of @n_threads @threads in turn, @n_bins numbers: the nanoseconds of that part of @range in which a
 * matching function, file or module was on the stack. Free it with g_free(). NULL if the job fails. */
gint64 *ember_time_index_dup_match_density (const EmberTimeIndex *self, const EmberMatches *matches,
                                            EmberBy by, const guint32 *threads, guint n_threads,
                                            EmberRange range, guint n_bins, EmberJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTimeIndex, ember_time_index_unref)
