/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the text of an event says: "[PMU/]EVENT[,TERM…][/MODIFIERS]", "EVENT/TERM…/" or "EVENT[:MODIFIERS]".
 */

#pragma once

#include "ember-slice.h"

typedef struct
{
  EmberSlice name; /* "cycles" for "cpu_core/cycles/P" */
  EmberSlice pmu;  /* the unit that counts it, such as one kind of core; may be empty */
  guint levels;    /* a bit each for user code, the kernel and the hypervisor, if it counts there */
} EmberPerfEventName;

/* The result borrows from @text. */
EmberPerfEventName ember_perf_event_name_parse (EmberSlice text);

/* What becomes of a tracepoint's samples, beside their weight. */
typedef enum
{
  EMBER_PERF_ROLE_NONE,
  EMBER_PERF_ROLE_MARKER,
  EMBER_PERF_ROLE_WAKEUP,
} EmberPerfRole;

/* @name is without decorations. The scheduler's own events make no markers. */
EmberPerfRole ember_perf_tracepoint_get_role (EmberSlice name);
