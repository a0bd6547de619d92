/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the header of a recording says about it, for the summary. */

#pragma once

#include "ember-builder.h"
#include "ember-slice.h"

typedef enum
{
  EMBER_PERF_FACT_RECORDED,
  EMBER_PERF_FACT_HOST,
  EMBER_PERF_FACT_KERNEL,
  EMBER_PERF_FACT_VERSION,
  EMBER_PERF_FACT_PROCESSOR,
  EMBER_PERF_FACT_COMMAND,
  EMBER_PERF_N_FACTS
} EmberPerfFact;

void ember_perf_add_fact (EmberBuilder *builder, EmberPerfFact fact, EmberSlice value);
