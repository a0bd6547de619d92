/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lets a thread that ptrace has stopped go on as if it had not been.
 *
 * A stop ends a system call as a signal does, and so does a signal that the program ignores but ptrace
 * reports. The kernel restarts most calls. Of the others, one that failed with EINTR is restarted here. A
 * transfer that returned early is completed: the thread makes further calls, and then returns from the first
 * with their sum. */

#pragma once

#include "ember-transfer.h"

typedef struct
{
  EmberTask task;
  gboolean is_completing; /* it must not be asked to stop then, and does so by itself */

  /*< private >*/
  EmberCall first; /* with the sum so far */
  EmberTransferRest rest;
  gboolean has_entered_rest;
  guint n_restarts; /* since it was last asked to stop */
} EmberTracee;

/* Traces @pid and all that it starts. FALSE, with errno, if the kernel refuses. */
gboolean ember_tracee_seize (gint32 pid);

/* Whether @status, from waitpid(), is that of the end of a call that completes a transfer. */
gboolean ember_tracee_has_ended_rest (const EmberTracee *self, int status);

/* After a stop with @status. */
void ember_tracee_resume (EmberTracee *self, int status);

/* Must come before the recorder ends. A transfer that is being completed returns with what it has so far. */
void ember_tracee_release (EmberTracee *self);
