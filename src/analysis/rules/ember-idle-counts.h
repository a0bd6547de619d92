/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Idle time in a profile that has no stacks. The rules are tried on the paths of its estimated graph, and
 * what is idle there is taken out of the totals of a second profile. */

#pragma once

#include "ember-job.h"
#include "ember-query.h"

/* A text that tells all that the result depends on. NULL if there is nothing to do. */
char *ember_idle_counts_dup_key (const EmberProfile *profile, const EmberQuery *query);

/* @profile itself if nothing is idle. NULL if the job fails. */
EmberProfile *ember_idle_counts_drop (EmberProfile *profile, const EmberQuery *query, EmberJob *job);

/* How much was dropped from such a profile; 0 for any other. */
gint64 ember_idle_counts_get_dropped (const EmberProfile *profile, guint32 metric);
