/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs emberline-ctf-decoder and reads its records. Nearly all the time of a load is spent in libbabeltrace2,
 * so several decoders share the streams, and their records are merged. */

#pragma once

#include "ember-ctf-record.h"
#include "ember-reader.h"

typedef struct _EmberCtfFeed EmberCtfFeed;

/* @traces has the folder and the name of each. Freeing the feed stops the decoders. */
EmberCtfFeed *ember_ctf_feed_new (const GPtrArray *traces, guint n_decoders, EmberJob *job, GError **error);
void ember_ctf_feed_free (EmberCtfFeed *self);

/* Gives the records in the same order however many decoders there are, except those without a time, and never
 * EMBER_CTF_END. @text lasts until the next call. FALSE when all decoders have ended, or the job has failed.
 */
gboolean ember_ctf_feed_read (EmberCtfFeed *self, EmberCtfRecord *record, EmberSlice *text);

/* Whether some decoder has stopped before its end. */
gboolean ember_ctf_feed_is_cut_short (const EmberCtfFeed *self);

/* One record of a decoder's output. */
static inline gboolean
ember_ctf_read_record (EmberReader *output, EmberCtfRecord *record, EmberSlice *text)
{
  const guint8 *bytes = ember_reader_take (output, sizeof *record);

  if (bytes == NULL)
    return FALSE;

  memcpy (record, bytes, sizeof *record);
  *text = (EmberSlice){ (const char *) ember_reader_take (output, record->text_length), record->text_length };

  return text->text != NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCtfFeed, ember_ctf_feed_free)
