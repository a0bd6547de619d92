/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A process's messages and garbage collections, as markers. */

#pragma once

#include "ember-erlang-events.h"
#include "ember-label-writer.h"

/* What all processes share. */
typedef struct
{
  /*< private >*/
  EmberBuilder *builder;
  EmberLabelWriter *labels;
  GString *text;
  gint64 last_ns;
} EmberErlangMarkers;

/* All zero is empty. */
typedef struct
{
  /*< private >*/
  EmberBuffer markers;
  gsize n_markers;
  gsize open_collection; /* the place of its marker, from 1; or 0 */
} EmberErlangMarkerList;

void ember_erlang_markers_init (EmberErlangMarkers *self, EmberBuilder *builder);
void ember_erlang_markers_clear (EmberErlangMarkers *self);

/* Takes any event of the process, in its order. */
void ember_erlang_markers_add (EmberErlangMarkers *self, EmberErlangMarkerList *list,
                               const EmberErlangMessage *message);

/* Events were dropped, perhaps the end of a collection among them. */
void ember_erlang_marker_list_add_gap (EmberErlangMarkerList *self);

/* Once all events are read: gives @list to @thread, and clears it. */
void ember_erlang_markers_write (EmberErlangMarkers *self, EmberErlangMarkerList *list, guint32 thread);
void ember_erlang_marker_list_clear (EmberErlangMarkerList *self);
