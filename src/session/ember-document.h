/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A loaded profile, with what it takes to load it again. Immutable and reference-counted. Fields are for
 * reading. */

#pragma once

#include "ember-analyzer.h"

/* What to load, and how. */
typedef struct
{
  GStrv locations;    /* absolute paths or URIs; several are merged */
  char *input_format; /* or NULL */
  GStrv symbols;      /* or NULL */
} EmberOrigin;

/* The last part of its name, as one visible line. */
char *ember_location_dup_title (const char *location);

EmberOrigin *ember_origin_new (const char *const *locations);
EmberOrigin *ember_origin_copy (const EmberOrigin *self);
void ember_origin_free (EmberOrigin *self);
void ember_origin_add_symbols (EmberOrigin *self, const char *path);

/* The file's name without its folder, and how many more there are. */
char *ember_origin_dup_title (const EmberOrigin *self);

/* FALSE for a pipe, which can be read only once. */
gboolean ember_origin_is_reloadable (const EmberOrigin *self);

typedef struct
{
  EmberOrigin *origin;
  char *title;
  EmberProfile *profile;
  EmberAnalyzer *analyzer;
} EmberDocument;

/* Blocks. */
EmberDocument *ember_document_load (const EmberOrigin *origin, EmberJob *job, GError **error);
EmberDocument *ember_document_new (const EmberOrigin *origin, EmberProfile *profile);
EmberDocument *ember_document_ref (EmberDocument *self);
void ember_document_unref (EmberDocument *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOrigin, ember_origin_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDocument, ember_document_unref)
