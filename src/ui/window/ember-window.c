/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-window-private.h"

#include <glib/gi18n.h>

#include "ember-menus.h"
#include "ember-plain.h"
#include "ember-settings.h"
#include "ember-stack.h"
#include "ember-units.h"
#include "ember-welcome.h"
#include "ember-worker.h"

#define BUTTON_BACK 8
#define BUTTON_FORWARD 9
/* In a lower window, bars and table lines are slimmer. */
#define MAX_SHORT_HEIGHT_PX 720

/* A new window waits for a file that takes no longer than this. */
#define OPENING_PATIENCE_MS 100

#define MIN_WIDTH_PX 640
#define MIN_HEIGHT_PX 400

G_DEFINE_FINAL_TYPE (EmberWindow, ember_window, ADW_TYPE_APPLICATION_WINDOW)

enum
{
  PROP_OPENER = 1,
};

static char *
describe_profile (const EmberProfile *profile)
{
  g_autofree char *duration = ember_format_duration (profile->end_ns - profile->start_ns);

  return g_strjoin (" · ", profile->format_label,
                    ember_profile_has (profile, EMBER_FEATURE_TIMELINE) ? duration : NULL, NULL);
}

static void
update_title (EmberWindow *self)
{
  const EmberDocument *document = ember_view_get_document (self->view);
  const char *name = self->has_failed ? ember_opener_get_title (self->opener) : NULL;
  g_autofree char *subtitle = document != NULL ? describe_profile (document->profile) : NULL;
  g_autofree char *title = NULL;

  if (document != NULL)
    name = document->title;

  title = name != NULL ? g_strconcat (name, " – ", g_get_application_name (), NULL) : NULL;
  gtk_window_set_title (GTK_WINDOW (self), title != NULL ? title : g_get_application_name ());
  adw_window_title_set_title (self->title, name != NULL ? name : g_get_application_name ());
  adw_window_title_set_subtitle (self->title, subtitle != NULL ? subtitle : "");
}

static void
show_fraction (GtkProgressBar *bar, double fraction)
{
  if (fraction > 0 && fraction < 1)
    gtk_progress_bar_set_fraction (bar, fraction);
  else
    gtk_progress_bar_pulse (bar);
}

/* A bar that has pulsed asks for a frame sixty times a second, even while it is hidden. */
static void
stop_pulsing_cb (GtkProgressBar *bar)
{
  gtk_progress_bar_set_fraction (bar, 0);
}

static void
show_loading (EmberWindow *self)
{
  g_autofree char *text = g_strdup_printf (_ ("Opening %s"), ember_opener_get_title (self->opener));

  gtk_label_set_text (self->loading_label, text);
  if (ember_opener_is_slow (self->opener))
    {
      show_fraction (self->loading_bar, ember_opener_get_fraction (self->opener));
      ember_workspace_warm_up (self->workspace);
    }
  else
    gtk_progress_bar_set_fraction (self->loading_bar, 0);

  ember_stack_show (self->pages, "loading");
  if (gtk_window_get_focus (GTK_WINDOW (self)) == NULL)
    gtk_widget_grab_focus (self->cancel_button);
}

/* A quick load does not take the old profile off the screen. */
static void
update_page (EmberWindow *self)
{
  gboolean has_document = ember_view_get_document (self->view) != NULL;

  if (ember_opener_is_loading (self->opener))
    self->has_failed = FALSE;

  if (ember_opener_is_loading (self->opener) && (!has_document || ember_opener_is_slow (self->opener)))
    show_loading (self);
  else if (has_document)
    ember_stack_show (self->pages, "workspace");
  else
    ember_stack_show (self->pages, self->has_failed ? "failure" : "welcome");

  gtk_widget_set_visible (self->history_buttons, has_document);
  gtk_widget_set_visible (self->document_buttons, has_document);
  update_title (self);
  ember_window_update_actions (self);
}

static void
document_changed_cb (EmberWindow *self)
{
  if (ember_view_get_document (self->view) == NULL)
    ember_search_bar_set_open (self->search_bar, FALSE);

  self->has_failed = FALSE;
  update_page (self);
}

static void
opened_cb (EmberWindow *self)
{
  const EmberRequest *request = ember_view_get_request (self->view);
  GStrv opened = request->view_files != NULL ? request->view_files : request->files;

  if (opened[1] == NULL && ember_document_is_reloadable (ember_view_get_document (self->view)))
    ember_settings_add_recent (opened[0]);

  ember_workspace_arrange (self->workspace);
  ember_graph_pane_focus (ember_workspace_get_graph_pane (self->workspace));
}

