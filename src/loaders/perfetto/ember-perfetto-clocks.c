/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perfetto-clocks.h"

#include "ember-bisect.h"
#include "ember-trie.h"

#define FIRST_SEQUENCE_CLOCK 64
#define LAST_SEQUENCE_CLOCK 127
#define FTRACE_CLOCK_MONOTONIC_RAW 4

/* Real chains have up to three links, and real snapshots about ten clocks. The limits bound the work. */
#define NO_CHAIN 8
#define MAX_SNAPSHOT_CLOCKS 24

enum
{
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_TRACE_CLOCK = 2,

  CLOCK_ID = 1,
  CLOCK_READING = 2,
  CLOCK_IS_INCREMENTAL = 3,
  CLOCK_UNIT = 4,
};

typedef struct
{
  guint64 from_ns;
  guint64 offset_ns;
} Step;

typedef struct _Link Link;
struct _Link
{
  EmberPerfettoClock *source;
  EmberPerfettoClock *target;
  Link *next_to_target;
  guint64 first_offset_ns;
  Step last;
  GArray *earlier; /* Step, by time; or NULL */
};

struct _EmberPerfettoClock
{
  guint32 node;
  guint64 unit_ns;
  gboolean is_incremental;
  guint64 value;
  guint n_links;        /* to the trace's clock, or NO_CHAIN */
  Link *first_of_chain; /* NULL if that is 0 or NO_CHAIN */
  Link *incoming;
};

struct _EmberPerfettoClocks
{
  EmberTrie keys;   /* the clocks, and under each the links from it */
  GPtrArray *nodes; /* EmberPerfettoClock or Link, by node of that */
  EmberPerfettoClock *boot;
  gboolean has_own_trace_clock;
};

static EmberPerfettoClock *
ensure_clock (EmberPerfettoClocks *self, guint64 key)
{
  guint32 node = ember_trie_ensure (&self->keys, 0, key);

  if (node == self->nodes->len)
    {
      EmberPerfettoClock clock = { .node = node, .unit_ns = 1, .n_links = NO_CHAIN };

      g_ptr_array_add (self->nodes, g_memdup2 (&clock, sizeof clock));
    }

  return g_ptr_array_index (self->nodes, node);
}

EmberPerfettoClocks *
ember_perfetto_clocks_new (void)
{
  EmberPerfettoClocks *self = g_new0 (EmberPerfettoClocks, 1);

  ember_trie_init (&self->keys);
  self->nodes = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->nodes, NULL);
  self->boot = ensure_clock (self, EMBER_CLOCK_BOOTTIME);
  self->boot->n_links = 0;

  return self;
}

static gboolean
is_link (const EmberPerfettoClocks *self, guint32 node)
{
  return self->keys.nodes[node].parent != 0;
}

void
ember_perfetto_clocks_free (EmberPerfettoClocks *self)
{
  for (guint32 node = 1; node < self->nodes->len; node++)
    if (is_link (self, node))
      g_clear_pointer (&((Link *) g_ptr_array_index (self->nodes, node))->earlier, g_array_unref);

  g_ptr_array_unref (self->nodes);
  ember_trie_clear (&self->keys);
  g_free (self);
}

EmberPerfettoClock *
ember_perfetto_clocks_ensure (EmberPerfettoClocks *self, guint32 sequence, guint32 id)
{
  gboolean is_of_sequence = id >= FIRST_SEQUENCE_CLOCK && id <= LAST_SEQUENCE_CLOCK;

  return ensure_clock (self, (guint64) (is_of_sequence ? sequence : 0) << 32 | id);
}

/* No other key has a sequence and the id 0. */
EmberPerfettoClock *
ember_perfetto_clocks_ensure_ftrace (EmberPerfettoClocks *self, guint32 kind)
{
  if (kind == 0)
    return self->boot;

  return ensure_clock (self,
                       kind == FTRACE_CLOCK_MONOTONIC_RAW ? EMBER_CLOCK_MONOTONIC_RAW : (guint64) kind << 32);
}

static gboolean
shorten (Link *link)
{
  if (link->target->n_links + 1 >= link->source->n_links)
    return FALSE;

  link->source->n_links = link->target->n_links + 1;
  link->source->first_of_chain = link;
  return TRUE;
}

/* After the chain of @clock has become shorter. */
static void
shorten_others (EmberPerfettoClock *clock)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();

  g_ptr_array_add (queue, clock);
  for (guint i = 0; i < queue->len; i++)
    for (Link *link = ((EmberPerfettoClock *) queue->pdata[i])->incoming; link != NULL;
         link = link->next_to_target)
      if (shorten (link))
        g_ptr_array_add (queue, link->source);
}

