/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-html.h"

#include "ember-describe.h"
#include "ember-text.h"

static void
put_line (EmberOutput *output, const char *text, gsize max_bytes)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_autofree char *escaped = NULL;

  ember_text_append_line (line, text, max_bytes);
  escaped = g_markup_escape_text (line->str, (gssize) line->len);
  ember_output_puts (output, escaped);
}

void
ember_html_put_text (EmberOutput *output, const char *text)
{
  put_line (output, text, strlen (text));
}

void
ember_html_put_element (EmberOutput *output, const char *tag, const char *text)
{
  ember_output_printf (output, "<%s>", tag);
  ember_html_put_text (output, text);
  ember_output_printf (output, "</%.*s>", (int) strcspn (tag, " "), tag);
}

/* The graph knows a box by the first line of its tooltip, so the name is cut to the same length. */
void
ember_html_open_link (EmberOutput *output, const char *function)
{
  ember_output_puts (output, "<a href=\"#graph\" title=\"");
  put_line (output, function, EMBER_DESCRIBE_MAX_NAME_BYTES);
  ember_output_puts (output, "\">");
}
