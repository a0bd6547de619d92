/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A loaded profile, and where it came from. Immutable and reference-counted. Fields are for reading. */

#pragma once

#include "ember-analyzer.h"
#include "ember-request.h"

typedef struct
{
  GStrv locations; /* several are merged */
  char *title;
  EmberProfile *profile;
  EmberAnalyzer *analyzer;
  GStrv fingerprints; /* of the locations when they were read, or NULL; see ember-fingerprint.h */
} EmberDocument;

/* Loads @locations, which are the request's files or its baseline's, with its options and memory budget.
 * Blocks. */
EmberDocument *ember_document_load (const EmberRequest *request, const char *const *locations,
                                    gboolean with_fingerprints, EmberJob *job, GError **error);
EmberDocument *ember_document_new (const char *const *locations, EmberProfile *profile);

/* Returns NULL for NULL. */
EmberDocument *ember_document_ref (EmberDocument *self);
void ember_document_unref (EmberDocument *self);

/* FALSE for a pipe, which can be read only once. */
gboolean ember_document_is_reloadable (const EmberDocument *self);

/* A file name for something made from it, without a folder. */
char *ember_document_suggest_name (const EmberDocument *self, const char *extension);

/* The last part of its name, as one visible line; and that of the first, with how many more there are. */
char *ember_location_dup_title (const char *location);
char *ember_locations_dup_title (const char *const *locations);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDocument, ember_document_unref)
