/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-parse.h"

#define US_TO_NS 3

/* A "dur" of -1 marks a call that had not ended. Other negative durations are errors. */
#define UNFINISHED_NS (-1000)
#define NONSENSE (-1)

/* The members of an event. They come in any order, so nothing is decided before the last. */
typedef struct
{
  char phase; /* 0 until it is known */
  EmberStringId name;
  EmberStringId pid;
  EmberStringId tid;
  EmberStringId id;
  EmberStringId frame_id;
  gint64 time_ns;
  gint64 duration_ns;
  gint64 cpu_clock_ns;
  gint64 cpu_duration_ns;
  gint64 weight;
  gboolean in_source_category;
  gboolean has_zero_id;

  /* From "args". */
  EmberStringId label;
  gboolean has_average;
  gint64 profile_start_ns;
  EmberV8Profile *profile;
} Fields;

static gboolean
is_named (const EmberTrace *self, const Fields *fields, const char *name)
{
  return g_str_equal (ember_strings_get (self->strings, fields->name), name);
}

static gboolean
is_named_total (const EmberTrace *self, const Fields *fields)
{
  return g_str_has_prefix (ember_strings_get (self->strings, fields->name), "Total ");
}

static EmberV8Profile *
ensure_profile (EmberTrace *self, Fields *fields)
{
  if (fields->profile == NULL)
    fields->profile = ember_v8_profile_new (self->strings);

  return fields->profile;
}

static void
read_data (EmberTrace *self, EmberJson *json, Fields *fields)
{
  EmberSlice key;

  if (!ember_json_enter_object (json))
    return;

  while (ember_json_next_key (json, &key))
    if (ember_slice_equal (key, "cpuProfile"))
      ember_v8_profile_read (ensure_profile (self, fields), json);
    else if (ember_slice_equal (key, "timeDeltas"))
      ember_v8_profile_read_member (ensure_profile (self, fields), json, key);
    else if (ember_slice_equal (key, "startTime"))
      fields->profile_start_ns = ember_json_read_bounded (json, US_TO_NS);
    else
      ember_json_skip (json);
}

static gboolean
may_need_args (const EmberTrace *self, const Fields *fields)
{
  if (fields->phase == 'X')
    return fields->name == 0 || is_named_total (self, fields);

  return fields->phase == 0 || strchr ("MPI", fields->phase) != NULL;
}

static void
read_args (EmberTrace *self, EmberJson *json, Fields *fields)
{
  EmberSlice key;

  if (!may_need_args (self, fields))
    ember_json_skip (json);
  else if (ember_json_enter_object (json))
    {
      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "name"))
          fields->label = ember_json_intern (json, self->strings);
        else if (ember_slice_equal (key, "data"))
          read_data (self, json, fields);
        else
          {
            fields->has_average |= ember_slice_equal (key, "avg ms");
            ember_json_skip (json);
          }
    }
}

static inline char
read_phase (EmberJson *json)
{
  EmberSlice text;

  return ember_json_read_string (json, &text) && text.length == 1 ? *text.text : '?';
}

/* For a member whose absence has a meaning, which a value that is no number must not get. */
static inline gint64
read_number_or_nonsense (EmberJson *json, int shift)
{
  gint64 value = ember_json_read_bounded (json, shift);

  return value != EMBER_JSON_MISSING ? value : NONSENSE;
}

static inline gboolean
may_be_async (const Fields *fields)
{
  return fields->phase == 0 || fields->phase == 'b' || fields->phase == 'e';
}

/* Only the ids of profiles are kept: async events can have millions of different ones. */
static void
read_id (EmberTrace *self, EmberJson *json, Fields *fields)
{
  EmberSlice id;

  if (!ember_json_read_scalar (json, &id))
    return;

  fields->has_zero_id = ember_slice_equal (id, "0");
  if (fields->phase == 0 || fields->phase == 'P')
    fields->id = ember_strings_add (self->strings, id.text, id.length);
}

