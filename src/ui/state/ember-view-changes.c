/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every change of the view replaces its request. This works out which signals are due, whether a new result
 * is needed, and what the history keeps. */

#include "ember-view-private.h"

#include "ember-strv.h"

#define MAX_HISTORY 200

#define STEP_PARTS (EMBER_REQUEST_QUERY | EMBER_REQUEST_COMPARISON | EMBER_REQUEST_ZOOM)

static const struct
{
  EmberRequestParts parts;
  EmberChanged signal;
} signals_of_parts[] = {
  { EMBER_REQUEST_QUERY, EMBER_CHANGED_QUERY },
  { EMBER_REQUEST_COMPARISON, EMBER_CHANGED_BASELINE },
  { EMBER_REQUEST_SEARCH, EMBER_CHANGED_SEARCH },
  { EMBER_REQUEST_LOOKS, EMBER_CHANGED_MODE },
  { EMBER_REQUEST_VISIBLE, EMBER_CHANGED_VISIBLE },
  { EMBER_REQUEST_ZOOM, EMBER_CHANGED_ZOOM },
  { EMBER_REQUEST_SELECTION, EMBER_CHANGED_SELECTION },
  { EMBER_REQUEST_SORT | EMBER_REQUEST_TREE, EMBER_CHANGED_LISTING },
};

void
ember_history_entry_clear (EmberHistoryEntry *self)
{
  ember_clear_later (&self->base, ember_document_unref);
  g_clear_pointer (&self->request, ember_request_free);
}

static void
entry_free (gpointer self)
{
  ember_history_entry_clear (self);
  g_free (self);
}

static EmberHistoryEntry *
entry_new (EmberRequest *request, EmberDocument *base)
{
  EmberHistoryEntry entry = { request, request->base_files != NULL ? ember_document_ref (base) : NULL };

  return g_memdup2 (&entry, sizeof entry);
}

static EmberRequestParts
compare_entries (const EmberHistoryEntry *a, const EmberHistoryEntry *b)
{
  return ember_request_compare (a->request, b->request) | (a->base != b->base ? EMBER_REQUEST_BASELINE : 0);
}

/* Makes @entry the present one, leaves the old one in it, and returns what differs. */
static EmberRequestParts
swap (EmberView *self, EmberHistoryEntry *entry)
{
  EmberHistoryEntry old = self->now;

  self->now = *entry;
  *entry = old;
  return compare_entries (&self->now, entry);
}

static void
emit_changes (EmberView *self, EmberRequestParts parts, EmberChanged changed)
{
  for (gsize i = 0; i < G_N_ELEMENTS (signals_of_parts); i++)
    if (parts & signals_of_parts[i].parts)
      changed |= signals_of_parts[i].signal;

  ember_view_emit (self, changed);
}

static void
announce (EmberView *self, EmberRequestParts parts, EmberChanged changed)
{
  if (parts & EMBER_REQUEST_ANSWERED)
    ember_view_ask (self, !self->is_dragging && (parts & EMBER_REQUEST_ANSWERED) != EMBER_REQUEST_SEARCH);

  emit_changes (self, parts, changed);
}

void
ember_view_fit_visible (EmberView *self, EmberRequest *request)
{
  const EmberProfile *profile = ember_view_get_profile (self);
  gint64 duration_ns = profile != NULL ? MAX (1, profile->end_ns - profile->start_ns) : 1;
  EmberRange range = request->visible;
  guint64 wanted_ns = range.end_ns > range.start_ns ? (guint64) range.end_ns - (guint64) range.start_ns : 1;
  gint64 length_ns = MIN (wanted_ns, (guint64) duration_ns);
  gint64 start_ns = CLAMP (range.start_ns, 0, duration_ns - length_ns);

  request->visible = (EmberRange){ start_ns, start_ns + length_ns };
}

/* Whether a path of names means the same in the graphs of both. */
static gboolean
have_same_paths (const EmberQuery *a, const EmberQuery *b)
{
  return a->by == b->by && a->grouping == b->grouping && !a->bottom_up == !b->bottom_up
         && !a->own_code == !b->own_code && g_strcmp0 (a->split_by, b->split_by) == 0
         && ember_filters_equal (a->filters, b->filters);
}

/* Folding or unfolding frames changes the paths, so a focus on one could leave an empty graph. */
static void
drop_outdated_filters (EmberQuery *edited, const EmberQuery *old)
{
  if (!edited->own_code == !old->own_code || !ember_filters_equal (edited->filters, old->filters))
    return;

  for (guint i = edited->filters->len; i-- > 0;)
    if (g_array_index (edited->filters, EmberFilter, i).kind == EMBER_FILTER_FOCUS_PATH)
      g_array_remove_index (edited->filters, i);
}

/* A zoom or a selection that the edit left alone may mean nothing under the new query. */
static void
drop_outdated_names (EmberRequest *edited, const EmberRequest *old)
{
  if (!have_same_paths (old->query, edited->query) && ember_strv_equal (edited->zoom_path, old->zoom_path))
    ember_strv_set (&edited->zoom_path, NULL);
  if (!have_same_paths (old->query, edited->query)
      && ember_strv_equal (edited->selected_path, old->selected_path))
    ember_strv_set (&edited->selected_path, NULL);
  if (old->query->by != edited->query->by || g_strcmp0 (old->query->split_by, edited->query->split_by) != 0)
    ember_str_set (&edited->selected_name, NULL);
}

