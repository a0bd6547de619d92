/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a request and its result into the description of a picture. */

#pragma once

#include "ember-picture.h"
#include "ember-result.h"

/* A picture that owns its time index and its threads. It borrows the rest from the request and the result. */
typedef EmberPicture EmberOwnedPicture;

/* @self must be all zeroes, and must be cleared even after a failure. Blocks. */
gboolean ember_owned_picture_init (EmberOwnedPicture *self, const EmberRequest *request,
                                   const EmberResult *result, EmberJob *job, GError **error);
void ember_owned_picture_clear (EmberOwnedPicture *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberOwnedPicture, ember_owned_picture_clear)
