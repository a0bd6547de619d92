/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether parts of a view are the same. Each may be NULL. */

#pragma once

#include "ember-search.h"

static inline gboolean
ember_paths_equal (const char *const *a, const char *const *b)
{
  return a == NULL || b == NULL ? a == b : g_strv_equal (a, b);
}

static inline gboolean
ember_searches_equal (const EmberSearch *a, const EmberSearch *b)
{
  if (a == NULL || b == NULL)
    return a == b;

  return ember_search_get_kind (a) == ember_search_get_kind (b)
         && g_str_equal (ember_search_get_text (a), ember_search_get_text (b));
}

/* As ember_query_choose_threads() gives them for @profile. */
static inline gboolean
ember_chosen_threads_equal (const guint8 *a, const guint8 *b, const EmberProfile *profile)
{
  return a == NULL || b == NULL ? a == b : memcmp (a, b, profile->n_threads) == 0;
}