void
ember_view_change (EmberView *self, EmberRequest *edited, EmberDocument *base, gboolean is_step)
{
  EmberHistoryEntry *entry = entry_new (edited, base != NULL ? base : self->now.base);
  EmberRequestParts parts;

  drop_outdated_filters (edited->query, self->now.request->query);
  drop_outdated_names (edited, self->now.request);
  if (!ember_query_keeps_part (edited->query))
    edited->query->takes_rest = edited->base_rest = FALSE;
  ember_view_fit_visible (self, edited);
  parts = swap (self, entry);

  if (self->result == NULL || (self->is_dragging && self->drag_is_remembered)
      || (parts & (is_step ? EMBER_REQUEST_ALL : STEP_PARTS)) == 0)
    {
      announce (self, parts, 0);
      entry_free (entry);
      return;
    }

  self->drag_is_remembered = TRUE;
  g_queue_clear_full (&self->forward, entry_free);
  g_queue_push_head (&self->back, entry);
  if (self->back.length > MAX_HISTORY)
    entry_free (g_queue_pop_tail (&self->back));

  announce (self, parts, EMBER_CHANGED_HISTORY);
}

EmberRequest *
ember_view_edit (EmberView *self)
{
  return ember_request_copy (self->now.request);
}

void
ember_view_apply (EmberView *self, EmberRequest *edited)
{
  ember_view_change (self, edited, NULL, FALSE);
}

void
ember_view_step (EmberView *self, EmberRequest *edited)
{
  ember_view_change (self, edited, NULL, TRUE);
}

/* The search, the table's order and the looks are no part of the history, but which graph is up is. */
static void
travel (EmberView *self, GQueue *from, GQueue *to)
{
  EmberHistoryEntry *entry = g_queue_pop_head (from);
  EmberViewKind mode;

  if (entry == NULL)
    return;

  mode = entry->request->view.view;
  ember_request_set_parts (entry->request, self->now.request,
                           EMBER_REQUEST_ROWS | EMBER_REQUEST_LOOKS | EMBER_REQUEST_NOTE);
  entry->request->view.view = mode;

  self->is_dragging = FALSE;
  g_queue_push_head (to, entry);
  announce (self, swap (self, entry), EMBER_CHANGED_HISTORY);
}

void
ember_view_go_back (EmberView *self)
{
  travel (self, &self->back, &self->forward);
}

void
ember_view_go_forward (EmberView *self)
{
  travel (self, &self->forward, &self->back);
}

gboolean
ember_view_can_go_back (EmberView *self)
{
  return self->back.length > 0;
}

gboolean
ember_view_can_go_forward (EmberView *self)
{
  return self->forward.length > 0;
}

void
ember_view_forget_history (EmberView *self)
{
  g_queue_clear_full (&self->back, entry_free);
  g_queue_clear_full (&self->forward, entry_free);
}

static EmberRequest *
dup_answered (EmberView *self)
{
  EmberRequest *request = ember_view_edit (self);

  ember_request_set_parts (request, self->result->request, EMBER_REQUEST_ANSWERED);
  return request;
}

void
ember_view_return_to_result (EmberView *self)
{
  EmberHistoryEntry *entry = entry_new (dup_answered (self), self->result->base);
  EmberRequestParts parts = swap (self, entry);

  entry_free (entry);

  /* The request that got no result leaves no step in the history. */
  if (self->back.length > 0 && parts != 0
      && (compare_entries (g_queue_peek_head (&self->back), &self->now) & EMBER_REQUEST_ANSWERED) == 0)
    entry_free (g_queue_pop_head (&self->back));

  emit_changes (self, parts, EMBER_CHANGED_HISTORY);
}

EmberRequest *
ember_view_dup_painted_request (EmberView *self)
{
  EmberRequest *request = dup_answered (self);
  EmberRange visible = request->visible;

  if (self->result->comparison_error != NULL)
    ember_baseline_remove (request, self->document->profile);
  if (!ember_table_has_column (ember_result_get_table (self->result), request->sort)
      || (request->lists_tree && request->sort == EMBER_COLUMN_GROUP))
    request->sort = EMBER_COLUMN_NONE;

  request->visible = EMBER_RANGE_UNSET;
  if (!ember_range_equal (ember_request_get_visible (request, self->document->profile),
                          ember_range_clamp (visible, self->document->profile)))
    request->visible = visible;

  request->no_split = request->query->split_by == NULL && self->document->profile->suggested_split != NULL;
  request->max_memory_bytes = ember_workers_get_memory_budget ();
  ember_request_give_all (request, TRUE);
  return request;
}

void
ember_view_begin_drag (EmberView *self)
{
  self->is_dragging = TRUE;
  self->drag_is_remembered = FALSE;
}

void
ember_view_end_drag (EmberView *self)
{
  if (!self->is_dragging)
    return;

  self->is_dragging = FALSE;
  g_signal_emit_by_name (self, "drag-ended");
}

gboolean
ember_view_is_dragging (EmberView *self)
{
  return self->is_dragging;
}
