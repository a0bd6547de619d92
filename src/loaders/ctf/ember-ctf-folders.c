/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-ctf-folders.h"

#include <glib/gi18n.h>

#include "config.h"
#include "ember-cursor.h"
#include "ember-folder.h"

#define METADATA_MAJOR_OFFSET 35

static gboolean
has_magic (EmberSlice head, guint32 magic)
{
  const guint8 *bytes = (const guint8 *) head.text;

  return head.length >= 4 && (ember_load_le (bytes, 4) == magic || ember_load_be (bytes, 4) == magic);
}

/* The major version of CTF that @input is the metadata for, or 0. */
static guint
get_metadata_version (EmberInput *input)
{
  EmberSlice head = ember_input_get_head (input);

  if (has_magic (head, EMBER_CTF_METADATA_MAGIC))
    return head.length > METADATA_MAJOR_OFFSET && head.text[METADATA_MAJOR_OFFSET] == 2 ? 2 : 1;
  if (ember_slice_has_prefix (head, "\x1e") && g_strstr_len (head.text, head.length, "\"preamble\"") != NULL)
    return 2;

  return ember_slice_has_prefix (head, "/* CTF 1.") ? 1 : 0;
}

static guint
get_trace_version (EmberInput *folder)
{
  g_autoptr (EmberInput) metadata = ember_input_new_child (folder, "metadata", NULL);

  return metadata != NULL ? get_metadata_version (metadata) : 0;
}

gboolean
ember_ctf_is_trace (EmberInput *input)
{
  if (ember_input_is_folder (input))
    return get_trace_version (input) != 0;

  return get_metadata_version (input) != 0
         || has_magic (ember_input_get_head (input), EMBER_CTF_STREAM_MAGIC);
}

EmberInput *
ember_ctf_open_trace (EmberInput *input, GError **error)
{
  g_autoptr (EmberInput) folder = ember_open_folder_of (input, error);
  guint version;

  if (folder == NULL)
    return NULL;

  version = get_trace_version (folder);
  if (version == 0)
    ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The trace’s file “metadata” is missing or damaged"));
  else if (version == 2 && !EMBER_READS_CTF_2)
    ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("This trace is in CTF 2, which needs an Emberline that is built with Babeltrace 2.1 or later, "
           "such as the Flatpak. Or record it again after “lttng create --trace-format=ctf-1.8”"));
  else
    return g_steal_pointer (&folder);

  return NULL;
}
