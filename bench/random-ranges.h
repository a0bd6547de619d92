/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ember-analyzer.h"

/* Times a query on seeded random ranges, and prints that series. No range comes twice, so the cache answers
 * none. */
void bench_time_ranges (const char *name, EmberAnalyzer *analyzer, const EmberQuery *asked, guint n_ranges);
