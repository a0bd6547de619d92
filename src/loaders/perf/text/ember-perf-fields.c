/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-fields.h"

#include "ember-perf-event-name.h"
#include "ember-words.h"

/* For text that belongs to no key. */
#define OTHER_KEY "data"

/* The key with which @word begins a field; empty if it does not. Only a comma or the start precedes "key:".
 */
static EmberSlice
get_key (EmberSlice word, gboolean may_end_in_colon)
{
  EmberSlice key = { word.text, 0 };

  while (key.length < word.length
         && (g_ascii_isalnum (word.text[key.length]) || word.text[key.length] == '_'))
    key.length++;

  if (key.length == word.length || g_ascii_isdigit (word.text[0])
      || (word.text[key.length] != '='
          && !(may_end_in_colon && word.text[key.length] == ':' && key.length + 1 == word.length)))
    key.length = 0;

  return key;
}

static void
add_label (EmberLabelWriter *labels, EmberSlice key, const char *start, const char *end)
{
  EmberSlice value = ember_slice_trim (ember_slice_between (start, end));

  ember_take_suffix (&value, ",");
  if (key.length > 0)
    ember_label_writer_add (labels, key.text, key.length, value.text, value.length);
  else if (value.length > 0)
    ember_label_writer_add (labels, OTHER_KEY, -1, value.text, value.length);
}

/* A value can hold spaces, so it lasts until the next key. */
static const EmberLabels *
read_labels (EmberLabelWriter *labels, EmberSlice text)
{
  EmberSlice key = { text.text, 0 };
  const char *value = text.text;
  gboolean follows_comma = TRUE;

  for (EmberSlice rest = text; rest.length > 0;)
    {
      EmberSlice word = ember_take_word (&rest);
      EmberSlice next_key = get_key (word, follows_comma);

      follows_comma = ember_slice_has_suffix (word, ",");
      if (next_key.length == 0)
        continue;

      add_label (labels, key, value, word.text);
      key = next_key;
      value = ember_slice_get_end (key) + 1;
    }

  add_label (labels, key, value, ember_slice_get_end (text));
  return ember_label_writer_finish (labels);
}

/* "comm=NAME pid=TID prio=120 …", or with libtraceevent's plugin "NAME:TID [120] …". A name can look like
 * either, so the last counts. */
static gint32
read_woken_tid (EmberSlice text)
{
  EmberSlice previous = { text.text, 0 };
  gint32 tid = 0;

  while (text.length > 0)
    {
      EmberSlice word = ember_take_word (&text);
      const char *colon = memrchr (previous.text, ':', previous.length);
      EmberSlice digits = word;
      guint64 number;

      if (colon != NULL && ember_slice_has_prefix (word, "["))
        digits = ember_slice_between (colon + 1, ember_slice_get_end (previous));
      else if (!ember_take_prefix (&digits, "pid="))
        digits.length = 0;

      if (ember_slice_to_unsigned (digits, 10, &number) && number <= G_MAXINT32)
        tid = (gint32) number;
      previous = word;
    }

  return tid;
}

guint32
ember_perf_fields_read (EmberPerfBatch *batch, EmberLabelWriter *labels, const EmberPerfHeader *header)
{
  EmberPerfRole role = ember_perf_tracepoint_get_role (ember_perf_event_name_parse (header->event).name);
  EmberPerfTracepoint tracepoint = { 0 };

  if (role == EMBER_PERF_ROLE_NONE)
    return 0;

  if (role == EMBER_PERF_ROLE_WAKEUP)
    tracepoint.woken_tid = read_woken_tid (header->rest);
  else
    tracepoint.labels = read_labels (labels, header->rest);

  return ember_perf_batch_add_tracepoint (batch, &tracepoint);
}
