/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-feed.h"

#include <glib/gi18n.h>

#include "ember-ctf-paths.h"
#include "ember-prefix.h"

typedef struct
{
  EmberStream stream;
  GSubprocess *decoder;
  EmberJob *job;
} Feed;

static gsize
feed_read (EmberStream *stream, guint8 *buffer, gsize size)
{
  Feed *self = (Feed *) stream;
  GError *error = NULL;
  gssize got = g_input_stream_read (g_subprocess_get_stdout_pipe (self->decoder), buffer, size,
                                    ember_job_get_cancellable (self->job), &error);

  if (got < 0)
    ember_job_take_error (self->job, error);

  return MAX (got, 0);
}

static void
feed_free (EmberStream *stream)
{
  Feed *self = (Feed *) stream;

  g_subprocess_force_exit (self->decoder);
  g_subprocess_wait (self->decoder, NULL, NULL);
  g_object_unref (self->decoder);
  g_free (self);
}

EmberReader *
ember_ctf_feed_open (const GPtrArray *arguments, EmberJob *job, GError **error)
{
  g_autofree char *decoder = ember_prefix_dup_path (EMBER_INSTALLED_CTF_DECODER, EMBER_BUILT_CTF_DECODER);
  g_autofree const char **argv = g_new0 (const char *, arguments->len + 2);
  Feed feed = { .stream = { feed_read, feed_free }, .job = job };

  argv[0] = decoder;
  for (guint i = 0; i < arguments->len; i++)
    argv[i + 1] = g_ptr_array_index (arguments, i);

  feed.decoder =
      g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error);
  if (feed.decoder == NULL)
    {
      g_prefix_error_literal (error, _ ("The decoder for LTTng traces does not start: "));
      return NULL;
    }

  return ember_reader_new (g_memdup2 (&feed, sizeof feed), job);
}
