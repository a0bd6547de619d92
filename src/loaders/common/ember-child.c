/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-child.h"

typedef struct
{
  EmberStream stream;
  GSubprocess *child;
  EmberJob *job; /* the reader holds it */
} Output;

static gsize
output_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Output *self = (Output *) stream;
  GError *error = NULL;
  gssize got = g_input_stream_read (g_subprocess_get_stdout_pipe (self->child), buffer, size,
                                    ember_job_get_cancellable (self->job), &error);

  if (got < 0)
    ember_job_take_error (self->job, error);

  return MAX (got, 0);
}

static void
output_free (EmberStream *stream)
{
  Output *self = (Output *) stream;

  g_subprocess_force_exit (self->child);
  g_subprocess_wait (self->child, NULL, NULL);
  g_object_unref (self->child);
  g_free (self);
}

EmberReader *
ember_child_open_output (GSubprocess *child, EmberJob *job)
{
  Output *self = g_new (Output, 1);

  *self = (Output){ { output_read, output_free }, g_object_ref (child), job };
  return ember_reader_new (&self->stream, job);
}
