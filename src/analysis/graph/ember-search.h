/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which names a search matches. Searches and matches are immutable and reference-counted. */

#pragma once

#include "ember-callgraph.h"
#include "ember-job.h"

typedef enum
{
  EMBER_SEARCH_TEXT,  /* anywhere in the name, in any case */
  EMBER_SEARCH_REGEX, /* likewise; an invalid one is an EMBER_ERROR_USAGE */
  EMBER_SEARCH_NAME,  /* the whole name, exactly */
} EmberSearchKind;

typedef struct _EmberSearch EmberSearch;

EmberSearch *ember_search_new (const char *text, EmberSearchKind kind, GError **error);
EmberSearch *ember_search_ref (EmberSearch *self);
void ember_search_unref (EmberSearch *self);
const char *ember_search_get_text (const EmberSearch *self);
EmberSearchKind ember_search_get_kind (const EmberSearch *self);

/* Either may be NULL. */
gboolean ember_search_equal (const EmberSearch *a, const EmberSearch *b);

/* Fails @job as ember_regex_test() does. */
gboolean ember_search_test (const EmberSearch *self, const char *name, EmberJob *job);

/* Whether it finds the value of one of the labels. A search for a function's name finds none. */
gboolean ember_search_test_labels (const EmberSearch *self, const EmberLabels *labels, EmberJob *job);

/* A search, tried once on every string of a profile; it then serves all the graphs of that profile. */
typedef struct
{
  EmberSearch *search;
  EmberProfile *profile;
  guint8 *by_string;
} EmberMatches;

/* A namesake is found by its bare name, like any function, or by all of its unique name. If @job fails, the
 * result is incomplete and must be dropped. */
EmberMatches *ember_matches_new (EmberSearch *search, EmberProfile *profile, EmberJob *job);
EmberMatches *ember_matches_ref (EmberMatches *self);
void ember_matches_unref (EmberMatches *self);

/* The weight of the stacks that hold a match; each counts once. */
gint64 ember_matches_weigh (const EmberMatches *self, const EmberCallgraph *graph);

static inline gboolean
ember_matches_has (const EmberMatches *self, EmberStringId name_id)
{
  return self != NULL && self->by_string[name_id];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSearch, ember_search_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMatches, ember_matches_unref)
