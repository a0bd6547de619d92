/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-chains.h"

/* Newer than some versions of <linux/perf_event.h>. A cookie follows, in place of the user's part. */
#define CONTEXT_USER_DEFERRED ((guint64) -640)

/* Those of a record, of a deferred chain, and of unwinding, with "[unknown]" for a root. */
#define MAX_FRAMES (2 * (G_MAXUINT16 / 8) + EMBER_MAX_UNWOUND_FRAMES + 2)

#define POLL_EVERY_NODES 256
#define SHORTCUT_BITS 17

/* A recent step through the trie, whose chains of siblings would miss the processor's cache. */
typedef struct
{
  guint32 parent;
  guint32 place;
  guint32 node;
} Shortcut;

typedef struct
{
  guint32 node;
  guint16 chain; /* EmberPerfChain */
  guint16 is_known;
} Outcome;

/* The places of a sample, leaf first. */
typedef struct
{
  guint32 sample;
  gsize n_frames;
  guint32 frames[MAX_FRAMES];
  Shortcut *shortcuts[MAX_FRAMES];
} Path;

struct _EmberPerfChains
{
  EmberPerfScan *scan;
  EmberPerfReplay *replay;
  EmberPerfPlaces *places;
  EmberTrie stacks; /* a key is a place */
  GArray *outcomes; /* by sample */
  guint32 n_known;
  Shortcut shortcuts[1 << SHORTCUT_BITS];

  /* One path waits for its shortcuts to reach the processor's cache while the next is collected. */
  Path paths[2];
  Path *waiting;

  /* Of the sample at hand. */
  Path *path;
  gsize n_kernel_frames;
  gboolean lacks_deferred_chain;
  guint64 addresses[EMBER_MAX_UNWOUND_FRAMES];
};

EmberPerfChains *
ember_perf_chains_new (EmberPerfScan *scan, EmberPerfReplay *replay, EmberPerfPlaces *places)
{
  EmberPerfChains *self = g_new0 (EmberPerfChains, 1);

  self->scan = scan;
  self->replay = replay;
  self->places = places;
  self->outcomes = g_array_new (FALSE, TRUE, sizeof (Outcome));
  self->path = &self->paths[0];
  ember_trie_init (&self->stacks);

  return self;
}

void
ember_perf_chains_free (EmberPerfChains *self)
{
  ember_trie_clear (&self->stacks);
  g_array_unref (self->outcomes);
  g_free (self);
}

/* The code of a hypervisor or a guest is in none of the maps. */
static inline void
add_address (EmberPerfChains *self, guint64 context, guint64 address)
{
  guint32 place = EMBER_PERF_NOWHERE;

  if (context == PERF_CONTEXT_USER)
    place = ember_perf_places_find_user (self->places, address);
  else if (context == PERF_CONTEXT_KERNEL)
    place = ember_perf_places_find_kernel (self->places, address);

  self->path->frames[self->path->n_frames++] = place;
  if (context != PERF_CONTEXT_USER)
    self->n_kernel_frames = self->path->n_frames;
}

/* The first address of each context is exact, and the others are return addresses. Returns the deferred part.
 */
static GBytes *
add_chain (EmberPerfChains *self, EmberSlice chain, guint64 context)
{
  gboolean is_exact = TRUE;

  for (gsize i = 0; i < chain.length; i += 8)
    {
      guint64 word = ember_load_le ((const guint8 *) chain.text + i, 8);

      if (context == CONTEXT_USER_DEFERRED)
        {
          GBytes *deferred = g_hash_table_lookup (self->scan->deferred_chains, GSIZE_TO_POINTER (word));

          self->lacks_deferred_chain = deferred == NULL;
          return deferred;
        }

      if (word >= PERF_CONTEXT_MAX)
        context = word;
      else
        add_address (self, context, word - !is_exact);
      is_exact = word >= PERF_CONTEXT_MAX;
    }

  return NULL;
}

