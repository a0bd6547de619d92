/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-trace-markers.h"

#include <math.h>

#include "ember-marker-pairs.h"

/* Each member of an event repeats its name, so a huge one could take the square of the file. */
#define MAX_COUNTER_NAME_BYTES 4096

void
ember_trace_add_marker (EmberTrace *self, const EmberTraceFields *fields, EmberTraceMarkerKind kind)
{
  gboolean is_half = kind == EMBER_TRACE_MARKER_BEGIN || kind == EMBER_TRACE_MARKER_END;
  EmberTraceMarker marker = {
    .time_ns = fields->time_ns,
    .labels = ember_trace_make_labels (self, fields, kind == EMBER_TRACE_MARKER_END),
    .name = fields->name,
    .key = is_half ? ember_trace_make_key (self, fields, self->id) : 0,
    .thread = ember_trace_ensure_thread_of (self, fields),
    .kind = kind,
  };

  ember_trace_get_thread (self, marker.thread)->has_markers |= kind == EMBER_TRACE_MARKER_OF_THREAD;
  g_array_append_val (self->markers, marker);
}

static gboolean
read_double (EmberJson *json, double *value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE * 2] = { 0 };
  EmberSlice number;
  char *end;

  if (!ember_json_read_scalar (json, &number) || number.length == 0 || number.length >= sizeof text)
    return FALSE;

  memcpy (text, number.text, number.length);
  *value = g_ascii_strtod (text, &end);
  return *end == '\0' && isfinite (*value);
}

void
ember_trace_add_counter (EmberTrace *self, const EmberTraceFields *fields)
{
  EmberTraceValue value = { .time_ns = fields->time_ns,
                            .thread = ember_trace_ensure_thread_of (self, fields) };
  EmberJson *json = ember_trace_args_enter (&self->args);
  GString *name = g_string_assign (self->scratch, ember_strings_get (self->strings, fields->name));
  guint n_before = self->values->len;
  gsize common_length;
  EmberSlice key;

  if (self->id->len > 0)
    g_string_append_printf (name, " id: %s", self->id->str);
  common_length = name->len;

  while (json != NULL && ember_json_next_key (json, &key))
    {
      g_string_truncate (name, common_length);
      if (name->len > 0 && key.length > 0)
        g_string_append_c (name, ' ');
      g_string_append_len (name, key.text, key.length);

      if (read_double (json, &value.value) && name->len <= MAX_COUNTER_NAME_BYTES)
        {
          value.name = ember_strings_add (self->strings, name->str, name->len);
          g_array_append_val (self->values, value);
        }
    }

  self->counts.unread[EMBER_UNREAD_OTHER] += json != NULL && self->values->len == n_before;
}

/* Remembers the builder's tracks or counters, which are slow to look up. */
typedef struct
{
  EmberTrie keys;
  GArray *ids; /* guint32, by node */
} IdCache;

static void
id_cache_init (IdCache *self)
{
  ember_trie_init (&self->keys);
  self->ids = g_array_new (FALSE, FALSE, sizeof (guint32));
}

static void
id_cache_clear (IdCache *self)
{
  ember_trie_clear (&self->keys);
  g_array_unref (self->ids);
}

/* The id is EMBER_NONE at first. */
static guint32 *
id_cache_ensure (IdCache *self, guint32 high, guint32 low)
{
  guint32 index = ember_trie_ensure (&self->keys, 0, (guint64) high << 32 | low) - 1;

  if (index == self->ids->len)
    g_array_append_vals (self->ids, &(guint32){ EMBER_NONE }, 1);

  return &g_array_index (self->ids, guint32, index);
}

static EmberOwner
get_process (const EmberTrace *self, const EmberTraceThread *thread, const EmberStringId *process_names)
{
  EmberStringId name = process_names[thread->pid];

  return (EmberOwner){ EMBER_NONE, ember_strings_get (self->strings, thread->pid),
                       name != 0 ? ember_strings_get (self->strings, name) : NULL };
}

static guint32
add_track (const EmberTrace *self, EmberBuilder *builder, const EmberTraceMarker *marker,
           const EmberStringId *process_names)
{
  const EmberTraceThread *thread = ember_trace_get_thread (self, marker->thread);
  EmberOwner owner = get_process (self, thread, process_names);

  if (marker->kind == EMBER_TRACE_MARKER_OF_THREAD)
    owner = *EMBER_OWNED_BY_THREAD (thread->added);
  else if (marker->kind == EMBER_TRACE_MARKER_OF_NOBODY)
    owner = *EMBER_OWNED_BY_NOBODY;

  return ember_builder_add_marker_track (builder, &owner, NULL);
}

