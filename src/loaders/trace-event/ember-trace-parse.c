/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-parse.h"

#include "ember-trace-markers.h"

/* A "dur" of -1 marks a call that had not ended. Other negative durations are errors. */
#define UNFINISHED_NS (-1000)

static gboolean
is_named (const EmberTrace *self, const EmberTraceFields *fields, const char *name)
{
  return g_str_equal (ember_strings_get (self->strings, fields->name), name);
}

static inline EmberTraceThread *
get_thread (EmberTrace *self, const EmberTraceFields *fields)
{
  return ember_trace_get_thread (self, ember_trace_ensure_thread_of (self, fields));
}

static inline void
extend (EmberTraceExtent *extent, gint64 time_ns, gint64 length_ns)
{
  if (time_ns == 0)
    extent->n_at_zero++;
  else
    {
      extent->first_ns = MIN (extent->first_ns, time_ns);
      extent->last_ns = MAX (extent->last_ns, time_ns + length_ns);
    }
}

/* FALSE if the duration makes no sense. */
static inline gboolean
set_duration (EmberTraceEvent *event, const EmberTraceFields *fields)
{
  gint64 duration_ns =
      fields->duration_ns != EMBER_JSON_MISSING ? fields->duration_ns : fields->cpu_duration_ns;

  event->duration_ns = MAX (duration_ns, -1);
  event->cpu_ns = fields->cpu_duration_ns;
  return duration_ns >= 0 || duration_ns == EMBER_JSON_MISSING || duration_ns == UNFINISHED_NS;
}

static inline void
add_call_event (EmberTrace *self, const EmberTraceFields *fields, EmberTracePhase phase)
{
  EmberTraceEvent event = {
    .time_ns = fields->time_ns, .cpu_ns = fields->cpu_clock_ns, .name = fields->name, .phase = phase
  };
  EmberTraceThread *thread;

  if ((phase == EMBER_TRACE_COMPLETE && !set_duration (&event, fields)) || event.time_ns == EMBER_JSON_MISSING
      || event.time_ns + event.duration_ns > EMBER_MAX_MAGNITUDE)
    {
      self->counts.n_untimed++;
      return;
    }

  extend (&self->extent, event.time_ns, MAX (event.duration_ns, 0));
  if (event.time_ns == 0 && phase == EMBER_TRACE_END)
    self->extent.n_open_after_zero--;
  else if (event.time_ns == 0)
    self->extent.n_open_after_zero += phase == EMBER_TRACE_BEGIN || event.duration_ns != 0;

  self->extent.last_call_ns = MAX (self->extent.last_call_ns, event.time_ns + MAX (event.duration_ns, 0));
  event.labels = ember_trace_make_labels (self, fields, phase == EMBER_TRACE_END);
  thread = get_thread (self, fields);
  ember_trace_log_add (&thread->log, &event);
  ember_trace_losses_count_event (&thread->losses, self->counts.n_malformed);

  if (G_UNLIKELY (self->bind_id->len > 0) && (fields->has_flow_in || fields->has_flow_out))
    ember_trace_add_flow_point (self, fields);
}

/* Since version 19, clang writes the parsing of a header as a pair of async events. It is still a call. */
static gboolean
is_clang_header (const EmberTrace *self, const EmberTraceFields *fields)
{
  return fields->category == fields->name && is_named (self, fields, "Source")
         && ember_slice_equal ((EmberSlice){ self->id->str, self->id->len }, "0");
}

/* clang appends its summaries as calls on made-up threads, which would count the time again. */
static inline gboolean
is_clang_summary (EmberTrace *self, const EmberTraceFields *fields)
{
  return !ember_trace_args_are_empty (&self->args)
         && g_str_has_prefix (ember_strings_get (self->strings, fields->name), "Total ")
         && ember_trace_args_find (&self->args, "avg ms") != NULL;
}

static void
add_clang_header (EmberTrace *self, const EmberTraceFields *fields)
{
  add_call_event (self, fields, fields->phase == 'b' ? EMBER_TRACE_BEGIN : EMBER_TRACE_END);
  get_thread (self, fields)->log.is_one_stack = TRUE;
}

static void
add_metadata (EmberTrace *self, const EmberTraceFields *fields)
{
  EmberJson *json = ember_trace_args_find (&self->args, "name");
  EmberStringId name = json != NULL ? ember_json_intern (json, self->strings) : 0;

  if (name == 0)
    return;

  if (is_named (self, fields, "thread_name"))
    get_thread (self, fields)->name = name;
  else if (is_named (self, fields, "process_name"))
    get_thread (self, fields)->process_name = name;
}

static void
add_sample (EmberTrace *self, const EmberTraceFields *fields)
{
  EmberTraceSample sample = { fields->time_ns, fields->weight, ember_trace_ensure_thread_of (self, fields),
                              fields->frame_id, ember_trace_make_labels (self, fields, FALSE) };

  if (sample.time_ns != EMBER_JSON_MISSING)
    extend (&self->extent, sample.time_ns, 0);
  g_array_append_val (self->samples, sample);
}

