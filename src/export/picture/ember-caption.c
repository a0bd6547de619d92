/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-caption.h"

#include "ember-describe.h"
#include "ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LISTED 4

G_GNUC_PRINTF (2, 3)
static void
add (GPtrArray *phrases, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (phrases, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static char *
join_names (GPtrArray *names)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint n_more = names->len - MIN (names->len, MAX_LISTED);

  for (guint i = 0; i < names->len - n_more; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (char *) names->pdata[i]);

  if (n_more == 0)
    return g_strdup (list->str);

  return g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", n_more), list->str, n_more);
}

static char *
dup_inputs (const EmberProfile *profile)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < profile->inputs->len; i++)
    g_ptr_array_add (names, g_path_get_basename (profile->inputs->pdata[i]));

  return join_names (names);
}

static char *
dup_title (const EmberPicture *picture, const EmberComparison *comparison)
{
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (picture->title != NULL)
    return g_strdup (picture->title);

  if (comparison == NULL)
    return dup_inputs (ember_picture_get_profile (picture));

  before = dup_inputs (comparison->graphs[EMBER_SIDE_BEFORE]->profile);
  after = dup_inputs (comparison->graphs[EMBER_SIDE_AFTER]->profile);
  return g_str_equal (before, after) ? g_strdup (after) : g_strdup_printf ("%s → %s", before, after);
}

static void
add_range (GPtrArray *phrases, const EmberProfile *profile, EmberRange range)
{
  if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    {
      g_autofree char *text = ember_format_range (ember_range_clamp (range, profile), profile);

      add (phrases, _ ("Range: %s"), text);
    }
}

static void
add_threads (GPtrArray *phrases, const EmberProfile *profile, const guint8 *chosen)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  if (profile->n_threads < 2)
    return;

  for (guint32 i = 0; chosen != NULL && i < profile->n_threads; i++)
    if (chosen[i])
      g_ptr_array_add (names, ember_describe_thread (&profile->threads[i]));

  if (chosen == NULL || names->len == profile->n_threads)
    {
      add (phrases, "%s", _ ("All threads"));
      return;
    }

  list = join_names (names);
  add (phrases, ngettext ("Thread: %s", "Threads: %s", names->len), list);
}

static void
add_labels_and_markers (GPtrArray *phrases, const EmberQuery *query)
{
  for (guint i = 0; query->markers != NULL && query->markers[i] != NULL; i++)
    g_ptr_array_add (phrases, ember_query_describe_marker (query, i));
  for (guint i = 0; query->labels != NULL && query->labels[i] != NULL; i++)
    g_ptr_array_add (phrases, ember_query_describe_label (query, i));
}

static void
add_damage (GPtrArray *phrases, const EmberProfile *profile)
{
  if (profile->is_damaged)
    add (phrases, "%s", _ ("Part of the recording is missing"));
}

static gboolean
total_exceeds_range (const EmberCallgraph *graph)
{
  EmberRange range;

  if (graph->metric->unit != EMBER_UNIT_NANOSECONDS || graph->profile->n_threads < 2
      || !ember_profile_has (graph->profile, EMBER_FEATURE_TIMELINE))
    return FALSE;

  range = ember_range_clamp (graph->query->range, graph->profile);
  return ember_callgraph_get_total (graph, EMBER_ROOT_NODE) > range.end_ns - range.start_ns;
}

