/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Splits a function's name into its packages, classes and own name, for ember-name.h. */

#pragma once

#include <glib.h>

typedef struct
{
  GString *text;  /* the name without its return type, template arguments and parameters */
  GArray *starts; /* gsize: where each part but the first begins in it */
} EmberNameParts;

/* Appends the text from @name up to @end. FALSE if that is no name of code. */
gboolean ember_name_parts_collect (EmberNameParts *self, const char *name, const char *end);

/* Of the part that is so far @from_end; the last is 0. */
static inline gsize
ember_name_parts_get_start (const EmberNameParts *self, guint from_end)
{
  return from_end < self->starts->len ? g_array_index (self->starts, gsize, self->starts->len - 1 - from_end)
                                      : 0;
}
