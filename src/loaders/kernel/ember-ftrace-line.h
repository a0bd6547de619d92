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
