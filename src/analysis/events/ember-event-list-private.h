/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-event-list.h"

#define EMBER_LISTER_ITEMS_PER_POLL 16384

/* A list while it is made. */
typedef struct
{
  EmberEventList *list;
  const EmberProfile *profile;
  const EmberQuery *query;
  const EmberEventListOptions *options;
  const guint8 *chosen; /* by thread */
  EmberJob *job;
  gboolean is_full; /* `rows` has been cut to max_rows, so what sorts after the last of those is left out */
} EmberLister;

void ember_lister_add (EmberLister *self, const EmberEventRow *row);

/* Whether the search, if there is one, finds @text. */
gboolean ember_lister_finds (const EmberLister *self, const char *text);

/* A failure is left in the job. */
void ember_lister_add_markers (EmberLister *self);
void ember_lister_add_counters (EmberLister *self);
void ember_lister_add_labels (EmberLister *self);

/* Counts one more of that size. */
void ember_event_row_count (EmberEventRow *self, long double size);
long double ember_event_row_get_number (const EmberEventRow *self, EmberField field);
