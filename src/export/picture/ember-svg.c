/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-svg.h"

#include "ember-picture-layout.h"
#include "ember-picture-resources.h"
#include "ember-svg-canvas.h"
#include "ember-text.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define SCRIPT_RESOURCE "/org/emberline/Emberline/picture/ember-svg.js"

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
put_style (EmberOutput *output, const EmberPalette *palette)
{
  ember_output_printf (
      output,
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
      palette->background, EMBER_SVG_TITLE_FONT_PX);
  put_color_rules (output, palette);
  ember_output_puts (output, "</style>\n");
}

/* Within a page, a title would be a tooltip over all of the picture. */
static void
put_head (EmberOutput *output, const EmberPictureLayout *layout, const EmberPalette *palette,
          gboolean is_embedded)
{
  guint width = ember_picture_layout_get_width (layout);
  guint height = ember_picture_layout_get_height (layout);

  if (!is_embedded)
    ember_output_puts (output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");

  ember_output_printf (
      output,
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" "
      "font-family=\"Cantarell, sans-serif\" font-size=\"%d\" fill=\"#%06x\">\n",
      width, height, width, height, EMBER_SVG_FONT_PX, palette->label);

  if (!is_embedded)
    {
      g_autoptr (GString) title = g_string_new (NULL);

      ember_text_append_line (title, ember_picture_layout_get_title (layout), EMBER_PICTURE_MAX_TITLE_BYTES);
      ember_output_puts (output, "<title>");
      ember_svg_put_escaped (output, title->str);
      ember_output_puts (output, "</title>\n");
    }

  put_style (output, palette);
}

/* What the script needs to mark the axis of a zoomed chart. */
static void
put_axis (EmberOutput *output, const EmberAxis *axis, EmberRect plot)
{
  EmberTicks ticks = ember_axis_get_ticks (axis, EMBER_SVG_FONT_PX);
  g_autofree char *label = ember_ticks_add_unit (&ticks, "%s");
  g_autofree char *point = g_utf8_make_valid (nl_langinfo (RADIXCHAR), -1);

  ember_output_printf (output, " data-start-ns=\"%ld\" data-end-ns=\"%ld\" data-unit-ns=\"%ld\"",
                       (glong) axis->range.start_ns, (glong) axis->range.end_ns, (glong) ticks.unit_ns);
  ember_svg_put_attribute (output, "data-tick", label);
  ember_svg_put_attribute (output, "data-point", point);
  ember_svg_put_number (output, "data-top", plot.y, 0);
  ember_svg_put_number (output, "data-height", plot.height, 0);
}

GBytes *
ember_svg_dup_script (void)
{
  return g_resource_lookup_data (ember_picture_get_resource (), SCRIPT_RESOURCE, 0, NULL);
}

/* The script is the same in every picture. What it needs to know is in attributes, where it is only text. */
static void
put_script (EmberOutput *output, const EmberPictureLayout *layout)
{
  g_autoptr (GBytes) script = ember_svg_dup_script ();
  EmberRect plot = ember_picture_layout_get_plot (layout);
  EmberRect controls = ember_picture_layout_get_controls (layout);

  ember_output_puts (output, "\n<script");
  ember_svg_put_number (output, "data-left", plot.x, 0);
  ember_svg_put_number (output, "data-right", plot.x + plot.width, 0);
  ember_svg_put_number (output, "data-controls-top", controls.y, 0);
  ember_svg_put_number (output, "data-controls-width", controls.width, 0);
  ember_svg_put_number (output, "data-controls-height", controls.height, 0);
  ember_svg_put_attribute (output, "data-search", _ ("Search"));
  ember_svg_put_attribute (output, "data-reset", _ ("Reset Zoom"));
  ember_svg_put_attribute (output, "data-absent", _ ("Too narrow or too deep to be drawn"));
  ember_svg_put_attribute (output, "data-matched", _ ("Matched: %s"));
  if (ember_picture_layout_is_partial (layout))
    ember_svg_put_attribute (output, "data-partial", "");
  if (ember_picture_layout_get_axis (layout) != NULL)
    put_axis (output, ember_picture_layout_get_axis (layout), plot);
  ember_output_puts (output, "><![CDATA[");
  ember_output_write (output, g_bytes_get_data (script, NULL), g_bytes_get_size (script));
  ember_output_puts (output, "]]></script>\n");
}

/* Appends the colour of each shape to @colors, unless that is NULL. */
static gboolean
write_svg (const EmberPicture *picture, EmberOutput *output, GArray *colors, GError **error)
{
  g_auto (EmberSvgCanvas) svg = { 0 };
  g_autoptr (EmberPictureLayout) layout = NULL;

  ember_svg_canvas_init (&svg, picture->options.theme, output, colors);
  layout = ember_picture_layout_new (picture, &svg.canvas, error);
  if (layout == NULL)
    return FALSE;

  put_head (output, layout, svg.canvas.palette, picture->is_embedded);
  ember_picture_layout_draw (layout);
  put_script (output, layout);
  ember_output_puts (output, "</svg>\n");

  return ember_job_check (picture->job, error);
}

gboolean
ember_svg_write (const EmberPicture *picture, EmberOutput *output, GError **error)
{
  return write_svg (picture, output, NULL, error);
}

/* A picture has the same shapes in every theme. So drawing it in the dark one as well tells what each colour
 * turns into, and a style sheet makes a second copy needless. */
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
