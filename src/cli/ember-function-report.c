/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-function-report.h"

#include <glib/gi18n.h>

#include "ember-lines.h"
#include "ember-progress.h"
#include "ember-source.h"

/* A profile does not say where a function ends, so the listing runs a little past its last weighed line. */
#define N_CONTEXT_LINES 2

static void
read_source (EmberFunctionReport *self, EmberCli *cli)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberSourceFile) source =
      ember_source_file_read (self->file, (const char *const *) cli->request->source_roots, &error);

  if (source != NULL)
    {
      if (g_str_has_suffix (source->text, "\n"))
        source->text[strlen (source->text) - 1] = '\0';
      self->source_path = g_strdup (source->path);
      self->source_lines = g_strsplit_set (source->text, "\n", -1);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    {
      g_autofree char *warning =
          g_strdup_printf (_ ("%s was not found; name its folder with --source-root"), self->file);

      ember_cli_warn (cli, warning);
    }
  else
    ember_cli_warn (cli, error->message);
}

/* Lists the source from @first to @last, as far as it is at hand, and every weighed line. */
static void
merge_lines (EmberFunctionReport *self, const GArray *weighed, guint64 first, guint64 last)
{
  guint n_source_lines = self->source_lines != NULL ? g_strv_length (self->source_lines) : 0;
  guint64 next = MAX (first, 1);

  last = MIN (last, n_source_lines);
  self->lines = g_array_new (FALSE, FALSE, sizeof (EmberReportLine));

  for (guint i = 0; i < weighed->len || next <= last;)
    {
      const EmberLine *line = i < weighed->len ? &g_array_index (weighed, EmberLine, i) : NULL;
      EmberReportLine entry = { next };

      if (line != NULL && (line->line <= next || next > last))
        {
          entry = (EmberReportLine){ line->line, line->self, line->total };
          i++;
        }

      if (entry.number >= 1 && entry.number <= n_source_lines)
        entry.text = self->source_lines[entry.number - 1];
      g_array_append_val (self->lines, entry);
      next = MAX (next, (guint64) entry.number + 1);
    }
}

static gboolean
collect_lines (EmberFunctionReport *self, EmberCli *cli, gboolean whole_file, GError **error)
{
  const EmberCallgraph *graph = self->table->graph;
  const EmberFrame *frame = &graph->profile->frames[self->table->rows[self->row].frame];
  g_autoptr (EmberLines) lines =
      ember_lines_new (cli->document->analyzer, graph->query, self->file, !whole_file, cli->job, error);
  const GArray *weighed;
  guint64 first, last;

  if (lines == NULL)
    return FALSE;

  if (!whole_file)
    ember_lines_keep_function (lines, self->table->rows[self->row].name_id);
  weighed = lines->lines;
  if (weighed->len == 0)
    return TRUE;

  first = g_array_index (weighed, EmberLine, 0).line;
  first = frame->first_line != 0 ? MIN (first, frame->first_line) : first - MIN (first, N_CONTEXT_LINES);
  last = (guint64) g_array_index (weighed, EmberLine, weighed->len - 1).line + N_CONTEXT_LINES;

  self->lines_metric = lines->metric;
  self->lines_total = lines->total;
  self->lines_are_estimates = lines->is_estimate;
  self->lines_are_whole_profile = lines->is_whole_profile;
  read_source (self, cli);
  merge_lines (self, weighed, whole_file ? 1 : first, whole_file ? G_MAXUINT32 : last);
  return TRUE;
}

static gboolean
collect_calls (EmberFunctionReport *self, EmberCli *cli, GError **error)
{
  const EmberRequest *request = cli->request;
  G_GNUC_UNUSED g_autoptr (EmberProgress) progress = ember_progress_start (cli->job, _ ("Analyzing"));

  self->calls = ember_calls_new (cli->document->analyzer, request->query, request->function,
                                 (const char *const *) request->call_path, cli->job, error);
  return self->calls != NULL;
}

gboolean
ember_function_report_init (EmberFunctionReport *self, EmberCli *cli, guint32 row, gboolean whole_file,
                            GError **error)
{
  const EmberTable *table = ember_result_get_table (cli->result);
  const EmberCallgraph *graph = table->graph;
  const EmberProfile *profile = graph->profile;
  EmberStringId file = graph->query->by != EMBER_BY_MODULE ? profile->frames[table->rows[row].frame].file : 0;

  self->table = table;
  self->row = row;
  self->file = ember_profile_get_string (profile, file);
  self->neighbors = ember_neighbors_new (cli->result, table->rows[row].name);

  if ((graph->has_calls || cli->request->call_path != NULL) && !collect_calls (self, cli, error))
    return FALSE;

  return file == 0 || !ember_profile_has (profile, EMBER_FEATURE_LINES)
         || collect_lines (self, cli, whole_file || graph->query->by == EMBER_BY_FILE, error);
}

void
ember_function_report_clear (EmberFunctionReport *self)
{
  g_clear_pointer (&self->lines, g_array_unref);
  g_clear_pointer (&self->source_lines, g_strfreev);
  g_clear_pointer (&self->source_path, g_free);
  g_clear_pointer (&self->calls, ember_calls_unref);
  g_clear_pointer (&self->neighbors, ember_neighbors_free);
}

char *
ember_function_report_dup_thread (const EmberFunctionReport *self, const EmberCall *call)
{
  const EmberProfile *profile = self->table->graph->profile;
  g_autofree guint8 *chosen = g_new0 (guint8, profile->n_threads);
  g_autoptr (EmberQuery) query = ember_query_new ();

  chosen[call->thread] = TRUE;
  ember_query_set_chosen_threads (query, profile, chosen);

  return g_strdup (query->threads != NULL ? query->threads[0] : profile->threads[call->thread].id);
}
