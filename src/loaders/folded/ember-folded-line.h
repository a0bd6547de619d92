/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The grammar of one line of folded, differential or hot/cold text. Lines come trimmed. */

#pragma once

#include "ember-reader.h"

typedef enum
{
  EMBER_FOLDED_PLAIN,        /* root;leaf WEIGHT */
  EMBER_FOLDED_DIFFERENTIAL, /* root;leaf BEFORE AFTER */
  EMBER_FOLDED_HOTCOLD,      /* root,leaf FLAG MS */
  EMBER_FOLDED_THREADS,      /* root,leaf THREAD PID TID NAME FLAG MS */
  EMBER_FOLDED_DTRACE,       /* a frame on each line, then [thread:T pid:P tid:T name:N] oncpu:FLAG ms:MS */
  EMBER_FOLDED_N_VARIANTS
} EmberFoldedVariant;

/* What a variant does not have is empty. Numbers are digits with an optional fraction and exponent. */
typedef struct
{
  EmberSlice stack;
  EmberSlice weight;
  EmberSlice before;
  EmberSlice thread;
  EmberSlice process;
  EmberSlice thread_name;
  gboolean off_cpu;
} EmberFoldedLine;

/* FALSE if @text is no line of that variant. Of DTrace's output, only the line that ends a record is one. */
gboolean ember_folded_line_parse (EmberFoldedLine *self, EmberFoldedVariant variant, EmberSlice text);

/* The next line that is neither blank, a comment, nor the shell command that made the file. */
gboolean ember_folded_read_line (EmberReader *reader, EmberSlice *line);

/* The comma that ends the first frame of a hot/cold stack, or NULL. */
const char *ember_folded_find_comma (EmberSlice stack);

/* The frame on a line of DTrace's output, without its offset; empty if the line has none. */
EmberSlice ember_folded_get_dtrace_frame (EmberSlice line);
