/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-rewrite.h"
#include "ember-rewriter.h"

#define EMBER_REWRITE_ROWS_PER_POLL ((gsize) 1 << 14)

EmberProfile *ember_split (EmberProfile *profile, const EmberQuery *query, EmberJob *job);
EmberProfile *ember_follow_waits (EmberProfile *profile, const EmberQuery *query, EmberJob *job);
EmberProfile *ember_keep_time (EmberProfile *profile, const EmberQuery *query, EmberJob *job);

/* Replaces @path, an array of EmberStackId, by @stack and its ancestors, the outermost first. */
void ember_rewrite_list_path (const EmberProfile *profile, EmberStackId stack, GArray *path);

/* Reports progress for a walk over rows that has come to @row. FALSE once the job has failed. */
static inline gboolean
ember_rewrite_poll (EmberJob *job, gsize row)
{
  if (G_LIKELY ((row + 1) % EMBER_REWRITE_ROWS_PER_POLL != 0))
    return TRUE;

  ember_job_advance (job, EMBER_REWRITE_ROWS_PER_POLL);
  return ember_job_poll (job);
}
