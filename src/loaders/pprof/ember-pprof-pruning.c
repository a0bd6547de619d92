/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pprof-pruning.h"

#include <glib/gi18n.h>

/* The patterns are written for RE2, which never backtracks. Here a match is limited to so many steps. */
#define MATCH_LIMIT "(*LIMIT_MATCH=1000000)"

struct _EmberPprofPruning
{
  EmberBuilder *builder;
  GRegex *drop; /* NULL once a pattern has failed */
  GRegex *keep;
  GHashTable *verdicts; /* by name */
};

static void
give_up (EmberPprofPruning *self, const GError *error)
{
  ember_builder_warn (self->builder,
                      _ ("The profile’s pattern of frames to drop cannot be used, so they are shown (%s)."),
                      error->message);
  g_clear_pointer (&self->drop, g_regex_unref);
}

/* NULL if the field is empty, or with @error. */
static GRegex *
compile (const EmberPprofMessage *message, EmberPprofFieldNumber number, GError **error)
{
  EmberSlice text = ember_pprof_message_get (message, EMBER_PPROF_STRING,
                                             ember_pprof_message_get_integer (message, number));
  g_autofree char *valid = g_utf8_make_valid (text.text, text.length);
  g_autofree char *pattern = g_strconcat (MATCH_LIMIT "\\A(?:", valid, ")\\z", NULL);

  return text.length > 0 ? g_regex_new (pattern, 0, 0, error) : NULL;
}

EmberPprofPruning *
ember_pprof_pruning_new (EmberBuilder *builder, const EmberPprofMessage *message)
{
  g_autoptr (GError) error = NULL;
  GRegex *drop = compile (message, EMBER_PPROF_DROP_FRAMES, &error);
  EmberPprofPruning *self;

  if (drop == NULL && error == NULL)
    return NULL;

  self = g_new (EmberPprofPruning, 1);
  *self = (EmberPprofPruning){ builder, drop, .verdicts = g_hash_table_new (NULL, NULL) };
  if (drop != NULL)
    self->keep = compile (message, EMBER_PPROF_KEEP_FRAMES, &error);
  if (error != NULL)
    give_up (self, error);

  return self;
}

void
ember_pprof_pruning_free (EmberPprofPruning *self)
{
  g_clear_pointer (&self->drop, g_regex_unref);
  g_clear_pointer (&self->keep, g_regex_unref);
  g_hash_table_unref (self->verdicts);
  g_free (self);
}

/* The patterns are matched against a name without its parameters, and without PowerPC's leading dot. */
static char *
dup_bare_name (const char *name)
{
  const char *start = name + (*name == '.');
  const char *end = start;

  while (*end != '\0'
         && (*end != '(' || strncmp (end, "(anonymous namespace)", strlen ("(anonymous namespace)")) == 0))
    end += strncmp (end, "operator()", strlen ("operator()")) == 0 ? strlen ("operator()") : 1;

  return g_strndup (start, end - start);
}

static gboolean
matches (GRegex *regex, const char *name, GError **error)
{
  return regex != NULL && g_regex_match_full (regex, name, -1, 0, 0, NULL, error);
}

gboolean
ember_pprof_pruning_drops (EmberPprofPruning *self, EmberStringId function)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  gpointer known;
  gboolean drops;

  if (g_hash_table_lookup_extended (self->verdicts, GUINT_TO_POINTER (function), NULL, &known))
    return GPOINTER_TO_INT (known);
  if (self->drop == NULL || !ember_job_poll (ember_builder_get_job (self->builder)))
    return FALSE;

  name = dup_bare_name (ember_builder_get_string (self->builder, function));
  drops = matches (self->drop, name, &error) && !matches (self->keep, name, &error) && error == NULL;
  if (error != NULL)
    give_up (self, error);

  g_hash_table_insert (self->verdicts, GUINT_TO_POINTER (function), GINT_TO_POINTER (drops));
  return drops;
}
