/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Labels are packed as "key\0value\0", one after the other, and end with an empty key. */

#include "ember-labels.h"

#include <string.h>

guint
ember_label_hash (gconstpointer label)
{
  const EmberLabel *self = label;

  return g_str_hash (self->key) * 31 + g_str_hash (self->value);
}

gboolean
ember_label_equal (gconstpointer a, gconstpointer b)
{
  const EmberLabel *left = a;
  const EmberLabel *right = b;

  return g_str_equal (left->key, right->key) && g_str_equal (left->value, right->value);
}

gboolean
ember_labels_next (const EmberLabels **labels, EmberLabel *label)
{
  const char *text = (const char *) *labels;

  if (text == NULL || *text == '\0')
    return FALSE;

  label->key = text;
  label->value = text + strlen (text) + 1;
  *labels = (const EmberLabels *) (label->value + strlen (label->value) + 1);
  return TRUE;
}

const char *
ember_labels_get (const EmberLabels *labels, const char *key)
{
  EmberLabel label;

  while (ember_labels_next (&labels, &label))
    if (g_str_equal (label.key, key))
      return label.value;
  return NULL;
}

char *
ember_labels_to_text (const EmberLabels *labels, const char *separator)
{
  GString *text = g_string_new (NULL);
  EmberLabel label;

  while (ember_labels_next (&labels, &label))
    g_string_append_printf (text, "%s%s: %s", text->len > 0 ? separator : "", label.key, label.value);
  return g_string_free (text, FALSE);
}
