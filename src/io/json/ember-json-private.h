/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-json.h"

/* An item of a scanner's `mends`. Several may stand for the same text. */
typedef struct
{
  guint64 start; /* in the malformed text */
  guint64 end;
  guint64 mended_end;
  guint32 sure_depth; /* as in EmberJsonLoss */

  /* Of this one and all before it. */
  guint n_places;
  gboolean may_be_misnested;
} EmberJsonMend;

/* Records the first fault, at the next byte. Returns FALSE. */
gboolean ember_json_fail (EmberJson *self, EmberJsonStatus status);

/* ember_json_get_offset(), but in the text as it is after any mending. */
guint64 ember_json_get_scanned_offset (const EmberJson *self);

/* A word is a number or a literal. The byte after @word must be readable, and in no word. */
gboolean ember_json_is_valid_word (EmberSlice word);

static inline gboolean
ember_json_is_in_word (guint8 byte)
{
  return g_ascii_isalnum (byte) || byte == '.' || byte == '-' || byte == '+';
}

/* Brings more bytes after those at hand, which move. FALSE at the end. */
gboolean ember_json_fill (EmberJson *self);

/* Each starts at the value's first byte. */
void ember_json_skip_string (EmberJson *self);
void ember_json_skip_container (EmberJson *self);
