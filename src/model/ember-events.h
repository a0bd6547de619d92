/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a profile has beside its tracks: markers, counters, flows and the states of whole threads. None of it
 * has a weight, so the scan and the range index do not see it. Times are on the clock of the tracks. */

#pragma once

#include "ember-strings.h"
#include "ember-track.h"

/* Whose markers or counter these are: a thread's, else a process's, else nobody's. */
typedef struct
{
  guint32 thread;           /* or EMBER_NONE */
  const char *process_id;   /* empty if unknown */
  const char *process_name; /* likewise */
} EmberOwner;

/* An instant or a stretch of time that is no call, such as a request, a frame or a pause. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns; /* equal to the start for an instant */
  const EmberLabels *labels;
  EmberStringId name;
  gboolean is_unfinished; /* the file never ends it, so it ends with the recording */
} EmberMarker;

typedef struct
{
  EmberOwner owner;
  const char *title;          /* such as "Frames"; empty for the owner's plain markers */
  const EmberMarker *markers; /* by start, the longer first; they may overlap */
  gsize n_markers;            /* at least 1 */
} EmberMarkerTrack;

typedef struct
{
  gint64 time_ns;
  double value; /* finite */
} EmberCounterValue;

typedef struct
{
  EmberOwner owner;
  const char *name;
  const char *unit;                /* "bytes", "ns", another word, or empty */
  const EmberCounterValue *values; /* by time */
  gsize n_values;                  /* at least 1 */
} EmberCounter;

/* An arrow from the call that is innermost at one instant of a thread, to that of another. */
typedef struct
{
  gint64 from_ns;
  gint64 to_ns;
  guint32 from_thread;
  guint32 to_thread;
  EmberStringId name; /* may be empty */
} EmberFlow;

/* In place of a waker: an interrupt ended the wait. */
#define EMBER_WAKER_INTERRUPT (EMBER_NONE - 1)

typedef struct
{
  gint64 time_ns;
  EmberState state; /* from then on */

  /* Where this ends a blocked stretch: the other thread that woke this one, or EMBER_WAKER_INTERRUPT. Else,
   * and where that is not known, EMBER_NONE. */
  guint32 waker;
} EmberStateChange;

/* What the scheduler did with a thread, in its calls or outside. Before the first change it was running. */
typedef struct
{
  const EmberStateChange *changes; /* by time */
  gsize n_changes;
} EmberSchedule;

typedef struct
{
  const EmberMarkerTrack *marker_tracks;
  const EmberCounter *counters;
  const EmberFlow *flows;         /* by the thread and time that they come from */
  const EmberSchedule *schedules; /* by thread; NULL if the profile has no wakeups */
  gsize n_flows;
  guint32 n_marker_tracks;
  guint32 n_counters;
} EmberEvents;

/* The first value at or after @time_ns; n_values if there is none. */
gsize ember_counter_find (const EmberCounter *self, gint64 time_ns);

/* The first marker that starts at or after @time_ns; n_markers if there is none. */
gsize ember_marker_track_find (const EmberMarkerTrack *self, gint64 time_ns);

/* The first change after @time_ns; n_changes if there is none. */
gsize ember_schedule_find_next (const EmberSchedule *self, gint64 time_ns);
