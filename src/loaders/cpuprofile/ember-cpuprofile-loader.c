/* SPDX-License-Identifier: GPL-3.0-or-later */

/* V8's .cpuprofile and .heapprofile, from Node and Chrome. */

#include <glib/gi18n.h>

#include "ember-json-detect.h"
#include "ember-v8-samples.h"

static gboolean
detect (EmberProbe *probe)
{
  return ember_json_detect (probe, "cpuprofile");
}

static guint
write_heap (const EmberV8Profile *profile, EmberBuilder *builder, guint32 thread)
{
  ember_builder_add_fact (builder, "kind", _ ("Kind"), "%s", _ ("Heap allocations"));
  ember_builder_advise (
      builder, EMBER_FEATURE_TIMELINE,
      _ ("A heap profile has no times. Run “node --cpu-prof” for a profile with a timeline."));

  return ember_v8_write_nodes (profile, builder, thread);
}

static guint
write_cpu (const EmberV8Profile *profile, EmberBuilder *builder, guint32 thread)
{
  EmberV8Flags timing = ember_v8_is_timed (profile) ? EMBER_V8_TIMED | EMBER_V8_AS_WALL : 0;
  g_autoptr (GArray) samples = NULL;
  EmberV8Counts counts = { 0 };

  ember_builder_add_fact (builder, "kind", _ ("Kind"), "%s", _ ("CPU samples"));
  ember_builder_advise (builder, EMBER_FEATURE_TIMELINE,
                        _ ("To get the time of each sample, have V8 record its samples, as “node --cpu-prof” "
                           "does."));

  if (profile->sample_ids->len == 0)
    return ember_v8_write_nodes (profile, builder, thread);

  samples = ember_v8_resolve_samples (profile, builder, &counts);
  ember_v8_report (&counts, builder);
  ember_v8_write_samples (samples, builder, thread, timing | EMBER_V8_TELLS_IDLE);

  return samples->len;
}

static gboolean
load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberJson) json = ember_json_document_open (input, options->mends_json);
  g_autoptr (EmberStrings) strings = ember_strings_new ();
  g_autoptr (EmberV8Profile) profile = ember_v8_profile_new (strings);
  guint32 thread = ember_builder_add_thread (builder, NULL, NULL);
  guint n_written;

  ember_v8_profile_read (profile, json);
  if (!ember_job_check (ember_builder_get_job (builder), error) || !ember_json_document_check (json, error))
    return FALSE;
  if (profile->nodes->len == 0)
    return ember_json_document_explain (json, error)
           && ember_fail (error, EMBER_ERROR_EMPTY, _ ("This V8 profile has no nodes"));

  n_written =
      profile->has_sizes ? write_heap (profile, builder, thread) : write_cpu (profile, builder, thread);

  if (!ember_json_document_finish (json, builder, n_written > 0, error))
    return FALSE;
  if (n_written > 0)
    return TRUE;
  if (!profile->has_sizes && profile->sample_ids->len > 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The times of this V8 profile’s samples are missing or out of range"));

  return ember_fail (error, EMBER_ERROR_EMPTY, _ ("This V8 profile has no samples"));
}

const EmberLoader ember_cpuprofile_loader = {
  .id = "cpuprofile",
  .label = N_ ("V8 profile"),
  .detect = detect,
  .load = load,
};
