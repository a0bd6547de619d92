/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#define EMBER_ERROR (ember_error_quark ())

typedef enum
{
  EMBER_ERROR_UNKNOWN_FORMAT, /* not a profile that we know */
  EMBER_ERROR_UNSUPPORTED,    /* a known kind of file that we do not read */
  EMBER_ERROR_DAMAGED,        /* breaks its format's rules, and nothing could be saved */
  EMBER_ERROR_EMPTY,          /* well-formed, but holds nothing to show */
  EMBER_ERROR_MISMATCH,       /* profiles that cannot be merged or compared */
  EMBER_ERROR_LIMIT,          /* past one of the limits in ember-limits.h, or the memory budget */
  EMBER_ERROR_USAGE,          /* the question does not fit the profile, or is malformed */
} EmberError;

GQuark ember_error_quark (void);

/* Sets @error and returns FALSE, so that a check is one statement. */
gboolean ember_fail (GError **error, EmberError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
