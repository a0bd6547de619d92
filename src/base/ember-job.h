/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A job is one piece of long work as its owner sees it: progress, cancellation, a memory budget, and the
 * first error. Code deep in a loop records a failure here and returns early; the function that began the work
 * reports it. All functions are thread-safe and accept NULL, which is a job that nobody watches. */

#pragma once

#include "ember-error.h"

typedef struct _EmberJob EmberJob;

EmberJob *ember_job_new (GCancellable *cancellable);
EmberJob *ember_job_ref (EmberJob *self);
void ember_job_unref (EmberJob *self);
GCancellable *ember_job_get_cancellable (EmberJob *self);

/* The most memory that the process may use while the job runs. The default is most of the machine's. */
void ember_job_set_memory_budget (EmberJob *self, guint64 bytes);

/* Progress is in units of the work's choosing: bytes for a load, rows for a scan. */
void ember_job_expect (EmberJob *self, guint64 units);
void ember_job_advance (EmberJob *self, guint64 units);
double ember_job_get_fraction (EmberJob *self);

/* Whether to go on: FALSE once the job is cancelled, has failed, or is over budget. Costs about as much as
 * reading the clock, so call it every few thousand items. */
gboolean ember_job_poll (EmberJob *self);

/* Like ember_job_poll(), before allocating @bytes more. */
gboolean ember_job_reserve (EmberJob *self, guint64 bytes);

/* Only the first failure is kept. */
void ember_job_fail (EmberJob *self, EmberError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ember_job_take_error (EmberJob *self, GError *error);

/* ember_job_poll(), with a copy of the reason for FALSE. */
gboolean ember_job_check (EmberJob *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberJob, ember_job_unref)
