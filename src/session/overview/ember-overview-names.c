/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Functions as the Overview's sentences name them. */

#include "ember-overview-private.h"

#include "ember-name.h"

/* A name can be a whole address or statement. */
#define MAX_NAME_CHARS 72

char *
ember_overview_dup_start (const char *text, guint max_chars)
{
  g_autofree char *start = NULL;

  if (g_utf8_strlen (text, -1) <= max_chars)
    return g_strdup (text);

  start = g_utf8_substring (text, 0, max_chars - 1);
  return g_strconcat (start, "…", NULL);
}

char *
ember_overview_dup_short_name (const char *name)
{
  g_auto (EmberName) parts = { 0 };

  ember_name_init (&parts, name);
  return ember_overview_dup_start (parts.owned, MAX_NAME_CHARS);
}

/* "fsync" for "__GI___libc_fsync" and "fsync@plt": glibc exports one name, and has others inside. */
static char *
dup_c_name (const char *name)
{
  static const char *const prefixes[] = { "GI_", "libc_" };
  gboolean is_internal = g_str_has_prefix (name, "__") && !g_str_has_suffix (name, "__");

  for (gsize i = 0; is_internal && i < G_N_ELEMENTS (prefixes); i++)
    {
      name += strspn (name, "_");
      if (g_str_has_prefix (name, prefixes[i]))
        name += strlen (prefixes[i]);
    }

  return g_strndup (name, strcspn (name, "@"));
}

/* "std::regex" for "std::__cxx11::basic_regex::basic_regex". */
static char *
dup_std_name (const EmberName *parts)
{
  gboolean is_constructor = g_str_has_suffix (parts->qualifier, parts->own);
  GString *name = g_string_new (is_constructor ? parts->qualifier : parts->plain);

  g_string_replace (name, "__cxx11::", "", 0);
  g_string_replace (name, "__1::", "", 0);
  g_string_replace (name, "basic_", "", 0);
  return g_string_free (name, FALSE);
}

char *
ember_overview_dup_callee_name (const EmberProfile *profile, const EmberCallee *callee)
{
  g_auto (EmberName) parts = { 0 };

  ember_name_init (&parts, ember_node_name_get_bare_text (profile, callee->name_id));
  if (g_str_has_prefix (parts.plain, "std::"))
    return dup_std_name (&parts);

  return g_str_has_prefix (parts.plain, "__") || strstr (parts.plain, "@plt") != NULL
             ? dup_c_name (parts.plain)
             : g_steal_pointer (&parts.owned);
}

/* "StringBuilder" for two of its methods; NULL if they have no class or module in common. */
static char *
dup_shared_owner (const EmberProfile *profile, const EmberCallee *callees)
{
  g_auto (EmberName) first = { 0 };
  g_auto (EmberName) second = { 0 };
  g_auto (EmberName) owner = { 0 };

  ember_name_init (&first, ember_node_name_get_bare_text (profile, callees[0].name_id));
  ember_name_init (&second, ember_node_name_get_bare_text (profile, callees[1].name_id));
  if (*first.qualifier == '\0' || !g_str_equal (first.qualifier, second.qualifier))
    return NULL;

  if (strchr (first.qualifier, '/') != NULL)
    return g_path_get_basename (first.qualifier);

  ember_name_init (&owner, first.qualifier);
  return g_steal_pointer (&owner.own);
}

char *
ember_overview_dup_main_callee (const EmberProfile *profile, const EmberCulprit *culprit)
{
  const EmberCallee *callees = culprit->callees;

  if (callees[0].weight > culprit->weight / 2)
    return ember_overview_dup_callee_name (profile, callees);

  return callees[0].weight + callees[1].weight > culprit->weight / 2 ? dup_shared_owner (profile, callees)
                                                                     : NULL;
}
