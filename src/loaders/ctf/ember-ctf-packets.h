/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A look at the packets of a trace's streams before they are decoded. libbabeltrace2 refuses a whole trace
 * if one stream ends inside a packet, as it does after a crash or on a full disk. */

#pragma once

#include "ember-builder.h"
#include "ember-input.h"
#include "ember-scratch.h"

typedef struct
{
  guint64 n_bytes;
  guint n_streams;
  guint64 n_packets; /* a stream that LTTng did not write counts as one */

  /*< private >*/
  EmberScratch *scratch;
  guint n_copies;
  GPtrArray *named; /* EmberInput: the files that the decoder opens again by their paths; or NULL */
} EmberCtfPackets;

/* Counts the packets of @trace, and returns the path of the folder to decode. If a stream is cut short, that
 * is a mended copy, which lasts until @self is cleared. */
char *ember_ctf_packets_check (EmberCtfPackets *self, EmberBuilder *builder, EmberInput *trace,
                               GError **error);

/* After decoding: fails if the decoder may have read other files than those that were checked. */
gboolean ember_ctf_packets_check_paths (EmberCtfPackets *self, GError **error);

void ember_ctf_packets_clear (EmberCtfPackets *self);
