/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kinds of value that a request's options take, each read from text and written back to it. */

#pragma once

#include <glib.h>

typedef struct
{
  /* @field points to the value, of the type that the kind names below. */
  gboolean (*parse) (const char *text, gpointer field, GError **error);
  char *(*print) (gconstpointer field);
  gsize size;
} EmberValueKind;

extern const EmberValueKind ember_value_text;   /* char * */
extern const EmberValueKind ember_value_path;   /* GStrv: function names joined by ";" */
extern const EmberValueKind ember_value_count;  /* guint */
extern const EmberValueKind ember_value_size;   /* guint64, of bytes */
extern const EmberValueKind ember_value_factor; /* double, above 0 */
extern const EmberValueKind ember_value_share;  /* double, from 0 to 1 */
extern const EmberValueKind ember_value_part;   /* double, strictly between 0 and 1 */
extern const EmberValueKind ember_value_range;  /* EmberRange */
extern const EmberValueKind ember_value_band;   /* EmberBand */
extern const EmberValueKind ember_value_column; /* EmberColumn */

/* "5%" or "0.5%" as a share of 1. The percent sign is required, since "0.05" could mean either. */
gboolean ember_parse_share (const char *text, double *share, GError **error);
