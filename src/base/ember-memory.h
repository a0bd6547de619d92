/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the operating system says about this process's memory, in bytes. */

#pragma once

#include <glib.h>

/* Resident now; 0 where the system does not tell. */
guint64 ember_memory_get_used (void);

/* Most of what the machine has, or less under a control group's or a resource limit. */
guint64 ember_memory_get_default_budget (void);

/* Gives freed memory back to the system. Mapped buffers cannot fill the holes that it leaves in the heap. */
void ember_memory_release (void);
