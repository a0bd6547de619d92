/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The source of a subject, and the weights of its lines. */

#pragma once

#include "ember-lines.h"
#include "ember-source.h"
#include "ember-subject.h"

typedef struct
{
  char *file;        /* as the profile names it; NULL if it does not */
  EmberLines *lines; /* the subject's own */
  EmberSourceFile *source;
  GError *source_error; /* why there is no source */

  /* 0 where unknown. */
  guint32 first_line;
  guint32 last_line;
  guint32 hot_line;
} EmberAnnotation;

/* Blocks. */
EmberAnnotation *ember_annotation_new (const EmberSubject *subject, EmberJob *job, GError **error);
void ember_annotation_free (EmberAnnotation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAnnotation, ember_annotation_free)
