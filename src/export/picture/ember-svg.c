/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-svg.h"

#include "ember-name.h"
#include "ember-picture-layout.h"
#include "ember-picture-resources.h"
#include "ember-text.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <math.h>

#define SCRIPT_RESOURCE "/org/emberline/Emberline/picture/ember-svg.js"
#define ROW_PX 18
#define FONT_PX 12
#define TITLE_FONT_PX 16
#define MAX_TEXT_BYTES 600

typedef struct
{
  EmberCanvas canvas;
  EmberOutput *output;
  GString *line;
  GHashTable *functions; /* the numbers of the names whose forms are written; 0 if a name has only one */
  GArray *colors;        /* EmberColor: of each shape so far, if they are wanted; else NULL */
  gboolean is_in_box;
} Svg;

static const char *const font_classes[EMBER_N_FONTS] = { NULL, "bold", "heading", "note" };

static void
put (Svg *self, const char *markup)
{
  ember_output_puts (self->output, markup);
}

/* @text must hold no control characters but line breaks. */
static void
put_escaped (Svg *self, const char *text)
{
  static const char special[] = "<>&\"";
  static const char *const entities[] = { "&lt;", "&gt;", "&amp;", "&quot;" };

  while (*text != '\0')
    {
      gsize length = strcspn (text, special);

      ember_output_write (self->output, text, length);
      text += length;
      if (*text != '\0')
        put (self, entities[strchr (special, *text++) - special]);
    }
}

static void
put_text_attribute (Svg *self, const char *name, const char *value)
{
  ember_output_printf (self->output, " %s=\"", name);
  put_escaped (self, value);
  put (self, "\"");
}

/* Formats by hand: printf() follows the locale, and would take most of the time. */
static void
put_number (Svg *self, const char *name, double value, guint decimals)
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

  ember_output_putc (self->output, ' ');
  put (self, name);
  put (self, "=\"");
  ember_output_write (self->output, start, end - start);
}

static void
put_fill (Svg *self, EmberColor color)
{
  char attribute[] = " fill=\"#000000\"";

  if (self->colors != NULL)
    g_array_append_val (self->colors, color);

  for (char *digit = strrchr (attribute, '0'); *digit != '#'; digit--, color >>= 4)
    *digit = "0123456789abcdef"[color & 0xf];

  put (self, attribute);
}

static void
open_rect (Svg *self, EmberRect rect)
{
  put (self, "<rect");
  put_number (self, "x", rect.x, 3);
  put_number (self, "y", rect.y, 1);
  put_number (self, "width", rect.width, 3);
  put_number (self, "height", rect.height, 1);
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
  Svg *self = (Svg *) canvas;
  const char *part_class = self->is_in_box ? get_part_class (canvas->palette, color) : NULL;

  open_rect (self, rect);
  put_fill (self, color);
  if (alpha < 1)
    put_number (self, "fill-opacity", alpha, 2);
  if (part_class != NULL)
    put_text_attribute (self, "class", part_class);
  put (self, "/>");
}

static void
hatch (EmberCanvas *canvas, EmberRect rect)
{
  Svg *self = (Svg *) canvas;

  open_rect (self, rect);
  put (self, " class=\"hatch\" fill=\"url(#stripes)\"/>");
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
    return TITLE_FONT_PX * bold_spread;

  return font == EMBER_FONT_BOLD ? FONT_PX * bold_spread : FONT_PX;
}

/* Also puts the printable form of @text into `line`. */
static double
measure (EmberCanvas *canvas, const char *text, EmberFont font)
{
  Svg *self = (Svg *) canvas;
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
  Svg *self = (Svg *) canvas;

  if (measure (canvas, text, font) > rect.width)
    ellipsize (self->line, rect.width / get_em_px (font));
  if (self->line->len == 0)
    return;

  put (self, "<text");
  put_number (self, "x", font == EMBER_FONT_NOTE ? rect.x + rect.width : rect.x, 1);
  put_number (self, "y", round (rect.y + rect.height / 2 + get_em_px (font) * 0.33), 0);
  if (font_classes[font] != NULL)
    put_text_attribute (self, "class", font_classes[font]);
  if (!self->is_in_box)
    put_fill (self, color);
  put (self, ">");
  put_escaped (self, self->line->str);
  put (self, "</text>");
}

static void
put_form (Svg *self, const char *attribute, const char *form, const char *longer)
{
  if (g_str_equal (form, longer))
    return;

  ember_text_append_line (g_string_truncate (self->line, 0), form, MAX_TEXT_BYTES);
  put_text_attribute (self, attribute, self->line->str);
}

