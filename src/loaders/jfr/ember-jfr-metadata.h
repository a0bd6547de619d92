/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The types that a chunk describes. Their ids, and the order and presence of their fields, differ between
 * writers, so those that matter are recognised by name here. */

#pragma once

#include "ember-cursor.h"
#include "ember-job.h"

typedef enum
{
  EMBER_JFR_EXECUTION_SAMPLE,
  EMBER_JFR_CPU_TIME_SAMPLE,
  EMBER_JFR_WALL_CLOCK_SAMPLE,
  EMBER_JFR_NATIVE_SAMPLE,
  EMBER_JFR_ALLOCATION_SAMPLE,
  EMBER_JFR_NATIVE_ALLOCATION,
  EMBER_JFR_TLAB_ALLOCATION, /* in a new thread-local buffer, or outside of one */
  EMBER_JFR_WAIT,
  EMBER_JFR_COLLECTION, /* or one of its pauses */
  EMBER_JFR_CPU_LOAD,
  EMBER_JFR_HEAP_SUMMARY,
  EMBER_JFR_SETTING,
  EMBER_JFR_JVM_INFORMATION,
  EMBER_JFR_SAMPLES_LOST,
  EMBER_JFR_DATA_LOSS,
  EMBER_JFR_OTHER_EVENT,
} EmberJfrEventKind;

#define EMBER_JFR_LAST_SAMPLE_KIND EMBER_JFR_TLAB_ALLOCATION

typedef enum
{
  EMBER_JFR_OTHER_FIELD,
  EMBER_JFR_START_TIME,
  EMBER_JFR_DURATION,
  EMBER_JFR_EVENT_THREAD,
  EMBER_JFR_SAMPLED_THREAD,
  EMBER_JFR_STACK_TRACE,
  EMBER_JFR_STATE,
  EMBER_JFR_SAMPLES,
  EMBER_JFR_SAMPLING_PERIOD,
  EMBER_JFR_LOST_SAMPLES,
  EMBER_JFR_AMOUNT,
  EMBER_JFR_WEIGHT,
  EMBER_JFR_TLAB_SIZE,
  EMBER_JFR_ALLOCATION_SIZE,
  EMBER_JFR_CLASS, /* of what was allocated or waited for */
  EMBER_JFR_PREVIOUS_OWNER,
  EMBER_JFR_NOTIFIER,
  EMBER_JFR_PATH,
  EMBER_JFR_HOST,
  EMBER_JFR_PORT,
  EMBER_JFR_GC_ID,
  EMBER_JFR_CAUSE,
  EMBER_JFR_JVM_USER,
  EMBER_JFR_JVM_SYSTEM,
  EMBER_JFR_MACHINE_TOTAL,
  EMBER_JFR_HEAP_USED,
  EMBER_JFR_HEAP_SPACE,
  EMBER_JFR_COMMITTED_SIZE,
  EMBER_JFR_ID,
  EMBER_JFR_NAME,
  EMBER_JFR_VALUE,
  EMBER_JFR_JVM_VERSION,
  EMBER_JFR_JAVA_ARGUMENTS,
  EMBER_JFR_PID,
  EMBER_JFR_OS_NAME,
  EMBER_JFR_OS_THREAD_ID,
  EMBER_JFR_JAVA_NAME,
  EMBER_JFR_JAVA_THREAD_ID,
  EMBER_JFR_TRUNCATED,
  EMBER_JFR_FRAMES,
  EMBER_JFR_METHOD,
  EMBER_JFR_LINE_NUMBER,
  EMBER_JFR_TYPE,
  EMBER_JFR_DESCRIPTOR,
  EMBER_JFR_N_FIELD_NAMES
} EmberJfrFieldName;

typedef enum
{
  EMBER_JFR_ENCODING_OBJECT, /* its fields in order */
  EMBER_JFR_ENCODING_INTEGER,
  EMBER_JFR_ENCODING_BYTE,
  EMBER_JFR_ENCODING_FLOAT,
  EMBER_JFR_ENCODING_DOUBLE,
  EMBER_JFR_ENCODING_STRING,
} EmberJfrEncoding;

typedef struct _EmberJfrType EmberJfrType;

typedef struct
{
  const EmberJfrType *type; /* one that the chunk does not describe is an object without fields */
  guint64 type_id;
  EmberJfrFieldName name;
  EmberJfrEncoding encoding; /* that of its type, unless it is pooled */
  gboolean is_pooled;        /* it holds a key of its type's pool */
  gboolean is_array;
} EmberJfrField;

struct _EmberJfrType
{
  const char *name; /* without "jdk." */
  guint32 index;    /* dense, from 1; 0 for one that is not described */
  EmberJfrEventKind kind;
  EmberJfrEncoding encoding;
  const EmberJfrField *fields;
  guint n_fields;
  guint64 names;              /* a bit for the name of each field */
  gboolean has_only_integers; /* it is an object of one or more integers or keys, and nothing else */
};

typedef struct _EmberJfrMetadata EmberJfrMetadata;

/* @record is what follows the size and the type id. NULL if it is malformed. */
EmberJfrMetadata *ember_jfr_metadata_new (EmberCursor record, EmberJob *job);
void ember_jfr_metadata_free (EmberJfrMetadata *self);

/* All indexes are below it. */
guint32 ember_jfr_metadata_count_types (const EmberJfrMetadata *self);

/* Never NULL. */
const EmberJfrType *ember_jfr_metadata_find (const EmberJfrMetadata *self, guint64 id);
