/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The recorded program. It inherits all that the recorder was given, and the recorder stands in for it:
 * signals are passed on to it, and the recorder stops and ends as it does. */

#pragma once

#include <gio/gio.h>

#include "ember-sampler.h"

typedef struct
{
  gint32 pid;
  int channel; /* a socket: a byte sent starts it, and a failed exec answers with its errno; then -1 */
  int signal_fd;

  gboolean has_started;
  int start_failure; /* an errno */
  gboolean has_ended;
  int status; /* as from waitpid() */

  gboolean is_stopped;
  gboolean was_told_to_stop;
} EmberProgram;

/* Makes the process, which waits for ember_program_start(), and ends if the recorder does so first. */
gboolean ember_program_init (EmberProgram *self, char **command, GError **error);
void ember_program_start (EmberProgram *self);

/* Sleeps until something happens, or for @timeout_ns, and deals with it. */
void ember_program_wait (EmberProgram *self, gint64 timeout_ns, EmberSampler *sampler);

/* Dies of the signal that ended the program, or else returns its exit status. */
int ember_program_pass_on_end (const EmberProgram *self);
