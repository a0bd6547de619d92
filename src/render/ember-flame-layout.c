/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-flame-layout.h"

#include <math.h>

#include "ember-origin.h"
#include "ember-waiting.h"

/* A box with this share of the width looks much like one with all of it. */
#define NEARLY_ALL 0.85

typedef struct
{
  guint32 node;
  gint64 size; /* a profile that is a difference has negative totals, which are drawn by their size */
  const char *name;
} Child;

typedef struct
{
  EmberRemainder remainder;
  double min_size;      /* its frames are the children below this */
  double matched_share; /* NAN until it is asked for */
} Narrow;

struct _EmberFlameLayout
{
  EmberCallgraph *graph;
  guint32 zoom;
  EmberOrder order;
  double min_box_px;
  GArray *boxes;         /* EmberFlameBox, row after row */
  GArray *row_starts;    /* guint: each row's first box, and then the number of boxes */
  GArray *narrows;       /* Narrow, by a box's `remainder` */
  GArray *children;      /* Child: scratch */
  EmberMatches *matches; /* what the matched shares are of */
  EmberWaiting waiting;  /* without a graph until it is first needed */
  gboolean is_complete;
};

static guint32
count_rows (const EmberFlameLayout *self)
{
  return self->row_starts->len - 1;
}

static guint
get_row_start (const EmberFlameLayout *self, guint32 row)
{
  return g_array_index (self->row_starts, guint, row);
}

static double
get_size (const EmberCallgraph *graph, guint32 node)
{
  return fabs ((double) ember_callgraph_get_total (graph, node));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const Child *left = a;
  const Child *right = b;
  int order = g_ascii_strcasecmp (left->name, right->name);

  return order != 0 ? order : strcmp (left->name, right->name);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  const Child *left = a;
  const Child *right = b;

  if (left->size != right->size)
    return left->size > right->size ? -1 : 1;

  return compare_names (a, b);
}

/* Gathers the children of at least @min_size, and sums up the others. Returns the size of all. */
static double
gather_children (EmberFlameLayout *self, guint32 parent, double min_size, EmberRemainder *remainder)
{
  const EmberNode *nodes = self->graph->nodes;
  double sum = 0;

  *remainder = (EmberRemainder){ 0 };
  g_array_set_size (self->children, 0);

  for (guint32 node = nodes[parent].first_child; node != 0; node = nodes[node].next_sibling)
    {
      Child child = { node, ABS (ember_callgraph_get_total (self->graph, node)) };

      sum += (double) child.size;
      if (child.size == 0)
        continue;

      if ((double) child.size >= min_size)
        {
          child.name = ember_callgraph_get_name (self->graph, node);
          g_array_append_val (self->children, child);
        }
      else
        {
          EmberWeight total = ember_callgraph_get_total_weight (self->graph, node);

          remainder->count++;
          ember_weight_merge (&remainder->total, &total);
        }
    }

  return sum;
}

static void
add_children (EmberFlameLayout *self, EmberFlameBox parent)
{
  double whole = get_size (self->graph, parent.node);
  double min_share = self->min_box_px / parent.width;
  EmberRemainder remainder;
  double sum = gather_children (self, parent.node, whole * min_share, &remainder);
  EmberFlameBox box = { .x = parent.x, .remainder = EMBER_NONE };

  if (sum == 0)
    return;

  /* Children of both signs outweigh their parent. */
  if (sum > whole)
    {
      whole = sum;
      gather_children (self, parent.node, whole * min_share, &remainder);
    }

  if (self->children->len > 1)
    qsort (self->children->data, self->children->len, sizeof (Child),
           self->order == EMBER_ORDER_HEAVIEST ? compare_sizes : compare_names);

  for (guint i = 0; i < self->children->len; i++)
    {
      const Child *child = &g_array_index (self->children, Child, i);

      box.node = child->node;
      box.width = parent.width * ((double) child->size / whole);
      g_array_append_val (self->boxes, box);
      box.x += box.width;
    }

  box.width = parent.x + parent.width * (sum / whole) - box.x;
  if (remainder.count > 0 && box.width >= self->min_box_px)
    {
      box.node = parent.node;
      box.remainder = self->narrows->len;
      g_array_append_val (self->boxes, box);
      g_array_append_vals (self->narrows, &(Narrow){ remainder, whole * min_share, NAN }, 1);
    }
}

static void
add_row (EmberFlameLayout *self)
{
  guint end = self->boxes->len;

  for (guint i = get_row_start (self, count_rows (self) - 1); i < end; i++)
    {
      EmberFlameBox box = g_array_index (self->boxes, EmberFlameBox, i);

      if (box.remainder == EMBER_NONE)
        add_children (self, box);
    }

  self->is_complete = self->boxes->len == end;
  if (!self->is_complete)
    g_array_append_val (self->row_starts, self->boxes->len);
}

