/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The builder is all that a loader knows of the model. Rows go in through the writers of ember-call-writer.h
 * and ember-sample-writer.h, labels through ember-label-writer.h, and the rest through ember-event-writer.h.
 *
 * Nothing here returns an error. A limit that is passed fails the job, after which calls do no harm and
 * readers give no more bytes, so a loader simply ends. Text may be any bytes: it is made valid UTF-8 here.
 *
 * Only the functions marked so are thread-safe. */

#pragma once

#include "ember-job.h"
#include "ember-limits.h"
#include "ember-profile.h"

typedef struct _EmberBuilder EmberBuilder;

EmberBuilder *ember_builder_new (EmberJob *job);
void ember_builder_free (EmberBuilder *self);
EmberJob *ember_builder_get_job (EmberBuilder *self);

/* Makes the profile; after that the builder can only be freed. Threads with nothing are left out. */
EmberProfile *ember_builder_finish (EmberBuilder *self, GError **error);

/* Begins the next part of a merged profile. The profile keeps the metrics that all its parts have. Warnings
 * are prefixed with @name if @named. */
void ember_builder_begin_part (EmberBuilder *self, const char *name, gboolean named);

/* Frames and stacks. All are interned: equal arguments give equal ids. A negative @length means strlen(). */
EmberStringId ember_builder_add_string (EmberBuilder *self, const char *text, gssize length);
const char *ember_builder_get_string (EmberBuilder *self, EmberStringId id);
EmberFrameId ember_builder_add_frame (EmberBuilder *self, const EmberFrame *frame);
EmberFrameId ember_builder_add_named_frame (EmberBuilder *self, const char *name, gssize length);
EmberStackId ember_builder_add_stack (EmberBuilder *self, EmberStackId parent, EmberFrameId frame);

/* The first metric of the first part is the default. Adding a name again gives the same metric. */
guint32 ember_builder_add_metric (EmberBuilder *self, const char *name, EmberUnit unit,
                                  EmberMetricFlags flags);

/* See EmberMetric. Parts that name different events leave it unknown. */
void ember_builder_set_metric_event (EmberBuilder *self, guint32 metric, const char *event);

/* Always a new thread. @id is NULL if the format has no threads. Without a name it is called "thread ID". */
guint32 ember_builder_add_thread (EmberBuilder *self, const char *id, const char *name);
void ember_builder_set_thread_name (EmberBuilder *self, guint32 thread, const char *name);
void ember_builder_set_thread_alias (EmberBuilder *self, guint32 thread, const char *alias);
void ember_builder_set_thread_process (EmberBuilder *self, guint32 thread, const char *id, const char *name);

/* The format knows a thread by its id alone, but has this id in several processes, as in sandboxes. The name
 * of one such twin then selects them all, as the id does. */
void ember_builder_set_thread_twin (EmberBuilder *self, guint32 thread);

/* The names of calls say little without the label @key, so the window opens split by it. */
void ember_builder_suggest_split (EmberBuilder *self, const char *key);

/* Extends the timeline to an event that counts for the origin of ranges but makes no row. */
void ember_builder_include_time (EmberBuilder *self, gint64 time_ns);

/* See EmberCounts. Function counts make it a profile without stacks: add no rows then. */
void ember_builder_count_function (EmberBuilder *self, const EmberFunctionCount *count);
void ember_builder_count_edge (EmberBuilder *self, const EmberEdgeCount *count);
void ember_builder_count_line (EmberBuilder *self, const EmberLineCount *count);
void ember_builder_set_weight_per_count (EmberBuilder *self, guint32 metric, gint64 weight);

/* The summary. A fact that repeats an earlier one is dropped. */
void ember_builder_add_input (EmberBuilder *self, const char *name);
void ember_builder_add_format (EmberBuilder *self, const char *id, const char *label);
void ember_builder_add_fact (EmberBuilder *self, const char *id, const char *label, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
void ember_builder_add_missing_module (EmberBuilder *self, const char *path);

/* A fact that is a count, and so adds up over the parts of a merged profile. */
void ember_builder_add_count (EmberBuilder *self, const char *id, const char *label, guint64 count);

/* For other facts about all parts together. _add_to_sum() keeps a sum for each @key, and returns it.
 * _set_fact() replaces the value that it gave the same @id and @label before. */
guint64 ember_builder_add_to_sum (EmberBuilder *self, const char *key, guint64 count);
void ember_builder_set_fact (EmberBuilder *self, const char *id, const char *label, const char *value);

/* How to record so that the profile has @feature. Shown only where it lacks it. */
void ember_builder_advise (EmberBuilder *self, EmberFeature feature, const char *advice);

/* Thread-safe. A warning is a whole sentence; repeats are dropped, and so is all after the first hundred. */
void ember_builder_warn (EmberBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void ember_builder_warn_of_share (EmberBuilder *self, double share,
                                  const char *text);  /* of the file, up to 1 */
void ember_builder_mark_damaged (EmberBuilder *self); /* beside the warning that says how */
void ember_builder_count_repairs (EmberBuilder *self, EmberRepair repair, guint64 count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberBuilder, ember_builder_free)
