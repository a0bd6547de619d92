/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the text of frames and stacks into the builder's ids. */

#pragma once

#include "ember-builder.h"
#include "ember-slice.h"

typedef struct _EmberFoldedStacks EmberFoldedStacks;

/* Frames are separated by semicolons, or as in hot/cold lines if @by_comma. */
EmberFoldedStacks *ember_folded_stacks_new (EmberBuilder *builder, gboolean by_comma);
void ember_folded_stacks_free (EmberFoldedStacks *self);

/* @text must not be empty. A suffix such as "_[k]" becomes the category. */
EmberFrameId ember_folded_stacks_add_frame (EmberFoldedStacks *self, EmberSlice text);

/* Root first. Empty frames are dropped. */
EmberStackId ember_folded_stacks_add (EmberFoldedStacks *self, EmberSlice text);

/* What a frame's text tells of it: its name, its category and DTrace's module. */
EmberFrame ember_folded_describe_frame (EmberBuilder *builder, EmberSlice name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFoldedStacks, ember_folded_stacks_free)
