/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes samples, waits, markers and counters of a recording's events. */

#pragma once

#include "ember-builder.h"
#include "ember-jfr-records.h"

typedef struct _EmberJfrEvents EmberJfrEvents;

EmberJfrEvents *ember_jfr_events_new (EmberBuilder *builder);
void ember_jfr_events_free (EmberJfrEvents *self);

/* Give it the chunks in their order. */
void ember_jfr_events_add_chunk (EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrRecords *records);

/* Also describes the recording, and reports what was lost. FALSE if there was nothing to show. */
gboolean ember_jfr_events_finish (EmberJfrEvents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJfrEvents, ember_jfr_events_free)
