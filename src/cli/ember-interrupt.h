/* SPDX-License-Identifier: GPL-3.0-or-later */

/* SIGINT, SIGTERM and SIGHUP cancel the work, so that scratch folders and half-written files are removed. The
 * process still dies of the signal: once the work has ended, after two seconds, or at a second signal.
 * In each case the scratch folders are removed first. */

#pragma once

#include <gio/gio.h>

/* Begins to watch for the signals. The cancellable lives as long as the process. */
GCancellable *ember_interrupt_watch (void);

/* Ends the process with the signal that came. Returns if none did. */
void ember_interrupt_deliver (void);
