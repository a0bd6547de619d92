/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads and unpacks a stream in a thread of its own, a few blocks ahead of their use. */

#pragma once

#include "ember-perf-stream.h"

typedef struct _EmberPerfReadAhead EmberPerfReadAhead;

/* Leave @stream alone until the result is freed, which may be before its end. */
EmberPerfReadAhead *ember_perf_read_ahead_new (EmberPerfStream *stream);
void ember_perf_read_ahead_free (EmberPerfReadAhead *self);

/* The next block, which the caller frees. NULL at the end. */
EmberPerfBlock *ember_perf_read_ahead_take (EmberPerfReadAhead *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfReadAhead, ember_perf_read_ahead_free)