EmberFlameLayout *
ember_flame_layout_new (EmberCallgraph *graph, guint32 zoom, EmberOrder order, double width_px,
                        double min_box_px)
{
  EmberFlameLayout *self = g_new (EmberFlameLayout, 1);
  guint32 n_rows = graph->nodes[zoom].depth + 1;

  *self = (EmberFlameLayout){
    .graph = ember_callgraph_ref (graph),
    .zoom = zoom,
    .order = order,
    .min_box_px = min_box_px,
    .boxes = g_array_new (FALSE, FALSE, sizeof (EmberFlameBox)),
    .row_starts = g_array_new (FALSE, FALSE, sizeof (guint)),
    .narrows = g_array_new (FALSE, FALSE, sizeof (Narrow)),
    .children = g_array_new (FALSE, FALSE, sizeof (Child)),
  };

  for (guint row = 0; row <= n_rows; row++)
    g_array_append_val (self->row_starts, row);

  g_array_set_size (self->boxes, n_rows);
  for (guint32 row = n_rows, node = zoom; row-- > 0; node = graph->nodes[node].parent)
    g_array_index (self->boxes, EmberFlameBox, row) =
        (EmberFlameBox){ 0, MAX (width_px, 1), node, EMBER_NONE };

  return self;
}

void
ember_flame_layout_free (EmberFlameLayout *self)
{
  ember_callgraph_unref (self->graph);
  g_array_unref (self->boxes);
  g_array_unref (self->row_starts);
  g_array_unref (self->narrows);
  g_array_unref (self->children);
  g_clear_pointer (&self->matches, ember_matches_unref);
  ember_waiting_clear (&self->waiting);
  g_free (self);
}

guint32
ember_flame_layout_get_zoom (const EmberFlameLayout *self)
{
  return self->zoom;
}

double
ember_flame_layout_get_waiting_share (EmberFlameLayout *self, guint32 node)
{
  if (self->waiting.graph == NULL)
    ember_waiting_init (&self->waiting, self->graph);
  return ember_waiting_get_share (&self->waiting, node);
}

gboolean
ember_flame_layout_extend (EmberFlameLayout *self, guint32 max_rows, guint max_boxes)
{
  while (!self->is_complete && count_rows (self) < max_rows && self->boxes->len < max_boxes)
    add_row (self);

  return self->is_complete;
}

guint32
ember_flame_layout_get_n_rows (const EmberFlameLayout *self)
{
  return self->is_complete ? count_rows (self) : self->graph->max_depth + 1;
}

const EmberFlameBox *
ember_flame_layout_get_row (EmberFlameLayout *self, guint32 row, guint *n_boxes)
{
  *n_boxes = 0;
  if (row > self->graph->max_depth)
    return NULL;

  ember_flame_layout_extend (self, row + 1, G_MAXUINT);
  if (row >= count_rows (self))
    return NULL;

  *n_boxes = get_row_start (self, row + 1) - get_row_start (self, row);
  return &g_array_index (self->boxes, EmberFlameBox, get_row_start (self, row));
}

static int
compare_position (gconstpointer key, gconstpointer element)
{
  const double *x = key;
  const EmberFlameBox *box = element;

  return *x < box->x ? -1 : *x >= box->x + box->width;
}

const EmberFlameBox *
ember_flame_layout_hit (EmberFlameLayout *self, guint32 row, double x)
{
  guint n_boxes;
  const EmberFlameBox *boxes = ember_flame_layout_get_row (self, row, &n_boxes);

  return n_boxes > 0 ? bsearch (&x, boxes, n_boxes, sizeof *boxes, compare_position) : NULL;
}

const EmberFlameBox *
ember_flame_layout_find (EmberFlameLayout *self, guint32 node)
{
  guint n_boxes;
  const EmberFlameBox *boxes = ember_flame_layout_get_row (self, self->graph->nodes[node].depth, &n_boxes);

  for (guint i = 0; i < n_boxes; i++)
    if (boxes[i].node == node)
      return &boxes[i];

  return NULL;
}

const EmberRemainder *
ember_flame_layout_get_remainder (const EmberFlameLayout *self, const EmberFlameBox *box)
{
  return box->remainder != EMBER_NONE ? &g_array_index (self->narrows, Narrow, box->remainder).remainder
                                      : NULL;
}

/* The size of the outermost matches from @top on. */
static double
weigh_matches (const EmberCallgraph *graph, guint32 top, const EmberMatches *matches)
{
  EmberWalk walk = { top };
  double sum = 0;

  do
    if (!walk.leaving && ember_matches_has (matches, graph->nodes[walk.node].name_id))
      {
        sum += get_size (graph, walk.node);
        walk.leaving = TRUE;
      }
  while (!(walk.node == top && walk.leaving) && ember_callgraph_walk (graph, &walk));

  return sum;
}

