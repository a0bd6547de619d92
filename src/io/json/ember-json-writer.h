/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes JSON as a stream, since json-glib would first build a tree of the whole document. The outer two
 * levels get a line for each item, so a table has a line for each row.
 *
 * @key names a member of an object, and is NULL elsewhere. Start with `EmberJsonWriter json = {
 * output };`. */

#pragma once

#include "ember-output.h"

typedef struct
{
  EmberOutput *output;

  /*< private >*/
  guint depth;
  gboolean has_items;
} EmberJsonWriter;

void ember_json_begin_object (EmberJsonWriter *self, const char *key);
void ember_json_end_object (EmberJsonWriter *self);
void ember_json_begin_array (EmberJsonWriter *self, const char *key);
void ember_json_end_array (EmberJsonWriter *self);

/* NULL is written as null. */
void ember_json_put_string (EmberJsonWriter *self, const char *key, const char *text);

/* So is the empty string, which is how a profile says "unknown". */
void ember_json_put_known (EmberJsonWriter *self, const char *key, const char *text);

void ember_json_put_strings (EmberJsonWriter *self, const char *key, const GPtrArray *texts);
void ember_json_put_integer (EmberJsonWriter *self, const char *key, gint64 value);
void ember_json_put_integer_if (EmberJsonWriter *self, const char *key, gboolean is_known, gint64 value);
void ember_json_put_boolean (EmberJsonWriter *self, const char *key, gboolean value);
void ember_json_put_null (EmberJsonWriter *self, const char *key);

/* Writes and frees what one of the _print_ functions returned; NULL is written as null. */
void ember_json_take_number (EmberJsonWriter *self, const char *key, char *number);
