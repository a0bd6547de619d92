/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The markers of a Firefox profile's threads, with their data as labels. */

#pragma once

#include "ember-gecko-document.h"

typedef struct _EmberGeckoMarkers EmberGeckoMarkers;

EmberGeckoMarkers *ember_gecko_markers_new (const EmberGeckoDocument *document, EmberBuilder *builder);
void ember_gecko_markers_free (EmberGeckoMarkers *self);

/* Gives those of @thread to the builder's thread @owner, @offset_ns later, and frees their text. */
void ember_gecko_markers_add (EmberGeckoMarkers *self, const EmberGeckoProcess *process,
                              EmberGeckoThread *thread, guint32 owner, gint64 offset_ns);

/* ember_json_document_check() for their text, which was only copied when the file was read. */
gboolean ember_gecko_markers_check (const EmberGeckoMarkers *self, GError **error);

/* After the last thread. @last_ns is the time of the last sample. Returns the number of markers in the file.
 */
guint64 ember_gecko_markers_finish (EmberGeckoMarkers *self, gint64 last_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGeckoMarkers, ember_gecko_markers_free)
