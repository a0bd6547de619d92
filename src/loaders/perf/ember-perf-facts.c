/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-perf-facts.h"

#include <glib/gi18n.h>

void
ember_perf_add_fact (EmberBuilder *builder, EmberPerfFact fact, EmberSlice value)
{
  static const struct
  {
    const char *id;
    const char *label;
  } facts[EMBER_PERF_N_FACTS] = {
    [EMBER_PERF_FACT_RECORDED] = { "recorded", N_ ("Recorded") },
    [EMBER_PERF_FACT_HOST] = { "host", N_ ("Host") },
    [EMBER_PERF_FACT_KERNEL] = { "kernel", N_ ("Kernel") },
    [EMBER_PERF_FACT_VERSION] = { "perf_version", N_ ("perf version") },
    [EMBER_PERF_FACT_PROCESSOR] = { "processor", N_ ("Processor") },
    [EMBER_PERF_FACT_COMMAND] = { "command", N_ ("Command") },
  };

  ember_builder_add_fact (builder, facts[fact].id, _ (facts[fact].label), "%.*s", (int) value.length,
                          value.text);
}
