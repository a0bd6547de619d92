/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The containers that Erlang's tracers write, each as a run of terms, oldest first. */

#pragma once

#include "ember-cursor.h"
#include "ember-reader.h"

typedef enum
{
  EMBER_ERLANG_NO_CONTAINER,
  EMBER_ERLANG_DBG,              /* the trace port of dbg and fprof */
  EMBER_ERLANG_LOOKING_GLASS,    /* with its LZ4 already unpacked */
  EMBER_ERLANG_LOOKING_GLASS_16, /* the same with 16-bit lengths */
  EMBER_ERLANG_ETPF,
} EmberErlangContainer;

typedef enum
{
  EMBER_ERLANG_RECORD_TERM,
  EMBER_ERLANG_RECORD_DROP,
  EMBER_ERLANG_RECORD_SKIPPED, /* damage, which whole records follow */
  EMBER_ERLANG_RECORD_END,     /* this and the following are last */
  EMBER_ERLANG_RECORD_CUT_SHORT,
  EMBER_ERLANG_RECORD_DAMAGED,
} EmberErlangRecordKind;

typedef struct
{
  EmberCursor term; /* after its version byte; valid until the next record */
  guint32 n_dropped;
  guint64 offset; /* of the record, or of the chunk that holds it */
} EmberErlangRecord;

typedef struct _EmberErlangRecords EmberErlangRecords;

EmberErlangContainer ember_erlang_container_detect (EmberSlice head);
const char *ember_erlang_container_get_name (EmberErlangContainer container);

/* Takes @reader. */
EmberErlangRecords *ember_erlang_records_new (EmberErlangContainer container, EmberReader *reader,
                                              EmberJob *job);
void ember_erlang_records_free (EmberErlangRecords *self);
EmberErlangRecordKind ember_erlang_records_next (EmberErlangRecords *self, EmberErlangRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberErlangRecords, ember_erlang_records_free)
