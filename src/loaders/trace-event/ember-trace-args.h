/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The "args" of the event that is being read. What they mean depends on members that may come after them, so
 * their text is kept until the event is whole. */

#pragma once

#include "ember-json-members.h"
#include "ember-label-writer.h"
#include "ember-v8-profile.h"

typedef struct
{
  gboolean has_invalid_text; /* some label was no UTF-8 */

  /*< private >*/
  EmberBuilder *builder;
  EmberStrings *strings;
  GString *text;
  EmberJson *json;
  EmberJsonMembers *members;
  EmberLabelWriter *writer;
  gboolean has_prepared; /* the writer holds the labels already */
  EmberStringId prepared_category;
  GPtrArray *category_labels; /* by the category's string: the labels of an event that has no others */
} EmberTraceArgs;

/* Names and categories are ids in @strings. */
void ember_trace_args_init (EmberTraceArgs *self, EmberBuilder *builder, EmberStrings *strings);
void ember_trace_args_clear (EmberTraceArgs *self);

static inline void
ember_trace_args_reset (EmberTraceArgs *self)
{
  self->text->len = 0;
  self->has_prepared = FALSE;
}

/* Where they are known to be wanted as labels, @is_for_labels spares a second pass over them. @category is
 * the one that the labels are then likely to get. */
void ember_trace_args_read (EmberTraceArgs *self, EmberJson *json, gboolean is_for_labels,
                            EmberStringId category);

static inline gboolean
ember_trace_args_are_empty (const EmberTraceArgs *self)
{
  return self->text->len <= strlen ("{}") || *self->text->str != '{';
}

/* A scanner within the object, or NULL if it is empty. It is valid until the next call. */
EmberJson *ember_trace_args_enter (EmberTraceArgs *self);

/* The same scanner at the value of @key, or NULL. */
EmberJson *ember_trace_args_find (EmberTraceArgs *self, const char *key);

/* All of them and the @category, which may be 0. */
const EmberLabels *ember_trace_args_make_labels (EmberTraceArgs *self, EmberStringId category);

/* What they hold of a V8 profile; NULL if that is malformed. */
EmberV8Profile *ember_trace_args_dup_profile (EmberTraceArgs *self);
