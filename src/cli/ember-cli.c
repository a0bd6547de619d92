/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-cli.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "ember-escape.h"
#include "ember-futile-options.h"
#include "ember-location.h"
#include "ember-posix.h"
#include "ember-progress.h"
#include "ember-saved-view.h"
#include "ember-strv.h"
#include "ember-units.h"

void
ember_cli_clear (EmberCli *self)
{
  g_clear_pointer (&self->suggestions, g_strfreev);
  g_clear_pointer (&self->warnings, g_strfreev);
  g_clear_pointer (&self->result, ember_result_unref);
  g_clear_pointer (&self->base, ember_document_unref);
  g_clear_pointer (&self->document, ember_document_unref);
  g_clear_pointer (&self->output, ember_output_free);
  g_clear_pointer (&self->location, g_free);
  g_clear_pointer (&self->format_id, g_free);
  g_clear_pointer (&self->job, ember_job_unref);
  g_clear_pointer (&self->request, ember_request_free);
}

char *
ember_cli_steal_operand (EmberCli *self)
{
  GStrv operands = self->request->files;
  char *first = operands[0];

  memmove (operands, operands + 1, g_strv_length (operands) * sizeof (char *));
  return first;
}

gboolean
ember_cli_expand_view (EmberCli *self, EmberRequestParts parts, GError **error)
{
  g_autofree char *warning = NULL;

  if (!ember_request_expand_view (&self->request, parts, &warning, error))
    return FALSE;

  ember_cli_warn (self, warning);
  return TRUE;
}

gboolean
ember_cli_writes_to_stdout (const EmberCli *self)
{
  return self->location == NULL || g_str_equal (self->location, "-");
}

gboolean
ember_cli_writes_to_terminal (const EmberCli *self)
{
  return isatty (ember_cli_writes_to_stdout (self) ? STDOUT_FILENO
                                                   : ember_location_get_descriptor (self->location));
}

static gboolean
open_output (EmberCli *self, GError **error)
{
  g_auto (GStrv) inputs = ember_request_dup_inputs (self->request);

  self->output = ember_output_new_for_location (self->location != NULL ? self->location : "-",
                                                (const char *const *) inputs, error);
  return self->output != NULL;
}

/* Only a picture can show the paths of both sides of a comparison. */
static void
choose_one_side (EmberCli *self)
{
  if (self->request->side == EMBER_SIDE_BOTH)
    self->request->side = EMBER_SIDE_AFTER;
}

gboolean
ember_cli_open_report (EmberCli *self, EmberReportFormat last, GError **error)
{
  const char *ids[] = { "text", "json", "csv", NULL };
  const char *extension = self->location != NULL ? strrchr (self->location, '.') : NULL;

  choose_one_side (self);
  ids[last + 1] = NULL;
  for (EmberReportFormat format = 0; extension != NULL && format <= last; format++)
    if (g_ascii_strcasecmp (extension + 1, ids[format]) == 0)
      self->format = format;

  if (self->format_id != NULL && !ember_parse_choice (self->format_id, ids, &self->format, error))
    {
      g_prefix_error (error, "--format: ");
      return FALSE;
    }

  return open_output (self, error);
}

gboolean
ember_cli_open_export (EmberCli *self, const EmberExportFormat *format, GError **error)
{
  if (!(format->flags & EMBER_EXPORT_PICTURE))
    choose_one_side (self);

  if ((format->flags & EMBER_EXPORT_BINARY) && ember_cli_writes_to_terminal (self))
    return ember_fail (error, EMBER_ERROR_USAGE,
                       _ ("The format %s is not text; name a file with -o, or redirect the output"),
                       format->id);

  return open_output (self, error);
}

static EmberDocument *
load_side (const EmberCli *self, GStrv files, GError **error)
{
  g_autoptr (EmberJob) job = ember_job_new (ember_job_get_cancellable (self->job));
  G_GNUC_UNUSED g_autoptr (EmberProgress) progress = ember_progress_start (job, _ ("Loading"));

  return ember_document_load (self->request, (const char *const *) files, FALSE, job, error);
}

static void
print_warnings (EmberCli *self, const EmberProfile *profile)
{
  /* The warnings of merged files name their file already. */
  const char *file =
      self->request->base_files != NULL && profile->inputs->len == 1 ? profile->inputs->pdata[0] : NULL;

  for (guint i = 0; i < profile->warnings->len; i++)
    {
      g_autofree char *named =
          file != NULL ? g_strconcat (file, ": ", profile->warnings->pdata[i], NULL) : NULL;

      ember_cli_warn (self, named != NULL ? named : profile->warnings->pdata[i]);
    }
}

static gboolean
check_files (const EmberRequest *request, GError **error)
{
  g_auto (GStrv) inputs = ember_request_dup_inputs (request);
  guint n_from_stdin = 0;

  for (gsize i = 0; inputs[i] != NULL; i++)
    n_from_stdin += g_str_equal (inputs[i], "-");

  if (request->files[0] == NULL)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Name a file to read, or “-” for standard input"));
  if (n_from_stdin > 1)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Standard input can be read only once"));

  return TRUE;
}

