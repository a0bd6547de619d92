/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recording is chunks end to end. Several are decoded at once, and handed over in their order. */

#pragma once

#include "ember-damage.h"
#include "ember-input.h"
#include "ember-jfr-records.h"

/* How a walk over the chunks went. */
typedef struct
{
  guint64 n_chunks;
  guint64 n_damaged;      /* those that were skipped, or whose events end early */
  guint64 first_damaged;  /* the offset of the first of them */
  gboolean is_unfinished; /* the last chunk was still being written */
  EmberDamage damage;     /* why the walk ended early */
} EmberJfrFile;

/* Called from any thread, but for one chunk at a time. */
typedef void (*EmberJfrChunkFunc) (EmberJfrChunk *chunk, const EmberJfrRecords *records, gpointer user_data);

/* Calls @func for each chunk that can be read. */
EmberJfrFile ember_jfr_file_walk (EmberInput *input, EmberJfrChunkFunc func, gpointer user_data);
