/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Some parts of a query are answered by rewriting the profile once. The scan, the indexes and all views then
 * work on the new profile as on any other. */

#pragma once

#include "ember-job.h"
#include "ember-query.h"

/* The name of the frame on a wait that the thread of this name ends. And the reverse, which is NULL for any
 * other frame. */
char *ember_waker_frame_dup_name (const char *thread);
char *ember_waker_frame_dup_thread (const char *name);

/* In the order in which they apply, each to the profile of the one before. */
typedef enum
{
  EMBER_REWRITE_IDLE_COUNTS, /* only without stacks */
  EMBER_REWRITE_SPLIT,
  EMBER_REWRITE_FOLLOW_WAITS,
  EMBER_REWRITE_KEEP_TIME,    /* adds no names, so its graphs can be compared with those of the one before */
  EMBER_REWRITE_SHOW_SAMPLES, /* only for views over time: a thread that has samples in the metric loses its
                                 calls */
} EmberRewrite;

/* A text that tells all that the step depends on. NULL if the query does not need it. */
char *ember_rewrite_dup_key (EmberRewrite step, const EmberProfile *profile, const EmberQuery *query);

/* Reads all rows. NULL if the job fails. */
EmberProfile *ember_rewrite_run (EmberRewrite step, EmberProfile *profile, const EmberQuery *query,
                                 EmberJob *job);
