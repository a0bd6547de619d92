/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-pprof-labels.h"

#define BASELINE_LABEL "pprof::base"
#define STATE_LABEL "state"

enum
{
  SAMPLE_LABEL = 3,
  LABEL_KEY = 1,
  LABEL_TEXT = 2,
  LABEL_NUMBER = 3,
  LABEL_UNIT = 4,
};

static EmberSlice
get_text (const EmberPprofMessage *message, EmberSlice label, guint number)
{
  return ember_pprof_message_get (message, EMBER_PPROF_STRING, ember_protobuf_get_integer (label, number));
}

/* Whether @sample has the label @key. Its text goes to @text. */
static gboolean
find_label (const EmberPprofMessage *message, EmberSlice sample, const char *key, EmberSlice *text)
{
  EmberCursor cursor = ember_protobuf_open (sample);
  EmberSlice label;

  while (ember_protobuf_next_bytes (&cursor, SAMPLE_LABEL, &label))
    if (ember_slice_equal (get_text (message, label, LABEL_KEY), key))
      {
        *text = get_text (message, label, LABEL_TEXT);
        return TRUE;
      }

  return FALSE;
}

gboolean
ember_pprof_is_baseline (const EmberPprofMessage *message, EmberSlice sample)
{
  EmberSlice text;

  return find_label (message, sample, BASELINE_LABEL, &text);
}

/* The strings are searched first, since they are far fewer bytes than the samples. */
gboolean
ember_pprof_has_baseline (const EmberPprofMessage *message)
{
  gboolean has_label = FALSE;

  for (guint i = 0; i < ember_pprof_message_count (message, EMBER_PPROF_STRING) && !has_label; i++)
    has_label = ember_slice_equal (ember_pprof_message_get (message, EMBER_PPROF_STRING, i), BASELINE_LABEL);

  for (guint i = 0; has_label && i < ember_pprof_message_count (message, EMBER_PPROF_SAMPLE); i++)
    if (ember_pprof_is_baseline (message, ember_pprof_message_get (message, EMBER_PPROF_SAMPLE, i)))
      return TRUE;

  return FALSE;
}

/* EMBER_N_STATES if the sample names none. */
EmberState
ember_pprof_get_state (const EmberPprofMessage *message, EmberSlice sample)
{
  EmberState state = 0;
  EmberSlice text;

  if (!find_label (message, sample, STATE_LABEL, &text))
    return EMBER_N_STATES;

  while (state < EMBER_N_STATES && !ember_slice_equal (text, ember_state_get_id (state)))
    state++;

  return state;
}

/* A program may have a label of that name for its own ends, so every sample must name a state. */
gboolean
ember_pprof_has_states (const EmberPprofMessage *message)
{
  for (guint i = 0; i < ember_pprof_message_count (message, EMBER_PPROF_SAMPLE); i++)
    if (ember_pprof_get_state (message, ember_pprof_message_get (message, EMBER_PPROF_SAMPLE, i))
        == EMBER_N_STATES)
      return FALSE;

  return TRUE;
}

static void
add_label (const EmberPprofMessage *message, EmberSlice label, EmberLabelWriter *writer)
{
  EmberSlice key = get_text (message, label, LABEL_KEY);
  EmberSlice text = get_text (message, label, LABEL_TEXT);
  EmberSlice unit = get_text (message, label, LABEL_UNIT);
  gint64 number = (gint64) ember_protobuf_get_integer (label, LABEL_NUMBER);
  g_autofree char *amount = NULL;

  /* An empty text and a 0 without a unit are written alike, as nothing. */
  if (text.length == 0 && (number != 0 || unit.length > 0))
    {
      amount = g_strdup_printf ("%" G_GINT64_FORMAT "%s%.*s", number, unit.length > 0 ? " " : "",
                                (int) unit.length, unit.length > 0 ? unit.text : "");
      text = (EmberSlice){ amount, strlen (amount) };
    }

  ember_label_writer_add (writer, key.text, key.length, text.length > 0 ? text.text : "", text.length);
}

const EmberLabels *
ember_pprof_make_labels (const EmberPprofMessage *message, EmberSlice sample, gboolean has_states,
                         EmberLabelWriter *writer)
{
  EmberCursor cursor = ember_protobuf_open (sample);
  EmberSlice label;

  while (ember_protobuf_next_bytes (&cursor, SAMPLE_LABEL, &label))
    {
      EmberSlice key = get_text (message, label, LABEL_KEY);

      if (!ember_slice_equal (key, BASELINE_LABEL) && !(has_states && ember_slice_equal (key, STATE_LABEL)))
        add_label (message, label, writer);
    }

  return ember_label_writer_finish (writer);
}