void
ember_trace_write_markers (const EmberTrace *self, EmberBuilder *builder, const EmberStringId *process_names)
{
  g_autoptr (EmberMarkerPairs) pairs = ember_marker_pairs_new (builder);
  gint64 last_ns = self->extent.last_call_ns;
  IdCache tracks;

  id_cache_init (&tracks);
  for (guint i = 0; i < self->markers->len; i++)
    {
      const EmberTraceMarker *marker = &g_array_index (self->markers, EmberTraceMarker, i);
      guint32 *track = id_cache_ensure (&tracks, marker->thread, marker->kind);
      EmberStringId name = ember_trace_add_string (self, builder, marker->name);

      if (marker->time_ns == 0 && self->hides_time_zero)
        continue;
      if (*track == EMBER_NONE)
        *track = add_track (self, builder, marker, process_names);

      if (marker->kind == EMBER_TRACE_MARKER_BEGIN)
        ember_marker_pairs_begin (pairs, marker->key, marker->time_ns, name, marker->labels, *track);
      else if (marker->kind == EMBER_TRACE_MARKER_END)
        ember_marker_pairs_end (pairs, marker->key, marker->time_ns, name, marker->labels);
      else
        {
          ember_builder_add_marker (
              builder, *track,
              &(EmberMarker){ marker->time_ns, marker->time_ns, marker->labels, name, FALSE });
          last_ns = MAX (last_ns, marker->time_ns);
        }
    }

  ember_marker_pairs_finish (pairs, last_ns);
  id_cache_clear (&tracks);
}

void
ember_trace_write_counters (const EmberTrace *self, EmberBuilder *builder, const EmberStringId *process_names)
{
  IdCache counters;

  id_cache_init (&counters);
  for (guint i = 0; i < self->values->len; i++)
    {
      const EmberTraceValue *value = &g_array_index (self->values, EmberTraceValue, i);
      const EmberTraceThread *thread = ember_trace_get_thread (self, value->thread);
      guint32 *counter = id_cache_ensure (&counters, thread->pid, value->name);

      if (*counter == EMBER_NONE)
        {
          EmberOwner owner = get_process (self, thread, process_names);

          *counter = ember_builder_add_counter (builder, &owner,
                                                ember_strings_get (self->strings, value->name), NULL);
        }

      if (value->time_ns != 0 || !self->hides_time_zero)
        ember_builder_add_counter_value (builder, *counter, value->time_ns, value->value);
    }

  id_cache_clear (&counters);
}

void
ember_trace_add_flow_point (EmberTrace *self, const EmberTraceFields *fields)
{
  EmberTraceThread *thread = ember_trace_get_thread (self, ember_trace_ensure_thread_of (self, fields));
  EmberTraceFlowPoint point = { .time_ns = fields->time_ns, .bound_ns = EMBER_TRACE_UNBOUND };

  if (strchr ("stf", fields->phase) != NULL)
    {
      point.key = ember_trace_make_key (self, fields, self->id);
      point.name = fields->name;
      point.leads_in = fields->phase != 's';
      point.leads_out = fields->phase != 'f';
      point.is_last = !point.leads_out;
      point.binding = fields->phase == 'f' && fields->binding_point != 'e' ? EMBER_TRACE_BIND_NEXT
                                                                           : EMBER_TRACE_BIND_AROUND;
    }
  else
    {
      point.key = ember_trace_make_key (self, fields, self->bind_id);
      point.leads_in = fields->has_flow_in;
      point.leads_out = fields->has_flow_out;
      point.binding = EMBER_TRACE_BIND_OWN;
    }

  ember_trace_append_flow_point (&thread->flow_points, &point);
}

void
ember_trace_write_all_flows (EmberTrace *self, EmberBuilder *builder)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (EmberTraceFlowPoint));

  for (guint32 i = 0; i < self->threads->len; i++)
    {
      EmberTraceThread *thread = ember_trace_get_thread (self, i);

      ember_trace_take_flow_points (all, g_steal_pointer (&thread->flow_points), thread->added);
    }

  ember_trace_write_flows (all, self->strings, builder);
}
