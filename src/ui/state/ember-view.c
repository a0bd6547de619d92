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
  "document-changed", "time-index-changed", "query-changed",   "baseline-changed",
  "search-changed",   "result-changed",     "mode-changed",    "visible-changed",
  "zoom-changed",     "selection-changed",  "listing-changed", "history-changed",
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
    g_value_set_double (value,
                        self->result_worker != NULL ? ember_worker_get_fraction (self->result_worker) : 0);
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
  ember_history_entry_clear (&self->now);
  ember_clear_later (&self->document, ember_document_unref);
  ember_clear_later (&self->time_index, ember_time_index_unref);
  ember_clear_later (&self->result, ember_result_unref);
  ember_clear_later (&self->call, ember_call_details_unref);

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

  g_signal_new ("drag-ended", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("show-call", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("go-to-instant", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT,
                G_TYPE_INT64);
  g_signal_new ("call-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ember_view_init (EmberView *self)
{
  self->now.request = ember_request_new ();
  ember_view_fit_visible (self, self->now.request);
  ember_view_init_work (self);
}

EmberView *
ember_view_new (void)
{
  return g_object_new (EMBER_TYPE_VIEW, NULL);
}

void
ember_view_open (EmberView *self, EmberResult *first)
{
  EmberHistoryEntry old = self->now;
  EmberDocument *old_document = g_steal_pointer (&self->document);
  EmberResult *old_result = g_steal_pointer (&self->result);
  EmberTimeIndex *old_time_index = g_steal_pointer (&self->time_index);

  if (first != NULL)
    {
      self->result = ember_result_ref (first);
      self->document = ember_document_ref (first->document);
      self->now =
          (EmberHistoryEntry){ ember_request_copy (first->request), ember_document_ref (first->base) };
      self->now.request->visible = ember_request_get_visible (first->request, first->document->profile);
    }
  else
    self->now = (EmberHistoryEntry){ ember_request_new () };

  ember_view_fit_visible (self, self->now.request);
  self->is_dragging = FALSE;
  ember_view_forget_history (self);
  ember_view_restart_work (self);
  ember_view_emit (self, EMBER_CHANGED_ALL);

  /* Only now, so that no pane is left to drop the last reference on this thread. */
  ember_history_entry_clear (&old);
  ember_clear_later (&old_time_index, ember_time_index_unref);
  ember_clear_later (&old_result, ember_result_unref);
  ember_clear_later (&old_document, ember_document_unref);
}

EmberDocument *
ember_view_get_document (EmberView *self)
{
  return self->document;
}

EmberDocument *
ember_view_get_base (EmberView *self)
{
  return self->now.base;
}

EmberProfile *
ember_view_get_profile (EmberView *self)
{
  return self->document != NULL ? self->document->profile : NULL;
}

const EmberRequest *
ember_view_get_request (EmberView *self)
{
  return self->now.request;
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

void
ember_view_set_call (EmberView *self, EmberCallDetails *call)
{
  if (call == self->call)
    return;

  ember_clear_later (&self->call, ember_call_details_unref);
  self->call = call != NULL ? ember_call_details_ref (call) : NULL;
  g_signal_emit_by_name (self, "call-changed");
}

EmberCallDetails *
ember_view_get_call (EmberView *self)
{
  return self->call;
}

gboolean
ember_view_can_draw (EmberView *self)
{
  const EmberProfile *profile = ember_view_get_profile (self);

  if (profile == NULL)
    return FALSE;
  if (ember_view_get_mode (self) == EMBER_VIEW_CHART)
    return ember_profile_has (profile, EMBER_FEATURE_TIMELINE);

  return ember_view_get_mode (self) != EMBER_VIEW_HOTCOLD || ember_callgraph_has_states (self->result->plain);
}
