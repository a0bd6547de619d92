/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes perf.data. Every level writes the same records, so readers need not know the level. */

#pragma once

#include <linux/perf_event.h>

#include "ember-build-id.h"
#include "ember-perf-coverage.h"
#include "ember-record-file.h"
#include "ember-stack-copy.h"

#define EMBER_SAMPLE_PERIOD_NS EMBER_NS_PER_MS

/* The numbers are the events' ids in the file. */
typedef enum
{
  EMBER_EVENT_CLOCK = 1,
  EMBER_EVENT_SWITCH,
  EMBER_EVENT_SNAPSHOT, /* a switch of which only sp and ip are known */
} EmberEvent;

/* How a sample begins. The words of an EmberStackCopy follow. */
typedef struct
{
  struct perf_event_header header;
  guint64 id;
  guint64 ip;
  EmberTask task;
  gint64 time_ns;
  gint64 period;
} EmberSampleHead;

/* How every other record ends. */
typedef struct
{
  EmberTask task;
  gint64 time_ns;
  guint64 id;
} EmberTrailer;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;
  gboolean is_code;
  const char *path;
  EmberBuildId build_id;
} EmberRecordedMap;

typedef struct
{
  EmberRecordFile *file; /* borrowed */
  gsize stack_bytes;
  EmberPerfCoverage coverage;
} EmberDataWriter;

/* The event as the file describes it, at the level of the writer's coverage. */
struct perf_event_attr ember_data_writer_describe (const EmberDataWriter *self, EmberEvent event);

void ember_data_writer_begin (EmberDataWriter *self);

/* Without this, readers take the file for one that was cut short. */
void ember_data_writer_finish (EmberDataWriter *self, char **command);

/* A record of the kernel's that is no sample. */
void ember_data_writer_add_record (EmberDataWriter *self, const struct perf_event_header *record);

/* Time on the CPU. @stack is NULL if it is not known. */
void ember_data_writer_add_work (EmberDataWriter *self, EmberTask task, gint64 time_ns, gint64 period_ns,
                                 const EmberStackCopy *stack);

/* Where the thread was at its switch out at @out_ns. */
void ember_data_writer_add_switch_stack (EmberDataWriter *self, EmberTask task, gint64 out_ns,
                                         const EmberStackCopy *stack);

/* @misc is 0 for a switch in, or has PERF_RECORD_MISC_SWITCH_OUT. */
void ember_data_writer_add_switch (EmberDataWriter *self, EmberTask task, gint64 time_ns, guint16 misc);

/* Only for the coverage; the switches say the rest. */
void ember_data_writer_count_wait (EmberDataWriter *self, gint64 length_ns, gboolean has_stack);

void ember_data_writer_add_name (EmberDataWriter *self, EmberTask task, gint64 time_ns, const char *name,
                                 gboolean is_exec);

/* Process -1 is the kernel. */
void ember_data_writer_add_mapping (EmberDataWriter *self, EmberTask task, gint64 time_ns,
                                    const EmberRecordedMap *mapping);
