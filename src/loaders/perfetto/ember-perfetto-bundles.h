/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Unpacks bundles of ftrace events, each of one CPU, into plain values. It knows nothing of other packets. */

#pragma once

#include "ember-buffer.h"
#include "ember-job.h"
#include "ember-protobuf.h"

/* The comments name `number`, `other` and `text`. */
typedef enum
{
  EMBER_FTRACE_BEGIN,          /* of an atrace call: the writer's tid; its pid; the name */
  EMBER_FTRACE_END,            /* the writer's tid */
  EMBER_FTRACE_PRINT,          /* the writer's tid; -; whatever else it wrote */
  EMBER_FTRACE_SWITCH,         /* the tid that leaves; the tid that comes; its name */
  EMBER_FTRACE_WAKEUP,         /* the waker's tid; the tid that it wakes */
  EMBER_FTRACE_COMPACT_SWITCH, /* which name, or EMBER_FTRACE_NO_NAME; the tid that comes */
  EMBER_FTRACE_COMPACT_WAKEUP, /* -; the tid that is woken */
  EMBER_FTRACE_REASON,         /* the tid that is blocked; the id of the function that it waits in */
  EMBER_FTRACE_IO_REASON,      /* likewise */
  EMBER_FTRACE_FREQUENCY,      /* the CPU; kHz */
  EMBER_FTRACE_UNREAD,
  EMBER_FTRACE_MALFORMED,
  EMBER_FTRACE_NAME, /* no event, but a name for the compact switches after it: which; -; the name */
} EmberFtraceKind;

#define EMBER_FTRACE_NO_NAME G_MAXUINT32

/* Only the fields that its kind has are set. */
typedef struct
{
  guint64 time; /* on the bundle's clock */
  guint32 number;
  guint32 other;
  const char *text;
  guint32 text_length;
  guint8 kind;
  guint8 switch_kind;     /* an EmberKernelEventKind */
  guint8 is_in_interrupt; /* the waker */
} EmberFtraceEvent;

typedef struct
{
  gboolean is_malformed; /* the rest then means nothing */
  guint32 cpu;
  guint32 clock_kind;
  gboolean has_boot_time; /* `time` and `boot_time` are one instant on two clocks */
  guint64 time;
  guint64 boot_time;
  gboolean has_lost_events;
  gboolean tells_interrupts; /* its wakeups say whether they were made in one */
  gsize first_event;
  gsize n_events;
} EmberFtraceBundle;

typedef struct
{
  GArray *bundles;    /* EmberFtraceBundle */
  EmberBuffer events; /* EmberFtraceEvent */

  /*< private >*/
  gsize n_events;
  EmberJob *job;
  EmberFtraceEvent discarded; /* takes the events once the job has failed */
} EmberPerfettoBundles;

void ember_perfetto_bundles_init (EmberPerfettoBundles *self, EmberJob *job);
void ember_perfetto_bundles_clear (EmberPerfettoBundles *self);
void ember_perfetto_bundles_empty (EmberPerfettoBundles *self);

/* The texts of its events point into @bytes. */
void ember_perfetto_bundles_add (EmberPerfettoBundles *self, EmberSlice bytes);
