/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-block-summary.h"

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

struct _EmberBlockSummary
{
  gsize size;
  gint64 clock;
  gint64 idle_weight;
  gsize n_unpaired;
  guint32 n_entries;
  guint8 widths[N_FIELDS];
  EmberUnpairedCall
      unpaired[]; /* then the entries, then room for the last field to be read as a whole word */
};

static void
spread (const EmberStackEntry *entry, guint64 fields[N_FIELDS])
{
  const EmberDurations *calls = &entry->stats.calls;

  fields[FIELD_STACK] = entry->stack;
  fields[FIELD_COUNT] = calls->count;
  fields[FIELD_MIN] = calls->min;
  fields[FIELD_MAX] = calls->max;
  fields[FIELD_SUM] = calls->sum;
  fields[FIELD_SQUARES_LOW] = calls->squares;
  fields[FIELD_SQUARES_HIGH] = calls->squares >> 64;
  for (guint i = 0; i < EMBER_N_STATES; i++)
    fields[FIELD_STATES + i] = entry->stats.self.by_state[i];
}

/* Returns the width of a whole entry. */
static gsize
measure_widths (const EmberStatsByStack *by_stack, guint8 widths[N_FIELDS])
{
  guint64 bits[N_FIELDS] = { 0 };
  guint64 fields[N_FIELDS];
  gsize sum = 0;

  for (guint32 i = 0; i < by_stack->n_entries; i++)
    {
      spread (&by_stack->entries[i], fields);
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

EmberBlockSummary *
ember_block_summary_new (const EmberScan *scan)
{
  const EmberStatsByStack *by_stack = scan->by_stack;
  EmberBlockSummary header = { .clock = scan->clock,
                               .idle_weight = by_stack->idle_weight,
                               .n_unpaired = scan->n_unpaired,
                               .n_entries = by_stack->n_entries };
  gsize entry_size = measure_widths (by_stack, header.widths);
  EmberBlockSummary *self;
  guint8 *next;

  header.size = sizeof header + scan->n_unpaired * sizeof (EmberUnpairedCall)
                + by_stack->n_entries * entry_size + sizeof (guint64);
  self = g_malloc (header.size);
  *self = header;
  if (scan->n_unpaired > 0)
    memcpy (self->unpaired, scan->unpaired.data, scan->n_unpaired * sizeof (EmberUnpairedCall));

  next = (guint8 *) &self->unpaired[self->n_unpaired];
  for (guint32 i = 0; i < by_stack->n_entries; i++)
    {
      guint64 fields[N_FIELDS];

      spread (&by_stack->entries[i], fields);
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
ember_block_summary_get_size (const EmberBlockSummary *self)
{
  return self->size;
}

gsize
ember_block_summary_estimate_size (const EmberScan *scan)
{
  return sizeof (EmberBlockSummary) + scan->n_unpaired * sizeof (EmberUnpairedCall)
         + (gsize) scan->by_stack->n_entries * TYPICAL_ENTRY_BYTES;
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
replay_entries (const EmberBlockSummary *self, EmberStatsByStack *by_stack)
{
  const guint8 *entry = (const guint8 *) &self->unpaired[self->n_unpaired];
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
      EmberStackStats *stats = ember_stats_by_stack_get (by_stack, read_field (entry, &fields[FIELD_STACK]));
      EmberDurations calls = {
        .count = read_field (entry, &fields[FIELD_COUNT]),
        .min = read_field (entry, &fields[FIELD_MIN]),
        .max = read_field (entry, &fields[FIELD_MAX]),
        .sum = read_field (entry, &fields[FIELD_SUM]),
        .squares = (EmberWide) read_field (entry, &fields[FIELD_SQUARES_HIGH]) << 64
                   | read_field (entry, &fields[FIELD_SQUARES_LOW]),
      };

      ember_durations_merge (&stats->calls, &calls);
      for (guint s = 0; s < n_states; s++)
        stats->self.by_state[states[s]] += (gint64) read_field (entry, &fields[FIELD_STATES + states[s]]);
    }
}

void
ember_block_summary_replay (const EmberBlockSummary *self, EmberScan *scan)
{
  replay_entries (self, scan->by_stack);
  ember_scan_join (scan, self->unpaired, self->n_unpaired, self->clock);
  scan->by_stack->idle_weight += self->idle_weight;
}
