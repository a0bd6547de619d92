/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the writers of the formats share. */

#pragma once

#include "ember-export.h"

/* What formats of stacks get if theirs are estimated. Scripts see it, so it is not translated. */
#define EMBER_EXPORT_ESTIMATE_MARK "[estimated call paths]"

struct _EmberExport
{
  const EmberRequest *request;
  const EmberResult *result;
  EmberOutput *output;
  EmberJob *job;
};

/* Whether a loop should take another step: FALSE once the output or the job has failed. Those are reported
 * for the writer, which need only come to its end. */
static inline gboolean
ember_export_can_continue (const EmberExport *self)
{
  return !ember_output_has_failed (self->output) && ember_job_poll (self->job);
}

/* Whether stacks of @n_frames in all may be listed. */
gboolean ember_export_check_listed_frames (guint64 n_frames, GError **error);

/* For a format that has only whole numbers: the metric's name, and its factor where it has fractions, as in
 * "samples_x100". */
char *ember_export_dup_scaled_metric_name (const EmberMetric *metric);

/* The names of the profile's inputs, without their folders. */
char *ember_export_dup_title (const EmberProfile *profile);

gboolean ember_write_png (const EmberExport *export, GError **error);
gboolean ember_write_svg (const EmberExport *export, GError **error);
gboolean ember_write_pdf (const EmberExport *export, GError **error);
gboolean ember_write_html (const EmberExport *export, GError **error);
gboolean ember_write_folded (const EmberExport *export, GError **error);
gboolean ember_write_hotcold (const EmberExport *export, GError **error);
gboolean ember_write_callgrind (const EmberExport *export, GError **error);
gboolean ember_write_graphviz (const EmberExport *export, GError **error);
gboolean ember_write_pprof (const EmberExport *export, GError **error);
gboolean ember_write_speedscope (const EmberExport *export, GError **error);
gboolean ember_write_trace_event (const EmberExport *export, GError **error);
