/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The metrics that calls have, by what a trace knows of their time. */

#pragma once

#include "ember-call-writer.h"

typedef enum
{
  EMBER_TIMING_WALL,
  EMBER_TIMING_SCHEDULED,  /* and the writer is told the thread's states */
  EMBER_TIMING_DUAL,       /* and it is told the CPU time used; the rest of the time is off the CPU */
  EMBER_TIMING_THREAD_CPU, /* its times are the thread's CPU time, so there is no timeline */
} EmberTiming;

/* Adds "wall", "cpu" or both to @builder, and measures @writer in them. */
void ember_timing_apply (EmberTiming self, EmberBuilder *builder, EmberCallWriter *writer);
