/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Answers from the list of mends which of them a scanner has passed. */

#include "ember-json-mend.h"

#include "ember-bisect.h"
#include "ember-json-private.h"

guint
ember_json_count_mends (const EmberJson *self)
{
  guint64 offset = ember_json_get_scanned_offset (self);

  return EMBER_FIND_FIRST_NOT (i, self->mends->len,
                               g_array_index (self->mends, EmberJsonMend, i).mended_end <= offset);
}

/* The last of the first @count. */
static EmberJsonMend
get_last_mend (const EmberJson *self, guint count)
{
  return count > 0 ? g_array_index (self->mends, EmberJsonMend, count - 1) : (EmberJsonMend){ 0 };
}

EmberJsonLoss
ember_json_get_loss_since (const EmberJson *self, guint mark)
{
  EmberJsonLoss loss = { .sure_depth = G_MAXUINT32 };

  for (guint i = mark, count = ember_json_mark (self); i < count; i++)
    {
      const EmberJsonMend *mend = &g_array_index (self->mends, EmberJsonMend, i);

      loss = (EmberJsonLoss){ i == mark ? mend->start : loss.start, mend->end,
                              MIN (loss.sure_depth, mend->sure_depth) };
    }

  return loss;
}

EmberJsonDamage
ember_json_judge_mends (const EmberJson *self, guint mark)
{
  if (ember_json_count_mends (self) == mark)
    return EMBER_JSON_INTACT;

  return ember_json_get_loss_since (self, mark).sure_depth <= self->depth ? EMBER_JSON_GAP
                                                                          : EMBER_JSON_MENDED;
}

EmberJsonMendSummary
ember_json_summarize_mends (const EmberJson *self)
{
  guint count = ember_json_mark (self);
  EmberJsonMend last = get_last_mend (self, count);

  return (EmberJsonMendSummary){ last.n_places, get_last_mend (self, MIN (count, 1)).start,
                                 last.may_be_misnested };
}

guint64
ember_json_get_offset (const EmberJson *self)
{
  EmberJsonMend last = get_last_mend (self, ember_json_mark (self));

  return ember_json_get_scanned_offset (self) - last.mended_end + last.end;
}
