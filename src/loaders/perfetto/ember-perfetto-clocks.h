/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Converts times to the clock of the trace. A snapshot reads several clocks at one instant, and so links
 * them; a time takes the shortest chain of links. Offsets change, so each link keeps all that it has had. */

#pragma once

#include "ember-limits.h"
#include "ember-protobuf.h"

enum
{
  EMBER_CLOCK_MONOTONIC = 3,
  EMBER_CLOCK_MONOTONIC_RAW = 5,
  EMBER_CLOCK_BOOTTIME = 6,
};

typedef struct _EmberPerfettoClocks EmberPerfettoClocks;
typedef struct _EmberPerfettoClock EmberPerfettoClock;

EmberPerfettoClocks *ember_perfetto_clocks_new (void);
void ember_perfetto_clocks_free (EmberPerfettoClocks *self);

/* Some ids mean another clock in each @sequence. */
EmberPerfettoClock *ember_perfetto_clocks_ensure (EmberPerfettoClocks *self, guint32 sequence, guint32 id);

/* Of an old kernel, whose ftrace has a clock of its own. @kind is that of a bundle. */
EmberPerfettoClock *ember_perfetto_clocks_ensure_ftrace (EmberPerfettoClocks *self, guint32 kind);

void ember_perfetto_clocks_add_snapshot (EmberPerfettoClocks *self, guint32 sequence, EmberSlice snapshot);

/* A snapshot of @clock and BOOTTIME. */
void ember_perfetto_clocks_link_to_boot (EmberPerfettoClocks *self, EmberPerfettoClock *clock,
                                         guint64 time_ns, guint64 boot_ns);

/* The trace's time for the @value that a packet gives, which advances an incremental clock. With no
 * clock, the value is that time already. */
gint64 ember_perfetto_clock_advance (EmberPerfettoClock *self, guint64 value);

/* The same for nanoseconds on the clock. With no chain they stay as they are. Sums wrap around. */
gint64 ember_perfetto_clock_convert (const EmberPerfettoClock *self, guint64 time_ns);
gboolean ember_perfetto_clock_has_chain (const EmberPerfettoClock *self);

/* For what has no time. */
#define EMBER_PERFETTO_NO_TIME G_MININT64

static inline gboolean
ember_perfetto_is_time (gint64 time_ns)
{
  return time_ns >= -EMBER_MAX_MAGNITUDE && time_ns <= EMBER_MAX_MAGNITUDE;
}
