/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-file-summary.h"

#include <glib/gi18n.h>

#include "ember-units.h"

static void
clear_line (gpointer data)
{
  EmberFileSummaryLine *line = data;

  g_free (line->label);
  g_free (line->value);
}

static void
take_line (GArray *lines, const char *label, char *value)
{
  EmberFileSummaryLine line = { g_strdup (label), value };

  g_array_append_val (lines, line);
}

static void
add_list (GArray *lines, const char *label, const GPtrArray *items)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < items->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) g_ptr_array_index (items, i));

  if (items->len > 0)
    take_line (lines, label, g_strdup (list->str));
}

static void
add_metrics (GArray *lines, const EmberProfile *profile)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint32 i = 0; i < profile->n_metrics; i++)
    g_ptr_array_add (names, g_strdup_printf ("%s (%s)", profile->metrics[i].name,
                                             ember_unit_get_id (profile->metrics[i].unit)));

  add_list (lines, _ ("Metrics"), names);
}

static void
add_features (GArray *lines, const EmberProfile *profile)
{
  static const struct
  {
    EmberFeature feature;
    const char *label;
  } features[] = {
    { EMBER_FEATURE_STACKS, N_ ("stacks") },      { EMBER_FEATURE_TIMELINE, N_ ("timeline") },
    { EMBER_FEATURE_CALLS, N_ ("single calls") }, { EMBER_FEATURE_STATES, N_ ("on- and off-CPU time") },
    { EMBER_FEATURE_LINES, N_ ("source lines") }, { EMBER_FEATURE_LABELS, N_ ("labels") },
    { EMBER_FEATURE_MARKERS, N_ ("markers") },    { EMBER_FEATURE_COUNTERS, N_ ("counters") },
    { EMBER_FEATURE_WAKEUPS, N_ ("wakeups") },
  };
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    if (ember_profile_has (profile, features[i].feature))
      g_ptr_array_add (labels, _ (features[i].label));

  add_list (lines, _ ("Holds"), labels);
}

guint32
ember_file_summary_count_functions (const EmberProfile *profile)
{
  g_autofree guint8 *is_group = g_new0 (guint8, profile->n_frames);
  g_autofree guint8 *is_counted = g_new0 (guint8, ember_strings_get_count (profile->strings));
  guint32 count = 0;

  for (guint32 i = 0; i < profile->n_threads; i++)
    is_group[profile->threads[i].frame] = is_group[profile->threads[i].process_frame] = TRUE;

  for (EmberFrameId frame = EMBER_FRAME_NONE + 1; frame < profile->n_frames; frame++)
    if (!is_group[frame] && !is_counted[profile->frames[frame].name])
      {
        is_counted[profile->frames[frame].name] = TRUE;
        count++;
      }

  return count;
}

GArray *
ember_file_summary_collect (const EmberProfile *profile)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (EmberFileSummaryLine));

  g_array_set_clear_func (lines, clear_line);

  add_list (lines, profile->inputs->len == 1 ? _ ("File") : _ ("Files"), profile->inputs);
  take_line (lines, _ ("Format"), g_strdup (profile->format_label));
  for (guint i = 0; i < profile->facts->len; i++)
    {
      const EmberFact *fact = &g_array_index (profile->facts, EmberFact, i);

      take_line (lines, fact->label, g_strdup (fact->value));
    }

  if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
    take_line (lines, _ ("Duration"), ember_format_duration (profile->end_ns - profile->start_ns));
  if (ember_profile_has (profile, EMBER_FEATURE_THREADS))
    take_line (lines, _ ("Threads"), ember_format_count (profile->n_threads));

  add_metrics (lines, profile);
  add_features (lines, profile);
  take_line (lines, _ ("Functions"), ember_format_count (ember_file_summary_count_functions (profile)));
  if (ember_profile_has (profile, EMBER_FEATURE_STACKS))
    {
      take_line (lines, _ ("Call paths"), ember_format_count (profile->n_stacks - 1));
      take_line (lines, _ ("Steps and samples"), ember_format_count (profile->n_rows));
    }

  for (EmberRepair repair = 0; repair < EMBER_N_REPAIRS; repair++)
    if (profile->repairs[repair] > 0)
      take_line (lines, ember_repair_get_label (repair), ember_format_count (profile->repairs[repair]));

  add_list (lines, _ ("Without symbols"), profile->missing_modules);
  return lines;
}
