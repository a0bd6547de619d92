/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Draws a profile's flame graph as its icon. File managers run this unasked on whatever a folder holds, so it
 * gives up early: a file without a thumbnail keeps the icon of its type. */

#include "ember-analyzer.h"
#include "ember-escape.h"
#include "ember-load.h"
#include "ember-picture.h"
#include "ember-prefix.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_INPUT_BYTES (64L << 20)
#define MAX_MEMORY_BYTES (512L << 20)
#define MAX_SIZE_PX 2048

/* Cancelling lets a load remove its scratch files. The alarm ends what cannot be cancelled. */
#define CANCEL_AFTER_S 5
#define ALARM_AFTER_S 8

static gpointer
cancel_later_cb (gpointer user_data)
{
  g_autoptr (GCancellable) cancellable = user_data;

  g_usleep ((gulong) CANCEL_AFTER_S * G_USEC_PER_SEC);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static EmberJob *
start_bounded_job (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  EmberJob *job = ember_job_new (cancellable);

  ember_job_set_memory_budget (job, MAX_MEMORY_BYTES);
  g_thread_unref (g_thread_new ("deadline", cancel_later_cb, g_object_ref (cancellable)));
  alarm (ALARM_AFTER_S);
  return job;
}

static EmberCallgraph *
load_graph (const char *path, EmberJob *job, GError **error)
{
  g_autoptr (EmberQuery) query = ember_query_new ();
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberAnalyzer) analyzer = NULL;
  GStatBuf status;

  if (g_stat (path, &status) == 0 && (!S_ISREG (status.st_mode) || status.st_size > MAX_INPUT_BYTES))
    {
      ember_fail (error, EMBER_ERROR_LIMIT, _ ("Only regular files of up to %ld MiB get a thumbnail"),
                  MAX_INPUT_BYTES >> 20);
      return NULL;
    }

  profile = ember_load ((const char *[]){ path, NULL }, NULL, job, error);
  if (profile == NULL)
    return NULL;

  analyzer = ember_analyzer_new (profile);
  return ember_analyzer_run (analyzer, query, job, error);
}

static gboolean
save_image (cairo_surface_t *image, const char *input, const char *location, GError **error)
{
  g_autoptr (EmberOutput) output =
      ember_output_new_for_location (location, (const char *[]){ input, NULL }, error);

  return output != NULL && ember_picture_write_image (image, output, error)
         && ember_output_finish (output, error);
}

static gboolean
make_thumbnail (const char *input, const char *location, guint size_px, GError **error)
{
  g_autoptr (EmberJob) job = start_bounded_job ();
  g_autoptr (EmberCallgraph) graph = load_graph (input, job, error);
  cairo_surface_t *image;
  gboolean is_saved;

  if (graph == NULL)
    return FALSE;

  image = ember_picture_draw_thumbnail (&(EmberPicture){ .graph = graph, .job = job }, size_px, error);
  if (image == NULL)
    return FALSE;

  is_saved = save_image (image, input, location, error);
  cairo_surface_destroy (image);
  return is_saved;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  guint64 size_px;

  setlocale (LC_ALL, "");
  ember_prefix_bind_translations ();

  if (argc != 4)
    {
      g_printerr ("%s\n", _ ("Usage: emberline-thumbnailer PROFILE PICTURE PIXELS"));
      return EXIT_FAILURE;
    }

  if (!g_ascii_string_to_unsigned (argv[3], 10, 1, MAX_SIZE_PX, &size_px, &error)
      || !make_thumbnail (argv[1], argv[2], (guint) size_px, &error))
    {
      g_autofree char *message = ember_dup_printable (error->message);

      g_printerr ("emberline-thumbnailer: %s\n", message);
      return EXIT_FAILURE;
    }

  return EXIT_SUCCESS;
}
