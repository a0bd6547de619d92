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

/* Entries that are packed alike. */
typedef struct
{
  guint32 n_entries;
  guint8 widths[N_FIELDS];
} Layout;

struct _EmberBlockSummary
{
  gsize size;
  gint64 clock;
  gint64 idle_weight;
  gsize n_unpaired;
  EmberStackColumns *columns; /* in place of the entries, or NULL */

  /* By whether a stack has several calls. Of a single one, the length says all. */
  Layout layouts[2];

  /* The entries follow, and then room for the last field to be read as a whole word. */
  EmberUnpairedCall unpaired[];
};

static inline gboolean
has_several_calls (const EmberStackEntry *entry)
{
  return entry->stats.calls.count > 1;
}

static inline void
get_fields (const EmberStackEntry *entry, guint64 fields[N_FIELDS])
{
  const EmberDurations *calls = &entry->stats.calls;
  guint64 if_several = -(guint64) has_several_calls (entry);

  fields[FIELD_STACK] = entry->stack;
  fields[FIELD_COUNT] = calls->count;
  fields[FIELD_MAX] = calls->max;
  fields[FIELD_MIN] = calls->min & if_several;
  fields[FIELD_SUM] = (guint64) calls->sum & if_several;
  fields[FIELD_SQUARES_LOW] = (guint64) calls->squares & if_several;
  fields[FIELD_SQUARES_HIGH] = (guint64) (calls->squares >> 64) & if_several;
  for (guint i = 0; i < EMBER_N_STATES; i++)
    fields[FIELD_STATES + i] = entry->stats.self.by_state[i];
}

static void
choose_layouts (const EmberStatsByStack *by_stack, Layout layouts[2])
{
  guint64 bits[2][N_FIELDS] = { 0 };
  guint64 fields[N_FIELDS];

  for (const EmberStackEntry *entry = by_stack->entries; entry < by_stack->entries + by_stack->n_entries;
       entry++)
    {
      get_fields (entry, fields);
      layouts[has_several_calls (entry)].n_entries++;
      for (guint f = 0; f < N_FIELDS; f++)
        bits[has_several_calls (entry)][f] |= fields[f];
    }

  for (guint i = 0; i < 2; i++)
    for (guint f = 0; f < N_FIELDS; f++)
      layouts[i].widths[f] = bits[i][f] != 0 ? (g_bit_storage (bits[i][f]) + 7) / 8 : 0;
}

static gsize
measure_layout (const Layout *layout)
{
  gsize entry_size = 0;

  for (guint f = 0; f < N_FIELDS; f++)
    entry_size += layout->widths[f];

  return layout->n_entries * entry_size;
}

/* Returns where they end. It writes a word beyond that. */
static guint8 *
pack_entries (const EmberStatsByStack *by_stack, Layout layout, gboolean of_several, guint8 *next)
{
  for (const EmberStackEntry *entry = by_stack->entries; entry < by_stack->entries + by_stack->n_entries;
       entry++)
    {
      guint64 fields[N_FIELDS];

      if (has_several_calls (entry) != of_several)
        continue;

      get_fields (entry, fields);
      for (guint f = 0; f < N_FIELDS; f++)
        {
          guint64 word = GUINT64_TO_LE (fields[f]);

          memcpy (next, &word, sizeof word);
          next += layout.widths[f];
        }
    }

  return next;
}

