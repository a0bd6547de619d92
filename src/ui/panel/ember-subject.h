/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a page of the panel is about: a result, and the function that is selected in it. */

#pragma once

#include "ember-view.h"

typedef struct
{
  EmberResult *result;
  char *name;          /* NULL if none is */
  GStrv path;          /* of the selected node, if that is a call path; else NULL */
  EmberTableRow row;   /* over all groups; zeros if the result does not have the name */
  EmberTableRow after; /* the same in the result's comparison, if it has one */
  EmberBaselineRow before;
  gboolean is_quick;  /* the page is to leave out what reads all rows */
  GStrv source_roots; /* where else to look for its source; may be NULL */
} EmberSubject;

/* NULL if there is no result. */
EmberSubject *ember_subject_new (EmberView *view);
void ember_subject_free (EmberSubject *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSubject, ember_subject_free)
