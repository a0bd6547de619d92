/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-label-keys.h"

#include <string.h>

#include "ember-numbers.h"

typedef struct
{
  EmberLabelKey key;
  const char *first_value;
  GHashTable *values; /* NULL while there is only one */
} KeyCount;

static void
key_count_free (gpointer data)
{
  g_clear_pointer (&((KeyCount *) data)->values, g_hash_table_unref);
  g_free (data);
}

static void
count_value (KeyCount *self, const char *value)
{
  if (self->key.n_values == EMBER_LABEL_KEY_MAX_VALUES || g_str_equal (value, self->first_value))
    return;

  if (self->values == NULL)
    self->values = g_hash_table_new (g_str_hash, g_str_equal);
  self->key.n_values += g_hash_table_add (self->values, (gpointer) value);
}

static void
count_labels (GHashTable *counts, const EmberLabels *labels, gboolean is_marker)
{
  EmberLabel label;

  while (ember_labels_next (&labels, &label))
    {
      KeyCount *count = g_hash_table_lookup (counts, label.key);

      if (count == NULL)
        {
          count = g_memdup2 (&(KeyCount){ { .name = label.key, .n_values = 1 }, label.value }, sizeof *count);
          g_hash_table_insert (counts, (gpointer) label.key, count);
        }
      count->key.n_rows += !is_marker;
      count_value (count, label.value);
    }
}

/* Best are keys with a few values, then those with very many, those with one, and those of markers alone. */
static guint
rank (const EmberLabelKey *key)
{
  if (key->n_rows == 0)
    return 3;
  if (key->n_values == 1)
    return 2;
  return key->n_values == EMBER_LABEL_KEY_MAX_VALUES;
}

static int
compare_keys (const void *a, const void *b)
{
  const EmberLabelKey *left = a;
  const EmberLabelKey *right = b;

  if (rank (left) != rank (right))
    return EMBER_COMPARE (rank (left), rank (right));
  return left->n_rows != right->n_rows ? EMBER_COMPARE (right->n_rows, left->n_rows)
                                       : strcmp (left->name, right->name);
}

static gpointer
list_keys (const EmberProfile *profile, gconstpointer unused)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, key_count_free);
  const EmberEvents *events = &profile->events;
  EmberLabelKeys *self;
  GHashTableIter iter;
  gpointer count;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    for (gsize k = 0; k < profile->tracks[i].n_labels; k++)
      count_labels (counts, profile->tracks[i].labels[k].labels, FALSE);
  for (guint32 i = 0; i < events->n_marker_tracks; i++)
    for (gsize k = 0; k < events->marker_tracks[i].n_markers; k++)
      count_labels (counts, events->marker_tracks[i].markers[k].labels, TRUE);

  self = g_atomic_rc_box_alloc0 (sizeof *self + g_hash_table_size (counts) * sizeof (EmberLabelKey));
  g_hash_table_iter_init (&iter, counts);
  while (g_hash_table_iter_next (&iter, NULL, &count))
    self->keys[self->n_keys++] = ((KeyCount *) count)->key;
  qsort (self->keys, self->n_keys, sizeof (EmberLabelKey), compare_keys);
  return self;
}

const EmberLabelKeys *
ember_label_keys_get (const EmberProfile *profile)
{
  return ember_profile_get_derived (ember_profile_get_loaded (profile), "label keys", list_keys, NULL);
}

const EmberLabelKey *
ember_label_keys_find (const EmberLabelKeys *self, const char *name)
{
  for (guint i = 0; i < self->n_keys; i++)
    if (g_str_equal (self->keys[i].name, name))
      return &self->keys[i];
  return NULL;
}
