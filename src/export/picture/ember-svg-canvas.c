/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-svg-canvas.h"

#include <math.h>

#include "ember-name.h"
#include "ember-text.h"

#define ROW_PX 18
#define MAX_TEXT_BYTES 600

static const char *const font_classes[EMBER_N_FONTS] = { NULL, "bold", "heading", "note" };

/* g_markup_escape_text() would allocate for each of up to two million boxes. */
void
ember_svg_put_escaped (EmberOutput *output, const char *text)
{
  static const char special[] = "<>&\"";
  static const char *const entities[] = { "&lt;", "&gt;", "&amp;", "&quot;" };

  while (*text != '\0')
    {
      gsize length = strcspn (text, special);

      ember_output_write (output, text, length);
      text += length;
      if (*text != '\0')
        ember_output_puts (output, entities[strchr (special, *text++) - special]);
    }
}

void
ember_svg_put_attribute (EmberOutput *output, const char *name, const char *value)
{
  ember_output_printf (output, " %s=\"", name);
  ember_svg_put_escaped (output, value);
  ember_output_puts (output, "\"");
}

/* Formats by hand: printf() follows the locale, and would take most of the time. */
void
ember_svg_put_number (EmberOutput *output, const char *name, double value, guint decimals)
{
  char buffer[32];
  char *end = buffer + sizeof buffer;
  char *start = end;
  guint64 digits;

  for (guint i = 0; i < decimals; i++)
    value *= 10;

  for (digits = llround (MAX (value, 0)); decimals > 0 && digits % 10 == 0; decimals--)
    digits /= 10;

  *--start = '"';
  for (guint i = 0; i <= decimals || digits > 0; i++, digits /= 10)
    {
      if (i == decimals && i > 0)
        *--start = '.';
      *--start = (char) ('0' + digits % 10);
    }

  ember_output_putc (output, ' ');
  ember_output_puts (output, name);
  ember_output_puts (output, "=\"");
  ember_output_write (output, start, end - start);
}

static void
put_fill (EmberSvgCanvas *self, EmberColor color)
{
  char attribute[] = " fill=\"#000000\"";

  if (self->colors != NULL)
    g_array_append_val (self->colors, color);

  for (char *digit = strrchr (attribute, '0'); *digit != '#'; digit--, color >>= 4)
    *digit = "0123456789abcdef"[color & 0xf];

  ember_output_puts (self->output, attribute);
}

static void
open_rect (EmberSvgCanvas *self, EmberRect rect)
{
  ember_output_puts (self->output, "<rect");
  ember_svg_put_number (self->output, "x", rect.x, 3);
  ember_svg_put_number (self->output, "y", rect.y, 1);
  ember_svg_put_number (self->output, "width", rect.width, 3);
  ember_svg_put_number (self->output, "height", rect.height, 1);
}

/* The script treats some parts of a box specially: it hatches time off the CPU, keeps the strips of states at
 * their times, redraws the outline of the selection, and hides the matches of the exported search. */
static const char *
get_part_class (const EmberPalette *palette, EmberColor color)
{
  for (EmberState state = EMBER_STATE_WAIT_CPU; ember_state_is_off_cpu (state); state++)
    if (color == palette->state_boxes[state])
      return "cold";

  for (EmberState state = 0; state < EMBER_N_STATES; state++)
    if (color == palette->states[state])
      return "strip";

  if (color == palette->foreground || color == palette->match)
    return "edge";

  return color == palette->match_box ? "found" : NULL;
}

static void
fill (EmberCanvas *canvas, EmberRect rect, EmberColor color, double alpha)
{
  EmberSvgCanvas *self = (EmberSvgCanvas *) canvas;
  const char *part_class = self->is_in_box ? get_part_class (canvas->palette, color) : NULL;

  open_rect (self, rect);
  put_fill (self, color);
  if (alpha < 1)
    ember_svg_put_number (self->output, "fill-opacity", alpha, 2);
  if (part_class != NULL)
    ember_svg_put_attribute (self->output, "class", part_class);
  ember_output_puts (self->output, "/>");
}

static void
hatch (EmberCanvas *canvas, EmberRect rect)
{
  EmberSvgCanvas *self = (EmberSvgCanvas *) canvas;

  open_rect (self, rect);
  ember_output_puts (self->output, " class=\"hatch\" fill=\"url(#stripes)\"/>");
}

/* In ems, and enough for the widest of the usual sans-serif fonts. */
static double
guess_advance (gunichar character)
{
  if (character >= 0x80)
    return g_unichar_iszerowidth (character) ? 0 : character >= 0x2000 ? 1 : 0.7;

  if (strchr (" !'(),-./:;I[\\]fijlrt|", (int) character) != NULL)
    return 0.36;
  if (strchr ("#%&+<=>@MW^mw~", (int) character) != NULL)
    return 0.92;

  return g_ascii_isupper (character) ? 0.72 : g_ascii_isdigit (character) ? 0.64 : 0.61;
}

static double
get_em_px (EmberFont font)
{
  const double bold_spread = 1.15;

  if (font == EMBER_FONT_TITLE)
    return EMBER_SVG_TITLE_FONT_PX * bold_spread;

  return font == EMBER_FONT_BOLD ? EMBER_SVG_FONT_PX * bold_spread : EMBER_SVG_FONT_PX;
}

