/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The wire format of protocol buffers, read in place. */

#pragma once

#include "ember-cursor.h"

typedef struct
{
  guint64 number;
  gboolean has_bytes;
  guint64 value;    /* unless it has bytes */
  EmberSlice bytes; /* of the value, if it is a varint: so one integer reads like a packed run of them */
} EmberProtobufField;

/* FALSE at the end of @message, or with `overrun` set where it is cut short or is no protobuf. */
gboolean ember_protobuf_read_field (EmberCursor *message, EmberProtobufField *field);

/* The last integer in @message with that number, or 0. */
guint64 ember_protobuf_get_integer (EmberSlice message, guint number);

/* Replaces @values, an array of guint64, with a repeated field. FALSE if @message is malformed. */
gboolean ember_protobuf_get_integers (EmberSlice message, guint number, GArray *values);
