/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-passes.h"

#include "ember-perf-chains.h"
#include "ember-perf-read-ahead.h"

#define MAX_KEPT_BLOCKS 32

/* A block whose samples wait for their maps. */
typedef struct
{
  EmberPerfBlock *block;
  guint32 first_sample;
  guint32 end_sample;
} Kept;

struct _EmberPerfPasses
{
  EmberJob *job;
  EmberPerfScan *scan;
  EmberPerfPlaces *places;
  EmberPerfReplay *replay;
  EmberPerfChains *chains;
  gboolean has_all_records;

  GQueue kept;
  guint32 n_replayed_samples;
  gboolean has_dropped_block;
  guint32 n_reread_samples;
};

static void
kept_free (gpointer data)
{
  ember_perf_block_free (((Kept *) data)->block);
  g_free (data);
}

EmberPerfPasses *
ember_perf_passes_new (EmberBuilder *builder, EmberPerfScan *scan, EmberPerfModules *modules,
                       gboolean has_all_records)
{
  EmberPerfPasses *self = g_new0 (EmberPerfPasses, 1);

  self->job = ember_builder_get_job (builder);
  self->scan = scan;
  self->places = ember_perf_places_new (builder, modules);
  self->replay = ember_perf_replay_new (scan, modules, self->job);
  self->chains = ember_perf_chains_new (scan, self->replay, self->places);
  self->has_all_records = has_all_records;

  return self;
}

void
ember_perf_passes_free (EmberPerfPasses *self)
{
  g_queue_clear_full (&self->kept, kept_free);
  ember_perf_chains_free (self->chains);
  ember_perf_replay_free (self->replay);
  ember_perf_places_free (self->places);
  g_free (self);
}

/* Those that have only samples with a number below @end_sample. */
static void
read_kept_blocks (EmberPerfPasses *self, guint32 end_sample, gboolean is_complete)
{
  for (Kept *kept; (kept = g_queue_peek_head (&self->kept)) != NULL && kept->end_sample <= end_sample
                   && ember_job_poll (self->job);)
    {
      ember_perf_chains_read (self->chains, kept->block, kept->first_sample, is_complete);
      kept_free (g_queue_pop_head (&self->kept));
    }
}

void
ember_perf_passes_read_first (EmberPerfPasses *self, EmberPerfStream *stream, guint64 total_size)
{
  g_autoptr (EmberPerfReadAhead) blocks = ember_perf_read_ahead_new (stream);
  const EmberPerfRound *settled = &self->scan->settled;

  for (EmberPerfBlock *block; (block = ember_perf_read_ahead_take (blocks)) != NULL;)
    {
      Kept kept = { block, self->scan->n_samples };

      ember_perf_scan_read (self->scan, block);
      kept.end_sample = self->scan->n_samples;
      g_queue_push_tail (&self->kept, g_memdup2 (&kept, sizeof kept));

      if (self->has_all_records && settled->n_samples > self->n_replayed_samples)
        {
          ember_perf_replay_advance (self->replay, settled->latest_ns);
          self->n_replayed_samples = settled->n_samples;
        }

      read_kept_blocks (self, self->n_replayed_samples, FALSE);
      if (self->kept.length > MAX_KEPT_BLOCKS)
        {
          kept_free (g_queue_pop_head (&self->kept));
          ember_job_expect (self->job, self->has_dropped_block ? 0 : total_size);
          self->has_dropped_block = TRUE;
        }
    }
}

void
ember_perf_passes_end_first (EmberPerfPasses *self)
{
  ember_perf_replay_finish (self->replay);
  read_kept_blocks (self, self->scan->n_samples, TRUE);
}

gboolean
ember_perf_passes_lacks_stacks (const EmberPerfPasses *self)
{
  return ember_perf_chains_get_count (self->chains) < self->scan->n_samples;
}

void
ember_perf_passes_read_second (EmberPerfPasses *self, EmberPerfStream *stream)
{
  g_autoptr (EmberPerfReadAhead) blocks = ember_perf_read_ahead_new (stream);

  while (ember_perf_passes_lacks_stacks (self))
    {
      g_autoptr (EmberPerfBlock) block = ember_perf_read_ahead_take (blocks);

      if (block == NULL)
        return;
      self->n_reread_samples = ember_perf_chains_read (self->chains, block, self->n_reread_samples, TRUE);
    }
}

void
ember_perf_passes_finish (EmberPerfPasses *self)
{
  ember_perf_chains_finish (self->chains, self->job);
}
