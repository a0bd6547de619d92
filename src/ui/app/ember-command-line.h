/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of `emberline`. */

#pragma once

#include "ember-request.h"

typedef struct
{
  EmberRequest *request; /* its files are NULL if there are none */
  gboolean separate;
  gboolean version;
} EmberCommandLine;

/* Paths become absolute, from @cwd. With @prints_help, --help prints and exits. */
EmberCommandLine *ember_command_line_parse (const char *const *arguments, const char *cwd,
                                            gboolean prints_help, GError **error);
void ember_command_line_free (EmberCommandLine *self);

/* Whether it names a pipe or another descriptor, which only the process that was started can read; or a
 * memory budget, which holds for a whole process. */
gboolean ember_command_line_needs_own_process (const EmberCommandLine *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCommandLine, ember_command_line_free)
