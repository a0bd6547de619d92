/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows the state of every thread through a kernel trace, and who woke it. */

#pragma once

#include "ember-ctf-record.h"
#include "ember-slice.h"
#include "ember-wait-watch.h"

typedef struct _EmberCtfKernel EmberCtfKernel;

EmberCtfKernel *ember_ctf_kernel_new (void);
void ember_ctf_kernel_free (EmberCtfKernel *self);

/* Takes any record of the kernel's, in time order. */
void ember_ctf_kernel_add (EmberCtfKernel *self, const EmberCtfRecord *record, EmberSlice text);

/* From now on @writer, of the builder's thread @index, gets the states of the thread @tid through @waits. */
void ember_ctf_kernel_watch (EmberCtfKernel *self, guint32 tid, guint32 index, gint64 time_ns,
                             EmberCallWriter *writer, EmberWaitWatch *waits);

/* Whether there was any switch, and whether one was of a thread that is watched. */
gboolean ember_ctf_kernel_has_switches (const EmberCtfKernel *self);
gboolean ember_ctf_kernel_has_met_watched (const EmberCtfKernel *self);

/* Gives @builder the changes of state of the threads that are watched, and of all that these waited for. */
void ember_ctf_kernel_write_wakeups (EmberCtfKernel *self, EmberBuilder *builder);
