/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-search.h"

#include <string.h>

#include "ember-error.h"
#include "ember-node-name.h"

struct _EmberSearch
{
  char *text;
  EmberSearchKind kind;
  GRegex *regex; /* plain text is one too: it knows the cases of all scripts */
};

static void
search_clear (gpointer data)
{
  EmberSearch *self = data;

  g_free (self->text);
  g_clear_pointer (&self->regex, g_regex_unref);
}

EmberSearch *
ember_search_new (const char *text, EmberSearchKind kind, GError **error)
{
  g_autoptr (EmberSearch) self = g_atomic_rc_box_new0 (EmberSearch);
  g_autoptr (GError) cause = NULL;
  g_autofree char *pattern = NULL;

  self->text = g_utf8_make_valid (text, -1);
  self->kind = kind;
  if (kind == EMBER_SEARCH_NAME)
    return g_steal_pointer (&self);

  pattern = kind == EMBER_SEARCH_REGEX ? g_strdup (self->text) : g_regex_escape_string (self->text, -1);
  self->regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, &cause);
  if (self->regex == NULL)
    {
      ember_fail (error, EMBER_ERROR_USAGE, "%s", cause->message);
      return NULL;
    }

  return g_steal_pointer (&self);
}

EmberSearch *
ember_search_ref (EmberSearch *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_search_unref (EmberSearch *self)
{
  g_atomic_rc_box_release_full (self, search_clear);
}

const char *
ember_search_get_text (const EmberSearch *self)
{
  return self->text;
}

EmberSearchKind
ember_search_get_kind (const EmberSearch *self)
{
  return self->kind;
}

gboolean
ember_search_equal (const EmberSearch *a, const EmberSearch *b)
{
  return a == NULL || b == NULL ? a == b : a->kind == b->kind && g_str_equal (a->text, b->text);
}

gboolean
ember_search_test (const EmberSearch *self, const char *name)
{
  return self->regex != NULL ? g_regex_match (self->regex, name, 0, NULL) : strcmp (name, self->text) == 0;
}

gboolean
ember_search_test_name (const EmberSearch *self, const char *unique_name, const char *bare_name)
{
  return ember_search_test (self, bare_name)
         || (unique_name != bare_name && g_str_equal (unique_name, self->text));
}

EmberMatches *
ember_matches_new (EmberSearch *search, EmberProfile *profile)
{
  EmberMatches *self = g_atomic_rc_box_new0 (EmberMatches);
  guint32 n_strings = ember_strings_get_count (profile->strings);

  self->search = ember_search_ref (search);
  self->profile = ember_profile_ref (profile);
  self->by_string = g_new (guint8, n_strings);
  for (EmberStringId id = 0; id < n_strings; id++)
    self->by_string[id] = ember_search_test_name (search, ember_node_name_get_text (profile, id),
                                                  ember_node_name_get_bare_text (profile, id));

  return self;
}

EmberMatches *
ember_matches_ref (EmberMatches *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
matches_clear (gpointer data)
{
  EmberMatches *self = data;

  ember_search_unref (self->search);
  ember_profile_unref (self->profile);
  g_free (self->by_string);
}

void
ember_matches_unref (EmberMatches *self)
{
  g_atomic_rc_box_release_full (self, matches_clear);
}

gint64
ember_matches_weigh (const EmberMatches *self, const EmberCallgraph *graph)
{
  g_autofree guint8 *covered = NULL;
  gint64 weight = 0;

  if (graph->top_down != NULL)
    graph = graph->top_down;

  covered = g_new0 (guint8, graph->n_nodes);
  for (guint32 id = 1; id < graph->n_nodes; id++)
    {
      const EmberNode *node = &graph->nodes[id];

      covered[id] = covered[node->parent] || ember_matches_has (self, node->name_id);
      if (covered[id] && !covered[node->parent])
        weight += ember_weight_get_sum (&node->total);
    }

  return weight;
}
