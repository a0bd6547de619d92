/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-annotation.h"

/* The hot line has the most weight of its own, else in all. */
static void
find_extent (EmberAnnotation *self)
{
  const EmberLines *lines = self->lines;
  const EmberLine *hot = NULL;

  for (guint i = 0; i < lines->lines->len; i++)
    {
      const EmberLine *line = &g_array_index (lines->lines, EmberLine, i);

      self->first_line = self->first_line > 0 ? MIN (self->first_line, line->line) : line->line;
      self->last_line = line->line;
      if (hot == NULL || line->self > hot->self || (line->self == hot->self && line->total > hot->total))
        hot = line;
    }

  self->hot_line = hot != NULL ? hot->line : 0;
}

EmberAnnotation *
ember_annotation_new (const EmberSubject *subject, EmberJob *job, GError **error)
{
  const EmberResult *result = subject->result;
  const EmberProfile *profile = result->plain->profile;
  const EmberFrame *frame = &profile->frames[subject->row.frame];
  gboolean is_function = ember_by_names_functions (result->plain->query->by);
  g_autoptr (EmberAnnotation) self = g_new0 (EmberAnnotation, 1);

  if (frame->file == 0 || result->plain->query->by == EMBER_BY_MODULE)
    return g_steal_pointer (&self);

  self->file = g_strdup (ember_profile_get_string (profile, frame->file));
  self->lines =
      ember_lines_new (result->document->analyzer, result->plain->query, self->file, is_function, job, error);
  if (self->lines == NULL)
    return NULL;

  if (is_function)
    ember_lines_keep_function (self->lines, subject->row.name_id);
  self->first_line = is_function ? frame->first_line : 0;
  find_extent (self);
  self->source =
      ember_source_file_read (self->file, (const char *const *) subject->source_roots, &self->source_error);

  return g_steal_pointer (&self);
}

void
ember_annotation_free (EmberAnnotation *self)
{
  g_free (self->file);
  g_clear_pointer (&self->lines, ember_lines_free);
  g_clear_pointer (&self->source, ember_source_file_free);
  g_clear_error (&self->source_error);
  g_free (self);
}
