/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the nesting again behind a hole: a stretch that may have held any brackets, such as a block of zeros.
 *
 * The text behind it closes objects and arrays that it has not opened. If it is whole up to the end of the
 * document, those give the depth exactly; otherwise the depth at which most of them fit is taken. From the
 * outside in, each is the one that was open before the hole, until their contents rule that out. */

#pragma once

#include "ember-json-outline.h"

typedef struct
{
  gsize end;         /* at a comma, a bracket, a brace or a key */
  gsize checked_end; /* the text from `end` up to here is well-formed */
  guint n_kept;      /* of the levels that were open before it, from the outermost */
  guint n_sure; /* of those: it is too short to have put others in their place. 0 if the depth is a guess */
  GByteArray *closers; /* of the levels that began within it, the outermost first */
} EmberJsonHole;

/* For one that begins at the reader's `next`, within the levels @before. FALSE if no JSON follows it. */
gboolean ember_json_hole_find (EmberJsonHole *self, EmberReader *reader, const EmberJsonOutline *before);
void ember_json_hole_clear (EmberJsonHole *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberJsonHole, ember_json_hole_clear)