/* With `--call-graph lbr`, the processor has kept the calls that are open, the latest first. */
static void
add_open_calls (EmberPerfChains *self, EmberSlice branches)
{
  const guint8 *bytes = (const guint8 *) branches.text;

  if (self->path->n_frames > self->n_kernel_frames)
    self->path->n_frames = self->n_kernel_frames + 1;
  else
    add_address (self, PERF_CONTEXT_USER, ember_load_le (bytes + 8, 8));

  for (gsize i = 0; i < branches.length; i += EMBER_PERF_BRANCH_SIZE)
    add_address (self, PERF_CONTEXT_USER, ember_load_le (bytes + i, 8));
}

static EmberPerfChain
add_unwound (EmberPerfChains *self, const EmberThreadState *state)
{
  EmberCode code = ember_perf_places_get_code (self->places);
  gsize n_addresses;
  EmberStep end = ember_unwind (state, &code, self->addresses, &n_addresses);

  self->path->n_frames = self->n_kernel_frames;
  for (gsize i = 0; i < n_addresses; i++)
    add_address (self, PERF_CONTEXT_USER, self->addresses[i]);

  if (end != EMBER_STEP_OUT_OF_DUMP)
    return end == EMBER_STEP_AT_ROOT ? EMBER_PERF_CHAIN_UNWOUND : EMBER_PERF_CHAIN_STUCK;

  self->path->frames[self->path->n_frames++] = EMBER_PERF_NOWHERE;
  return EMBER_PERF_CHAIN_OUT_OF_DUMP;
}

static guint64
get_context (guint16 misc)
{
  guint mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

  if (mode == PERF_RECORD_MISC_KERNEL)
    return PERF_CONTEXT_KERNEL;

  return mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN ? PERF_CONTEXT_USER
                                                                                   : PERF_CONTEXT_GUEST;
}

/* Only an event without a chain goes by its IP: a switch has one in the kernel even if its chain leaves that
 * out. */
static EmberPerfChain
collect_frames (EmberPerfChains *self, const EmberPerfSample *sample, guint16 misc)
{
  const struct perf_event_attr *attr = &sample->attr->attr;
  gboolean has_chain = (attr->sample_type & PERF_SAMPLE_CALLCHAIN) != 0 || sample->chain.length > 0;
  EmberThreadState state;
  GBytes *deferred;

  self->path->n_frames = self->n_kernel_frames = 0;
  self->lacks_deferred_chain = FALSE;
  deferred = add_chain (self, sample->chain, PERF_CONTEXT_USER);
  if (deferred != NULL)
    add_chain (self, (EmberSlice){ g_bytes_get_data (deferred, NULL), g_bytes_get_size (deferred) },
               PERF_CONTEXT_USER);
  if (!has_chain && (attr->sample_type & PERF_SAMPLE_IP) != 0)
    add_address (self, get_context (misc), sample->ip);

  if (ember_perf_sample_get_state (sample, self->scan->file, &state))
    return add_unwound (self, &state);

  if (sample->branches.length > 0 && (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) != 0)
    add_open_calls (self, sample->branches);
  else if (ember_perf_sample_has_dump (sample) && self->path->n_frames == 0)
    add_address (self, get_context (misc), sample->ip);

  return has_chain && self->path->n_frames > 0 ? EMBER_PERF_CHAIN_GIVEN : EMBER_PERF_CHAIN_NONE;
}

/* A shortcut is found by the whole path, not by its parent, so the processor can fetch all of them at once.
 */
