/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-html-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-html.h"
#include "ember-listing.h"
#include "ember-name.h"
#include "ember-text.h"
#include "ember-units.h"

#define MAX_NAME_BYTES 300

/* A browser sorts and lays out this many without a delay. */
#define MAX_ROWS 2000

typedef struct
{
  const EmberListing *listing;
  const EmberTable *table;
  EmberColumn columns[EMBER_N_COLUMNS];
  guint n_columns;
  EmberOutput *output;
} Writer;

static void
put_head (const Writer *self)
{
  ember_output_puts (self->output, "<thead><tr>");
  for (guint i = 0; i < self->n_columns; i++)
    {
      EmberColumn column = self->columns[i];

      ember_output_printf (self->output, "<th scope=\"col\"%s",
                           ember_column_is_text (column) ? " class=\"text\"" : "");
      if (column == self->listing->sort)
        ember_output_printf (self->output, " aria-sort=\"%s\"",
                             self->listing->is_descending ? "descending" : "ascending");
      ember_output_putc (self->output, '>');
      ember_html_put_text (self->output, ember_table_get_title (self->table, column));
      ember_output_puts (self->output, "</th>");
    }
  ember_output_puts (self->output, "</tr></thead>\n");
}

static void
put_name_part (const Writer *self, const char *tag, const char *text)
{
  g_autoptr (GString) line = g_string_new (NULL);

  ember_text_append_line (line, text, MAX_NAME_BYTES);
  ember_html_put_element (self->output, tag, line->str);
}

/* Files, modules and threads have no qualifier to take off. */
static void
put_name (const Writer *self, const EmberTableRow *row)
{
  gboolean is_function = !row->is_group && ember_by_names_functions (self->table->graph->query->by);
  g_auto (EmberName) name = { 0 };

  ember_name_init (&name, row->name);
  ember_output_puts (self->output, "<th scope=\"row\" class=\"text\">");
  ember_html_open_link (self->output, row->name);

  put_name_part (self, "span", is_function ? name.own : row->name);
  if (is_function && *name.qualifier != '\0')
    {
      ember_output_putc (self->output, ' ');
      put_name_part (self, "span class=\"dim\"", name.qualifier);
    }

  ember_output_puts (self->output, "</a></th>");
}

/* The class of a change that is more than noise, which colours it. */
static const char *
get_change_class (const Writer *self, guint32 row, EmberColumn column)
{
  EmberChange change =
      ember_table_get_change (self->table, row, ember_column_has (column, EMBER_COLUMN_IS_OF_TOTAL));

  return change.is_noise || change.change == 0 ? "dim" : change.change > 0 ? "grew" : "shrank";
}

/* The script sorts by `data-value`. As in the window, changes sort by their size. */
static void
put_number (const Writer *self, guint32 row, EmberColumn column)
{
  double value = (double) ember_table_get_value (self->table, row, column);
  gboolean is_change = ember_column_is_change (column) || ember_columns[column].kind == EMBER_CELL_GROWTH;
  g_autofree char *text = ember_table_format_cell (self->table, row, column);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  ember_output_puts (self->output, "<td");
  if (!isnan (value))
    ember_output_printf (
        self->output, " data-value=\"%s\"",
        g_ascii_dtostr (digits, sizeof digits, MIN (is_change ? fabs (value) : value, G_MAXDOUBLE)));
  if (is_change)
    ember_output_printf (self->output, " class=\"%s\"", get_change_class (self, row, column));
  else if (value == 0)
    ember_output_puts (self->output, " class=\"dim\"");
  ember_output_putc (self->output, '>');
  ember_html_put_text (self->output, text);

  if (ember_column_has (column, EMBER_COLUMN_HAS_SHARE) && self->table->baseline == NULL && !isnan (value))
    {
      g_autofree char *share = ember_format_share (value, (double) self->table->total);

      ember_output_putc (self->output, ' ');
      ember_html_put_element (self->output, "span class=\"share\"", share);
    }
  ember_output_puts (self->output, "</td>");
}

static void
put_row (const Writer *self, guint32 row)
{
  ember_output_puts (self->output, "<tr>");
  for (guint i = 0; i < self->n_columns; i++)
    {
      EmberColumn column = self->columns[i];

      if (column == EMBER_COLUMN_NAME)
        put_name (self, &self->table->rows[row]);
      else if (ember_column_is_text (column))
        put_name_part (self, "td class=\"text\"", ember_table_get_text (self->table, row, column));
      else
        put_number (self, row, column);
    }
  ember_output_puts (self->output, "</tr>\n");
}

/* Says which rows these are, as sorting in the browser brings in no others. */
static void
put_row_count (const Writer *self)
{
  const EmberListing *listing = self->listing;
  g_autofree char *n_shown = ember_format_count (listing->n_lines);
  g_autofree char *n_all = ember_format_count ((guint64) listing->n_lines + listing->n_left_out);
  g_autofree char *extent =
      listing->n_left_out > 0
          ? g_strdup_printf (_ ("The first %s of %s rows, by “%s”. Sorting here rearranges only these."),
                             n_shown, n_all, ember_table_get_title (self->table, listing->sort))
          : g_strdup_printf (ngettext ("%s row.", "%s rows.", listing->n_lines), n_shown);

  ember_output_puts (self->output, "<p class=\"dim\">");
  ember_html_put_text (self->output, extent);
  if (listing->result->search != NULL)
    {
      g_autofree char *text = g_strdup_printf (_ ("Only names that match “%s” are listed."),
                                               ember_search_get_text (listing->result->search));

      ember_output_putc (self->output, ' ');
      ember_html_put_text (self->output, text);
    }
  ember_output_puts (self->output, "</p>\n");
}

gboolean
ember_html_write_table (const EmberRequest *request, const EmberResult *result, EmberOutput *output,
                        GError **error)
{
  EmberListingOptions options = ember_request_get_listing_options (request);
  g_autoptr (EmberListing) listing = NULL;
  Writer self = { .output = output };

  options.is_tree = FALSE;
  options.max_lines = MAX_ROWS;
  listing = ember_listing_new (result, &options);
  if (!ember_listing_check (listing, &options, error))
    return FALSE;

  self.listing = listing;
  self.table = listing->table;
  for (const EmberColumn *column = ember_columns_for_people; *column != EMBER_COLUMN_NONE; column++)
    if (ember_listing_shows_column (listing, *column))
      self.columns[self.n_columns++] = *column;

  ember_output_puts (output, "<section id=\"table\">\n");
  ember_html_put_element (output, "h2 id=\"table-title\"", _ ("Table"));
  put_row_count (&self);
  ember_output_puts (output, "<div class=\"card\"><table aria-labelledby=\"table-title\">\n");
  put_head (&self);
  ember_output_puts (output, "<tbody>\n");
  for (guint line = 0; line < listing->n_lines; line++)
    put_row (&self, ember_listing_get_row (listing, line));
  ember_output_puts (output, "</tbody></table></div></section>\n");

  return TRUE;
}
