/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads malformed JSON as if it were whole. Bare quotes are escaped, and a missing comma or bracket is put in
 * where the text around it shows which. Any other key or value that cannot be read becomes the string
 * EMBER_JSON_UNREADABLE. It takes several times as long as a plain scanner, so it is for a second attempt.
 *
 * One such string may stand for any number of items. Whoever depends on their positions has to ask:
 *
 *   guint mark = ember_json_mark (json);
 *
 *   read_item (json);
 *   if (ember_json_get_damage_since (json, mark) == EMBER_JSON_GAP)
 *     ...
 */

#pragma once

#include "ember-json.h"

#define EMBER_JSON_UNREADABLE "[unreadable]"

typedef enum
{
  EMBER_JSON_INTACT,
  EMBER_JSON_MENDED, /* it, or something in it, was replaced; it is still one value */
  EMBER_JSON_GAP,    /* it may stand for none or several, or be made of pieces of several */
} EmberJsonDamage;

/* Of the text that a scanner has passed. */
typedef struct
{
  guint n_mends;
  guint64 first_offset;
  gboolean may_be_misnested; /* so the outermost value may end too early or too late */
} EmberJsonMendSummary;

/* Like ember_json_new(). Its offsets are those of the malformed text. */
EmberJson *ember_json_new_mending (EmberReader *reader, EmberJob *job);

/* All of these take any scanner. */
EmberJsonMendSummary ember_json_summarize_mends (const EmberJson *self);

/*< private >*/
guint ember_json_count_mends (const EmberJson *self);
EmberJsonDamage ember_json_judge_mends (const EmberJson *self, guint mark);

/*< public >*/
static inline gboolean
ember_json_is_mending (const EmberJson *self)
{
  return self->mends != NULL;
}

static inline guint
ember_json_mark (const EmberJson *self)
{
  return G_UNLIKELY (ember_json_is_mending (self)) ? ember_json_count_mends (self) : 0;
}

/* Of the value that was read since @mark. */
static inline EmberJsonDamage
ember_json_get_damage_since (const EmberJson *self, guint mark)
{
  return G_UNLIKELY (ember_json_is_mending (self)) ? ember_json_judge_mends (self, mark) : EMBER_JSON_INTACT;
}
