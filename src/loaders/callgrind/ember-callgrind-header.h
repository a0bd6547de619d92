/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lines "key: value" of a callgrind file, which each of its parts may repeat. */

#pragma once

#include "ember-builder.h"
#include "ember-slice.h"

#define EMBER_CALLGRIND_MAX_POSITIONS 4

typedef enum
{
  EMBER_CALLGRIND_BY_OTHER,
  EMBER_CALLGRIND_BY_CALLGRIND,
  EMBER_CALLGRIND_BY_CACHEGRIND,
  EMBER_CALLGRIND_BY_XDEBUG_2,
  EMBER_CALLGRIND_BY_XDEBUG,
  EMBER_CALLGRIND_BY_EMBERLINE,
} EmberCallgrindCreator;

typedef struct
{
  EmberCallgrindCreator creator;
  GPtrArray *events; /* char *; NULL until they are named */
  guint n_positions;
  guint line_position; /* not below n_positions if there are no lines */
  gboolean is_in_bytes;
  gint64 summary; /* of the first event */
  guint n_commands;
} EmberCallgrindHeader;

/* How the costs of an event become weights. */
typedef struct
{
  guint32 metric;
  gint64 factor;
} EmberCallgrindMetric;

#define EMBER_CALLGRIND_HEADER_INIT                                                                          \
  {                                                                                                          \
    .n_positions = 1                                                                                         \
  }

/* FALSE if what follows could not be understood. The error does not say the line. */
gboolean ember_callgrind_header_read (EmberCallgrindHeader *self, EmberBuilder *builder, EmberSlice key,
                                      EmberSlice value, GError **error);
EmberCallgrindMetric ember_callgrind_header_add_metric (const EmberCallgrindHeader *self,
                                                        EmberBuilder *builder, guint event,
                                                        EmberMetricFlags flags);
void ember_callgrind_header_clear (EmberCallgrindHeader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberCallgrindHeader, ember_callgrind_header_clear)
