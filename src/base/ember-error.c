/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ember-error.h"

GQuark
ember_error_quark (void)
{
  return g_quark_from_static_string ("ember-error");
}

gboolean
ember_fail (GError **error, EmberError code, const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *valid = NULL;
  va_list args;

  va_start (args, format);
  message = g_strdup_vprintf (format, args);
  va_end (args);

  /* Libraries quote the input in their messages byte for byte. */
  valid = g_utf8_make_valid (message, -1);
  g_propagate_error (error, g_error_new_literal (EMBER_ERROR, code, valid));

  return FALSE;
}
