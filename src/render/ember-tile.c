/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-tile.h"

#include "ember-name.h"
#include "ember-rewrite.h"

#include <math.h>

#define MIN_STILL_PART_PX 0.5
#define MIN_GAPPED_PX 3
#define MIN_HATCHED_PX 3
#define MIN_LABELLED_PX 26
#define STRIP_PX 3
#define NOTE_SPACING_PX 24
#define BORROWED_DIMMING_ALPHA 0.3
#define BORROWED_LINE_PX 2
#define OPEN_END_STEPS 8
#define OPEN_END_STEP_PX 5

/* No font fits more characters into the height of a row, so longer text need not be measured. */
#define MAX_CHARACTERS_PER_ROW_HEIGHT 5

static EmberColor
emphasize (const EmberTile *self, const EmberCanvas *canvas, EmberColor color)
{
  if (self->group.emphasis == EMBER_EMPHASIS_NONE || ember_canvas_is_interactive (canvas))
    return color;

  return self->group.emphasis == EMBER_EMPHASIS_MATCH ? canvas->palette->match_box
                                                      : ember_palette_fade (canvas->palette, color);
}

static EmberColor
get_label_color (const EmberTile *self, const EmberPalette *palette)
{
  gboolean is_faded =
      self->group.emphasis != EMBER_EMPHASIS_NONE && self->group.emphasis != EMBER_EMPHASIS_MATCH;

  return is_faded ? palette->faded_label : palette->label;
}

/* Fills @rest up to @end_px, and takes that off it. Cairo would widen a part below half a pixel to a whole
 * one, so such a part is added to the next, or dropped. */
static void
fill_up_to (const EmberTile *self, EmberCanvas *canvas, EmberRect *rest, double end_px, EmberColor color,
            gboolean is_hatched)
{
  EmberRect part = *rest;

  part.width = MIN (end_px - rest->x, rest->width);
  if (part.width
      < (ember_canvas_is_interactive (canvas) ? 1e-6 : MIN (MIN_STILL_PART_PX, self->group.width / 2)))
    return;

  ember_canvas_fill (canvas, part, emphasize (self, canvas, color), 1);
  if (is_hatched && part.width >= MIN_HATCHED_PX)
    ember_canvas_hatch (canvas, part);

  rest->x += part.width;
  rest->width -= part.width;
}

static void
draw_body (const EmberTile *self, EmberCanvas *canvas, EmberRect rest)
{
  for (guint i = 0; i < self->n_stretches && !self->shows_states_as_strip && rest.width > 0; i++)
    {
      const EmberStretch *stretch = &self->stretches[i];

      fill_up_to (self, canvas, &rest, stretch->start_px, self->color, FALSE);
      fill_up_to (self, canvas, &rest, stretch->end_px, canvas->palette->state_boxes[stretch->state],
                  ember_state_is_off_cpu (stretch->state));
    }

  fill_up_to (self, canvas, &rest, G_MAXDOUBLE, self->color, FALSE);
}

static void
draw_open_end (EmberCanvas *canvas, EmberRect rect)
{
  double step_px = MIN (OPEN_END_STEP_PX, rect.width / 2 / OPEN_END_STEPS);

  for (guint i = 1; i <= OPEN_END_STEPS; i++)
    ember_canvas_fill (canvas,
                       (EmberRect){ rect.x + rect.width - i * step_px, rect.y, i * step_px, rect.height },
                       canvas->palette->background, 1.0 / (i + 1));
}

static void
draw_borrowed (EmberCanvas *canvas, EmberRect rect)
{
  ember_canvas_fill (canvas, rect, canvas->palette->background, BORROWED_DIMMING_ALPHA);
  ember_canvas_fill (
      canvas, (EmberRect){ rect.x, rect.y + rect.height - BORROWED_LINE_PX, rect.width, BORROWED_LINE_PX },
      canvas->palette->states[EMBER_STATE_BLOCKED], 1);
}

static void
draw_strip (const EmberTile *self, EmberCanvas *canvas, EmberRect rect)
{
  for (guint i = 0; i < self->n_stretches && self->stretches[i].start_px < rect.x + rect.width; i++)
    {
      const EmberStretch *stretch = &self->stretches[i];
      double start_px = MAX (stretch->start_px, rect.x);
      double end_px = MIN (stretch->end_px, rect.x + rect.width);

      if (end_px - start_px >= 1)
        ember_canvas_fill (
            canvas, (EmberRect){ start_px, rect.y + rect.height - STRIP_PX, end_px - start_px, STRIP_PX },
            emphasize (self, canvas, canvas->palette->states[stretch->state]), 1);
    }
}

/* The part is at least a pixel wide, so that no match is missed. */
static void
draw_matched_part (const EmberTile *self, EmberCanvas *canvas, EmberRect rect)
{
  rect.width = MAX (rect.width * self->matched_share, MIN (rect.width, 1));
  ember_canvas_fill (canvas, rect, canvas->palette->match_box, 1);
}

