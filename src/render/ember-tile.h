/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One box of a graph or a chart, as it is drawn. */

#pragma once

#include "ember-canvas.h"

/* Only a tile at least this wide can show its note, so others need not make one. */
#define EMBER_TILE_MIN_NOTE_PX 140

typedef enum
{
  EMBER_BORDER_NONE,
  EMBER_BORDER_MARKED, /* another frame of the selected function */
  EMBER_BORDER_SELECTED,
} EmberBorder;

/* A part of a row that has the colour of a state. */
typedef struct
{
  double start_px;
  double end_px;
  EmberState state;
} EmberStretch;

typedef struct
{
  EmberGroup group;
  double y;
  EmberColor color;
  const EmberStretch *stretches; /* from left to right; those beyond the tile are ignored */
  guint n_stretches;
  gboolean shows_states_as_strip; /* along its lower edge, instead of over its whole height */
  double matched_share;           /* of the width: how much of what it stands for a search matches */
  const char *label;              /* may be NULL */
  const char *note;               /* at the right end, if there is room; may be NULL */
  EmberBorder border;
  gboolean is_borrowed;   /* from another thread: it is pale, with a line along its lower edge */
  gboolean is_open_ended; /* its right end fades out */
  gboolean is_split;      /* by a label, whose value is what tells it from its neighbors */
} EmberTile;

/* What is left of a width, or a height, beside the gap to the next tile. */
double ember_tile_get_body_size (double size_px);

void ember_tile_draw (const EmberTile *self, EmberCanvas *canvas);
