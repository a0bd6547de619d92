/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame.h"

#include "ember-describe.h"
#include "ember-frame-colors.h"
#include "ember-tile.h"
#include "ember-units.h"

#include <math.h>

/* A smaller change is drawn as none. */
#define MIN_RELATIVE_CHANGE 0.01

/* The largest change has the strongest colour, unless it is below this share of the whole. */
#define MIN_STRONG_SHARE 0.1

/* The palest change can still be told from none. */
#define MIN_STRENGTH 0.1

/* A frame that waits for more than this share of its time is drawn cool. */
#define MIN_WAITING_SHARE 0.8

typedef struct
{
  const EmberFlame *flame;
  EmberFlameLayout *layout;
  EmberCanvas *canvas;
  double x;
  GString *tooltip;
  GHashTable *memo;
  const EmberFrameColors *colors;
} Drawing;

/* From -1 to 1, by the absolute size of the change; 0 for one that is slight or within noise. */
static double
get_strength (const EmberComparison *comparison, const EmberChange *change)
{
  EmberChange whole = ember_comparison_get_change (comparison, EMBER_SIDE_AFTER, EMBER_ROOT_NODE, TRUE);
  long double size = fabsl (change->change);
  long double strongest =
      MAX (comparison->largest_change, MIN_STRONG_SHARE * MAX (fabsl (whole.before), fabsl (whole.after)));

  if (change->is_noise || size <= MIN_RELATIVE_CHANGE * MAX (fabsl (change->before), fabsl (change->after)))
    return 0;

  /* The square root keeps the middle sizes apart. */
  return copysign (MIN_STRENGTH + (1 - MIN_STRENGTH) * sqrt ((double) (size / strongest)),
                   (double) change->change);
}

static void
color_by_change (const EmberFlame *self, guint32 node, const EmberPalette *palette, EmberTile *tile)
{
  EmberChange change = ember_comparison_get_change (self->comparison, self->side, node, TRUE);
  double strength = get_strength (self->comparison, &change);

  tile->color = ember_palette_get_change_box (palette, strength);
  if (strength != 0)
    tile->group.mark = strength > 0 ? "▲ " : "▼ ";
}

/* The states in their own order, which puts warm before cool. */
static guint
split_by_state (const EmberWeight *total, const EmberGroup *group, EmberStretch *stretches)
{
  double width_px = ember_tile_get_body_size (group->width);
  double whole = 0;
  double x = group->x;
  guint count = 0;

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    whole += fabs ((double) total->by_state[state]);

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (total->by_state[state] != 0)
      {
        double end = x + width_px * fabs ((double) total->by_state[state]) / whole;

        stretches[count++] = (EmberStretch){ x, end, state };
        x = end;
      }

  return count;
}

static gboolean
is_frame (const EmberFlameBox *box)
{
  return box->remainder == EMBER_NONE && box->node != EMBER_ROOT_NODE;
}

static EmberEmphasis
get_emphasis (const Drawing *drawing, const EmberFlameBox *box)
{
  const EmberFlame *flame = drawing->flame;
  const EmberNode *node = &flame->graph->nodes[box->node];

  if (is_frame (box) && ember_matches_has (flame->matches, node->name_id))
    return EMBER_EMPHASIS_MATCH;

  if (node->depth < flame->graph->nodes[ember_flame_layout_get_zoom (drawing->layout)].depth)
    return EMBER_EMPHASIS_ANCESTOR;

  return flame->matches != NULL ? EMBER_EMPHASIS_MISS : EMBER_EMPHASIS_NONE;
}

static void
style_frame (const Drawing *drawing, guint32 id, EmberTile *tile)
{
  const EmberFlame *self = drawing->flame;
  const EmberFrameColors *colors = drawing->colors;
  const EmberPalette *palette = colors->palette;
  const EmberNode *node = &self->graph->nodes[id];

  tile->label = ember_callgraph_get_name (self->graph, id);
  if (node->depth > self->graph->group_depth && ember_by_names_functions (self->graph->query->by))
    tile->group.function = tile->label;

  if (self->comparison != NULL)
    color_by_change (self, id, palette, tile);
  else if (ember_callgraph_get_total (self->graph, id) < 0)
    {
      tile->color = palette->shrunk_box;
      tile->group.mark = "▼ ";
    }
  else if (id != EMBER_ROOT_NODE)
    tile->color = ember_flame_layout_get_waiting_share (drawing->layout, id) > MIN_WAITING_SHARE
                      ? ember_frame_colors_get_waiting (colors, node->frame, node->name_id)
                      : ember_frame_colors_get (colors, node->frame, node->name_id);

  tile->is_borrowed = self->graph->profile->frames[node->frame].is_borrowed;
  if (id == self->selected)
    tile->border = EMBER_BORDER_SELECTED;
  else if (id != EMBER_ROOT_NODE && node->name_id == self->marked)
    tile->border = EMBER_BORDER_MARKED;
}

