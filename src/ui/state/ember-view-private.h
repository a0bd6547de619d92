/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-view.h"
#include "ember-worker.h"

/* What Back returns to. */
typedef struct
{
  EmberRequest *request;
  EmberDocument *base; /* of the request's base files, or NULL */
} EmberHistoryEntry;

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
  EMBER_CHANGED_LISTING = 1 << 10,
  EMBER_CHANGED_HISTORY = 1 << 11,
  EMBER_CHANGED_ALL = (1 << 12) - 1,
} EmberChanged;

struct _EmberView
{
  GObject parent_instance;

  EmberDocument *document;
  EmberHistoryEntry now;
  EmberResult *result;
  EmberTimeIndex *time_index;
  EmberCallDetails *call;

  GQueue back; /* EmberHistoryEntry, the nearest first */
  GQueue forward;
  gboolean is_dragging;
  gboolean drag_is_remembered;

  EmberWorker *result_worker;
  EmberWorker *time_index_worker;
  EmberWorker *range_index_worker;
  guint progress_source;
  gboolean is_busy;
};

void ember_view_emit (EmberView *self, EmberChanged changed);

/* ember-view-work.c */
void ember_view_init_work (EmberView *self);
void ember_view_dispose_work (EmberView *self);
void ember_view_restart_work (EmberView *self);
void ember_view_ask (EmberView *self, gboolean cancel_running);

/* ember-view-changes.c */
void ember_history_entry_clear (EmberHistoryEntry *self);
void ember_view_fit_visible (EmberView *self, EmberRequest *request);

/* Takes @edited, like ember_view_apply(). @base is NULL to keep the present one. */
void ember_view_change (EmberView *self, EmberRequest *edited, EmberDocument *base, gboolean is_step);
void ember_view_forget_history (EmberView *self);
void ember_view_return_to_result (EmberView *self);
