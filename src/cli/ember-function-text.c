/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-function-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-text-table.h"
#include "ember-units.h"

#define BAR_WIDTH 40
#define TAB_WIDTH 8

static const EmberMetric *
get_metric (const EmberFunctionReport *self)
{
  return self->table->graph->metric;
}

static void
write_section (EmberCli *cli, const char *heading, const EmberTextTable *text_table)
{
  ember_output_putc (cli->output, '\n');
  if (heading != NULL)
    ember_cli_print_line (cli, "%s", heading);
  ember_text_table_write (text_table, cli->output);
}

/* Each row begins with an empty cell, which indents it under its heading. */
static void
add_titles (EmberTextTable *text_table, const char *const *titles)
{
  ember_text_table_add_text (text_table, "");
  for (gsize i = 0; titles[i] != NULL; i++)
    ember_text_table_add_number (text_table, titles[i]);
}

static void
add_weight (EmberTextTable *text_table, const EmberFunctionReport *self, long double weight)
{
  ember_text_table_take_number (text_table, ember_format_weight (get_metric (self), weight));
}

static void
add_call_weight (EmberTextTable *text_table, const EmberFunctionReport *self, long double weight)
{
  ember_text_table_take_number (
      text_table, isnan (weight) ? g_strdup ("") : ember_format_call_weight (get_metric (self), weight));
}

static void
print_weights (const EmberFunctionReport *self, EmberCli *cli)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();

  for (EmberColumn column = EMBER_COLUMN_SELF; column <= EMBER_COLUMN_CALLS; column++)
    {
      long double value = ember_table_get_value (self->table, self->row, column);
      gboolean is_state = column >= EMBER_COLUMN_RUNNING && column <= EMBER_COLUMN_UNKNOWN;

      if (isnan (value) || (is_state && value == 0))
        continue;

      ember_text_table_add_text (text_table, "");
      ember_text_table_add_text (text_table, ember_table_get_title (self->table, column));
      ember_text_table_take_number (text_table, ember_table_format_cell (self->table, self->row, column));
      if (column != EMBER_COLUMN_CALLS)
        ember_text_table_take_number (text_table, ember_format_share (value, self->table->total));
      ember_text_table_end_row (text_table);
    }

  write_section (cli, NULL, text_table);
}

static void
print_neighbors (const EmberFunctionReport *self, EmberCli *cli, const char *heading, const GArray *neighbors)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  gint64 total = ember_weight_get_sum (&self->table->rows[self->row].total);

  for (guint i = 0; i < neighbors->len; i++)
    {
      const EmberNeighborWeights *neighbor = &g_array_index (neighbors, EmberNeighborWeights, i);
      g_autofree char *count = ember_format_calls (get_metric (self), neighbor->calls);

      ember_text_table_add_text (text_table, "");
      add_weight (text_table, self, neighbor->weights[EMBER_SIDE_AFTER]);
      ember_text_table_take_number (text_table,
                                    ember_format_share (neighbor->weights[EMBER_SIDE_AFTER], total));
      if (ember_table_has_column (self->table, EMBER_COLUMN_CALLS))
        ember_text_table_take_number (
            text_table, g_strdup_printf (ngettext ("%s call", "%s calls", neighbor->calls), count));
      ember_text_table_add_text (text_table, neighbor->name);
      ember_text_table_end_row (text_table);
    }

  if (neighbors->len > 0)
    write_section (cli, heading, text_table);
}

static void
print_figures (const EmberFunctionReport *self, EmberCli *cli)
{
  const char *labels[EMBER_N_FIGURES] = { _ ("Duration"), _ ("Self"), _ ("CPU") };
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();

  add_titles (text_table, (const char *[]){ "", _ ("Calls"), _ ("Sum"), _ ("Min"), _ ("Max"), _ ("Mean"),
                                            _ ("Deviation"), NULL });
  ember_text_table_end_row (text_table);

  for (EmberFigure figure = 0; figure < EMBER_N_FIGURES; figure++)
    {
      const EmberDurations *stats = &self->calls->figures[figure].stats;

      if (stats->count == 0)
        continue;

      ember_text_table_add_text (text_table, "");
      ember_text_table_add_text (text_table, labels[figure]);
      ember_text_table_take_number (text_table, ember_format_calls (get_metric (self), stats->count));
      add_weight (text_table, self, stats->sum);
      add_call_weight (text_table, self, stats->min);
      add_call_weight (text_table, self, stats->max);
      add_call_weight (text_table, self, ember_durations_get_mean (stats));
      add_call_weight (text_table, self, ember_durations_get_deviation (stats));
      ember_text_table_end_row (text_table);
    }

  write_section (
      cli, cli->request->call_path != NULL ? _ ("Statistics of the calls along the path") : _ ("Statistics"),
      text_table);
}

/* A single slow call among thousands still gets a mark. */
static char *
draw_bar (guint64 count, guint64 max_count)
{
  return g_strnfill (ceil ((double) count / MAX (max_count, 1) * BAR_WIDTH), '#');
}