/* FALSE if the profile is malformed. */
static gboolean
add_piece (EmberTrace *self, const EmberTraceFields *fields, EmberV8PieceKind kind)
{
  EmberV8Piece piece = { kind,
                         fields->time_ns,
                         ember_trace_ensure_thread_of (self, fields),
                         ember_strings_add (self->strings, self->id->str, self->id->len),
                         0,
                         ember_trace_args_dup_profile (&self->args) };

  if (piece.content != NULL)
    g_array_append_val (self->pieces, piece);
  return piece.content != NULL;
}

static EmberTraceMarkerKind
get_instant_kind (const EmberTraceFields *fields)
{
  if (fields->instant_scope == 'g')
    return EMBER_TRACE_MARKER_OF_NOBODY;

  return fields->instant_scope == 'p' ? EMBER_TRACE_MARKER_OF_PROCESS : EMBER_TRACE_MARKER_OF_THREAD;
}

static void
add_timed_event (EmberTrace *self, const EmberTraceFields *fields)
{
  char phase = fields->phase;

  if (strchr ("iIR", phase) != NULL)
    ember_trace_add_marker (self, fields, get_instant_kind (fields));
  else if (strchr ("nTp", phase) != NULL)
    ember_trace_add_marker (self, fields, EMBER_TRACE_MARKER_OF_PROCESS);
  else if (strchr ("bS", phase) != NULL)
    ember_trace_add_marker (self, fields, EMBER_TRACE_MARKER_BEGIN);
  else if (strchr ("eF", phase) != NULL)
    ember_trace_add_marker (self, fields, EMBER_TRACE_MARKER_END);
  else if (strchr ("stf", phase) != NULL)
    ember_trace_add_flow_point (self, fields);
  else if (phase == 'C')
    ember_trace_add_counter (self, fields);
  else
    self->counts.unread[EMBER_UNREAD_OTHER]++;
}

/* FALSE if it is malformed. */
static gboolean
add_other_event (EmberTrace *self, const EmberTraceFields *fields)
{
  char phase = fields->phase;

  if (phase == 'P' && is_named (self, fields, "Profile"))
    return add_piece (self, fields, EMBER_V8_PIECE_START);
  if (phase == 'P' && is_named (self, fields, "ProfileChunk"))
    return add_piece (self, fields, EMBER_V8_PIECE_CHUNK);
  if (phase == 'I' && is_named (self, fields, "CpuProfile"))
    return add_piece (self, fields, EMBER_V8_PIECE_WHOLE);

  if (phase == 'M')
    add_metadata (self, fields);
  else if (phase == 'P' && fields->frame_id != 0)
    add_sample (self, fields);
  else if ((phase == 'b' || phase == 'e') && is_clang_header (self, fields))
    add_clang_header (self, fields);
  else if (phase != 0 && fields->time_ns != EMBER_JSON_MISSING)
    add_timed_event (self, fields);
  else if (phase != 0 || fields->name != 0 || fields->time_ns != EMBER_JSON_MISSING)
    self->counts.unread[EMBER_UNREAD_OTHER]++; /* but not the empty objects that writers pad with */

  return TRUE;
}

gboolean
ember_trace_parse_event (EmberTrace *self, EmberJson *json)
{
  EmberTraceFields fields;

  if (!ember_trace_read_fields (self, json, &fields))
    return FALSE;

  if (fields.phase == 'B' || fields.phase == 'E')
    add_call_event (self, &fields, fields.phase == 'B' ? EMBER_TRACE_BEGIN : EMBER_TRACE_END);
  else if (fields.phase == 'X' && is_clang_summary (self, &fields))
    self->counts.n_summaries++;
  else if (fields.phase == 'X')
    add_call_event (self, &fields, EMBER_TRACE_COMPLETE);
  else if (!add_other_event (self, &fields))
    return FALSE;

  self->counts.n_events++;
  return TRUE;
}

void
ember_trace_parse_samples (EmberTrace *self, EmberJson *json)
{
  EmberTraceFields fields;

  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    if (ember_trace_read_fields (self, json, &fields))
      add_sample (self, &fields);
}

void
ember_trace_parse_stack_frames (EmberTrace *self, EmberJson *json)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    {
      EmberTraceStackFrame frame = { .id = ember_strings_add (self->strings, key.text, key.length) };
      guint mark = ember_json_mark (json);

      if (!ember_json_enter_object (json))
        continue;

      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "name"))
          frame.name = ember_json_intern (json, self->strings);
        else if (ember_slice_equal (key, "parent"))
          frame.parent_id = ember_json_intern (json, self->strings);
        else
          ember_json_skip (json);

      if (ember_json_get_status (json) == EMBER_JSON_OK
          && ember_json_get_damage_since (json, mark) == EMBER_JSON_INTACT)
        g_array_append_val (self->stack_frames, frame);
    }
}
