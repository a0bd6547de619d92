/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The labels that a query asks for, by key. Values of one key are alternatives, and all keys must hold. */

#pragma once

#include "ember-labels.h"

typedef struct _EmberLabelFilter EmberLabelFilter;

/* @texts are "KEY=VALUE", and may be NULL. */
EmberLabelFilter *ember_label_filter_new (GStrv texts);
void ember_label_filter_free (EmberLabelFilter *self);

guint ember_label_filter_count_keys (const EmberLabelFilter *self);
const char *ember_label_filter_get_key (const EmberLabelFilter *self, guint key);

gboolean ember_label_filter_test_key (const EmberLabelFilter *self, guint key, const EmberLabels *labels);
gboolean ember_label_filter_test (const EmberLabelFilter *self, const EmberLabels *labels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLabelFilter, ember_label_filter_free)
