/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every change of the view is a move from one place to another. The move works out which signals are due,
 * whether there is a new question to ask, and what the history keeps. */

#include "ember-view-private.h"

#include "ember-equal.h"

#define MAX_HISTORY 200

/* A call that is shown has this share of its length as room on either side. */
#define CALL_MARGIN_DIVISOR 8

#define QUESTION_CHANGES (EMBER_CHANGED_QUERY | EMBER_CHANGED_BASELINE | EMBER_CHANGED_SEARCH)

void
ember_place_clear (EmberPlace *self)
{
  ember_clear_later (&self->question.document, ember_document_unref);
  ember_clear_later (&self->question.baseline, ember_baseline_unref);
  ember_question_clear (&self->question);
  g_strfreev (self->zoom);
  g_free (self->selected_name);
  g_strfreev (self->selected_path);
}

static EmberPlace *
place_copy (const EmberPlace *self)
{
  EmberPlace *copy = g_memdup2 (self, sizeof *self);

  ember_question_copy (&self->question, &copy->question);
  copy->zoom = g_strdupv (self->zoom);
  copy->selected_name = g_strdup (self->selected_name);
  copy->selected_path = g_strdupv (self->selected_path);

  return copy;
}

static void
place_free (gpointer self)
{
  ember_place_clear (self);
  g_free (self);
}

static void
set_path (GStrv *field, const char *const *path)
{
  GStrv copy = path != NULL && path[0] != NULL ? g_strdupv ((GStrv) path) : NULL;

  g_strfreev (*field);
  *field = copy;
}

static EmberChanged
place_compare (const EmberPlace *a, const EmberPlace *b)
{
  const EmberQuestion *p = &a->question;
  const EmberQuestion *q = &b->question;
  EmberChanged changed = 0;

  if (!ember_query_equal (p->query, q->query))
    changed |= EMBER_CHANGED_QUERY;
  if (p->baseline != q->baseline || p->compare_mode != q->compare_mode || p->side != q->side)
    changed |= EMBER_CHANGED_BASELINE;
  if (p->search != q->search)
    changed |= EMBER_CHANGED_SEARCH;
  if (a->options.view != b->options.view)
    changed |= EMBER_CHANGED_MODE;
  if (!ember_range_equal (a->visible, b->visible))
    changed |= EMBER_CHANGED_VISIBLE;
  if (!ember_paths_equal ((const char *const *) a->zoom, (const char *const *) b->zoom))
    changed |= EMBER_CHANGED_ZOOM;
  if (g_strcmp0 (a->selected_name, b->selected_name) != 0
      || !ember_paths_equal ((const char *const *) a->selected_path, (const char *const *) b->selected_path))
    changed |= EMBER_CHANGED_SELECTION;

  return changed;
}

/* Makes @place the view's, leaves the old one in it, and returns what differs. */
static EmberChanged
swap_place (EmberView *self, EmberPlace *place)
{
  EmberPlace old = self->place;

  self->place = *place;
  *place = old;

  return place_compare (&self->place, place);
}

static void
announce (EmberView *self, EmberChanged changed)
{
  if (changed & QUESTION_CHANGES)
    ember_view_ask (self, !self->is_dragging && (changed & QUESTION_CHANGES) != EMBER_CHANGED_SEARCH);

  ember_view_emit (self, changed);
}

/* Both take @place. */
static void
move_to (EmberView *self, EmberPlace *place)
{
  announce (self, swap_place (self, place));
  place_free (place);
}

static void
step_to (EmberView *self, EmberPlace *place)
{
  EmberChanged changed;

  if (self->result == NULL || (self->is_dragging && self->drag_is_remembered)
      || place_compare (&self->place, place) == 0)
    {
      move_to (self, place);
      return;
    }

  changed = swap_place (self, place);
  self->drag_is_remembered = TRUE;
  g_queue_clear_full (&self->forward, place_free);
  g_queue_push_head (&self->back, place);
  if (self->back.length > MAX_HISTORY)
    place_free (g_queue_pop_tail (&self->back));

  announce (self, changed | EMBER_CHANGED_HISTORY);
}

/* The search and the looks are no part of the history. */
static void
travel (EmberView *self, GQueue *from, GQueue *to)
{
  EmberPlace *place = g_queue_pop_head (from);
  EmberSearch *search = self->place.question.search;
  EmberViewOptions options = self->place.options;

  if (place == NULL)
    return;

  options.view = place->options.view;
  place->options = options;
  g_clear_pointer (&place->question.search, ember_search_unref);
  place->question.search = search != NULL ? ember_search_ref (search) : NULL;
  self->is_dragging = FALSE;
  g_queue_push_head (to, place);
  announce (self, swap_place (self, place) | EMBER_CHANGED_HISTORY);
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
  g_queue_clear_full (&self->back, place_free);
  g_queue_clear_full (&self->forward, place_free);
}

void
ember_view_return_to_result (EmberView *self)
{
  EmberPlace *place = place_copy (&self->place);
  EmberChanged changed;

  ember_question_clear (&place->question);
  ember_question_copy (&self->result->question, &place->question);
  changed = swap_place (self, place);
  place_free (place);

  /* The step that led nowhere is taken back. */
  if (self->back.length > 0
      && (place_compare (g_queue_peek_head (&self->back), &self->place) & QUESTION_CHANGES) == 0
      && changed != 0)
    place_free (g_queue_pop_head (&self->back));

  ember_view_emit (self, changed | EMBER_CHANGED_HISTORY);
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
  self->is_dragging = FALSE;
}

