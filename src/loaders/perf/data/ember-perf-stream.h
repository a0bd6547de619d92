/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of one file, with those that `perf record -z` compressed unpacked in their place. */

#pragma once

#include "ember-cursor.h"
#include "ember-damage.h"
#include "ember-input.h"
#include "ember-perf-batch.h"

/* perf's own types of record, beside the kernel's of <linux/perf_event.h>. */
typedef enum
{
  EMBER_PERF_TYPE_DEFERRED_CHAIN = 22, /* the kernel's, but newer than some of its headers */
  EMBER_PERF_TYPE_ATTR = 64,
  EMBER_PERF_TYPE_TRACING = 66,
  EMBER_PERF_TYPE_BUILD_ID = 67,
  EMBER_PERF_TYPE_ROUND_END = 68,
  EMBER_PERF_TYPE_HARDWARE_TRACE_INFO = 70,
  EMBER_PERF_TYPE_HARDWARE_TRACE = 71,
  EMBER_PERF_TYPE_EVENT_UPDATE = 78,
  EMBER_PERF_TYPE_FEATURE = 80,
  EMBER_PERF_TYPE_COMPRESSED = 81,
  EMBER_PERF_TYPE_COMPRESSED_WITH_SIZE = 83,
} EmberPerfType;

typedef struct
{
  guint32 type;
  guint16 misc;
  EmberCursor body; /* of tracing data, what follows the record. */
} EmberPerfRawRecord;

/* About a megabyte of records, in the file's order. */
typedef struct
{
  GArray *records; /* EmberPerfRawRecord */

  /*< private >*/
  guint8 *bytes;
  guint8 *tracing_data;
} EmberPerfBlock;

EmberPerfBlock *ember_perf_block_new (void);
void ember_perf_block_free (EmberPerfBlock *self);

/* Another thread wrote the block, so this also asks the processor for a record that will soon be needed. */
static inline const EmberPerfRawRecord *
ember_perf_block_get (const EmberPerfBlock *self, guint index)
{
  const EmberPerfRawRecord *record = &g_array_index (self->records, EmberPerfRawRecord, index);

  if (index + EMBER_PERF_PREFETCH_DISTANCE < self->records->len)
    {
      __builtin_prefetch (record[EMBER_PERF_PREFETCH_DISTANCE].body.next);
      __builtin_prefetch (record[EMBER_PERF_PREFETCH_DISTANCE].body.next + 64);
    }

  return record;
}

typedef struct _EmberPerfStream EmberPerfStream;

/* For the records from @offset to @end, which is G_MAXUINT64 for the end of @input. */
EmberPerfStream *ember_perf_stream_new (EmberInput *input, guint64 offset, guint64 end);
void ember_perf_stream_free (EmberPerfStream *self);

/* Fills a new @block. FALSE if no records follow these. */
gboolean ember_perf_stream_read (EmberPerfStream *self, EmberPerfBlock *block);

/* Why reading has ended, and after how many bytes. */
EmberDamage ember_perf_stream_get_damage (const EmberPerfStream *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfBlock, ember_perf_block_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfStream, ember_perf_stream_free)
