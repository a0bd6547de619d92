/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-export-private.h"

#include <glib/gi18n.h>

#include "ember-rows.h"
#include "ember-units.h"

#define PICTURE_FLAGS (EMBER_EXPORT_PICTURE | EMBER_EXPORT_COMPARES | EMBER_EXPORT_BOTTOM_UP)
#define FOLDED_FLAGS (EMBER_EXPORT_BOTTOM_UP | EMBER_EXPORT_LISTS_STACKS)
#define PICTURE_PARTS (EMBER_REQUEST_SEARCH | EMBER_REQUEST_VIEW | EMBER_REQUEST_PICTURE)

static gboolean
write_csv (const EmberExport *export, GError **error)
{
  EmberListingOptions options = ember_request_get_listing_options (export->request);
  g_autoptr (EmberListing) listing = ember_listing_new (export->result, &options);

  if (!ember_listing_check (listing, &options, error))
    return FALSE;

  ember_rows_write_csv (listing, export->output);
  return TRUE;
}

static const EmberExportFormat formats[] = {
  { "svg", N_ ("SVG picture"), "svg", PICTURE_FLAGS, 0, PICTURE_PARTS, ember_write_svg },
  { "png", N_ ("PNG image"), "png", PICTURE_FLAGS | EMBER_EXPORT_BINARY, 0, PICTURE_PARTS, ember_write_png },
  { "pdf", N_ ("PDF document"), "pdf", PICTURE_FLAGS | EMBER_EXPORT_BINARY, 0, PICTURE_PARTS,
    ember_write_pdf },
  { "html", N_ ("Web page"), "html", PICTURE_FLAGS, 0, PICTURE_PARTS | EMBER_REQUEST_SORT, ember_write_html,
    "htm" },
  { "csv", N_ ("Table as CSV"), "csv", EMBER_EXPORT_COMPARES, 0, EMBER_REQUEST_ROWS, write_csv },
  { "folded", N_ ("Folded stacks"), "folded", FOLDED_FLAGS, 0, 0, ember_write_folded, "collapsed" },
  { "hotcold", N_ ("Hot/cold stacks"), "hotcold", FOLDED_FLAGS | EMBER_EXPORT_NEEDS_STATES, 0, 0,
    ember_write_hotcold },
  { "callgrind", N_ ("Callgrind profile"), "callgrind", 0, 0, 0, ember_write_callgrind },
  { "graphviz", N_ ("Graphviz call graph"), "dot", 0, 0, EMBER_REQUEST_GRAPHVIZ, ember_write_graphviz, "gv" },
  { "pprof", N_ ("pprof profile"), "pb.gz", EMBER_EXPORT_BINARY | EMBER_EXPORT_LISTS_STACKS, 0, 0,
    ember_write_pprof, "pprof" },
  { "speedscope", N_ ("speedscope profile"), "speedscope.json", EMBER_EXPORT_LISTS_STACKS, 0, 0,
    ember_write_speedscope },
  { "trace-event", N_ ("Trace Event JSON"), "trace.json", 0, EMBER_FEATURE_TIMELINE, 0,
    ember_write_trace_event },
  { NULL },
};

const EmberExportFormat *
ember_export_get_formats (void)
{
  return formats;
}

const EmberExportFormat *
ember_export_find_format (const char *id, GError **error)
{
  const char *ids[G_N_ELEMENTS (formats)];
  guint index;

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    ids[i] = formats[i].id;

  return ember_parse_choice (id, ids, &index, error) ? &formats[index] : NULL;
}

static gboolean
has_extension (const char *file_name, const char *extension)
{
  gsize length = strlen (file_name), extension_length = strlen (extension);

  return length > extension_length && file_name[length - extension_length - 1] == '.'
         && g_ascii_strcasecmp (file_name + length - extension_length, extension) == 0;
}