gboolean
ember_view_is_dragging (EmberView *self)
{
  return self->is_dragging;
}

/* Whether a path of names means the same in the graphs of both. */
static gboolean
have_same_paths (const EmberQuery *a, const EmberQuery *b)
{
  EmberQuery like_a = *b;

  like_a.range = a->range;
  like_a.threads = a->threads;
  like_a.metric = a->metric;
  like_a.cpu = a->cpu;
  like_a.graft = a->graft;

  return ember_query_equal (a, &like_a);
}

void
ember_view_set_query (EmberView *self, const EmberQuery *query)
{
  const EmberQuery *old = self->place.question.query;
  EmberPlace *place = place_copy (&self->place);

  if (!have_same_paths (old, query))
    {
      set_path (&place->zoom, NULL);
      set_path (&place->selected_path, NULL);
    }
  if (old->by != query->by)
    g_clear_pointer (&place->selected_name, g_free);

  ember_query_free (place->question.query);
  place->question.query = ember_query_copy (query);
  step_to (self, place);
}

void
ember_view_set_baseline (EmberView *self, EmberBaseline *baseline)
{
  EmberPlace *place = place_copy (&self->place);

  g_clear_pointer (&place->question.baseline, ember_baseline_unref);
  place->question.baseline = ember_baseline_ref (baseline);
  if (baseline == NULL)
    place->question.side = EMBER_SIDE_AFTER;

  step_to (self, place);
}

void
ember_view_set_compare_mode (EmberView *self, EmberCompareMode mode)
{
  EmberPlace *place = place_copy (&self->place);

  place->question.compare_mode = mode;
  move_to (self, place);
}

void
ember_view_set_side (EmberView *self, EmberSide side)
{
  EmberPlace *place = place_copy (&self->place);

  place->question.side = side;
  move_to (self, place);
}

void
ember_view_set_search (EmberView *self, EmberSearch *search)
{
  EmberPlace *place;

  if (ember_searches_equal (search, self->place.question.search))
    return;

  place = place_copy (&self->place);
  g_clear_pointer (&place->question.search, ember_search_unref);
  place->question.search = search != NULL ? ember_search_ref (search) : NULL;
  move_to (self, place);
}

static EmberPlace *
place_with_selection (EmberView *self, const char *name, const char *const *path)
{
  EmberPlace *place = place_copy (&self->place);

  g_free (place->selected_name);
  place->selected_name = g_strdup (name);
  set_path (&place->selected_path, name != NULL ? path : NULL);

  return place;
}

void
ember_view_select (EmberView *self, const char *name, const char *const *path)
{
  move_to (self, place_with_selection (self, name, path));
}

void
ember_view_follow (EmberView *self, const char *name)
{
  step_to (self, place_with_selection (self, name, NULL));
}

void
ember_view_set_zoom (EmberView *self, const char *const *path)
{
  EmberPlace *place = place_copy (&self->place);

  set_path (&place->zoom, path);
  step_to (self, place);
}

static EmberRange
fit_visible (EmberView *self, EmberRange range)
{
  const EmberProfile *profile = ember_view_get_profile (self);
  gint64 duration_ns = profile != NULL ? MAX (1, profile->end_ns - profile->start_ns) : 1;
  guint64 wanted_ns = range.end_ns > range.start_ns ? (guint64) range.end_ns - (guint64) range.start_ns : 1;
  gint64 length_ns = MIN (wanted_ns, (guint64) duration_ns);
  gint64 start_ns = CLAMP (range.start_ns, 0, duration_ns - length_ns);

  return (EmberRange){ start_ns, start_ns + length_ns };
}

void
ember_view_set_visible (EmberView *self, EmberRange range)
{
  range = fit_visible (self, range);
  if (ember_range_equal (range, self->place.visible))
    return;

  self->place.visible = range;
  ember_view_emit (self, EMBER_CHANGED_VISIBLE);
}

void
ember_view_set_mode (EmberView *self, EmberViewKind mode)
{
  EmberViewOptions options = self->place.options;

  options.view = mode;
  ember_view_set_options (self, &options);
}

void
ember_view_set_options (EmberView *self, const EmberViewOptions *options)
{
  if (ember_view_options_equal (options, &self->place.options))
    return;

  self->place.options = *options;
  ember_view_emit (self, EMBER_CHANGED_MODE);
}

void
ember_view_show_call (EmberView *self, const EmberCall *call)
{
  EmberCall copy = *call; /* a handler may free the caller's */
  EmberPlace *place = place_copy (&self->place);
  gint64 margin_ns = (copy.range.end_ns - copy.range.start_ns) / CALL_MARGIN_DIVISOR;
  gint64 start_ns = copy.range.start_ns - margin_ns;

  place->options.view = EMBER_VIEW_CHART;
  place->visible = fit_visible (
      self, (EmberRange){ start_ns, MIN (copy.range.end_ns, G_MAXINT64 - margin_ns) + margin_ns });
  step_to (self, place);
  g_signal_emit_by_name (self, "show-call", &copy);
}
