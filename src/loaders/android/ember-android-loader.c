/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Method traces of Dalvik and ART. */

#include <glib/gi18n.h>

#include "ember-android-layouts.h"
#include "ember-cursor.h"
#include "ember-loader.h"

#define MAGIC "SLOW"
#define FIRST_BLOCK_VERSION 4
#define LAST_VERSION 5
#define LONG_CALLS_VERSION 6

static gboolean
begins_with_key (EmberSlice head)
{
  return ember_slice_has_prefix (head, "*version\n") || ember_slice_has_prefix (head, "*version\r\n");
}

static gboolean
android_detect (EmberProbe *probe)
{
  const gsize header_size = 32;
  EmberSlice head = ember_input_get_head (probe->input);

  /* The magic number is a word with which text can begin too, but text has no zero byte. */
  return begins_with_key (head)
         || (ember_slice_has_prefix (head, MAGIC)
             && memchr (head.text, 0, MIN (head.length, header_size)) != NULL);
}

static gboolean
read_key (EmberAndroidTrace *trace, EmberReader *reader, GError **error)
{
  EmberSlice line;

  while (!ember_android_key_is_complete (trace->key))
    {
      if (!ember_reader_read_line (reader, &line))
        return ember_fail (error, EMBER_ERROR_DAMAGED,
                           _ ("The trace is cut short at line %lu of its list of names, before “*end” and "
                              "all events"),
                           (gulong) ember_reader_get_line_number (reader));

      ember_android_key_add_line (trace->key, line);
    }

  return TRUE;
}

static gboolean
read_data (EmberAndroidTrace *trace, EmberInput *input, EmberReader *reader, GError **error)
{
  gboolean has_key = ember_android_key_is_complete (trace->key);
  guint64 offset = ember_reader_get_offset (reader);
  const guint8 *signature = ember_reader_take (reader, EMBER_ANDROID_SIGNATURE_SIZE);
  guint stated, version;
  gboolean streamed;

  if (signature == NULL || memcmp (signature, MAGIC, strlen (MAGIC)) != 0)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The data header is missing at byte %lu"),
                       (gulong) offset);

  stated = ember_load_le (signature + strlen (MAGIC), 2);
  streamed = (stated & EMBER_ANDROID_STREAMED) == EMBER_ANDROID_STREAMED;
  version = streamed ? stated & ~EMBER_ANDROID_STREAMED : stated;
  ember_builder_add_fact (trace->builder, "layout", _ ("Layout"),
                          streamed ? _ ("Version %u, streamed") : _ ("Version %u"), version);

  if (!has_key && version >= FIRST_BLOCK_VERSION && version <= LAST_VERSION)
    return ember_android_read_blocks (trace, input, reader, version, error);
  if (has_key != streamed && version >= (streamed ? 2 : 1) && version < FIRST_BLOCK_VERSION)
    return ember_android_read_records (trace, reader, version, streamed, error);
  if (streamed && version == LONG_CALLS_VERSION)
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("This is ART’s trace of long-running methods only (version 6), which Emberline does not "
           "read. Record all methods with “am profile start”"));

  return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                     _ ("The data header at byte %lu gives version %u, which is no known layout of an "
                        "Android method trace"),
                     (gulong) offset, stated);
}

static gboolean
android_load (EmberBuilder *builder, EmberInput *input, const EmberLoadOptions *options, GError **error)
{
  g_autoptr (EmberAndroidTrace) trace = ember_android_trace_new (builder);
  g_autoptr (EmberReader) reader = ember_input_open (input);

  if (begins_with_key (ember_input_get_head (input)) && !read_key (trace, reader, error))
    return FALSE;
  if (!read_data (trace, input, reader, error))
    return FALSE;

  if (trace->threads->len == 0 && ember_reader_fill (reader, 1) > 0)
    return ember_damage_fail (trace->damage, NULL, error);
  if (trace->threads->len == 0)
    return ember_fail (error, EMBER_ERROR_EMPTY,
                       _ ("The trace holds no events. It may have been copied before the recording stopped"));

  ember_android_trace_finish (trace);
  return TRUE;
}

const EmberLoader ember_android_loader = {
  .id = "android",
  .label = N_ ("Android method trace"),
  .detect = android_detect,
  .load = android_load,
};
