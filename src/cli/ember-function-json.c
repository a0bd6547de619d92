/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-function-report.h"

#include <math.h>

#include "ember-event-rows-writer.h"
#include "ember-rows.h"
#include "ember-units.h"

typedef struct
{
  const EmberFunctionReport *report;
  const EmberMetric *metric;
  EmberJsonWriter json;
} Writer;

static void
put_weight (Writer *self, const char *key, gint64 weight)
{
  ember_json_take_number (&self->json, key, ember_print_weight (self->metric, weight));
}

static void
put_rounded (Writer *self, const char *key, long double weight)
{
  ember_json_take_number (&self->json, key,
                          isnan (weight) ? NULL : ember_print_weight (self->metric, llroundl (weight)));
}

static void
put_neighbors (Writer *self, const char *key, const GArray *neighbors)
{
  ember_json_begin_array (&self->json, key);
  for (guint i = 0; i < neighbors->len; i++)
    {
      const EmberNeighborWeights *neighbor = &g_array_index (neighbors, EmberNeighborWeights, i);

      ember_json_begin_object (&self->json, NULL);
      ember_json_put_string (&self->json, "name", neighbor->bare_name);
      ember_json_put_string (&self->json, "unique_name", neighbor->name);
      put_weight (self, "total", neighbor->weights[EMBER_SIDE_AFTER]);
      ember_json_put_integer_if (&self->json, "calls",
                                 ember_table_has_column (self->report->table, EMBER_COLUMN_CALLS),
                                 neighbor->calls);
      ember_json_end_object (&self->json);
    }
  ember_json_end_array (&self->json);
}

static void
put_call (Writer *self, const char *key, const EmberCall *call)
{
  g_autofree char *thread = ember_function_report_dup_thread (self->report, call);

  ember_json_begin_object (&self->json, key);
  put_weight (self, "value", call->value);
  ember_json_put_known (&self->json, "thread", thread);
  ember_json_put_integer (&self->json, "start", call->range.start_ns);
  ember_json_put_integer (&self->json, "end", call->range.end_ns);
  ember_json_put_boolean (&self->json, "unfinished", call->is_unfinished);
  ember_json_put_labels (&self->json, "labels", call->labels);
  ember_json_end_object (&self->json);
}

static void
put_figure (Writer *self, const char *key, const EmberFigureStats *figure)
{
  if (figure->stats.count == 0)
    {
      ember_json_put_null (&self->json, key);
      return;
    }

  ember_json_begin_object (&self->json, key);
  ember_json_put_integer (&self->json, "count", figure->stats.count);
  ember_json_take_number (
      &self->json, "total",
      ember_print_decimal (figure->stats.sum / powl (10, self->metric->scale), self->metric->scale));
  put_weight (self, "min", figure->stats.min);
  put_weight (self, "max", figure->stats.max);
  put_rounded (self, "mean", ember_durations_get_mean (&figure->stats));
  put_rounded (self, "stddev", ember_durations_get_deviation (&figure->stats));
  put_call (self, "shortest", &figure->shortest);
  put_call (self, "longest", &figure->longest);
  ember_json_end_object (&self->json);
}

static void
put_statistics (Writer *self, const EmberCalls *calls)
{
  if (calls == NULL || calls->count == 0)
    {
      ember_json_put_null (&self->json, "statistics");
      return;
    }

  ember_json_begin_object (&self->json, "statistics");
  put_figure (self, "duration", &calls->figures[EMBER_FIGURE_DURATION]);
  put_figure (self, "self", &calls->figures[EMBER_FIGURE_SELF]);
  put_figure (self, "cpu", &calls->figures[EMBER_FIGURE_CPU]);
  ember_json_put_integer (&self->json, "unfinished", calls->n_unfinished);
  put_weight (self, "p50", calls->p50);
  put_weight (self, "p90", calls->p90);
  put_weight (self, "p99", calls->p99);

  ember_json_begin_array (&self->json, "histogram");
  for (const EmberBin *bin = calls->bins; bin < calls->bins + calls->n_bins; bin++)
    {
      ember_json_begin_object (&self->json, NULL);
      put_weight (self, "low", bin->band.low);
      put_weight (self, "high", bin->band.high);
      ember_json_put_integer (&self->json, "count", bin->count);
      ember_json_end_object (&self->json);
    }
  ember_json_end_array (&self->json);

  ember_json_begin_array (&self->json, "slowest");
  for (guint i = 0; i < calls->n_slowest; i++)
    put_call (self, NULL, &calls->slowest[i]);
  ember_json_end_array (&self->json);
  ember_json_end_object (&self->json);
}

static void
put_source (Writer *self, const EmberFunctionReport *report)
{
  if (report->lines == NULL)
    {
      ember_json_put_null (&self->json, "source");
      return;
    }

  ember_json_begin_object (&self->json, "source");
  ember_json_put_string (&self->json, "path", report->source_path);
  ember_json_put_string (&self->json, "metric", report->lines_metric->name);
  ember_json_put_boolean (&self->json, "whole_profile", report->lines_are_whole_profile);
  ember_json_put_boolean (&self->json, "estimated", report->lines_are_estimates);
  ember_json_begin_array (&self->json, "lines");
  for (guint i = 0; i < report->lines->len; i++)
    {
      const EmberReportLine *line = &g_array_index (report->lines, EmberReportLine, i);

      ember_json_begin_object (&self->json, NULL);
      ember_json_put_integer (&self->json, "line", line->number);
      ember_json_take_number (&self->json, "self", ember_print_weight (report->lines_metric, line->self));
      ember_json_take_number (&self->json, "total", ember_print_weight (report->lines_metric, line->total));
      ember_json_put_string (&self->json, "text", line->text);
      ember_json_end_object (&self->json);
    }
  ember_json_end_array (&self->json);
  ember_json_end_object (&self->json);
}

void
ember_function_report_write_json (const EmberFunctionReport *self, const EmberCli *cli)
{
  Writer writer = { self, self->table->graph->metric, { cli->output } };

  ember_json_begin_object (&writer.json, NULL);
  ember_cli_put_totals (&writer.json, self->table->graph);
  ember_json_begin_object (&writer.json, "function");
  ember_rows_put_json (self->table, self->row, &writer.json);
  ember_json_end_object (&writer.json);

  put_neighbors (&writer, "callers", self->neighbors->callers);
  put_neighbors (&writer, "callees", self->neighbors->callees);
  put_statistics (&writer, self->calls);
  put_source (&writer, self);
  ember_cli_put_warnings (cli, &writer.json);
  ember_json_end_object (&writer.json);
}
