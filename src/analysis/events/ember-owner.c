/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-owner.h"

#include <string.h>

gboolean
ember_owner_name_has_id (const char *name, const char *id)
{
  if (*id == '\0')
    return TRUE;

  for (const char *at = strstr (name, id); at != NULL; at = strstr (at + 1, id))
    if ((at == name || !g_ascii_isdigit (at[-1])) && !g_ascii_isdigit (at[strlen (id)]))
      return TRUE;
  return FALSE;
}

char *
ember_owner_describe (const EmberOwner *self, const EmberProfile *profile)
{
  const EmberThread *thread = self->thread != EMBER_NONE ? &profile->threads[self->thread] : NULL;
  const char *name = thread != NULL ? thread->name : self->process_name;
  const char *id = thread != NULL ? thread->id : self->process_id;

  if (*name == '\0' || ember_owner_name_has_id (name, id))
    return g_strdup (*name != '\0' ? name : id);
  return g_strdup_printf ("%s (%s)", name, id);
}