static gboolean
fits (EmberCanvas *canvas, const char *text, EmberFont font, double width_px)
{
  return (double) g_utf8_strlen (text, -1) <= width_px / canvas->row_px * MAX_CHARACTERS_PER_ROW_HEIGHT
         && ember_canvas_measure (canvas, text, font) <= width_px;
}

/* The longest form of the name that fits. The canvas cuts the shortest if even that does not. */
static char *
make_label (const EmberTile *self, EmberCanvas *canvas, EmberFont font, double width_px)
{
  const char *mark = self->group.mark != NULL ? self->group.mark : "";
  g_auto (EmberName) name = { 0 };
  g_autofree char *waker = NULL;
  const char *form;

  if (*mark != '\0')
    width_px -= ember_canvas_measure (canvas, mark, font);

  /* Beside the mark there would be little but an ellipsis. */
  if (*mark != '\0' && width_px < MIN_LABELLED_PX && !fits (canvas, self->label, font, width_px))
    return g_strchomp (g_strdup (mark));
  if (fits (canvas, self->label, font, width_px)
      && (self->group.function == NULL || !ember_name_is_decorated (self->label)))
    return g_strconcat (mark, self->label, NULL);

  waker = ember_waker_frame_dup_thread (self->label);
  if (waker != NULL)
    return g_strconcat (mark, "↳ ", waker, NULL);
  if (self->group.function == NULL)
    return g_strconcat (mark, self->label, NULL);

  ember_name_init (&name, self->label);
  if (fits (canvas, name.plain, font, width_px))
    form = name.plain;
  else if (fits (canvas, name.owned, font, width_px))
    form = name.owned;
  else
    form = !self->is_split || name.value == NULL || fits (canvas, name.own, font, width_px) ? name.own
                                                                                            : name.value;

  return g_strconcat (mark, form, NULL);
}

static void
draw_label (const EmberTile *self, EmberCanvas *canvas, EmberRect rect)
{
  g_autofree char *label = NULL;
  EmberFont font = self->border == EMBER_BORDER_SELECTED ? EMBER_FONT_BOLD : EMBER_FONT_NORMAL;
  EmberColor color = get_label_color (self, canvas->palette);
  double note_px;

  rect.x += EMBER_LABEL_PADDING_PX;
  rect.width -= EMBER_LABEL_PADDING_PX * 1.5;
  label = make_label (self, canvas, font, rect.width);
  ember_canvas_write (canvas, rect, label, font, color);

  if (self->note == NULL)
    return;

  note_px = ceil (ember_canvas_measure (canvas, self->note, EMBER_FONT_NOTE));
  rect.width -= EMBER_LABEL_PADDING_PX;
  if (ember_canvas_measure (canvas, label, font) + NOTE_SPACING_PX + note_px <= rect.width)
    ember_canvas_write (canvas, (EmberRect){ rect.x + rect.width - note_px, rect.y, note_px, rect.height },
                        self->note, EMBER_FONT_NOTE, color);
}

static void
draw_border (const EmberTile *self, EmberCanvas *canvas, EmberRect rect)
{
  gboolean is_selected = self->border == EMBER_BORDER_SELECTED;
  EmberColor color = is_selected ? canvas->palette->foreground : canvas->palette->match;
  const double line_px = 2;
  double side_px = MIN (line_px, rect.width);

  ember_canvas_fill (canvas, (EmberRect){ rect.x, rect.y, side_px, rect.height }, color, 1);
  if (rect.width <= line_px)
    return;

  ember_canvas_fill (canvas, (EmberRect){ rect.x + rect.width - line_px, rect.y, line_px, rect.height },
                     color, 1);
  ember_canvas_fill (canvas, (EmberRect){ rect.x, rect.y, rect.width, line_px }, color, 1);

  /* Half of this lies in the gap between rows, to keep clear of underscores. */
  ember_canvas_fill (canvas, (EmberRect){ rect.x, rect.y + rect.height - 1, rect.width, line_px }, color, 1);
}

double
ember_tile_get_body_size (double size_px)
{
  return size_px >= MIN_GAPPED_PX ? size_px - 1 : size_px;
}

void
ember_tile_draw (const EmberTile *self, EmberCanvas *canvas)
{
  EmberRect rect = { self->group.x, self->y, ember_tile_get_body_size (self->group.width),
                     ember_tile_get_body_size (canvas->row_px) };

  ember_canvas_begin_group (canvas, &self->group);
  draw_body (self, canvas, rect);

  if (self->shows_states_as_strip)
    draw_strip (self, canvas, rect);
  if (self->is_borrowed)
    draw_borrowed (canvas, rect);
  if (self->is_open_ended)
    draw_open_end (canvas, rect);
  if (self->matched_share > 0)
    draw_matched_part (self, canvas, rect);
  if (self->border != EMBER_BORDER_NONE)
    draw_border (self, canvas, rect);
  if (self->label != NULL && rect.width >= MIN_LABELLED_PX)
    draw_label (self, canvas, rect);

  ember_canvas_end_group (canvas);
}
