/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads malformed JSON as if it were whole. Bare quotes are escaped, and a missing comma or bracket is put in
 * where the text around it shows which. Any other key or value that cannot be read becomes the string
 * EMBER_JSON_UNREADABLE, and so does the key of an object or array that began in a hole. It takes several
 * times as long as a plain scanner, so it is for a second attempt.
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

/* Of some mends together. */
typedef struct
{
  guint64 start; /* in the malformed text */
  guint64 end;

  /* So many of the outermost objects and arrays are the same before and behind them. G_MAXUINT32 if single
   * values were replaced, and 0 if even the depth behind them is a guess. */
  guint32 sure_depth;
} EmberJsonLoss;

/* Of the text that a scanner has passed. */
typedef struct
{
  guint n_places;
  guint64 first_offset;
  gboolean may_be_misnested; /* so the outermost value may end too early or too late */
} EmberJsonMendSummary;

/* Like ember_json_new(). Its offsets are those of the malformed text. */
EmberJson *ember_json_new_mending (EmberReader *reader, EmberJob *job);

/* All of these take any scanner. */
EmberJsonMendSummary ember_json_summarize_mends (const EmberJson *self);

/* Takes as long as there are mends since @mark. */
EmberJsonLoss ember_json_get_loss_since (const EmberJson *self, guint mark);

/*< private >*/
guint ember_json_count_mends (const EmberJson *self);
EmberJsonDamage ember_json_judge_mends (const EmberJson *self, guint mark);

/*< public >*/
static inline gboolean
ember_json_is_mending (const EmberJson *self)
{
  return self->mends != NULL;
}

/* Whether anything was replaced so far. A text that is only cut short needs no mends. */
static inline gboolean
ember_json_is_mended (const EmberJson *self)
{
  return ember_json_is_mending (self) && ember_json_count_mends (self) > 0;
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
