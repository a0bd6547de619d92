/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-sequence.h"

enum
{
  ENTRY_ID = 1,
  ENTRY_TEXT = 2,

  DEFAULTS_EVENT = 11,
  DEFAULTS_SAMPLE = 12,
  DEFAULTS_CLOCK = 58,

  EVENT_TRACK = 11,
  EVENT_COUNTER_TRACKS = 31,
  EVENT_DOUBLE_COUNTER_TRACKS = 45,

  SAMPLE_TIMEBASE = 1,
  TIMEBASE_TRACEPOINT = 3,
};

static void
forget_event_names (EmberPerfettoSequence *self)
{
  for (gsize id = 1; id < G_N_ELEMENTS (self->event_names); id++)
    self->event_names[id] = EMBER_NONE;
}

EmberPerfettoSequence *
ember_perfetto_sequence_new (guint32 id)
{
  EmberPerfettoSequence *self = g_new0 (EmberPerfettoSequence, 1);

  self->id = id;
  self->counter_tracks = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->double_counter_tracks = g_array_new (FALSE, FALSE, sizeof (guint64));
  ember_trie_init (&self->ids);
  ember_trie_init (&self->counters);
  forget_event_names (self);

  return self;
}

void
ember_perfetto_sequence_free (EmberPerfettoSequence *self)
{
  g_array_unref (self->counter_tracks);
  g_array_unref (self->double_counter_tracks);
  g_clear_pointer (&self->stackless_allocations, g_array_unref);
  ember_trie_clear (&self->ids);
  ember_trie_clear (&self->counters);
  ember_buffer_clear (&self->entries);
  ember_buffer_clear (&self->bytes);
  ember_buffer_clear (&self->sums);
  g_free (self);
}

void
ember_perfetto_sequence_clear (EmberPerfettoSequence *self)
{
  ember_trie_clear (&self->ids);
  ember_trie_init (&self->ids);
  self->n_bytes = 0;
  forget_event_names (self);

  ember_trie_clear (&self->counters);
  ember_trie_init (&self->counters);
  ember_buffer_clear (&self->sums);

  ember_perfetto_sequence_set_defaults (self, (EmberSlice){ "", 0 }, NULL);
  self->is_valid = TRUE;
}

void
ember_perfetto_sequence_set_defaults (EmberPerfettoSequence *self, EmberSlice defaults,
                                      EmberPerfettoClocks *clocks)
{
  EmberSlice event = ember_protobuf_get_bytes (defaults, DEFAULTS_EVENT);
  EmberSlice timebase =
      ember_protobuf_get_bytes (ember_protobuf_get_bytes (defaults, DEFAULTS_SAMPLE), SAMPLE_TIMEBASE);
  guint32 clock = ember_protobuf_get_integer (defaults, DEFAULTS_CLOCK);

  self->clock = clock != 0 ? ember_perfetto_clocks_ensure (clocks, self->id, clock) : NULL;
  self->found_track = NULL;
  self->counts_only_cpu = FALSE;
  self->track = ember_protobuf_get_integer (event, EVENT_TRACK);
  ember_protobuf_get_integers (event, EVENT_COUNTER_TRACKS, self->counter_tracks);
  ember_protobuf_get_integers (event, EVENT_DOUBLE_COUNTER_TRACKS, self->double_counter_tracks);
  self->samples_tracepoint = ember_protobuf_get_bytes (timebase, TIMEBASE_TRACEPOINT).length > 0;
}

void
ember_perfetto_sequence_intern (EmberPerfettoSequence *self, EmberInternedTable table, EmberSlice entry)
{
  guint64 id = ember_protobuf_get_integer (entry, ENTRY_ID);
  guint32 node = ember_trie_ensure (&self->ids, 0, ember_interned_make_key (table, id));
  EmberInterned *entries = ember_buffer_ensure (&self->entries, ((gsize) node + 1) * sizeof *entries);
  char *bytes = ember_buffer_ensure (&self->bytes, self->n_bytes + entry.length + 1);

  entries[node] = (EmberInterned){ self->n_bytes, entry.length, EMBER_NONE };
  memcpy (bytes + self->n_bytes, entry.text, entry.length);
  self->n_bytes += entry.length;
  if (table == EMBER_INTERNED_EVENT_NAME && id > 0 && id < G_N_ELEMENTS (self->event_names))
    self->event_names[id] = EMBER_NONE;
}

static gboolean
is_read (guint64 table)
{
  return table <= EMBER_INTERNED_STACK
         || (table >= EMBER_INTERNED_PATH_PART && table <= EMBER_INTERNED_MAPPING)
         || table == EMBER_INTERNED_KERNEL_SYMBOL || table == EMBER_INTERNED_ANNOTATION_TEXT;
}

void
ember_perfetto_sequence_intern_all (EmberPerfettoSequence *self, EmberSlice data)
{
  EmberCursor cursor = ember_protobuf_open (data);
  EmberProtobufField field;

  while (ember_protobuf_read_field (&cursor, &field))
    if (field.has_bytes && is_read (field.number))
      ember_perfetto_sequence_intern (self, field.number, field.bytes);
}

double
ember_perfetto_sequence_add_to_sum (EmberPerfettoSequence *self, guint64 counter, double value)
{
  guint32 node = ember_trie_ensure (&self->counters, 0, counter);
  double *sums = ember_buffer_ensure (&self->sums, ((gsize) node + 1) * sizeof *sums);

  sums[node] += value;
  return sums[node];
}

EmberSlice
ember_perfetto_sequence_get_text (const EmberPerfettoSequence *self, EmberInternedTable table, guint64 id)
{
  return ember_protobuf_get_bytes (
      ember_perfetto_sequence_get_bytes (self, ember_perfetto_sequence_find (self, table, id)), ENTRY_TEXT);
}

EmberStringId
ember_perfetto_sequence_get_string (EmberPerfettoSequence *self, EmberInternedTable table, guint64 id,
                                    EmberBuilder *builder)
{
  EmberInterned *entry = ember_perfetto_sequence_find (self, table, id);

  if (entry == NULL)
    return 0;

  if (G_UNLIKELY (entry->decoded == EMBER_NONE))
    {
      EmberSlice text = ember_perfetto_sequence_get_text (self, table, id);

      entry->decoded = ember_builder_add_string (builder, text.text, text.length);
    }

  return entry->decoded;
}
