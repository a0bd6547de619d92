/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps what has been worked out from a profile, so that all who hold the profile share it. */

#include "ember-profile-private.h"

/* Of those that are not kept for good. */
#define MAX_RECENT 12

typedef struct
{
  char *key;
  gpointer box;
} Derived;

static void
derived_free (gpointer data)
{
  Derived *self = data;

  g_free (self->key);
  g_atomic_rc_box_release (self->box);
  g_free (self);
}

void
ember_profile_store_clear_derived (EmberProfileStore *self)
{
  g_queue_clear_full (&self->lasting, derived_free);
  g_queue_clear_full (&self->recent, derived_free);
  g_mutex_clear (&self->lock);
}

/* Returns a reference to what @list has under @key. If it has nothing, it takes @made, unless that is NULL.
 */
static gpointer
find_or_add (EmberProfileStore *self, GQueue *list, const char *key, gpointer made)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (GList *link = list->head; link != NULL; link = link->next)
    if (g_str_equal (((Derived *) link->data)->key, key))
      {
        g_queue_unlink (list, link);
        g_queue_push_head_link (list, link);
        return g_atomic_rc_box_acquire (((Derived *) link->data)->box);
      }

  if (made == NULL)
    return NULL;

  g_queue_push_head (
      list, g_memdup2 (&(Derived){ g_strdup (key), g_atomic_rc_box_acquire (made) }, sizeof (Derived)));
  if (self->recent.length > MAX_RECENT)
    derived_free (g_queue_pop_tail (&self->recent));

  return g_atomic_rc_box_acquire (made);
}

/* @derive runs outside the lock, so that a painter never waits for another thread's work. If it gives up
 * and returns NULL, nothing is kept. */
static gpointer
ensure (EmberProfileStore *self, GQueue *list, const char *key, EmberDeriveFunc derive, gconstpointer data)
{
  gpointer box = find_or_add (self, list, key, NULL);

  if (box == NULL)
    {
      gpointer made = derive (&self->public, data);

      box = find_or_add (self, list, key, made);
      g_clear_pointer (&made, g_atomic_rc_box_release);
    }

  return box;
}

gpointer
ember_profile_dup_derived (const EmberProfile *self, const char *key, EmberDeriveFunc derive,
                           gconstpointer data)
{
  EmberProfileStore *store = (EmberProfileStore *) self;

  return ensure (store, &store->recent, key, derive, data);
}

gconstpointer
ember_profile_get_derived (const EmberProfile *self, const char *key, EmberDeriveFunc derive,
                           gconstpointer data)
{
  EmberProfileStore *store = (EmberProfileStore *) self;
  gpointer box = ensure (store, &store->lasting, key, derive, data);

  g_atomic_rc_box_release (box);
  return box;
}
