/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the sums of a callgrind file into the profile's counts. */

#pragma once

#include "ember-callgrind-costs.h"

/* @names has those of the functions. Files and modules are strings of @builder. */
void ember_callgrind_write_counts (const EmberCallgrindCosts *costs, const EmberStrings *names,
                                   const EmberCallgrindHeader *header, EmberBuilder *builder);

/* The sum of all own costs. */
gint64 ember_callgrind_sum_event (const EmberCallgrindCosts *costs, guint event);
