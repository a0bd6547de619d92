/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What has been seen of some objects and arrays: enough to tell whether text behind a hole can go on with one
 * of them. */

#pragma once

#include "ember-json-token.h"

typedef enum
{
  EMBER_JSON_UNLIKE,
  EMBER_JSON_MAY_BE_ALIKE, /* one of them has shown no item */
  EMBER_JSON_ALIKE,
} EmberJsonLikeness;

typedef struct
{
  GByteArray *closers; /* one for each level; 0 while it is unknown whether that is an object or an array */

  /*< private >*/
  GArray *levels;
  GArray *keys;
} EmberJsonOutline;

void ember_json_outline_init (EmberJsonOutline *self);
void ember_json_outline_clear (EmberJsonOutline *self);

/* Adds a level that is the next value of the last one. */
void ember_json_outline_enter (EmberJsonOutline *self, guint8 closer);

/* Adds a level whose start was not seen. */
void ember_json_outline_add_level (EmberJsonOutline *self, guint8 closer);

/* Forgets the last level. */
void ember_json_outline_leave (EmberJsonOutline *self);

/* Adds to the last level a @token of @reader. */
void ember_json_outline_add_key (EmberJsonOutline *self, const EmberReader *reader, EmberJsonToken token);
void ember_json_outline_add_scalar (EmberJsonOutline *self, const EmberReader *reader, EmberJsonToken token);

/* Whether two levels can be parts of one value. They cannot if their items differ, or a key is in both. */
EmberJsonLikeness ember_json_outline_compare (const EmberJsonOutline *self, guint level,
                                              const EmberJsonOutline *other, guint other_level);

/* The fewest bytes that end the value at @level, and bring another of its kind to the same member. */
guint ember_json_outline_get_least_size (const EmberJsonOutline *self, guint level);

static inline EmberJsonNesting
ember_json_outline_get_nesting (const EmberJsonOutline *self)
{
  return (EmberJsonNesting){ self->closers->data, self->closers->len };
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberJsonOutline, ember_json_outline_clear)
