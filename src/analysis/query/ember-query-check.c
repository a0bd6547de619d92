/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether a profile can answer a query, and what must go from the query so that it can. */

#include "ember-query.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-label-keys.h"
#include "ember-marker-time.h"
#include "ember-pattern.h"
#include "ember-strv.h"

#define MAX_LISTED_THREADS 12
#define MAX_LISTED_KEYS 20

/* Appends item number @index to a list, or an ellipsis for the first beyond @max_items. FALSE after that. */
static gboolean
add_to_list (GString *list, guint index, guint max_items, const char *item)
{
  g_string_append_printf (list, "%s%s", index > 0 ? ", " : "", index < max_items ? item : "…");
  return index < max_items;
}

static gboolean
check_metric (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  g_autoptr (GString) known = NULL;

  if (ember_query_find_metric (self, profile) != EMBER_NONE)
    return TRUE;

  known = g_string_new (NULL);
  for (guint32 i = 0; i < profile->n_metrics; i++)
    add_to_list (known, i, EMBER_MAX_METRICS, profile->metrics[i].name);

  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown metric “%s”. This profile has: %s"), self->metric,
                     known->str);
}

static gboolean
check_range (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  return ember_range_is_all (self->range) || ember_profile_has (profile, EMBER_FEATURE_TIMELINE)
         || ember_profile_fail_lacking (profile, EMBER_FEATURE_TIMELINE,
                                        _ ("This profile has no timeline, so it has no ranges."), error);
}

static gboolean
check_cpu (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  const EmberMetric *metric = &profile->metrics[ember_query_find_metric (self, profile)];
  g_autofree char *message = NULL;

  if (self->cpu == EMBER_CPU_ANY || (metric->flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU)) != 0)
    return TRUE;

  message = g_strdup_printf (_ ("This profile does not tell which part of “%s” was on or off the CPU."),
                             metric->name);
  return ember_profile_fail_lacking (profile, EMBER_FEATURE_STATES, message, error);
}

static gboolean
check_graft (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  return !self->graft || ember_profile_has (profile, EMBER_FEATURE_GRAFT)
         || ember_profile_fail_lacking (
             profile, EMBER_FEATURE_GRAFT,
             _ ("No thread of this profile has both calls and samples, so there is nothing to graft."),
             error);
}

static gboolean
check_stacks (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  return (self->filters->len == 0 && self->grouping == EMBER_GROUP_ALL)
         || ember_profile_has (profile, EMBER_FEATURE_STACKS)
         || ember_profile_fail_lacking (
             profile, EMBER_FEATURE_STACKS,
             _ ("This profile has no stacks, so it cannot be filtered or grouped."), error);
}

static gboolean
check_threads (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  const char *unknown = ember_query_find_unknown_thread (self, profile);
  g_autoptr (GString) known = NULL;

  if (unknown == NULL)
    return TRUE;

  if (!ember_profile_has (profile, EMBER_FEATURE_THREADS))
    return ember_profile_fail_lacking (profile, EMBER_FEATURE_THREADS,
                                       _ ("This profile does not tell threads apart."), error);

  known = g_string_new (NULL);
  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      g_autofree char *thread = g_strdup_printf ("%s (%s)", profile->threads[i].id, profile->threads[i].name);

      if (!add_to_list (known, i, MAX_LISTED_THREADS, thread))
        break;
    }
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown thread “%s”. This profile has: %s"), unknown,
                     known->str);
}

static gboolean
check_filter (const EmberFilter *filter, const EmberProfile *profile, GError **error)
{
  /* A function to focus on may be missing from one side of a comparison. */
  return filter->kind == EMBER_FILTER_FOCUS || filter->kind == EMBER_FILTER_FOCUS_PATH
         || filter->kind == EMBER_FILTER_COLLAPSE_RECURSION
         || ember_pattern_check (filter->argument, profile, error);
}

typedef gboolean (*CheckFunc) (const char *text, const EmberProfile *profile, GError **error);

static gboolean
check_each (GStrv texts, CheckFunc check, const EmberProfile *profile, GError **error)
{
  for (; texts != NULL && *texts != NULL; texts++)
    if (!check (*texts, profile, error))
      return FALSE;
  return TRUE;
}

static void
fit_each (GStrv *texts, CheckFunc check, const EmberProfile *profile)
{
  g_auto (GStrv) given = g_steal_pointer (texts);

  for (gsize i = 0; given != NULL && given[i] != NULL; i++)
    if (check (given[i], profile, NULL))
      ember_strv_add (texts, given[i]);
}

