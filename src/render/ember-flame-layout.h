/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the boxes of a flame graph lie. A row is a depth; row 0 is the root.
 *
 * Children that are too narrow are not sorted, and nothing below them is visited: one box at the end stands
 * for them all. So the cost follows the boxes, not the nodes. Rows are laid out on demand. */

#pragma once

#include "ember-search.h"
#include "ember-step.h"
#include "ember-view-options.h"

typedef struct
{
  double x;
  double width;
  guint32 node;      /* for narrow frames, their parent */
  guint32 remainder; /* EMBER_NONE, unless the box stands for narrow frames */
} EmberFlameBox;

/* The children of a node that are too narrow to draw. */
typedef struct
{
  guint32 count;
  EmberWeight total;
} EmberRemainder;

typedef struct _EmberFlameLayout EmberFlameLayout;

/* @zoom and its ancestors fill the width. */
EmberFlameLayout *ember_flame_layout_new (EmberCallgraph *graph, guint32 zoom, EmberOrder order,
                                          double width_px, double min_box_px);
void ember_flame_layout_free (EmberFlameLayout *self);
guint32 ember_flame_layout_get_zoom (const EmberFlameLayout *self);

/* Lays out rows until there are @max_rows of them or @max_boxes. Returns whether that was all. */
gboolean ember_flame_layout_extend (EmberFlameLayout *self, guint32 max_rows, guint max_boxes);

/* Exact once all is laid out; until then, the most that there can be. */
guint32 ember_flame_layout_get_n_rows (const EmberFlameLayout *self);

/* These lay out what they need. Boxes are lent until more is laid out. */

/* From left to right; none beyond the last row. */
const EmberFlameBox *ember_flame_layout_get_row (EmberFlameLayout *self, guint32 row, guint *n_boxes);

/* NULL if there is no box there, or none for that node. */
const EmberFlameBox *ember_flame_layout_hit (EmberFlameLayout *self, guint32 row, double x);
const EmberFlameBox *ember_flame_layout_find (EmberFlameLayout *self, guint32 node);

/* NULL for the box of a frame. */
const EmberRemainder *ember_flame_layout_get_remainder (const EmberFlameLayout *self,
                                                        const EmberFlameBox *box);

/* For a box of narrow frames: the share of it, from 0 to 1, that has a match in or above those frames. The
 * answer is kept until @matches changes. */
double ember_flame_layout_get_matched_share (EmberFlameLayout *self, const EmberFlameBox *box,
                                             EmberMatches *matches);

/* See ember-waiting.h. The layout keeps what it has worked out for this. */
double ember_flame_layout_get_waiting_share (EmberFlameLayout *self, guint32 node);

/* The drawn frame next to @node, or EMBER_NONE; of children, the widest. From a node that is not drawn, any
 * step leads to the nearest ancestor that is. */
guint32 ember_flame_layout_step (EmberFlameLayout *self, guint32 node, EmberStep step);

/* The frame at @x that is nearest to the root and clearly narrower than the zoomed one, or NULL. */
const EmberFlameBox *ember_flame_layout_find_narrower (EmberFlameLayout *self, double x);

/* The last row in which one frame has nearly all the width. The rows up to there tell little. */
guint32 ember_flame_layout_find_trunk_end (EmberFlameLayout *self);

/* The last row in which a function of the user's own has more than half the width; 0 if there is none. */
guint32 ember_flame_layout_find_main_own_row (EmberFlameLayout *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFlameLayout, ember_flame_layout_free)
