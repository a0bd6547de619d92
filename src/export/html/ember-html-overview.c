/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-html-overview.h"

#include <glib/gi18n.h>

#include "ember-html.h"
#include "ember-overview.h"

static void
put_finding (EmberOutput *output, const EmberFinding *finding)
{
  gboolean is_link = finding->name != NULL && ember_finding_names_function (finding);

  ember_output_puts (output, "<dd>");
  if (is_link)
    ember_html_open_link (output, finding->name);
  ember_html_put_text (output, finding->text);
  ember_output_puts (output, is_link ? "</a></dd>\n" : "</dd>\n");
}

gboolean
ember_html_write_overview (const EmberResult *result, gboolean has_headline, EmberOutput *output,
                           EmberJob *job, GError **error)
{
  g_autoptr (GArray) findings = ember_overview_new (result, FALSE, job, error);
  const char *heading = NULL;

  if (findings == NULL)
    return FALSE;

  for (guint i = 0; i < findings->len; i++)
    {
      const EmberFinding *finding = &g_array_index (findings, EmberFinding, i);

      if (finding->kind == EMBER_FINDING_CHANGE && has_headline)
        continue;

      if (heading == NULL)
        {
          ember_output_puts (output, "<section id=\"overview\">\n");
          ember_html_put_element (output, "h2", _ ("Overview"));
          ember_output_puts (output, "<dl class=\"card\">\n");
        }

      if (g_strcmp0 (heading, ember_finding_get_heading (finding)) != 0)
        {
          heading = ember_finding_get_heading (finding);
          ember_html_put_element (output, "dt", heading);
        }
      put_finding (output, finding);
    }

  if (heading != NULL)
    ember_output_puts (output, "</dl></section>\n");
  return TRUE;
}
