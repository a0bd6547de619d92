/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Answers from the list of mends which of them a scanner has passed. */

#include "ember-json-mend.h"

#include "ember-json-private.h"

guint
ember_json_count_mends (const EmberJson *self)
{
  guint64 offset = ember_json_get_scanned_offset (self);
  guint low = 0;

  for (guint high = self->mends->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->mends, EmberJsonMend, middle).mended_end <= offset)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

/* The last of the first @count. */
static EmberJsonMend
get_last_mend (const EmberJson *self, guint count)
{
  return count > 0 ? g_array_index (self->mends, EmberJsonMend, count - 1) : (EmberJsonMend){ 0 };
}

EmberJsonDamage
ember_json_judge_mends (const EmberJson *self, guint mark)
{
  guint count = ember_json_count_mends (self);
  EmberJsonMend last = get_last_mend (self, count);

  if (count == mark)
    return EMBER_JSON_INTACT;
  if (last.n_of_nesting > get_last_mend (self, mark).n_of_nesting
      || (last.kind == EMBER_JSON_MEND_ITEMS && last.depth == self->depth))
    return EMBER_JSON_GAP;

  return EMBER_JSON_MENDED;
}

EmberJsonMendSummary
ember_json_summarize_mends (const EmberJson *self)
{
  guint count = ember_json_mark (self);
  EmberJsonMend last = get_last_mend (self, count);

  return (EmberJsonMendSummary){ count, get_last_mend (self, MIN (count, 1)).start, last.n_of_nesting > 0 };
}

guint64
ember_json_get_offset (const EmberJson *self)
{
  EmberJsonMend last = get_last_mend (self, ember_json_mark (self));

  return ember_json_get_scanned_offset (self) - last.mended_end + last.end;
}
