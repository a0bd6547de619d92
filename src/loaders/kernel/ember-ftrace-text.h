/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the lines of ftrace's text, and the output of ps that systrace puts before them. */

#pragma once

#include "ember-kernel.h"

typedef struct
{
  EmberKernel *kernel;

  /* What to add to the kernel's times to get those of the program that recorded them. */
  gint64 clock_offset_ns;

  /*< private >*/
  gboolean has_clock_offset;
  guint64 n_other_lines; /* since the last event */
  gboolean is_in_dump;
  guint name_column; /* of the table of ps that is being read; 0 before the first */
  gboolean lists_threads;
} EmberFtraceText;

/* FALSE for a line that has no meaning here. It is counted if it names an event that would be read, or once
 * an event follows it. */
gboolean ember_ftrace_text_add_line (EmberFtraceText *self, EmberSlice text);
