/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-strv.h"

void
ember_strv_add (GStrv *list, const char *item)
{
  guint length = *list != NULL ? g_strv_length (*list) : 0;

  *list = g_renew (char *, *list, length + 2);
  (*list)[length] = g_strdup (item);
  (*list)[length + 1] = NULL;
}

void
ember_strv_set (GStrv *list, const char *const *items)
{
  GStrv copy = items != NULL && items[0] != NULL ? g_strdupv ((GStrv) items) : NULL;

  g_strfreev (*list);
  *list = copy;
}

gboolean
ember_strv_equal (gconstpointer a, gconstpointer b)
{
  return a == NULL || b == NULL ? a == b : g_strv_equal (a, b);
}

void
ember_str_set (char **field, const char *text)
{
  char *copy = g_strdup (text);

  g_free (*field);
  *field = copy;
}
