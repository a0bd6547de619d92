/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes labels of a track event's categories and debug annotations. */

#pragma once

#include "ember-json.h"
#include "ember-perfetto-sequence.h"

enum
{
  EMBER_TRACK_EVENT_CATEGORY_ID = 3,
  EMBER_TRACK_EVENT_ANNOTATION = 4,
  EMBER_TRACK_EVENT_TASK = 5,
  EMBER_TRACK_EVENT_CATEGORY = 22,
};

static inline gboolean
ember_perfetto_has_labels (const EmberProtobufOutline *event)
{
  return ember_outline_has (event, EMBER_TRACK_EVENT_CATEGORY_ID)
         || ember_outline_has (event, EMBER_TRACK_EVENT_ANNOTATION)
         || ember_outline_has (event, EMBER_TRACK_EVENT_TASK)
         || ember_outline_has (event, EMBER_TRACK_EVENT_CATEGORY);
}

typedef struct _EmberPerfettoLabels EmberPerfettoLabels;

EmberPerfettoLabels *ember_perfetto_labels_new (EmberBuilder *builder);
void ember_perfetto_labels_free (EmberPerfettoLabels *self);

/* The categories of @event, joined by commas. Valid until the next call. */
EmberSlice ember_perfetto_labels_join_categories (EmberPerfettoLabels *self,
                                                  const EmberPerfettoSequence *sequence,
                                                  const EmberProtobufOutline *event);

/* NULL if there are none. An end repeats the categories of its begin, so they are left out if it @is_end. */
const EmberLabels *ember_perfetto_labels_make (EmberPerfettoLabels *self,
                                               const EmberPerfettoSequence *sequence,
                                               const EmberProtobufOutline *event, gboolean is_end);

/* A scanner at the value of the annotation @name, or NULL. Valid until the next call. */
EmberJson *ember_perfetto_labels_find (EmberPerfettoLabels *self, const EmberPerfettoSequence *sequence,
                                       const EmberProtobufOutline *event, const char *name);
