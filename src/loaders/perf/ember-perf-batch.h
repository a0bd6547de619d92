/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the readers of text and of perf.data both reduce a recording to, before it becomes a profile. */

#pragma once

#include "ember-perf-stack.h"

/* For a time or a period that the recording does not give. */
#define EMBER_PERF_ABSENT (-1)

/* In records. */
#define EMBER_PERF_PREFETCH_DISTANCE 8

typedef enum
{
  EMBER_PERF_SAMPLE,
  EMBER_PERF_SWITCH_IN,
  EMBER_PERF_SWITCH_OUT,
  EMBER_PERF_PREEMPTED, /* switched out, though it could have run on */
  EMBER_PERF_LOST,
  EMBER_PERF_OTHER_RECORD,
} EmberPerfKind;

/* How a sample got its callers. */
typedef enum
{
  EMBER_PERF_CHAIN_NONE,  /* it has only the place where it was taken */
  EMBER_PERF_CHAIN_GIVEN, /* so only its frames tell whether it is whole */
  EMBER_PERF_CHAIN_UNWOUND,
  EMBER_PERF_CHAIN_OUT_OF_DUMP,
  EMBER_PERF_CHAIN_STUCK,
} EmberPerfChain;

typedef struct
{
  gint64 time_ns;
  gint64 period;
  gint32 pid;
  gint32 tid;
  EmberStringId comm;
  EmberStringId event;
  guint32 stack;      /* an index of `stacks` */
  guint32 tracepoint; /* an index of `tracepoints`, plus 1; or 0 */
  guint16 kind;       /* EmberPerfKind */
  guint16 chain;      /* EmberPerfChain */
} EmberPerfRecord;

typedef enum
{
  EMBER_PERF_CONTEXT_UNKNOWN,
  EMBER_PERF_CONTEXT_THREAD,
  EMBER_PERF_CONTEXT_INTERRUPT,
} EmberPerfContext;

/* The data of a sample whose event is a marker or a wakeup. */
typedef struct
{
  const EmberLabels *labels;
  gint32 woken_tid;
  EmberPerfContext context;
} EmberPerfTracepoint;

typedef struct
{
  GArray *records; /* samples and switches */
  GArray *tracepoints;
  GArray *stacks; /* EmberPerfStack; the first is the empty one */
  EmberStrings *comms;
  EmberStrings *events;             /* as perf spells them */
  guint64 n_lost_records;           /* by PERF_RECORD_LOST */
  guint64 n_lost_samples;           /* by PERF_RECORD_LOST_SAMPLES, which can repeat the former */
  gboolean lacked_switch_privilege; /* samples of context switches were asked for, in user code only */
} EmberPerfBatch;

void ember_perf_batch_init (EmberPerfBatch *self);
void ember_perf_batch_clear (EmberPerfBatch *self);

/* Returns the value for EmberPerfRecord.tracepoint. */
guint32 ember_perf_batch_add_tracepoint (EmberPerfBatch *self, const EmberPerfTracepoint *tracepoint);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberPerfBatch, ember_perf_batch_clear)
