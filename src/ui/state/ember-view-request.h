/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The view as a request, for exports and for Copy as Command. */

#pragma once

#include "ember-request.h"
#include "ember-view.h"

/* What is painted: the result's question, with the view's zoom, order and looks. The view must
 * have a document. */
EmberRequest *ember_view_dup_request (EmberView *self);

/* The same for a picture: a flame chart's range is the visible one. */
EmberRequest *ember_view_dup_picture_request (EmberView *self);
