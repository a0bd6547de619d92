/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The captures of Sysprof, and of programs that write marks with its library. */

#include <glib/gi18n.h>

#include "ember-loader.h"
#include "ember-sysprof-events.h"

static gboolean
sysprof_detect (EmberProbe *probe)
{
  EmberSlice head = ember_input_get_head (probe->input);

  return ember_slice_has_prefix (head, EMBER_SYSPROF_MAGIC)
         || ember_slice_has_prefix (head, EMBER_SYSPROF_BIG_ENDIAN_MAGIC);
}

static void
describe (EmberBuilder *builder, const EmberSysprofCapture *capture)
{
  if (capture->start_ns > 0 && capture->start_ns <= EMBER_MAX_MAGNITUDE)
    ember_builder_include_time (builder, capture->start_ns);
  if (capture->end_ns > MAX (capture->start_ns, 0) && capture->end_ns <= EMBER_MAX_MAGNITUDE)
    ember_builder_include_time (builder, capture->end_ns);
  if (*capture->date != '\0')
    ember_builder_add_fact (builder, "recorded", _ ("Recorded"), "%s", capture->date);

  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("Sysprof samples only running threads. For waits, record with perf."));
}

static gboolean
sysprof_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberSysprofCapture) capture = ember_sysprof_capture_new (input, error);
  g_autoptr (EmberSysprofNames) names =
      capture != NULL ? ember_sysprof_names_new (builder, capture, options->symbols, error) : NULL;

  if (names == NULL)
    return FALSE;

  describe (builder, capture);
  ember_damage_warn (capture->damage, builder, NULL);
  if (!ember_sysprof_write_events (builder, capture, names))
    return capture->damage.kind != EMBER_DAMAGE_NONE
               ? ember_damage_fail (capture->damage, NULL, error)
               : ember_fail (error, EMBER_ERROR_EMPTY, _ ("There are no events or samples to show"));

  ember_sysprof_names_report (names);
  return TRUE;
}

const EmberLoader ember_sysprof_loader = {
  .id = "sysprof",
  .label = N_ ("Sysprof capture"),
  .takes_symbols = TRUE,
  .detect = sysprof_detect,
  .load = sysprof_load,
};
