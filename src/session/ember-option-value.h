/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The kinds of value that a request's options take, each read from text and written back to it. */

#pragma once

#include <glib.h>

typedef enum
{
  EMBER_STORAGE_PLAIN, /* `size` bytes that own nothing */
  EMBER_STORAGE_TEXT,
  EMBER_STORAGE_LIST,
  EMBER_STORAGE_FILTERS,
} EmberStorage;

typedef struct
{
  /* @field points to the value, of the type that the kind names below. */
  gboolean (*parse) (const char *text, gpointer field, GError **error);
  char *(*print) (gconstpointer field); /* NULL for a list to which each use of the option adds an item */
  EmberStorage storage;
  gsize size;
} EmberValueKind;

/* The option's own row says how these four are read. */
extern const EmberValueKind ember_value_switch;   /* a gboolean, which the option sets */
extern const EmberValueKind ember_value_constant; /* a gboolean or an enum, which it sets to one value */
extern const EmberValueKind ember_value_choice;   /* an enum */
extern const EmberValueKind ember_value_filter;   /* GArray of EmberFilter */

extern const EmberValueKind ember_value_texts;     /* GStrv */
extern const EmberValueKind ember_value_locations; /* GStrv, of any bytes */

extern const EmberValueKind ember_value_text;   /* char * */
extern const EmberValueKind ember_value_path;   /* GStrv: function names joined by ";" */
extern const EmberValueKind ember_value_count;  /* guint */
extern const EmberValueKind ember_value_depth;  /* guint, above 0; EMBER_DEPTH_ALL is "all" */
extern const EmberValueKind ember_value_size;   /* guint64, of bytes */
extern const EmberValueKind ember_value_factor; /* double, above 0 */
extern const EmberValueKind ember_value_share;  /* double, from 0 to 1 */
extern const EmberValueKind ember_value_part;   /* double, strictly between 0 and 1 */
extern const EmberValueKind ember_value_range;  /* EmberRange */
extern const EmberValueKind ember_value_column; /* EmberColumn */

/* "5%" or "0.5%" as a share of 1. The percent sign is required, since "0.05" could mean either. */
gboolean ember_parse_share (const char *text, double *share, GError **error);
