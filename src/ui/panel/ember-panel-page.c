/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-panel-page.h"

/* Up to so many rows, reading them all keeps pace with a drag. */
#define QUICK_ROWS 2000000
#define TICK_MS 150
#define STALE_OPACITY 0.45

typedef struct
{
  EmberWorker *worker;
  GtkProgressBar *progress;
  guint tick_source;
  gboolean is_deferred;
  gboolean lacks_rest; /* after a quick pass */
  gboolean is_adding_rest;
} EmberPanelPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberPanelPage, ember_panel_page, EMBER_TYPE_PANE)

/* What is shown belongs to an earlier range or function, and the new answer takes more than a moment. */
static void
show_waiting (EmberPanelPage *self, gboolean is_waiting)
{
  EmberPanelPagePrivate *priv = ember_panel_page_get_instance_private (self);
  GtkWidget *content = gtk_overlay_get_child (GTK_OVERLAY (adw_bin_get_child (ADW_BIN (self))));

  gtk_widget_set_opacity (content, is_waiting ? STALE_OPACITY : 1);
  gtk_widget_set_visible (GTK_WIDGET (priv->progress), is_waiting && !priv->is_deferred);
  gtk_progress_bar_set_fraction (priv->progress, ember_worker_get_fraction (priv->worker));
}

static void ask (EmberPanelPage *self, gboolean for_rest);

static gboolean
tick_cb (gpointer user_data)
{
  EmberPanelPage *self = user_data;
  EmberPanelPagePrivate *priv = ember_panel_page_get_instance_private (self);
  gboolean is_dragging = ember_view_is_dragging (ember_pane_get_view (self));
  gboolean is_working;

  if (!is_dragging && (priv->is_deferred || (priv->lacks_rest && !ember_worker_is_busy (priv->worker))))
    ask (self, priv->lacks_rest);

  is_working = ember_worker_is_busy (priv->worker);
  show_waiting (self, priv->is_deferred || (is_working && !is_dragging && !priv->is_adding_rest));
  if (priv->is_deferred || priv->lacks_rest || is_working)
    return G_SOURCE_CONTINUE;

  priv->tick_source = 0;
  return G_SOURCE_REMOVE;
}

static void
ask (EmberPanelPage *self, gboolean for_rest)
{
  EmberPanelPagePrivate *priv = ember_panel_page_get_instance_private (self);
  EmberPanelPageClass *klass = EMBER_PANEL_PAGE_GET_CLASS (self);
  EmberView *view = ember_pane_get_view (self);
  g_autoptr (EmberSubject) subject =
      view != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)) ? ember_subject_new (view) : NULL;
  gboolean was_adding_rest = priv->is_adding_rest;
  gboolean is_dragging, is_large;

  priv->is_deferred = priv->lacks_rest = FALSE;
  priv->is_adding_rest = for_rest;
  if (priv->worker == NULL)
    return;

  if (subject == NULL || (subject->name == NULL) != klass->is_about_all)
    {
      ember_worker_cancel (priv->worker);
      return;
    }

  if (klass->prepare != NULL)
    klass->prepare (self, subject);

  is_dragging = ember_view_is_dragging (view);
  is_large = subject->result->plain->profile->n_rows > QUICK_ROWS;
  priv->is_deferred = klass->reads_rows && is_dragging && is_large;
  priv->lacks_rest = subject->is_quick = klass->has_quick_pass && !for_rest && (is_dragging || is_large);

  if (priv->is_deferred)
    ember_worker_cancel (priv->worker);
  else
    (is_dragging && !was_adding_rest ? ember_worker_queue
                                     : ember_worker_restart) (priv->worker, g_steal_pointer (&subject));

  if (priv->tick_source == 0)
    priv->tick_source = g_timeout_add (TICK_MS, tick_cb, self);
}

void
ember_panel_page_refresh (gpointer self)
{
  ask (self, FALSE);
}

static void
ember_panel_page_attach (EmberPane *pane)
{
  ember_pane_observe (pane, "result-changed", G_CALLBACK (ember_panel_page_refresh));
  ember_pane_observe (pane, "selection-changed", G_CALLBACK (ember_panel_page_refresh));
}

/* The template's child goes under the progress bar. */
static void
ember_panel_page_constructed (GObject *object)
{
  EmberPanelPage *self = EMBER_PANEL_PAGE (object);
  EmberPanelPagePrivate *priv = ember_panel_page_get_instance_private (self);
  g_autoptr (GtkWidget) content = g_object_ref (adw_bin_get_child (ADW_BIN (self)));
  GtkOverlay *overlay = GTK_OVERLAY (gtk_overlay_new ());

  G_OBJECT_CLASS (ember_panel_page_parent_class)->constructed (object);

  priv->worker = ember_worker_new (EMBER_PANEL_PAGE_GET_CLASS (self)->funcs, self);
  priv->progress = g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_START, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (priv->progress), "osd");

  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (overlay));
  gtk_overlay_set_child (overlay, content);
  gtk_overlay_add_overlay (overlay, GTK_WIDGET (priv->progress));
}

static void
ember_panel_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_panel_page_parent_class)->map (widget);
  ember_panel_page_refresh (widget);
}

static void
ember_panel_page_dispose (GObject *object)
{
  EmberPanelPagePrivate *priv = ember_panel_page_get_instance_private (EMBER_PANEL_PAGE (object));

  g_clear_handle_id (&priv->tick_source, g_source_remove);
  g_clear_pointer (&priv->worker, ember_worker_free);

  G_OBJECT_CLASS (ember_panel_page_parent_class)->dispose (object);
}

static void
ember_panel_page_class_init (EmberPanelPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = ember_panel_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = ember_panel_page_dispose;
  GTK_WIDGET_CLASS (klass)->map = ember_panel_page_map;
  EMBER_PANE_CLASS (klass)->attach = ember_panel_page_attach;
}

static void
ember_panel_page_init (EmberPanelPage *self)
{
}
