/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a trace message into an event. */

#pragma once

#include "ember-erlang-names.h"
#include "ember-erlang-records.h"

typedef enum
{
  EMBER_ERLANG_CALL, /* with nothing said about its caller */
  EMBER_ERLANG_CALL_FROM,
  EMBER_ERLANG_CALL_WITH_DUMP,
  EMBER_ERLANG_RETURN_TO,
  EMBER_ERLANG_RETURN_FROM, /* also by an exception */
  EMBER_ERLANG_EXIT,
  EMBER_ERLANG_OUT,
  EMBER_ERLANG_IN,
  EMBER_ERLANG_GC_START,
  EMBER_ERLANG_GC_END,
  EMBER_ERLANG_SEND, /* this and the next say nothing about stacks */
  EMBER_ERLANG_RECEIVE,
  EMBER_ERLANG_GAP, /* events were dropped here; it has no time */
  EMBER_ERLANG_N_KINDS
} EmberErlangKind;

typedef struct
{
  gint64 time_ns;
  EmberErlangFunction function;
  guint32 callers : 27;  /* EmberErlangCallers: the whole dump, or the one caller; 0 for "undefined" */
  guint32 kind : 4;      /* EmberErlangKind */
  guint32 is_nested : 1; /* the frames beneath the one that it opens run again later */
} EmberErlangEvent;

G_STATIC_ASSERT (EMBER_MAX_STACKS < 1U << 27);

typedef enum
{
  EMBER_ERLANG_MESSAGE_EVENT,
  EMBER_ERLANG_MESSAGE_REGISTER, /* the argument is the process's new name */
  EMBER_ERLANG_MESSAGE_DROP,
  EMBER_ERLANG_MESSAGE_UNTIMED,
  EMBER_ERLANG_MESSAGE_OTHER,
  EMBER_ERLANG_MESSAGE_MALFORMED,
} EmberErlangMessageKind;

typedef struct
{
  EmberErlangEvent event;
  EmberSlice process; /* the pid as a term, inside the record */
  EmberSlice tag;
  EmberCursor argument; /* such as the message that is sent; its receiver follows */
  guint32 n_dropped;
} EmberErlangMessage;

EmberErlangMessageKind ember_erlang_message_decode (EmberErlangNames *names, EmberErlangContainer container,
                                                    EmberCursor term, EmberErlangMessage *message);
