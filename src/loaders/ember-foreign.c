/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-foreign.h"

#include <glib/gi18n.h>

#include "ember-protobuf.h"

/* Numbers of fields in Perfetto's protobuf. */
enum
{
  TRACE_PACKET = 1,
  PACKET_TIMESTAMP = 8,
  PACKET_SEQUENCE_ID = 10,
};

/* It has no magic number, but it is nothing but packets. */
static gboolean
is_perfetto (EmberSlice head)
{
  EmberCursor trace = ember_cursor_over (head.text, head.length);
  gboolean is_stamped = FALSE;
  EmberProtobufField field;

  while (ember_protobuf_read_field (&trace, &field))
    {
      EmberCursor packet = ember_cursor_over (field.bytes.text, field.bytes.length);

      if (field.number != TRACE_PACKET || !field.has_bytes)
        return FALSE;

      while (ember_protobuf_read_field (&packet, &field))
        is_stamped |=
            !field.has_bytes && (field.number == PACKET_TIMESTAMP || field.number == PACKET_SEQUENCE_ID);
      if (packet.overrun)
        return FALSE;
    }

  return is_stamped;
}

/* Its first line is optional. */
static gboolean
is_callgrind (EmberSlice text)
{
  gboolean has_events = FALSE;

  if (ember_slice_has_prefix (text, "# callgrind format"))
    return TRUE;

  while (text.length > 0)
    {
      EmberSlice line = ember_slice_take_field (&text, '\n');

      if (has_events && ember_slice_has_prefix (line, "fn="))
        return TRUE;
      has_events |= ember_slice_has_prefix (line, "events:");
    }

  return FALSE;
}

static const char *
describe (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  if (ember_slice_has_prefix (head, "SIMPLEPERF"))
    return _ ("This is a simpleperf report, which Emberline does not read. Convert the perf.data that it was "
              "made from with simpleperf’s gecko_profile_generator.py or pprof_proto_generator.py");
  if (head.length >= 4 && memcmp (head.text, "FLR", 4) == 0)
    return _ ("This is a Java Flight Recorder (JFR) file, which Emberline does not read. Convert it with "
              "async-profiler’s “jfrconv -o pprof FILE profile.pprof”");
  if (ember_slice_has_prefix (head, "\x5e\x97\xca\xfd"))
    return _ (
        "This is a Sysprof capture, which Emberline does not read. Open it in Sysprof, or record with perf");
  if (is_perfetto (head))
    return _ ("This is a Perfetto protobuf trace, which Emberline does not read. Convert it with Perfetto’s "
              "“traceconv json FILE trace.json”");
  if (is_callgrind (ember_input_get_text_head (input)))
    return _ ("This is a callgrind profile, which Emberline writes but does not read. Open it with "
              "KCachegrind or callgrind_annotate");

  return NULL;
}

gboolean
ember_foreign_check (EmberInput *input, GError **error)
{
  const char *description = describe (input);

  return description == NULL || ember_fail (error, EMBER_ERROR_UNSUPPORTED, "%s", description);
}
