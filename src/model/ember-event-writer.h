/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Adds what ember-events.h describes. All may come in any order of time, and none of it moves the origin of
 * ranges. A thread is kept for its markers, counters and flows, or for having woken another, even without
 * rows. Not thread-safe. */

#pragma once

#include "ember-buffer.h"
#include "ember-builder.h"

/* For an @owner. A thread's process is taken from the thread. A process's name may be NULL: it is then that
 * which one of its threads gives. */
#define EMBER_OWNED_BY_THREAD(thread) (&(EmberOwner){ (thread), NULL, NULL })
#define EMBER_OWNED_BY_PROCESS(id, name) (&(EmberOwner){ EMBER_NONE, (id), (name) })
#define EMBER_OWNED_BY_NOBODY EMBER_OWNED_BY_PROCESS (NULL, NULL)

/* Each marker track is a lane, so give a @title only to markers that deserve one of their own; else NULL.
 * Equal arguments give the same track or counter, at the cost of a lookup. Those that stay empty are left
 * out. */
guint32 ember_builder_add_marker_track (EmberBuilder *self, const EmberOwner *owner, const char *title);
guint32 ember_builder_add_counter (EmberBuilder *self, const EmberOwner *owner, const char *name,
                                   const char *unit);

/* One without a name is called "[unknown]". An end before the start is raised to it. */
void ember_builder_add_marker (EmberBuilder *self, guint32 track, const EmberMarker *marker);

/* A value that is not finite is counted as dropped. */
void ember_builder_add_counter_value (EmberBuilder *self, guint32 counter, gint64 time_ns, double value);

void ember_builder_add_flow (EmberBuilder *self, const EmberFlow *flow);

/* For following waits; the tracks get their states through their own writers. Give the changes of every
 * thread that may wake another, also of those without calls. They are dropped if no change names a waker. */
void ember_builder_add_state_change (EmberBuilder *self, guint32 thread, const EmberStateChange *change);

/* In place of that, for a thread that has none yet: takes all its @changes, and leaves the buffer empty.
 * Their times lie within EMBER_MAX_MAGNITUDE, and none has the thread itself as its waker. */
void ember_builder_take_schedule (EmberBuilder *self, guint32 thread, EmberBuffer *changes, gsize n_changes);

/* The thread's changes so far, in the order given, so that a loader needs no copy of them. Valid until the
 * next is added. */
EmberSchedule ember_builder_get_schedule (EmberBuilder *self, guint32 thread);
