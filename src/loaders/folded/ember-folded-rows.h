/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Holds the weighed stacks until all are read: only their sum tells how many decimals can be kept. */

#pragma once

#include "ember-builder.h"
#include "ember-folded-line.h"

typedef struct _EmberFoldedRows EmberFoldedRows;

EmberFoldedRows *ember_folded_rows_new (EmberBuilder *builder, EmberFoldedVariant variant);
void ember_folded_rows_free (EmberFoldedRows *self);
gsize ember_folded_rows_get_count (EmberFoldedRows *self);

/* FALSE if a number of @line is too large. */
gboolean ember_folded_rows_add (EmberFoldedRows *self, EmberStackId stack, const EmberFoldedLine *line);

/* For a line with a weight but no stack, and the share of all weight that such lines hold. */
void ember_folded_rows_leave_out (EmberFoldedRows *self, const EmberFoldedLine *line);
double ember_folded_rows_get_left_out_percent (EmberFoldedRows *self);

/* Gives the builder the metrics and the samples. */
void ember_folded_rows_write (EmberFoldedRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFoldedRows, ember_folded_rows_free)