gboolean
ember_query_check_label_key (const char *key, const EmberProfile *profile, GError **error)
{
  g_autoptr (GString) known = NULL;
  const EmberLabelKeys *keys;

  if (key == NULL)
    return TRUE;
  if (!ember_profile_has (profile, EMBER_FEATURE_LABELS))
    return ember_profile_fail_lacking (profile, EMBER_FEATURE_LABELS, _ ("This profile has no labels."),
                                       error);

  keys = ember_label_keys_get (profile);
  if (ember_label_keys_find (keys, key) != NULL)
    return TRUE;

  known = g_string_new (NULL);
  for (guint i = 0; i < keys->n_keys; i++)
    if (!add_to_list (known, i, MAX_LISTED_KEYS, keys->keys[i].name))
      break;
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown label “%s”. This profile has: %s"), key,
                     known->str);
}

static gboolean
check_label (const char *text, const EmberProfile *profile, GError **error)
{
  return strchr (text, '=') != NULL
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not a label: write KEY=VALUE"), text);
}

static gboolean
check_marker (const char *name, const EmberProfile *profile, GError **error)
{
  if (!ember_profile_has (profile, EMBER_FEATURE_MARKERS)
      || !ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    return ember_profile_fail_lacking (profile, EMBER_FEATURE_MARKERS, _ ("This profile has no markers."),
                                       error);

  return ember_markers_get_kind (profile, name) != EMBER_MARKERS_ABSENT
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("No marker is called “%s”"), name);
}

static gboolean
check_rest (const EmberQuery *self, GError **error)
{
  return !self->takes_rest || ember_query_keeps_part (self)
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("There is no rest without --marker or --label"));
}

static gboolean
check_wakeups (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  return !self->follow_waits || ember_profile_has (profile, EMBER_FEATURE_WAKEUPS)
         || ember_profile_fail_lacking (profile, EMBER_FEATURE_WAKEUPS,
                                        _ ("This profile does not tell which thread ended a wait."), error);
}

gboolean
ember_query_check (const EmberQuery *self, const EmberProfile *profile, GError **error)
{
  for (guint i = 0; i < self->filters->len; i++)
    if (!check_filter (&g_array_index (self->filters, EmberFilter, i), profile, error))
      return FALSE;

  return check_metric (self, profile, error) && check_range (self, profile, error)
         && check_cpu (self, profile, error) && check_graft (self, profile, error)
         && check_stacks (self, profile, error) && check_threads (self, profile, error)
         && check_each (self->labels, check_label, profile, error)
         && check_each (self->markers, check_marker, profile, error) && check_rest (self, error)
         && check_wakeups (self, profile, error)
         && check_each (self->idle_patterns, ember_pattern_check, profile, error)
         && check_each (self->own_patterns, ember_pattern_check, profile, error)
         && check_each (self->library_patterns, ember_pattern_check, profile, error);
}

void
ember_query_fit (EmberQuery *self, const EmberProfile *profile)
{
  if (!check_graft (self, profile, NULL))
    self->graft = FALSE;
  if (!check_metric (self, profile, NULL))
    ember_query_set_metric (self, NULL);
  if (!check_cpu (self, profile, NULL))
    self->cpu = EMBER_CPU_ANY;
  if (!check_range (self, profile, NULL) || self->range.start_ns > profile->end_ns - profile->start_ns)
    self->range = EMBER_RANGE_ALL;

  if (!check_stacks (self, profile, NULL))
    {
      g_array_set_size (self->filters, 0);
      self->grouping = EMBER_GROUP_ALL;
    }

  for (guint i = self->filters->len; i-- > 0;)
    if (!check_filter (&g_array_index (self->filters, EmberFilter, i), profile, NULL))
      g_array_remove_index (self->filters, i);

  fit_each (&self->labels, check_label, profile);
  fit_each (&self->markers, check_marker, profile);
  self->takes_rest &= check_rest (self, NULL);
  self->follow_waits &= check_wakeups (self, profile, NULL);
  if (!ember_query_check_label_key (self->split_by, profile, NULL))
    ember_str_set (&self->split_by, NULL);
  fit_each (&self->idle_patterns, ember_pattern_check, profile);
  fit_each (&self->own_patterns, ember_pattern_check, profile);
  fit_each (&self->library_patterns, ember_pattern_check, profile);

  if (!check_threads (self, profile, NULL))
    {
      g_autofree guint8 *chosen = ember_query_choose_threads (self, profile);

      ember_query_set_chosen_threads (self, profile, chosen);
    }
}
