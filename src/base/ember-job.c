/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-job.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#include "ember-memory.h"

/* Asking the kernel for the process's size takes some microseconds, so small steps share one answer. */
#define MEASURE_INTERVAL_US 10000
#define MEASURE_ABOVE_BYTES (4U << 20)

struct _EmberJob
{
  GCancellable *cancellable;
  guint64 memory_budget;
  _Atomic guint64 expected;
  _Atomic guint64 done;
  _Atomic gint64 measured_at_us;
  GError *_Atomic error;
};

EmberJob *
ember_job_new (GCancellable *cancellable)
{
  EmberJob *self = g_atomic_rc_box_new0 (EmberJob);

  g_set_object (&self->cancellable, cancellable);
  self->memory_budget = ember_memory_get_default_budget ();

  return self;
}

EmberJob *
ember_job_ref (EmberJob *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
job_clear (gpointer data)
{
  EmberJob *self = data;
  GError *error = self->error;

  g_clear_object (&self->cancellable);
  g_clear_error (&error);
}

void
ember_job_unref (EmberJob *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, job_clear);
}

GCancellable *
ember_job_get_cancellable (EmberJob *self)
{
  return self != NULL ? self->cancellable : NULL;
}

void
ember_job_set_memory_budget (EmberJob *self, guint64 bytes)
{
  if (self != NULL)
    self->memory_budget = bytes;
}

void
ember_job_expect (EmberJob *self, guint64 units)
{
  if (self != NULL)
    self->expected += units;
}

void
ember_job_advance (EmberJob *self, guint64 units)
{
  if (self != NULL)
    self->done += units;
}

double
ember_job_get_fraction (EmberJob *self)
{
  guint64 expected = self != NULL ? self->expected : 0;

  return expected > 0 ? MIN (1.0, (double) self->done / (double) expected) : 0.0;
}

static void
enforce_budget (EmberJob *self, guint64 bytes)
{
  gint64 now_us = g_get_monotonic_time ();
  g_autofree char *budget = NULL;

  if (bytes < MEASURE_ABOVE_BYTES && now_us - self->measured_at_us < MEASURE_INTERVAL_US)
    return;

  self->measured_at_us = now_us;
  if (bytes <= self->memory_budget && ember_memory_get_used () <= self->memory_budget - bytes)
    return;

  budget = g_format_size_full (self->memory_budget, G_FORMAT_SIZE_IEC_UNITS);
  ember_job_fail (self, EMBER_ERROR_LIMIT,
                  _ ("This needs more than the memory budget of %s; --max-memory sets the budget"), budget);
}

gboolean
ember_job_reserve (EmberJob *self, guint64 bytes)
{
  GError *error = NULL;

  if (self == NULL)
    return TRUE;
  if (self->error != NULL)
    return FALSE;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, &error))
    ember_job_take_error (self, error);
  else
    enforce_budget (self, bytes);

  return self->error == NULL;
}

gboolean
ember_job_poll (EmberJob *self)
{
  return ember_job_reserve (self, 0);
}

void
ember_job_take_error (EmberJob *self, GError *error)
{
  GError *none = NULL;

  if (self == NULL || !atomic_compare_exchange_strong (&self->error, &none, error))
    g_error_free (error);
}

void
ember_job_fail (EmberJob *self, EmberError code, const char *format, ...)
{
  g_autofree char *message = NULL;
  GError *error = NULL;
  va_list args;

  if (self == NULL || self->error != NULL)
    return;

  va_start (args, format);
  message = g_strdup_vprintf (format, args);
  va_end (args);

  ember_fail (&error, code, "%s", message);
  ember_job_take_error (self, error);
}

gboolean
ember_job_check (EmberJob *self, GError **error)
{
  if (ember_job_poll (self))
    return TRUE;

  g_propagate_error (error, g_error_copy (self->error));
  return FALSE;
}
