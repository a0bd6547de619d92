/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-digest.h"

#include <string.h>

#define TYPICAL_ENTRY_BYTES 24

enum
{
  FIELD_STACK,
  FIELD_COUNT,
  FIELD_MIN,
  FIELD_MAX,
  FIELD_SUM, /* calls on one stack never overlap, so their sum fits in a weight */
  FIELD_SQUARES_LOW,
  FIELD_SQUARES_HIGH,
  FIELD_STATES,
  N_FIELDS = FIELD_STATES + EMBER_N_STATES
};

struct _EmberDigest
{
  gsize size;
  gint64 clock;
  gsize n_marks;
  guint32 n_entries;
  guint8 widths[N_FIELDS];
  EmberMark marks[]; /* then the entries, then room for the last field to be read as a whole word */
};

static void
spread (const EmberEntry *entry, guint64 fields[N_FIELDS])
{
  const EmberDurations *calls = &entry->tally.calls;

  fields[FIELD_STACK] = entry->stack;
  fields[FIELD_COUNT] = calls->count;
  fields[FIELD_MIN] = calls->min;
  fields[FIELD_MAX] = calls->max;
  fields[FIELD_SUM] = calls->sum;
  fields[FIELD_SQUARES_LOW] = calls->squares;
  fields[FIELD_SQUARES_HIGH] = calls->squares >> 64;
  for (guint i = 0; i < EMBER_N_STATES; i++)
    fields[FIELD_STATES + i] = entry->tally.self.by_state[i];
}

/* Returns the width of a whole entry. */
static gsize
measure_widths (const EmberLedger *ledger, guint8 widths[N_FIELDS])
{
  guint64 bits[N_FIELDS] = { 0 };
  guint64 fields[N_FIELDS];
  gsize sum = 0;

  for (guint32 i = 0; i < ledger->n_entries; i++)
    {
      spread (&ledger->entries[i], fields);
      for (guint f = 0; f < N_FIELDS; f++)
        bits[f] |= fields[f];
    }

  for (guint f = 0; f < N_FIELDS; f++)
    {
      widths[f] = bits[f] != 0 ? (g_bit_storage (bits[f]) + 7) / 8 : 0;
      sum += widths[f];
    }

  return sum;
}

EmberDigest *
ember_digest_new (const EmberScan *scan)
{
  const EmberLedger *ledger = scan->ledger;
  EmberDigest header = { .clock = scan->clock, .n_marks = scan->n_marks, .n_entries = ledger->n_entries };
  gsize entry_size = measure_widths (ledger, header.widths);
  EmberDigest *self;
  guint8 *next;

  header.size =
      sizeof header + scan->n_marks * sizeof (EmberMark) + ledger->n_entries * entry_size + sizeof (guint64);
  self = g_malloc (header.size);
  *self = header;
  if (scan->n_marks > 0)
    memcpy (self->marks, scan->marks.data, scan->n_marks * sizeof (EmberMark));

  next = (guint8 *) &self->marks[self->n_marks];
  for (guint32 i = 0; i < ledger->n_entries; i++)
    {
      guint64 fields[N_FIELDS];

      spread (&ledger->entries[i], fields);
      for (guint f = 0; f < N_FIELDS; f++)
        {
          guint64 word = GUINT64_TO_LE (fields[f]);

          memcpy (next, &word, sizeof word);
          next += header.widths[f];
        }
    }

  return self;
}

gsize
ember_digest_get_size (const EmberDigest *self)
{
  return self->size;
}

gsize
ember_digest_estimate_size (const EmberScan *scan)
{
  return sizeof (EmberDigest) + scan->n_marks * sizeof (EmberMark)
         + (gsize) scan->ledger->n_entries * TYPICAL_ENTRY_BYTES;
}

typedef struct
{
  gsize offset;
  guint64 mask;
} Field;

static inline guint64
read_field (const guint8 *entry, const Field *field)
{
  guint64 word;

  memcpy (&word, entry + field->offset, sizeof word);
  return GUINT64_FROM_LE (word) & field->mask;
}

static void
replay_entries (const EmberDigest *self, EmberLedger *ledger)
{
  const guint8 *entry = (const guint8 *) &self->marks[self->n_marks];
  Field fields[N_FIELDS];
  EmberState states[EMBER_N_STATES];
  guint n_states = 0;
  gsize entry_size = 0;

  for (guint f = 0; f < N_FIELDS; f++)
    {
      fields[f] = (Field){ entry_size, self->widths[f] > 0 ? G_MAXUINT64 >> (64 - 8 * self->widths[f]) : 0 };
      entry_size += self->widths[f];
      if (f >= FIELD_STATES && self->widths[f] > 0)
        states[n_states++] = f - FIELD_STATES;
    }

  for (guint32 i = 0; i < self->n_entries; i++, entry += entry_size)
    {
      EmberTally *tally = ember_ledger_get (ledger, read_field (entry, &fields[FIELD_STACK]));
      EmberDurations calls = {
        .count = read_field (entry, &fields[FIELD_COUNT]),
        .min = read_field (entry, &fields[FIELD_MIN]),
        .max = read_field (entry, &fields[FIELD_MAX]),
        .sum = read_field (entry, &fields[FIELD_SUM]),
        .squares = (EmberWide) read_field (entry, &fields[FIELD_SQUARES_HIGH]) << 64
                   | read_field (entry, &fields[FIELD_SQUARES_LOW]),
      };

      ember_durations_merge (&tally->calls, &calls);
      for (guint s = 0; s < n_states; s++)
        tally->self.by_state[states[s]] += (gint64) read_field (entry, &fields[FIELD_STATES + states[s]]);
    }
}

void
ember_digest_replay (const EmberDigest *self, EmberScan *scan)
{
  replay_entries (self, scan->ledger);

  for (gsize i = 0; i < self->n_marks; i++)
    ember_scan_mark (scan, self->marks[i].row, scan->clock + self->marks[i].clock);
  scan->clock += self->clock;
}
