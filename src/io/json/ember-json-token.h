/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Looks ahead in JSON that may be malformed, and consumes nothing. Positions count from a reader's `next`. */

#pragma once

#include "ember-reader.h"

/* The other kinds are a token's first byte: a bracket, a brace, a comma, a colon or a quote. */
#define EMBER_JSON_TOKEN_END 0    /* the text ends here, or within the token */
#define EMBER_JSON_TOKEN_WORD 'w' /* a number or a literal */
#define EMBER_JSON_TOKEN_JUNK '?'

typedef struct
{
  guint8 kind;
  gsize start; /* after any white space */
  gsize end;
} EmberJsonToken;

/* The brackets that are awaited at some place, the innermost last. */
typedef struct
{
  const guint8 *closers;
  guint depth;
} EmberJsonNesting;

/* Of the innermost open value, or of the one so many @levels around it; 0 if there is none. */
static inline guint8
ember_json_nesting_get_closer (EmberJsonNesting self, guint levels)
{
  return levels < self.depth ? self.closers[self.depth - 1 - levels] : 0;
}

/* -1 at the end. */
static inline int
ember_json_byte_at (EmberReader *reader, gsize position)
{
  return ember_reader_fill (reader, position + 1) > position ? reader->next[position] : -1;
}

EmberJsonToken ember_json_token_at (EmberReader *reader, gsize position);

/* Whether the first few tokens from @position on are what may follow a value, or may follow a comma. */
gboolean ember_json_fits_after_value (EmberReader *reader, gsize position, EmberJsonNesting nesting);
gboolean ember_json_fits_after_comma (EmberReader *reader, gsize position, EmberJsonNesting nesting);

/* Whether the token at @position closes the value around the innermost, and what follows fits with that. */
gboolean ember_json_closes_outer_at (EmberReader *reader, gsize position, EmberJsonNesting nesting);

/* Whether a key and its colon are at @position. */
gboolean ember_json_has_key_at (EmberReader *reader, gsize position);

/* The same, and a value follows them. A bare quote before a colon seldom passes for that. */
gboolean ember_json_has_member_at (EmberReader *reader, gsize position);
