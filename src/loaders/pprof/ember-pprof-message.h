/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The protobuf of a pprof profile (profile.proto). Its fields come in any order and refer to each other, so
 * they are first sorted by kind, and decoded when they are needed. Everything borrows from the file's
 * bytes. */

#pragma once

#include "ember-job.h"
#include "ember-protobuf.h"

typedef enum
{
  EMBER_PPROF_SAMPLE_TYPE = 1,
  EMBER_PPROF_SAMPLE,
  EMBER_PPROF_MAPPING,
  EMBER_PPROF_LOCATION,
  EMBER_PPROF_FUNCTION,
  EMBER_PPROF_STRING,
  EMBER_PPROF_DROP_FRAMES,
  EMBER_PPROF_KEEP_FRAMES,
  EMBER_PPROF_TIME_NS,
  EMBER_PPROF_DURATION_NS,
  EMBER_PPROF_PERIOD_TYPE,
  EMBER_PPROF_PERIOD,
  EMBER_PPROF_COMMENT,
  EMBER_PPROF_DEFAULT_SAMPLE_TYPE,
  EMBER_PPROF_N_FIELDS
} EmberPprofFieldNumber;

/* Whether @head, which may end anywhere, is the start of a profile. */
gboolean ember_pprof_recognize (EmberSlice head);

typedef struct
{
  GArray *fields[EMBER_PPROF_N_FIELDS]; /* of EmberSlice: the bytes of each occurrence */
  gsize n_read;                         /* less than the size if it is damaged or cut short there */
  guint n_odd_fields;                   /* optional ones of the wrong type, which are left out */
} EmberPprofMessage;

EmberPprofMessage *ember_pprof_message_new (EmberSlice bytes, EmberJob *job);
void ember_pprof_message_free (EmberPprofMessage *self);
guint ember_pprof_message_count (const EmberPprofMessage *self, EmberPprofFieldNumber number);

/* Empty if there is no such occurrence. */
EmberSlice ember_pprof_message_get (const EmberPprofMessage *self, EmberPprofFieldNumber number,
                                    guint64 index);
guint64 ember_pprof_message_get_integer (const EmberPprofMessage *self, EmberPprofFieldNumber number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPprofMessage, ember_pprof_message_free)