gboolean
ember_cli_load (EmberCli *self, GError **error)
{
  const EmberRequest *request = self->request;

  if (!check_files (request, error) || !ember_request_check (request, error))
    return FALSE;

  if (request->base_files != NULL)
    {
      self->base = load_side (self, request->base_files, error);
      if (self->base == NULL)
        return FALSE;
      print_warnings (self, self->base->profile);
    }

  self->document = load_side (self, request->files, error);
  if (self->document == NULL)
    return FALSE;

  if (!self->reports_warnings)
    print_warnings (self, self->document->profile);
  ember_cli_warn_of_futile_symbols (self);
  if (request->max_memory_bytes > 0)
    ember_job_set_memory_budget (self->job, request->max_memory_bytes);
  return TRUE;
}

gboolean
ember_cli_answer_with (EmberCli *self, const EmberRequest *request, GError **error)
{
  g_autoptr (EmberResult) previous = g_steal_pointer (&self->result);
  g_autoptr (EmberProgress) progress = ember_progress_start (self->job, _ ("Analyzing"));

  self->result = ember_result_new (request, self->document, self->base, previous, self->job, error);
  if (self->result == NULL)
    return FALSE;

  if (self->result->comparison_error != NULL)
    {
      g_propagate_error (error, g_error_copy (self->result->comparison_error));
      return FALSE;
    }

  g_clear_pointer (&progress, ember_progress_stop);
  ember_cli_warn (self, ember_result_get_caveat (self->result));
  ember_cli_warn_of_futile_options (self);
  return TRUE;
}

gboolean
ember_cli_answer (EmberCli *self, GError **error)
{
  return (self->document != NULL || ember_cli_load (self, error))
         && ember_cli_answer_with (self, self->request, error);
}

void
ember_cli_warn (EmberCli *self, const char *text)
{
  if (text == NULL
      || (self->warnings != NULL && g_strv_contains ((const char *const *) self->warnings, text)))
    return;

  ember_cli_say (_ ("warning: %s"), text);
  ember_strv_add (&self->warnings, text);
}

void
ember_cli_warn_about_paths (EmberCli *self)
{
  ember_cli_warn (self, ember_result_describe_estimate (self->result));
  if (self->result->graph->is_pruned)
    ember_cli_warn (self, _ ("The tree is too large, so its lightest paths stop short."));
}

gboolean
ember_cli_write_export (EmberCli *self, const EmberExportFormat *format, GError **error)
{
  if (format->flags & EMBER_EXPORT_BOTTOM_UP)
    ember_cli_warn_about_paths (self);
  else if (format->flags & EMBER_EXPORT_LISTS_STACKS)
    ember_cli_warn (self, ember_result_describe_estimate (self->result));

  return ember_export_write (format, self->request, self->result, self->output, self->job, error);
}

/* Not through stdio, where a closed pipe would end the program before it has cleaned up. */
void
ember_cli_say_after (const char *prefix, const char *text)
{
  g_autoptr (GString) line = g_string_new (prefix);

  ember_append_printable (line, text, "");
  g_string_append_c (line, '\n');
  ember_write_all (STDERR_FILENO, line->str, line->len, NULL);
}

void
ember_cli_say (const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  ember_cli_say_after ("emberline-cli: ", message);
}

void
ember_cli_print_line (EmberCli *self, const char *format, ...)
{
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  ember_write_printable (self->output, line);
  ember_output_putc (self->output, '\n');
}

void
ember_cli_put_warnings (const EmberCli *self, EmberJsonWriter *json)
{
  ember_json_begin_array (json, "warnings");
  for (gsize i = 0; self->warnings != NULL && self->warnings[i] != NULL; i++)
    ember_json_put_string (json, NULL, self->warnings[i]);
  ember_json_end_array (json);
}

void
ember_cli_put_totals (EmberJsonWriter *json, const EmberCallgraph *graph)
{
  ember_json_put_string (json, "metric", graph->metric->name);
  ember_json_put_string (json, "unit", ember_unit_get_id (graph->metric->unit));
  ember_json_take_number (
      json, "total", ember_print_weight (graph->metric, ember_callgraph_get_total (graph, EMBER_ROOT_NODE)));
  ember_json_put_boolean (json, "calls_estimated", graph->metric->flags & EMBER_METRIC_ESTIMATED_CALLS);
}

void
ember_cli_print_totals (EmberCli *self, const EmberCallgraph *graph)
{
  g_autofree char *total =
      ember_format_weight (graph->metric, ember_callgraph_get_total (graph, EMBER_ROOT_NODE));
  g_autofree char *range = NULL;

  if (ember_range_is_all (graph->query->range))
    {
      /* Translators: a metric and its sum, such as "Wall time: 1.45 s in all". */
      ember_cli_print_line (self, _ ("%s: %s in all"), ember_metric_get_label (graph->metric), total);
      return;
    }

  range = ember_format_range (graph->query->range, graph->profile);
  /* Translators: a metric, its sum and a range of time. */
  ember_cli_print_line (self, _ ("%s: %s within %s"), ember_metric_get_label (graph->metric), total, range);
}
