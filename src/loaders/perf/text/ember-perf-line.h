/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The grammar of one line of `perf script`. What is parsed borrows from the line. */

#pragma once

#include "ember-perf-batch.h"
#include "ember-slice.h"

/* COMM [PID/]TID [[CPU]] [MISC] [DATE CLOCK] [SECONDS.FRACTION:] [PERIOD] [EVENT:] [REST] */
typedef struct
{
  EmberPerfKind kind;
  EmberSlice comm;
  gint32 pid; /* perf itself writes -1 for an unknown one */
  gint32 tid;
  gint64 time_ns;
  gint64 period;
  EmberSlice event;
  EmberSlice rest;
  gboolean has_frame; /* `rest` is the sample's only frame, as in a recording without call chains */
  gboolean is_bare;   /* it has neither a time, an event nor a frame, so any text could look like it */
} EmberPerfHeader;

/* HEXADDRESS SYMBOL[+0xOFFSET] [(MODULE)] */
typedef struct
{
  guint64 address;
  EmberSlice symbol;
  EmberSlice module;
} EmberPerfFrameLine;

/* FILE:LINE [(inlined)], which `-F +srcline` puts under a frame. */
typedef struct
{
  EmberSlice file;
  guint32 line;
  gboolean inlined;
} EmberPerfSource;

gboolean ember_perf_header_parse (EmberPerfHeader *self, EmberSlice line);
gboolean ember_perf_frame_line_parse (EmberPerfFrameLine *self, EmberSlice line);
gboolean ember_perf_source_parse (EmberPerfSource *self, EmberSlice line);

/* @text with plain spaces in place of no-break ones. The result borrows from @text or from @buffer. */
EmberSlice ember_perf_replace_no_break_spaces (EmberSlice text, GString *buffer);
