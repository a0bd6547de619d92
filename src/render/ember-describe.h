/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a tooltip and a screen reader say about a box. Each appends plain translated text: the name on the
 * first line, then a fact on each line. */

#pragma once

#include "ember-call-details.h"
#include "ember-flame.h"
#include "ember-time-index.h"

/* A longer name is cut. */
#define EMBER_DESCRIBE_MAX_NAME_BYTES 1000

/* Of the narrow children of @node, unless @remainder is NULL. @memo may be NULL. */
void ember_describe_flame_box (GString *text, const EmberFlame *flame, guint32 node,
                               const EmberRemainder *remainder, GHashTable *memo);

/* Most boxes of a sampled graph have the same figures as some other. A memo keeps their words, for one
 * graph. */
GHashTable *ember_describe_new_memo (void);

/* @box should have its exact ends, unless it stands for many calls. */
void ember_describe_chart_box (GString *text, const EmberTimeIndex *time_index, const EmberBox *box);

void ember_describe_marker (GString *text, const EmberProfile *profile, const EmberMarker *marker);

/* One sentence: how long it was, and who ended it when. */
char *ember_describe_wait (const EmberProfile *profile, const EmberWait *wait);

/* "−2.11 s (−89%)" */
char *ember_describe_change (const EmberScaling *scaling, const EmberChange *change);

/* "2.37 s → 258 ms" */
char *ember_describe_sides (const EmberScaling *scaling, const EmberChange *change);

/* "12 narrow frames" */
char *ember_describe_count_of_narrow (guint32 count);

/* "worker (4130)" */
char *ember_describe_thread (const EmberThread *thread);
