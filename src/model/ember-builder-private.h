/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-builder.h"
#include "ember-label-writer.h"
#include "ember-profile-private.h"
#include "ember-track-builder.h"
#include "ember-trie.h"

/* Which parts of a merged profile have a metric. */
typedef struct
{
  guint n_parts;
  guint last_part;
  EmberMetricFlags part_flags; /* what that part said of it */
  gint64 weight_per_count;
} EmberMetricUse;

/* The markers of a track, the values of a counter, the flows, or a thread's changes of state. */
typedef struct
{
  EmberOwner owner;
  const char *name;
  const char *unit;
  EmberBuffer items;
  gsize n_items;
  gboolean is_sorted; /* known to be, which spares a pass */
} EmberEventList;

typedef struct
{
  GArray *markers; /* EmberEventList, as are the next two */
  GArray *counters;
  GArray *schedules; /* by thread */
  EmberEventList flows;
  GHashTable *ids; /* finds a list of markers or a counter */
  guint64 n_items;
  gboolean has_stopped; /* the job has failed */
  gboolean has_wakeups;

  /* Known once they are adopted. */
  gboolean has_labels;
  gint64 first_ns;
  gint64 last_ns;
} EmberEventLists;

void ember_event_lists_init (EmberEventLists *self);
void ember_event_lists_clear (EmberEventLists *self);

struct _EmberBuilder
{
  EmberJob *job;
  EmberProfileStore *store;
  EmberStrings *frame_ids; /* the bytes of each frame, so that its id there is its id in the profile */
  GArray *named_frames;    /* by string: the frame that has only that name, or 0 */
  EmberTrie stacks;
  GArray *metric_uses;
  GPtrArray *track_builders;
  GPtrArray *label_writers;           /* NULL until there is one */
  EmberLabelWriter *own_label_writer; /* likewise */
  EmberEventLists events;
  gint64 first_ns;
  gint64 last_ns;

  guint n_parts;
  guint first_track_of_part;
  char *warning_prefix;
  GMutex summary_lock;
  GHashTable *summary_entries; /* finds facts, sums and missing modules; see ember-builder-summary.c */
};

/* The builder frees it. @size is that of the writer that begins with the track builder. */
EmberTrackBuilder *ember_builder_add_track (EmberBuilder *self, gsize size, EmberTrackKind kind,
                                            guint32 thread);

/* Whether a tree of @n_stacks may get one more. If not, @job has failed. */
gboolean ember_builder_may_add_stack (EmberJob *job, guint32 n_stacks);

/* Notes which weights of the part so far come without states. */
void ember_builder_end_part (EmberBuilder *self);

/* Once all track builders are sealed. Fails the job if the parts have no metric in common, or a sum would
 * overflow. */
void ember_builder_settle_metrics (EmberBuilder *self);

/* Once the tracks are made, one of each track builder that has rows. Tells them their unfinished calls, and
 * warns if those took much of the time. */
void ember_builder_find_unfinished (EmberBuilder *self);

/* Sets @is_used, by thread, for those that the events need. */
void ember_builder_mark_threads_with_events (EmberBuilder *self, gboolean *is_used);

/* Once the threads are final. @thread_map gives each its new index, in the same order, or EMBER_NONE. */
void ember_builder_adopt_events (EmberBuilder *self, const guint32 *thread_map);

/* Once the profile is published. Finds what one sample weighs in each metric. */
void ember_builder_weigh_samples (EmberBuilder *self);

/* When the time ends that the last samples stand for; G_MININT64 if none has a length. */
gint64 ember_builder_find_end_of_samples (EmberBuilder *self);

/* Once all frames are there. Adds the last of the profile's strings. */
void ember_builder_identify_functions (EmberBuilder *self);

static inline EmberTrackBuilder *
ember_builder_get_track (EmberBuilder *self, guint index)
{
  return g_ptr_array_index (self->track_builders, index);
}