/* What can differ between the sides of a comparison. */
static void
add_scope (GPtrArray *phrases, const EmberCallgraph *graph)
{
  g_autofree char *total =
      ember_format_weight (graph->metric, ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
  g_autofree guint8 *chosen = ember_query_choose_threads (graph->query, graph->profile);

  add (phrases, total_exceeds_range (graph) ? _ ("%s, summed over threads: %s") : "%s: %s",
       ember_metric_get_label (graph->metric), total);
  add_range (phrases, graph->profile, graph->query->range);
  add_threads (phrases, graph->profile, chosen);

  if (graph->idle_weight != 0)
    {
      g_autofree char *idle = ember_format_weight (graph->metric, graph->idle_weight);

      add (phrases, _ ("Idle time hidden: %s"), idle);
    }
  add_labels_and_markers (phrases, graph->query);
  if (graph->profile->caveat != NULL)
    add (phrases, "%s", graph->profile->caveat);
  if (graph->has_hidden_scheduler)
    add (phrases, "%s", _ ("Scheduler frames hidden"));
  add_damage (phrases, graph->profile);
}

/* For a chart and for single calls, which do not know how much is hidden. */
static void
add_hidden (GPtrArray *phrases, const EmberProfile *profile, const EmberQuery *query)
{
  add_labels_and_markers (phrases, query);
  if (query->hide_idle)
    add (phrases, "%s", _ ("Idle time hidden"));
  add_damage (phrases, profile);
}

static void
add_patterns (GPtrArray *phrases, const char *label, GStrv patterns)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *list = NULL;

  for (gsize i = 0; patterns != NULL && patterns[i] != NULL; i++)
    {
      char *name = ember_pattern_dup_name (patterns[i]);

      g_ptr_array_add (names, name != NULL ? name : g_strdup (patterns[i]));
    }

  list = join_names (names);
  if (names->len > 0)
    add (phrases, "%s: %s", label, list);
}

static void
add_query_options (GPtrArray *phrases, const EmberQuery *query)
{
  if (query->cpu != EMBER_CPU_ANY)
    add (phrases, "%s", query->cpu == EMBER_CPU_ON ? _ ("Only on the CPU") : _ ("Only off the CPU"));
  if (query->by == EMBER_BY_FILE || query->by == EMBER_BY_MODULE)
    add (phrases, "%s", query->by == EMBER_BY_FILE ? _ ("By file") : _ ("By module"));
  if (query->bottom_up)
    add (phrases, "%s", _ ("Bottom up"));
  if (query->split_by != NULL)
    add (phrases, _ ("Split by %s"), query->split_by);
  if (query->follow_waits)
    add (phrases, "%s", _ ("Waits followed"));
  if (query->graft)
    add (phrases, "%s", _ ("Samples under calls"));
  if (query->hide_idle)
    add_patterns (phrases, _ ("Counted as idle"), query->idle_patterns);
  if (query->own_code)
    {
      add (phrases, "%s", _ ("Only own code, and the library calls it makes"));
      add_patterns (phrases, _ ("Counted as own code"), query->own_patterns);
      add_patterns (phrases, _ ("Counted as libraries"), query->library_patterns);
    }

  for (guint i = 0; i < query->filters->len; i++)
    g_ptr_array_add (phrases, ember_filter_describe (&g_array_index (query->filters, EmberFilter, i)));
}

static gboolean
compares_calls (const EmberComparison *comparison)
{
  return comparison->scaling.mode == EMBER_COMPARE_PER_CALL;
}

static void
add_side (GPtrArray *phrases, const EmberComparison *comparison, EmberSide side)
{
  g_autofree char *inputs = dup_inputs (comparison->graphs[side]->profile);

  add (phrases, "%s", "");
  add (phrases, side == EMBER_SIDE_BEFORE ? _ ("Before: %s") : _ ("After: %s"), inputs);
  add_scope (phrases, comparison->graphs[side]);
}

/* Both sides are calls of one function, in one range and on the same threads. */
static void
add_calls (GPtrArray *phrases, const EmberPicture *picture)
{
  const EmberScaling *scaling = &picture->comparison->scaling;
  const EmberCallgraph *graph = picture->comparison->graphs[EMBER_SIDE_AFTER];
  g_autofree guint8 *chosen = ember_query_choose_threads (graph->query, graph->profile);
  long double unit = powl (10, graph->metric->scale);
  gulong n_typical = lroundl (scaling->before.divisor / unit);
  gulong n_slow = lroundl (scaling->after.divisor / unit);

  if (picture->function != NULL)
    add (phrases, _ ("Calls of %s"), picture->function);
  add (phrases, ngettext ("Typical: %lu call", "Typical: %lu calls", n_typical), n_typical);
  add (phrases, ngettext ("Slow: %lu call", "Slow: %lu calls", n_slow), n_slow);
  add (phrases, _ ("%s per call"), ember_metric_get_label (graph->metric));
  add_range (phrases, graph->profile, graph->query->range);
  add_threads (phrases, graph->profile, chosen);
  add_hidden (phrases, graph->profile, graph->query);
}

