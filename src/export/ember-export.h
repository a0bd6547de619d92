/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The formats that a result can be written in. The window and the command line both go through here. */

#pragma once

#include <cairo.h>

#include "ember-output.h"
#include "ember-result.h"

typedef enum
{
  EMBER_EXPORT_PICTURE = 1 << 0,      /* takes the request's view, width and title */
  EMBER_EXPORT_BINARY = 1 << 1,       /* not for a terminal */
  EMBER_EXPORT_COMPARES = 1 << 2,     /* shows a comparison; the others write the request's side of one */
  EMBER_EXPORT_NEEDS_STATES = 1 << 3, /* a metric of time that is known to be on or off the CPU */
  EMBER_EXPORT_BOTTOM_UP = 1 << 4,    /* a bottom-up query reverses its stacks */
  EMBER_EXPORT_LISTS_STACKS = 1 << 5, /* spells out each stack, so it can grow with the square of the depth */
} EmberExportFlags;

/* In all stacks together, of a format that lists them. */
#define EMBER_EXPORT_MAX_LISTED_FRAMES (1U << 30)

typedef struct _EmberExport EmberExport;

typedef struct
{
  const char *id;        /* as --format takes it */
  const char *label;     /* untranslated */
  const char *extension; /* without the first dot */
  EmberExportFlags flags;
  EmberFeature needs;
  EmberRequestParts parts; /* what it reads of a request, besides input, query and comparison */

  /*< private >*/
  gboolean (*write) (const EmberExport *export, GError **error);
  const char *other_extension;
} EmberExportFormat;

/* All formats, pictures first, and then one whose id is NULL. */
const EmberExportFormat *ember_export_get_formats (void);

/* An unknown id is an EMBER_ERROR_USAGE that lists the known ones. */
const EmberExportFormat *ember_export_find_format (const char *id, GError **error);

/* By the extension, in any case; or NULL. */
const EmberExportFormat *ember_export_guess_format (const char *file_name);

/* Whether @format can be written for @graph; if not, an EMBER_ERROR_USAGE says why. Does not block. */
gboolean ember_export_check (const EmberExportFormat *format, const EmberCallgraph *graph, GError **error);

/* The same for a timeline, if that is among @needs, with the profile's advice on how to record one. */
gboolean ember_export_check_features (const EmberProfile *profile, EmberFeature needs, GError **error);

/* Checks and writes; the caller then finishes @output. Blocks. Of @request it reads only the format's parts;
 * the numbers are the result's. */
gboolean ember_export_write (const EmberExportFormat *format, const EmberRequest *request,
                             const EmberResult *result, EmberOutput *output, EmberJob *job, GError **error);

/* The same into a file, which is replaced only on success and is never one of the request's inputs. */
gboolean ember_export_save (const EmberExportFormat *format, const EmberRequest *request,
                            const EmberResult *result, const char *location, EmberJob *job, GError **error);

/* What a picture format would draw, as an opaque image for the clipboard. Blocks. */
cairo_surface_t *ember_export_draw_image (const EmberRequest *request, const EmberResult *result,
                                          EmberJob *job, GError **error);