static void
fetch_shortcuts (EmberPerfChains *self, Path *path)
{
  guint64 hash = 0;

  for (gsize i = path->n_frames; i-- > 0;)
    {
      hash = (hash + path->frames[i] + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
      path->shortcuts[i] = &self->shortcuts[hash >> (64 - SHORTCUT_BITS)];
      __builtin_prefetch (path->shortcuts[i]);
    }
}

static void
add_waiting_path (EmberPerfChains *self)
{
  const Path *path = g_steal_pointer (&self->waiting);
  guint32 node = 0;

  if (path == NULL)
    return;

  for (gsize i = path->n_frames; i-- > 0;)
    {
      guint32 place = path->frames[i];
      Shortcut *shortcut = path->shortcuts[i];

      if (G_UNLIKELY (shortcut->parent != node || shortcut->place != place || shortcut->node == 0))
        *shortcut = (Shortcut){ node, place, ember_trie_ensure (&self->stacks, node, place) };
      node = shortcut->node;
    }

  g_array_index (self->outcomes, Outcome, path->sample).node = node;
}

/* Its node follows later. */
static Outcome
read_sample (EmberPerfChains *self, const EmberPerfRawRecord *raw, guint32 number, gboolean is_complete)
{
  EmberPerfSample sample;
  EmberPerfChain chain;

  if (!ember_perf_sample_parse (&sample, self->scan->file, raw->body))
    return (Outcome){ .is_known = TRUE };

  ember_perf_places_enter (self->places, ember_perf_replay_get_maps (self->replay, number),
                           sample.stamp.has_time ? sample.stamp.time_ns : G_MAXUINT64);
  chain = collect_frames (self, &sample, raw->misc);
  if (self->lacks_deferred_chain && !is_complete)
    return (Outcome){ 0 };

  self->path->sample = number;
  fetch_shortcuts (self, self->path);
  add_waiting_path (self);
  self->waiting = self->path;
  self->path = &self->paths[self->path == self->paths];

  return (Outcome){ .chain = chain, .is_known = TRUE };
}

/* A file that has grown since its scan has more samples than that knows. */
guint32
ember_perf_chains_read (EmberPerfChains *self, const EmberPerfBlock *block, guint32 first,
                        gboolean is_complete)
{
  Outcome *outcomes = (Outcome *) g_array_set_size (self->outcomes, self->scan->n_samples)->data;
  guint32 number = first;

  ember_perf_places_set_kernel_maps (self->places, ember_perf_replay_get_kernel_maps (self->replay));
  for (guint i = 0; i < block->records->len && number < self->scan->n_samples; i++)
    {
      const EmberPerfRawRecord *raw = ember_perf_block_get (block, i);

      if (raw->type != PERF_RECORD_SAMPLE)
        continue;

      if (!outcomes[number].is_known)
        {
          outcomes[number] = read_sample (self, raw, number, is_complete);
          self->n_known += outcomes[number].is_known;
        }
      number++;
    }

  add_waiting_path (self);
  return number;
}

guint32
ember_perf_chains_get_count (const EmberPerfChains *self)
{
  return self->n_known;
}

void
ember_perf_chains_finish (EmberPerfChains *self, EmberJob *job)
{
  EmberPerfBatch *batch = &self->scan->batch;
  EmberPerfStack *stacks = (EmberPerfStack *) g_array_set_size (batch->stacks, self->stacks.n_nodes)->data;
  const Outcome *outcomes = (const Outcome *) g_array_set_size (self->outcomes, self->scan->n_samples)->data;

  for (guint32 id = 1; id < self->stacks.n_nodes && (id % POLL_EVERY_NODES != 0 || ember_job_poll (job));
       id++)
    {
      stacks[id] = stacks[self->stacks.nodes[id].parent];
      ember_perf_places_push (self->places, self->stacks.nodes[id].key, &stacks[id]);
    }

  for (guint i = 0; i < batch->records->len; i++)
    {
      EmberPerfRecord *record = &g_array_index (batch->records, EmberPerfRecord, i);

      if (record->kind != EMBER_PERF_SAMPLE)
        continue;

      record->chain = outcomes[record->stack].chain;
      record->stack = outcomes[record->stack].node;
    }
}