static double
find_matched_share (const EmberFlameLayout *self, guint32 parent, double min_size)
{
  const EmberNode *nodes = self->graph->nodes;
  double whole = 0;
  double matched = 0;

  for (guint32 node = nodes[parent].first_child; node != 0; node = nodes[node].next_sibling)
    {
      double size = get_size (self->graph, node);

      if (size < min_size)
        {
          whole += size;
          matched += fmin (weigh_matches (self->graph, node, self->matches), size);
        }
    }

  return matched / whole;
}

double
ember_flame_layout_get_matched_share (EmberFlameLayout *self, const EmberFlameBox *box, EmberMatches *matches)
{
  Narrow *narrow = &g_array_index (self->narrows, Narrow, box->remainder);

  if (matches != self->matches)
    {
      g_clear_pointer (&self->matches, ember_matches_unref);
      self->matches = ember_matches_ref (matches);
      for (guint i = 0; i < self->narrows->len; i++)
        g_array_index (self->narrows, Narrow, i).matched_share = NAN;
    }

  if (isnan (narrow->matched_share))
    narrow->matched_share = find_matched_share (self, box->node, narrow->min_size);

  return narrow->matched_share;
}

static guint32
find_widest_child (EmberFlameLayout *self, guint32 parent)
{
  const EmberNode *nodes = self->graph->nodes;
  guint n_boxes;
  const EmberFlameBox *boxes = ember_flame_layout_get_row (self, nodes[parent].depth + 1, &n_boxes);
  const EmberFlameBox *widest = NULL;

  for (guint i = 0; i < n_boxes; i++)
    if (boxes[i].remainder == EMBER_NONE && nodes[boxes[i].node].parent == parent
        && (widest == NULL || boxes[i].width > widest->width))
      widest = &boxes[i];

  return widest != NULL ? widest->node : EMBER_NONE;
}

static guint32
find_neighbor (EmberFlameLayout *self, const EmberFlameBox *box, int direction)
{
  guint n_boxes;
  const EmberFlameBox *boxes =
      ember_flame_layout_get_row (self, self->graph->nodes[box->node].depth, &n_boxes);

  for (gssize i = box - boxes + direction; i >= 0 && i < n_boxes; i += direction)
    if (boxes[i].remainder == EMBER_NONE)
      return boxes[i].node;

  return EMBER_NONE;
}

guint32
ember_flame_layout_step (EmberFlameLayout *self, guint32 node, EmberStep step)
{
  const EmberFlameBox *box = ember_flame_layout_find (self, node);

  if (box == NULL)
    {
      while (ember_flame_layout_find (self, node) == NULL)
        node = self->graph->nodes[node].parent;
      return node;
    }

  switch (step)
    {
    case EMBER_STEP_PARENT:
      return node != EMBER_ROOT_NODE ? self->graph->nodes[node].parent : EMBER_NONE;
    case EMBER_STEP_CHILD:
      return find_widest_child (self, node);
    default:
      return find_neighbor (self, box, step == EMBER_STEP_LEFT ? -1 : 1);
    }
}

static gboolean
is_nearly_full (const EmberFlameLayout *self, const EmberFlameBox *box)
{
  return box->width >= NEARLY_ALL * g_array_index (self->boxes, EmberFlameBox, 0).width;
}

const EmberFlameBox *
ember_flame_layout_find_narrower (EmberFlameLayout *self, double x)
{
  for (guint32 row = self->graph->nodes[self->zoom].depth + 1;; row++)
    {
      const EmberFlameBox *box = ember_flame_layout_hit (self, row, x);

      if (box == NULL || box->remainder != EMBER_NONE)
        return NULL;
      if (!is_nearly_full (self, box))
        return box;
    }
}

guint32
ember_flame_layout_find_trunk_end (EmberFlameLayout *self)
{
  double middle = g_array_index (self->boxes, EmberFlameBox, 0).width / 2;

  for (guint32 row = 0;; row++)
    {
      const EmberFlameBox *box = ember_flame_layout_hit (self, row + 1, middle);

      if (box == NULL || box->remainder != EMBER_NONE || !is_nearly_full (self, box))
        return row;
    }
}

guint32
ember_flame_layout_find_main_own_row (EmberFlameLayout *self)
{
  g_autoptr (EmberOrigins) origins = ember_origins_dup (self->graph->profile, self->graph->query);
  double middle = g_array_index (self->boxes, EmberFlameBox, 0).width / 2;
  guint32 found = 0;

  for (guint32 row = self->graph->group_depth + 1;; row++)
    {
      const EmberFlameBox *box = ember_flame_layout_hit (self, row, middle);

      if (box == NULL || box->remainder != EMBER_NONE || box->width <= middle)
        return found;
      if (ember_origins_get (origins, self->graph->nodes[box->node].frame) == EMBER_ORIGIN_OWN)
        found = row;
    }
}
