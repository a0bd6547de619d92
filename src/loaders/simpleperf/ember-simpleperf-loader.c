/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The reports of `simpleperf report-sample --protobuf`, which are Android Studio's sampled traces. */

#include <glib/gi18n.h>

#include "ember-cursor.h"
#include "ember-loader.h"
#include "ember-simpleperf-tracks.h"
#include "ember-skipped.h"

#define MAGIC "SIMPLEPERF"
#define VERSION 1U
#define VERSION_BYTES 2

/* The high byte of the version is one that no text has. */
static gboolean
simpleperf_detect (EmberProbe *probe)
{
  EmberSlice head = ember_input_get_head (probe->input);

  return ember_slice_has_prefix (head, MAGIC)
         && (head.length < strlen (MAGIC) + VERSION_BYTES || head.text[strlen (MAGIC) + 1] == '\0');
}

static gboolean
read_header (EmberInput *input, EmberReader *reader, GError **error)
{
  const guint8 *header;
  guint version;

  if (!ember_slice_has_prefix (ember_input_get_head (input), MAGIC))
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("The file does not begin with “%s”"), MAGIC);

  header = ember_reader_take (reader, strlen (MAGIC) + VERSION_BYTES);
  if (header == NULL)
    return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_CUT_SHORT, strlen (MAGIC) }, NULL, error);

  version = ember_load_le (header + strlen (MAGIC), VERSION_BYTES);
  return version == VERSION
         || ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                        _ ("This report has version %u of simpleperf’s format; only version %u can be read"),
                        version, VERSION);
}

static gboolean
check_report (const EmberSimpleperfReport *report, GError **error)
{
  if (report->damage.kind != EMBER_DAMAGE_NONE && !ember_simpleperf_report_has_names (report))
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("The profile is cut short or damaged at byte %lu, before its samples and their "
                          "names are complete"),
                       (gulong) report->damage.n_read);

  if (report->n_samples == 0 && report->n_malformed > 0)
    return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_GARBLED, strlen (MAGIC) + VERSION_BYTES }, NULL,
                              error);

  return report->n_samples > 0
         || ember_fail (error, EMBER_ERROR_EMPTY,
                        _ ("The profile has no samples: nothing of its kind happened while it was recorded"));
}

static void
describe (EmberBuilder *builder, const EmberSimpleperfReport *report)
{
  g_autoptr (GString) events = g_string_new (NULL);

  for (guint i = 0; i < report->event_names->len; i++)
    g_string_append_printf (events, "%s%s", i > 0 ? ", " : "",
                            (char *) g_ptr_array_index (report->event_names, i));

  if (events->len > 0)
    ember_builder_add_fact (builder, "events", _ ("Sampled events"), "%s", events->str);
  if (report->package != NULL)
    ember_builder_add_fact (builder, "package", _ ("App"), "%s", report->package);

  ember_damage_warn (report->damage, builder, NULL);
  ember_builder_count_repairs (builder, EMBER_REPAIR_DROPPED, report->n_malformed);
  ember_skipped_lose (builder, "damaged_events", _ ("Damaged events"), report->n_malformed, report->n_records,
                      _ ("They are skipped."));
  ember_skipped_lose (builder, "lost_samples", _ ("Lost samples"), report->n_lost,
                      report->n_lost + report->n_samples, _ ("Record at a lower rate."));
  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("Record with “simpleperf record -g -e cpu-clock --trace-offcpu”."));
}

static gboolean
simpleperf_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberReader) reader = ember_input_open (input);
  g_autoptr (EmberSimpleperfReport) report = NULL;

  if (!read_header (input, reader, error))
    return FALSE;

  report = ember_simpleperf_report_new (builder, reader);
  if (!check_report (report, error))
    return FALSE;

  describe (builder, report);
  ember_simpleperf_write_tracks (report);
  return TRUE;
}

const EmberLoader ember_simpleperf_loader = {
  .id = "simpleperf",
  .label = N_ ("simpleperf report"),
  .detect = simpleperf_detect,
  .load = simpleperf_load,
};