static void
print_histogram (const EmberFunctionReport *self, EmberCli *cli)
{
  const EmberCalls *calls = self->calls;
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  g_autofree char *p50 = ember_format_call_weight (get_metric (self), calls->p50);
  g_autofree char *p90 = ember_format_call_weight (get_metric (self), calls->p90);
  g_autofree char *p99 = ember_format_call_weight (get_metric (self), calls->p99);
  g_autofree char *heading = g_strdup_printf (_ ("Durations: p50 %s, p90 %s, p99 %s"), p50, p90, p99);
  guint64 max_count = 0;

  for (guint i = 0; i < calls->n_bins; i++)
    max_count = MAX (max_count, calls->bins[i].count);

  for (guint i = 0; i < calls->n_bins; i++)
    {
      EmberBin bin = calls->bins[i];

      while (bin.count == 0 && i + 1 < calls->n_bins && calls->bins[i + 1].count == 0)
        bin.band.high = calls->bins[++i].band.high;

      ember_text_table_add_text (text_table, "");
      add_weight (text_table, self, bin.band.low);
      ember_text_table_add_text (text_table, "–");
      add_weight (text_table, self, bin.band.high);
      ember_text_table_take_number (text_table, ember_format_count (bin.count));
      ember_text_table_take_text (text_table, draw_bar (bin.count, max_count));
      ember_text_table_end_row (text_table);
    }

  write_section (cli, heading, text_table);
}

static void
print_slowest (const EmberFunctionReport *self, EmberCli *cli)
{
  const EmberProfile *profile = self->table->graph->profile;
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();

  for (const EmberCall *call = self->calls->slowest; call < self->calls->slowest + self->calls->n_slowest;
       call++)
    {
      g_autofree char *range = ember_print_range (call->range);

      ember_text_table_add_text (text_table, "");
      add_call_weight (text_table, self, call->value);
      if (ember_profile_has (profile, EMBER_FEATURE_TIMELINE))
        ember_text_table_take_text (text_table, g_strconcat ("--range ", range, NULL));
      ember_text_table_take_number (text_table, ember_function_report_dup_thread (self, call));
      ember_text_table_add_text (text_table, profile->threads[call->thread].name);
      if (call->is_unfinished)
        ember_text_table_add_text (text_table, _ ("unfinished"));
      if (call->labels != NULL)
        ember_text_table_take_text (text_table, ember_labels_to_text (call->labels, ", "));
      ember_text_table_end_row (text_table);
    }

  write_section (cli, _ ("Slowest calls, with their threads"), text_table);
}

static char *
expand_tabs (const char *text)
{
  GString *line = g_string_new (NULL);

  for (; text != NULL && *text != '\0'; text++)
    if (*text == '\t')
      g_string_append_printf (line, "%*s", (int) (TAB_WIDTH - line->len % TAB_WIDTH), "");
    else
      g_string_append_c (line, *text);

  return g_string_free (line, FALSE);
}

static void
add_line_weight (EmberTextTable *text_table, const EmberFunctionReport *self, gint64 weight)
{
  ember_text_table_take_number (
      text_table, weight != 0 ? ember_mark_estimate (ember_format_weight (self->lines_metric, weight),
                                                     self->lines_are_estimates)
                              : g_strdup (""));
  ember_text_table_take_number (text_table,
                                weight != 0 ? ember_format_share (weight, self->lines_total) : g_strdup (""));
}

static void
print_source (const EmberFunctionReport *self, EmberCli *cli)
{
  g_autoptr (EmberTextTable) text_table = ember_text_table_new ();
  g_autofree char *heading = g_strdup_printf (
      self->lines_are_whole_profile ? _ ("Lines of %s, over the whole profile") : _ ("Lines of %s"),
      self->source_path != NULL ? self->source_path : self->file);

  add_titles (text_table, (const char *[]){ _ ("Self"), "", _ ("Total"), "", _ ("Line"), NULL });
  ember_text_table_end_row (text_table);

  for (guint i = 0; i < self->lines->len; i++)
    {
      const EmberReportLine *line = &g_array_index (self->lines, EmberReportLine, i);

      ember_text_table_add_text (text_table, "");
      add_line_weight (text_table, self, line->self);
      add_line_weight (text_table, self, line->total);
      ember_text_table_take_number (text_table, g_strdup_printf ("%u", line->number));
      ember_text_table_take_text (text_table, expand_tabs (line->text));
      ember_text_table_end_row (text_table);
    }

  write_section (cli, heading, text_table);
}

static void
print_identity (const EmberFunctionReport *self, EmberCli *cli)
{
  const EmberCallgraph *graph = self->table->graph;
  const EmberFrame *frame = &graph->profile->frames[self->table->rows[self->row].frame];

  ember_cli_print_line (cli, "%s", self->table->rows[self->row].name);
  if (!ember_by_names_functions (graph->query->by))
    return;

  if (frame->file != 0 && frame->first_line != 0)
    ember_cli_print_line (cli, "  %s:%u", self->file, frame->first_line);
  else if (frame->file != 0)
    ember_cli_print_line (cli, "  %s", self->file);
  if (frame->module != 0)
    ember_cli_print_line (cli, "  %s", ember_profile_get_string (graph->profile, frame->module));
}

void
ember_function_report_write_text (const EmberFunctionReport *self, EmberCli *cli)
{
  print_identity (self, cli);
  ember_cli_print_totals (cli, self->table->graph);
  print_weights (self, cli);
  print_neighbors (self, cli, _ ("Callers"), self->neighbors->callers);
  print_neighbors (self, cli, _ ("Callees"), self->neighbors->callees);

  if (self->calls != NULL && self->calls->count > 0)
    {
      print_figures (self, cli);
      print_histogram (self, cli);
      print_slowest (self, cli);
    }

  if (self->lines != NULL)
    print_source (self, cli);
}
