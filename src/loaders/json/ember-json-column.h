/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Arrays whose items mean something by their position: tables that are indexed, and columns that lie side by
 * side. A gap in malformed JSON must not move the items behind it. */

#pragma once

#include "ember-json-mend.h"

/* The items from the first gap to the last. All zero is none. */
typedef struct
{
  guint first;
  guint end;
} EmberJsonGaps;

/* Call it after the item at @index has been read, with a @mark from before it. Returns the item's damage. */
static inline EmberJsonDamage
ember_json_gaps_note (EmberJsonGaps *self, const EmberJson *json, guint mark, guint index)
{
  EmberJsonDamage damage = ember_json_get_damage_since (json, mark);

  if (G_UNLIKELY (damage == EMBER_JSON_GAP))
    *self = (EmberJsonGaps){ self->end > 0 ? self->first : index, index + 1 };
  return damage;
}

/* Takes the items whose positions are unknown out of @items. */
void ember_json_gaps_cut (EmberJsonGaps self, GArray *items);

/* Gives a column with gaps the @length of an intact one beside it. The items behind the gaps are counted from
 * the end, and those between become @filler. */
void ember_json_gaps_align (EmberJsonGaps self, GArray *column, guint length, gconstpointer filler);

/* Aligns whichever of two columns has gaps, and cuts them if both have. */
void ember_json_gaps_align_pair (const EmberJsonGaps gaps[2], GArray *const columns[2],
                                 const gconstpointer fillers[2]);

/* Appends an array of numbers, as ember_json_read_bounded() reads them, to @column, which holds gint64. */
EmberJsonGaps ember_json_read_column (EmberJson *json, int shift, GArray *column);
