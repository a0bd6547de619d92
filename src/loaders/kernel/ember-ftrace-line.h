/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A line of ftrace's text: TASK-TID (TGID) [CPU] FLAGS SECONDS: EVENT: BODY. TGID and FLAGS are optional. */

#pragma once

#include "ember-slice.h"

typedef struct
{
  EmberSlice task; /* empty where the kernel had forgotten the name */
  gint64 tid;
  gint64 pid; /* 0 if unknown */
  gboolean is_in_interrupt;
  gint64 time_ns;
  EmberSlice event;
  EmberSlice body;
} EmberFtraceLine;

gboolean ember_ftrace_line_parse (EmberFtraceLine *self, EmberSlice text);

/* The word after the last @key in @body, such as " pid=". Names hold anything, but precede the numbers. */
EmberSlice ember_ftrace_find_value (EmberSlice body, const char *key);

/* FALSE unless that is a number of at most 31 bits. */
gboolean ember_ftrace_find_number (EmberSlice body, const char *key, guint32 *number);

typedef struct
{
  guint32 previous_tid;
  EmberSlice state; /* of that task; not empty */
  guint32 next_tid;
  EmberSlice next_name;
} EmberFtraceSwitch;

/* These read a @body as the kernel prints it, or as "trace-cmd report" does. @tid is that of the woken. */
gboolean ember_ftrace_parse_switch (EmberFtraceSwitch *self, EmberSlice body);
gboolean ember_ftrace_parse_wakeup (EmberSlice body, guint32 *tid);