/* The script needs the shorter forms of a name. They are written once, on the first box that has it. */
static void
put_function (Svg *self, const char *function)
{
  gpointer number;

  if (!g_hash_table_lookup_extended (self->functions, function, NULL, &number))
    {
      g_auto (EmberName) name = { 0 };

      ember_name_init (&name, function);
      put_form (self, "data-plain", name.plain, function);
      put_form (self, "data-owned", name.owned, name.plain);
      put_form (self, "data-own", name.own, name.owned);
      number =
          GUINT_TO_POINTER (g_str_equal (name.own, function) ? 0 : g_hash_table_size (self->functions) + 1);
      g_hash_table_insert (self->functions, (gpointer) function, number);
    }

  if (number != NULL)
    put_number (self, "data-function", GPOINTER_TO_UINT (number), 0);
}

static void
begin_group (EmberCanvas *canvas, const EmberGroup *group)
{
  static const char *const emphasis_classes[] = { "", " match", " miss", " ancestor" };
  Svg *self = (Svg *) canvas;

  self->is_in_box = group->tooltip != NULL;
  put (self, "\n<g");
  if (self->is_in_box)
    {
      put (self, group->is_many ? " class=\"box many" : " class=\"box");
      put (self, group->is_nameless ? " nameless" : "");
      put (self, emphasis_classes[group->emphasis]);
      put (self, "\"");
    }

  put_number (self, "data-x", group->x, 4);
  put_number (self, "data-width", group->width, 4);
  if (group->mark != NULL)
    put_text_attribute (self, "data-mark", group->mark);
  if (group->function != NULL)
    put_function (self, group->function);
  put (self, ">");

  if (self->is_in_box)
    {
      put (self, "<title>");
      put_escaped (self, group->tooltip);
      put (self, "</title>");
    }
}

static void
end_group (EmberCanvas *canvas)
{
  Svg *self = (Svg *) canvas;

  self->is_in_box = FALSE;
  put (self, "</g>");
}

static void
put_color_rules (EmberOutput *output, const EmberPalette *palette)
{
  ember_output_printf (output,
                       "#stripes path { stroke: #%06x }\n"
                       ".box text { fill: #%06x }\n"
                       ".box.miss text, .box.ancestor text { fill: #%06x }\n"
                       ".box.match rect:not(.hatch):not(.edge) { fill: #%06x; fill-opacity: 1 }\n"
                       ".box.current rect:not(.hatch) { stroke: #%06x; stroke-width: 2px }\n"
                       ".ticks rect { fill: #%06x }\n"
                       ".ticks text { fill: #%06x }\n"
                       ".controls { color: #%06x; color-scheme: %s }\n",
                       palette->background, palette->label, palette->faded_label, palette->match_box,
                       palette->selection, palette->grid, palette->dim_foreground, palette->foreground,
                       palette->background < palette->foreground ? "dark" : "light");
}

static void
put_style (Svg *self)
{
  ember_output_printf (
      self->output,
      "<defs><pattern id=\"stripes\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\">"
      "<path d=\"M-1 7L7-1M-1 1L1-1M5 7L7 5\" stroke=\"#%06x\" stroke-opacity=\".3\" "
      "stroke-width=\"1.5\"/></pattern></defs>\n"
      "<style>\n"
      "text { white-space: pre }\n"
      ".bold, .heading { font-weight: bold }\n"
      ".heading { font-size: %dpx }\n"
      ".note { text-anchor: end }\n"
      ".miss rect, .ancestor rect { fill-opacity: .4 }\n"
      ".box .found { fill-opacity: 1 }\n"
      ".searched .found { display: none }\n"
      ".live .box { cursor: pointer }\n"
      ".live .box:hover { opacity: .8 }\n",
      self->canvas.palette->background, TITLE_FONT_PX);
  put_color_rules (self->output, self->canvas.palette);
  put (self, "</style>\n");
}

