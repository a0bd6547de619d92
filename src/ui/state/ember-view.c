/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-view-private.h"

G_DEFINE_FINAL_TYPE (EmberView, ember_view, G_TYPE_OBJECT)

enum
{
  PROP_BUSY = 1,
  PROP_PROGRESS,
};

/* By the bits of EmberChanged. */
static const char *const change_names[] = {
  "document-changed", "time-index-changed", "query-changed", "baseline-changed",
  "search-changed",   "result-changed",     "mode-changed",  "visible-changed",
  "zoom-changed",     "selection-changed",  "sort-changed",  "history-changed",
};

static guint change_signals[G_N_ELEMENTS (change_names)];

void
ember_view_emit (EmberView *self, EmberChanged changed)
{
  g_object_ref (self);
  for (guint i = 0; i < G_N_ELEMENTS (change_signals); i++)
    if (changed & (1U << i))
      g_signal_emit (self, change_signals[i], 0);
  g_object_unref (self);
}

static void
ember_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  EmberView *self = EMBER_VIEW (object);

  if (id == PROP_BUSY)
    g_value_set_boolean (value, self->is_busy);
  else
    g_value_set_double (value, self->asker != NULL ? ember_worker_get_fraction (self->asker) : 0);
}

static void
ember_view_dispose (GObject *object)
{
  ember_view_dispose_work (EMBER_VIEW (object));

  G_OBJECT_CLASS (ember_view_parent_class)->dispose (object);
}

static void
ember_view_finalize (GObject *object)
{
  EmberView *self = EMBER_VIEW (object);

  ember_view_forget_history (self);
  ember_place_clear (&self->place);
  ember_clear_later (&self->time_index, ember_time_index_unref);
  ember_clear_later (&self->result, ember_result_unref);

  G_OBJECT_CLASS (ember_view_parent_class)->finalize (object);
}

static void
ember_view_class_init (EmberViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = ember_view_get_property;
  object_class->dispose = ember_view_dispose;
  object_class->finalize = ember_view_finalize;

  g_object_class_install_property (object_class, PROP_BUSY,
                                   g_param_spec_boolean ("busy", NULL, NULL, FALSE, flags));
  g_object_class_install_property (object_class, PROP_PROGRESS,
                                   g_param_spec_double ("progress", NULL, NULL, 0, 1, 0, flags));

  for (guint i = 0; i < G_N_ELEMENTS (change_names); i++)
    change_signals[i] =
        g_signal_new (change_names[i], type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_signal_new ("show-call", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ember_view_init (EmberView *self)
{
  self->place.question.query = ember_query_new ();
  self->place.visible = (EmberRange){ 0, 1 };
  self->sort.column = EMBER_N_COLUMNS;
  ember_view_init_work (self);
}

EmberView *
ember_view_new (void)
{
  return g_object_new (EMBER_TYPE_VIEW, NULL);
}

void
ember_view_open (EmberView *self, EmberResult *first, gboolean keep_place)
{
  EmberPlace old = self->place;
  EmberPlace *place = &self->place;
  EmberResult *old_result = g_steal_pointer (&self->result);
  EmberTimeIndex *old_time_index = g_steal_pointer (&self->time_index);

  *place = (EmberPlace){ .options = old.options, .visible = { 0, 1 } };
  self->result = ember_result_ref (first);
  if (first != NULL)
    {
      const EmberProfile *profile = first->question.document->profile;

      ember_question_copy (&first->question, &place->question);
      place->visible.end_ns = MAX (1, profile->end_ns - profile->start_ns);
    }
  else
    place->question.query = ember_query_new ();

  if (keep_place)
    {
      place->zoom = g_steal_pointer (&old.zoom);
      place->selected_name = g_steal_pointer (&old.selected_name);
      place->selected_path = g_steal_pointer (&old.selected_path);
    }

  self->is_dragging = FALSE;
  ember_view_forget_history (self);
  ember_view_restart_work (self);
  ember_view_emit (self, EMBER_CHANGED_ALL);

  /* Only now, so that no pane is left to drop the last reference on this thread. */
  ember_place_clear (&old);
  ember_clear_later (&old_time_index, ember_time_index_unref);
  ember_clear_later (&old_result, ember_result_unref);
}

EmberDocument *
ember_view_get_document (EmberView *self)
{
  return self->place.question.document;
}

EmberProfile *
ember_view_get_profile (EmberView *self)
{
  return self->place.question.document != NULL ? self->place.question.document->profile : NULL;
}

EmberTimeIndex *
ember_view_get_time_index (EmberView *self)
{
  return self->time_index;
}

EmberResult *
ember_view_get_result (EmberView *self)
{
  return self->result;
}

const EmberQuestion *
ember_view_get_question (EmberView *self)
{
  return &self->place.question;
}

const EmberQuery *
ember_view_get_query (EmberView *self)
{
  return self->place.question.query;
}

EmberBaseline *
ember_view_get_baseline (EmberView *self)
{
  return self->place.question.baseline;
}

EmberSearch *
ember_view_get_search (EmberView *self)
{
  return self->place.question.search;
}

const char *
ember_view_get_selected_name (EmberView *self)
{
  return self->place.selected_name;
}

const char *const *
ember_view_get_selected_path (EmberView *self)
{
  return (const char *const *) self->place.selected_path;
}

const char *const *
ember_view_get_zoom (EmberView *self)
{
  return (const char *const *) self->place.zoom;
}

EmberRange
ember_view_get_visible (EmberView *self)
{
  return self->place.visible;
}

EmberViewKind
ember_view_get_mode (EmberView *self)
{
  return self->place.options.view;
}

const EmberViewOptions *
ember_view_get_options (EmberView *self)
{
  return &self->place.options;
}

gboolean
ember_view_can_draw (EmberView *self)
{
  const EmberProfile *profile = ember_view_get_profile (self);

  if (profile == NULL || !ember_profile_has (profile, EMBER_FEATURE_STACKS))
    return FALSE;
  if (self->place.options.view == EMBER_VIEW_CHART)
    return ember_profile_has (profile, EMBER_FEATURE_TIMELINE);

  return self->place.options.view != EMBER_VIEW_HOTCOLD || ember_callgraph_has_states (self->result->plain);
}

EmberSort
ember_view_get_sort (EmberView *self)
{
  return self->sort;
}

void
ember_view_set_sort (EmberView *self, EmberSort sort)
{
  if (sort.column == self->sort.column && !sort.reverse == !self->sort.reverse)
    return;

  self->sort = sort;
  ember_view_emit (self, EMBER_CHANGED_SORT);
}
