/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-folder.h"

#include <glib/gi18n.h>

EmberInput *
ember_open_folder_of (EmberInput *input, GError **error)
{
  if (ember_input_is_folder (input))
    return ember_input_ref (input);

  if (ember_input_get_path (input) == NULL)
    {
      ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                  _ ("This is only one file of a trace. Open its whole folder"));
      return NULL;
    }

  return ember_input_new_parent (input, error);
}
