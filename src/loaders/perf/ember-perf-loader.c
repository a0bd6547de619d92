/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Linux perf: perf.data, and the text of `perf script`. */

#include <glib/gi18n.h>

#include "ember-perf-data.h"
#include "ember-perf-script.h"
#include "ember-perf-text.h"

static gboolean
perf_detect (EmberProbe *probe)
{
  return ember_perf_data_detect (probe->input) || ember_perf_text_detect (probe->input);
}

/* perf.data takes symbols, so it would be natural to expect that of its text. */
static gboolean
load_text (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  if (!ember_perf_text_load (builder, input, error))
    return FALSE;

  if (options->symbols != NULL && options->symbols[0] != NULL)
    ember_builder_warn (builder, _ ("--%s changes nothing here. %s"), "symbols",
                        _ ("This format brings its own names."));
  return TRUE;
}

static gboolean
perf_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberPerfData) data = NULL;

  if (!ember_perf_data_detect (input))
    return load_text (builder, input, options, error);

  data = ember_perf_data_open (builder, input, options, error);
  if (data == NULL)
    return FALSE;

  if (ember_perf_data_needs_perf (data) && ember_perf_script_is_installed ())
    return ember_perf_text_load_by_script (builder, input, options, error);

  return ember_perf_data_load (data, error);
}

const EmberLoader ember_perf_loader = {
  .id = "perf",
  .label = N_ ("Linux perf recording"),
  .shape = EMBER_SHAPE_EITHER,
  .takes_symbols = TRUE,
  .detect = perf_detect,
  .load = perf_load,
};
