/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one state of a window: a request, its documents and its latest result. Panes observe it and change it,
 * and never call each other. For use from the UI thread only. A setter does nothing when nothing changes.
 * Getters lend, until the next signal.
 *
 * Signals, each emitted when the whole state is consistent:
 * - document-changed: forget all about the old one. The result, never NULL with a document, is already new.
 *   All other "-changed" signals but call-changed follow.
 * - time-index-changed: the time index is built, or gone, or did not fit in memory.
 * - query-changed, baseline-changed, search-changed: of the request. Its result comes later.
 * - result-changed, mode-changed, visible-changed, zoom-changed, selection-changed, listing-changed,
 *   history-changed, drag-ended.
 * - show-call (const EmberCall *): after the mode and the visible range have moved to it.
 * - go-to-instant (guint thread, gint64 time_ns): after the mode has changed to the chart.
 * - call-changed: another call is selected in the chart.
 * - failed (const char *message): a request could not be answered, and is taken back.
 *
 * Read-only properties: "busy", TRUE once a result has taken more than a moment, and its "progress". */

#pragma once

#include "ember-call-details.h"
#include "ember-result.h"

#define EMBER_TYPE_VIEW (ember_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberView, ember_view, EMBER, VIEW, GObject)

EmberView *ember_view_new (void);

/* All are NULL in an empty view; the time index also until it is built, and without a timeline. */

EmberDocument *ember_view_get_document (EmberView *self);
EmberDocument *ember_view_get_base (EmberView *self);
EmberProfile *ember_view_get_profile (EmberView *self);
EmberTimeIndex *ember_view_get_time_index (EmberView *self);
EmberResult *ember_view_get_result (EmberView *self);

/* Shows @first, and takes all of its request; NULL empties the view. History starts afresh. */
void ember_view_open (EmberView *self, EmberResult *first);

/* Whether the time index is on its way. */
gboolean ember_view_is_indexing_time (EmberView *self);

/* Whether the result answers the request, and the time index is there if there is to be one. */
gboolean ember_view_is_settled (EmberView *self);

/* Whether the result has what the mode needs: stacks, and states or a timeline. */
gboolean ember_view_can_draw (EmberView *self);

/* The request is never NULL. Its visible range is always set, lies within the profile, and is at least 1 ns
 * long. */
const EmberRequest *ember_view_get_request (EmberView *self);

/* Any change is an edited copy, which _apply() takes. A change of the query, the comparison or the zoom is a
 * step of the history. */
EmberRequest *ember_view_edit (EmberView *self);
void ember_view_apply (EmberView *self, EmberRequest *edited);

/* The same as a step of the history, whatever has changed: for a link. */
void ember_view_step (EmberView *self, EmberRequest *edited);

/* Stops the query that is running, and takes its request back. */
void ember_view_cancel (EmberView *self);

/* What is painted, for exports, saved views and copied commands: the request that the result answers, with
 * the present looks. The view must have a document. */
EmberRequest *ember_view_dup_painted_request (EmberView *self);

/* All changes between these make one step of the history, and a running query is left to finish. A new
 * document ends the drag; ending it twice is harmless. */

void ember_view_begin_drag (EmberView *self);
void ember_view_end_drag (EmberView *self);
gboolean ember_view_is_dragging (EmberView *self);

gboolean ember_view_can_go_back (EmberView *self);
gboolean ember_view_can_go_forward (EmberView *self);
void ember_view_go_back (EmberView *self);
void ember_view_go_forward (EmberView *self);

/* Shorthands for edits. */

/* As on the command line, with a valid value. */
void ember_view_set_option (EmberView *self, const char *name, const char *value);

void ember_view_set_range (EmberView *self, EmberRange range);              /* EMBER_RANGE_ALL clears it */
void ember_view_set_chosen_threads (EmberView *self, const guint8 *chosen); /* by thread; NULL for all */
void ember_view_set_metric (EmberView *self, const char *metric);
void ember_view_add_filter (EmberView *self, EmberFilterKind kind, const char *argument);
void ember_view_set_zoom (EmberView *self, const char *const *path);
void ember_view_set_visible (EmberView *self, EmberRange range);
void ember_view_set_search (EmberView *self, const char *text, gboolean is_regex);

/* The range between two instants, in any order, as far as it lies within the profile; unless that is empty.
 */
void ember_view_set_range_between (EmberView *self, gint64 a_ns, gint64 b_ns);

/* Compares with another profile. */
void ember_view_set_base (EmberView *self, EmberDocument *base);

/* Compares the slowest @share of the calls of @function with the others; or, if that is 0, those in @band.
 * @path may be NULL. */
void ember_view_compare_calls (EmberView *self, const char *function, const char *const *path, double share,
                               EmberRange band);

/* @name may be NULL, or absent from the result. */
void ember_view_select (EmberView *self, const char *name, const char *const *path);

/* The same as a step of the history: for a link. */
void ember_view_follow (EmberView *self, const char *name);

/* Goes to that call in the flame chart, as a step of the history. */
void ember_view_show_call (EmberView *self, const EmberCall *call);

/* Goes to what the thread was doing then, in the flame chart. @thread may be EMBER_NONE. */
void ember_view_go_to_instant (EmberView *self, guint32 thread, gint64 time_ns);

/* Makes the marker's time the range. An instant is shown in the chart instead. */
void ember_view_show_marker (EmberView *self, const EmberOwner *owner, EmberRange range);

/* Chooses the threads of this name, and selects @function, which may be NULL. */
void ember_view_show_thread (EmberView *self, const char *name, const char *function);

/* The single call that is selected in the chart, or NULL. It is no part of the request. */
void ember_view_set_call (EmberView *self, EmberCallDetails *call);
EmberCallDetails *ember_view_get_call (EmberView *self);

static inline const EmberQuery *
ember_view_get_query (EmberView *self)
{
  return ember_view_get_request (self)->query;
}

static inline const EmberViewOptions *
ember_view_get_options (EmberView *self)
{
  return &ember_view_get_request (self)->view;
}

static inline EmberViewKind
ember_view_get_mode (EmberView *self)
{
  return ember_view_get_options (self)->view;
}

static inline EmberRange
ember_view_get_visible (EmberView *self)
{
  return ember_view_get_request (self)->visible;
}

static inline const char *const *
ember_view_get_zoom (EmberView *self)
{
  return (const char *const *) ember_view_get_request (self)->zoom_path;
}

static inline const char *
ember_view_get_selected_name (EmberView *self)
{
  return ember_view_get_request (self)->selected_name;
}

static inline const char *const *
ember_view_get_selected_path (EmberView *self)
{
  return (const char *const *) ember_view_get_request (self)->selected_path;
}

static inline EmberBaselineKind
ember_view_get_baseline_kind (EmberView *self)
{
  const EmberProfile *profile = ember_view_get_profile (self);

  return profile != NULL ? ember_baseline_get_kind (ember_view_get_request (self), profile)
                         : EMBER_BASELINE_NONE;
}
