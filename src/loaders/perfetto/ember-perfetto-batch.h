/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Half the work of reading a packet is to find its fields, which needs nothing from the packets before it. So
 * one worker does that for a batch of packets while another interprets the batch before. */

#pragma once

#include <stdbool.h>

#include "ember-perfetto-bundles.h"
#include "ember-perfetto-packets.h"

enum
{
  EMBER_TRACK_EVENT_TYPE = 9,
  EMBER_TRACK_EVENT_NAME_ID = 10,
  EMBER_TRACK_EVENT_TRACK = 11,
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
  bool clears_state;
  bool needs_state;
  bool follows_loss;
  bool is_event_malformed;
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
