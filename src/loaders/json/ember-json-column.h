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

  /*< private >*/
  guint64 start_offset; /* of the text of the gaps, and of all between them */
  guint64 end_offset;
  guint64 first_offset; /* of the ends of the array's first and latest items */
  guint64 last_offset;
} EmberJsonGaps;

/*< private >*/
EmberJsonDamage ember_json_gaps_note_mended (EmberJsonGaps *self, const EmberJson *json, guint mark,
                                             guint index);

/*< public >*/
/* Call it after the item at @index has been read, with a @mark from before it. Returns the item's damage. */
static inline EmberJsonDamage
ember_json_gaps_note (EmberJsonGaps *self, const EmberJson *json, guint mark, guint index)
{
  return G_UNLIKELY (ember_json_is_mending (json)) ? ember_json_gaps_note_mended (self, json, mark, index)
                                                   : EMBER_JSON_INTACT;
}

/* How much text the items from the first gap to the last had. */
static inline guint64
ember_json_gaps_get_size (EmberJsonGaps self)
{
  return self.end_offset - self.start_offset;
}

/* Takes the items whose positions are unknown out of @items. */
void ember_json_gaps_cut (EmberJsonGaps self, GArray *items);

/* Whether the items before and behind the gaps, of @n_items that were read, are of one column of that
 * @length. A hole can also join the start of one column to the end of another. */
gboolean ember_json_gaps_fit (EmberJsonGaps self, guint n_items, guint length);

/* Gives a column with gaps the @length of an intact one beside it. The items behind the gaps are counted from
 * the end, if they fit. The others become @filler. */
void ember_json_gaps_align (EmberJsonGaps self, GArray *column, guint length, gconstpointer filler);

/* Aligns two columns at both their ends, or only at their starts if the text @is_cut_short. */
void ember_json_gaps_align_pair (const EmberJsonGaps gaps[2], GArray *const columns[2],
                                 const gconstpointer fillers[2], gboolean is_cut_short);

/* Appends an array of numbers, as ember_json_read_bounded() reads them, to @column, which holds gint64. */
EmberJsonGaps ember_json_read_column (EmberJson *json, int shift, GArray *column);
