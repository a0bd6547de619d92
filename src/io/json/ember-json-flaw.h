/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds where a malformed key or value ends, and judges how much it stood for. */

#pragma once

#include "ember-json-token.h"

typedef struct
{
  gsize end;              /* at a comma or a closing bracket */
  gboolean holds_closer;  /* that of the innermost object or array, so `end` lies outside it */
  gboolean is_one_string; /* with a quote too many or too few */
} EmberJsonFlaw;

/* For the value, or the member without a valid key, at the reader's `next`. FALSE if it may have held the
 * start or the end of objects and arrays: see ember-json-hole.h. */
gboolean ember_json_flaw_find (EmberJsonFlaw *self, EmberReader *reader, EmberJsonNesting nesting);

/* Whether what begins at @position, behind a comma, is the next member of the value around the innermost. */
gboolean ember_json_has_outer_member_at (EmberReader *reader, gsize position, EmberJsonNesting nesting);