static char *
dup_change_note (const EmberFlame *self, guint32 node)
{
  const EmberComparison *comparison = self->comparison;
  EmberChange change = ember_comparison_get_change (comparison, self->side, node, TRUE);
  EmberChange parent =
      ember_comparison_get_change (comparison, self->side, self->graph->nodes[node].parent, TRUE);

  if (change.change == 0 || change.is_noise
      || (node != EMBER_ROOT_NODE && change.before == parent.before && change.after == parent.after))
    return NULL;

  return ember_describe_change (&comparison->scaling, &change);
}

/* A frame that weighs what its parent does has no note, so a tower shows its weight once. */
static char *
dup_note (const EmberFlame *self, guint32 node)
{
  const EmberCallgraph *graph = self->graph;
  gint64 total = ember_callgraph_get_total (graph, node);

  if (self->comparison != NULL)
    return dup_change_note (self, node);

  if (node != EMBER_ROOT_NODE && total == ember_callgraph_get_total (graph, graph->nodes[node].parent))
    return NULL;

  return ember_mark_estimate (ember_format_weight (graph->metric, total),
                              graph->is_estimate && node != EMBER_ROOT_NODE);
}

static void
draw_box (const Drawing *drawing, const EmberFlameBox *box, double y)
{
  const EmberFlame *flame = drawing->flame;
  const EmberRemainder *remainder = ember_flame_layout_get_remainder (drawing->layout, box);
  EmberStretch stretches[EMBER_N_STATES];
  g_autofree char *text = NULL;
  EmberTile tile = {
    .group = { drawing->x + box->x, box->width, .emphasis = get_emphasis (drawing, box),
               .is_many = remainder != NULL, .is_nameless = !is_frame (box) },
    .y = y,
    .color = drawing->canvas->palette->neutral_box,
    .stretches = stretches,
    .is_split = drawing->flame->graph->query->split_by != NULL,
  };
  gboolean is_wide = box->width >= EMBER_TILE_MIN_NOTE_PX;

  if (remainder != NULL)
    {
      text = is_wide ? ember_describe_count_of_narrow (remainder->count) : NULL;
      tile.label = text;
      if (flame->matches != NULL)
        tile.matched_share = ember_flame_layout_get_matched_share (drawing->layout, box, flame->matches);
    }
  else
    {
      style_frame (drawing, box->node, &tile);
      text = is_wide ? dup_note (flame, box->node) : NULL;
      tile.note = text;
    }

  if (flame->options.view == EMBER_VIEW_HOTCOLD && flame->comparison == NULL
      && ember_callgraph_has_states (flame->graph))
    {
      EmberWeight total =
          remainder != NULL ? remainder->total : ember_callgraph_get_total_weight (flame->graph, box->node);

      tile.n_stretches = split_by_state (&total, &tile.group, stretches);
    }

  if (ember_canvas_is_interactive (drawing->canvas))
    {
      ember_describe_flame_box (g_string_truncate (drawing->tooltip, 0), flame, box->node, remainder,
                                drawing->memo);
      tile.group.tooltip = drawing->tooltip->str;
    }

  ember_tile_draw (&tile, drawing->canvas);
}

double
ember_flame_get_row_y (const EmberFlame *self, guint32 row, double row_px, double height_px, double scroll_px)
{
  double distance_px = row * row_px - scroll_px;

  return self->options.icicle ? distance_px : height_px - distance_px - row_px;
}

guint32
ember_flame_get_row_at (const EmberFlame *self, double y, double row_px, double height_px, double scroll_px)
{
  double row = self->options.icicle ? floor ((y + scroll_px) / row_px)
                                    : ceil ((height_px - y + scroll_px) / row_px) - 1;

  return row >= 0 && row < EMBER_NONE ? (guint32) row : EMBER_NONE;
}

void
ember_flame_draw (const EmberFlame *self, EmberFlameLayout *layout, EmberCanvas *canvas, EmberRect area,
                  double scroll_px)
{
  g_autoptr (GString) tooltip = g_string_new (NULL);
  g_autoptr (GHashTable) memo = ember_describe_new_memo ();
  g_auto (EmberFrameColors) colors = { 0 };
  Drawing drawing = { self, layout, canvas, area.x, tooltip, memo, &colors };

  ember_frame_colors_init (&colors, canvas->palette,
                           self->comparison == NULL ? self->options.coloring : EMBER_COLORING_NAME,
                           self->graph->profile, self->graph->query);

  for (guint32 row = MAX (scroll_px, 0) / canvas->row_px;
       row * canvas->row_px < scroll_px + area.height && ember_job_poll (self->job); row++)
    {
      double y = area.y + ember_flame_get_row_y (self, row, canvas->row_px, area.height, scroll_px);
      guint n_boxes;
      const EmberFlameBox *boxes = ember_flame_layout_get_row (layout, row, &n_boxes);

      for (guint i = 0; i < n_boxes; i++)
        draw_box (&drawing, &boxes[i], y);
    }
}
