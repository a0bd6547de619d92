/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each run that has begun has a leaf in a binary tree, which holds the key of its next event. Every other
 * node holds the lesser key of its two children. Unlike in a heap, a change then always takes the same steps,
 * which leaves the processor no branch to guess. */

#include "ember-kernel-replay.h"

#include <string.h>

#include "ember-sort.h"

#define ROOT 1
#define BATCHES_PER_POLL 128

/* From its highest bits down: a time, the index of an event, and the number of a leaf. */
typedef EmberInt128 Key;

#define ONE_NS ((Key) 1 << 64)
#define ONE_EVENT ((Key) 1 << 32)
#define NO_KEY (G_MAXINT64 * ONE_NS)

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberKernelRun *) a)->start_ns, ((const EmberKernelRun *) b)->start_ns);
}

static inline Key
get_lesser (Key left, Key right)
{
  return left < right ? left : right;
}

/* Returns the least key of all. */
static inline Key
set_leaf (Key *tree, gsize node, Key key)
{
  for (tree[node] = key; node > ROOT; tree[node /= 2] = key)
    key = get_lesser (key, tree[node ^ 1]);

  return key;
}

static void
grow_tree (EmberKernelReplay *self)
{
  g_autofree Key *old = self->tree;
  guint32 n_old = self->n_leaves;

  self->n_leaves = MAX (2 * n_old, 1);
  self->tree = g_new (Key, 2 * (gsize) self->n_leaves);
  for (guint32 leaf = 0; leaf < self->n_leaves; leaf++)
    {
      self->tree[self->n_leaves + leaf] = leaf < n_old ? old[n_old + leaf] : NO_KEY;
      if (leaf >= n_old)
        g_array_append_val (self->free_leaves, leaf);
    }

  for (gsize node = self->n_leaves - 1; node >= ROOT; node--)
    self->tree[node] = get_lesser (self->tree[2 * node], self->tree[2 * node + 1]);
}

void
ember_kernel_replay_init (EmberKernelReplay *self, EmberKernelLog *log, EmberKernelTimes times, EmberJob *job)
{
  *self = (EmberKernelReplay){
    .log = log, .job = job, .times = times, .free_leaves = g_array_new (FALSE, FALSE, sizeof (guint32))
  };
  grow_tree (self);

  ember_sort (log->runs.data, log->n_runs, sizeof (EmberKernelRun), compare_runs, job);
  if (log->n_events > 0)
    ((EmberKernelEvent *) log->events.data)[log->n_events].step_ns = EMBER_KERNEL_NEW_RUN;
}

void
ember_kernel_replay_clear (EmberKernelReplay *self)
{
  g_clear_pointer (&self->tree, g_free);
  g_clear_pointer (&self->free_leaves, g_array_unref);
}

/* Without a leaf. */
static Key
get_key_of_next_run (const EmberKernelReplay *self)
{
  const EmberKernelRun *runs = self->log->runs.data;

  return self->next_run < self->log->n_runs
             ? runs[self->next_run].start_ns * ONE_NS + runs[self->next_run].first_event * ONE_EVENT
             : NO_KEY;
}

static void
begin_next_run (EmberKernelReplay *self)
{
  guint32 leaf;

  if (self->free_leaves->len == 0)
    grow_tree (self);

  leaf = g_array_index (self->free_leaves, guint32, self->free_leaves->len - 1);
  g_array_set_size (self->free_leaves, self->free_leaves->len - 1);
  set_leaf (self->tree, (gsize) self->n_leaves + leaf, get_key_of_next_run (self) + leaf);
  self->next_run++;
}

/* Adds events to the @count that the batch has, until it is full, a run ends, or the next must begin. */
static gsize
merge (EmberKernelReplay *self, gsize count)
{
  const EmberKernelEvent *events = self->log->events.data;
  const Key limit = get_key_of_next_run (self);
  const gsize n_leaves = self->n_leaves;
  Key *tree = self->tree;

  for (Key key = tree[ROOT]; count < EMBER_KERNEL_REPLAY_BATCH && key < limit;)
    {
      const EmberKernelEvent *event = &events[(guint32) (key >> 32)];
      guint32 leaf = (guint32) key;

      self->batch[count++] = (EmberReplayedEvent){ (gint64) (key >> 64), event };
      if (G_UNLIKELY (event[1].step_ns == EMBER_KERNEL_NEW_RUN))
        {
          set_leaf (tree, n_leaves + leaf, NO_KEY);
          g_array_append_vals (self->free_leaves, &(guint32){ leaf }, 1);
          break;
        }

      key = set_leaf (tree, n_leaves + leaf, key + event[1].step_ns * ONE_NS + ONE_EVENT);
    }

  return count;
}

static gsize
fill_batch (EmberKernelReplay *self)
{
  gsize count = 0;

  while (count < EMBER_KERNEL_REPLAY_BATCH)
    if (get_key_of_next_run (self) < self->tree[ROOT])
      begin_next_run (self);
    else if (self->tree[ROOT] != NO_KEY)
      count = merge (self, count);
    else
      break;

  return count;
}

/* Returns how many are left. */
static gsize
drop_stale (EmberKernelReplay *self, gsize count)
{
  gsize n_stale = 0;

  while (n_stale < count && self->batch[n_stale].time_ns < self->times.first_ns)
    n_stale++;
  if (n_stale > 0)
    memmove (self->batch, self->batch + n_stale, (count - n_stale) * sizeof *self->batch);

  self->n_stale += n_stale;
  return count - n_stale;
}

gsize
ember_kernel_replay_read (EmberKernelReplay *self)
{
  gsize count = 0;

  while (count == 0)
    {
      if ((self->n_batches++ % BATCHES_PER_POLL == 0 && !ember_job_poll (self->job))
          || (count = fill_batch (self)) == 0)
        return 0;
      count = drop_stale (self, count);
    }

  for (gsize i = 0; self->times.offset_ns != 0 && i < count; i++)
    self->batch[i].time_ns =
        CLAMP (self->batch[i].time_ns + self->times.offset_ns, -EMBER_MAX_MAGNITUDE, EMBER_MAX_MAGNITUDE);

  return count;
}