static inline void
read_member (EmberTrace *self, EmberJson *json, EmberSlice key, Fields *fields)
{
  if (ember_slice_equal (key, "ts"))
    fields->time_ns = ember_json_read_bounded (json, US_TO_NS);
  else if (ember_slice_equal (key, "ph"))
    fields->phase = read_phase (json);
  else if (ember_slice_equal (key, "name"))
    fields->name = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "pid"))
    fields->pid = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "tid"))
    fields->tid = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "dur"))
    fields->duration_ns = read_number_or_nonsense (json, US_TO_NS);
  else if (ember_slice_equal (key, "tts"))
    fields->cpu_clock_ns = ember_json_read_bounded (json, US_TO_NS);
  else if (ember_slice_equal (key, "tdur"))
    fields->cpu_duration_ns = ember_json_read_bounded (json, US_TO_NS);
  else if (ember_slice_equal (key, "args"))
    read_args (self, json, fields);
  else if (ember_slice_equal (key, "sf"))
    fields->frame_id = ember_json_intern (json, self->strings);
  else if (ember_slice_equal (key, "id"))
    read_id (self, json, fields);
  else if (ember_slice_equal (key, "cat") && may_be_async (fields))
    fields->in_source_category = ember_json_read_string (json, &key) && ember_slice_equal (key, "Source");
  else if (ember_slice_equal (key, "weight"))
    fields->weight = read_number_or_nonsense (json, EMBER_V8_WEIGHT_DECIMALS);
  else
    ember_json_skip (json);
}

/* The caller frees the profile, whatever the result. */
static gboolean
read_fields (EmberTrace *self, EmberJson *json, Fields *fields)
{
  EmberSlice key;

  *fields = (Fields){
    .time_ns = EMBER_JSON_MISSING,
    .duration_ns = EMBER_JSON_MISSING,
    .cpu_clock_ns = EMBER_JSON_MISSING,
    .cpu_duration_ns = EMBER_JSON_MISSING,
    .weight = EMBER_V8_WEIGHT_ONE,
    .profile_start_ns = EMBER_JSON_MISSING,
  };

  if (!ember_json_enter_object (json))
    return FALSE;

  while (ember_json_next_key (json, &key))
    read_member (self, json, key, fields);

  return ember_json_get_status (json) == EMBER_JSON_OK;
}

static inline guint32
ensure_thread (EmberTrace *self, const Fields *fields)
{
  EmberStringId pid = fields->pid != 0 ? fields->pid : ember_strings_add (self->strings, "0", 1);

  return ember_trace_ensure_thread (self, pid, fields->tid != 0 ? fields->tid : pid);
}

