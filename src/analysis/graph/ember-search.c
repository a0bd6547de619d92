/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-search.h"

#include <string.h>

#include "ember-node-name.h"
#include "ember-regex.h"

struct _EmberSearch
{
  char *text;
  EmberSearchKind kind;
  EmberRegex *regex; /* plain text is one too: it knows the cases of all scripts */
};

static void
search_clear (gpointer data)
{
  EmberSearch *self = data;

  g_free (self->text);
  g_clear_pointer (&self->regex, ember_regex_free);
}

EmberSearch *
ember_search_new (const char *text, EmberSearchKind kind, GError **error)
{
  g_autoptr (EmberSearch) self = g_atomic_rc_box_new0 (EmberSearch);
  g_autofree char *pattern = NULL;

  self->text = g_utf8_make_valid (text, -1);
  self->kind = kind;
  if (kind == EMBER_SEARCH_NAME)
    return g_steal_pointer (&self);

  pattern = kind == EMBER_SEARCH_REGEX ? g_strdup (self->text) : g_regex_escape_string (self->text, -1);
  self->regex = ember_regex_new (pattern, EMBER_REGEX_CASELESS, error);

  return self->regex != NULL ? g_steal_pointer (&self) : NULL;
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
ember_search_test (const EmberSearch *self, const char *name, EmberJob *job)
{
  return self->regex != NULL ? ember_regex_test (self->regex, name, job) : strcmp (name, self->text) == 0;
}

gboolean
ember_search_test_labels (const EmberSearch *self, const EmberLabels *labels, EmberJob *job)
{
  EmberLabel label;

  while (self->kind != EMBER_SEARCH_NAME && ember_labels_next (&labels, &label))
    if (ember_search_test (self, label.value, job))
      return TRUE;
  return FALSE;
}

EmberMatches *
ember_matches_new (EmberSearch *search, EmberProfile *profile, EmberJob *job)
{
  EmberMatches *self = g_atomic_rc_box_new0 (EmberMatches);
  guint32 n_strings = ember_strings_get_count (profile->strings);

  self->search = ember_search_ref (search);
  self->profile = ember_profile_ref (profile);
  self->by_string = g_new (guint8, n_strings);
  for (EmberStringId id = 0; id < n_strings; id++)
    {
      EmberStringId bare = ember_profile_get_bare_name (profile, id);
      const char *name = ember_node_name_get_text (profile, id);

      /* Unique names come after all others. */
      self->by_string[id] = bare != id ? self->by_string[bare] || g_str_equal (name, search->text)
                                       : ember_search_test (search, name, job);
    }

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
        weight += ember_callgraph_get_total (graph, id);
    }

  return weight;
}
