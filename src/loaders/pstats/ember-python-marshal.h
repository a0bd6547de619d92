/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The part of Python's marshal encoding that profiles use. */

#pragma once

#include "ember-reader.h"
#include "ember-strings.h"

/* On a tag: the value can be referred to later. */
#define EMBER_PYTHON_FLAG_REFERRED 0x80

typedef enum
{
  EMBER_PYTHON_CONSTANT, /* True, False or None */
  EMBER_PYTHON_INTEGER,
  EMBER_PYTHON_FLOAT,
  EMBER_PYTHON_TEXT,
  EMBER_PYTHON_TUPLE,
  EMBER_PYTHON_DICT,
} EmberPythonKind;

typedef struct
{
  EmberPythonKind kind;
  guint32 n_items; /* a dictionary's are keys and values in turn */
  union
  {
    gint64 integer; /* saturated */
    double number;
    EmberStringId text;
    guint32 first_item;
  };
} EmberPythonValue;

typedef struct
{
  GArray *values; /* EmberPythonValue; the first is the outermost. A value may be in several places */
  GArray *items;  /* guint32: indices of values */
  EmberStrings *texts;
} EmberPythonData;

/* Reads one value. @self must be cleared even after an error. */
gboolean ember_python_data_read (EmberPythonData *self, EmberReader *reader, GError **error);
void ember_python_data_clear (EmberPythonData *self);

static inline const EmberPythonValue *
ember_python_data_get_item (const EmberPythonData *self, const EmberPythonValue *parent, guint32 position)
{
  return &g_array_index (self->values, EmberPythonValue,
                         g_array_index (self->items, guint32, parent->first_item + position));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberPythonData, ember_python_data_clear)