static void
open_failed_cb (EmberWindow *self, const char *message)
{
  self->has_failed = ember_view_get_document (self->view) == NULL;
  if (self->has_failed)
    ember_plain_set_lines (self->failure_label, message);
  else
    ember_window_report (self, message);
}

static void
progress_cb (EmberWindow *self)
{
  double fraction;

  g_object_get (self->view, "progress", &fraction, NULL);
  show_fraction (self->busy_bar, fraction);
}

static void
search_toggled_cb (EmberWindow *self, GParamSpec *pspec, GtkSearchBar *bar)
{
  if (!gtk_search_bar_get_search_mode (bar))
    ember_graph_pane_focus (ember_workspace_get_graph_pane (self->workspace));
}

static void
side_button_cb (EmberWindow *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  gboolean is_back = gtk_gesture_single_get_current_button (gesture) == BUTTON_BACK;

  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_activate_action (GTK_WIDGET (self), is_back ? "win.back" : "win.forward", NULL);
}

/* Escape stops what is being worked out, and else leads back to the Overview. A widget that has a use for it
 * comes first. */
static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  EmberWindow *self = EMBER_WINDOW (widget);
  gboolean is_busy;

  g_object_get (self->view, "busy", &is_busy, NULL);
  if (ember_opener_is_loading (self->opener))
    ember_opener_cancel (self->opener);
  else if (is_busy)
    ember_view_cancel (self->view);
  else
    ember_view_select (self->view, NULL, NULL);

  return GDK_EVENT_STOP;
}

static void
add_side_button (EmberWindow *self, guint button)
{
  GtkEventController *click =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", button, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (side_button_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
}

static void
restore_settings (EmberWindow *self)
{
  GSettings *settings = ember_settings_get ();

  g_autoptr (GdkMonitor) monitor =
      g_list_model_get_item (gdk_display_get_monitors (gdk_display_get_default ()), 0);
  GdkRectangle screen = { 0, 0, G_MAXINT, G_MAXINT };
  int width_px;
  int height_px;

  if (monitor != NULL)
    gdk_monitor_get_geometry (monitor, &screen);

  g_settings_get (settings, "window-size", "(ii)", &width_px, &height_px);
  gtk_window_set_default_size (GTK_WINDOW (self), MAX (MIN_WIDTH_PX, MIN (width_px, screen.width)),
                               MAX (MIN_HEIGHT_PX, MIN (height_px, screen.height)));
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
}

static void
fit_height_cb (EmberWindow *self, GParamSpec *pspec, GdkSurface *surface)
{
  gboolean is_short = gdk_surface_get_height (surface) < MAX_SHORT_HEIGHT_PX;

  (is_short ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self), "short");
  ember_notices_set_slim (self->notices, is_short);
}

static void
ember_window_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_window_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (GTK_NATIVE (widget)), "notify::height",
                           G_CALLBACK (fit_height_cb), widget, G_CONNECT_SWAPPED);
}

static gboolean
ember_window_close_request (GtkWindow *window)
{
  int width_px;
  int height_px;

  gtk_window_get_default_size (window, &width_px, &height_px);
  g_settings_set (ember_settings_get (), "window-size", "(ii)", width_px, height_px);
  g_settings_set_boolean (ember_settings_get (), "window-maximized", gtk_window_is_maximized (window));
  ember_workspace_save (EMBER_WINDOW (window)->workspace);

  return GTK_WINDOW_CLASS (ember_window_parent_class)->close_request (window);
}

static void
ember_window_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberWindow *self = EMBER_WINDOW (object);

  self->opener = g_value_dup_object (value);
  self->view = g_object_ref (ember_opener_get_view (self->opener));
}

static void
ember_window_constructed (GObject *object)
{
  EmberWindow *self = EMBER_WINDOW (object);
  GtkSearchBar *search_bar;

  G_OBJECT_CLASS (ember_window_parent_class)->constructed (object);

  restore_settings (self);
  g_object_set (self->search_bar, "view", self->view, NULL);
  g_object_set (self->workspace, "view", self->view, NULL);

  g_signal_connect_swapped (self->opener, "progress", G_CALLBACK (update_page), self);
  g_signal_connect_swapped (self->opener, "opened", G_CALLBACK (opened_cb), self);
  g_signal_connect_swapped (self->opener, "failed", G_CALLBACK (open_failed_cb), self);
  g_signal_connect_swapped (self->view, "document-changed", G_CALLBACK (document_changed_cb), self);
  g_signal_connect_swapped (self->view, "notify::progress", G_CALLBACK (progress_cb), self);
  g_signal_connect (self->loading_bar, "unmap", G_CALLBACK (stop_pulsing_cb), NULL);
  g_signal_connect (self->busy_bar, "unmap", G_CALLBACK (stop_pulsing_cb), NULL);
  g_object_bind_property (self->view, "busy", self->busy_bar, "visible", G_BINDING_DEFAULT);

  search_bar = ember_search_bar_get_bar (self->search_bar);
  g_object_bind_property (search_bar, "search-mode-enabled", self->search_button, "active",
                          G_BINDING_BIDIRECTIONAL);
  g_signal_connect_swapped (search_bar, "notify::search-mode-enabled", G_CALLBACK (search_toggled_cb), self);

  add_side_button (self, BUTTON_BACK);
  add_side_button (self, BUTTON_FORWARD);
  ember_window_init_messages (self);
  ember_window_init_export (self);
  ember_window_init_files (self);
  ember_window_init_actions (self);
  update_page (self);
}

