/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the constants of one chunk into stacks, threads and the names of classes, each only once. */

#pragma once

#include "ember-jfr-tracks.h"
#include "ember-label-writer.h"

typedef struct _EmberJfrNames EmberJfrNames;

EmberJfrNames *ember_jfr_names_new (EmberBuilder *builder, EmberJfrTracks *tracks, EmberJfrChunk *chunk);
void ember_jfr_names_free (EmberJfrNames *self);

/* These take an entry of the chunk. One that is null has the stack "[unknown]", an empty name and no labels.
 */
EmberStackId ember_jfr_names_get_stack (EmberJfrNames *self, guint32 entry, gboolean *is_truncated);
EmberJfrThread *ember_jfr_names_get_thread (EmberJfrNames *self, guint32 entry);
const char *ember_jfr_names_get_thread_name (EmberJfrNames *self, guint32 entry);

/* The label "class". Nothing may have been added to @writer. */
const EmberLabels *ember_jfr_names_get_class (EmberJfrNames *self, guint32 entry, EmberLabelWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJfrNames, ember_jfr_names_free)
