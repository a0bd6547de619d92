/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-json-detect.h"

#include "ember-json-document.h"

/* A list of trace events may begin with a few objects that are none. */
#define MAX_ITEMS_TRIED 100

#define NO_FORMAT ""

typedef struct
{
  const char *id;
  const char *keys[2]; /* both must be there, in any order; the second may be NULL */
} Signature;

/* Where a format has several, the later ones recognise a file that is cut short. */
static const Signature signatures[] = {
  { "trace-event", { "traceEvents" } },
  { "trace-event", { "stackFrames", "samples" } },
  { "stackprof", { "mode", "frames" } },
  { "stackprof", { "mode", "missed_samples" } },
  { "speedscope", { "profiles", "shared" } },
  { "speedscope", { "profiles", "$schema" } },
  { "gecko", { "meta", "threads" } },
  { "gecko", { "profile", "fileType" } },
  { "gecko", { "meta", "libs" } },
  { "cpuprofile", { "nodes", "timeDeltas" } },
  { "cpuprofile", { "nodes", "startTime" } },
  { "cpuprofile", { "head" } },
};

static const char *
identify_object (EmberJson *json)
{
  gboolean seen[G_N_ELEMENTS (signatures)][2] = { 0 };
  EmberSlice key;

  for (; ember_json_next_key (json, &key); ember_json_skip (json))
    for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
      {
        for (gsize k = 0; k < 2; k++)
          seen[i][k] |= signatures[i].keys[k] == NULL || ember_slice_equal (key, signatures[i].keys[k]);

        if (seen[i][0] && seen[i][1])
          return signatures[i].id;
      }

  /* In a damaged file the first key is enough: the loader then says what is wrong with it. */
  for (gsize i = 0; i < G_N_ELEMENTS (signatures) && ember_json_get_status (json) != EMBER_JSON_OK; i++)
    if (seen[i][0])
      return signatures[i].id;

  return NO_FORMAT;
}

/* Only Trace Event has an array outermost. */
static const char *
identify_array (EmberJson *json)
{
  EmberSlice key;

  for (guint i = 0; i < MAX_ITEMS_TRIED && ember_json_next_item (json) && ember_json_enter_object (json); i++)
    for (; ember_json_next_key (json, &key); ember_json_skip (json))
      if (ember_slice_equal (key, "ph"))
        return "trace-event";

  /* The first event may be a broken one. */
  return ember_json_resume (json, 1, 0, "ph") ? "trace-event" : NO_FORMAT;
}

static const char *
identify_value (EmberJson *json)
{
  if (ember_json_peek (json) == EMBER_JSON_ARRAY)
    return ember_json_enter_array (json) ? identify_array (json) : NO_FORMAT;

  return ember_json_enter_object (json) ? identify_object (json) : NO_FORMAT;
}

static const char *
identify (EmberInput *input)
{
  g_autoptr (EmberJson) json = NULL;
  g_autoptr (EmberJson) mended = NULL;
  const char *id;

  if (ember_json_document_find_start (ember_input_get_text_head (input)) < 0)
    return NO_FORMAT;

  json = ember_json_document_peek (input, FALSE);
  id = identify_value (json);
  if (*id != '\0' || ember_json_document_check (json, NULL))
    return id;

  mended = ember_json_document_peek (input, TRUE);
  return identify_value (mended);
}

gboolean
ember_json_detect (EmberProbe *probe, const char *id)
{
  if (probe->json_format == NULL)
    probe->json_format = identify (probe->input);

  return g_str_equal (probe->json_format, id);
}