static void
set_trace_clock (EmberPerfettoClocks *self, EmberPerfettoClock *trace_clock)
{
  for (guint32 node = 1; node < self->nodes->len; node++)
    if (!is_link (self, node))
      {
        EmberPerfettoClock *clock = g_ptr_array_index (self->nodes, node);

        clock->n_links = clock == trace_clock ? 0 : NO_CHAIN;
        clock->first_of_chain = NULL;
      }

  self->has_own_trace_clock = TRUE;
  shorten_others (trace_clock);
}

/* A snapshot hides those before it whose reading is not earlier, so the steps stay in order. */
static void
add_step (Link *link, Step step)
{
  if (link->earlier == NULL)
    link->earlier = g_array_new (FALSE, FALSE, sizeof (Step));

  g_array_append_val (link->earlier, link->last);
  while (link->earlier->len > 0
         && g_array_index (link->earlier, Step, link->earlier->len - 1).from_ns >= step.from_ns)
    g_array_set_size (link->earlier, link->earlier->len - 1);
  link->last = step;
}

static void
add_link (EmberPerfettoClocks *self, EmberPerfettoClock *source, guint64 source_ns,
          EmberPerfettoClock *target, guint64 target_ns)
{
  guint32 node = ember_trie_ensure (&self->keys, source->node, target->node);
  Step step = { source_ns, target_ns - source_ns };
  Link *link;

  if (node < self->nodes->len)
    {
      add_step (g_ptr_array_index (self->nodes, node), step);
      return;
    }

  link = g_new (Link, 1);
  *link = (Link){ source, target, target->incoming, step.offset_ns, step, NULL };
  target->incoming = link;
  g_ptr_array_add (self->nodes, link);
  if (shorten (link))
    shorten_others (source);
}

void
ember_perfetto_clocks_add_snapshot (EmberPerfettoClocks *self, guint32 sequence, EmberSlice snapshot)
{
  guint32 trace_clock = ember_protobuf_get_integer (snapshot, SNAPSHOT_TRACE_CLOCK);
  EmberCursor cursor = ember_protobuf_open (snapshot);
  EmberPerfettoClock *clocks[MAX_SNAPSHOT_CLOCKS];
  guint n_clocks = 0;
  EmberSlice entry;

  /* Times that are converted already would not fit a second choice. */
  if (trace_clock != 0 && !self->has_own_trace_clock)
    set_trace_clock (self, ember_perfetto_clocks_ensure (self, sequence, trace_clock));

  while (n_clocks < MAX_SNAPSHOT_CLOCKS && ember_protobuf_next_bytes (&cursor, SNAPSHOT_CLOCK, &entry))
    {
      EmberPerfettoClock *clock =
          ember_perfetto_clocks_ensure (self, sequence, ember_protobuf_get_integer (entry, CLOCK_ID));
      guint64 unit_ns = ember_protobuf_get_integer (entry, CLOCK_UNIT);

      clock->unit_ns = MAX (unit_ns, 1);
      clock->is_incremental = ember_protobuf_get_integer (entry, CLOCK_IS_INCREMENTAL) != 0;
      clock->value = ember_protobuf_get_integer (entry, CLOCK_READING);
      clocks[n_clocks++] = clock;
    }

  for (guint i = 0; i < n_clocks; i++)
    for (guint j = 0; j < n_clocks; j++)
      if (clocks[i] != clocks[j])
        add_link (self, clocks[i], clocks[i]->value * clocks[i]->unit_ns, clocks[j],
                  clocks[j]->value * clocks[j]->unit_ns);
}

void
ember_perfetto_clocks_link_to_boot (EmberPerfettoClocks *self, EmberPerfettoClock *clock, guint64 time_ns,
                                    guint64 boot_ns)
{
  add_link (self, clock, time_ns, self->boot, boot_ns);
  add_link (self, self->boot, boot_ns, clock, time_ns);
}

static guint64
find_earlier_offset (const Link *link, guint64 time_ns)
{
  guint n_steps = link->earlier != NULL ? link->earlier->len : 0;
  guint next = EMBER_FIND_FIRST_NOT (i, n_steps, g_array_index (link->earlier, Step, i).from_ns <= time_ns);

  return next > 0 ? g_array_index (link->earlier, Step, next - 1).offset_ns : link->first_offset_ns;
}

gint64
ember_perfetto_clock_convert (const EmberPerfettoClock *self, guint64 time_ns)
{
  for (const Link *link = self->first_of_chain; link != NULL; link = link->target->first_of_chain)
    time_ns +=
        G_LIKELY (time_ns >= link->last.from_ns) ? link->last.offset_ns : find_earlier_offset (link, time_ns);

  return (gint64) time_ns;
}

gint64
ember_perfetto_clock_advance (EmberPerfettoClock *self, guint64 value)
{
  if (self == NULL)
    return (gint64) value;

  self->value = self->is_incremental ? self->value + value : value;
  return ember_perfetto_clock_convert (self, self->value * self->unit_ns);
}

gboolean
ember_perfetto_clock_has_chain (const EmberPerfettoClock *self)
{
  return self->first_of_chain != NULL;
}
