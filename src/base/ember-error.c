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
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (EMBER_ERROR, code, format, args));
  va_end (args);

  return FALSE;
}
