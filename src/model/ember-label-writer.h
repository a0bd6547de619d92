/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the labels of one thing after another. Each writer has memory of its own, so a loader that works in
 * parallel takes one for each worker. Text may be any bytes, and a negative length means strlen(). */

#pragma once

#include "ember-builder.h"

typedef struct _EmberLabelWriter EmberLabelWriter;

/* The builder owns the writer. Thread-safe. */
EmberLabelWriter *ember_label_writer_new (EmberBuilder *builder);

/* Replaces a value that @key has already. An empty key is left out. So is, with a warning, all that comes
 * after EMBER_MAX_LABELS keys. */
void ember_label_writer_add (EmberLabelWriter *self, const char *key, gssize key_length, const char *value,
                             gssize value_length);
void ember_label_writer_add_printf (EmberLabelWriter *self, const char *key, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void ember_label_writer_add_all (EmberLabelWriter *self, const EmberLabels *labels);

/* Returns what was added, or NULL for nothing, and starts anew. Labels that were made lately are shared. */
const EmberLabels *ember_label_writer_finish (EmberLabelWriter *self);

/* Starts anew, and keeps nothing. */
void ember_label_writer_discard (EmberLabelWriter *self);

/* Whether some text was no UTF-8, so that bytes of it were replaced. */
gboolean ember_label_writer_has_mended (const EmberLabelWriter *self);

/* Both together; those of @later win. Nothing may have been added. */
const EmberLabels *ember_label_writer_join (EmberLabelWriter *self, const EmberLabels *earlier,
                                            const EmberLabels *later);
