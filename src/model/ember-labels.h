/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A label is a key and a text value on a call, a sample or a marker, such as an argument. Most values are
 * unique and wanted only for one selected call, so they stay out of the profile's strings and stacks. */

#pragma once

#include <glib.h>

/* The labels of one thing, with distinct keys. NULL has none. They live as long as the profile. */
typedef struct _EmberLabels EmberLabels;

typedef struct
{
  const char *key;
  const char *value;
} EmberLabel;

/* For a GHashTable whose keys point to an EmberLabel. */
guint ember_label_hash (gconstpointer label);
gboolean ember_label_equal (gconstpointer a, gconstpointer b);

/* Gives the first of @labels, and moves @labels on to the rest. FALSE if there is none. */
gboolean ember_labels_next (const EmberLabels **labels, EmberLabel *label);

/* NULL if there is no such key. */
const char *ember_labels_get (const EmberLabels *labels, const char *key);

/* "key: value", joined by @separator. */
char *ember_labels_to_text (const EmberLabels *labels, const char *separator);