static inline EmberTraceThread *
get_thread (EmberTrace *self, const Fields *fields)
{
  return ember_trace_get_thread (self, ensure_thread (self, fields));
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
set_duration (EmberTraceEvent *event, const Fields *fields)
{
  gint64 duration_ns =
      fields->duration_ns != EMBER_JSON_MISSING ? fields->duration_ns : fields->cpu_duration_ns;

  event->duration_ns = MAX (duration_ns, -1);
  event->cpu_ns = fields->cpu_duration_ns;
  return duration_ns >= 0 || duration_ns == EMBER_JSON_MISSING || duration_ns == UNFINISHED_NS;
}

static inline void
add_call_event (EmberTrace *self, const Fields *fields, EmberTracePhase phase)
{
  EmberTraceEvent event = {
    .time_ns = fields->time_ns, .cpu_ns = fields->cpu_clock_ns, .name = fields->name, .phase = phase
  };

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

  ember_trace_log_add (&get_thread (self, fields)->log, &event);
}

/* Since version 19, clang writes the parsing of a header as a pair of async events. It is still a call. */
static gboolean
is_clang_header (const EmberTrace *self, const Fields *fields)
{
  return fields->in_source_category && fields->has_zero_id && is_named (self, fields, "Source");
}

static void
add_clang_header (EmberTrace *self, const Fields *fields)
{
  add_call_event (self, fields, fields->phase == 'b' ? EMBER_TRACE_BEGIN : EMBER_TRACE_END);
  get_thread (self, fields)->log.is_one_stack = TRUE;
}

static void
add_metadata (EmberTrace *self, const Fields *fields)
{
  if (fields->label == 0)
    return;

  if (is_named (self, fields, "thread_name"))
    get_thread (self, fields)->name = fields->label;
  else if (is_named (self, fields, "process_name"))
    get_thread (self, fields)->process_name = fields->label;
}

static void
add_sample (EmberTrace *self, const Fields *fields)
{
  EmberTraceSample sample = { fields->time_ns, fields->weight, ensure_thread (self, fields),
                              fields->frame_id };

  if (sample.time_ns != EMBER_JSON_MISSING)
    extend (&self->extent, sample.time_ns, 0);
  g_array_append_val (self->samples, sample);
}

static void
add_piece (EmberTrace *self, Fields *fields, EmberTracePieceKind kind)
{
  EmberTracePiece piece = { kind, fields->time_ns, ensure_thread (self, fields), fields->id,
                            ensure_profile (self, fields) };

  if (piece.content->start_ns == EMBER_JSON_MISSING)
    piece.content->start_ns = fields->profile_start_ns;

  fields->profile = NULL;
  g_array_append_val (self->pieces, piece);
}

static EmberUnreadKind
get_unread_kind (char phase)
{
  if (strchr ("iIR", phase) != NULL)
    return EMBER_UNREAD_MARKERS;
  if (strchr ("bneSTpF", phase) != NULL)
    return EMBER_UNREAD_ASYNC;
  if (strchr ("stf", phase) != NULL)
    return EMBER_UNREAD_FLOWS;

  return phase == 'C' ? EMBER_UNREAD_COUNTERS : EMBER_UNREAD_OTHER;
}

static void
add_other_event (EmberTrace *self, Fields *fields)
{
  char phase = fields->phase;

  if (phase == 'P' && is_named (self, fields, "Profile"))
    add_piece (self, fields, EMBER_TRACE_PIECE_START);
  else if (phase == 'P' && is_named (self, fields, "ProfileChunk"))
    add_piece (self, fields, EMBER_TRACE_PIECE_CHUNK);
  else if (phase == 'P' && fields->frame_id != 0)
    add_sample (self, fields);
  else if (phase == 'I' && is_named (self, fields, "CpuProfile"))
    add_piece (self, fields, EMBER_TRACE_PIECE_WHOLE);
  else if ((phase == 'b' || phase == 'e') && is_clang_header (self, fields))
    add_clang_header (self, fields);
  else if (phase != 0)
    self->counts.unread[get_unread_kind (phase)]++;
  else if (fields->name != 0 || fields->time_ns != EMBER_JSON_MISSING) /* Writers pad with empty objects. */
    self->counts.unread[EMBER_UNREAD_OTHER]++;
}

static inline void
add_event (EmberTrace *self, Fields *fields)
{
  self->counts.n_events++;

  switch (fields->phase)
    {
    case 'B':
    case 'E':
      add_call_event (self, fields, fields->phase == 'B' ? EMBER_TRACE_BEGIN : EMBER_TRACE_END);
      break;

    case 'X':
      /* clang appends its summaries as calls on made-up threads, which would count the time again. */
      if (fields->has_average && is_named_total (self, fields))
        self->counts.n_summaries++;
      else
        add_call_event (self, fields, EMBER_TRACE_COMPLETE);
      break;

    case 'M':
      add_metadata (self, fields);
      break;

    default:
      add_other_event (self, fields);
      break;
    }
}

gboolean
ember_trace_parse_event (EmberTrace *self, EmberJson *json)
{
  Fields fields;
  gboolean is_whole = read_fields (self, json, &fields);

  if (is_whole)
    add_event (self, &fields);
  g_clear_pointer (&fields.profile, ember_v8_profile_free);

  return is_whole;
}

void
ember_trace_parse_samples (EmberTrace *self, EmberJson *json)
{
  Fields fields;

  if (!ember_json_enter_array (json))
    return;

  while (ember_json_next_item (json))
    {
      if (read_fields (self, json, &fields))
        add_sample (self, &fields);
      g_clear_pointer (&fields.profile, ember_v8_profile_free);
    }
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

      if (!ember_json_enter_object (json))
        continue;

      while (ember_json_next_key (json, &key))
        if (ember_slice_equal (key, "name"))
          frame.name = ember_json_intern (json, self->strings);
        else if (ember_slice_equal (key, "parent"))
          frame.parent_id = ember_json_intern (json, self->strings);
        else
          ember_json_skip (json);

      if (ember_json_get_status (json) == EMBER_JSON_OK)
        g_array_append_val (self->stack_frames, frame);
    }
}

/* Linux's text has an event on each line that is no comment. Any other form counts as one event. */
void
ember_trace_parse_system_events (EmberTrace *self, EmberJson *json)
{
  guint64 *count = &self->counts.unread[EMBER_UNREAD_SYSTEM];
  EmberJsonType type = ember_json_peek (json);
  EmberSlice text;

  if (!ember_json_read_string (json, &text))
    {
      *count += type == EMBER_JSON_OBJECT || type == EMBER_JSON_ARRAY;
      return;
    }

  while (text.length > 0)
    {
      EmberSlice line = ember_slice_trim (ember_slice_take_field (&text, '\n'));

      *count += line.length > 0 && line.text[0] != '#';
    }
}