/* Also puts the printable form of @text into `line`. */
static double
measure (EmberCanvas *canvas, const char *text, EmberFont font)
{
  EmberSvgCanvas *self = (EmberSvgCanvas *) canvas;
  double ems = 0;

  ember_text_append_line (g_string_truncate (self->line, 0), text, MAX_TEXT_BYTES);
  for (const char *at = self->line->str; *at != '\0'; at = g_utf8_next_char (at))
    ems += guess_advance (g_utf8_get_char (at));

  return ems * get_em_px (font);
}

static void
ellipsize (GString *line, double ems)
{
  const char *at = line->str;

  for (ems -= 1; *at != '\0'; at = g_utf8_next_char (at))
    {
      ems -= guess_advance (g_utf8_get_char (at));
      if (ems < 0)
        break;
    }

  g_string_truncate (line, at - line->str);
  if (line->len > 0)
    g_string_append (line, "…");
}

static void
write_text (EmberCanvas *canvas, EmberRect rect, const char *text, EmberFont font, EmberColor color)
{
  EmberSvgCanvas *self = (EmberSvgCanvas *) canvas;

  if (measure (canvas, text, font) > rect.width)
    ellipsize (self->line, rect.width / get_em_px (font));
  if (self->line->len == 0)
    return;

  ember_output_puts (self->output, "<text");
  ember_svg_put_number (self->output, "x", font == EMBER_FONT_NOTE ? rect.x + rect.width : rect.x, 1);
  ember_svg_put_number (self->output, "y", round (rect.y + rect.height / 2 + get_em_px (font) * 0.33), 0);
  if (font_classes[font] != NULL)
    ember_svg_put_attribute (self->output, "class", font_classes[font]);
  if (!self->is_in_box)
    put_fill (self, color);
  ember_output_puts (self->output, ">");
  ember_svg_put_escaped (self->output, self->line->str);
  ember_output_puts (self->output, "</text>");
}

static void
put_form (EmberSvgCanvas *self, const char *attribute, const char *form, const char *longer)
{
  if (g_str_equal (form, longer))
    return;

  ember_text_append_line (g_string_truncate (self->line, 0), form, MAX_TEXT_BYTES);
  ember_svg_put_attribute (self->output, attribute, self->line->str);
}

/* The script needs the shorter forms of a name. They are written once, on the first box that has it. */
static void
put_function (EmberSvgCanvas *self, const char *function)
{
  gpointer number;

  if (!g_hash_table_lookup_extended (self->functions, function, NULL, &number))
    {
      g_auto (EmberName) name = { 0 };

      ember_name_init (&name, function);
      if (ember_name_is_decorated (function))
        ember_svg_put_number (self->output, "data-decorated", 1, 0);
      put_form (self, "data-plain", name.plain, function);
      put_form (self, "data-owned", name.owned, name.plain);
      put_form (self, "data-own", name.own, name.owned);
      number =
          GUINT_TO_POINTER (g_str_equal (name.own, function) ? 0 : g_hash_table_size (self->functions) + 1);
      g_hash_table_insert (self->functions, (gpointer) function, number);
    }

  if (number != NULL)
    ember_svg_put_number (self->output, "data-function", GPOINTER_TO_UINT (number), 0);
}

static void
begin_group (EmberCanvas *canvas, const EmberGroup *group)
{
  static const char *const emphasis_classes[] = { "", " match", " miss", " ancestor" };
  EmberSvgCanvas *self = (EmberSvgCanvas *) canvas;

  self->is_in_box = group->tooltip != NULL;
  ember_output_puts (self->output, "\n<g");
  if (self->is_in_box)
    {
      ember_output_puts (self->output, group->is_many ? " class=\"box many" : " class=\"box");
      ember_output_puts (self->output, group->is_nameless ? " nameless" : "");
      ember_output_puts (self->output, emphasis_classes[group->emphasis]);
      ember_output_puts (self->output, "\"");
    }

  ember_svg_put_number (self->output, "data-x", group->x, 4);
  ember_svg_put_number (self->output, "data-width", group->width, 4);
  if (group->mark != NULL)
    ember_svg_put_attribute (self->output, "data-mark", group->mark);
  if (group->function != NULL)
    put_function (self, group->function);
  ember_output_puts (self->output, ">");

  if (self->is_in_box)
    {
      ember_output_puts (self->output, "<title>");
      ember_svg_put_escaped (self->output, group->tooltip);
      ember_output_puts (self->output, "</title>");
    }
}

static void
end_group (EmberCanvas *canvas)
{
  EmberSvgCanvas *self = (EmberSvgCanvas *) canvas;

  self->is_in_box = FALSE;
  ember_output_puts (self->output, "</g>");
}

void
ember_svg_canvas_init (EmberSvgCanvas *self, EmberTheme theme, EmberOutput *output, GArray *colors)
{
  static const EmberCanvasFuncs funcs = { fill, hatch, write_text, measure, begin_group, end_group };

  *self = (EmberSvgCanvas){
    .canvas = { &funcs, ember_palette_get (theme), ROW_PX },
    .output = output,
    .line = g_string_new (NULL),
    .functions = g_hash_table_new (NULL, NULL),
    .colors = colors,
  };
}

void
ember_svg_canvas_clear (EmberSvgCanvas *self)
{
  g_string_free (self->line, TRUE);
  g_hash_table_unref (self->functions);
}
