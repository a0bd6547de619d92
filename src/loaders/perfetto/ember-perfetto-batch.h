/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Half the work of reading a packet is to find its fields, which needs nothing from the packets before it. So
 * one worker does that for a batch of packets while another interprets the batch before. */

#pragma once

#include "ember-perfetto-bundles.h"
#include "ember-perfetto-packets.h"

enum
{
  EMBER_TRACK_EVENT_TYPE = 9,
  EMBER_TRACK_EVENT_NAME_ID = 10,
  EMBER_TRACK_EVENT_TRACK = 11,
  EMBER_TRACK_EVENT_EXTRA_VALUES = 12,

  EMBER_TYPE_BEGIN = 1,
  EMBER_TYPE_END = 2,
  EMBER_TYPE_INSTANT = 3,
  EMBER_TYPE_COUNTER = 4,

  EMBER_FLAG_STATE_CLEARED = 1,
  EMBER_FLAG_NEEDS_STATE = 2,
};

/* A track event, with the fields that nearly all have. */
typedef struct
{
  EmberProtobufOutline fields;
  guint64 type;
  guint64 name_id;
  guint64 track;
} EmberPerfettoTrackEvent;

typedef struct
{
  EmberProtobufOutline fields;
  guint64 time;
  guint32 sequence;
  guint32 clock;
  guint32 first_bundle; /* in the batch, if it has any and no track event */
  guint8 flags;
  guint8 is_event_malformed;
  guint8 is_bare_call; /* it has only a time, and a begin or an end with at most a name and one extra value */
  EmberPerfettoTrackEvent event; /* if it has one */
} EmberPerfettoPacket;

typedef struct
{
  const EmberPerfettoPacket *packets;
  gsize n_packets;
  EmberPerfettoBundles bundles;
} EmberPerfettoBatch;

typedef void (*EmberPerfettoBatchFunc) (const EmberPerfettoBatch *batch, gpointer user_data);

/* Calls @func for all batches in order, one at a time, but not always in the same thread. */
void ember_perfetto_read_batches (EmberPerfettoPackets *packets, EmberPerfettoBatchFunc func,
                                  gpointer user_data);
