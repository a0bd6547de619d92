/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All of a speedscope file but its samples and events. Those mean nothing without their unit and the table of
 * frames, which may come after them, so a first pass fetches these and a second streams the rest. */

#pragma once

#include "ember-json-document.h"

/* Weights that are not times keep so many decimals, if they have any. */
#define EMBER_SPEEDSCOPE_DECIMALS 6

typedef struct
{
  const char *id;
  const char *metric;
  EmberUnit unit;
  int shift; /* the power of ten that gives the metric's unit */
} EmberSpeedscopeUnit;

/* Any string may be NULL. */
typedef struct
{
  char *name;
  char *type; /* if the file has none, what the members suggest */
  char *unit;
  char *start_value;
  char *end_value;
  gboolean has_fractions;
} EmberSpeedscopeHeader;

typedef struct
{
  GArray *frames;  /* EmberFrameId */
  GArray *headers; /* EmberSpeedscopeHeader, one for each item of "profiles" */
  gboolean has_estimated_calls;
} EmberSpeedscopeTables;

/* Adds the frames to @builder. Fails only as ember_json_document_check() does. */
EmberSpeedscopeTables *ember_speedscope_tables_new (EmberInput *input, gboolean mends, EmberBuilder *builder,
                                                    GError **error);
void ember_speedscope_tables_free (EmberSpeedscopeTables *self);

/* NULL if @id is NULL or unknown. */
const EmberSpeedscopeUnit *ember_speedscope_find_unit (const char *id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSpeedscopeTables, ember_speedscope_tables_free)
