/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cells in aligned columns, for people. The last column is never padded, so it suits names of any length. */

#pragma once

#include "ember-output.h"

typedef struct _EmberTextTable EmberTextTable;

EmberTextTable *ember_text_table_new (void);
void ember_text_table_free (EmberTextTable *self);

/* Cells are added row by row, titles included. Numbers align right and texts left. Control characters are
 * spelled out. */
void ember_text_table_add_number (EmberTextTable *self, const char *number);
void ember_text_table_take_number (EmberTextTable *self, char *number);
void ember_text_table_add_text (EmberTextTable *self, const char *text);
void ember_text_table_take_text (EmberTextTable *self, char *text);
void ember_text_table_end_row (EmberTextTable *self);

void ember_text_table_write (const EmberTextTable *self, EmberOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTextTable, ember_text_table_free)
