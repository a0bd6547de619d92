/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-caption.h"

#include "ember-describe.h"
#include "ember-units.h"

#include <glib/gi18n.h>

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
join_first (GPtrArray *names)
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

  return join_first (names);
}

char *
ember_caption_dup_title (const EmberPicture *picture, const EmberProfile *profile)
{
  const EmberComparison *comparison = picture->options.view != EMBER_VIEW_CHART ? picture->comparison : NULL;
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (picture->title != NULL)
    return g_strdup (picture->title);

  if (comparison == NULL)
    return dup_inputs (profile);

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

  list = join_first (names);
  add (phrases, ngettext ("Thread: %s", "Threads: %s", names->len), list);
}

/* What can differ between the sides of a comparison. */
static void
add_scope (GPtrArray *phrases, const EmberCallgraph *graph)
{
  g_autofree char *total =
      ember_format_weight (graph->metric, ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
  g_autofree guint8 *chosen = ember_query_choose_threads (graph->query, graph->profile);

  add (phrases, "%s: %s", ember_metric_get_label (graph->metric), total);
  add_range (phrases, graph->profile, graph->query->range);
  add_threads (phrases, graph->profile, chosen);
}

static void
add_shape (GPtrArray *phrases, const EmberQuery *query)
{
  if (query->cpu != EMBER_CPU_ANY)
    add (phrases, "%s", query->cpu == EMBER_CPU_ON ? _ ("Only on the CPU") : _ ("Only off the CPU"));
  if (query->by == EMBER_BY_FILE || query->by == EMBER_BY_MODULE)
    add (phrases, "%s", query->by == EMBER_BY_FILE ? _ ("By file") : _ ("By module"));
  if (query->bottom_up)
    add (phrases, "%s", _ ("Bottom up"));
  if (query->graft)
    add (phrases, "%s", _ ("Samples under calls"));

  for (guint i = 0; i < query->filters->len; i++)
    g_ptr_array_add (phrases, ember_filter_describe (&g_array_index (query->filters, EmberFilter, i)));
}

static void
add_side (GPtrArray *phrases, const EmberComparison *comparison, EmberSide side)
{
  g_autofree char *inputs = dup_inputs (comparison->graphs[side]->profile);

  add (phrases, "%s", "");
  add (phrases, side == EMBER_SIDE_BEFORE ? _ ("Before: %s") : _ ("After: %s"), inputs);
  add_scope (phrases, comparison->graphs[side]);
}

static void
add_kind (GPtrArray *phrases, const EmberFlame *flame)
{
  if (flame->comparison == NULL)
    {
      gboolean is_split =
          flame->options.view == EMBER_VIEW_HOTCOLD && ember_callgraph_has_states (flame->graph);

      add (phrases, "%s", is_split ? _ ("Hot/cold graph") : _ ("Flame graph"));
      add_scope (phrases, flame->graph);
      return;
    }

  add (phrases, "%s",
       flame->side == EMBER_SIDE_AFTER ? _ ("Comparison, with the widths from after")
                                       : _ ("Comparison, with the widths from before"));
  if (flame->comparison->scaling.mode != EMBER_COMPARE_ABSOLUTE)
    add (phrases, "%s",
         flame->comparison->scaling.mode == EMBER_COMPARE_SHARES ? _ ("Shares of the total")
                                                                 : _ ("Per call"));
}

GPtrArray *
ember_caption_for_flame (const EmberFlame *flame, guint32 zoom)
{
  GPtrArray *phrases = g_ptr_array_new_with_free_func (g_free);
  const EmberCallgraph *graph = flame->graph;

  add_kind (phrases, flame);
  add_shape (phrases, graph->query);

  if (zoom != EMBER_ROOT_NODE)
    add (phrases, _ ("Zoomed to %s"), ember_callgraph_get_name (graph, zoom));

  if (flame->matches != NULL)
    {
      g_autofree char *share =
          ember_format_share ((double) ember_matches_weigh (flame->matches, graph),
                              (double) ember_callgraph_get_total (graph, EMBER_ROOT_NODE));

      add (phrases, _ ("Matched: %s"), share);
    }

  if (flame->comparison != NULL)
    {
      add_side (phrases, flame->comparison, EMBER_SIDE_BEFORE);
      add_side (phrases, flame->comparison, EMBER_SIDE_AFTER);
    }

  return phrases;
}

GPtrArray *
ember_caption_for_chart (const EmberPicture *picture, EmberRange range)
{
  GPtrArray *phrases = g_ptr_array_new_with_free_func (g_free);
  const EmberProfile *profile = ember_time_index_get_profile (picture->time_index);

  add (phrases, "%s", _ ("Flame chart"));
  add_range (phrases, profile, range);
  add_threads (phrases, profile, picture->threads);

  return phrases;
}
