/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The data of one marker. Its "type", which may come last, says which of its numbers stand for strings. */

#pragma once

#include "ember-gecko-document.h"
#include "ember-label-writer.h"

typedef struct _EmberGeckoPayload EmberGeckoPayload;

EmberGeckoPayload *ember_gecko_payload_new (const EmberGeckoDocument *document);
void ember_gecko_payload_free (EmberGeckoPayload *self);
void ember_gecko_payload_clear (EmberGeckoPayload *self);

/* Adds the members of the next value, if that is an object. */
void ember_gecko_payload_read (EmberGeckoPayload *self, EmberJson *json);

/* NULL, or EMBER_JSON_MISSING, if there is no such member. */
const char *ember_gecko_payload_get (const EmberGeckoPayload *self, const char *key);
gint64 ember_gecko_payload_get_time (const EmberGeckoPayload *self, const char *key);

/* @strings is the table of the marker's thread. */
void ember_gecko_payload_add_labels (EmberGeckoPayload *self, const GArray *strings,
                                     EmberLabelWriter *writer);
