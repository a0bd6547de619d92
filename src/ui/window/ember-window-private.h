/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-notices.h"
#include "ember-opener.h"
#include "ember-search-bar.h"
#include "ember-window.h"
#include "ember-worker.h"
#include "ember-workspace.h"

struct _EmberWindow
{
  AdwApplicationWindow parent_instance;

  EmberView *view;
  AdwWindowTitle *title;
  GtkWidget *history_buttons;
  GtkWidget *document_buttons;
  GtkWidget *search_button;
  GMenu *recent_menu;
  EmberSearchBar *search_bar;
  EmberNotices *notices;
  AdwToastOverlay *toasts;
  GtkProgressBar *busy_bar;
  GtkStack *pages;
  GtkLabel *loading_label;
  GtkProgressBar *loading_bar;
  GtkWidget *cancel_button;
  GtkLabel *failure_label;
  EmberWorkspace *workspace;

  EmberOpener *opener;
  gboolean has_failed; /* to load, with nothing else to show */
  AdwToast *toast;
  GCancellable *closing;

  EmberWorker *exporter;
  guint export_progress_source;
};

/* What must hold for an action to be enabled. */
typedef enum
{
  EMBER_NEEDS_DOCUMENT = 1 << 0,
  EMBER_NEEDS_LOADING = 1 << 1,
  EMBER_NEEDS_RELOADABLE = 1 << 2,
  EMBER_NEEDS_STACKS = 1 << 3,
  EMBER_NEEDS_THREADS = 1 << 4,
  EMBER_NEEDS_STATES = 1 << 5,
  EMBER_NEEDS_FILES = 1 << 6, /* on both sides, that a saved view can name */
  EMBER_NEEDS_PICTURE = 1 << 7,
  EMBER_NEEDS_RANGE = 1 << 8,
  EMBER_NEEDS_TIMELINE = 1 << 9,
  EMBER_NEEDS_SELECTION = 1 << 10,
  EMBER_NEEDS_FUNCTION = 1 << 11, /* selected, as are the next two */
  EMBER_NEEDS_CALL_PATH = 1 << 12,
  EMBER_NEEDS_MODULE = 1 << 13,
  EMBER_NEEDS_FIND_TARGET = 1 << 14, /* something for Next and Previous to find */
  EMBER_NEEDS_BASELINE = 1 << 15,
  EMBER_NEEDS_TOTALS = 1 << 16, /* a baseline that is not per call */
  EMBER_NEEDS_PREVIOUS_RUN = 1 << 17,
  EMBER_NEEDS_OWN_BASELINE = 1 << 18,
  EMBER_NEEDS_BACK = 1 << 19,
  EMBER_NEEDS_FORWARD = 1 << 20,
  EMBER_NEEDS_NO_EXPORT = 1 << 21,
  EMBER_NEEDS_SEARCH = 1 << 22,       /* among functions */
  EMBER_NEEDS_OWN_FUNCTION = 1 << 23, /* selected, as is the next */
  EMBER_NEEDS_FOREIGN_FUNCTION = 1 << 24,
  EMBER_NEEDS_IDLE_MARKS = 1 << 25,
  EMBER_NEEDS_ORIGIN_MARKS = 1 << 26,
  EMBER_NEEDS_PART = 1 << 27,  /* labels or markers narrow the time */
  EMBER_NEEDS_WAKER = 1 << 28, /* a borrowed frame is selected */
} EmberNeeds;

typedef struct
{
  const char *name;
  void (*activate) (EmberWindow *self, GVariant *parameter);
  EmberNeeds needs;
  const char *parameter_type;
  GVariant *(*get_state) (EmberWindow *self); /* floating; NULL for an action without one */
} EmberAction;

/* Each ends with an entry that has no name. */
extern const EmberAction ember_window_event_actions[];
extern const EmberAction ember_window_export_actions[];
extern const EmberAction ember_window_file_actions[];
extern const EmberAction ember_window_help_actions[];
extern const EmberAction ember_window_rule_actions[];
extern const EmberAction ember_window_view_actions[];

/* ember-window-messages.c. A toast replaces the one before; its text is plain. */
void ember_window_init_messages (EmberWindow *self);
void ember_window_show_toast (EmberWindow *self, AdwToast *toast);
void ember_window_tell (EmberWindow *self, const char *text);
void ember_window_report (EmberWindow *self, const char *error);

/* ember-window-actions.c */
void ember_window_init_actions (EmberWindow *self);
void ember_window_update_actions (EmberWindow *self);
EmberFrameId ember_window_get_selected_frame (EmberWindow *self);
const char *ember_window_get_selected_module (EmberWindow *self);

/* ember-window-events.c. The name of the thread from which the selected frame is borrowed, or NULL. */
char *ember_window_dup_selected_waker (EmberWindow *self);

/* ember-window-options.c */
void ember_window_init_options (EmberWindow *self);
void ember_window_update_options (EmberWindow *self, EmberNeeds met);

/* ember-window-files.c */
void ember_window_init_files (EmberWindow *self);

/* ember-window-save.c */
void ember_window_ask_to_save_view (EmberWindow *self, GVariant *parameter);

/* ember-window-export.c */
void ember_window_init_export (EmberWindow *self);
void ember_window_dispose_export (EmberWindow *self);