EmberBlockSummary *
ember_block_summary_new (const EmberScan *scan, gboolean is_diverse)
{
  const EmberStatsByStack *by_stack = scan->by_stack;
  EmberBlockSummary header = {
    .clock = scan->clock,
    .idle_weight = by_stack->idle_weight,
    .n_unpaired = scan->n_unpaired,
    .columns = is_diverse ? ember_stack_columns_new (by_stack) : NULL,
  };
  EmberBlockSummary *self;
  guint8 *next;

  if (header.columns == NULL)
    choose_layouts (by_stack, header.layouts);
  header.size = sizeof header + scan->n_unpaired * sizeof (EmberUnpairedCall)
                + measure_layout (&header.layouts[0]) + measure_layout (&header.layouts[1])
                + sizeof (guint64);
  self = g_malloc (header.size);
  *self = header;
  if (scan->n_unpaired > 0)
    memcpy (self->unpaired, scan->unpaired.data, scan->n_unpaired * sizeof (EmberUnpairedCall));
  if (self->columns != NULL)
    return self;

  next = pack_entries (by_stack, header.layouts[1], TRUE, (guint8 *) &self->unpaired[self->n_unpaired]);
  pack_entries (by_stack, header.layouts[0], FALSE, next);
  return self;
}

void
ember_block_summary_free (EmberBlockSummary *self)
{
  if (self != NULL)
    g_clear_pointer (&self->columns, ember_stack_columns_free);
  g_free (self);
}

const EmberStackColumns *
ember_block_summary_get_columns (const EmberBlockSummary *self)
{
  return self->columns;
}

gsize
ember_block_summary_get_size (const EmberBlockSummary *self)
{
  return self->size + (self->columns != NULL ? ember_stack_columns_get_size (self->columns) : 0);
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

EMBER_ALWAYS_INLINE EmberDurations
read_calls (const guint8 *entry, const Field *fields, gboolean has_several)
{
  EmberDurations calls = { .count = read_field (entry, &fields[FIELD_COUNT]) };
  guint64 longest = read_field (entry, &fields[FIELD_MAX]);

  calls.max = (gint64) longest;
  calls.min = (gint64) (has_several ? read_field (entry, &fields[FIELD_MIN]) : longest);
  calls.sum = has_several ? read_field (entry, &fields[FIELD_SUM]) : longest;
  calls.squares = has_several ? (EmberWide) read_field (entry, &fields[FIELD_SQUARES_HIGH]) << 64
                                    | read_field (entry, &fields[FIELD_SQUARES_LOW])
                              : (EmberWide) longest * longest;
  return calls;
}

/* Returns where the entries end. */
EMBER_ALWAYS_INLINE const guint8 *
replay_entries (const EmberBlockSummary *self, gboolean of_several, const guint8 *entry,
                EmberStatsByStack *by_stack)
{
  const Layout layout = self->layouts[of_several];
  Field fields[N_FIELDS];
  EmberState states[EMBER_N_STATES];
  guint n_states = 0;
  gsize entry_size = 0;

  for (guint f = 0; f < N_FIELDS; f++)
    {
      fields[f] =
          (Field){ entry_size, layout.widths[f] > 0 ? G_MAXUINT64 >> (64 - 8 * layout.widths[f]) : 0 };
      entry_size += layout.widths[f];
      if (f >= FIELD_STATES && layout.widths[f] > 0)
        states[n_states++] = f - FIELD_STATES;
    }

  for (guint32 i = 0; i < layout.n_entries; i++, entry += entry_size)
    {
      EmberStackId stack = read_field (entry, &fields[FIELD_STACK]);
      EmberStackStats *stats = ember_stats_by_stack_get (by_stack, stack);
      EmberDurations calls = read_calls (entry, fields, of_several);

      ember_durations_merge (&stats->calls, &calls);
      for (guint s = 0; s < n_states; s++)
        stats->self.by_state[states[s]] += (gint64) read_field (entry, &fields[FIELD_STATES + states[s]]);
    }

  return entry;
}

void
ember_block_summary_replay (const EmberBlockSummary *self, EmberScan *scan)
{
  const guint8 *entries = (const guint8 *) &self->unpaired[self->n_unpaired];

  entries = replay_entries (self, TRUE, entries, scan->by_stack);
  replay_entries (self, FALSE, entries, scan->by_stack);
  ember_scan_join (scan, self->unpaired, self->n_unpaired, self->clock);
  scan->by_stack->idle_weight += self->idle_weight;
}
