/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which threads of a profile the selectors of a query mean, and the reverse. */

#include "ember-query.h"

/* Marks the chosen threads, and returns the selectors that chose none. */
static GHashTable *
match_threads (const EmberQuery *self, const EmberProfile *profile, guint8 *chosen)
{
  g_autoptr (GHashTable) selectors = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTable *unmatched = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; self->threads != NULL && self->threads[i] != NULL; i++)
    {
      g_hash_table_add (selectors, self->threads[i]);
      g_hash_table_add (unmatched, self->threads[i]);
    }

  /* The name of a twin means all threads of its id. */
  for (const EmberThread *thread = profile->threads; thread < profile->threads + profile->n_threads; thread++)
    if (thread->is_twin && g_hash_table_contains (unmatched, thread->name))
      g_hash_table_add (selectors, (gpointer) thread->id);

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      char position[16];
      const char *names[] = { profile->threads[i].id, profile->threads[i].name,
                              ember_thread_get_title (&profile->threads[i]), position };

      chosen[i] = self->threads == NULL;
      if (chosen[i])
        continue;

      g_snprintf (position, sizeof position, "#%u", i + 1);
      for (gsize j = 0; j < G_N_ELEMENTS (names); j++)
        if (g_hash_table_contains (selectors, names[j]))
          {
            chosen[i] = TRUE;
            g_hash_table_remove (unmatched, names[j]);
          }
    }

  return unmatched;
}

guint8 *
ember_query_choose_threads (const EmberQuery *self, const EmberProfile *profile)
{
  guint8 *chosen = g_new0 (guint8, profile->n_threads + 1);

  g_hash_table_unref (match_threads (self, profile, chosen));
  return chosen;
}

const char *
ember_query_find_unknown_thread (const EmberQuery *self, const EmberProfile *profile)
{
  g_autofree guint8 *chosen = g_new (guint8, profile->n_threads + 1);
  g_autoptr (GHashTable) unmatched = match_threads (self, profile, chosen);

  for (gsize i = 0; self->threads != NULL && self->threads[i] != NULL; i++)
    if (g_hash_table_contains (unmatched, self->threads[i]))
      return self->threads[i];
  return NULL;
}

void
ember_query_set_chosen_threads (EmberQuery *self, const EmberProfile *profile, const guint8 *chosen)
{
  g_autoptr (GHashTable) of_others = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) selectors = NULL;

  for (guint32 i = 0; i < profile->n_threads; i++)
    if (!chosen[i])
      {
        g_hash_table_add (of_others, (gpointer) profile->threads[i].id);
        g_hash_table_add (of_others, (gpointer) profile->threads[i].name);
        g_hash_table_add (of_others, (gpointer) profile->threads[i].alias);
      }

  for (guint32 i = 0; i < profile->n_threads && g_hash_table_size (of_others) > 0; i++)
    if (chosen[i])
      {
        const char *id = profile->threads[i].id;
        g_autofree char *position = g_strdup_printf ("#%u", i + 1);

        g_strv_builder_add (builder, *id == '\0' || g_hash_table_contains (of_others, id) ? position : id);
      }

  selectors = g_strv_builder_end (builder);
  ember_query_set_threads (self, (const char *const *) selectors);
}
