/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-view.h"
#include "ember-worker.h"

/* All that Back returns to. */
typedef struct
{
  EmberQuestion question;
  EmberViewOptions options; /* only its view is part of the history */
  EmberRange visible;
  GStrv zoom;
  char *selected_name;
  GStrv selected_path;
} EmberPlace;

/* The signals without arguments, in the order in which one change emits them. */
typedef enum
{
  EMBER_CHANGED_DOCUMENT = 1 << 0,
  EMBER_CHANGED_TIME_INDEX = 1 << 1,
  EMBER_CHANGED_QUERY = 1 << 2,
  EMBER_CHANGED_BASELINE = 1 << 3,
  EMBER_CHANGED_SEARCH = 1 << 4,
  EMBER_CHANGED_RESULT = 1 << 5,
  EMBER_CHANGED_MODE = 1 << 6,
  EMBER_CHANGED_VISIBLE = 1 << 7,
  EMBER_CHANGED_ZOOM = 1 << 8,
  EMBER_CHANGED_SELECTION = 1 << 9,
  EMBER_CHANGED_SORT = 1 << 10,
  EMBER_CHANGED_HISTORY = 1 << 11,
  EMBER_CHANGED_ALL = (1 << 12) - 1,
} EmberChanged;

struct _EmberView
{
  GObject parent_instance;

  EmberPlace place;
  EmberSort sort;
  EmberResult *result;
  EmberTimeIndex *time_index;

  GQueue back; /* EmberPlace, the nearest first */
  GQueue forward;
  gboolean is_dragging;
  gboolean drag_is_remembered;

  EmberWorker *asker;
  EmberWorker *time_indexer;
  EmberWorker *indexer;
  guint progress_source;
  gboolean is_busy;
};

void ember_view_emit (EmberView *self, EmberChanged changed);

/* ember-view-work.c */
void ember_view_init_work (EmberView *self);
void ember_view_dispose_work (EmberView *self);
void ember_view_restart_work (EmberView *self);
void ember_view_ask (EmberView *self, gboolean cancel_running);

/* ember-view-place.c */
void ember_place_clear (EmberPlace *self);
void ember_view_forget_history (EmberView *self);
void ember_view_return_to_result (EmberView *self);
