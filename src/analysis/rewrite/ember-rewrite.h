/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Some parts of a query are answered by rewriting the profile once. The scan, the indexes and all views then
 * work on the new profile as on any other. */

#pragma once

#include "ember-job.h"
#include "ember-query.h"

/* Around a thread's name, they make that of the frame on a wait that it ends. Scripts see it, so it is not
 * translated. */
#define EMBER_WAKER_PREFIX "[woken by "
#define EMBER_WAKER_SUFFIX "]"

/* In the order in which they apply, each to the profile of the one before. */
typedef enum
{
  EMBER_REWRITE_SPLIT,
  EMBER_REWRITE_FOLLOW_WAITS,
  EMBER_REWRITE_KEEP_TIME, /* adds no names, so its graphs can be compared with those of the one before */
  EMBER_N_REWRITES
} EmberRewrite;

/* A text that tells all that the step depends on. NULL if the query does not need it. */
char *ember_rewrite_dup_key (EmberRewrite step, const EmberProfile *profile, const EmberQuery *query);

/* Reads all rows. NULL if the job fails. */
EmberProfile *ember_rewrite_run (EmberRewrite step, EmberProfile *profile, const EmberQuery *query,
                                 EmberJob *job);
