/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-text-flow.h"

#include <math.h>

#define SPACING_PX 18

/* Longer lines are hard to read, and a canvas cuts text of many more bytes short. */
#define MAX_PARAGRAPH_PX 860
#define MAX_LINE_BYTES 560

/* Characters are measured one by one, which misses what kerning adds. */
#define KERNING_ALLOWANCE 0.97

typedef struct
{
  EmberRect rect;
  char *text;
  EmberFont font;
  EmberColor color;
  const EmberLegendEntry *entry; /* in place of the text */
} Item;

struct _EmberTextFlow
{
  EmberCanvas *canvas;
  EmberRect area;
  double x; /* of the next item */
  double y;
  GArray *items;
};

static void
item_clear (gpointer item)
{
  g_free (((Item *) item)->text);
}

EmberTextFlow *
ember_text_flow_new (EmberCanvas *canvas, EmberRect area)
{
  EmberTextFlow *self = g_new (EmberTextFlow, 1);

  *self = (EmberTextFlow){ canvas, area, area.x, area.y, g_array_new (FALSE, FALSE, sizeof (Item)) };
  g_array_set_clear_func (self->items, item_clear);
  return self;
}

void
ember_text_flow_free (EmberTextFlow *self)
{
  g_array_unref (self->items);
  g_free (self);
}

static void
end_line (EmberTextFlow *self)
{
  if (self->x > self->area.x)
    self->y += self->canvas->row_px;
  self->x = self->area.x;
}

static void
place (EmberTextFlow *self, Item item, double width_px)
{
  width_px = MIN (ceil (width_px), self->area.width);
  if (self->x + width_px > self->area.x + self->area.width)
    end_line (self);

  item.rect = (EmberRect){ self->x, self->y, width_px, self->canvas->row_px };
  g_array_append_val (self->items, item);
  self->x += width_px + SPACING_PX;
}

void
ember_text_flow_add_phrase (EmberTextFlow *self, const char *text, EmberFont font, EmberColor color)
{
  if (*text == '\0')
    end_line (self);
  else
    place (self, (Item){ .text = g_strdup (text), .font = font, .color = color },
           ember_canvas_measure (self->canvas, text, font));
}

void
ember_text_flow_add_legend_entry (EmberTextFlow *self, const EmberLegendEntry *entry)
{
  place (self, (Item){ .entry = entry }, ember_legend_entry_measure (entry, self->canvas) + 1);
}

/* Where the line that begins at @start ends: at a line break, a space, or within a word that fills it. */
static const char *
find_line_end (const EmberTextFlow *self, const char *start)
{
  double room_px = MIN (self->area.width * KERNING_ALLOWANCE, MAX_PARAGRAPH_PX);
  const char *space = NULL;
  const char *at = start;

  for (; *at != '\0' && *at != '\n'; at = g_utf8_next_char (at))
    {
      char character[8];

      if (*at == ' ')
        space = at;

      room_px -= ember_canvas_measure (self->canvas, g_utf8_strncpy (character, at, 1), EMBER_FONT_NORMAL);
      if (at > start && (room_px < 0 || at - start > MAX_LINE_BYTES))
        return space != NULL ? space : at;
    }

  return at;
}

void
ember_text_flow_add_paragraph (EmberTextFlow *self, const char *text, EmberColor color)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  for (const char *start = valid; *start != '\0';)
    {
      const char *end = find_line_end (self, start);

      place (self, (Item){ .text = g_strndup (start, end - start), .color = color }, self->area.width);
      start = *end == ' ' || *end == '\n' ? end + 1 : end;
    }
}

EmberRect
ember_text_flow_reserve (EmberTextFlow *self, double height_px)
{
  end_line (self);
  self->y += height_px;

  return (EmberRect){ self->area.x, self->y - height_px, self->area.width, height_px };
}

void
ember_text_flow_draw (const EmberTextFlow *self)
{
  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);

      if (item->entry != NULL)
        ember_legend_entry_draw (item->entry, self->canvas, item->rect);
      else
        ember_canvas_write (self->canvas, item->rect, item->text, item->font, item->color);
    }
}
