/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stream of well-formed JSON between a reader and a scanner. It lists what it changes. Only this folder
 * uses it: others have ember-json-mend.h. */

#pragma once

#include "ember-json-outline.h"

typedef struct
{
  EmberStream stream;
  EmberReader *text;
  GArray *mends;
  EmberJsonOutline open;
  guint64 checked_offset; /* the text before it is well-formed, however odd it looks */
  gboolean is_after_value;
  guint8 latest; /* the kind of the last token that was no comma, colon or key */
  gboolean has_begun;
  gboolean copies_rest;
  gboolean has_ended;

  GString *output;
  gsize n_taken;         /* of `output` */
  guint64 output_offset; /* of its first byte */
} EmberJsonMender;

/* Takes at least one token off `text`, or changes the state so that the next call does. */
void ember_json_mender_read_token (EmberJsonMender *self);

/* Moves @size bytes from `text` to `output`. */
void ember_json_mender_copy (EmberJsonMender *self, gsize size);

/* Drops @size bytes of `text`, whose replacement has been written. For @sure_depth see EmberJsonLoss. */
void ember_json_mender_add_mend (EmberJsonMender *self, guint32 sure_depth, gsize size);

/* After a bracket has been written. */
void ember_json_mender_enter (EmberJsonMender *self, guint8 opener);
void ember_json_mender_leave (EmberJsonMender *self);

/* What must be written before a value that is no part of the text: a comma, an unreadable key, both or
 * neither. */
const char *ember_json_mender_get_lead (const EmberJsonMender *self);

/* These two begin by writing @lead. The hole is at the start of `text`. */
void ember_json_mender_write_placeholder (EmberJsonMender *self, const char *lead);
void ember_json_mender_replace_hole (EmberJsonMender *self, const char *lead);
