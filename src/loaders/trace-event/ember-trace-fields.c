/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-fields.h"

#define US_TO_NS 3
#define NONSENSE (-1)

static inline char
read_letter (EmberJson *json)
{
  EmberSlice text;

  return ember_json_read_string (json, &text) && text.length == 1 ? *text.text : '?';
}

static gboolean
read_flag (EmberJson *json)
{
  gboolean is_true = ember_json_peek (json) == EMBER_JSON_TRUE;

  ember_json_skip (json);
  return is_true;
}

/* For a member whose absence has a meaning, which a value that is no number must not get. */
static inline gint64
read_number_or_nonsense (EmberJson *json, int shift)
{
  gint64 value = ember_json_read_bounded (json, shift);

  return value != EMBER_JSON_MISSING ? value : NONSENSE;
}

/* Most events have the process and the thread of the one before. */
static inline EmberStringId
read_task_id (EmberTrace *self, EmberJson *json, EmberTraceLastId *last)
{
  if (!ember_json_take_repeat (json, &last->written))
    {
      ember_json_note_repeat (json, &last->written);
      last->id = ember_json_intern (json, self->strings);
    }

  return last->id;
}

/* Ids are not interned here: calls can have millions of different ones, which nothing needs. */
static void
read_id (EmberJson *json, GString *id)
{
  EmberSlice text;

  if (ember_json_read_scalar (json, &text))
    {
      g_string_truncate (id, 0);
      g_string_append_len (id, text.text, text.length);
    }
}

static void
read_id2 (EmberTrace *self, EmberJson *json, EmberTraceFields *fields)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    {
      fields->has_local_id = ember_slice_equal (key, "local");
      read_id (json, self->id);
    }
}

static void
read_rare_member (EmberTrace *self, EmberJson *json, EmberSlice key, EmberTraceFields *fields)
{
  if (ember_slice_equal (key, "id"))
    read_id (json, self->id);
  else if (ember_slice_equal (key, "id2"))
    read_id2 (self, json, fields);
  else if (ember_slice_equal (key, "s"))
    fields->instant_scope = read_letter (json);
  else if (ember_slice_equal (key, "sf"))
    fields->frame_id = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "weight"))
    fields->weight = read_number_or_nonsense (json, EMBER_V8_WEIGHT_DECIMALS);
  else if (ember_slice_equal (key, "scope"))
    fields->id_scope = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "bp"))
    fields->binding_point = read_letter (json);
  else if (ember_slice_equal (key, "bind_id"))
    read_id (json, self->bind_id);
  else if (ember_slice_equal (key, "flow_in"))
    fields->has_flow_in = read_flag (json);
  else if (ember_slice_equal (key, "flow_out"))
    fields->has_flow_out = read_flag (json);
  else
    ember_json_skip (json);
}

static inline void
read_args (EmberTrace *self, EmberJson *json, const EmberTraceFields *fields)
{
  gboolean is_call = fields->phase == 'X' || fields->phase == 'B' || fields->phase == 'E';

  if (!ember_json_take_empty_object (json))
    ember_trace_args_read (&self->args, json, is_call, fields->phase != 'E' ? fields->category : 0);
}

static inline void
read_member (EmberTrace *self, EmberJson *json, EmberSlice key, EmberTraceFields *fields)
{
  if (ember_slice_equal (key, "ts"))
    fields->time_ns = ember_json_read_bounded (json, US_TO_NS);
  else if (ember_slice_equal (key, "ph"))
    fields->phase = read_letter (json);
  else if (ember_slice_equal (key, "name"))
    fields->name = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "pid"))
    fields->pid = read_task_id (self, json, &self->last_pid);
  else if (ember_slice_equal (key, "tid"))
    fields->tid = read_task_id (self, json, &self->last_tid);
  else if (ember_slice_equal (key, "dur"))
    fields->duration_ns = read_number_or_nonsense (json, US_TO_NS);
  else if (ember_slice_equal (key, "cat"))
    fields->category = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "args"))
    read_args (self, json, fields);
  else if (ember_slice_equal (key, "tts"))
    fields->cpu_clock_ns = ember_json_read_bounded (json, US_TO_NS);
  else if (ember_slice_equal (key, "tdur"))
    fields->cpu_duration_ns = ember_json_read_bounded (json, US_TO_NS);
  else
    read_rare_member (self, json, key, fields);
}

gboolean
ember_trace_read_fields (EmberTrace *self, EmberJson *json, EmberTraceFields *fields)
{
  guint mark = ember_json_mark (json);
  EmberSlice key;

  *fields = (EmberTraceFields){
    .time_ns = EMBER_JSON_MISSING,
    .duration_ns = EMBER_JSON_MISSING,
    .cpu_clock_ns = EMBER_JSON_MISSING,
    .cpu_duration_ns = EMBER_JSON_MISSING,
    .weight = EMBER_V8_WEIGHT_ONE,
  };
  self->id->len = self->bind_id->len = 0;
  ember_trace_args_reset (&self->args);

  if (!ember_json_enter_object (json))
    return FALSE;

  while (ember_json_next_key (json, &key))
    read_member (self, json, key, fields);

  return ember_json_get_status (json) == EMBER_JSON_OK
         && ember_json_get_damage_since (json, mark) == EMBER_JSON_INTACT;
}

static void
append_part (EmberTrace *self, EmberStringId part)
{
  g_string_append_len (self->scratch, ember_strings_get (self->strings, part),
                       ember_strings_get_length (self->strings, part));
  g_string_append_c (self->scratch, '\n');
}

/* The parts are joined as text, because each part of a file has string ids of its own. */
EmberStringId
ember_trace_make_key (EmberTrace *self, const EmberTraceFields *fields, const GString *id)
{
  g_string_truncate (self->scratch, 0);
  if (id == self->id)
    {
      append_part (self, fields->category);
      append_part (self, fields->id_scope);
      append_part (self, fields->has_local_id ? fields->pid : 0);
    }
  g_string_append_len (self->scratch, id->str, id->len);

  return ember_strings_add (self->strings, self->scratch->str, self->scratch->len);
}
