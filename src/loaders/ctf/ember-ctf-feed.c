/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-feed.h"

#include <glib/gi18n.h>

#include "ember-child.h"
#include "ember-ctf-paths.h"
#include "ember-prefix.h"

EmberReader *
ember_ctf_feed_open (const GPtrArray *arguments, EmberJob *job, GError **error)
{
  g_autofree char *program = ember_prefix_dup_path (EMBER_INSTALLED_CTF_DECODER, EMBER_BUILT_CTF_DECODER);
  g_autofree const char **argv = g_new0 (const char *, arguments->len + 2);
  g_autoptr (GSubprocess) decoder = NULL;

  argv[0] = program;
  for (guint i = 0; i < arguments->len; i++)
    argv[i + 1] = g_ptr_array_index (arguments, i);

  decoder =
      g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error);
  if (decoder == NULL)
    {
      g_prefix_error_literal (error, _ ("The decoder for LTTng traces does not start: "));
      return NULL;
    }

  return ember_child_open_output (decoder, job);
}
