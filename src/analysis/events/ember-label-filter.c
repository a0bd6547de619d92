/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-label-filter.h"

#include <string.h>

struct _EmberLabelFilter
{
  GPtrArray *keys;   /* char * */
  GPtrArray *values; /* by key: a set of char * */
};

EmberLabelFilter *
ember_label_filter_new (GStrv texts)
{
  EmberLabelFilter *self = g_new (EmberLabelFilter, 1);

  self->keys = g_ptr_array_new_with_free_func (g_free);
  self->values = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);

  for (; texts != NULL && *texts != NULL; texts++)
    {
      gsize length = strcspn (*texts, "=");
      g_autofree char *key = g_strndup (*texts, length);
      guint index;

      if (!g_ptr_array_find_with_equal_func (self->keys, key, g_str_equal, &index))
        {
          index = self->keys->len;
          g_ptr_array_add (self->keys, g_steal_pointer (&key));
          g_ptr_array_add (self->values, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL));
        }
      g_hash_table_add (self->values->pdata[index], g_strdup (*texts + length + ((*texts)[length] == '=')));
    }
  return self;
}

void
ember_label_filter_free (EmberLabelFilter *self)
{
  g_ptr_array_unref (self->keys);
  g_ptr_array_unref (self->values);
  g_free (self);
}

guint
ember_label_filter_count_keys (const EmberLabelFilter *self)
{
  return self->keys->len;
}

const char *
ember_label_filter_get_key (const EmberLabelFilter *self, guint key)
{
  return self->keys->pdata[key];
}

gboolean
ember_label_filter_test_key (const EmberLabelFilter *self, guint key, const EmberLabels *labels)
{
  const char *value = ember_labels_get (labels, self->keys->pdata[key]);

  return value != NULL && g_hash_table_contains (self->values->pdata[key], value);
}

gboolean
ember_label_filter_test (const EmberLabelFilter *self, const EmberLabels *labels)
{
  for (guint key = 0; key < self->keys->len; key++)
    if (!ember_label_filter_test_key (self, key, labels))
      return FALSE;
  return TRUE;
}