const EmberExportFormat *
ember_export_guess_format (const char *file_name)
{
  for (const EmberExportFormat *format = formats; format->id != NULL; format++)
    if (has_extension (file_name, format->extension)
        || (format->other_extension != NULL && has_extension (file_name, format->other_extension)))
      return format;

  return NULL;
}

gboolean
ember_export_check_features (const EmberProfile *profile, EmberFeature needs, GError **error)
{
  return !(needs & ~profile->features & EMBER_FEATURE_TIMELINE)
         || ember_profile_fail_lacking (profile, EMBER_FEATURE_TIMELINE,
                                        _ ("This needs a timeline, and the profile has none."), error);
}

gboolean
ember_export_check (const EmberExportFormat *format, const EmberCallgraph *graph, GError **error)
{
  const EmberMetric *metric = graph->metric;
  gboolean has_states =
      metric->unit == EMBER_UNIT_NANOSECONDS && (metric->flags & (EMBER_METRIC_STATES | EMBER_METRIC_ON_CPU));

  if ((format->flags & EMBER_EXPORT_NEEDS_STATES) && !has_states)
    return ember_profile_fail_lacking (graph->profile, EMBER_FEATURE_STATES,
                                       _ ("This needs a metric that tells time on the CPU from time off it."),
                                       error);

  return ember_export_check_features (graph->profile, format->needs, error);
}

gboolean
ember_export_check_listed_frames (guint64 n_frames, GError **error)
{
  return n_frames <= EMBER_EXPORT_MAX_LISTED_FRAMES
         || ember_fail (error, EMBER_ERROR_LIMIT,
                        _ ("The stacks have %lu frames in all, more than the limit of %u for this format. "
                           "Choose a shorter range, or collapse recursion."),
                        (gulong) n_frames, EMBER_EXPORT_MAX_LISTED_FRAMES);
}

static gboolean
check_size (const EmberExportFormat *format, const EmberCallgraph *graph, GError **error)
{
  guint64 n_frames = 0;

  if (!(format->flags & EMBER_EXPORT_LISTS_STACKS))
    return TRUE;

  if (graph->top_down != NULL && !(format->flags & EMBER_EXPORT_BOTTOM_UP))
    graph = graph->top_down;
  for (guint32 node = 1; node < graph->n_nodes; node++)
    if (ember_callgraph_has_self (graph, node))
      n_frames += graph->nodes[node].depth;

  return ember_export_check_listed_frames (n_frames, error);
}

gboolean
ember_export_write (const EmberExportFormat *format, const EmberRequest *request, const EmberResult *result,
                    EmberOutput *output, EmberJob *job, GError **error)
{
  const EmberExport export = { request, result, output, job };

  return ember_export_check (format, result->graph, error) && check_size (format, result->graph, error)
         && format->write (&export, error) && ember_job_check (job, error);
}

gboolean
ember_export_save (const EmberExportFormat *format, const EmberRequest *request, const EmberResult *result,
                   const char *location, EmberJob *job, GError **error)
{
  g_auto (GStrv) inputs = ember_request_dup_inputs (request);
  g_autoptr (EmberOutput) output =
      ember_output_new_for_location (location, (const char *const *) inputs, error);

  return output != NULL && ember_export_write (format, request, result, output, job, error)
         && ember_output_finish (output, error);
}

char *
ember_export_dup_scaled_metric_name (const EmberMetric *metric)
{
  if (metric->scale == 0)
    return g_strdup (metric->name);

  return g_strdup_printf ("%s_x1%0*d", metric->name, (int) metric->scale, 0);
}

char *
ember_export_dup_title (const EmberProfile *profile)
{
  GString *title = g_string_new (NULL);

  for (guint i = 0; i < profile->inputs->len; i++)
    {
      g_autofree char *name = g_path_get_basename (g_ptr_array_index (profile->inputs, i));

      g_string_append_printf (title, "%s%s", i > 0 ? ", " : "", name);
    }

  return g_string_free (title, FALSE);
}