static void
ember_window_dispose (GObject *object)
{
  EmberWindow *self = EMBER_WINDOW (object);

  /* The panes let go of the profile while they are whole, and no result can reach them afterwards. */
  if (self->opener != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->view, self);
      g_signal_handlers_disconnect_by_data (self->opener, self);
      g_signal_handlers_disconnect_by_data (ember_search_bar_get_bar (self->search_bar), self);
      g_signal_handlers_disconnect_by_data (ember_settings_get (), self);
      ember_opener_close (self->opener);
      g_cancellable_cancel (self->closing);
    }

  ember_window_dispose_export (self);
  g_clear_object (&self->opener);
  g_clear_object (&self->closing);
  g_clear_object (&self->toast);

  G_OBJECT_CLASS (ember_window_parent_class)->dispose (object);
}

static void
ember_window_finalize (GObject *object)
{
  g_object_unref (EMBER_WINDOW (object)->view);
  G_OBJECT_CLASS (ember_window_parent_class)->finalize (object);
}

static void
ember_window_class_init (EmberWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = ember_window_set_property;
  G_OBJECT_CLASS (klass)->constructed = ember_window_constructed;
  G_OBJECT_CLASS (klass)->dispose = ember_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_window_finalize;
  widget_class->realize = ember_window_realize;
  GTK_WINDOW_CLASS (klass)->close_request = ember_window_close_request;

  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_OPENER,
      g_param_spec_object ("opener", NULL, NULL, EMBER_TYPE_OPENER,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);

  g_type_ensure (EMBER_TYPE_NOTICES);
  g_type_ensure (EMBER_TYPE_SEARCH_BAR);
  g_type_ensure (EMBER_TYPE_WELCOME);
  g_type_ensure (EMBER_TYPE_WORKSPACE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/emberline/Emberline/ember-window.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, title);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, history_buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, document_buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, notices);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, busy_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, loading_label);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, loading_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, failure_label);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, workspace);
  ember_menu_class_bind_deferred (widget_class,
                                  (const char *[]){ "open_menu", "main_menu", "export_menu", NULL });
}

static void
ember_window_init (EmberWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->closing = g_cancellable_new ();
}

static EmberOpener *
make_opener (void)
{
  g_autoptr (EmberView) view = ember_view_new ();

  return ember_opener_new (view);
}

static EmberWindow *
make_window (GtkApplication *application, EmberOpener *opener)
{
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();
  EmberWindow *self = g_object_new (EMBER_TYPE_WINDOW, "application", application, "opener", opener, NULL);

  /* So that its dialogs do not block the other windows. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));

  return self;
}

EmberWindow *
ember_window_new (GtkApplication *application)
{
  g_autoptr (EmberOpener) opener = make_opener ();

  return make_window (application, opener);
}

EmberWindow *
ember_window_new_opening (GtkApplication *application, const EmberRequest *request)
{
  g_autoptr (EmberOpener) opener = make_opener ();
  EmberWindow *self;

  ember_opener_open (opener, request);
  self = make_window (application, opener);
  gtk_widget_realize (GTK_WIDGET (self));
  ember_workspace_warm_up (self->workspace);
  ember_workers_catch_up (OPENING_PATIENCE_MS);

  return self;
}

EmberView *
ember_window_get_view (EmberWindow *self)
{
  return self->view;
}

void
ember_window_open (EmberWindow *self, const char *const *locations)
{
  g_autoptr (EmberRequest) request = ember_request_new ();

  request->files = g_strdupv ((GStrv) locations);
  ember_window_open_request (self, request);
}

void
ember_window_open_request (EmberWindow *self, const EmberRequest *request)
{
  ember_opener_open (self->opener, request);
}

gboolean
ember_window_is_empty (EmberWindow *self)
{
  return ember_view_get_document (self->view) == NULL && !ember_window_is_loading (self);
}

gboolean
ember_window_is_loading (EmberWindow *self)
{
  return ember_opener_is_loading (self->opener);
}
