/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Recordings of the Java Flight Recorder, as the JDK and async-profiler write them. */

#include <glib/gi18n.h>

#include "ember-jfr-events.h"
#include "ember-jfr-file.h"
#include "ember-loader.h"
#include "ember-skipped.h"

static gboolean
has_magic (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  return head.length >= sizeof EMBER_JFR_MAGIC
         && memcmp (head.text, EMBER_JFR_MAGIC, sizeof EMBER_JFR_MAGIC) == 0;
}

static gboolean
jfr_detect (EmberProbe *probe)
{
  return has_magic (probe->input);
}

static gboolean
check_header (EmberInput *input, GError **error)
{
  EmberSlice head = ember_input_get_head (input);
  EmberJfrHeader header = ember_jfr_header_parse (ember_cursor_over (head.text, head.length));

  if (!has_magic (input))
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("The file does not begin with “%s”"),
                       EMBER_JFR_MAGIC);

  /* What is too short to tell is refused later, as cut short. */
  if (head.length < EMBER_JFR_HEADER_SIZE)
    return TRUE;

  if (!ember_jfr_header_has_known_version (&header))
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("This recording has version %u.%u of JFR. Emberline reads versions 1 and 2, which "
                          "OpenJDK writes, but not 0.9 of Oracle’s Java 7 and 8"),
                       header.major, header.minor);

  return header.is_compressed
         || ember_fail (
             error, EMBER_ERROR_UNSUPPORTED,
             _ ("The integers of this recording are not compressed, which Emberline does not read"));
}

static void
warn_of_damage (EmberBuilder *builder, const EmberJfrFile *file)
{
  ember_skipped_lose (builder, "damaged_chunks", _ ("Damaged chunks"), file->n_damaged, file->n_chunks,
                      _ ("Some or all of their events are missing."));
  ember_damage_warn (file->damage, builder, NULL);
  if (file->is_unfinished)
    ember_damage_report (builder, NULL,
                         _ ("The JVM was still recording, or was killed. What it had written is shown."));
}

static gboolean
fail_without_events (const EmberJfrFile *file, GError **error)
{
  if (file->n_damaged > 0)
    return ember_damage_fail ((EmberDamage){ EMBER_DAMAGE_GARBLED, file->first_damaged }, NULL, error);
  if (file->damage.kind != EMBER_DAMAGE_NONE)
    return ember_damage_fail (file->damage, NULL, error);

  return ember_fail (
      error, EMBER_ERROR_EMPTY,
      _ ("The recording has no samples, waits or collections. Record with “settings=profile”"));
}

static void
add_chunk (EmberJfrChunk *chunk, const EmberJfrRecords *records, gpointer user_data)
{
  ember_jfr_events_add_chunk (user_data, chunk, records);
}

static gboolean
jfr_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberJfrEvents) events = NULL;
  EmberJfrFile file;

  if (!check_header (input, error))
    return FALSE;

  events = ember_jfr_events_new (builder);
  file = ember_jfr_file_walk (input, add_chunk, events);

  warn_of_damage (builder, &file);
  if (!ember_jfr_events_finish (events))
    return fail_without_events (&file, error);

  ember_builder_advise (builder, EMBER_FEATURE_STATES,
                        _ ("The recording has no waits. Lower the JDK’s “locking-threshold”, or give "
                           "async-profiler “--wall 20ms”."));
  return TRUE;
}

const EmberLoader ember_jfr_loader = {
  .id = "jfr",
  .label = N_ ("Java Flight Recorder recording"),
  .detect = jfr_detect,
  .load = jfr_load,
};
