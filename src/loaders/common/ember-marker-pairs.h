/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes markers of begins and ends that a file gives apart, in any order of time.
 *
 * They pair by a key, such as an id, a cookie or a track. An end closes the innermost open marker of its key;
 * if it has a name, the innermost of that name. Of events at one time, those added first come first. Names
 * are the builder's strings. */

#pragma once

#include "ember-event-writer.h"

typedef struct _EmberMarkerPairs EmberMarkerPairs;

EmberMarkerPairs *ember_marker_pairs_new (EmberBuilder *builder);
void ember_marker_pairs_free (EmberMarkerPairs *self);

/* A key is any number. This gives one for a key that takes more than 64 bits, such as a process and a cookie:
 * equal bytes give the same. Use it for all keys of @self or for none. */
guint64 ember_marker_pairs_make_key (EmberMarkerPairs *self, gconstpointer bytes, gsize size);

/* The marker goes to @track, under @name. The labels of its end are added to @labels, and win. */
void ember_marker_pairs_begin (EmberMarkerPairs *self, guint64 key, gint64 time_ns, EmberStringId name,
                               const EmberLabels *labels, guint32 track);
void ember_marker_pairs_end (EmberMarkerPairs *self, guint64 key, gint64 time_ns, EmberStringId name,
                             const EmberLabels *labels);

/* Adds the markers, once. @last_ns is the latest start or end of the file's calls and other markers: those
 * that stay open end there, or with the last of these. Ends that close nothing are counted in the summary. */
void ember_marker_pairs_finish (EmberMarkerPairs *self, gint64 last_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMarkerPairs, ember_marker_pairs_free)
