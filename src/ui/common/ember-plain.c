/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-plain.h"

#include "ember-name.h"
#include "ember-text.h"

#define MAX_LINE_BYTES 1000
#define MAX_LINES 24
#define MAX_WORD_CHARS 60
#define MAX_TOOLTIP_CHARS 600
#define DIM_ALPHA (G_MAXUINT16 * 6 / 10)
#define ZERO_WIDTH_SPACE 0x200b

char *
ember_plain_dup_line (const char *text)
{
  GString *line = g_string_new (NULL);

  ember_text_append_line (line, text, MAX_LINE_BYTES);
  return g_string_free (line, FALSE);
}

char *
ember_plain_dup_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", MAX_LINES);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *raw = lines[i];

      lines[i] = ember_plain_dup_line (raw);
    }

  return g_strjoinv ("\n", lines);
}

char *
ember_plain_dup_tooltip (const char *text)
{
  g_autofree char *lines = ember_plain_dup_lines (text);
  GString *tooltip = g_string_new (NULL);
  guint n_chars = 0;
  guint n_in_all = 0;

  for (const char *c = lines; *c != '\0'; c = g_utf8_next_char (c))
    {
      if (n_in_all++ == MAX_TOOLTIP_CHARS)
        return g_string_free (g_string_append (tooltip, "…"), FALSE);

      n_chars = g_ascii_isspace (*c) ? 0 : n_chars + 1;
      g_string_append_unichar (tooltip, g_utf8_get_char (c));
      if (n_chars > 0 && n_chars % MAX_WORD_CHARS == 0)
        g_string_append_unichar (tooltip, ZERO_WIDTH_SPACE);
    }

  return g_string_free (tooltip, FALSE);
}

void
ember_plain_set_tooltip (gpointer widget, const char *text)
{
  g_autofree char *tooltip = ember_plain_dup_tooltip (text);

  gtk_widget_set_tooltip_text (widget, tooltip);
}

void
ember_plain_set_inscription (GtkInscription *inscription, const char *text)
{
  g_autofree char *line = ember_plain_dup_line (text);

  gtk_inscription_set_attributes (inscription, NULL);
  gtk_inscription_set_text (inscription, line);
}

/* GTK 4.8 does not free an inscription's attributes with it. */
static void
drop_attributes_cb (GtkInscription *inscription)
{
  gtk_inscription_set_attributes (inscription, NULL);
}

void
ember_plain_set_function (GtkInscription *inscription, const char *name)
{
  g_autofree char *line = ember_plain_dup_line (name);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *dim = pango_attr_foreground_alpha_new (DIM_ALPHA);
  g_auto (EmberName) parts = { 0 };
  g_autofree char *text = NULL;
  const char *owner;

  /* The end of the text is what gets cut, so only the innermost qualifier is worth its room. */
  ember_name_init (&parts, line);
  owner = strlen (parts.owned) > strlen (parts.own)
              ? parts.qualifier + MIN (strlen (parts.plain) - strlen (parts.owned), strlen (parts.qualifier))
              : "";
  text = g_strjoin ("  ", parts.own, *owner != '\0' ? owner : NULL, NULL);

  dim->start_index = strlen (parts.own);
  pango_attr_list_insert (attributes, dim);
  if (g_strcmp0 (gtk_inscription_get_text (inscription), text) == 0)
    return;

  g_signal_handlers_disconnect_by_func (inscription, drop_attributes_cb, NULL);
  g_signal_connect (inscription, "destroy", G_CALLBACK (drop_attributes_cb), NULL);
  gtk_inscription_set_attributes (inscription, attributes);
  gtk_inscription_set_text (inscription, text);
}

gboolean
ember_label_update_text (GtkLabel *label, const char *text)
{
  if (g_str_equal (gtk_label_get_text (label), text))
    return FALSE;

  gtk_label_set_text (label, text);
  return TRUE;
}

void
ember_plain_set_line (GtkLabel *label, const char *text)
{
  g_autofree char *line = ember_plain_dup_line (text);

  if (ember_label_update_text (label, line))
    ember_plain_set_tooltip (label, line);
}

void
ember_plain_set_lines (GtkLabel *label, const char *text)
{
  g_autofree char *lines = ember_plain_dup_lines (text);

  gtk_label_set_text (label, lines);
}

void
ember_plain_append_part (GString *list, const char *part)
{
  if (part == NULL || *part == '\0')
    return;

  if (list->len > 0)
    g_string_append (list, " · ");
  ember_text_append_line (list, part, MAX_LINE_BYTES);
}

void
ember_plain_append_swatch (GString *markup, const char *separator, EmberColor color, const char *label)
{
  g_autofree char *line = ember_plain_dup_line (label);
  g_autofree char *escaped = g_markup_escape_text (line, -1);

  g_string_append_printf (markup, "%s<span color='#%06x'>■</span> %s", markup->len > 0 ? separator : "",
                          color, escaped);
}

void
ember_plain_bind_units (GtkLabel *label)
{
  const char *text = gtk_label_get_text (label);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  for (const char *space = strchr (text, ' '); space != NULL; space = strchr (space + 1, ' '))
    if (space > text && g_ascii_isdigit (space[-1]) && space[1] != '\0')
      {
        PangoAttribute *unbroken = pango_attr_allow_breaks_new (FALSE);

        unbroken->start_index = space - 1 - text;
        unbroken->end_index = g_utf8_next_char (space + 1) - text;
        pango_attr_list_insert (attributes, unbroken);
      }

  gtk_label_set_attributes (label, attributes);
}
