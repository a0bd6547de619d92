/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One web page for a colleague without Emberline: the note, the overview, the picture and the table. It needs
 * no other file, and no script to be read. */

#include "config.h"

#include <glib/gi18n.h>

#include "ember-caption.h"
#include "ember-export-private.h"
#include "ember-html-overview.h"
#include "ember-html-resources.h"
#include "ember-html-table.h"
#include "ember-html.h"
#include "ember-palette.h"
#include "ember-svg.h"
#include "ember-write-picture.h"

#define RESOURCE_FOLDER "/org/emberline/Emberline/html/"

static GBytes *
dup_resource (const char *path)
{
  return g_resource_lookup_data (ember_html_get_resource (), path, 0, NULL);
}

static void
put_resource (EmberOutput *output, const char *tag, GBytes *bytes)
{
  ember_output_printf (output, "<%s>", tag);
  ember_output_write (output, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  ember_output_printf (output, "</%s>\n", tag);
}

static char *
dup_digest (GBytes *script)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  guint8 digest[32];
  gsize size = sizeof digest;

  g_checksum_update (checksum, g_bytes_get_data (script, NULL), (gssize) g_bytes_get_size (script));
  g_checksum_get_digest (checksum, digest, &size);
  return g_base64_encode (digest, size);
}

/* The browser may load nothing, and run only the page's two scripts. */
static void
put_policy (EmberOutput *output, GBytes *script)
{
  g_autoptr (GBytes) graph_script = ember_svg_dup_script ();
  g_autofree char *page_digest = dup_digest (script);
  g_autofree char *graph_digest = dup_digest (graph_script);

  ember_output_printf (output,
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "script-src 'sha256-%s' 'sha256-%s'; style-src 'unsafe-inline'; base-uri 'none'; "
                       "form-action 'none'\">\n",
                       page_digest, graph_digest);
}

static void
put_colors (EmberOutput *output, EmberTheme theme)
{
  const EmberPalette *palette = ember_palette_get (theme);

  ember_output_printf (
      output, ":root { --view: #%06x; --text: #%06x; --dim: #%06x; --line: #%06x; --accent: #%06x }\n",
      palette->background, palette->foreground, palette->dim_foreground, palette->grid, palette->selection);
}

static void
put_head (EmberOutput *output, const char *title, gboolean is_high_contrast, GBytes *script)
{
  g_autoptr (GBytes) style = dup_resource (RESOURCE_FOLDER "ember-page.css");

  /* Translators: the code of your language, as a web page declares it, such as "de" or "pt-BR". */
  const char *language = C_ ("language of a web page", "en");

  ember_output_puts (output, "<!DOCTYPE html>\n<html lang=\"");
  ember_html_put_text (output, language);
  ember_output_puts (output, "\">\n<head>\n<meta charset=\"utf-8\">\n");
  put_policy (output, script);
  ember_output_puts (output, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                             "<meta name=\"color-scheme\" content=\"light dark\">\n");
  ember_html_put_element (output, "title", title);

  ember_output_puts (output, "\n<style>\n");
  put_colors (output, ember_theme_pick (FALSE, is_high_contrast));
  ember_output_puts (output, "@media screen and (prefers-color-scheme: dark) {\n");
  put_colors (output, ember_theme_pick (TRUE, is_high_contrast));
  ember_output_puts (output, "}\n</style>\n");
  put_resource (output, "style", style);
  ember_output_puts (output, "</head>\n");
}

static void
put_note (EmberOutput *output, const char *note)
{
  g_auto (GStrv) lines = g_strsplit (note, "\n", -1);

  ember_output_puts (output, "<p id=\"note\">");
  for (gsize i = 0; lines[i] != NULL; i++)
    {
      ember_output_puts (output, i > 0 ? "<br>" : "");
      ember_html_put_text (output, lines[i]);
    }
  ember_output_puts (output, "</p>\n");
}

static void
put_header (EmberOutput *output, const EmberCaption *caption, const char *note)
{
  ember_output_puts (output, "<header>\n");
  ember_html_put_element (output, "h1", caption->title);
  if (caption->headline != NULL)
    ember_html_put_element (output, "p id=\"headline\"", caption->headline);
  if (note != NULL && *note != '\0')
    put_note (output, note);

  ember_output_puts (output, "<ul class=\"caption\">");
  for (guint i = 0; i < caption->phrases->len; i++)
    {
      const char *phrase = caption->phrases->pdata[i];

      if (*phrase != '\0')
        ember_html_put_element (output, "li", phrase);
      else if (i > 0)
        ember_output_puts (output, "</ul>\n<ul class=\"caption\">");
    }
  ember_output_puts (output, "</ul>\n</header>\n");
}

static gboolean
put_graph (EmberOutput *output, const EmberPicture *picture, const char *kind, gboolean is_high_contrast,
           GError **error)
{
  EmberPicture light = *picture;

  light.options.theme = ember_theme_pick (FALSE, is_high_contrast);
  ember_output_puts (output, "<section id=\"graph\" aria-label=\"");
  ember_html_put_text (output, kind);
  ember_output_puts (output, "\"><div class=\"card\">\n");
  if (!ember_svg_write_element (&light, ember_theme_pick (TRUE, is_high_contrast), output, error))
    return FALSE;

  ember_output_puts (output, "</div>\n");
  ember_html_put_element (
      output, "p id=\"keys\" class=\"dim\" hidden",
      _ ("Click a box to zoom, or use the arrow keys and Enter. Escape shows all, and / searches."));
  ember_output_puts (output, "</section>\n");
  return TRUE;
}

gboolean
ember_write_html (const EmberExport *export, GError **error)
{
  EmberOutput *output = export->output;
  EmberTheme theme = export->request->view.theme;
  gboolean is_high_contrast = theme == EMBER_THEME_HIGH_CONTRAST || theme == EMBER_THEME_HIGH_CONTRAST_DARK;
  g_autoptr (GBytes) script = dup_resource (RESOURCE_FOLDER "ember-page.js");
  g_autofree char *credit = g_strdup_printf (_ ("Exported by Emberline %s"), EMBER_VERSION);
  g_auto (EmberOwnedPicture) picture = { 0 };
  g_auto (EmberCaption) caption = { 0 };

  if (!ember_owned_picture_init (&picture, export->request, export->result, export->job, error))
    return FALSE;

  ember_caption_init (&caption, &picture);
  put_head (output, caption.title, is_high_contrast, script);
  ember_output_puts (output, "<body>\n");
  put_header (output, &caption, picture.note);

  ember_output_puts (output, "<main>\n");
  if (!ember_html_write_overview (export->result, caption.headline != NULL, output, export->job, error)
      || !put_graph (output, &picture, caption.kind, is_high_contrast, error)
      || !ember_html_write_table (export->request, export->result, output, error))
    return FALSE;
  ember_output_puts (output, "</main>\n");

  ember_html_put_element (output, "footer class=\"dim\"", credit);
  put_resource (output, "script", script);
  ember_output_puts (output, "</body>\n</html>\n");
  return TRUE;
}