/* Within a page, a title would be a tooltip over all of the picture. */
static void
put_head (Svg *self, const EmberPictureLayout *page, gboolean is_embedded)
{
  guint width = ember_picture_layout_get_width (page);
  guint height = ember_picture_layout_get_height (page);

  if (!is_embedded)
    put (self, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");

  ember_output_printf (
      self->output,
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" "
      "font-family=\"Cantarell, sans-serif\" font-size=\"%d\" fill=\"#%06x\">\n",
      width, height, width, height, FONT_PX, self->canvas.palette->label);

  if (!is_embedded)
    {
      ember_text_append_line (g_string_truncate (self->line, 0), ember_picture_layout_get_title (page),
                              MAX_TEXT_BYTES);
      put (self, "<title>");
      put_escaped (self, self->line->str);
      put (self, "</title>\n");
    }

  put_style (self);
}

/* What the script needs to mark the axis of a zoomed chart. */
static void
put_axis (Svg *self, const EmberAxis *axis, EmberRect plot)
{
  EmberTicks ticks = ember_axis_get_ticks (axis, FONT_PX);
  g_autofree char *label = ember_ticks_add_unit (&ticks, "%s");
  g_autofree char *point = g_utf8_make_valid (nl_langinfo (RADIXCHAR), -1);

  ember_output_printf (self->output, " data-start-ns=\"%ld\" data-end-ns=\"%ld\" data-unit-ns=\"%ld\"",
                       (glong) axis->range.start_ns, (glong) axis->range.end_ns, (glong) ticks.unit_ns);
  put_text_attribute (self, "data-tick", label);
  put_text_attribute (self, "data-point", point);
  put_number (self, "data-top", plot.y, 0);
  put_number (self, "data-height", plot.height, 0);
}

GBytes *
ember_svg_dup_script (void)
{
  return g_resource_lookup_data (ember_picture_get_resource (), SCRIPT_RESOURCE, 0, NULL);
}

/* The script is the same in every picture. What it needs to know is in attributes, where it is only text. */
static void
put_script (Svg *self, const EmberPictureLayout *page)
{
  g_autoptr (GBytes) script = ember_svg_dup_script ();
  EmberRect plot = ember_picture_layout_get_plot (page);
  EmberRect controls = ember_picture_layout_get_controls (page);

  put (self, "\n<script");
  put_number (self, "data-left", plot.x, 0);
  put_number (self, "data-right", plot.x + plot.width, 0);
  put_number (self, "data-controls-top", controls.y, 0);
  put_number (self, "data-controls-width", controls.width, 0);
  put_number (self, "data-controls-height", controls.height, 0);
  put_text_attribute (self, "data-search", _ ("Search"));
  put_text_attribute (self, "data-reset", _ ("Reset Zoom"));
  put_text_attribute (self, "data-absent", _ ("Too narrow or too deep to be drawn"));
  put_text_attribute (self, "data-matched", _ ("Matched: %s"));
  if (ember_picture_layout_is_partial (page))
    put_text_attribute (self, "data-partial", "");
  if (ember_picture_layout_get_axis (page) != NULL)
    put_axis (self, ember_picture_layout_get_axis (page), plot);
  put (self, "><![CDATA[");
  ember_output_write (self->output, g_bytes_get_data (script, NULL), g_bytes_get_size (script));
  put (self, "]]></script>\n");
}

/* Appends the colour of each shape to @colors, unless that is NULL. */
static gboolean
write_svg (const EmberPicture *picture, EmberOutput *output, GArray *colors, GError **error)
{
  static const EmberCanvasFuncs funcs = { fill, hatch, write_text, measure, begin_group, end_group };
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new (NULL, NULL);
  Svg self = {
    { &funcs, ember_palette_get (picture->options.theme), ROW_PX }, output, line, functions, colors
  };
  g_autoptr (EmberPictureLayout) page = ember_picture_layout_new (picture, &self.canvas, error);

  if (page == NULL)
    return FALSE;

  put_head (&self, page, picture->is_embedded);
  ember_picture_layout_draw (page);
  put_script (&self, page);
  put (&self, "</svg>\n");

  return ember_job_check (picture->job, error);
}

gboolean
ember_svg_write (const EmberPicture *picture, EmberOutput *output, GError **error)
{
  return write_svg (picture, output, NULL, error);
}

/* A picture has the same shapes in every theme. So drawing it in the dark one as well tells what each colour
 * turns into, and a style sheet can stand in for a second copy. */
gboolean
ember_svg_write_element (const EmberPicture *picture, EmberTheme dark_theme, EmberOutput *output,
                         GError **error)
{
  g_autoptr (GArray) colors = g_array_new (FALSE, FALSE, sizeof (EmberColor));
  g_autoptr (GArray) dark_colors = g_array_new (FALSE, FALSE, sizeof (EmberColor));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int_hash, g_int_equal);
  g_autoptr (EmberOutput) discarded = ember_output_new_for_memory ();
  EmberPicture element = *picture;

  element.is_embedded = TRUE;
  if (!write_svg (&element, output, colors, error))
    return FALSE;

  element.options.theme = dark_theme;
  if (!write_svg (&element, discarded, dark_colors, error))
    return FALSE;

  ember_output_puts (output, "<style>\n@media screen and (prefers-color-scheme: dark) {\n");
  for (guint i = 0; i < MIN (colors->len, dark_colors->len); i++)
    if (g_hash_table_add (seen, &g_array_index (colors, EmberColor, i)))
      ember_output_printf (output, "[fill=\"#%06x\"] { fill: #%06x }\n",
                           g_array_index (colors, EmberColor, i), g_array_index (dark_colors, EmberColor, i));
  put_color_rules (output, ember_palette_get (dark_theme));
  ember_output_puts (output, "}\n</style>\n");

  return TRUE;
}
