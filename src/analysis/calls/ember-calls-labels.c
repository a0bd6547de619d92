/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which label sets some calls of a function apart from its others. */

#include "ember-calls-private.h"

#include <glib/gi18n.h>

#include "ember-units.h"

/* The share of the chosen calls that have it must be this much above that of the others. */
#define MIN_CONTRAST 0.5

/* Counts the labels of the calls in the band, or those of them that the others have too. Returns the number
 * of calls. */
static guint64
count_labels (const EmberCallsStore *calls, EmberBand band, gboolean of_chosen, GHashTable *counts)
{
  const gint64 *durations = calls->durations.data;
  guint64 n_calls = 0;

  for (guint64 i = 0; i < calls->public.count; i++)
    {
      const EmberLabels *labels = ((const EmberLabels *const *) calls->labels.data)[i];
      EmberSharedLabel fresh = { 0 };

      if ((durations[i] >= band.low && durations[i] <= band.high) != of_chosen)
        continue;

      n_calls++;
      while (ember_labels_next (&labels, &fresh.label))
        {
          EmberSharedLabel *count = g_hash_table_lookup (counts, &fresh.label);

          if (count == NULL && of_chosen)
            g_hash_table_add (counts, count = g_memdup2 (&fresh, sizeof fresh));
          if (count != NULL)
            ++*(of_chosen ? &count->n_chosen_with : &count->n_others_with);
        }
    }
  return n_calls;
}

static double
get_contrast (const EmberSharedLabel *self)
{
  return (double) self->n_chosen_with / (double) self->n_chosen
         - (double) self->n_others_with / (double) self->n_others;
}

/* Of equals, the first in the alphabet is. */
static gboolean
is_better (const EmberSharedLabel *self, const EmberSharedLabel *other)
{
  int order = strcmp (self->label.key, other->label.key);

  if (get_contrast (self) != get_contrast (other))
    return get_contrast (self) > get_contrast (other);
  return (order != 0 ? order : strcmp (self->label.value, other->label.value)) < 0;
}

gboolean
ember_calls_find_shared_label (const EmberCalls *self, EmberBand band, EmberSharedLabel *shared)
{
  const EmberCallsStore *calls = (const EmberCallsStore *) self;
  g_autoptr (GHashTable) counts = g_hash_table_new_full (ember_label_hash, ember_label_equal, g_free, NULL);
  const EmberSharedLabel *best = NULL;
  guint64 n_chosen, n_others;
  GHashTableIter iter;
  gpointer key;

  if (calls->labels.data == NULL)
    return FALSE;

  n_chosen = count_labels (calls, band, TRUE, counts);
  n_others = count_labels (calls, band, FALSE, counts);

  g_hash_table_iter_init (&iter, counts);
  while (n_others > 0 && g_hash_table_iter_next (&iter, &key, NULL))
    {
      EmberSharedLabel *count = key;

      count->n_chosen = n_chosen;
      count->n_others = n_others;

      /* A single call shares nothing: even its id would do. */
      if (count->n_chosen_with > 1 && get_contrast (count) >= MIN_CONTRAST
          && (best == NULL || is_better (count, best)))
        best = count;
    }

  if (best != NULL)
    *shared = *best;
  return best != NULL;
}

char *
ember_shared_label_describe (const EmberSharedLabel *self)
{
  g_autofree char *with = ember_format_count (self->n_chosen_with);
  g_autofree char *chosen = ember_format_count (self->n_chosen);
  g_autofree char *others = ember_format_share ((double) self->n_others_with, (double) self->n_others);

  /* Translators: two numbers, the key and the value of a label, and a percentage. */
  return g_strdup_printf (_ ("%s of these %s calls have %s=%s, against %s of the others."), with, chosen,
                          self->label.key, self->label.value, others);
}
