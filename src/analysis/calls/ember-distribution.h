/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ranks and bins of many durations. */

#pragma once

#include "ember-calls.h"

/* The value that would stand at @rank, from 0, if they were sorted. Reorders @values so that none before it
 * is greater and none after it less. */
gint64 ember_distribution_select (gint64 *values, gsize n_values, gsize rank);

/* Fills up to EMBER_CALLS_MAX_BINS @bins over @span, which holds all values, and returns how many. */
guint ember_distribution_count (const gint64 *values, gsize n_values, EmberBand span, EmberBin *bins);
