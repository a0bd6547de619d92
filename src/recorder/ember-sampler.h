/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A way to watch a program. Each is set up while the program waits to be started. */

#pragma once

#include "ember-data-writer.h"

typedef struct _EmberSampler EmberSampler;

struct _EmberSampler
{
  /* Returns how many nanoseconds to leave until the next call. */
  gint64 (*tick) (EmberSampler *self);

  /* What waitpid() said of a thread. May be NULL. */
  void (*take_status) (EmberSampler *self, gint32 tid, int status);

  /* Ends the waits that are still open, and frees the sampler. */
  void (*finish) (EmberSampler *self);
};

/* Both return NULL, with errno, if the kernel refuses. */

/* The levels "exact" and "snapshots", as the writer's coverage says. */
EmberSampler *ember_event_sampler_new (EmberDataWriter *writer, gint32 pid);

/* The level "polling". */
EmberSampler *ember_poll_sampler_new (EmberDataWriter *writer, gint32 pid);