static const char *
get_kind (const EmberPicture *picture, const EmberCallgraph *graph)
{
  gboolean is_after = picture->side == EMBER_SIDE_AFTER;

  if (picture->comparison == NULL && graph->is_estimate)
    return _ ("Estimated flame graph");
  if (picture->comparison == NULL)
    return picture->options.view == EMBER_VIEW_HOTCOLD && ember_callgraph_has_states (graph)
               ? _ ("Hot/cold graph")
               : _ ("Flame graph");
  if (picture->side == EMBER_SIDE_BOTH)
    return _ ("Comparison, each path as wide as on its larger side");
  if (compares_calls (picture->comparison))
    return is_after ? _ ("Comparison, with the widths of the slow calls")
                    : _ ("Comparison, with the widths of the typical calls");

  return is_after ? _ ("Comparison, with the widths from after")
                  : _ ("Comparison, with the widths from before");
}

static void
describe_graph (EmberCaption *self, const EmberPicture *picture, const EmberCallgraph *graph)
{
  const EmberComparison *comparison = picture->comparison;
  EmberMatches *matches = ember_picture_get_matches (picture);

  self->kind = get_kind (picture, graph);
  self->headline = comparison != NULL ? ember_comparison_dup_headline (comparison) : NULL;

  if (comparison == NULL)
    add_scope (self->phrases, graph);
  else if (compares_calls (comparison))
    add_calls (self->phrases, picture);
  else if (comparison->scaling.mode == EMBER_COMPARE_SHARES)
    add (self->phrases, "%s", _ ("Shares of the total"));

  add_query_options (self->phrases, graph->query);
  if (graph->is_estimate
      || (comparison != NULL
          && (comparison->graphs[EMBER_SIDE_BEFORE]->is_estimate
              || comparison->graphs[EMBER_SIDE_AFTER]->is_estimate)))
    add (self->phrases, "%s", _ ("Call paths are estimated from totals by function and caller"));
  if (graph->is_pruned)
    add (self->phrases, "%s", _ ("The lightest paths stop short"));
  if (picture->zoom != EMBER_ROOT_NODE)
    add (self->phrases, _ ("Zoomed to %s"), ember_callgraph_get_name (graph, picture->zoom));

  if (matches != NULL && comparison != NULL)
    {
      EmberChange change = ember_comparison_weigh_matches (comparison, picture->side, matches);
      g_autofree char *sides = ember_describe_sides (&comparison->scaling, &change);

      add (self->phrases, _ ("Matched: %s"), sides);
    }
  else if (matches != NULL)
    {
      g_autofree char *share =
          ember_format_share ((double) ember_matches_weigh (matches, graph),
                              (double) ember_callgraph_get_total (graph, EMBER_ROOT_NODE));

      add (self->phrases, _ ("Matched: %s"), share);
    }

  if (comparison != NULL && !compares_calls (comparison))
    {
      add_side (self->phrases, comparison, EMBER_SIDE_BEFORE);
      add_side (self->phrases, comparison, EMBER_SIDE_AFTER);
    }
}

void
ember_caption_init (EmberCaption *self, const EmberPicture *picture)
{
  const EmberCallgraph *graph = ember_picture_get_graph (picture);

  *self = (EmberCaption){
    .title = dup_title (picture, graph != NULL ? picture->comparison : NULL),
    .phrases = g_ptr_array_new_with_free_func (g_free),
  };

  if (graph != NULL)
    {
      describe_graph (self, picture, graph);
      return;
    }

  self->kind = _ ("Flame chart");
  add_range (self->phrases, ember_picture_get_profile (picture), ember_picture_get_range (picture));
  add_threads (self->phrases, ember_picture_get_profile (picture), picture->threads);
  if (picture->chart_query != NULL)
    {
      add_hidden (self->phrases, ember_picture_get_profile (picture), picture->chart_query);
      add_query_options (self->phrases, picture->chart_query);
    }
}

void
ember_caption_clear (EmberCaption *self)
{
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->headline, g_free);
  g_clear_pointer (&self->phrases, g_ptr_array_unref);
}
