/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The recorded program. It inherits all that the recorder was given, and the recorder stands in for it:
 * signals are passed on to it, and the recorder stops and ends as it does. */

#pragma once

#include <gio/gio.h>

#include "ember-sampler.h"

typedef struct
{
  gint32 pid;
  int channel; /* carries the word to start, and back an errno of exec; -1 after that */
  int signal_fd;

  gboolean has_started;
  int start_failure; /* an errno */
  gboolean has_ended;
  int status; /* as from waitpid() */

  gboolean is_stopped;
  gboolean was_told_to_stop;
} EmberChild;

/* Makes the process, which waits for ember_child_start(), and ends if the recorder does so first. */
gboolean ember_child_init (EmberChild *self, char **command, GError **error);
void ember_child_start (EmberChild *self);

/* Sleeps until something happens, or for @timeout_ns, and deals with it. */
void ember_child_wait (EmberChild *self, gint64 timeout_ns, EmberSampler *sampler);

/* Dies of the signal that ended the program, or else returns its exit status. */
int ember_child_pass_on_end (const EmberChild *self);
