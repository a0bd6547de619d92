/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one state of a window. Panes observe it and change it, and never call each other. For use from the UI
 * thread only. A setter does nothing when nothing changes. Getters lend, until the next signal.
 *
 * Signals, each emitted when the whole state is consistent:
 *   document-changed   forget all about the old one. The result, never NULL with a document, is already new;
 *                      every other signal but show-call follows
 *   time-index-changed the time index is built, or gone, or did not fit in memory
 *   query-changed      the wanted query; its result comes later
 *   baseline-changed   the baseline, the compare mode or the side; likewise
 *   search-changed     the search; likewise
 *   result-changed
 *   visible-changed, selection-changed, zoom-changed, mode-changed, sort-changed, history-changed
 *   show-call (const EmberCall *)   after the mode and the visible range have moved to it
 *   failed (const char *message)    a query could not be answered; the wanted one is the result's again
 *
 * Read-only properties: "busy", TRUE once a result has taken more than a moment, and its "progress". */

#pragma once

#include "ember-result.h"
#include "ember-time-index.h"
#include "ember-view-options.h"

#define EMBER_TYPE_VIEW (ember_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberView, ember_view, EMBER, VIEW, GObject)

EmberView *ember_view_new (void);

/* The document. All are NULL in an empty view; the time index also until it is built, and without a timeline.
 */

EmberDocument *ember_view_get_document (EmberView *self);
EmberProfile *ember_view_get_profile (EmberView *self);
EmberTimeIndex *ember_view_get_time_index (EmberView *self);
EmberResult *ember_view_get_result (EmberView *self);

/* Shows @first, and takes its question as the wanted one; NULL empties the view. History starts afresh. The
 * selection and the zoom stay only with @keep_place. */
void ember_view_open (EmberView *self, EmberResult *first, gboolean keep_place);

/* Whether the time index is on its way. */
gboolean ember_view_is_indexing_time (EmberView *self);

/* Whether the result answers the wanted question, and the time index is there if there is to be one. */
gboolean ember_view_is_settled (EmberView *self);

/* The wanted question and its query, which is never NULL. Each change is a step of the history. */

const EmberQuestion *ember_view_get_question (EmberView *self);
const EmberQuery *ember_view_get_query (EmberView *self);
void ember_view_set_query (EmberView *self, const EmberQuery *query);

void ember_view_set_range (EmberView *self, EmberRange range);              /* EMBER_RANGE_ALL clears it */
void ember_view_set_chosen_threads (EmberView *self, const guint8 *chosen); /* by thread; NULL for all */
void ember_view_set_metric (EmberView *self, const char *metric);
void ember_view_set_cpu (EmberView *self, EmberCpuFilter cpu);
void ember_view_set_grouping (EmberView *self, EmberGrouping grouping);
void ember_view_set_by (EmberView *self, EmberBy by);
void ember_view_set_bottom_up (EmberView *self, gboolean bottom_up);
void ember_view_set_graft (EmberView *self, gboolean graft);
void ember_view_add_filter (EmberView *self, EmberFilterKind kind, const char *argument);
void ember_view_remove_filter (EmberView *self, guint index);

/* The range between two instants, in any order, as far as it lies within the profile; unless that is
 * empty. */
void ember_view_set_range_between (EmberView *self, gint64 a_ns, gint64 b_ns);

/* All changes between these make one step of the history, and a running query is left to finish. A new
 * document ends the drag; ending it twice is harmless. */
void ember_view_begin_drag (EmberView *self);
void ember_view_end_drag (EmberView *self);
gboolean ember_view_is_dragging (EmberView *self);

/* Comparing. NULL is no baseline. The mode is absolute or shares. */

EmberBaseline *ember_view_get_baseline (EmberView *self);
void ember_view_set_baseline (EmberView *self, EmberBaseline *baseline);
void ember_view_set_compare_mode (EmberView *self, EmberCompareMode mode);
void ember_view_set_side (EmberView *self, EmberSide side);

/* Searching. NULL is no search. The matches come with the result. */

EmberSearch *ember_view_get_search (EmberView *self);
void ember_view_set_search (EmberView *self, EmberSearch *search);

/* The selection: a name as in the table, or NULL; and, if one node is meant, its path in the result's graph
 * as ember_callgraph_dup_path() gives it, else NULL. In a bottom-up graph that is not a call path. The name
 * may be absent from the result. */

const char *ember_view_get_selected_name (EmberView *self);
const char *const *ember_view_get_selected_path (EmberView *self);
void ember_view_select (EmberView *self, const char *name, const char *const *path);

/* Selects @name as a step of the history: for a link. */
void ember_view_follow (EmberView *self, const char *name);

/* The path of the node that fills the flame graph's width, or NULL. A step of the history. */

const char *const *ember_view_get_zoom (EmberView *self);
void ember_view_set_zoom (EmberView *self, const char *const *path);

/* The stretch of time that the timeline and the flame chart show. It is finite and within the profile, and at
 * least 1 ns long; the setter moves or cuts it to fit. Not a step of the history, but restored with one. */

EmberRange ember_view_get_visible (EmberView *self);
void ember_view_set_visible (EmberView *self, EmberRange range);

/* Which graph is up, and how it is drawn: the mode is the options' view. Both emit mode-changed. */

EmberViewKind ember_view_get_mode (EmberView *self);
void ember_view_set_mode (EmberView *self, EmberViewKind mode);
const EmberViewOptions *ember_view_get_options (EmberView *self);
void ember_view_set_options (EmberView *self, const EmberViewOptions *options);

/* Whether the result has what the mode needs: stacks, and states or a timeline. */
gboolean ember_view_can_draw (EmberView *self);

/* The table's order, as in a request, so that exports and copied commands have it too. */

typedef struct
{
  EmberColumn column; /* EMBER_N_COLUMNS: by self weight, or by its change in a comparison */
  gboolean reverse;   /* of the usual order, which is rising for text and falling for numbers */
} EmberSort;

EmberSort ember_view_get_sort (EmberView *self);
void ember_view_set_sort (EmberView *self, EmberSort sort);

/* Goes to that call in the flame chart, as a step of the history. */
void ember_view_show_call (EmberView *self, const EmberCall *call);

/* History */

gboolean ember_view_can_go_back (EmberView *self);
gboolean ember_view_can_go_forward (EmberView *self);
void ember_view_go_back (EmberView *self);
void ember_view_go_forward (EmberView *self);
