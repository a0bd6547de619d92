/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A request on disk: a key file NAME.emberline, with paths relative to itself. It holds only
 * EMBER_REQUEST_SAVED, and names only local files and folders, so opening one can do nothing but show a view.
 * docs/views.md has the format. All of this blocks. */

#pragma once

#include "ember-document.h"

#define EMBER_SAVED_VIEW_SUFFIX ".emberline"

typedef struct
{
  EmberRequest *request; /* with absolute paths */
  GStrv missing;         /* those of its files that are not there, or NULL */
  GStrv changed;         /* those that differ from when it was saved, or NULL */
} EmberSavedView;

gboolean ember_location_is_saved_view (const char *location);

/* Errors name the view. */
gboolean ember_saved_view_read (EmberSavedView *self, const char *location, GError **error);
void ember_saved_view_clear (EmberSavedView *self);

/* @document and @base, which may be NULL, are the request's files, loaded with their fingerprints. It
 * replaces a view, unless that is of a newer version, but never one of the files that it names. */
gboolean ember_saved_view_write (const EmberRequest *request, const EmberDocument *document,
                                 const EmberDocument *base, const char *location, GError **error);

/* If the one file of @request is a view, replaces it by @parts of that view, with what @request was given on
 * top. A view as its baseline gives that side its files, range and threads. It fails if a file of a view
 * is missing, and sets @warning if one has changed. */
gboolean ember_request_expand_view (EmberRequest **request, EmberRequestParts parts, char **warning,
                                    GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberSavedView, ember_saved_view_clear)
