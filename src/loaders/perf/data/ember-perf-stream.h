/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of one file, with those that `perf record -z` compressed unpacked in their place. */

#pragma once

#include "ember-cursor.h"
#include "ember-damage.h"
#include "ember-input.h"

/* perf's own types of record, beside the kernel's of <linux/perf_event.h>. */
typedef enum
{
  EMBER_PERF_TYPE_DEFERRED_CHAIN = 22, /* the kernel's, but newer than some of its headers */
  EMBER_PERF_TYPE_ATTR = 64,
  EMBER_PERF_TYPE_TRACING = 66,
  EMBER_PERF_TYPE_BUILD_ID = 67,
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
  EmberCursor body; /* of tracing data, what follows the record. Valid until the next is read */
} EmberPerfRawRecord;

typedef struct _EmberPerfStream EmberPerfStream;

/* For the records from @offset to @end, which is G_MAXUINT64 for the end of @input. */
EmberPerfStream *ember_perf_stream_new (EmberInput *input, guint64 offset, guint64 end);
void ember_perf_stream_free (EmberPerfStream *self);

gboolean ember_perf_stream_read (EmberPerfStream *self, EmberPerfRawRecord *record);

/* Why reading has ended, and after how many bytes. */
EmberDamage ember_perf_stream_get_damage (const EmberPerfStream *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPerfStream, ember_perf_stream_free)
