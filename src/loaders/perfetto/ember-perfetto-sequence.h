/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The packets of one writer. They depend on what earlier ones said: interned data, defaults and running sums.
 * An id means nothing in another sequence, and is used again after a clear, so it must be looked up at once.
 */

#pragma once

#include "ember-perfetto-clocks.h"
#include "ember-tasks.h"

/* The numbers that the tables have in the message of interned data. */
typedef enum
{
  EMBER_INTERNED_CATEGORY = 1,
  EMBER_INTERNED_EVENT_NAME = 2,
  EMBER_INTERNED_ANNOTATION_NAME = 3,
  EMBER_INTERNED_SOURCE_LOCATION = 4,
  EMBER_INTERNED_FUNCTION_NAME = 5,
  EMBER_INTERNED_FRAME = 6,
  EMBER_INTERNED_STACK = 7,
  EMBER_INTERNED_PATH_PART = 17,
  EMBER_INTERNED_SOURCE_PATH = 18,
  EMBER_INTERNED_MAPPING = 19,
  EMBER_INTERNED_KERNEL_SYMBOL = 26,
  EMBER_INTERNED_ANNOTATION_TEXT = 29,
} EmberInternedTable;

/* Entries may refer to later ones, so each is decoded when it is first used. */
typedef struct
{
  gsize offset;
  guint32 length;
  guint32 decoded; /* whatever its user makes of it; EMBER_NONE at first */
} EmberInterned;

typedef struct
{
  guint32 id;
  gboolean is_valid; /* nothing was lost since the state was cleared */
  EmberTask *task;   /* of its last thread descriptor, or NULL */

  /* Of old traces, and of Chrome's samples. */
  guint64 time_us;
  guint64 cpu_us;

  /* The defaults. */
  EmberPerfettoClock *clock; /* or NULL */
  guint64 track;
  struct _EmberPerfettoTrack *found_track; /* that track, once an event has used it; or NULL */
  gboolean counts_only_cpu;      /* an event has shown that the one default counter is the thread's time */
  GArray *counter_tracks;        /* guint64 */
  GArray *double_counter_tracks; /* guint64 */
  gboolean samples_tracepoint;

  GArray *stackless_allocations; /* belongs to the reader of heap profiles; or NULL */

  /*< private >*/
  EmberTrie ids;       /* one level */
  EmberBuffer entries; /* EmberInterned, by node of that */
  EmberBuffer bytes;
  gsize n_bytes;
  EmberStringId event_names[256]; /* by id, since writers count from 1; EMBER_NONE until it is looked up */
  EmberTrie counters;             /* one level */
  EmberBuffer sums;               /* double, by node of that */
} EmberPerfettoSequence;

EmberPerfettoSequence *ember_perfetto_sequence_new (guint32 id);
void ember_perfetto_sequence_free (EmberPerfettoSequence *self);

/* Forgets the interned data, the defaults and the sums of counters. */
void ember_perfetto_sequence_clear (EmberPerfettoSequence *self);
void ember_perfetto_sequence_set_defaults (EmberPerfettoSequence *self, EmberSlice defaults,
                                           EmberPerfettoClocks *clocks);

/* A whole message of interned data, and one entry. */
void ember_perfetto_sequence_intern_all (EmberPerfettoSequence *self, EmberSlice data);
void ember_perfetto_sequence_intern (EmberPerfettoSequence *self, EmberInternedTable table, EmberSlice entry);

/* Adds to the sum of the incremental @counter, and returns it. */
double ember_perfetto_sequence_add_to_sum (EmberPerfettoSequence *self, guint64 counter, double value);

/*< private >*/
static inline guint64
ember_interned_make_key (EmberInternedTable table, guint64 id)
{
  return (id << 5 | id >> 59) ^ table;
}

/*< public >*/
/* NULL if there is none. This and its bytes are valid until more is interned. */
static inline EmberInterned *
ember_perfetto_sequence_find (const EmberPerfettoSequence *self, EmberInternedTable table, guint64 id)
{
  guint32 node = ember_trie_find (&self->ids, 0, ember_interned_make_key (table, id));

  return node != 0 ? (EmberInterned *) self->entries.data + node : NULL;
}

static inline EmberSlice
ember_perfetto_sequence_get_bytes (const EmberPerfettoSequence *self, const EmberInterned *entry)
{
  return entry != NULL ? (EmberSlice){ (const char *) self->bytes.data + entry->offset, entry->length }
                       : (EmberSlice){ "", 0 };
}

/* For the tables of text. Both are empty for an id that is not there. */
EmberSlice ember_perfetto_sequence_get_text (const EmberPerfettoSequence *self, EmberInternedTable table,
                                             guint64 id);
EmberStringId ember_perfetto_sequence_get_string (EmberPerfettoSequence *self, EmberInternedTable table,
                                                  guint64 id, EmberBuilder *builder);

/* The same for the name of an event, but faster. No name has the @id 0. */
static inline EmberStringId
ember_perfetto_sequence_get_event_name (EmberPerfettoSequence *self, guint64 id, EmberBuilder *builder)
{
  if (G_UNLIKELY (id >= G_N_ELEMENTS (self->event_names)))
    return ember_perfetto_sequence_get_string (self, EMBER_INTERNED_EVENT_NAME, id, builder);

  if (G_UNLIKELY (self->event_names[id] == EMBER_NONE))
    self->event_names[id] = ember_perfetto_sequence_get_string (self, EMBER_INTERNED_EVENT_NAME, id, builder);
  return self->event_names[id];
}
