/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-gio-reader.h"

typedef struct
{
  EmberStream stream;
  GInputStream *source;
  EmberJob *job; /* the reader holds it */
  GDestroyNotify destroy;
  gpointer data;
} GioStream;

static gsize
gio_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  GioStream *self = (GioStream *) stream;
  GError *error = NULL;
  gssize got =
      g_input_stream_read (self->source, buffer, size, ember_job_get_cancellable (self->job), &error);

  if (got < 0)
    ember_job_take_error (self->job, error);

  return MAX (got, 0);
}

static void
gio_free (EmberStream *stream)
{
  GioStream *self = (GioStream *) stream;

  if (self->destroy != NULL)
    self->destroy (self->data);
  g_object_unref (self->source);
  g_free (self);
}

EmberReader *
ember_gio_reader_new (GInputStream *source, EmberJob *job, GDestroyNotify destroy, gpointer data)
{
  GioStream *self = g_new (GioStream, 1);

  *self = (GioStream){ { gio_read, gio_free }, g_object_ref (source), job, destroy, data };
  return ember_reader_new (&self->stream, job);
}
