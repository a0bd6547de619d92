/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-read-ahead.h"

#define MAX_BLOCKS_AHEAD 4

struct _EmberPerfReadAhead
{
  EmberPerfStream *stream;
  GThread *thread; /* NULL until a second block is needed, or if none can be started */

  GMutex lock;
  GCond changed;
  GQueue blocks;
  gboolean has_ended;
};

EmberPerfReadAhead *
ember_perf_read_ahead_new (EmberPerfStream *stream)
{
  EmberPerfReadAhead *self = g_new0 (EmberPerfReadAhead, 1);

  self->stream = stream;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

void
ember_perf_read_ahead_free (EmberPerfReadAhead *self)
{
  g_mutex_lock (&self->lock);
  self->has_ended = TRUE;
  g_cond_signal (&self->changed);
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&self->thread, g_thread_join);

  g_queue_clear_full (&self->blocks, (GDestroyNotify) ember_perf_block_free);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* Takes the lock as held, and releases it while it reads. */
static void
read_block (EmberPerfReadAhead *self)
{
  EmberPerfBlock *block;
  gboolean goes_on;

  g_mutex_unlock (&self->lock);
  block = ember_perf_block_new ();
  goes_on = ember_perf_stream_read (self->stream, block);
  g_mutex_lock (&self->lock);

  self->has_ended |= !goes_on;
  g_queue_push_tail (&self->blocks, block);
  g_cond_signal (&self->changed);
}

static gpointer
read_blocks (gpointer data)
{
  EmberPerfReadAhead *self = data;

  g_mutex_lock (&self->lock);
  while (!self->has_ended)
    if (self->blocks.length < MAX_BLOCKS_AHEAD)
      read_block (self);
    else
      g_cond_wait (&self->changed, &self->lock);
  g_mutex_unlock (&self->lock);

  return NULL;
}

EmberPerfBlock *
ember_perf_read_ahead_take (EmberPerfReadAhead *self)
{
  EmberPerfBlock *block;

  g_mutex_lock (&self->lock);
  if (self->thread == NULL && !self->has_ended)
    {
      read_block (self);
      if (!self->has_ended)
        self->thread = g_thread_try_new ("perf-reader", read_blocks, self, NULL);
    }

  while (g_queue_is_empty (&self->blocks) && !self->has_ended)
    g_cond_wait (&self->changed, &self->lock);

  block = g_queue_pop_head (&self->blocks);
  g_cond_signal (&self->changed);
  g_mutex_unlock (&self->lock);
  return block;
}
